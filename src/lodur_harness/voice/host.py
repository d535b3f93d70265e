"""What a conversation needs from the world that it happens in."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias

import lodur
from lodur_harness.server.protocol.shared import LogEntry

Verb: TypeAlias = Literal[
    "eat", "walk", "run", "sit", "stand", "stop", "raise_hand", "hold_breath", "breathe", "forage", "withdraw_hand"
]


class Request(NamedTuple):
    verb: Verb
    side: Literal["left", "right"] | None = None  # which way to go, or which hand


class Situation(NamedTuple):
    """What the world knows of a character and the core does not. Each phrase follows "I am"."""

    time: float
    doing: str  # "walking to the left"
    place: str  # "under water"
    age_s: float | None = None
    happenings: Sequence[LogEntry] = ()  # the world's latest, oldest first; those of others are left out later


class Host(Protocol):
    """A world's side of a chat. Its methods are called only from within the world's own calls to its `Chat`."""

    @property
    def verbs(self) -> Sequence[Verb]:
        """The requests that this world can carry out."""

    def character(self, who: str) -> lodur.Character:
        """Returns the named character, or raises `ValueError`."""

    def situation(self, who: str) -> Situation: ...

    def carry_out(self, who: str, request: Request) -> str | None:
        """Carries out a request, or raises `ValueError` with a sentence that the character passes on.

        It may return a caveat, which the character adds to its yes. `Chat.tell` reports a later failure.
        """
