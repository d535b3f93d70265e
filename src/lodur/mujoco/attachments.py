"""The level's equalities that name a puppet, such as a rifle welded to a hand."""

import mujoco
import numpy as np

_WELD, _CONNECT = int(mujoco.mjtEq.mjEQ_WELD), int(mujoco.mjtEq.mjEQ_CONNECT)


class Attachments:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, puppet_bodies: np.ndarray) -> None:
        self._model, self._data, self._puppet_bodies = model, data, puppet_bodies
        is_by_body = np.isin(model.eq_type, (_WELD, _CONNECT)) & (model.eq_objtype == int(mujoco.mjtObj.mjOBJ_BODY))
        ends = np.column_stack([model.eq_obj1id, model.eq_obj2id])
        self._equalities = np.flatnonzero(is_by_body & np.isin(ends, puppet_bodies).any(axis=1))
        self._ends = ends[self._equalities]
        self._were_whole = np.ones(len(self._equalities), bool)

    def match(self, is_there: np.ndarray) -> None:
        """An unused puppet or a lost limb holds nothing. Takes a flag for each slot and region."""
        if len(self._equalities):
            are_whole = ~np.isin(self._ends, self._puppet_bodies[~is_there]).any(axis=1)
            returned = self._equalities[are_whole & ~self._were_whole]
            self._data.eq_active[returned] |= self._model.eq_active0[returned]
            self._data.eq_active[self._equalities[~are_whole]] = False
            self._were_whole[:] = are_whole

    def bring_along(self, slot: int) -> list[int]:
        """Move the free bodies that are fixed to a puppet to where it now is, and return them."""
        model, data, moved = self._model, self._data, []
        for equality, (first, second) in zip(self._equalities.tolist(), self._ends.tolist(), strict=True):
            holder, thing = (first, second) if first in self._puppet_bodies[slot] else (second, first)
            is_held = data.eq_active[equality] and holder in self._puppet_bodies[slot]
            if is_held and model.body_dofnum[thing] == 6 and thing not in self._puppet_bodies:
                mujoco.mj_kinematics(model, data)
                joint = data.joint(model.body_jntadr[thing])
                joint.qpos, joint.qvel = self._pose_held(equality, holder, thing), 0
                moved.append(thing)
        return moved

    def _pose_held(self, equality: int, holder: int, thing: int) -> np.ndarray:
        model, data = self._model, self._data
        numbers, is_first = model.eq_data[equality], model.eq_obj1id[equality] == holder
        rotation, offset = data.xquat[thing].copy(), np.empty(3)
        # The anchor in each body's frame: a weld gives the second body's first.
        holders, things = numbers[:6].reshape(2, 3)[:: 1 if is_first == (model.eq_type[equality] == _CONNECT) else -1]
        if model.eq_type[equality] == _WELD:
            mujoco.mju_mulQuat(rotation, data.xquat[holder], numbers[6:10] * (1 if is_first else (1, -1, -1, -1)))
        mujoco.mju_rotVecQuat(offset, things, rotation)
        return np.concatenate([data.xpos[holder] + data.xmat[holder].reshape(3, 3) @ holders - offset, rotation])
