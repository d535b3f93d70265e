"""Stops a puppet that blows up where it last was, so that the rest of the world goes on.

MuJoCo resets the whole world at the first NaN, and has to: with that turned off, its collision code can crash. So
the state is kept as each frame begins. After a reset the frame is stepped again from there with the puppet at rest.
"""

from collections.abc import Callable

import mujoco
import numpy as np

from lodur.host.containment import blow_up_in, is_sound, is_thing_sound
from lodur.jit import bind, entry
from lodur.jit.signatures import Floats1, Int32View1
from lodur.mujoco.reserve import Reserve
from lodur.mujoco.sleep import sleepers
from lodur.mujoco.trees import qpos_trees

MOST_TRIES = 16  # at one frame; each finds one more group of bodies that blew up
WHOLE_STATE = int(mujoco.mjtState.mjSTATE_INTEGRATION)
_FARTHEST = float(mujoco.mjMAXVAL)
_BAD_POSITION, _BAD_SPEED, _BAD_ACCELERATION = _DIVERGED = tuple(
    int(getattr(mujoco.mjtWarning, f"mjWARN_BAD{name}")) for name in ("QPOS", "QVEL", "QACC")
)


class Containment:
    def __init__(self, reserve: Reserve, set_physics: Callable[[np.ndarray, list[int]], None]) -> None:
        self._reserve, self._set_physics = reserve, set_physics
        self._model, self._data = model, data = reserve.model, reserve.data
        self._kept = np.empty(mujoco.mj_stateSize(model, WHOLE_STATE))
        self._asleep, self._kept_asleep = data.tree_asleep, data.tree_asleep.copy()
        self._kept_qpos = self._kept[1 : 1 + model.nq]  # after the time
        self._qpos_tree = qpos_trees(model)
        first = reserve.puppets[0].span
        self.is_sound = bind(
            _is_all_sound, data.warning.number, data.qpos, data.qvel, first.qpos.start, first.dof.start
        )
        self.keep()

    def keep(self) -> None:
        """Take the world as it stands for the last that was sound."""
        mujoco.mj_getState(self._model, self._data, self._kept, WHOLE_STATE)
        self._kept_asleep[:] = self._asleep

    def was_reset_by_mujoco(self) -> bool:
        return bool(self._data.warning.number[list(_DIVERGED)].any())

    def forget_warnings(self) -> None:
        self._data.warning.number[list(_DIVERGED)] = 0

    def contain(self, by_tree: dict[int, int], substeps: int, on_stopped: Callable[[list[int]], None]) -> list[int]:
        """`Engine.contain`, given the articulation that each tree is."""
        blamed: set[int] = set()
        for _ in range(MOST_TRIES):
            was_reset = self.was_reset_by_mujoco()
            trees = self._undo_reset() if was_reset else self._put_back()
            if trees <= blamed or trees.isdisjoint(by_tree):
                break
            blamed |= trees
            on_stopped([each for tree, each in by_tree.items() if tree in trees])
            if was_reset:
                mujoco.mj_step(self._model, self._data, substeps)
            if self.is_sound():
                return [each for tree, each in by_tree.items() if tree in blamed]
        body = self._model.body(self._model.tree_bodyadr[min(trees)])
        raise blow_up_in(body.name or body.id)

    def _put_back(self) -> set[int]:
        """Mend the trees that have run wild since MuJoCo last looked. The others stay as they are."""
        model, data, first = self._model, self._data, self._reserve.puppets[0].id
        states = (
            (data.qpos[self._qpos_tree == tree], data.qvel[model.dof_treeid == tree]) for tree in range(model.ntree)
        )
        trees = {
            tree
            for tree, (pose, speed) in enumerate(states)
            if not (is_thing_sound(pose, speed, _FARTHEST) if tree < first else is_sound(pose, speed))
        }
        is_theirs = np.isin(self._qpos_tree, list(trees))
        data.qpos[is_theirs] = self._kept_qpos[is_theirs]
        self._stop(trees)
        mujoco.mj_forward(model, data)
        return trees

    def _undo_reset(self) -> set[int]:
        """Go back to the start of the frame, and stop the trees that MuJoCo complained of."""
        model, data = self._model, self._data
        warning = next(each for each in _DIVERGED if data.warning.number[each])
        tree_of = self._qpos_tree if warning == _BAD_POSITION else model.dof_treeid
        trees = {tree := int(tree_of[data.warning.lastinfo[warning]])}
        mujoco.mj_setState(model, data, self._kept, WHOLE_STATE)
        if warning == _BAD_ACCELERATION:  # bodies that touch are solved as one, and MuJoCo names only the first
            mujoco.mj_fwdPosition(model, data)
            if data.nisland and (island := data.tree_island[tree]) >= 0:
                trees = set(np.flatnonzero(data.tree_island == island).tolist())
        self._stop(trees)
        mujoco.mj_getState(model, data, self._kept, WHOLE_STATE)
        self._set_physics(self._kept, sleepers(self._kept_asleep, self._reserve.parked))
        self.forget_warnings()
        return trees

    def _stop(self, trees: set[int]) -> None:
        model, data = self._model, self._data
        dofs, bodies = np.isin(model.dof_treeid, list(trees)), np.isin(model.body_treeid, list(trees))
        data.qvel[dofs] = data.qacc_warmstart[dofs] = data.qfrc_applied[dofs] = data.xfrc_applied[bodies] = 0
        # A joint left far past its limit would spring back as violently.
        hinges = (model.jnt_type == int(mujoco.mjtJoint.mjJNT_HINGE)) & model.jnt_limited & bodies[model.jnt_bodyid]
        angles = model.jnt_qposadr[hinges]
        data.qpos[angles] = data.qpos[angles].clip(*model.jnt_range[hinges].T)


@entry
def _is_all_sound(warnings: Int32View1, qpos: Floats1, qvel: Floats1, level_qpos: int, level_dofs: int) -> bool:
    has_diverged = warnings[_BAD_POSITION] + warnings[_BAD_SPEED] + warnings[_BAD_ACCELERATION] > 0
    is_level_sound = is_thing_sound(qpos[:level_qpos], qvel[:level_dofs], _FARTHEST)
    return bool(is_level_sound and is_sound(qpos[level_qpos:], qvel[level_dofs:]) and not has_diverged)
