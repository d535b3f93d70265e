"""The state of one world, a puppet on its own ground, as both engines read and write it."""

from math import sin

import numpy as np

from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.jit import Record, kernel

TIMESTEP_S = 1 / 240
BUMPS_PER_M = 5.0  # in radians

PARAMETER_FIELDS = [
    ("size", "f8"),  # over the reference height
    ("mass_scale", "f8"),  # over the reference weight
    ("present", "f8", (REGION_COUNT,)),  # 1, or next to 0 for a lost region
    ("friction", "f8"),
    ("slope", "f8"),  # along x
    ("bump_m", "f8"),
]
INPUT_FIELDS = [
    ("pose", "f8", (7 + MUSCLE_COUNT,)),
    ("speed", "f8", (6 + MUSCLE_COUNT,)),
    ("drives", "f8", (5, MUSCLE_COUNT)),  # as in `JointDrives`
    ("push_n", "f8", (3,)),  # the shove, applied to the chest
]
OUTPUT_FIELDS = [
    ("touch_n", "f8", (REGION_COUNT,)),  # the ground's normal force on each region
    ("torque_nm", "f8", (MUSCLE_COUNT,)),
]
WORLD = np.dtype((np.record, PARAMETER_FIELDS + INPUT_FIELDS + OUTPUT_FIELDS))


@kernel
def ground_m(world: Record, x: float, y: float) -> float:
    return world.slope * x + world.bump_m * sin(x * BUMPS_PER_M) * sin(y * BUMPS_PER_M)  # type: ignore[no-any-return]
