"""The inputs of a recording: everything that can change a run from outside. A class's name is its stored tag."""

from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from lodur.content import Document
from lodur.content.documents import KINDS
from lodur.content.values import Name
from lodur_harness.server.protocol import Command
from lodur_harness.voice import Verb

MAX_DOCUMENTS = 512  # that one command needs
Tab: TypeAlias = Annotated[int, Meta(ge=0)]


class _Input(Struct, tag=True, array_like=True):
    pass


class Commanded(_Input):
    """A tab's command. Refused commands are recorded too, since a refusal may be the bug."""

    tab: Tab
    command: Command


class Left(_Input):
    """A tab closed, which releases its mouse joint and its stick."""

    tab: Tab


class Stored(Struct, array_like=True):
    kind: Literal["species", "puppet", "object", "level", "avatar"]
    slots: bytes

    @staticmethod
    def of(document: Document) -> "Stored":
        return Stored(document.KIND, msgspec.msgpack.encode(document))  # type: ignore[arg-type]

    def document(self) -> Document:
        return msgspec.msgpack.decode(self.slots, type=KINDS[self.kind])


class Defined(_Input):
    """Content documents as they were when the run first used them, or first used them after a change."""

    documents: Annotated[list[Stored], Meta(max_length=MAX_DOCUMENTS)]


# Only a chat's effects are recorded, so that its words stay private and a replay needs no model.
class Spoke(_Input):
    pass


class Asked(_Input):
    who: Name
    verb: Verb
    side: Literal["left", "right"] | None


class Thought(_Input):
    who: Name
    tokens: Annotated[int, Meta(ge=0)]


Input: TypeAlias = Commanded | Left | Defined | Spoke | Asked | Thought
