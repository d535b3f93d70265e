"""The pose and the speed of a body or an articulation, as one row of numbers."""

from typing import TypeAlias

import numpy as np

from lodur.physx.engine import Pose, physx

Movable: TypeAlias = physx.PhysxArticulation | physx.PhysxRigidBodyComponent

# The velocity is that of the centre of mass. An articulation's angles follow, and then its joints' speeds.
POSITION, ROTATION, VELOCITY, SPIN, JOINTS = slice(0, 3), slice(3, 7), slice(7, 10), slice(10, 13), 13


def state_of(thing: Movable) -> np.ndarray:
    if isinstance(thing, physx.PhysxArticulation):
        pose = thing.root_pose
        speeds = (thing.root_linear_velocity, thing.root_angular_velocity, thing.qpos, thing.qvel)
        return np.concatenate((pose.p, pose.q, *speeds), dtype=np.float64)
    pose = thing.entity_pose
    return np.concatenate((pose.p, pose.q, thing.linear_velocity, thing.angular_velocity), dtype=np.float64)


def set_state(thing: Movable, state: np.ndarray) -> None:
    pose = Pose(state[POSITION], state[ROTATION])
    if isinstance(thing, physx.PhysxArticulation):
        thing.root_pose = pose
        if thing.root.joint.type != "fixed":
            thing.root_linear_velocity, thing.root_angular_velocity = state[VELOCITY], state[SPIN]
        if thing.dof:  # last, since this is what passes the root's speed on to the other links
            thing.qpos, thing.qvel = state[JOINTS:].reshape(2, -1)
        thing.root.wake_up()
    else:
        thing.entity_pose = pose
        if not thing.kinematic:
            thing.linear_velocity, thing.angular_velocity = state[VELOCITY], state[SPIN]


def at_rest(state: np.ndarray) -> np.ndarray:
    still = state.copy()
    still[VELOCITY] = still[SPIN] = still[JOINTS:].reshape(2, -1)[1] = 0.0
    return still
