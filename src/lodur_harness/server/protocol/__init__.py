"""The wire protocol. Each command and message is one JSON object, named by its `type`.

Every world speaks `shared`, `inspector` and `chat`. `tools` and `scene` are the sandbox's own, and `being` is the
pixel world's. SI units, z up, quaternions w x y z; `bytes` travel as base64.
"""

import re
from typing import NamedTuple, Protocol, TypeAlias

import msgspec

from lodur.content import describe_error
from lodur_harness.server.protocol.being import BeingCommand, BeingMessage
from lodur_harness.server.protocol.chat import ChatCommand, ChatMessage
from lodur_harness.server.protocol.inspector import InspectorCommand, InspectorMessage
from lodur_harness.server.protocol.scene import SceneMessage
from lodur_harness.server.protocol.shared import SharedCommand, SharedMessage
from lodur_harness.server.protocol.tools import ToolCommand

Command: TypeAlias = SharedCommand | InspectorCommand | ChatCommand | ToolCommand | BeingCommand
Message: TypeAlias = SharedMessage | InspectorMessage | ChatMessage | SceneMessage | BeingMessage
_BAD_NAME = re.compile(r"Expected `str` (of length|matching regex) .* - at `\$\.(name|to)`")


def checked(command: Command) -> Command:
    """Validates a command that was built in code, and so has not passed the decoder's limits."""
    try:
        return msgspec.msgpack.decode(msgspec.msgpack.encode(command), type=type(command))
    except msgspec.ValidationError as error:
        raise msgspec.ValidationError(describe_fault(error)) from None


def describe_fault(error: Exception) -> str:
    """Says why a command could not be decoded."""
    if _BAD_NAME.fullmatch(str(error)):
        return "A name needs 1 to 60 characters on one line, with no space at either end."
    return describe_error(error)


class Post(NamedTuple):
    message: Message
    tab: int | None = None  # None is every tab


class World(Protocol):
    """What the server's loop runs. Its methods are called one at a time, and a tab is identified by a number.

    A world sends two kinds of message. News is reliable and ordered. A view is the current state, and replaces the last
    view of its type.
    """

    frame_s: float  # of wall time between calls of `step`

    def step(self) -> None:
        """Advances one frame of wall time. The world handles pause and speed itself, and recovers from a blow-up."""

    def handle(self, tab: int, command: Command) -> None:
        """Applies a command, or posts the tab a `Notice` of why not. Loading a level can take a second or two."""

    def join(self, tab: int) -> list[Message]:
        """Returns the greeting: the messages that a new tab needs before any news or view."""

    def leave(self, tab: int) -> None:
        """Releases whatever the tab held."""

    def news(self) -> list[Post]:
        """Drains the messages that must arrive, in order. Send them before the views of the same frame."""

    def view(self) -> list[Post]:
        """Returns the current state, and is called about 30 times a second. Any view may be skipped."""
