"""Twenty puppets share a floor."""

from math import tau
from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.settings import Choice, Number
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import StagedRun

GO_AT_S = 0.5
SPACING_M, APART_M, HALF_ROOM_M = 1.3, 2.5, 3.6
PLASTER = ".8 .78 .72 .45"


class Throng(StagedRun):
    name = "throng"
    summary = "Twenty puppets cross through each other, or leave a room by one door."
    declared: ClassVar = {"drill": Choice(("cross", "door")), "seconds": Number(70, 2, 3600)}
    puppet_count = 20

    def set_up(self) -> None:
        random = np.random.default_rng([self.seed, 8])
        self.extent, self.seconds = (-8.0, -4.5, 10.0, 4.5), self.settings["seconds"]
        rows, files = np.divmod(np.arange(self.puppet_count), 5)
        aside = (files - 2) * SPACING_M
        if self.settings["drill"] == "cross":
            ahead = np.where(rows % 2, 1, -1) * (APART_M + rows // 2 * SPACING_M)
            starts, goals = np.c_[ahead, aside], np.c_[ahead - np.sign(ahead) * (2 * APART_M + 3 * SPACING_M), aside]
            self.build()
        else:
            starts, goals = np.c_[-1.5 - rows * SPACING_M, aside], np.c_[9.0 - rows * SPACING_M, 1.2 * aside]
            self.build(_room(random.uniform(0.5, 0.6)))
        self._goals = goals + random.uniform(-0.15, 0.15, goals.shape)
        for index, (x, y) in enumerate(starts + random.uniform(-0.2, 0.2, starts.shape)):
            self.spawn(f"puppet {index + 1}", x, y, facing=random.uniform(0, tau), height=random.uniform(1.5, 2.0))
        self._fallen: set[str] = set()
        self._arrivals: list[float] = []

    def direct(self) -> None:
        if self.cue("go", GO_AT_S):
            for puppet, (x, y) in zip(self.crowd, self._goals, strict=False):
                puppet.want(lodur.GoTo(self.point(x, y, 0.0)), pull=0.5)

    def observe(self) -> None:
        self._fallen |= {puppet.name for puppet in self.crowd if not puppet.upright}
        self._arrivals = [each.time for each in self.events if each.kind == "arrived"]
        if len(self._arrivals) >= self.puppet_count:
            self.end_in(1.0)

    def measures(self) -> dict[str, float]:
        found = {"arrived": float(len(self._arrivals)), "fell": float(len(self._fallen))}
        found["all_through"] = float(len(self._arrivals) >= self.puppet_count and not self._fallen)
        return found | ({"last_arrival_s": self._arrivals[-1] - GO_AT_S} if self._arrivals else {})

    def shot(self) -> Shot:
        return self.view(0.0, 0.0, 0.5, distance=13.0, azimuth=100, elevation=-42)


def _room(half_door_m: float) -> str:
    """Its door is at the origin, in the wall that faces +x."""
    half_wall_m = (HALF_ROOM_M - half_door_m) / 2
    walls = [(0.0, side * (half_door_m + half_wall_m), 0.08, half_wall_m) for side in (-1, 1)]
    walls += [(-HALF_ROOM_M, side * HALF_ROOM_M, HALF_ROOM_M, 0.08) for side in (-1, 1)]
    walls += [(-2 * HALF_ROOM_M, 0.0, 0.08, HALF_ROOM_M)]
    return "".join(f'<geom type="box" pos="{x} {y} 1.1" size="{a} {b} 1.1" rgba="{PLASTER}"/>' for x, y, a, b in walls)
