"""The state of one world, a puppet on its own ground, as both engines read and write it."""

from math import ceil, sin

import numpy as np

from lodur.core.maths.vectors import clamp
from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.jit import Record, kernel

MOST_STEPS = 6
BUMPS_PER_M = 5.0  # in radians

PARAMETER_FIELDS = [
    ("timestep_s", "f8"),
    ("size", "f8"),  # over the reference height
    ("mass_scale", "f8"),  # over the reference weight
    ("present", "f8", (REGION_COUNT,)),  # 1; next to 0 for a lost region, and more for a hand with a load
    ("friction", "f8"),
    ("slope", "f8"),  # along x
    ("extra_gravity", "f8"),  # in g, over Earth's
]
# A hill lies across x = 0, with `step_count` steps or one ramp up each side, and a flat top.
TERRAIN_FIELDS = [
    ("bump_m", "f8"),
    ("hill_m", "f8"),  # from its middle to its foot
    ("riser_m", "f8"),
    ("tread_m", "f8"),
    ("step_count", "f8"),
    ("is_ramp", "f8"),
]
INPUT_FIELDS = [
    *TERRAIN_FIELDS,
    ("pose", "f8", (7 + MUSCLE_COUNT,)),
    ("speed", "f8", (6 + MUSCLE_COUNT,)),
    ("drives", "f8", (5, MUSCLE_COUNT)),  # as in `JointDrives`
    ("push_n", "f8", (3,)),  # the shove, applied to the chest
    ("hand_pull_n", "f8", (3,)),  # applied to the right hand
    ("left_hand_pull_n", "f8", (3,)),
]
OUTPUT_FIELDS = [
    ("touch_n", "f8", (REGION_COUNT,)),  # the ground's normal force on each region
    ("torque_nm", "f8", (MUSCLE_COUNT,)),
]
WORLD = np.dtype((np.record, PARAMETER_FIELDS + INPUT_FIELDS + OUTPUT_FIELDS))


@kernel
def ground_m(world: Record, x: float, y: float) -> float:
    steps = (world.hill_m - abs(x)) / max(world.tread_m, 0.01)
    hill = world.riser_m * clamp(steps if world.is_ramp else ceil(clamp(steps, -1.0, 99.0)), 0.0, world.step_count)
    bumps = world.bump_m * sin(x * BUMPS_PER_M) * sin(y * BUMPS_PER_M) if world.bump_m else 0.0
    return float(world.slope * x + hill + bumps)
