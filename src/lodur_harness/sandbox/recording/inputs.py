"""All that can change a run from outside."""

from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from lodur.content import Document
from lodur.content.documents import KINDS
from lodur.content.values import Name
from lodur_harness.server.protocol import Command
from lodur_harness.voice import Verb

MOST_DOCUMENTS = 512  # that one command needs
Tab: TypeAlias = Annotated[int, Meta(ge=0)]


class _Deed(Struct, tag=True, array_like=True):
    pass


class Commanded(_Deed):
    """Refused commands are kept too, since a refusal may be the bug."""

    tab: Tab
    command: Command


class Left(_Deed):
    tab: Tab


class Stored(Struct, array_like=True):
    kind: Literal["species", "puppet", "object", "level"]
    slots: bytes

    @staticmethod
    def of(document: Document) -> "Stored":
        return Stored(document.KIND, msgspec.msgpack.encode(document))  # type: ignore[arg-type]

    def document(self) -> Document:
        return msgspec.msgpack.decode(self.slots, type=KINDS[self.kind])


class Defined(_Deed):
    """Content as it was when the run first needed it, or needed it after a change."""

    documents: Annotated[list[Stored], Meta(max_length=MOST_DOCUMENTS)]


# Of a conversation only its effects are kept, so that the words stay private and no model is needed again.
class Spoke(_Deed):
    pass


class Asked(_Deed):
    who: Name
    verb: Verb
    side: Literal["left", "right"] | None


class Thought(_Deed):
    who: Name
    tokens: Annotated[int, Meta(ge=0)]


Deed: TypeAlias = Commanded | Left | Defined | Spoke | Asked | Thought
