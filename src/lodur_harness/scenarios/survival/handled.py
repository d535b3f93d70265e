"""A puppet is taken by the hand."""

from math import cos, sin, tau
from typing import ClassVar

import numpy as np

from lodur_harness.scenarios.base.on_foot import OnFootRun
from lodur_harness.scenarios.base.settings import Choice, Number
from lodur_harness.scenarios.base.shot import Shot

GRAB_AT_S, LET_GO_AT_S = 1.0, 7.0
STIFFNESS, DAMPING = 900.0, 25.0  # of the grab, in N/m and N s/m
LIFT_M, LIFTING_N, HAND_SPEED = 3.8, 1500.0, 1.0


class Handled(OnFootRun):
    name = "handled"
    summary = "A puppet is led by the hand, or hoisted by it. It steps after the pull and tugs back, or struggles."
    declared: ClassVar = {"how": Choice(("led", "lifted")), "newtons": Number(150, 0, 2000)}

    def set_up(self) -> None:
        random = np.random.default_rng([self.seed, 10])
        self.extent, self.seconds = (-4.0, -4.0, 4.0, 4.0), LET_GO_AT_S + 2.0
        self.build()
        self.measure_gait(self.spawn("joe", height=random.uniform(1.5, 2.0)))
        self._hand = self.host.body(self.joe, f"hand_{random.choice(['l', 'r'])}")
        bearing, metres = random.uniform(0, tau), random.uniform(1.5, 3.5)
        is_led = self.settings["how"] == "led"
        goal = (metres * cos(bearing), metres * sin(bearing), random.uniform(0.3, 1.4)) if is_led else (0, 0, LIFT_M)
        self._goal, self._most_n = np.array(self.point(*goal)), self.settings["newtons"] if is_led else LIFTING_N
        self._grab = self._hand_was = np.array(self._hand.xipos)

    def direct(self) -> None:
        force = np.zeros(3)
        if GRAB_AT_S < self.time < LET_GO_AT_S:
            self._grab = self._grab + _at_most(self._goal - self._grab, HAND_SPEED * self.frame_s)
            velocity = (self._hand.xipos - self._hand_was) / self.frame_s
            force = _at_most(STIFFNESS * (self._grab - self._hand.xipos) - DAMPING * velocity, self._most_n)
        self._hand.xfrc_applied[:3], self._hand_was = force, np.array(self._hand.xipos)

    def measures(self) -> dict[str, float]:
        done = {each.cause for each in self.events if each.kind == "behaviour"}
        found = {"followed": float("follow_pull" in done), "struggled": float("struggle" in done)}
        return found | {"moved_m": self.moved_m(), **super().measures()}

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=4.2, azimuth=110)


def _at_most(vector: np.ndarray, longest: float) -> np.ndarray:
    return np.asarray(vector * min(1.0, longest / (float(np.linalg.norm(vector)) + 1e-12)))
