"""A puppet takes a pan by a handle that is too hot."""

from math import cos, pi, sin, tau
from typing import ClassVar

import numpy as np

from lodur_harness.scenarios.base.journey import flag
from lodur_harness.scenarios.base.settings import Number, fraction_setting
from lodur_harness.scenarios.base.staged import STEEL
from lodur_harness.scenarios.hands.errand import THING, ErrandRun

CARRIED_M, STOVE_M = 5.0, 0.88
IRON = ".16 .16 .18 1"


class HotPan(ErrandRun):
    name = "hot-pan"
    summary = "A puppet takes a hot pan to carry it 5 m. A weak will drops it, and a strong one is burnt."
    declared: ClassVar = {
        "celsius": Number(70, 0, 2000),
        "resolve": fraction_setting(0.9),
        "pull": fraction_setting(1.0),
        "seconds": Number(20, 2, 3600),
    }

    def set_up(self) -> None:
        random = np.random.default_rng([self.seed, 19])
        self.extent, self.seconds = (-6.5, -6.5, 1.5, 6.5), self.settings["seconds"]
        start, end, metres = *random.uniform(0.65 * pi, 1.35 * pi, 2), random.uniform(1.0, 3.0)
        goal = ((CARRIED_M + 0.7) * cos(end), (CARRIED_M + 0.7) * sin(end), 0.0)
        self.build(
            f'<geom type="box" size=".3 .4 {STOVE_M / 2}" pos=".27 0 {STOVE_M / 2}" rgba="{STEEL}"/>'
            f'<body name="{THING}" pos="0 0 {STOVE_M + 0.04}" euler="0 0 {random.uniform(-40, 40)}"><freejoint/>'
            f'<geom name="handle" type="capsule" size=".013" fromto="-.06 0 0 .12 0 0" mass=".15" rgba="{IRON}"/>'
            f'<geom name="pan" type="cylinder" size=".12 .022" pos=".24 0 -.018" mass="1" rgba="{IRON}"/></body>'
            + flag(*goal)
        )
        for part in ("handle", "pan"):
            self.host.heat(self.prop(part), self.settings["celsius"])
        joe = self.spawn(
            "joe", metres * cos(start), metres * sin(start), facing=random.uniform(0, tau),
            height=random.uniform(1.5, 2.0), resolve=self.settings["resolve"],
        )  # fmt: skip
        self._hand = str(random.choice(["hand_l", "hand_r"]))
        self.begin(joe, self._hand, goal, self.settings["pull"])

    def probes(self) -> dict[str, float]:
        return {"hand_celsius": self.joe.skin_celsius[self._hand]}

    def measures(self) -> dict[str, float]:
        found, wound = super().measures(), self.joe.wounds.get(self._hand)
        found["dropped_in_a_second"] = float(found.get("held_s", np.inf) <= 1.0)
        return found | {"carried_5_m": float(found["carried_m"] >= CARRIED_M), "burn": wound.burn if wound else 0.0}
