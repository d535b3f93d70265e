"""Commands and messages for chat with a character. Every world has these."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from lodur.content.values import Name
from lodur_harness.server.protocol.shared import Wire

MAX_MESSAGE_LENGTH = 500  # characters
MAX_LINES = 100  # kept for each character


class Say(Wire):
    who: Name
    text: Annotated[str, Meta(max_length=MAX_MESSAGE_LENGTH)]


class Hush(Wire):
    """Cut short the reply that a language model is giving."""

    who: Name


class ChatLine(Struct, frozen=True):
    number: int  # rises through a conversation
    time: float  # of the world
    speaker: Literal["player", "rules", "model", "note"]  # a note says why there is no answer
    text: str
    model: str = ""  # the name of the language model that spoke
    tokens: int = 0  # charged to the brain
    is_estimate: bool = False  # the endpoint reported no usage
    is_finished: bool = True


class ChatTerms(Wire):
    """News, once, in the greeting: the chat's voice, example requests and limits."""

    model: str | None  # None is the built-in voice
    requests: list[str]  # an example of each that this world can carry out
    longest_message: int
    most_lines: int


class Conversation(Wire):
    """News: all that has been said with a character, in place of what the tab had."""

    who: str
    lines: list[ChatLine]


class Said(Wire):
    """News: a new line, or more of the unfinished one that has its number."""

    who: str
    line: ChatLine


ChatCommand: TypeAlias = Say | Hush
ChatMessage: TypeAlias = ChatTerms | Conversation | Said
