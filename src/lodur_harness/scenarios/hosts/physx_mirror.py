"""Copies a pose and a speed between a PhysX body and the MuJoCo body that mirrors it."""

from collections.abc import Mapping
from typing import Any

import mujoco

from lodur.physx import get_state, set_state

_FREE = int(mujoco.mjtJoint.mjJNT_FREE)


class Mirror:
    """A PhysX body or the root of an articulation, the MuJoCo body that mirrors it, and each joint's mirror."""

    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, top: Any, body: int, joints: Mapping[Any, int]
    ) -> None:
        self._data, self._thing = data, getattr(top, "articulation", top)
        own = [joints[each] for each in getattr(self._thing, "active_joints", ())]
        self._angles, self._speeds = model.jnt_qposadr[own], model.jnt_dofadr[own]
        self._rest = model.qpos0[self._angles]
        first = model.body_jntadr[body]
        is_free = model.jnt_type[first] == _FREE
        self._pose = data.qpos[model.jnt_qposadr[first] :][: 7 * is_free]
        self._twist = data.qvel[model.jnt_dofadr[first] :][: 6 * is_free]
        self._pulled = b""

    def pull(self) -> None:
        pose, speed = get_state(self._thing)
        self._data.qpos[self._angles], self._data.qvel[self._speeds] = pose[7:] + self._rest, speed[6:]
        self._pose[:], self._twist[:] = pose[: len(self._pose)], speed[: len(self._twist)]
        self._pulled = self._mirrored_state()

    def push_if_changed(self) -> None:
        if self._mirrored_state() == self._pulled:
            return
        pose, speed = get_state(self._thing)
        pose[7:], speed[6:] = self._data.qpos[self._angles] - self._rest, self._data.qvel[self._speeds]
        pose[: len(self._pose)], speed[: len(self._twist)] = self._pose, self._twist
        set_state(self._thing, pose, speed)

    def _mirrored_state(self) -> bytes:
        parts = (self._pose, self._twist, self._data.qpos[self._angles], self._data.qvel[self._speeds])
        return b"".join(each.tobytes() for each in parts)
