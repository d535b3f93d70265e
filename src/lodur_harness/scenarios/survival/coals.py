"""Glowing coals lie between a puppet and its goal."""

from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.journey import Journey, flag
from lodur_harness.scenarios.base.on_foot import GO_AT_S, TripRun
from lodur_harness.scenarios.base.settings import Choice, Number, fraction_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import GLOW

GOAL_M, HALF_CORRIDOR_M = 8.0, 1.0
PLASTER = ".8 .78 .72 .35"


class Coals(TripRun):
    name = "coals"
    summary = "Coals lie in a puppet's way. It goes round if it can, and across only if its will is strong enough."
    declared: ClassVar = {
        "way_round": Choice(("none", "open")),
        "resolve": fraction_setting(0.95),
        "pull": fraction_setting(1.0),
        "celsius": Number(400, 0, 2000),
    }

    def set_up(self) -> None:
        random = np.random.default_rng([self.seed, 5])
        x, half_x = random.uniform(3.5, 4.5), random.uniform(0.4, 0.7)
        geoms = [
            f'<geom name="coals" type="box" size="{half_x} {HALF_CORRIDOR_M} .005" pos="{x} 0 .005" rgba="{GLOW}"/>'
        ]
        if self.settings["way_round"] == "none":
            walls = [(4.0, side * (HALF_CORRIDOR_M + 0.1), 5.5, 0.1) for side in (-1, 1)]
            walls += [(end, 0, 0.1, HALF_CORRIDOR_M) for end in (-1.4, 9.4)]
            geoms += [f'<geom type="box" pos="{x} {y} 1" size="{a} {b} 1" rgba="{PLASTER}"/>' for x, y, a, b in walls]
        self.extent, self.seconds = (-2.0, -3.0, 10.0, 3.0), 16.0
        self.build(flag(GOAL_M, 0) + "".join(geoms))
        self.host.heat(self.prop("coals"), self.settings["celsius"])
        self.journey = Journey((GOAL_M, 0))
        self.measure_gait(self.spawn("joe", resolve=self.settings["resolve"], height=random.uniform(1.5, 2.0)))

    def direct(self) -> None:
        if self.cue("go", GO_AT_S):
            self.joe.want(lodur.GoTo(self.point(GOAL_M, 0, 0)), self.settings["pull"])

    def measures(self) -> dict[str, float]:
        is_burnt = any(wound.burn for wound in self.joe.wounds.values())
        return super().measures() | {"blocked": float(self.first("blocked") is not None), "burnt": float(is_burnt)}

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=5.0, azimuth=100)
