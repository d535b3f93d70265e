"""A puppet aims a pistol, standing or on the move."""

from math import acos, cos, degrees, pi, sin, tau
from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.on_foot import GO_AT_S, OnFootRun
from lodur_harness.scenarios.base.settings import Choice, Number
from lodur_harness.scenarios.base.shot import Shot

STEADY_FROM_S, SECONDS = 3.0, 8.0
BLACK = ".1 .1 .12 1"
PISTOL = (
    '<body name="pistol" pos="0 2 .1"><freejoint/>'
    f'<geom type="box" size=".018 .013 .055" mass=".4" rgba="{BLACK}"/>'
    f'<geom type="box" size=".1 .013 .016" pos=".07 0 .06" mass=".6" rgba="{BLACK}"/></body>'
)


class Aim(OnFootRun):
    name = "aim"
    summary = "A puppet holds a pistol on a target, as it stands, walks or steps sideways. A wound spoils its aim."
    declared: ClassVar = {"gait": Choice(("stand", "walk", "strafe")), "wound": Number(0, 0, 1)}

    def set_up(self) -> None:
        random, gait = np.random.default_rng([self.seed, 20]), self.settings["gait"]
        self.extent, self.seconds, facing = (-3.0, -3.0, 3.0, 3.0), SECONDS, random.uniform(0, tau)
        # A walker must not pass its target.
        widest, nearest_m = (pi / 2, 2.0) if gait == "stand" else (pi / 4, 18.0)
        bearing, metres = facing + random.uniform(-widest, widest), random.uniform(nearest_m, 30.0)
        z = max(1.4 + metres * np.tan(random.uniform(-0.5, 0.7)), 0.1)
        target = metres * cos(bearing), metres * sin(bearing), z
        self.build(
            f'{PISTOL}<geom type="sphere" size=".15" pos="{" ".join(map(str, target))}" rgba=".85 .15 .1 1" '
            'contype="0" conaffinity="0"/>'
        )
        self.measure_gait(self.spawn("joe", facing=facing, height=random.uniform(1.5, 2.0), resolve=1.0))
        self._hand, self._target = str(random.choice(["hand_l", "hand_r"])), np.array(self.point(*target))
        self.host.attach(self.joe, self._hand, self.prop("pistol"))
        going, speed = facing + (gait == "strafe") * random.choice([-pi / 2, pi / 2]), random.uniform(0.7, 1.3)
        speed = 0.0 if gait == "stand" else min(speed, 1.0) if gait == "strafe" else speed
        self._move = lodur.Move((speed * cos(going), speed * sin(going)), facing if speed else None)
        self._azimuth, self._errors = degrees(bearing) + 115, [0.0]

    def direct(self) -> None:
        if self.cue("aim", GO_AT_S):
            self.joe.want(self._move)
            self.joe.aim(self._hand, tuple(self._target))
            if self.settings["wound"]:
                self.joe.cut("abdomen", self.settings["wound"])

    def observe(self) -> None:
        super().observe()
        pistol = self.stage.data.body(self.prop("pistol"))
        toward = (self._target - pistol.xpos) / np.linalg.norm(self._target - pistol.xpos)
        error = degrees(acos(min(toward @ pistol.xmat[::3], 1.0)))
        self._errors = [*self._errors, error] if self.time > STEADY_FROM_S else [error]

    def probes(self) -> dict[str, float]:
        return {"error_degrees": self._errors[-1]}

    def measures(self) -> dict[str, float]:
        found = {"mean_error_degrees": float(np.mean(self._errors)), "worst_error_degrees": max(self._errors)}
        return found | {"startled": float(self.first("startle") is not None), "stayed_up": float(self.fell_at is None)}

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=3.0, azimuth=self._azimuth)
