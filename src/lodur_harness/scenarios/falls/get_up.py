"""A puppet gets up from the floor and walks to a flag."""

from collections.abc import Callable
from math import ceil, cos, radians, sin, tan
from typing import ClassVar

import numpy as np

from lodur_harness.scenarios.base.on_foot import GO_AT_S, TripRun
from lodur_harness.scenarios.base.random_pose import drop_at_random, settle
from lodur_harness.scenarios.base.settings import HEIGHT, LOSSES, Choice, Number
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.shove import DIRECTION

PROMPT_S = 8.0
BELOW_M = 3.0  # of the slope or the stairs, behind the puppet
ON_FOOT = ("walk", "limp", "stand")


class GetUp(TripRun):
    name = "get-up"
    summary = "A puppet lies where it fell. It gets up by its own muscles, and walks to a flag."
    declared: ClassVar = {
        "start": Choice(("fallen", "prone", "supine")),
        "ground": Choice(("level", "slope", "stairs")),
        "without": Choice(("nothing", "arm_l", "arm_r")),
        "metres": Number(3, 1, 100),
        "bearing_degrees": DIRECTION,
        "height": HEIGHT,
        "seconds": Number(25, 2, 3600),
    }

    def set_up(self) -> None:
        settings = self.settings
        geoms, height_at = _ground(settings["ground"], np.random.default_rng([self.seed, 11]), settings["metres"])
        facing = self.build_site(geoms, height_at(settings["metres"]))
        without = LOSSES[settings["without"]]
        posture = "prone" if settings["start"] == "prone" else "supine"
        at = self.point(0.0, 0.0, height_at(0.0))
        self.measure_gait(
            self.host.spawn("joe", at, posture=posture, facing=facing, height=settings["height"], without=without)
        )
        if settings["start"] == "fallen":
            drop_at_random(self, self.joe)
            settle(self, self.joe)
        self._up_at: float | None = None

    def direct(self) -> None:
        if self.cue("go", GO_AT_S):
            self.joe.want(self.goal)

    def observe(self) -> None:
        super().observe()
        # The puppet counts as up only if it stays up.
        if not self.joe.upright:
            self._up_at = None
        elif self._up_at is None and self.joe.behaviour in ON_FOOT:
            self._up_at = self.time

    def shot(self) -> Shot:
        shot = super().shot()
        return shot if self.settings["ground"] == "level" else self.follow(self.joe, distance=3.8, azimuth=30)

    def measures(self) -> dict[str, float]:
        arrived = float(self.first("arrived") is not None)
        if self._up_at is None:
            return {"arrived": arrived, "up_promptly": 0.0}
        took_s = self._up_at - GO_AT_S
        return {"arrived": arrived, "up_promptly": float(took_s <= PROMPT_S), "up_after_s": took_s}


def _ground(kind: str, random: np.random.Generator, metres: float) -> tuple[str, Callable[[float], float]]:
    """Ground that rises along x, from behind the puppet to beyond its flag, and its height at each x."""
    end_m = min(metres, 10.0) + 1.5
    if kind == "slope":
        angle = radians(random.uniform(8, 20))
        half_m, middle = (BELOW_M + end_m) / 2 / cos(angle), (end_m - BELOW_M) / 2
        at = f"{middle + 0.2 * sin(angle)} 0 {(middle + BELOW_M) * tan(angle) - 0.2 * cos(angle)}"
        slab = f'<geom type="box" size="{half_m} 3 .2" pos="{at}" quat="{cos(angle / 2)} 0 {-sin(angle / 2)} 0"/>'
        return slab, lambda x: (x + BELOW_M) * tan(angle) * (x < end_m)
    riser_m, tread_m = random.uniform((0.12, 0.25), (0.2, 0.35))
    steps = "".join(
        f'<geom type="box" size="{tread_m / 2} 3 {riser_m * (step + 1) / 2}" '
        f'pos="{(step + 0.5) * tread_m - BELOW_M} 0 {riser_m * (step + 1) / 2}"/>'
        for step in range(ceil((BELOW_M + end_m) / tread_m) if kind == "stairs" else 0)
    )
    return steps, lambda x: float(riser_m) * ceil((x + BELOW_M) / tread_m) * (kind == "stairs" and x < end_m)
