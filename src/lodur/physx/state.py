"""The pose and the speed of a body or an articulation: as PhysX has them, and as the host contract does."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from lodur.common import checks
from lodur.physx.sapien_import import Pose, physx

Movable: TypeAlias = physx.PhysxArticulation | physx.PhysxRigidBodyComponent

# A raw state has the velocity of the centre of mass, and the angular velocity in the world. An articulation's angles
# follow, and then its joints' speeds.
POSITION, ROTATION, VELOCITY, ANGULAR_VELOCITY, JOINTS = slice(0, 3), slice(3, 7), slice(7, 10), slice(10, 13), 13


def raw_state(thing: Movable) -> np.ndarray:
    if isinstance(thing, physx.PhysxArticulation):
        pose = thing.root_pose
        speeds = (thing.root_linear_velocity, thing.root_angular_velocity, thing.qpos, thing.qvel)
        return np.concatenate((pose.p, pose.q, *speeds), dtype=np.float64)
    pose = thing.entity_pose
    return np.concatenate((pose.p, pose.q, thing.linear_velocity, thing.angular_velocity), dtype=np.float64)


def set_raw_state(thing: Movable, state: np.ndarray) -> None:
    pose = Pose(state[POSITION], state[ROTATION])
    if isinstance(thing, physx.PhysxArticulation):
        thing.root_pose = pose
        if thing.root.joint.type != "fixed":
            thing.root_linear_velocity, thing.root_angular_velocity = state[VELOCITY], state[ANGULAR_VELOCITY]
        if thing.dof:  # last, since this is what passes the root's speed on to the other links
            thing.qpos, thing.qvel = state[JOINTS:].reshape(2, -1)
        thing.root.wake_up()
    else:
        thing.entity_pose = pose
        if not thing.kinematic:
            thing.linear_velocity, thing.angular_velocity = state[VELOCITY], state[ANGULAR_VELOCITY]


def get_state(thing: Movable) -> tuple[np.ndarray, np.ndarray]:
    """A body's or an articulation's pose and speed, laid out as in `lodur.host`, with the joints in PhysX's order."""
    return to_joint_space(raw_state(thing), *_centre_and_dofs(thing))


def set_state(thing: Movable, pose: np.ndarray, speed: np.ndarray) -> None:
    """Teleport a body or an articulation to what `get_state` gave."""
    centre, dofs = _centre_and_dofs(thing)
    pose, speed = checks.array("pose", pose, (7 + len(dofs),)), checks.array("speed", speed, (6 + len(dofs),))
    set_raw_state(thing, from_joint_space(pose, speed, centre, dofs))


def _centre_and_dofs(thing: Movable) -> tuple[Sequence[float], np.ndarray]:
    return getattr(thing, "root", thing).cmass_local_pose.p.tolist(), np.arange(getattr(thing, "dof", 0))


def to_joint_space(state: np.ndarray, centre: Sequence[float], dofs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The contract's pose and speed, given the root's centre of mass and the order in which to take the joints."""
    angles, speeds = state[JOINTS:].reshape(2, -1)[:, dofs]
    axes = _axes(state[ROTATION])
    angular = state[ANGULAR_VELOCITY] @ axes
    velocity = state[VELOCITY] - _swing(axes, angular, centre)
    return np.concatenate((state[: ROTATION.stop], angles)), np.concatenate((velocity, angular, speeds))


def from_joint_space(pose: np.ndarray, speed: np.ndarray, centre: Sequence[float], dofs: np.ndarray) -> np.ndarray:
    joints, axes, angular = np.empty((2, len(dofs))), _axes(pose[ROTATION]), speed[3:6]
    joints[:, dofs] = pose[7:], speed[6:]
    return np.concatenate((pose[:7], speed[:3] + _swing(axes, angular, centre), axes @ angular, joints.ravel()))


def _axes(rotation: np.ndarray) -> np.ndarray:
    return Pose(q=rotation).to_transformation_matrix()[:3, :3]  # type: ignore[no-any-return]


def _swing(axes: np.ndarray, angular: np.ndarray, centre: Sequence[float]) -> np.ndarray:
    """How much faster the centre of mass moves than the origin. `np.cross` would take ten times as long."""
    (x, y, z), (a, b, c) = angular.tolist(), centre
    return axes @ (y * c - z * b, z * a - x * c, x * b - y * a)  # type: ignore[no-any-return]
