"""A puppet drags an unconscious friend to safety, and presses on its wound."""

from math import cos, sin, tau
from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.journey import flag
from lodur_harness.scenarios.base.on_foot import GO_AT_S, OnFootRun
from lodur_harness.scenarios.base.random_pose import drop_at_random, settle
from lodur_harness.scenarios.base.settings import Number
from lodur_harness.scenarios.base.shot import Shot

DRAGGED_M, WITHIN_S, PRESSING_S = 5.0, 30.0, 10.0
WOUND, BLEEDING_ML_S = "abdomen", 6.0
KNOCKED_OUT = lodur.Species.named("human").derive("knocked out", daze_fade_s=3600, knock_out_ns=2)


class Rescue(OnFootRun):
    name = "rescue"
    summary = "A puppet drags an unconscious friend of its own weight 5 m, and then presses on its wound."
    declared: ClassVar = {"weight_share": Number(1, 0.5, 1.5), "seconds": Number(55, 2, 3600)}
    puppet_count = 2

    def set_up(self) -> None:
        random = np.random.default_rng([self.seed, 22])
        self.extent, self.seconds, height = (-4.0, -4.0, 8.5, 4.0), self.settings["seconds"], random.uniform(1.5, 2.0)
        self._safety = (DRAGGED_M + 1.0, 0.0, 0.0)
        self.build(flag(*self._safety))
        bearing, metres = random.uniform(0, tau), random.uniform(2.0, 3.0)
        joe = self.spawn(
            "joe",
            metres * cos(bearing),
            metres * sin(bearing),
            facing=random.uniform(0, tau),
            height=height,
            resolve=0.9,
        )
        weight = joe.weight * self.settings["weight_share"]
        self.ann = self.spawn("ann", posture="supine", species=KNOCKED_OUT, height=height, weight=weight)
        drop_at_random(self, self.ann)
        settle(self, self.ann)
        self.measure_gait(joe)
        self.ann.feel(lodur.Impact("head", 6))
        self.ann.bleed(WOUND, BLEEDING_ML_S)
        self._ann_from = self.centre(self.ann, "pelvis")[:2]
        self._dragged_m, self._least_bleeding = 0.0, np.inf
        self._far_enough_at: float | None = None

    def direct(self) -> None:
        if self.cue("drag", GO_AT_S):
            self.joe.want(lodur.Drag("ann", to=self.point(*self._safety)))
        if (arrived := self.first("arrived")) and self.cue("press", 1.5, arrived.time):
            self.joe.want(lodur.Reach("hand_r", self.point(*self.centre(self.ann, WOUND) + np.array([0, 0, 0.12]))))
            self.end_in(PRESSING_S)

    def observe(self) -> None:
        super().observe()
        self._dragged_m = max(self._dragged_m, float(self.centre(self.ann, "pelvis")[0] - self._ann_from[0]))
        if self._far_enough_at is None and self._dragged_m >= DRAGGED_M:
            self._far_enough_at = self.time - GO_AT_S
        self._least_bleeding = min(self._least_bleeding, self.ann.bleeding if self.time > GO_AT_S else np.inf)

    def probes(self) -> dict[str, float]:
        return {"dragged_m": self._dragged_m}

    def measures(self) -> dict[str, float]:
        """Only the way that it has made toward the flag counts as dragged."""
        found = {"took": float(self.first("gripped") is not None), "dragged_m": self._dragged_m}
        found |= {
            "in_time": float((self._far_enough_at or np.inf) <= WITHIN_S),
            "stayed_up": float(self.fell_at is None),
        }
        found |= {"bleeding_share": min(self._least_bleeding / BLEEDING_ML_S, 1.0)}
        if self.first("arrived"):
            found["off_goal_m"] = float(np.linalg.norm(self.centre(self.ann, "pelvis")[:2] - self._safety[:2]))
        return found | ({"dragged_s": self._far_enough_at} if self._far_enough_at else {})

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=4.4, azimuth=100)
