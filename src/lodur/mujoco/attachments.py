"""The level's equalities that name a puppet, such as a rifle welded to a hand."""

from collections.abc import Iterator
from itertools import permutations

import mujoco
import numpy as np

from lodur.mujoco.references import PREFIX

LARGEST_GAP_M = 0.25  # between an attachment's two anchors at a spawn; more would fling the puppet

_WELD, _CONNECT = int(mujoco.mjtEq.mjEQ_WELD), int(mujoco.mjtEq.mjEQ_CONNECT)
_BODY = int(mujoco.mjtObj.mjOBJ_BODY)


def unposed_equalities(spec: mujoco.MjSpec) -> list[int]:
    """The connects, and the welds with no `relpose`. MuJoCo measures them in the pose in which a model is compiled."""
    kinds = ((index, int(each.type), each.data[6:10]) for index, each in enumerate(spec.equalities))
    return [index for index, kind, rotation in kinds if kind == _CONNECT or (kind == _WELD and not rotation.any())]


def exclude_held_things(spec: mujoco.MjSpec, alone: mujoco.MjModel) -> None:
    """A held thing overlaps the hand and the wrist, so it must not collide with them, as a child body would not."""
    bodies = (alone.body(each) for each in range(alone.nbody))
    movable = {body.name for body in bodies if body.name and alone.body_treeid[body.id] >= 0}
    for equality in spec.equalities:
        if int(equality.type) not in (_WELD, _CONNECT) or int(equality.objtype) != _BODY:
            continue
        for holder, thing in permutations((equality.name1, equality.name2)):
            if holder.startswith(PREFIX) and thing in movable:
                for part in {holder, spec.body(holder).parent.name} - {"world"}:
                    spec.add_exclude(bodyname1=part, bodyname2=thing)


class Attachments:
    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, puppet_bodies: np.ndarray, unposed: list[int], count: int
    ) -> None:
        """`count` is of the level's own equalities, which come first."""
        self._model, self._data, self._puppet_bodies = model, data, puppet_bodies
        is_by_body = np.isin(model.eq_type, (_WELD, _CONNECT)) & (model.eq_objtype == _BODY)
        is_by_body[count:] = False
        ends = np.column_stack([model.eq_obj1id, model.eq_obj2id])
        self._equalities = np.flatnonzero(is_by_body & np.isin(ends, puppet_bodies).any(axis=1))
        self._ends = ends[self._equalities]
        self._unposed = np.intersect1d(self._equalities, unposed).astype(int)
        self._are_whole = np.ones(len(self._equalities), bool)

    def __len__(self) -> int:
        return len(self._equalities)

    def release(self, is_there: np.ndarray) -> None:
        """An unused puppet or a lost limb holds nothing. Takes a flag for each slot and region."""
        self._are_whole[:] = ~np.isin(self._ends, self._puppet_bodies[~is_there]).any(axis=1)
        self._data.eq_active[self._equalities[~self._are_whole]] = False

    def attach(self, slot: int) -> None:
        """Turn a new puppet's attachments on. Healing does not, since what was dropped may now be far away."""
        for equality, _, _ in self._of(slot):
            self._data.eq_active[equality] |= self._model.eq_active0[equality]

    def bring_along(self, slot: int, is_spawning: bool = False) -> list[int]:
        """Move the free bodies that are fixed to a puppet to where it now is. Returns all that it is fixed to."""
        model, data, held = self._model, self._data, []
        for equality, holder, thing in self._of(slot):
            if not data.eq_active[equality] or model.body_treeid[thing] < 0 or thing in self._puppet_bodies:
                continue
            held.append(int(model.body_rootid[thing]))
            if model.body_dofnum[thing] == 6 and not (is_spawning and equality in self._unposed):
                mujoco.mj_kinematics(model, data)
                joint = data.joint(model.body_jntadr[thing])
                joint.qpos, joint.qvel = self._pose_held(equality, holder, thing), 0
        return held

    def measure(self, slot: int) -> None:
        """Take the pose of each unposed attachment from the puppet's spawn, and refuse any other that cannot hold."""
        model, data = self._model, self._data
        for equality, _, _ in self._of(slot):
            numbers, bodies = model.eq_data[equality], (model.eq_obj1id[equality], model.eq_obj2id[equality])
            # The anchor is given in a connect's first body and a weld's second, and then in the other.
            given, other = map(data.body, bodies if model.eq_type[equality] == _CONNECT else bodies[::-1])
            anchor = (given.xpos + given.xmat.reshape(3, 3) @ numbers[:3] - other.xpos) @ other.xmat.reshape(3, 3)
            if equality in self._unposed:
                numbers[3:6] = anchor
                if model.eq_type[equality] == _WELD:
                    mujoco.mju_mulQuat(numbers[6:10], other.xquat * (1, -1, -1, -1), given.xquat)
            elif data.eq_active[equality] and (gap_m := np.linalg.norm(anchor - numbers[3:6])) > LARGEST_GAP_M:
                raise ValueError(
                    f"The level welds {other.name!r} to {given.name!r}, and this spawn leaves them {gap_m:.1f} m from "
                    "the weld's relpose. Spawn the puppet there, or leave relpose out."
                )

    def describe(self) -> list[list[float]]:
        """What `measure` has written into the model."""
        return self._model.eq_data[self._unposed, 3:10].tolist()  # type: ignore[no-any-return]

    def restore(self, described: list[list[float]]) -> None:
        self._model.eq_data[self._unposed, 3:10] = np.reshape(described, (-1, 7))

    def _of(self, slot: int) -> Iterator[tuple[int, int, int]]:
        """Each of a puppet's attachments that has both its ends, with the puppet's body and the other."""
        whole = self._are_whole
        for equality, ends in zip(self._equalities[whole].tolist(), self._ends[whole].tolist(), strict=True):
            yield from ((equality, one, two) for one, two in permutations(ends) if one in self._puppet_bodies[slot])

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
