"""Forward kinematics of a BVH file's own skeleton, in its own units and axes."""

from collections.abc import Collection

import numpy as np

from lodur.motion.bvh import NO_PARENT, Bvh, Joint
from lodur.motion.rotations import Floats, axis_rotations, length, rotated


def joint_transforms(bvh: Bvh, joints: Collection[int], values: Floats) -> tuple[dict[int, Floats], dict[int, Floats]]:
    """The positions and rotations of `joints`. Other joints' are kept only while a descendant needs them."""
    needed = sorted({ancestor for joint in joints for ancestor in bvh.ancestry(joint)})
    last_child = {bvh.joints[index].parent: index for index in needed}
    world = {NO_PARENT: (np.zeros((len(values), 3)), np.broadcast_to(np.eye(3), (len(values), 3, 3)))}
    for index in needed:
        joint = bvh.joints[index]
        origin, rotation = world[joint.parent]
        origin = origin + rotated(rotation, _translation(joint, values))
        for channel, column in joint.columns.items():
            if channel >= 3:
                rotation = rotation @ axis_rotations(np.eye(3)[channel - 3], np.radians(values[:, column]))
        world[index] = origin, rotation
        if last_child[joint.parent] == index and joint.parent not in joints:
            del world[joint.parent]
    return {joint: world[joint][0] for joint in joints}, {joint: world[joint][1] for joint in joints}


def other_origin(bvh: Bvh, pelvis: int, values: Floats) -> Floats:
    """Where the file's origin is if the channels that carry the body were misjudged.

    A body can go anywhere, so their size is weak evidence of whether they replace the offset or add to it.
    """
    origin = np.zeros(3)
    for joint in (bvh.joints[index] for index in bvh.ancestry(pelvis)):
        if driven := [axis for axis in range(3) if axis in joint.columns]:
            parent = joint_transforms(bvh, [joint.parent], values[:1])[1][joint.parent][0]
            origin += parent[:, driven] @ joint.offset[driven] * (-1 if _replaces_offset(joint, values) else 1)
    return origin


def toe_joint(bvh: Bvh, foot: int) -> Joint | None:
    """The foot's farthest child, since a heel may be among them."""
    children = [joint for joint in bvh.joints if joint.parent == foot]
    return max(children, key=lambda joint: float(length(joint.offset)), default=None)


def _translation(joint: Joint, values: Floats) -> Floats:
    moved = np.zeros((len(values), 3))
    if driven := [axis for axis in range(3) if axis in joint.columns]:
        moved[:, driven] = values[:, [joint.columns[axis] for axis in driven]]
        if _replaces_offset(joint, values):
            moved[:, driven] -= joint.offset[driven]
    return moved + joint.offset


def _replaces_offset(joint: Joint, values: Floats) -> bool:
    """Whether the position channels replace the offset or add to it. Exporters differ, and their size tells."""
    driven = [axis for axis in range(3) if axis in joint.columns]
    usual = np.median(values[:, [joint.columns[axis] for axis in driven]], axis=0)
    return bool(length(usual - joint.offset[driven]) < length(usual))
