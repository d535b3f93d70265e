"""Detects physics that has diverged, and reports the blow-ups that were contained."""

import logging
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from lodur.common.checks import LARGEST
from lodur.host.settings import FASTEST_PUPPET
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats1

FASTEST_THING = LARGEST / 2  # a body of the game's may go as fast as the core can be told of
MOST_REPORTS = 256


class BlowUpError(RuntimeError):
    """The physics diverged, and no puppet was to blame. Restore a snapshot, or start again."""


@dataclass(frozen=True, slots=True)
class BlowUp:
    """A blow-up that was contained."""

    time: float
    who: str | None  # None for a loose limb

    def __str__(self) -> str:
        return f"The physics of {self.who or 'a loose limb'} blew up at {self.time:.2f} s."


def blow_up_in(body: object) -> BlowUpError:
    return BlowUpError(f"The physics blew up in the body {body!r}.")


class BlowUpLog:
    """The blow-ups that the game has not yet drained."""

    def __init__(self) -> None:
        self._waiting: deque[BlowUp] = deque(maxlen=MOST_REPORTS)

    def add(self, time: float, owners: Iterable[str | None], was_asked: bool) -> None:
        """If the game has not asked, a blow-up is logged as well: once for each owner, until they are drained."""
        known = {each.who for each in self._waiting}
        for who in owners:
            self._waiting.append(report := BlowUp(time, who))
            if not was_asked and who not in known:
                logging.getLogger("lodur").warning("%s It was stopped where it last was.", report)

    def drain(self) -> list[BlowUp]:
        reports = list(self._waiting)
        self._waiting.clear()
        return reports


@entry
def is_sound(pose: Floats1, speed: Floats1) -> bool:
    """Whether the state of a puppet or a loose limb has not blown up."""
    return _is_within(pose, LARGEST) and _is_within(speed, FASTEST_PUPPET)


@entry
def is_thing_sound(pose: Floats1, speed: Floats1, farthest: float) -> bool:
    """Whether the state of the game's own bodies has not blown up."""
    return _is_within(pose, farthest) and _is_within(speed, FASTEST_THING)


@kernel
def _is_within(values: Array, most: float) -> bool:
    """False for NaN as well."""
    faults = 0
    for index in range(len(values)):
        faults += not abs(values[index]) <= most
    return faults == 0
