"""The puppets and the loose limbs that a stage has in the scene."""

from itertools import count

import numpy as np

from lodur.body import Rig
from lodur.core.model.anatomy import LIMB_MUSCLE, LIMB_ROOT, LIMBS, MUSCLES_PER_LIMB
from lodur.host.limbs import LIMB_BODIES, LostLimb, cut_short, spare_count
from lodur.physx.engine import sapien
from lodur.physx.mannequin import Mannequin
from lodur.physx.motion import JOINTS, set_state, state_of
from lodur.physx.puppet import Puppet

# PhysX takes the mean of two frictions. With more, a body that falls on its own leg stays stuck on it.
LOOSE_FRICTION = 0.0
FIRST_FAMILY = 0x8000  # SAPIEN's collision ids from here up are Lodur's


class LooseLimb(Mannequin):
    def __init__(self, lost: LostLimb, family: int) -> None:
        top, *rest = lost.rig.segments[LIMB_ROOT[lost.limb] :][:LIMB_BODIES]
        radius, half_length, _ = top.shape.size
        half_length, centre_z = cut_short(radius, half_length, top.shape.centre[2])
        top = top._replace(shape=top.shape._replace(size=(radius, half_length, 0.0), centre=(0.0, 0.0, centre_z)))
        super().__init__(lost.rig, [top, *rest], f"lodur/loose/{LIMBS[lost.limb]}", family, LOOSE_FRICTION)
        self.lost, self.family = lost, family


class Cast:
    def __init__(self, scene: sapien.Scene, capacity: int) -> None:
        self._scene, self._capacity = scene, capacity
        self.puppets: dict[int, Puppet] = {}  # by slot
        self.limbs: list[LooseLimb] = []  # oldest first

    @property
    def worn(self) -> np.ndarray:
        """The slots in use."""
        return np.array(sorted(self.puppets), np.int64)

    def everyone(self) -> list[Mannequin]:
        return [*(self.puppets[slot] for slot in sorted(self.puppets)), *self.limbs]

    def take_roll(self) -> None:
        """The game may take a loose limb out of the scene, but a puppet only by removing its character."""
        for loose in [each for each in self.limbs if not each.is_in_scene()]:
            self.remove_limb(loose)
        for puppet in self.puppets.values():
            if not puppet.is_in_scene():
                name = puppet.articulation.name
                raise ValueError(f"The puppet {name} has left the scene. Remove its character from the crowd as well.")

    def dress(self, slot: int, serial: int, rig: Rig, missing: np.ndarray) -> Puppet:
        puppet = self.puppets[slot] = Puppet(rig, f"lodur/{slot}", FIRST_FAMILY + slot, serial)
        puppet.lose(missing)
        puppet.add_to(self._scene)
        return puppet

    def undress(self, slot: int) -> None:
        self.puppets.pop(slot).remove()

    def match_limbs(self, slot: int, missing: np.ndarray) -> None:
        """Cut off what the character has lost, and put back what has been healed."""
        puppet = self.puppets[slot]
        for limb in np.flatnonzero(missing[LIMB_ROOT] > puppet.missing[LIMB_ROOT]).tolist():
            self._cut(puppet, limb)
        for loose in list(self.limbs):
            if loose.lost.owner == puppet.serial and not missing[LIMB_ROOT[loose.lost.limb]]:
                self.remove_limb(loose)
        self.set_missing(puppet, missing)

    def set_missing(self, puppet: Puppet, missing: np.ndarray) -> None:
        is_healed = (missing < puppet.missing).any()
        puppet.lose(missing)
        if is_healed:
            puppet.enter_again(self._scene)
        puppet.wake()

    def add_limb(self, lost: LostLimb) -> LooseLimb:
        if len(self.limbs) == spare_count(self._capacity):
            self.remove_limb(self.limbs[0])
        taken = {each.family for each in self.limbs}
        loose = LooseLimb(lost, next(each for each in count(FIRST_FAMILY + self._capacity) if each not in taken))
        loose.add_to(self._scene)
        self.limbs.append(loose)
        return loose

    def remove_limb(self, loose: LooseLimb) -> None:
        self.limbs.remove(loose)
        loose.remove()

    def clear_limbs(self) -> None:
        while self.limbs:
            self.remove_limb(self.limbs[0])

    def _cut(self, puppet: Puppet, limb: int) -> None:
        """The loose limb takes the pose and the speed of the one on the body."""
        loose, top = self.add_limb(LostLimb(puppet.serial, puppet.rig, limb)), puppet.regions[LIMB_ROOT[limb]]
        lower = puppet.dofs[LIMB_MUSCLE[limb] :][MUSCLES_PER_LIMB - len(loose.dofs) : MUSCLES_PER_LIMB]
        joints = state_of(puppet.articulation)[JOINTS:].reshape(2, -1)[:, lower]
        set_state(loose.articulation, np.r_[state_of(top), joints.ravel()])
