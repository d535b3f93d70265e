"""The ground that a climb is searched on. It is level up to x = 0, where a kerb, stairs or a ramp begins."""

from math import cos, radians, sin, tan
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

_HALF_WIDTH_M, _LANDING_M = 8.0, 4.0


class Terrain(NamedTuple):
    """A flight of steps, which goes down if `riser_m` is negative. A ramp is one step with a sloping face."""

    steps: int
    riser_m: float
    tread_m: float
    is_ramp: bool = False

    @property
    def length_m(self) -> float:
        return self.tread_m if self.is_ramp else (self.steps - 1) * self.tread_m

    def height_m(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        passed = x / self.tread_m if self.is_ramp else np.floor(x / self.tread_m) + 1
        return np.asarray(self.riser_m * (passed.clip(0, self.steps) - (self.steps if self.riser_m < 0 else 0)))

    def add_to(self, spec: mujoco.MjSpec, friction: float) -> None:
        def add_box(x: float, z: float, half_length: float, half_height: float, pitch_rad: float = 0.0) -> None:
            size, turn = [half_length, _HALF_WIDTH_M, half_height], [cos(pitch_rad / 2), 0, -sin(pitch_rad / 2), 0]
            box = spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=size, pos=[x, 0, z], quat=turn)
            box.friction[0] = friction

        if self.is_ramp:
            pitch_rad, half_m = float(np.arctan2(self.riser_m, self.tread_m)), self.tread_m
            x, z = self.tread_m / 2 + 0.1 * sin(pitch_rad), abs(self.riser_m) / 2 - 0.1 * cos(pitch_rad)
            add_box(x, z, half_m / cos(pitch_rad) / 2, 0.1, pitch_rad)
        for step in range(self.steps):
            edge = self.tread_m if self.is_ramp else step * self.tread_m
            start, end = (edge, self.length_m + _LANDING_M) if self.riser_m > 0 else (-_LANDING_M, edge)
            level = step if self.riser_m > 0 else self.steps - 1 - step
            add_box((start + end) / 2, (level + 0.5) * abs(self.riser_m), (end - start) / 2, abs(self.riser_m) / 2)


def random_terrain(random: np.random.Generator, kind: str, difficulty: float) -> Terrain:
    """`difficulty` scales the heights."""
    if kind == "kerb":
        return Terrain(1, difficulty * random.uniform(0.16, 0.26), 1.0)
    if kind == "ramp":
        return Terrain(1, difficulty * 2.0 * tan(radians(random.uniform(16, 22))), 2.0, is_ramp=True)
    riser_m = difficulty * random.uniform(0.12, 0.2) * (-1 if kind == "stairs_down" else 1)
    return Terrain(int(random.integers(4, 7)), riser_m, random.uniform(0.25, 0.35))
