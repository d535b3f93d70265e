"""A puppet tumbles from a height onto hard ground, and is left there for an hour."""

from typing import ClassVar

import mujoco
import numpy as np

import lodur
from lodur_harness.scenarios.base.settings import Number
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import StagedRun

SETTLING_S, HOUR_S = 4.0, 3600.0
FASTEST_SPIN = 3.0  # in rad/s


class HighFall(StagedRun):
    name = "high-fall"
    summary = "A puppet tumbles from a height onto hard ground. It may break bones, bleed inside, or die at once."
    declared: ClassVar = {"metres": Number(15, 1, 200)}

    def set_up(self) -> None:
        random, metres = np.random.default_rng([self.seed, 9]), self.settings["metres"]
        self.build()
        self.joe = self.spawn("joe", height=random.uniform(1.5, 2.0))
        root = self.stage.data.joint(self.stage.model.body_jntadr[self.host.body(self.joe, "pelvis").id])
        root.qpos[2], root.qpos[3:] = self.point(0, 0, metres + 0.5)[2], random.normal(size=4)
        mujoco.mju_normalize4(root.qpos[3:])
        root.qvel[3:] = random.uniform(-1, 1, 3) * FASTEST_SPIN
        self.seconds = (2 * metres / 9.81) ** 0.5 + SETTLING_S

    def direct(self) -> None:
        pass

    def measures(self) -> dict[str, float]:
        """The hour passes in a copy of the crowd, with no physics, as if it lay still."""
        joe, later = self.joe, lodur.Crowd(self.crowd.capacity)
        later.restore(self.crowd.snapshot())
        later.report_poses(*self._at_rest())
        later.run(HOUR_S)
        found = {"died_at_once": float(not joe.alive), "fractures": float(len(joe.fractures))}
        return found | {"internal_ml_s": joe.internal_bleeding, "alive_after_an_hour": float(later[joe.name].alive)}

    def _at_rest(self) -> tuple[list[int], list[list[np.ndarray]], list[list[np.ndarray]], np.ndarray]:
        parts = [self.host.body(self.joe, region) for region in lodur.REGIONS]
        efforts = np.zeros((1, len(lodur.MUSCLES)))
        return [self.joe.slot], [[part.xpos for part in parts]], [[part.xquat for part in parts]], efforts

    def shot(self) -> Shot:
        x, y, z = self.centre(self.joe, "abdomen")
        return self.view(x, y, z, distance=3.5, azimuth=110, elevation=-18)
