"""The pose of a puppet on a stage, which need not be of the reference height, or whole."""

import numpy as np
from numpy.typing import NDArray

from lodur.core.model import anatomy
from lodur.motion.clip import Pose
from lodur.motion.kinematics import forward_kinematics
from lodur.motion.rotations import Floats, rotations_of

_REST_JOINTS = forward_kinematics(np.zeros((1, anatomy.MUSCLE_COUNT)), np.zeros(3), np.eye(3))[0][0]


class PuppetPose(Pose):
    """A `Pose` in a stage's world. It unpacks to the same three values, and has two more by name."""

    height: float
    """Of the puppet, in metres."""
    missing: NDArray[np.int64]
    """A flag for each of `lodur.REGIONS`."""


def puppet_pose(state: Floats, height: float, missing: NDArray[np.int64]) -> PuppetPose:
    """`state` is the root's position and quaternion, then the angles."""
    state = np.asarray(state, float)
    pose = PuppetPose(state[7:], state[:3], state[3:7])
    pose.height, pose.missing = height, missing.copy()
    return pose


def loose_limb_pose(state: Floats, height: float, limb: int) -> PuppetPose:
    """A puppet with one limb, placed so that the limb is where the loose one is. `state` ends in its three hinges."""
    state, root, hinge = np.asarray(state, float), anatomy.LIMB_ROOT[limb], anatomy.LIMB_MUSCLE[limb] + anatomy.HINGE
    angles, missing = np.zeros(anatomy.MUSCLE_COUNT), np.ones(anatomy.REGION_COUNT, np.int64)
    angles[hinge : hinge + 3], missing[root : root + 3] = state[7:], 0
    to_limb = rotations_of(state[None, 3:7])[0] @ _REST_JOINTS[root] * height / anatomy.REFERENCE_HEIGHT_M
    return puppet_pose(np.concatenate([state[:3] - to_limb, state[3:7], angles]), height, missing)
