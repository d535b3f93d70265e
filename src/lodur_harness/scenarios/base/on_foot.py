"""The base classes of scenarios on foot: they measure a puppet's steps and falls, and its trip to a flag."""

import numpy as np

import lodur
from lodur_harness.scenarios.base.footfalls import Footfalls
from lodur_harness.scenarios.base.journey import Journey, flag
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.shove import Shove, facing_for
from lodur_harness.scenarios.base.staged import StagedRun

GO_AT_S = 0.5


class OnFootRun(StagedRun):
    def measure_gait(self, joe: lodur.Character) -> None:
        self.joe = joe
        self.footfalls = Footfalls(self, joe)
        self.shove = Shove(self, joe)
        self.fell_at: float | None = None
        self._start = self.centre(joe, "pelvis")

    def advance(self) -> None:
        self.shove.advance(self.frame_s)

    def observe(self) -> None:
        if self.fell_at is None:
            self.footfalls.record()
            self.fell_at = None if self.joe.upright else self.time

    def moved_m(self) -> float:
        return float(np.hypot(*(self.centre(self.joe, "pelvis") - self._start)[:2]))

    def probes(self) -> dict[str, float]:
        return {f"{region}_height_m": self.centre(self.joe, region)[2] for region in ("pelvis", "foot_l", "foot_r")}

    def measures(self) -> dict[str, float]:
        return {"stayed_up": float(self.fell_at is None), **self.footfalls.measures()}

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=3.6, azimuth=110)


class TripRun(OnFootRun):
    """A trip to a flag. A subclass must declare the settings `metres`, `bearing_degrees` and `seconds`."""

    def build_site(self, geoms: str = "", goal_z: float = 0.0) -> float:
        """Builds the site with its flag, and returns the heading to spawn the puppet with."""
        metres = self.settings["metres"]
        self.extent = (-1.5, -1.5, metres + 1, 1.5)
        self.seconds = self.settings["seconds"]
        self.build(flag(metres, 0, goal_z) + geoms)
        self.goal = lodur.GoTo(self.point(metres, 0, goal_z))
        self.journey = Journey((metres, 0))
        return facing_for(self.settings["bearing_degrees"], self.seed)

    def observe(self) -> None:
        super().observe()
        self.journey.record(self.time, self.centre(self.joe, "pelvis"))
        if self.first("arrived") or self.first("passed_out"):
            self.end_in(2.0)

    def probes(self) -> dict[str, float]:
        return {"to_go_m": self.journey.left_m, **super().probes()}

    def measures(self) -> dict[str, float]:
        """Speed is measured from when the objective is given, so it includes the time spent turning."""
        arrived = self.first("arrived")
        speed = self.journey.speed(GO_AT_S, arrived.time if arrived else self.time)
        return {"arrived": float(arrived is not None), "speed": speed, **super().measures()}
