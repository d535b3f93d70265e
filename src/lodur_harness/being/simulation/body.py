"""The sprite's body: a box that walks, wades and falls, and tells the core how hard it works."""

from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct

import lodur
from lodur.body import Rig
from lodur_harness.being.land import Cell
from lodur_harness.being.simulation.terrain import Terrain

TICKS_A_SECOND = 60
PIXELS_A_METRE = 40
SPEEDS = {"walking": 32.0, "running": 84.0}  # pixels a second, as are the next four
FASTEST_FALL = 480.0
FASTEST_SINKING = 60.0
SAFE_LANDING = 250.0
JUMP = 90.0
GRAVITY = 9.81 * PIXELS_A_METRE
WADING_SHARE = 0.6
KNEE_HEIGHT = 8
EFFORTS = {"walking": 0.1, "running": 0.25, "sitting": 0.01, "unconscious": 0.0, "dead": 0.0}
RESTING_EFFORT = 0.03

Gait: TypeAlias = Literal["walking", "running"]
Outcome: TypeAlias = Literal["arrived", "blocked", "slipped", "landed"]


class Body(Struct):
    x: int
    y: int
    facing: Literal[-1, 1] = 1
    goal_x: int | None = None
    gait: Gait = "walking"
    pace: float = 1.0  # the share of its gait's speed that it can manage
    is_stuck: bool = False  # in soil
    is_airborne: bool = False
    fall_speed: float = 0.0  # downward
    hard_landing: float = 0.0  # the speed beyond a safe one, until the core has felt it
    part_pixel: float = 0.0  # of the way to the next

    def settle(self, terrain: Terrain) -> None:
        """Take in new land: step clear of a little soil, be held by more, and fall where there is none."""
        room = terrain.room_near(self.x, self.y)
        self.x, self.y = room or (self.x, self.y)
        self.is_stuck = room is None
        self.is_airborne = not self.is_stuck and (self.fall_speed < 0 or terrain.fits(self.x, self.y + 1))
        if not self.is_airborne:
            self.fall_speed = 0.0

    def jump(self) -> None:
        if not (self.is_stuck or self.is_airborne):
            self.is_airborne, self.fall_speed, self.part_pixel = True, -JUMP, 0.0

    def is_wading(self, terrain: Terrain) -> bool:
        return terrain.cell(self.x, self.y - KNEE_HEIGHT) == Cell.WATER

    def walk(self, terrain: Terrain) -> Outcome | None:
        """One tick toward its goal."""
        assert self.goal_x is not None
        speed = SPEEDS[self.gait] * self.pace * (WADING_SHARE if self.is_wading(terrain) else 1.0)
        self.part_pixel += speed / TICKS_A_SECOND
        while self.part_pixel >= 1.0 and self.x != self.goal_x:
            self.part_pixel -= 1.0
            self.facing = 1 if self.goal_x > self.x else -1
            row = None if self.is_stuck else terrain.stride(self.x + self.facing, self.y)
            if row is None:
                return "blocked"
            self.x, self.y = self.x + self.facing, row
            if terrain.fits(self.x, self.y + 1):
                self.is_airborne, self.part_pixel = True, 0.0
                return "slipped"
        return "arrived" if self.x == self.goal_x else None

    def fall(self, terrain: Terrain) -> Outcome | None:
        """One tick of a fall or a jump."""
        fastest = FASTEST_SINKING if self.is_wading(terrain) else FASTEST_FALL
        self.fall_speed = min(self.fall_speed + GRAVITY / TICKS_A_SECOND, fastest)
        self.part_pixel += self.fall_speed / TICKS_A_SECOND
        while abs(self.part_pixel) >= 1.0:
            way = 1 if self.part_pixel > 0 else -1
            if terrain.fits(self.x, self.y + way):
                self.y, self.part_pixel = self.y + way, self.part_pixel - way
                continue
            self.hard_landing = max(self.hard_landing, self.fall_speed - SAFE_LANDING)
            self.fall_speed = self.part_pixel = 0.0
            if way == 1:
                self.is_airborne = False
                return "landed"
        return None


def report_effort(crowd: lodur.Crowd, who: lodur.Character, effort: float) -> None:
    """A sprite has no joints, so its pose is always the rig's at rest, with every muscle working alike."""
    crowd.report_poses([who.slot], _REST_POSITIONS, _REST_ROTATIONS, np.full((1, len(lodur.MUSCLES)), effort))


def feel_landing(who: lodur.Character, speed: float) -> None:
    for foot in ("foot_l", "foot_r"):
        who.feel(lodur.Impact(foot, who.weight / 2 * speed / PIXELS_A_METRE, source="the ground"))


def _rest_position(region: str | None) -> np.ndarray:
    if region is None:
        return np.zeros(3)
    segment = _RIG.segments[lodur.REGIONS.index(region)]
    return np.asarray(_rest_position(segment.parent) + segment.joint_in_parent)


_RIG = Rig()
_REST_POSITIONS = np.array([[_rest_position(region) for region in lodur.REGIONS]])
_REST_ROTATIONS = np.tile([1.0, 0.0, 0.0, 0.0], (1, len(lodur.REGIONS), 1))
