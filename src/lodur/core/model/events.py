"""Every kind of event, with its properties. A new one goes at the end, since programs keep their numbers."""

from typing import Any, Literal, NamedTuple

import numpy as np


class EventKind(NamedTuple):
    name: str
    importance: int  # a full event buffer drops the least important first
    layer: Literal["perception", "reflex", "drive", "behaviour"]  # that it tells of
    caption: str | None  # completes "Joe ...", with {part} for the region; None if its cause gives the words
    frequent: bool = False  # gives way to the others where space is short
    minor: bool = False  # its caption gives way to any other that an audience is shown
    sudden: bool = False  # the body moves at once, so a contact sheet shows the frames around it
    outcome: Literal["bad", "good"] | None = None  # for the character
    because: str | None = None  # follows its caption, with {cause} for the words of its cause


EVENT_TABLE: list[EventKind] = []


def _declare(*row: Any, **properties: Any) -> int:
    EVENT_TABLE.append(EventKind(*row, **properties))
    return len(EVENT_TABLE) - 1


FELT = _declare("felt", 0, "perception", None, frequent=True)
STARTLE = _declare("startle", 10, "reflex", "is startled", minor=True, sudden=True, because="by {cause}")
BRACE = _declare("brace", 20, "reflex", "braces", minor=True, sudden=True)
WITHDRAWAL = _declare("withdrawal", 30, "reflex", "pulls {part} back", sudden=True, because="from {cause}")
BEHAVIOUR = _declare("behaviour", 40, "behaviour", None, frequent=True)
ARRIVED = _declare("arrived", 50, "behaviour", "arrives", outcome="good")
GAVE_UP = _declare("gave_up", 60, "behaviour", "gives up", outcome="bad", because="because of {cause}")
RESOLVE_BROKE = _declare("resolve_broke", 70, "drive", "can bear it no longer", outcome="bad")
WOKE = _declare("woke", 80, "drive", "wakes up", outcome="good")
PASSED_OUT = _declare("passed_out", 90, "drive", "passes out", outcome="bad", because="from {cause}")
SEVERED = _declare("severed", 100, "drive", "loses {part}", sudden=True, outcome="bad")
DIED = _declare("died", 110, "drive", "dies", outcome="bad", because="of {cause}")
WOUNDED = _declare("wounded", 45, "drive", None, outcome="bad")
BLOCKED = _declare("blocked", 55, "behaviour", "finds no way", outcome="bad")
GRIPPED = _declare("gripped", 46, "perception", "takes hold with {part}")
RELEASED = _declare("released", 47, "perception", "lets go with {part}", because="because of {cause}")
SIMULATED = _declare("simulated", 85, "behaviour", "passes to the physics", minor=True)
RECOVERED = _declare("recovered", 86, "behaviour", "is steady again", outcome="good")

EVENT_KINDS = tuple(each.name for each in EVENT_TABLE)
EVENT_IMPORTANCE = np.array([each.importance for each in EVENT_TABLE])
