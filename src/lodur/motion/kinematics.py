"""Forward kinematics of the reference rig."""

import numpy as np

from lodur.core.model import anatomy
from lodur.motion.rotations import Floats, axis_rotations, rotated


def hinge_rotation(first_muscle: int, *angles: Floats) -> Floats:
    """The rotation that muscles in a row make together."""
    rotation = np.eye(3)
    for muscle, angle in enumerate(angles, first_muscle):
        rotation = rotation @ axis_rotations(anatomy.MUSCLE_TABLE[muscle].axis, angle)
    return rotation


def forward_kinematics(angles: Floats, root_position: Floats, root_rotation: Floats) -> tuple[Floats, Floats]:
    """Every region's origin (n, 16, 3) and rotation (n, 16, 3, 3) in the world."""
    origins = np.empty((len(angles), anatomy.REGION_COUNT, 3))
    rotations = np.empty((len(angles), anatomy.REGION_COUNT, 3, 3))
    origins[:, anatomy.PELVIS], rotations[:, anatomy.PELVIS] = root_position, root_rotation
    for region in anatomy.PARENTS_FIRST:
        parent, muscles = anatomy.PARENT[region], np.flatnonzero(region == anatomy.MUSCLE_REGION)
        origins[:, region] = origins[:, parent] + rotated(rotations[:, parent], anatomy.JOINT_IN_PARENT[region])
        rotations[:, region] = rotations[:, parent] @ hinge_rotation(muscles[0], *angles[:, muscles].T)
    return origins, rotations
