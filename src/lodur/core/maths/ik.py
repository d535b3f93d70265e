"""Two-bone inverse kinematics for arms and legs, in limb space (see frames.py)."""

from math import acos, asin, atan2, pi, sqrt

from lodur.core.maths.vectors import TINY, Vector, add_scaled, clamp, dot, length, scale, unit
from lodur.core.model.anatomy import (
    FLEX,
    FOREARM_M,
    HINGE,
    IS_LEG,
    LIMB_MUSCLE,
    OUT,
    PALM_M,
    SHIN_M,
    THIGH_M,
    TWIST,
    UPPER_ARM_M,
)
from lodur.jit import Array, kernel


@kernel
def solve_limb(pose_rad: Array, limb: int, goal: Vector, flare: float) -> None:
    """Write the four angles that put the palm or the ankle at the goal, or as near as it gets.

    `flare` is how far the elbow or the knee points outward: 0 not at all, 1 half way.
    """
    is_leg = IS_LEG[limb]
    upper, lower = (THIGH_M, SHIN_M) if is_leg else (UPPER_ARM_M, FOREARM_M + PALM_M)
    size = length(goal)
    along = scale(goal, 1.0 / size) if size > TINY else (0.0, 0.0, -1.0)
    span = clamp(size, 0.3 * (upper + lower), 0.999 * (upper + lower))

    # Knees lead and elbows trail. The y terms keep the pole defined when a limb points sideways.
    x, y, z = along
    pole = (-z + abs(y), flare, x) if is_leg else (z - 0.5 * y, flare, -x - 0.3 * abs(y))
    pole = unit(add_scaled(pole, along, -dot(pole, along)))

    run = (upper * upper - lower * lower + span * span) / (2.0 * span)
    rise = sqrt(max(upper * upper - run * run, 0.0))
    bone = add_scaled(scale(along, run / upper), pole, rise / upper)
    fold = scale(add_scaled(scale(along, rise), pole, -run), -1.0 if is_leg else 1.0)

    pose_limb(pose_rad, limb, bone, fold)
    pose_rad[LIMB_MUSCLE[limb] + HINGE] = acos((span * span - upper * upper - lower * lower) / (2.0 * upper * lower))


@kernel
def pose_limb(pose_rad: Array, limb: int, bone: Vector, fold: Vector) -> None:
    """Write the three angles that point the upper bone along `bone`, with its front toward `fold`."""
    sin_out = clamp(bone[1], -1.0, 1.0)
    cos_out = max(sqrt(1.0 - sin_out * sin_out), TINY)
    sin_flex, cos_flex = bone[0] / cos_out, -bone[2] / cos_out
    flex = atan2(sin_flex, cos_flex)
    untwisted_x = (cos_flex, 0.0, sin_flex)
    untwisted_y = (-sin_out * sin_flex, cos_out, sin_out * cos_flex)

    first = LIMB_MUSCLE[limb]
    pose_rad[first + FLEX] = flex + 2.0 * pi if flex < -2.0 * pi / 3.0 else flex
    pose_rad[first + OUT] = asin(sin_out)
    pose_rad[first + TWIST] = atan2(-dot(fold, untwisted_y), dot(fold, untwisted_x))
