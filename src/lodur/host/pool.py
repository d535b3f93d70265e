"""Keeps an engine's puppets and loose limbs in step with the crowd's characters."""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from lodur.api.crowd import Crowd
from lodur.body import Rig
from lodur.common import checks
from lodur.core.model.anatomy import LIMB_ROOT, LIMBS, MUSCLE_COUNT, REGION_COUNT
from lodur.core.state.ranges import MOST_COUNTED
from lodur.host.engine import Engine
from lodur.host.limbs import limb_regions, spare_count
from lodur.host.sleep import COLLAPSE_S
from lodur.jit import bind, entry
from lodur.jit.signatures import Ints1, Ints2, IntView1, IntView2


class LooseLimb(NamedTuple):
    owner: int  # a character's serial
    rig: Rig
    limb: int


class SavedPuppet(NamedTuple):
    serial: int
    rig: Rig
    missing: np.ndarray
    limp_s: float


class SavedPool(NamedTuple):
    puppets: dict[int, SavedPuppet]
    loose_limbs: dict[int, LooseLimb]


class PuppetPool:
    def __init__(self, engine: Engine, crowd: Crowd) -> None:
        self._engine, self._crowd = engine, crowd
        self.before_removal: Callable[[int], None] = lambda slot: None
        self.rigs: dict[int, Rig] = {}  # by slot
        self.loose_limbs: dict[int, LooseLimb] = {}  # by id, oldest first
        self.active_slots = np.zeros(0, np.int64)
        self.articulations: list[int] = []  # the active slots, then the loose limbs' ids
        self.serials = np.zeros(crowd.capacity, np.int64)  # of the character that each puppet is bound to
        self.limits_nm = np.ones((crowd.capacity, MUSCLE_COUNT, 2))
        self.limp_s = np.zeros(crowd.capacity)
        self._missing = np.zeros((crowd.capacity, REGION_COUNT), np.int64)
        self.differs = bind(_differs, crowd.serials, crowd.missing, self.serials, self._missing)
        """Takes `active_slots`. True if a character has been removed, or has lost or regained a limb."""

    def bind(self, slot: int, serial: int, rig: Rig, missing: np.ndarray) -> None:
        self._engine.add_puppet(slot, rig, missing.copy())
        self.rigs[slot], self.serials[slot], self._missing[slot], self.limp_s[slot] = rig, serial, missing, 0.0
        self.limits_nm[slot] = [joint.torque_nm for joint in rig.joints]
        self._recount()

    def remove(self, articulation: int) -> None:
        if articulation in self.rigs:
            self.before_removal(articulation)
        self._engine.remove(articulation)
        if self.loose_limbs.pop(articulation, None) is None:
            del self.rigs[articulation]
            self.serials[articulation] = 0
        self._recount()

    def is_bound(self, slot: int) -> bool:
        """Whether the slot has a puppet, and its character is still in the crowd."""
        return slot in self.rigs and bool(self.serials[slot] == self._crowd.serials[slot])

    def remove_unbound(self) -> None:
        for slot in self.active_slots.tolist():
            if not self.is_bound(slot):
                self.remove(slot)

    def add_loose_limb(self, loose: LooseLimb) -> int:
        """Returns its id. Its state is the caller's to set."""
        self._add_loose_limb(limb_id := self._free_limb_id(), loose, None)
        return limb_id

    def clear_loose_limbs(self) -> None:
        for limb_id in list(self.loose_limbs):
            self.remove(limb_id)

    def match_limbs(self) -> None:
        """Cut off the limbs that characters have lost, and take back those that have been healed."""
        slots = self.active_slots
        for slot in slots[(self._crowd.missing[slots] != self._missing[slots]).any(axis=1)].tolist():
            missing, serial = self._crowd.missing[slot], int(self.serials[slot])
            for limb in np.flatnonzero(missing[LIMB_ROOT] > self._missing[slot, LIMB_ROOT]).tolist():
                self._add_loose_limb(self._free_limb_id(), LooseLimb(serial, self.rigs[slot], limb), slot)
            for limb_id, loose in list(self.loose_limbs.items()):
                if loose.owner == serial and not missing[LIMB_ROOT[loose.limb]]:
                    self.remove(limb_id)
            self._set_missing(slot, missing)

    def snapshot(self) -> dict[str, Any]:
        puppets = [
            [slot, int(self.serials[slot]), rig.height, rig.weight, self._missing[slot].tolist(), self.limp_s[slot]]
            for slot, rig in sorted(self.rigs.items())
        ]
        limbs = [[key, owner, rig.height, rig.weight, limb] for key, (owner, rig, limb) in self.loose_limbs.items()]
        return {"puppets": puppets, "loose_limbs": limbs}

    def checked(self, facts: dict[str, Any]) -> SavedPool:
        """Call this under `refusing_damage`."""
        saved, capacity = SavedPool({}, {}), self._crowd.capacity
        for slot, serial, height, weight, missing, limp_s in facts["puppets"]:
            flags = np.array([checks.whole_number("missing", each, 0, 1) for each in missing], np.int64)
            if len(flags) != REGION_COUNT:
                raise ValueError("a puppet has the wrong number of regions")
            saved.puppets[checks.whole_number("A puppet's slot", slot, 0, capacity - 1)] = SavedPuppet(
                checks.whole_number("A puppet's serial", serial, 1, MOST_COUNTED),
                Rig(height, checks.number("weight", weight)),
                flags,
                checks.number("limp_s", limp_s, 0, COLLAPSE_S),
            )
        for limb_id, owner, height, weight, limb in facts["loose_limbs"]:
            checks.whole_number("A loose limb's id", limb_id, capacity, capacity + spare_count(capacity) - 1)
            saved.loose_limbs[limb_id] = LooseLimb(
                checks.whole_number("A loose limb's owner", owner, 1, MOST_COUNTED),
                Rig(height, checks.number("weight", weight)),
                checks.whole_number("A loose limb's kind", limb, 0, len(LIMBS) - 1),
            )
        return saved

    def restore(self, saved: SavedPool) -> None:
        """Puppets that are still there are kept, and with them whatever the game has attached."""
        for slot, rig in list(self.rigs.items()):
            if (self.serials[slot], rig) != saved.puppets.get(slot, ())[:2]:
                self.remove(slot)
        for slot, (serial, rig, missing, limp_s) in saved.puppets.items():
            if slot not in self.rigs:
                self.bind(slot, serial, rig, missing)
            elif (missing != self._missing[slot]).any():
                self._set_missing(slot, missing)
            self.limp_s[slot] = limp_s
        if list(self.loose_limbs.items()) != list(saved.loose_limbs.items()):
            self.clear_loose_limbs()
            for limb_id, loose in saved.loose_limbs.items():
                self._add_loose_limb(limb_id, loose, None)

    def _set_missing(self, slot: int, missing: np.ndarray) -> None:
        self._engine.set_missing(slot, missing.copy())
        self._missing[slot], self.limp_s[slot] = missing, 0.0

    def _free_limb_id(self) -> int:
        if len(self.loose_limbs) >= spare_count(self._engine.reserved_slots()):
            self.remove(next(iter(self.loose_limbs)))
        return next(each for each in count(self._crowd.capacity) if each not in self.loose_limbs)

    def _add_loose_limb(self, limb_id: int, loose: LooseLimb, slot: int | None) -> None:
        self._engine.add_loose_limb(limb_id, loose.rig, limb_regions(loose.limb), slot)
        self.loose_limbs[limb_id] = loose
        self._recount()

    def _recount(self) -> None:
        self.active_slots = np.flatnonzero(self.serials)
        self.articulations = [*self.active_slots.tolist(), *self.loose_limbs]


@entry
def _differs(serials: IntView1, missing: IntView2, bound_serials: Ints1, bound_missing: Ints2, slots: Ints1) -> bool:
    differences = 0
    for index in range(len(slots)):
        slot = slots[index]
        differences += serials[slot] != bound_serials[slot]
        for root in LIMB_ROOT:
            differences += missing[slot, root] != bound_missing[slot, root]
    return differences > 0
