"""Where the regions are for given joint angles, so that a host need report nothing else."""

from math import sqrt

import numpy as np

from lodur.body.rig import Rig
from lodur.body.tracking.record import TrackedRow
from lodur.core.maths.vectors import (
    FORWARD,
    LEFTWARD,
    TINY,
    ZERO,
    Quaternion,
    Vector,
    add,
    add_scaled,
    compose,
    load,
    load_quaternion,
    rotate,
    scale,
    store,
    store_quaternion,
    turn_about,
)
from lodur.core.model.anatomy import (
    ANKLE_HEIGHT_M,
    IS_ON_LIMB,
    JOINT_IN_PARENT,
    LIMB_MUSCLE,
    MUSCLE_AXES,
    MUSCLE_COUNT,
    MUSCLE_REGION,
    PARENT,
    PART_OF,
    PELVIS,
    REGION_COUNT,
)
from lodur.jit import Array, inline_kernel, kernel

FIRST_LEG_MUSCLE = int(LIMB_MUSCLE[2])
HEEL_M, TOE_M = -0.071, 0.187
_MASSES_KG = np.array([segment.mass_kg for segment in Rig().segments])
_CENTRES = np.array([segment.centre_of_mass for segment in Rig().segments], float)


@kernel
def pose_regions(me: TrackedRow, pelvis: Quaternion, angles: Array, first_muscle: int) -> None:
    """Fill in `positions` and `rotations` for the reference build: for the legs alone, or from 0 for all."""
    pose_skeleton(me.positions, me.rotations, ZERO, pelvis, angles, 1.0, first_muscle)


@inline_kernel
def pose_skeleton(
    positions: Array,
    rotations: Array,
    origin: Vector,
    pelvis: Quaternion,
    angles: Array,
    size: float,
    first_muscle: int,
) -> None:
    """Forward kinematics, into a row for each region."""
    store(positions[PELVIS], origin)
    store_quaternion(rotations[PELVIS], pelvis)
    rotation, last = pelvis, PELVIS
    for muscle in range(first_muscle, MUSCLE_COUNT):
        region = MUSCLE_REGION[muscle]
        if region != last:
            rotation, last = load_quaternion(rotations[PARENT[region]]), region
            offset = rotate(rotation, scale(load(JOINT_IN_PARENT[region]), size))
            store(positions[region], add(load(positions[PARENT[region]]), offset))
        rotation = compose(rotation, turn_about(load(MUSCLE_AXES[muscle]), angles[muscle]))
        store_quaternion(rotations[region], rotation)


@kernel
def axis_of(me: TrackedRow, region: int, axis: Vector) -> Vector:
    return rotate(load_quaternion(me.rotations[region]), axis)


@kernel
def middle_of(me: TrackedRow, region: int) -> Vector:
    return add(load(me.positions[region]), axis_of(me, region, load(_CENTRES[region])))


@kernel
def sole_height(me: TrackedRow, foot: int) -> float:
    """Of the heel or the toe, whichever is lower."""
    rise = axis_of(me, foot, FORWARD)[2]
    ankle = float(me.positions[foot, 2]) + axis_of(me, foot, (0.0, 0.0, -ANKLE_HEIGHT_M))[2]
    return ankle + min(HEEL_M * rise, TOE_M * rise)


@kernel
def has_limb(me: TrackedRow, limb: int) -> bool:
    """A body is told only strengths, and a limb with none is as good as gone."""
    return bool(me.strength[LIMB_MUSCLE[limb]] > 0.0)


@kernel
def has_region(me: TrackedRow, region: int) -> bool:
    return not IS_ON_LIMB[region] or has_limb(me, PART_OF[region])


@kernel
def centre_of_mass(me: TrackedRow) -> Vector:
    moment, mass = ZERO, 0.0
    for region in range(REGION_COUNT):
        if has_region(me, region):
            moment, mass = add_scaled(moment, middle_of(me, region), _MASSES_KG[region]), mass + _MASSES_KG[region]
    return scale(moment, 1.0 / mass)


@kernel
def heading_of(rotation: Quaternion) -> tuple[float, float]:
    """As a cosine and a sine. The line of the hips gives it, however far the body bends over."""
    x, y, _ = rotate(rotation, LEFTWARD)
    size = sqrt(x * x + y * y) + TINY
    return y / size, -x / size


@kernel
def along(heading: tuple[float, float], v: Vector) -> Vector:
    """A world vector as ahead, left and up."""
    return heading[0] * v[0] + heading[1] * v[1], heading[0] * v[1] - heading[1] * v[0], v[2]
