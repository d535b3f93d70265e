"""Measures a puppet's progress toward a goal, and builds the flag that marks the goal."""

import numpy as np

from lodur_harness.scenarios.base.staged import STEEL

_UNSOLID = 'contype="0" conaffinity="0"'


def flag(x: float, y: float, z: float = 0.0) -> str:
    return (
        f'<geom type="cylinder" size=".3 .002" pos="{x} {y} {z + 0.002}" rgba=".3 .7 .35 1" {_UNSOLID}/>'
        f'<geom type="cylinder" size=".012 .45" pos="{x + 0.75} {y} {z + 0.45}" rgba="{STEEL}" {_UNSOLID}/>'
        f'<geom type="box" size=".13 .004 .08" pos="{x + 0.88} {y} {z + 0.8}" rgba=".3 .7 .35 1" {_UNSOLID}/>'
    )


class Journey:
    """Records a body's distance from its goal on each frame."""

    def __init__(self, goal: tuple[float, float]) -> None:
        self._goal = np.array(goal)
        self._times: list[float] = []
        self._left_m: list[float] = []

    def record(self, time: float, position: np.ndarray) -> None:
        self._times.append(time)
        self._left_m.append(float(np.linalg.norm(position[:2] - self._goal)))

    @property
    def left_m(self) -> float:
        return self._left_m[-1] if self._left_m else 0.0

    def gained_m(self, start_s: float, end_s: float) -> float:
        before, after = np.interp([start_s, end_s], self._times, self._left_m)
        return float(before - after)

    def speed(self, start_s: float, end_s: float) -> float:
        return self.gained_m(start_s, end_s) / max(end_s - start_s, 1e-9)
