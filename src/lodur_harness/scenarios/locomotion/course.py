"""A puppet crosses ground that is built from the seed: kerbs, stairs, ramps and rough ground."""

from math import cos, hypot, radians, sin, tan
from typing import ClassVar

import mujoco
import numpy as np

import lodur
from lodur_harness.scenarios.base.journey import Journey, flag
from lodur_harness.scenarios.base.on_foot import GO_AT_S, TripRun
from lodur_harness.scenarios.base.settings import LOSSES, Choice, Number, fraction_setting
from lodur_harness.scenarios.base.staged import SOLID

OBSTACLES = ("kerb", "stairs", "ramp", "rough")
RUN_UP_M = 1.6  # of level ground before each obstacle, and after the last
TOP_M = 1.6
ROUGH_LENGTH_M, ROUGH_CELL_M = 6.0, 0.125
WIDEST_APPROACH_DEGREES = 35
STONE = ".66 .6 .52 1"


class Course(TripRun):
    name = "course"
    summary = "A puppet walks or crawls over kerbs, stairs, ramps and rough ground. Each seed builds another course."
    declared: ClassVar = {
        "ground": Choice(("mixed", *OBSTACLES, "side_slope")),
        "difficulty": Number(1, 0, 2),
        "hurt": Choice(("nothing", "leg")),
        "way": Choice(("on_foot", "crawling")),
        "without": Choice(tuple(LOSSES)),
        "pull": fraction_setting(0.5),
        "speed": Number(0, 0, 10),  # 0 leaves it to the pull
        "seconds": Number(60, 2, 3600),
    }

    def set_up(self) -> None:
        self._random = random = np.random.default_rng([self.seed, 2])
        ground = self.settings["ground"]
        self._approach = radians(random.uniform(-1, 1) * WIDEST_APPROACH_DEGREES)
        self._rough: list[tuple[float, np.ndarray]] = []
        self._length_m = RUN_UP_M
        geoms = []
        for obstacle in random.permutation(OBSTACLES)[:3] if ground == "mixed" else [ground]:
            geoms += getattr(self, f"_add_{obstacle}")()
            self._length_m += RUN_UP_M
        # The obstacles lie square to x, and the way crosses them at the angle of approach.
        aside = self._length_m * tan(self._approach)
        half_width_m = abs(aside) + 2.5
        self.extent = (-1.0, min(aside, 0) - 1, self._length_m + 1, max(aside, 0) + 1)
        self.seconds = self.settings["seconds"]
        self.build(flag(self._length_m, aside) + "".join(geoms).replace("WIDTH", f"{half_width_m}"))
        self._is_crawling = self.settings["way"] == "crawling"
        speed = max(self.settings["speed"], 0.01) if self.settings["speed"] else None
        self.goal = lodur.GoTo(self.point(self._length_m, aside, 0), crawling=self._is_crawling, speed=speed)
        self.journey = Journey((self._length_m, aside))
        height, without = random.uniform(1.5, 2.0), LOSSES[self.settings["without"]]
        posture = "prone" if self._is_crawling else "stand"
        joe = self.spawn("joe", facing=self._approach, posture=posture, height=height, without=without, resolve=0.8)
        self._has_tipped_over = False
        if self.settings["hurt"] == "leg":
            joe.cut(f"shin_{random.choice(['l', 'r'])}", 0.45)
        self.measure_gait(joe)

    def _size(self, least: float, most: float) -> float:
        return float(self._random.uniform(least, most) * self.settings["difficulty"]) + 1e-3

    def _add_kerb(self) -> list[str]:
        return self._add_steps(1, self._size(0.08, 0.25), 0.0)

    def _add_stairs(self) -> list[str]:
        return self._add_steps(
            int(self._random.integers(4, 9)), self._size(0.12, 0.2), self._random.uniform(0.25, 0.35)
        )

    def _add_steps(self, count: int, riser_m: float, tread_m: float) -> list[str]:
        half_m = TOP_M / 2 + (count - 1) * tread_m
        middle, self._length_m = self._length_m + half_m, self._length_m + 2 * half_m
        return [_box(middle, (step + 0.5) * riser_m, half_m - step * tread_m, riser_m / 2) for step in range(count)]

    def _add_ramp(self) -> list[str]:
        angle, run_m = radians(self._size(8, 20)), self._random.uniform(2.0, 3.0)
        height_m = run_m * tan(angle)
        middle, self._length_m = self._length_m + run_m + TOP_M / 2, self._length_m + 2 * run_m + TOP_M
        geoms = [_box(middle, height_m / 2, TOP_M / 2, height_m / 2)]
        for side in (-1, 1):
            x = middle + side * (TOP_M / 2 + run_m / 2 - 0.1 * sin(angle))
            turn = f'quat="{cos(angle / 2)} 0 {side * sin(angle / 2)} 0"'
            geoms.append(_box(x, height_m / 2 - 0.1 * cos(angle), hypot(run_m, height_m) / 2, 0.1, turn))
        return geoms

    def _add_side_slope(self) -> list[str]:
        """A bank that rises across the way, from level ground at each end."""
        self._approach = 0.0
        x, y = self._grid(10.0)
        slope = tan(radians(self._size(8, 20))) * self._random.choice([-1, 1])
        return self._add_field(10.0, (0.8 * abs(slope) + slope * y.clip(-0.8, 0.8)) * _fade(x, 10.0, 2.5))

    def _add_rough(self) -> list[str]:
        x, y = self._grid(ROUGH_LENGTH_M)
        waves = np.zeros_like(x)
        for _ in range(6):
            bearing, per_m = self._random.uniform(0, np.pi), self._random.uniform(2.5, 5.5)
            waves += np.sin(per_m * (x * cos(bearing) + y * sin(bearing)) + self._random.uniform(0, 2 * np.pi))
        bump_m = self._size(0.05, 0.08)
        return self._add_field(ROUGH_LENGTH_M, bump_m * (1 + np.tanh(waves / 2.5)) * _fade(x, ROUGH_LENGTH_M, 0.8))

    def _grid(self, length_m: float) -> tuple[np.ndarray, np.ndarray]:
        along = np.linspace(0, length_m, round(length_m / ROUGH_CELL_M) + 1)
        x, y = np.meshgrid(along, np.arange(-3.0, 3.001, ROUGH_CELL_M))
        return x, y

    def _add_field(self, length_m: float, heights: np.ndarray) -> list[str]:
        self._rough.append((self._length_m + length_m / 2, heights))
        self._length_m += length_m
        return []

    def extend_model(self, spec: mujoco.MjSpec) -> None:
        for index, (middle, heights) in enumerate(self._rough):
            rows, columns = heights.shape
            size = [(columns - 1) * ROUGH_CELL_M / 2, (rows - 1) * ROUGH_CELL_M / 2, heights.max(), 0.5]
            name = self.prop(f"rough {index}")
            spec.add_hfield(name=name, size=size, nrow=rows, ncol=columns, userdata=heights.ravel())
            # Sunk a little, so that its rim does not lie in the floor's own plane.
            at = self.point(middle, middle * tan(self._approach), -0.002)
            geom = spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_HFIELD, hfieldname=name, pos=at)
            geom.quat, geom.rgba = self.site.quaternion, np.array(STONE.split(), float)
            geom.contype = geom.conaffinity = SOLID

    def direct(self) -> None:
        if self.cue("go", GO_AT_S):
            self.joe.want(self.goal, self.settings["pull"])
            self.joe.follow_waypoints([])  # straight over, or it would plan a way round

    def observe(self) -> None:
        super().observe()
        if self._is_crawling:
            self._has_tipped_over |= self.joe.behaviour in ("roll_over", "fall")
        elif self.fell_at is not None:
            self.end_in(2.0)

    def measures(self) -> dict[str, float]:
        found = super().measures()
        if self._is_crawling:
            kept = {name: found[name] for name in ("arrived", "speed")}
            return kept | {"crossed": found["arrived"], "tipped_over": float(self._has_tipped_over)}
        return found | {"crossed": float(found["arrived"] and found["stayed_up"])}


def _box(x: float, z: float, half_length: float, half_height: float, turn: str = "") -> str:
    return f'<geom type="box" size="{half_length} WIDTH {half_height}" pos="{x} 0 {z}" {turn} rgba="{STONE}"/>'


def _fade(x: np.ndarray, length_m: float, over_m: float) -> np.ndarray:
    return np.asarray((np.minimum(x, length_m - x) / over_m).clip(0, 1))
