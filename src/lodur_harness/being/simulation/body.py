"""The being's body: a collision box that walks, wades and falls, and reports its effort to the core."""

from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct

import lodur
from lodur.body import Rig
from lodur_harness.being.land import Cell
from lodur_harness.being.simulation.terrain import Terrain

TICKS_PER_SECOND = 60
PIXELS_PER_METRE = 40
SPEEDS = {"walking": 32.0, "running": 84.0}  # pixels a second, as are the next four
MAX_FALL_SPEED = 480.0
MAX_SINK_SPEED = 60.0
SAFE_LANDING_SPEED = 250.0
JUMP_SPEED = 90.0
GRAVITY = 9.81 * PIXELS_PER_METRE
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
    pace: float = 1.0  # the share of the gait's speed that the being can manage
    is_stuck: bool = False  # inside soil
    is_airborne: bool = False
    fall_speed: float = 0.0  # pixels a second, downward
    hard_landing: float = 0.0  # landing speed above SAFE_LANDING that the core has yet to feel
    subpixel: float = 0.0  # movement carried over, in fractions of a pixel

    def settle(self, terrain: Terrain) -> None:
        """Fits the body to changed terrain: it steps out of shallow soil, sticks in deep soil, or starts to fall."""
        room = terrain.free_position_near(self.x, self.y)
        self.x, self.y = room or (self.x, self.y)
        self.is_stuck = room is None
        self.is_airborne = not self.is_stuck and (self.fall_speed < 0 or terrain.fits(self.x, self.y + 1))
        if not self.is_airborne:
            self.fall_speed = 0.0

    def jump(self) -> None:
        if not (self.is_stuck or self.is_airborne):
            self.is_airborne = True
            self.fall_speed = -JUMP_SPEED
            self.subpixel = 0.0

    def is_wading(self, terrain: Terrain) -> bool:
        return terrain.cell(self.x, self.y - KNEE_HEIGHT) == Cell.WATER

    def walk(self, terrain: Terrain) -> Outcome | None:
        """Walks one tick toward `goal_x`."""
        assert self.goal_x is not None
        speed = SPEEDS[self.gait] * self.pace * (WADING_SHARE if self.is_wading(terrain) else 1.0)
        self.subpixel += speed / TICKS_PER_SECOND
        while self.subpixel >= 1.0 and self.x != self.goal_x:
            self.subpixel -= 1.0
            self.facing = 1 if self.goal_x > self.x else -1
            row = None if self.is_stuck else terrain.step_row(self.x + self.facing, self.y)
            if row is None:
                return "blocked"
            self.x, self.y = self.x + self.facing, row
            if terrain.fits(self.x, self.y + 1):
                self.is_airborne = True
                self.subpixel = 0.0
                return "slipped"
        return "arrived" if self.x == self.goal_x else None

    def fall(self, terrain: Terrain) -> Outcome | None:
        """Advances a fall or a jump by one tick."""
        fastest = MAX_SINK_SPEED if self.is_wading(terrain) else MAX_FALL_SPEED
        self.fall_speed = min(self.fall_speed + GRAVITY / TICKS_PER_SECOND, fastest)
        self.subpixel += self.fall_speed / TICKS_PER_SECOND
        while abs(self.subpixel) >= 1.0:
            way = 1 if self.subpixel > 0 else -1
            if terrain.fits(self.x, self.y + way):
                self.y = self.y + way
                self.subpixel = self.subpixel - way
                continue
            self.hard_landing = max(self.hard_landing, self.fall_speed - SAFE_LANDING_SPEED)
            self.fall_speed = self.subpixel = 0.0
            if way == 1:
                self.is_airborne = False
                return "landed"
        return None


def report_effort(crowd: lodur.Crowd, character: lodur.Character, effort: float) -> None:
    """A sprite has no joints, so its pose is always the rig's at rest, with every muscle working alike."""
    crowd.report_poses([character.slot], _REST_POSITIONS, _REST_ROTATIONS, np.full((1, len(lodur.MUSCLES)), effort))


def feel_landing(character: lodur.Character, speed: float) -> None:
    for foot in ("foot_l", "foot_r"):
        character.feel(lodur.Impact(foot, character.weight / 2 * speed / PIXELS_PER_METRE, source="the ground"))


def _rest_position(region: str | None) -> np.ndarray:
    if region is None:
        return np.zeros(3)
    segment = _RIG.segments[lodur.REGIONS.index(region)]
    return np.asarray(_rest_position(segment.parent) + segment.joint_in_parent)


_RIG = Rig()
_REST_POSITIONS = np.array([[_rest_position(region) for region in lodur.REGIONS]])
_REST_ROTATIONS = np.tile([1.0, 0.0, 0.0, 0.0], (1, len(lodur.REGIONS), 1))
