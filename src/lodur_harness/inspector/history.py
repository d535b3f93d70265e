"""The recent past of a world: moments to scrub back to, a timeline and plots."""

from collections import deque
from collections.abc import Iterable
from typing import Generic, TypeVar

import lodur
from lodur_harness.server.protocol.inspector import Plots
from lodur_harness.server.protocol.shared import Happening
from lodur_harness.trace.captions import QUIET_KINDS, REPEAT_S, describe, newsworthy

MOMENTS = 200
FRAMES_A_MOMENT = 12  # 40 s at 60 frames a second
SAMPLES = 450
FRAMES_A_SAMPLE = 6
PLOTTED = 300  # samples
MOST_HAPPENINGS = 1000
SERIES = ("heart_bpm", "pain", "strain", "adrenaline", "shock", "blood")
IDLE_BEHAVIOURS = ("stand", "lie", "look", "pass_out", "dead")  # dull, or told by an event of their own
_SOON = 1e-6

M = TypeVar("M")


class Past(Generic[M]):
    def __init__(self, frame_s: float) -> None:
        self._frame_s = frame_s
        self.moments: deque[tuple[float, M]] = deque(maxlen=MOMENTS)
        self.happenings: deque[Happening] = deque(maxlen=MOST_HAPPENINGS)
        self._samples: deque[tuple[float, dict[str, list[float]]]] = deque(maxlen=SAMPLES)
        self._said_at: dict[str, float] = {}

    def wants_moment(self, time: float) -> bool:
        return not self.moments or time >= self.moments[-1][0] + FRAMES_A_MOMENT * self._frame_s - _SOON

    def has_moment(self, time: float) -> bool:
        return bool(self.moments) and time <= self.moments[-1][0] + _SOON

    def keep(self, time: float, moment: M) -> None:
        if self.has_moment(time):
            self.moments.pop()
        self.moments.append((time, moment))

    def nearest(self, time: float) -> M:
        return min(self.moments, key=lambda each: abs(each[0] - time))[1]

    def sample(self, crowd: lodur.Crowd) -> None:
        if not self._samples or crowd.time >= self._samples[-1][0] + FRAMES_A_SAMPLE * self._frame_s - _SOON:
            rows = {who.name: [*(getattr(who, name) for name in SERIES), who.organs.brain.oxygen] for who in crowd}
            self._samples.append((crowd.time, rows))

    def plots(self, who: str, until: float) -> Plots:
        rows = [(time, *found[who]) for time, found in self._samples if who in found and time <= until + _SOON]
        columns = [[round(row[index], 3) for row in rows[-PLOTTED:]] for index in range(len(SERIES) + 2)]
        return Plots(who, columns[0], dict(zip((*SERIES, "brain_oxygen"), columns[1:], strict=True)))

    def record(self, happenings: Iterable[Happening]) -> list[Happening]:
        """Returns those that are not repeats."""
        fresh = []
        for each in happenings:
            if each.time - self._said_at.get(each.caption, -REPEAT_S) >= REPEAT_S:
                self._said_at[each.caption] = each.time
                fresh.append(each)
        if len(self._said_at) > MOST_HAPPENINGS:
            self._said_at = {each.caption: each.time for each in fresh}
        self.happenings += fresh
        return fresh

    def forget_since(self, last: Happening | None) -> None:
        """Time alone cannot tell what came before a change from what the change did."""
        if last is None or any(each is last for each in self.happenings):
            while self.happenings and self.happenings[-1] is not last:
                self.happenings.pop()

    def forget_after(self, time: float) -> None:
        for kept in (self.moments, self._samples):
            while kept and kept[-1][0] > time + _SOON:
                kept.pop()
        while self.happenings and self.happenings[-1].time > time + _SOON:
            self.happenings.pop()
        self._said_at = {each.caption: each.time for each in self.happenings}


def happening(event: lodur.Event, source: str | None) -> Happening:
    is_quiet = event.cause in IDLE_BEHAVIOURS if event.kind == "behaviour" else event.kind in QUIET_KINDS
    notable = not is_quiet and bool(newsworthy([event]))
    return Happening(event.time, event.who, event.kind, event.region, event.cause, source, describe(event), notable)
