"""All that the tracker knows and remembers of one body."""

from typing import Annotated, TypeAlias

import numpy as np
from numba.types import UniTuple

from lodur.core.model.anatomy import MUSCLE_COUNT, MUSCLES, REGION_COUNT
from lodur.core.model.ground import PROFILE_COUNT
from lodur.jit import Array, Row, Rows
from lodur.jit.signatures import array_of

SKILLS = ("walk", "rise", "hop")
WALK, RISE, HOP = range(len(SKILLS))
RAGDOLL = -1  # in place of a skill
STEPS_PER_DECISION = 2  # of the core's 60 a second

# Where things lie in `pose` and `speed`, which are laid out as MuJoCo lays out a free body with hinges.
ROTATION, ANGLES = 3, 7
ANGULAR_VELOCITY, SPEEDS = 3, 6


def _muscles(*prefixes: str) -> np.ndarray:
    return np.array([index for index, name in enumerate(MUSCLES) if name.startswith(prefixes)])


# On its feet a policy works the legs and the waist, and leaves the arms and the head to the behaviours.
SEEN_UPRIGHT = _muscles("waist", "chest", "hip", "knee", "ankle")
WORKED_UPRIGHT = _muscles("waist", "chest_twist", "hip", "knee", "ankle")
WORKED_RISING = _muscles("waist", "chest_bend", "chest_twist", "shoulder", "elbow", "hip", "knee", "ankle")
WORKED = (WORKED_UPRIGHT, WORKED_RISING, WORKED_UPRIGHT)

_MUSCLES = (MUSCLE_COUNT,)
FIELDS = [
    # Written by the host
    ("pose", "f8", (ANGLES + MUSCLE_COUNT,)),  # the pelvis's position and quaternion, then the joints' angles
    ("speed", "f8", (SPEEDS + MUSCLE_COUNT,)),  # its velocity in the world, its turning in its own frame, the joints'
    # Written when it is fitted
    ("size", "f8"),  # over the reference height
    ("mass_scale", "f8"),  # over the reference weight
    ("limits_nm", "f8", (MUSCLE_COUNT, 2)),
    ("handedness", "f8"),  # 1 or -1; a policy is symmetric, and needs this to choose a foot
    # Written as it follows
    ("skill", "i8"),
    ("age_s", "f8"),  # since it was fitted
    ("skill_s", "f8"),  # since it came under that skill
    ("has_looked", "i8"),
    ("unseen_s", "f8"),  # since the policy last looked; 0 if this one has not yet
    ("row", "i8"),  # in this frame's batch
    ("target_rad", "f8", _MUSCLES),
    ("target_speed", "f8", _MUSCLES),
    ("strength", "f8", _MUSCLES),
    ("support", "i8"),
    ("target_velocity_heading", "f8", (3,)),
    ("has_target_velocity", "i8"),
    ("ground_profile", "f8", (PROFILE_COUNT,)),
    ("gait_weights", "f8", (4,)),
    ("follows_clip", "f8"),  # one of those weights
    ("target_tilt", "f8", (2,)),
    ("action", "f8", _MUSCLES),  # the policy's latest
    ("correction_rad", "f8", _MUSCLES),  # what that has come to, over the target
    ("carried_nm", "f8", _MUSCLES),  # fades out the jump in torque at a hand-over
    ("drives", "f8", (5, MUSCLE_COUNT)),  # as in `JointDrives`
    ("centre_world", "f8", (3,)),  # of mass
    ("centre_velocity_world", "f8", (3,)),
    ("feet_world", "f8", (2, 3)),
    ("target_feet", "f8", (2, 4)),  # x, y, the height of the sole and the yaw, from a level pelvis
    ("travel", "f8", (3,)),  # the pace that the targets' lower foot implies
    # Scratch: where the regions are from the pelvis, in world axes
    ("positions", "f8", (REGION_COUNT, 3)),
    ("rotations", "f8", (REGION_COUNT, 4)),
]
TRACKED = np.dtype((np.record, FIELDS))


class TrackedRow(Row):
    DTYPE = "lodur.body.tracking.record:TRACKED"


TrackedBodies: TypeAlias = Rows[TrackedRow]
BySkill: TypeAlias = Annotated[Array, UniTuple(array_of(np.float32, 2), len(SKILLS))]  # a table for each policy
Observation: TypeAlias = Annotated[Array, array_of(np.float32)]
