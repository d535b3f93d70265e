"""Keeps what a run looked like on each frame, so that only the frames a film needs are rendered."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lodur_harness.film.scenery import Geoms, Scenery
from lodur_harness.trace.readings import Vitals, vitals_of

if TYPE_CHECKING:
    from lodur_harness.scenarios import Run, Shot


@dataclass(frozen=True, slots=True)
class CapturedFrame:
    time: float
    shot: Shot
    crowd: list[Vitals]
    # Most of a level never moves, so only the geoms that differ from the opening frame are kept.
    changed: NDArray[np.intp]
    changes: Geoms


class Recording:
    """Captures a run's frames for a film, starting with its current state. Call `record` after each frame."""

    def __init__(self, run: Run) -> None:
        if run.stage is None:
            raise ValueError(f"Scenario {run.name!r} has no bodies to film. Use --plot FILE.png to see it.")
        self.run = run
        self.scenery = Scenery(run.stage.model)
        self.frames: list[CapturedFrame] = []
        self._data = run.stage.data
        self._opening = self.scenery.geoms(self._data)
        self.record()

    @property
    def moments(self) -> list[CapturedFrame]:
        """An older name for `frames`."""
        return self.frames

    @moments.setter
    def moments(self, frames: list[CapturedFrame]) -> None:
        self.frames = frames

    def record(self) -> None:
        geoms = self.scenery.geoms(self._data)
        changed = np.flatnonzero(geoms != self._opening)
        self.frames.append(CapturedFrame(self.run.time, self.run.shot(), vitals_of(self.run), changed, geoms[changed]))

    def nearest(self, time: float) -> CapturedFrame:
        after = bisect_left(self.frames, time, key=lambda frame: frame.time)
        return min(self.frames[max(after - 1, 0) : after + 1], key=lambda frame: abs(frame.time - time))

    def geoms_at(self, moment: CapturedFrame) -> Geoms:
        geoms = self._opening.copy()
        geoms[moment.changed] = moment.changes
        return geoms
