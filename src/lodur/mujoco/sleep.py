"""Puts limp bodies and loose limbs to sleep where they lie. Awake, MuJoCo's soft contacts would let them creep."""

import mujoco
import numpy as np

from lodur.core.maths.vectors import length, load
from lodur.jit import bind, entry
from lodur.jit.signatures import Floats1, Int32s1, Ints1
from lodur.mujoco.reserve import Reserve
from lodur.mujoco.trees import READY_TO_SLEEP

LEAST_SUPPORT = 0.1  # of a tree's weight

_ALLOWED, _NEVER, _AUTO_NEVER = (
    int(getattr(mujoco.mjtSleepPolicy, f"mjSLEEP_{name}")) for name in ("ALLOWED", "NEVER", "AUTO_NEVER")
)


class Sleep:
    """MuJoCo puts any island to sleep that has been slow for ten steps, even in the step in which it loses its support.

    So a tree is allowed to sleep only while something bears its weight, and the rest of its island could sleep too.
    """

    def __init__(self, reserve: Reserve) -> None:
        self._reserve, model, data = reserve, reserve.model, reserve.data
        self.is_supported = np.zeros(len(reserve.trees), np.int64)
        self._is_watching = False
        trees = np.array([tree.id for tree in reserve.trees], np.int64)
        shared = (trees, np.zeros(len(trees), np.int64), self.is_supported, model.tree_sleep_policy, data.tree_asleep)
        self._allow_sleep = bind(_allow_sleep, *shared, reserve.is_parked, reserve.grips.passing)
        dofs = (model.tree_dofadr, model.tree_dofnum, model.dof_length, data.qvel, data.qfrc_constraint)
        weights = (model.tree_bodyadr, model.body_subtreemass, model.opt.gravity)
        self._find_support = bind(_find_support, *shared, *dofs, *weights, *np.zeros((2, model.ntree), np.int64))

    def update(self, may_sleep: np.ndarray, is_any_limp: bool) -> None:
        """Set each tree's sleep policy for a frame, and keep the parked ones still."""
        has_loose_limb_awake, has_parked_awake = self._allow_sleep(may_sleep)
        self._is_watching = is_any_limp or has_loose_limb_awake
        if not self._reserve.can_sleep:
            self._reserve.hold_parked()
        elif has_parked_awake:
            self._reserve.repark()

    def observe(self) -> None:
        """Call this after the physics has been stepped."""
        if self._is_watching and self._reserve.data.nisland:
            self._find_support(self._reserve.data.tree_island, self._reserve.model.opt.sleep_tolerance)
        elif self._is_watching:
            self.is_supported[:] = 0

    def describe(self) -> list[int]:
        """MuJoCo's record of who sleeps, which its own saved state leaves out."""
        return sleepers(self._reserve.data.tree_asleep, self._reserve.parked)

    def wake_all(self) -> None:
        model, data = self._reserve.model, self._reserve.data
        is_sleeper = data.tree_asleep >= 0
        is_sleeper[self._reserve.parked] = False
        data.qvel[model.tree_dofadr[is_sleeper]] = 1.0
        mujoco.mj_kinematics(model, data)

    def resume(self, described: list[int]) -> None:
        """Put the same trees back to sleep. This takes a step, so the caller must set the state again."""
        data, then = self._reserve.data, np.array(described)
        if (then >= 0).any():
            self._reserve.model.tree_sleep_policy[then >= 0] = _ALLOWED
            data.tree_asleep[then >= 0] = READY_TO_SLEEP
            # With no contacts, no body that is awake can keep a sleeper from sleeping.
            option, flags = self._reserve.model.opt, self._reserve.model.opt.disableflags
            option.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
            mujoco.mj_step(self._reserve.model, data)
            option.disableflags = flags
        agrees = (then >= 0) == (data.tree_asleep >= 0)
        agrees[self._reserve.parked] = False
        if not agrees[then >= 0].all():
            agrees &= then < 0  # sleepers are linked in rings, which must not be left half written
        data.tree_asleep[agrees] = then[agrees]


def sleepers(tree_asleep: np.ndarray, parked: np.ndarray) -> list[int]:
    """Each sleeper names the next of its ring. Parked trees are left out, with any ring that one has just left."""
    asleep: list[int] = tree_asleep.tolist()
    for tree in parked.tolist():
        while tree >= 0:
            asleep[tree], tree = READY_TO_SLEEP, asleep[tree]
    return asleep


@entry
def _allow_sleep(
    trees: Ints1, is_limp: Ints1, is_supported: Ints1, policies: Int32s1, asleep: Int32s1, is_parked: Ints1,
    passing: Ints1, may_sleep: Ints1,
) -> tuple[bool, bool]:  # fmt: skip
    """Returns whether any loose limb is awake, and whether any parked tree is. `trees` has the puppets first."""
    slots = len(passing) // 2
    has_loose_limb_awake = has_parked_awake = False
    for index in range(len(trees)):
        tree = trees[index]
        # A hand inside what it has dropped stays awake: MuJoCo fails on waking one of two sleepers that overlap.
        is_limp[index] = index >= slots or (may_sleep[index] and not (passing[2 * index] or passing[2 * index + 1]))
        has_loose_limb_awake |= index >= slots and asleep[tree] < 0 and not is_parked[tree]
        has_parked_awake |= is_parked[tree] != 0 and asleep[tree] < READY_TO_SLEEP
        is_allowed = is_parked[tree] or (is_limp[index] and (asleep[tree] >= 0 or is_supported[index]))
        policies[tree] = _ALLOWED if is_allowed else _NEVER
    return bool(has_loose_limb_awake), bool(has_parked_awake)


@entry
def _find_support(
    trees: Ints1, is_limp: Ints1, is_supported: Ints1, policies: Int32s1, asleep: Int32s1, first_dofs: Int32s1,
    dof_counts: Int32s1, dof_lengths: Floats1, qvel: Floats1, forces: Floats1, roots: Int32s1, masses: Floats1,
    gravity: Floats1, is_restless: Ints1, restless_in_island: Ints1, islands: Int32s1, tolerance: float,
) -> None:  # fmt: skip
    for tree in range(len(policies)):
        is_restless[tree] = policies[tree] == _NEVER or policies[tree] == _AUTO_NEVER
        restless_in_island[tree] = 0
    for index in range(len(trees)):
        is_restless[trees[index]] = not is_limp[index]
    for tree in range(len(policies)):
        if islands[tree] >= 0:
            for dof in range(first_dofs[tree], first_dofs[tree] + dof_counts[tree]):
                is_restless[tree] |= abs(qvel[dof]) * dof_lengths[dof] >= tolerance
            restless_in_island[islands[tree]] += is_restless[tree]
    for index in range(len(trees)):
        tree = trees[index]
        is_borne = length(load(forces[first_dofs[tree] :])) >= LEAST_SUPPORT * masses[roots[tree]] * length(
            load(gravity)
        )
        is_in_contact = asleep[tree] < 0 and islands[tree] >= 0
        is_supported[index] = is_in_contact and is_borne and restless_in_island[islands[tree]] == is_restless[tree]
