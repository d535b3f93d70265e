"""A puppet that blows up is stopped where it last was, and the rest of the world goes on.

MuJoCo resets the whole world at the first NaN, and has to: with that turned off, its collision code can crash. So
the state is kept as each frame begins. After a reset the frame is stepped again from there with the puppet at rest.
"""

from collections.abc import Callable

import mujoco
import numpy as np

from lodur.api.crowd import Crowd
from lodur.common import checks
from lodur.host.blow_ups import FASTEST_PUPPET, BlowUp, BlowUpError, Reports
from lodur.jit import bind, entry
from lodur.jit.signatures import Floats1, Int32View1
from lodur.mujoco.cast import Cast
from lodur.mujoco.rest import sleepers
from lodur.mujoco.trees import qpos_trees

MOST_TRIES = 16  # at one frame; each finds one more group of bodies that blew up
_WHOLE_STATE = int(mujoco.mjtState.mjSTATE_INTEGRATION)
_BAD_POSITION, _BAD_SPEED, _BAD_ACCELERATION = _DIVERGED = tuple(
    int(getattr(mujoco.mjtWarning, f"mjWARN_BAD{name}")) for name in ("QPOS", "QVEL", "QACC")
)


class Containment:
    def __init__(
        self, crowd: Crowd, set_physics: Callable[[np.ndarray, list[int]], None], settle: Callable[[list[int]], None]
    ) -> None:
        self._crowd, self._set_physics, self._settle = crowd, set_physics, settle
        self._reports = Reports()

    def watch(self, cast: Cast) -> None:
        self._cast, self._model, self._data = cast, (model := cast.model), (data := cast.data)
        self._kept = np.empty(mujoco.mj_stateSize(model, _WHOLE_STATE))
        self._asleep, self._kept_asleep = data.tree_asleep, data.tree_asleep.copy()
        self._kept_qpos = self._kept[1 : 1 + model.nq]  # after the time
        self._qpos_tree = qpos_trees(model)
        first = cast.puppets[0].id
        self._farthest = np.where(self._qpos_tree >= first, checks.LARGEST, mujoco.mjMAXVAL)
        self._fastest = np.where(model.dof_treeid >= first, FASTEST_PUPPET, checks.LARGEST / 2)
        arguments = (data.warning.number, data.qpos, self._farthest, data.qvel, self._fastest)
        self._is_sound = bind(_is_sound, *arguments)
        self.keep()

    def keep(self) -> None:
        """Take the world as it stands for the last that was sound."""
        mujoco.mj_getState(self._model, self._data, self._kept, _WHOLE_STATE)
        self._kept_asleep[:] = self._asleep

    def start_afresh(self) -> None:
        self._forget_warnings()
        self._reports.drain()
        self.keep()

    def check(self, substeps: int) -> None:
        """Contain what has blown up. The game has not asked, so it is logged as well."""
        if not self._is_sound():
            self._reports.add(self._crowd.time, self._contain(substeps), was_asked=False)

    def drain(self, substeps: int) -> list[BlowUp]:
        if not self._is_sound():
            self._reports.add(self._crowd.time, self._contain(substeps), was_asked=True)
        return self._reports.drain()

    def _contain(self, substeps: int) -> list[str | None]:
        """Returns whose bodies were stopped."""
        blamed: set[int] = set()
        for _ in range(MOST_TRIES):
            was_reset = any(self._data.warning.number[list(_DIVERGED)])
            trees = self._undo_reset() if was_reset else self._put_back()
            if trees <= blamed or not self._owners(trees):
                break
            blamed |= trees
            self._settle(self._slots(trees))
            if was_reset:
                mujoco.mj_step(self._model, self._data, substeps)
            if self._is_sound():
                return self._owners(blamed)
        body = self._model.body(self._model.tree_bodyadr[min(trees)])
        raise BlowUpError(f"The physics blew up at {self._crowd.time:.2f} s, in the body {body.name or body.id!r}.")

    def _put_back(self) -> set[int]:
        """Mend the trees that have run wild since MuJoCo last looked. The others stay as they are."""
        model, data = self._model, self._data
        too_far, too_fast = ~(np.abs(data.qpos) <= self._farthest), ~(np.abs(data.qvel) <= self._fastest)
        trees = {*self._qpos_tree[too_far].tolist(), *model.dof_treeid[too_fast].tolist()}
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
        mujoco.mj_setState(model, data, self._kept, _WHOLE_STATE)
        if warning == _BAD_ACCELERATION:  # bodies that touch are solved as one, and MuJoCo names only the first
            mujoco.mj_fwdPosition(model, data)
            if data.nisland and (island := data.tree_island[tree]) >= 0:
                trees = set(np.flatnonzero(data.tree_island == island).tolist())
        self._stop(trees)
        mujoco.mj_getState(model, data, self._kept, _WHOLE_STATE)
        self._set_physics(self._kept, sleepers(self._kept_asleep, self._cast.parked))
        self._forget_warnings()
        return trees

    def _stop(self, trees: set[int]) -> None:
        model, data = self._model, self._data
        dofs, bodies = np.isin(model.dof_treeid, list(trees)), np.isin(model.body_treeid, list(trees))
        data.qvel[dofs] = data.qacc_warmstart[dofs] = data.qfrc_applied[dofs] = data.xfrc_applied[bodies] = 0
        # A joint left far past its limit would spring back as violently.
        hinges = (model.jnt_type == int(mujoco.mjtJoint.mjJNT_HINGE)) & model.jnt_limited & bodies[model.jnt_bodyid]
        angles = model.jnt_qposadr[hinges]
        data.qpos[angles] = data.qpos[angles].clip(*model.jnt_range[hinges].T)

    def _slots(self, trees: set[int]) -> list[int]:
        return [slot for slot in self._cast.worn.tolist() if self._cast.puppets[slot].id in trees]

    def _owners(self, trees: set[int]) -> list[str | None]:
        cast = self._cast
        name_by_slot = {each.slot: each.name for each in self._crowd}
        has_limb = any(cast.spares[spare].id in trees for spare in cast.lost_limbs)
        return [*map(name_by_slot.get, self._slots(trees)), *[None] * has_limb]

    def _forget_warnings(self) -> None:
        self._data.warning.number[list(_DIVERGED)] = 0


@entry
def _is_sound(warnings: Int32View1, qpos: Floats1, farthest: Floats1, qvel: Floats1, fastest: Floats1) -> bool:
    faults = warnings[_BAD_POSITION] + warnings[_BAD_SPEED] + warnings[_BAD_ACCELERATION]
    for index in range(len(qpos)):
        faults += not abs(qpos[index]) <= farthest[index]  # true of NaN as well
    for index in range(len(qvel)):
        faults += not abs(qvel[index]) <= fastest[index]
    return bool(faults == 0)
