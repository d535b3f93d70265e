"""Which character wears each reserved puppet, and which limb each spare has become."""

from typing import Any

import mujoco
import numpy as np

from lodur.body import Rig
from lodur.core.model.anatomy import LIMB_ROOT, REGION_COUNT, REGIONS
from lodur.host.limbs import LIMB_BODIES, LostLimb, spare_count
from lodur.host.sensing.views import NOBODY
from lodur.mujoco import limbs
from lodur.mujoco.attachments import Attachments
from lodur.mujoco.level import Level, puppet_prefix, spare_prefix
from lodur.mujoco.mannequin import pattern
from lodur.mujoco.options import SLEEP
from lodur.mujoco.trees import Addresses, Span, Tree, qpos_trees


class Cast:
    """One compiled model and its data, with every slot parked at first."""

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

        self.attachments = Attachments(model, data, self.at.body, level.unposed_equalities)
        self.can_sleep = bool(model.opt.enableflags & SLEEP)

        self.homes = np.array([model.qpos0[puppet.span.qpos] for puppet in self.puppets])  # where each was spawned
        self.rigs: list[Rig | None] = [None] * slots
        self.serials = np.zeros(slots, np.int64)  # of the character in each puppet
        self.missing = np.zeros((slots, REGION_COUNT), np.int64)
        self.lost_limbs: dict[int, LostLimb] = {}  # by spare, oldest first
        self.geom_slot = np.full(model.ngeom, NOBODY)
        self.geom_region = np.full(model.ngeom, NOBODY)
        self.geom_region[self.at.geom] = np.arange(REGION_COUNT)
        self.worn = np.zeros(0, np.int64)  # the slots in use
        self.parked = np.zeros(0, np.int64)  # the ids of the trees that are not
        self.is_parked = np.zeros(model.ntree, np.int64)
        for tree in self.trees:
            tree.park()
        self._recount()

    def dress(self, slot: int, serial: int, rig: Rig, missing: np.ndarray) -> None:
        """Give a puppet this build, less the missing regions. Its pose and speed stay as they are."""
        source, puppet = pattern(rig, self._trimmed), self.puppets[slot]
        puppet.copy_numbers(source, Span.of(source, 1, REGION_COUNT), puppet.span)
        puppet.wake()
        self.rigs[slot], self.serials[slot], self.missing[slot] = rig, serial, 0
        self.geom_slot[self.at.geom[slot]] = slot
        self._remove_limbs(slot, missing)
        self._recount()

    def set_home(self, slot: int, qpos: np.ndarray) -> None:
        self.homes[slot] = qpos
        self.puppets[slot].set_home(qpos)

    def send_home(self) -> None:
        """After a reset of the data, clear the loose limbs and finish each puppet's pose. The game's writes stand."""
        self.clear_lost_limbs()
        self.repark()
        for slot in self.worn.tolist():
            self.puppets[slot].finish_reset(self.homes[slot])
            self.attachments.bring_along(slot)

    def undress(self, slot: int) -> None:
        self.puppets[slot].park()
        self.rigs[slot], self.serials[slot], self.missing[slot] = None, 0, 0
        self.geom_slot[self.at.geom[slot]] = NOBODY
        self._recount()

    def match_limbs(self, slot: int, missing: np.ndarray) -> None:
        """Cut off what the character has lost, and put back what has been healed."""
        rig, had_lost = self.rigs[slot], self.missing[slot, LIMB_ROOT] != 0
        serial = int(self.serials[slot])
        assert rig is not None
        for update in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
            update(self.model, self.data)
        for limb in np.flatnonzero((missing[LIMB_ROOT] != 0) & ~had_lost).tolist():
            spare = self._free_spare()
            self._use_spare(spare, LostLimb(serial, rig, limb))
            limbs.launch_spare(self.spares[spare], limbs.limb_span(self.model, puppet_prefix(slot), limb))
        if (self.missing[slot] > missing).any():
            self.dress(slot, serial, rig, missing)
            for spare, lost in list(self.lost_limbs.items()):
                if lost.owner == serial and not missing[LIMB_ROOT[lost.limb]]:
                    self.spares[spare].park()
                    del self.lost_limbs[spare]
        self._remove_limbs(slot, missing)
        self.puppets[slot].wake()
        self._recount()

    def loose_limbs(self) -> list[dict[str, Any]]:
        return [
            {
                REGIONS[LIMB_ROOT[limb] + bone]: self.data.body(self.spares[spare].span.body.start + bone)
                for bone in range(LIMB_BODIES)
            }
            for spare, (_, _, limb) in self.lost_limbs.items()
        ]

    def clear_lost_limbs(self) -> None:
        for spare in self.lost_limbs:
            self.spares[spare].park()
        self.lost_limbs.clear()
        self._recount()

    def repark(self) -> None:
        """Put back to sleep what a reset of the data has woken."""
        parked = set(self.parked.tolist())
        for tree in self.trees:
            if tree.id in parked and self.data.tree_asleep[tree.id] < 0:
                tree.park()

    def hold_parked(self) -> None:
        """Where nothing can sleep, parked trees would fall for ever."""
        self.data.qpos[self._parked_qpos], self.data.qvel[self._parked_dofs] = self.model.qpos0[self._parked_qpos], 0

    def describe(self) -> dict[str, Any]:
        puppets = [
            rig and [int(serial), rig.height, rig.weight, missing.tolist()]
            for rig, serial, missing in zip(self.rigs, self.serials, self.missing, strict=True)
        ]
        spares = [[spare, owner, rig.height, rig.weight, limb] for spare, (owner, rig, limb) in self.lost_limbs.items()]
        homes = [rig and home.tolist() for rig, home in zip(self.rigs, self.homes, strict=True)]
        return {"puppets": puppets, "homes": homes, "spares": spares, "attachments": self.attachments.describe()}

    def become(self, description: dict[str, Any]) -> None:
        """Change the model to match a description. The data is the caller's to set afterwards."""
        now = self.describe()
        for slot, (wanted, found) in enumerate(zip(description["puppets"], now["puppets"], strict=False)):
            if wanted and wanted != found:
                serial, height, weight, missing = wanted
                self.dress(slot, serial, Rig(height, weight), np.array(missing))
            elif found and not wanted:
                self.undress(slot)
        for slot, home in enumerate(description["homes"][: self.slots]):
            if home and home != now["homes"][slot]:
                self.set_home(slot, np.array(home))
        if description["spares"] != now["spares"]:
            self.clear_lost_limbs()
            for spare, owner, height, weight, limb in description["spares"]:
                self._use_spare(spare, LostLimb(owner, Rig(height, weight), limb))
        self.attachments.restore(description["attachments"])
        self._recount()

    def _remove_limbs(self, slot: int, missing: np.ndarray) -> None:
        for limb, root in enumerate(LIMB_ROOT):
            if missing[root] and not self.missing[slot, root]:
                limbs.remove_limb(self.puppets[slot], limbs.limb_span(self.model, puppet_prefix(slot), limb))
        self.missing[slot] = missing

    def _free_spare(self) -> int:
        unused = (spare for spare in range(len(self.spares)) if spare not in self.lost_limbs)
        return next(unused, next(iter(self.lost_limbs), 0))

    def _use_spare(self, spare: int, lost: LostLimb) -> None:
        self.lost_limbs.pop(spare, None)
        self.lost_limbs[spare] = lost
        limbs.shape_spare(self.spares[spare], pattern(lost.rig, self._trimmed), lost.limb)

    def _recount(self) -> None:
        self.worn = np.flatnonzero(self.serials)
        idle = [puppet.id for puppet, rig in zip(self.puppets, self.rigs, strict=True) if rig is None]
        idle += [spare.id for index, spare in enumerate(self.spares) if index not in self.lost_limbs]
        self.parked = np.array(idle, np.int64)
        self.is_parked[:] = np.isin(range(self.model.ntree), idle)
        self.attachments.release((self.serials != 0)[:, None] & (self.missing == 0))
        if not self.can_sleep:
            self._parked_dofs = np.flatnonzero(np.isin(self.model.dof_treeid, idle))
            self._parked_qpos = np.flatnonzero(np.isin(qpos_trees(self.model), idle))
