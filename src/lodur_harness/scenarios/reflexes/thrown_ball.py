"""A ball is thrown at a puppet's head."""

from math import radians
from typing import ClassVar

from lodur_harness.scenarios.base.settings import Number, fraction_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import STEEL, StagedRun

DISTANCE_M = 4.0
BALL_RADIUS_M = 0.11
THROW_AT_S = 1.0
HANDS = ("hand_l", "hand_r")


class ThrownBall(StagedRun):
    name = "thrown-ball"
    summary = "A ball flies at a puppet's head, and its arms come up first."
    declared: ClassVar = {
        "speed": Number(8, 4, 60),
        "kilograms": Number(0.43, 0.01, 10),
        "bearing_degrees": Number(0, -180, 180),
        "resolve": fraction_setting(0.5),
    }
    extent = (-1.0, -1.0, DISTANCE_M + 0.4, 1.0)

    def set_up(self) -> None:
        self.build(
            f'<geom name="tee" type="box" size=".15 .15 .6" pos="{DISTANCE_M} 0 .6" rgba="{STEEL}"/>'
            f'<body name="ball" pos="{DISTANCE_M} 0 {1.2 + BALL_RADIUS_M}"><freejoint name="ball"/>'
            f'<geom name="ball" size="{BALL_RADIUS_M}" mass="{self.settings["kilograms"]}" solref=".02 .4" '
            'rgba=".9 .45 .1 1"/></body>'
        )
        bearing = radians(self.settings["bearing_degrees"])
        self.joe = self.spawn("joe", facing=-bearing, resolve=self.settings["resolve"])
        self.seconds = 4.0
        self._arms_up_at: float | None = None
        self._flight_s = DISTANCE_M / self.settings["speed"]

    def direct(self) -> None:
        if self.cue("throw", THROW_AT_S):
            ball = self.stage.data.joint(self.prop("ball"))
            ball.qpos[2] += 0.02  # clear of the tee, whose friction would spoil the throw
            offset = self.site.to_world(self.centre(self.joe, "head")) - ball.qpos[:3]
            ball.qvel[:3] = offset / self._flight_s - 0.5 * self.stage.model.opt.gravity * self._flight_s

    def observe(self) -> None:
        if self._arms_up_at is None and self._hands_above_shoulders_m() > 0:
            self._arms_up_at = self.time

    def _hands_above_shoulders_m(self) -> float:
        shoulder = self.site.from_world(self.host.body(self.joe, "upper_arm_l").xpos)[2]
        return float(min(self.centre(self.joe, hand)[2] for hand in HANDS) - shoulder)

    def probes(self) -> dict[str, float]:
        return {"ball_gap_m": self.gap(self.joe, "head", "ball"), "hands_up_m": self._hands_above_shoulders_m()}

    def measures(self) -> dict[str, float]:
        found = {"stayed_up": float(self.joe.upright)}
        hits = [each for each in self.events if each.kind == "felt" and each.cause in ("touch", "impact")]
        if hits:
            found["hit_s"] = hits[0].time
            found["hit_the_head_first"] = float(hits[0].region == "head")
            if self._arms_up_at is not None:
                found["arms_up_lead_s"] = hits[0].time - self._arms_up_at
        return found

    def shot(self) -> Shot:
        return self.view(0.3, 0.0, 1.2, distance=3.1, azimuth=248)
