"""What a body that is getting up knows of the ground: its mean slope, and the steps under the limbs that prop it."""

from math import cos, sin, tau

import numpy as np

from lodur.core.maths.vectors import Quaternion, Vector, add_scaled, at_most, clamp, load, rotate
from lodur.core.model.anatomy import PELVIS, REGIONS
from lodur.core.model.ground import FIRST_RISING_SAMPLE, PROPS, RING_COUNT
from lodur.jit import Array, kernel

RING_M, RING_TOP_M, PROP_TOP_M = 0.5, 0.4, 0.1
WALL_M, DROP_M, DEEPEST_STEP_M, STEEPEST = 0.46, 0.6, 0.2, 1.0
# The points are under the pelvis, in a ring round it, and under each prop.
POINT_REGIONS = np.array([PELVIS] * (1 + RING_COUNT) + [REGIONS.index(region) for region, _ in PROPS.values()])
_OFFSETS = np.array(
    [
        (0.0, 0.0, 0.0),
        *(
            (RING_M * cos(tau * at / RING_COUNT), RING_M * sin(tau * at / RING_COUNT), RING_TOP_M)
            for at in range(RING_COUNT)
        ),
        *(offset for _, offset in PROPS.values()),
    ]
)


@kernel
def ray_start(index: int, joint_world: Vector, rotation_world: Quaternion, size: float) -> Vector:
    """From the pose of the point's region: where a ray starts that finds the ground straight below."""
    if index <= RING_COUNT:
        return add_scaled(joint_world, load(_OFFSETS[index]), size)
    x, y, z = add_scaled(joint_world, rotate(rotation_world, load(_OFFSETS[index])), size)
    return x, y, z + PROP_TOP_M * size


@kernel
def describe_ground(points_world: Array, size: float, profile: Array) -> None:
    """Writes the slope along the world's x and y, and how far the ground under each prop is over that plane."""
    x, y, z = load(points_world[0])
    slope, mean_m = (0.0, 0.0, 0.0), 0.0
    for index in range(1, 1 + RING_COUNT):
        rise_m = (points_world[index, 2] - z) / size
        if -DROP_M < rise_m < WALL_M:
            way = _OFFSETS[index, 0], _OFFSETS[index, 1], 0.0
            slope = add_scaled(slope, way, 2.0 * rise_m / (RING_COUNT * RING_M**2))
            mean_m += rise_m / (1 + RING_COUNT)
    slope = at_most(slope, STEEPEST)
    profile[FIRST_RISING_SAMPLE], profile[FIRST_RISING_SAMPLE + 1] = slope[0], slope[1]
    for prop in range(len(points_world) - 1 - RING_COUNT):
        prop_x, prop_y, prop_z = load(points_world[1 + RING_COUNT + prop])
        step_m = (prop_z - z - slope[0] * (prop_x - x) - slope[1] * (prop_y - y)) / size - mean_m
        profile[FIRST_RISING_SAMPLE + 2 + prop] = clamp(step_m, -DEEPEST_STEP_M, DEEPEST_STEP_M)
