"""Every kind of event, with its properties. A new one goes at the end, since programs keep their numbers."""

from typing import NamedTuple

import numpy as np


class EventKind(NamedTuple):
    name: str
    importance: int  # a full event buffer drops the least important first
    caption: str | None  # completes "Joe ...", with {part} for the region; None if its cause gives the words
    frequent: bool = False  # gives way to the others where space is short


EVENT_TABLE: list[EventKind] = []


def _declare(name: str, importance: int, caption: str | None, frequent: bool = False) -> int:
    EVENT_TABLE.append(EventKind(name, importance, caption, frequent))
    return len(EVENT_TABLE) - 1


FELT = _declare("felt", 0, None, frequent=True)
STARTLE = _declare("startle", 10, "is startled")
BRACE = _declare("brace", 20, "braces")
WITHDRAWAL = _declare("withdrawal", 30, "pulls {part} back")
BEHAVIOUR = _declare("behaviour", 40, None, frequent=True)
ARRIVED = _declare("arrived", 50, "arrives")
GAVE_UP = _declare("gave_up", 60, "gives up")
RESOLVE_BROKE = _declare("resolve_broke", 70, "can bear it no longer")
WOKE = _declare("woke", 80, "wakes up")
PASSED_OUT = _declare("passed_out", 90, "passes out")
SEVERED = _declare("severed", 100, "loses {part}")
DIED = _declare("died", 110, "dies")

EVENT_KINDS = tuple(each.name for each in EVENT_TABLE)
EVENT_IMPORTANCE = np.array([each.importance for each in EVENT_TABLE])
