"""The postures of labour: a stoop, which reaches the floor at full depth, and a lean against a load.

The lifting expert was trained on these, so they are constants and not species parameters.
"""

from math import cos, radians, sin

from lodur.core.behaviour.footholds import move_foot
from lodur.core.behaviour.postures import add_pose
from lodur.core.maths.vectors import Vector, clamp, ramp
from lodur.core.model.anatomy import FLEX, LEG_L, LEG_R, LIMB_MUSCLE
from lodur.core.model.parameters import fixed_pose
from lodur.jit import Array, kernel

STOOP_PER_S, LEAN_LAG_S, LONGEST_LEAN_M = 0.9, 0.25, 0.45
FULL_TILT_RAD = radians(45.0)
FULL_PITCH_RAD = FULL_TILT_RAD + radians(68.0)  # of the chest
HAUL_STOOP, HAUL_LEAN_M = 0.4, 0.06  # the second is over what balances the load, and sets it moving
WIDEST_HAUL_RAD = 0.65  # between the way that it backs and the line of its load, as it steers
_SPINE_RAD = fixed_pose(waist_bend=42, chest_bend=26, neck_bend=-30)
_KNEES_RAD = fixed_pose(hip_flex=69, knee=86, ankle_flex=17)


@kernel
def add_stoop(pose_rad: Array, depth: float, lean_m: float) -> None:
    """It bends at the hips and the back first, and then squats. `lean_m` puts its feet that far ahead of its weight."""
    add_pose(pose_rad, _SPINE_RAD, depth)
    add_pose(pose_rad, _KNEES_RAD, 0.3 * depth + 0.7 * ramp(depth, 0.4, 1.0))
    for leg in (LEG_L, LEG_R):
        first = LIMB_MUSCLE[leg]
        move_foot(pose_rad, first, lean_m * (1.0 - 0.6 * depth * depth), 0.35 * abs(lean_m) * (1.0 - depth))
        pose_rad[first + FLEX] += depth * FULL_TILT_RAD


@kernel
def lean_against(ahead: float, down: float) -> float:
    """The lean that balances a force on the hands, whose parts are given as shares of the body's weight."""
    return min(max(0.72 * ahead + 0.12 * down, -LONGEST_LEAN_M / 3), LONGEST_LEAN_M)


@kernel
def haul_pace(speed: float, load_rad: float, steer_rad: float) -> Vector:
    """It faces a load that is `load_rad` to its left, and backs away from a point `steer_rad` left of that."""
    away_rad = load_rad + steer_rad
    aside = clamp(-speed * sin(away_rad), -0.3, 0.3)
    return -speed * max(cos(away_rad), 0.4), aside, clamp(1.2 * (load_rad + 0.4 * steer_rad), -0.5, 0.5)
