"""What a standing body can reach by stooping, and where it should stand. Lengths are those of the reference body."""

from math import cos, inf, sin, sqrt

import numpy as np

from lodur.core.maths.vectors import Vector, add, load, scale, subtract, yawed
from lodur.core.model.anatomy import ANKLE_HEIGHT_M, FOOT_L, FOOT_R, LIMB_SIDE
from lodur.core.state.rows import CharacterRow
from lodur.jit import kernel

EASY_REACH_M, FULL_REACH_M = 0.54, 0.68  # from the shoulder; at the second the palm only just arrives
SHOULDER_ASIDE_M, SIDE_TURN_RAD = 0.17, 0.3
# The shoulder, ahead of the ankles and over the ground, at even depths of `stoop.add_stoop`.
_DEPTHS = np.linspace(0.0, 1.0, 13)
_SHOULDERS = np.array(
    [np.interp(_DEPTHS, np.linspace(0, 1, 5), row) for row in [(0, 0.14, 0.24, 0.23, 0.2), (1.44, 1.4, 1.27, 1, 0.68)]]
)
_HEIGHTS_M, _STAND_OFFS_M = np.array([0.15, 0.5, 0.9, 1.4, 1.9]), np.array([0.35, 0.5, 0.52, 0.48, 0.3])


@kernel
def stand_off_m(height_m: float) -> float:
    """How far from its ankles it likes to have a thing at this height."""
    for index in range(len(_HEIGHTS_M) - 1):
        if height_m < _HEIGHTS_M[index + 1]:
            share = max(height_m - _HEIGHTS_M[index], 0.0) / (_HEIGHTS_M[index + 1] - _HEIGHTS_M[index])
            return float(_STAND_OFFS_M[index] + share * (_STAND_OFFS_M[index + 1] - _STAND_OFFS_M[index]))
    return float(_STAND_OFFS_M[-1])


@kernel
def stoop_for(ahead_m: float, outward_m: float, height_m: float) -> tuple[float, float]:
    """The least stoop that brings a point within easy reach, or else the best one; and the gap from the shoulder."""
    best, least = 0.0, inf
    for index in range(len(_DEPTHS)):
        x, z = ahead_m - _SHOULDERS[0, index], height_m - _SHOULDERS[1, index]
        gap_m = sqrt(x * x + (outward_m - SHOULDER_ASIDE_M) ** 2 + z * z)
        if gap_m < least - 0.005:
            best, least = _DEPTHS[index], gap_m
        if gap_m < EASY_REACH_M:
            break
    return best, least


@kernel
def feet_world(me: CharacterRow) -> Vector:
    """The ground between its ankles."""
    left, right = load(me.position_world[FOOT_L]), load(me.position_world[FOOT_R])
    left, right = right if me.missing[FOOT_L] else left, left if me.missing[FOOT_R] else right
    x, y, _ = scale(add(left, right), 0.5)
    return x, y, min(left[2], right[2]) - ANKLE_HEIGHT_M * me.size


@kernel
def from_feet(me: CharacterRow, arm: int, point_world: Vector) -> Vector:
    """A point as ahead of the ankles, outward on this arm's side, and over the ground."""
    offset = scale(subtract(point_world, feet_world(me)), 1.0 / me.size)
    ahead, left, _ = yawed(offset, -me.facing_rad)
    return ahead, left * LIMB_SIDE[arm], offset[2]


@kernel
def heading_world(me: CharacterRow) -> Vector:
    return cos(me.facing_rad), sin(me.facing_rad), 0.0
