"""The same pose and speed, in PhysX's terms and in MuJoCo's."""

from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from lodur.physx.state import ANGULAR_VELOCITY as SPIN
from lodur.physx.state import (
    JOINTS,
    POSITION,
    ROTATION,
    VELOCITY,
)
from lodur.physx.state import raw_state as state_of
from lodur.physx.state import set_raw_state as set_state

_FREE = int(mujoco.mjtJoint.mjJNT_FREE)


class Tie:
    """A PhysX body or the root of an articulation, the top body of its double, and each joint's double."""

    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, top: Any, body: int, joints: Mapping[Any, int]
    ) -> None:
        self._data, self._thing = data, getattr(top, "articulation", top)
        own = [joints[each] for each in getattr(self._thing, "active_joints", ())]
        self._angles, self._speeds = model.jnt_qposadr[own], model.jnt_dofadr[own]
        self._rest, self._centre = model.qpos0[self._angles], model.body_ipos[body].copy()
        first = model.body_jntadr[body]
        is_free = model.jnt_type[first] == _FREE
        self._pose = data.qpos[model.jnt_qposadr[first] :][: 7 * is_free]
        self._twist = data.qvel[model.jnt_dofadr[first] :][: 6 * is_free]
        self._pulled = b""

    def pull(self) -> None:
        state = state_of(self._thing)
        angles, self._data.qvel[self._speeds] = state[JOINTS:].reshape(2, -1)
        self._data.qpos[self._angles] = angles + self._rest
        if len(self._pose):
            self._pose[:3], self._pose[3:] = state[POSITION], state[ROTATION]
            axes = self._axes()
            self._twist[3:] = state[SPIN] @ axes
            self._twist[:3] = state[VELOCITY] - self._swing(axes)
        self._pulled = self._doubles_state()

    def push_if_changed(self) -> None:
        if self._doubles_state() == self._pulled:
            return
        state = state_of(self._thing)
        state[JOINTS:] = np.r_[self._data.qpos[self._angles] - self._rest, self._data.qvel[self._speeds]]
        if len(self._pose):
            axes = self._axes()
            state[POSITION], state[ROTATION] = self._pose[:3], self._pose[3:]
            state[VELOCITY], state[SPIN] = self._twist[:3] + self._swing(axes), axes @ self._twist[3:]
        set_state(self._thing, state)

    def _axes(self) -> np.ndarray:
        axes = np.empty(9)
        mujoco.mju_quat2Mat(axes, self._pose[3:])
        return axes.reshape(3, 3)

    def _swing(self, axes: np.ndarray) -> np.ndarray:
        """How much faster the centre of mass moves, which is what PhysX gives, than the origin, which MuJoCo does."""
        swing = np.empty(3)
        mujoco.mju_cross(swing, self._twist[3:], self._centre)
        return axes @ swing  # type: ignore[no-any-return]

    def _doubles_state(self) -> bytes:
        parts = (self._pose, self._twist, self._data.qpos[self._angles], self._data.qvel[self._speeds])
        return b"".join(each.tobytes() for each in parts)
