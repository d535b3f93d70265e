"""A puppet is steered in every frame, as by a stick, through one of several drills."""

from math import cos, degrees, pi, sin, tau
from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.on_foot import OnFootRun
from lodur_harness.scenarios.base.settings import Choice, Number, fraction_setting
from lodur_harness.scenarios.base.shot import Shot

GO_AT_S = 1.0
CHANGE_FROM_S = 4.0  # and up to a second more, so that it finds each seed at another point in its stride
HOLDING_S = 3.0  # the end of a run, over which its speed is measured
AFTER_CHANGE_S = 3.0
STARTED_M = 0.03
REVERSED_SPEED = 0.2
FASTEST_RANDOM = 4.0
# Each steady drill's way of travel, from the way that it faces.
STEADY_BEARINGS = {"ahead": 0.0, "strafe": pi / 2, "back": pi}


class Stick(OnFootRun):
    name = "stick"
    summary = "A puppet answers a stick: it walks or runs, strafes, backs, stops, reverses, or is steered at random."
    declared: ClassVar = {
        "drill": Choice(("random", *STEADY_BEARINGS, "stop", "reverse")),
        "speed": Number(1.3, 0.1, 10),
        "crouch": fraction_setting(0.0),
        "seconds": Number(60, 2, 3600),
    }

    def set_up(self) -> None:
        self._random = random = np.random.default_rng([self.seed, 3])
        self._drill = drill = self.settings["drill"]
        self._facing = random.uniform(0, tau)
        bearing = self._facing + STEADY_BEARINGS.get(drill, 0.0) * random.choice([-1, 1])
        self._way = np.array([cos(bearing), sin(bearing)])
        self._change_s = CHANGE_FROM_S + random.random()
        self._move, self._move_until_s = lodur.Move((0, 0)), GO_AT_S
        self._times: list[float] = []
        self._along_m: list[float] = []
        self._is_airborne: list[bool] = []
        self.extent = (-3.0, -3.0, 3.0, 3.0)
        self.seconds = self.settings["seconds"]
        if drill != "random":
            self.seconds = min(self.seconds, self._change_s + AFTER_CHANGE_S)
        self.build()
        self.measure_gait(self.spawn("joe", facing=self._facing, height=random.uniform(1.5, 2.0)))

    def direct(self) -> None:
        if self.time >= self._move_until_s:
            self._move, seconds = self._random_move() if self._drill == "random" else self._drill_move()
            self._move_until_s = self.time + seconds
        self.joe.want(self._move)

    def _random_move(self) -> tuple[lodur.Move, float]:
        random = self._random
        bearing, speed = random.uniform(0, tau), FASTEST_RANDOM * random.random() * (random.random() > 0.12)
        facing = random.uniform(0, tau) if random.random() < 0.3 else None
        move = lodur.Move((speed * cos(bearing), speed * sin(bearing)), facing, float(random.random() < 0.12))
        return move, random.uniform(0.2, 2.5)

    def _drill_move(self) -> tuple[lodur.Move, float]:
        share = {"stop": 0.0, "reverse": -1.0}.get(self._drill, 1.0) if self.time >= self._change_s else 1.0
        x, y = share * self.settings["speed"] * self._way
        facing = self._facing if self._drill in ("strafe", "back") else None
        return lodur.Move((x, y), facing, self.settings["crouch"]), 0.0

    def observe(self) -> None:
        super().observe()
        self._times.append(self.time)
        self._along_m.append(float(self.stage.data.geom_xpos[self.geom_of(self.joe, "pelvis"), :2] @ self._way))
        self._is_airborne.append(not self.footfalls.planted)
        if self.fell_at is not None:
            self.end_in(2.0)

    def measures(self) -> dict[str, float]:
        """The distances and times are the pelvis's, from the frame in which the stick moves."""
        found, times, along_m = super().measures(), np.array(self._times), np.array(self._along_m)
        if self._drill == "random" or self.fell_at is not None or self.time < self._change_s + 1.0:
            return found
        moved_m = np.abs(along_m - np.interp(GO_AT_S, times, along_m))
        found |= _first_time("start_s", times - GO_AT_S, moved_m > STARTED_M)
        if self._drill == "stop":
            found["stop_m"] = float(along_m.max() - np.interp(self._change_s, times, along_m))
        elif self._drill == "reverse":
            found |= _first_time("reverse_s", times - self._change_s, np.gradient(along_m, times) < -REVERSED_SPEED)
        else:
            found["speed"] = float(along_m[-1] - np.interp(self.time - HOLDING_S, times, along_m)) / HOLDING_S
            found["held_speed"] = float(abs(found["speed"] / self.settings["speed"] - 1) < 0.1)
            found["airborne_share"] = float(np.array(self._is_airborne)[times > self.time - HOLDING_S].mean())
        return found

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=3.8, azimuth=degrees(self._facing) + 100, lag_s=0.08)


def _first_time(name: str, times: np.ndarray, happened: np.ndarray) -> dict[str, float]:
    found = times[happened & (times > 0)]
    return {name: float(found[0])} if len(found) else {}
