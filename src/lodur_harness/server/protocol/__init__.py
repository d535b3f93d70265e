"""The wire protocol. Each command and message is one JSON object, named by its `type`.

Every world speaks `shared`, `inspector` and `chat`. `tools` and `scene` are the sandbox's own, and `being` is the
pixel world's. SI units, z up, quaternions w x y z; `bytes` travel as base64.
"""

from typing import NamedTuple, Protocol, TypeAlias

import msgspec

from lodur_harness.server.protocol.being import BeingCommand, BeingMessage
from lodur_harness.server.protocol.chat import ChatCommand, ChatMessage
from lodur_harness.server.protocol.inspector import InspectorCommand, InspectorMessage
from lodur_harness.server.protocol.scene import SceneMessage
from lodur_harness.server.protocol.shared import SharedCommand, SharedMessage
from lodur_harness.server.protocol.tools import ToolCommand

Command: TypeAlias = SharedCommand | InspectorCommand | ChatCommand | ToolCommand | BeingCommand
Message: TypeAlias = SharedMessage | InspectorMessage | ChatMessage | SceneMessage | BeingMessage


def checked(command: Command) -> Command:
    """A command that was made in code has not been through the decoder's limits."""
    return msgspec.msgpack.decode(msgspec.msgpack.encode(command), type=type(command))


class Post(NamedTuple):
    message: Message
    tab: int | None = None  # None is everyone


class World(Protocol):
    """What the server's loop runs. Calls come one at a time, and a tab is any number that names it."""

    frame_s: float  # of wall time between calls of `step`

    def step(self) -> None:
        """One frame of wall time. The world itself minds pause and speed, and recovers from a blow-up."""

    def handle(self, tab: int, command: Command) -> None:
        """Obey, or post that tab a `Notice` of why not. Loading a level can take a second or two."""

    def join(self, tab: int) -> list[Message]:
        """All that a new tab needs before any news or view."""

    def leave(self, tab: int) -> None:
        """Let go of whatever the tab held."""

    def news(self) -> list[Post]:
        """Drain what must arrive, in order. Send it before the views of the same moment."""

    def view(self) -> list[Post]:
        """How things stand; ask about 30 times a second. Each replaces the last of its type, so any can be skipped."""
