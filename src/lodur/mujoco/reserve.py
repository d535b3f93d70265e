"""A level that is compiled with reserved puppets and spare limbs, each of which is either in use or parked."""

from functools import lru_cache

import mujoco
import numpy as np

from lodur.body import Rig
from lodur.core.model.anatomy import LIMB_ROOT, REGION_COUNT
from lodur.host.engine import NOBODY
from lodur.host.limbs import LIMB_BODIES, spare_count
from lodur.mujoco import limbs
from lodur.mujoco.attachments import Attachments
from lodur.mujoco.grips import GripWelds
from lodur.mujoco.level import Level, puppet_prefix, spare_prefix
from lodur.mujoco.mannequin import pattern
from lodur.mujoco.options import SLEEP
from lodur.mujoco.trees import Addresses, Span, Tree, numbers_of, qpos_trees


class Reserve:
    """One compiled model and its data, with every tree parked at first."""

    def __init__(self, level: Level, slots: int) -> None:
        self.model = model = level.compile(slots)
        self.data = data = mujoco.MjData(model)
        self.slots = slots
        self._trimmed = level.keeps_trimmings
        prefixes = [puppet_prefix(slot) for slot in range(slots)]
        self.at = Addresses.of(model, prefixes)
        self.puppets = [Tree(model, data, f"{prefix}pelvis", REGION_COUNT) for prefix in prefixes]
        self.spares = [
            Tree(model, data, f"{spare_prefix(index)}thigh_l", LIMB_BODIES) for index in range(spare_count(slots))
        ]
        self.trees = [*self.puppets, *self.spares]
        self._limb_spans = [limbs.limb_spans(model, prefix) for prefix in prefixes]
        self._pattern_limbs = limbs.limb_spans(pattern(Rig(), self._trimmed), "")  # every build has the same rows
        self._puppet_numbers = [numbers_of(model, puppet.span) for puppet in self.puppets]
        self.grips = GripWelds(model, data, self.at.body)
        self.attachments = Attachments(model, data, self.at.body, level.unposed_equalities, self.grips.first)
        self.can_sleep = bool(model.opt.enableflags & SLEEP)

        self.rigs: dict[int, Rig] = {}  # by slot, of the puppets in use
        self.loose_limbs: dict[int, tuple[Rig, int]] = {}  # by spare, the build and the limb that it has become
        self.homes = np.array([model.qpos0[puppet.span.qpos] for puppet in self.puppets])  # where each was spawned
        self._hinge_dofs = np.array([np.r_[puppet.span.dof][6:] for puppet in self.puppets])
        self.armatures = model.dof_armature[self._hinge_dofs]  # each rig's own, to which the muscles' dampers add
        self._missing = np.zeros((slots, REGION_COUNT), np.int64)
        self.geom_slot = np.full(model.ngeom, NOBODY)
        self.geom_region = np.full(model.ngeom, NOBODY)
        self.geom_region[self.at.geom] = np.arange(REGION_COUNT)
        self.parked = np.zeros(0, np.int64)  # the ids of the trees that are not in use
        self.is_parked = np.zeros(model.ntree, np.int64)
        for tree in self.trees:
            self._park(tree)
        self._recount()

    def use_puppet(self, slot: int, rig: Rig, missing: np.ndarray) -> None:
        """Give a puppet this build, less the missing regions. Its pose and speed stay as they are."""
        self.puppets[slot].copy_numbers(_pattern_numbers(rig, self._trimmed), self._puppet_numbers[slot])
        self.rigs[slot], self._missing[slot] = rig, 0
        self.armatures[slot] = self.model.dof_armature[self._hinge_dofs[slot]]
        self.geom_slot[self.at.geom[slot]], self.is_parked[self.puppets[slot].id] = slot, 0
        self.set_missing(slot, missing)

    def set_missing(self, slot: int, missing: np.ndarray) -> None:
        if (self._missing[slot] > missing).any():
            return self.use_puppet(slot, self.rigs[slot], missing)
        for limb in np.flatnonzero(missing[LIMB_ROOT] > self._missing[slot, LIMB_ROOT]).tolist():
            limbs.remove_limb(self.puppets[slot], self._limb_spans[slot][limb])
        self._missing[slot] = missing
        self.puppets[slot].wake()
        self._recount()

    def park_puppet(self, slot: int) -> None:
        self._park(self.puppets[slot])
        self.rigs.pop(slot, None)
        self.geom_slot[self.at.geom[slot]] = NOBODY
        self._recount()

    def use_spare(self, spare: int, rig: Rig, limb: int, slot: int | None) -> None:
        """Given a slot, the spare takes the pose and the speed of that puppet's limb."""
        if slot is not None:
            for update in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
                update(self.model, self.data)
        self.loose_limbs[spare], self.is_parked[self.spares[spare].id] = (rig, limb), 0
        limbs.shape_spare(self.spares[spare], pattern(rig, self._trimmed), self._pattern_limbs[limb])
        if slot is not None:
            limbs.launch_spare(self.spares[spare], self._limb_spans[slot][limb])
        self._recount()

    def park_spare(self, spare: int) -> None:
        self._park(self.spares[spare])
        del self.loose_limbs[spare]
        self._recount()

    def copy_use(self, other: "Reserve") -> None:
        """Use the same puppets and spares as another reserve of the level does. The data is the caller's to copy."""
        for slot, rig in other.rigs.items():
            self.use_puppet(slot, rig, other._missing[slot])
            self.set_home(slot, other.homes[slot])
        for spare, (rig, limb) in other.loose_limbs.items():
            self.use_spare(spare, rig, limb, None)

    def factor_bare_inertia(self) -> None:
        """Factor the mass matrix for `mj_solveM`, without the armature that stands for the muscles' dampers."""
        armatures = self.model.dof_armature
        damped, armatures[self._hinge_dofs] = armatures[self._hinge_dofs], self.armatures
        for update in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_makeM, mujoco.mj_factorM):
            update(self.model, self.data)
        armatures[self._hinge_dofs] = damped

    def set_home(self, slot: int, qpos: np.ndarray) -> None:
        self.homes[slot] = qpos
        self.puppets[slot].set_home(qpos)

    def finish_reset(self) -> None:
        """After a reset of the data, complete each puppet's pose. What the game has written since then stands."""
        self._recount()
        self.repark()
        for slot in sorted(self.rigs):
            self.puppets[slot].finish_reset(self.homes[slot])
            self.attachments.bring_along(slot)

    def repark(self) -> None:
        """Put the parked trees that have woken back to sleep."""
        for tree in self.trees:
            if self.is_parked[tree.id] and self.data.tree_asleep[tree.id] < 0:
                tree.park()

    def hold_parked(self) -> None:
        """Where nothing can sleep, parked trees would fall for ever."""
        self.data.qpos[self._parked_qpos], self.data.qvel[self._parked_dofs] = self.model.qpos0[self._parked_qpos], 0

    def _park(self, tree: Tree) -> None:
        tree.park()
        self.is_parked[tree.id] = 1

    def _recount(self) -> None:
        self.parked = self.is_parked.nonzero()[0]
        if self.attachments:
            self.attachments.release((self.geom_slot[self.at.geom] != NOBODY) & (self._missing == 0))
        if not self.can_sleep:
            self._parked_dofs = np.flatnonzero(self.is_parked[self.model.dof_treeid])
            self._parked_qpos = np.flatnonzero(self.is_parked[qpos_trees(self.model)])


@lru_cache(maxsize=64)
def _pattern_numbers(rig: Rig, trimmed: bool) -> list[np.ndarray]:
    source = pattern(rig, trimmed)
    return numbers_of(source, Span.of(source, 1, REGION_COUNT))
