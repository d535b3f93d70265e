"""Limp bodies and loose limbs fall asleep where they lie. Awake, MuJoCo's soft contacts would let them creep."""

import mujoco
import numpy as np

from lodur.core.maths.vectors import length, load
from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.host.settings import COLLAPSE_S
from lodur.jit import Array, bind, entry, kernel
from lodur.jit.signatures import Floats1, FloatView2, Int32s1, Ints1
from lodur.mujoco.cast import Cast
from lodur.mujoco.trees import READY_TO_SLEEP

LEAST_SUPPORT = 0.1  # of a tree's weight

_ALLOWED, _NEVER, _AUTO_NEVER = (
    int(getattr(mujoco.mjtSleepPolicy, f"mjSLEEP_{name}")) for name in ("ALLOWED", "NEVER", "AUTO_NEVER")
)


class Rest:
    """MuJoCo puts any island to sleep that has been slow for ten steps, even in the step in which it loses its support.

    So a tree is allowed to sleep only while something bears its weight, and the rest of its island could sleep too.
    """

    def __init__(self, cast: Cast, strengths: np.ndarray) -> None:
        self._cast, model, data = cast, cast.model, cast.data
        self.limp_s = np.zeros(cast.slots)
        self.is_supported = np.zeros(len(cast.trees), np.int64)
        self._is_watching = False
        trees, is_limp = np.array([tree.id for tree in cast.trees], np.int64), np.zeros(len(cast.trees), np.int64)
        shared = (trees, is_limp, self.is_supported, model.tree_sleep_policy, data.tree_asleep)
        self._allow_sleep = bind(_allow_sleep, *shared, cast.is_parked, self.limp_s, strengths)
        dofs = (model.tree_dofadr, model.tree_dofnum, model.dof_length, data.qvel, data.qfrc_constraint)
        weights = (model.tree_bodyadr, model.body_subtreemass, model.opt.gravity)
        self._find_support = bind(_find_support, *shared, *dofs, *weights, *np.zeros((2, model.ntree), np.int64))

    def update(self, dt: float) -> None:
        """Set each tree's sleep policy for a frame of this length."""
        self._is_watching = self._allow_sleep(dt)

    def observe(self) -> None:
        """Call this after the physics has been stepped."""
        if self._is_watching and self._cast.data.nisland:
            self._find_support(self._cast.data.tree_island, self._cast.model.opt.sleep_tolerance)
        elif self._is_watching:
            self.is_supported[:] = 0

    def describe(self) -> list[int]:
        """MuJoCo's record of who sleeps, which its own saved state leaves out."""
        return sleepers(self._cast.data.tree_asleep, self._cast.parked)

    def wake_all(self) -> None:
        model, data = self._cast.model, self._cast.data
        is_sleeper = data.tree_asleep >= 0
        is_sleeper[self._cast.parked] = False
        data.qvel[model.tree_dofadr[is_sleeper]] = 1.0
        mujoco.mj_kinematics(model, data)

    def resume(self, described: list[int]) -> None:
        """Put the same trees back to sleep. This takes a step, so the caller must set the state again."""
        data, then = self._cast.data, np.array(described)
        if (then >= 0).any():
            self._cast.model.tree_sleep_policy[then >= 0] = _ALLOWED
            data.tree_asleep[then >= 0] = READY_TO_SLEEP
            mujoco.mj_step(self._cast.model, data)
        agrees = (then >= 0) == (data.tree_asleep >= 0)
        agrees[self._cast.parked] = False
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
    limp_s: Floats1, strengths: FloatView2, dt: float,
) -> bool:  # fmt: skip
    """Returns whether any tree is limp and awake. Puppets come first in `trees`, and then spare limbs."""
    is_any_settling = False
    for index in range(len(trees)):
        tree = trees[index]
        is_limp[index] = True
        if index < len(limp_s):
            is_slack = not is_parked[tree] and _is_limp(strengths[index])
            limp_s[index] = min(limp_s[index] + dt, COLLAPSE_S) if is_slack else 0.0
            is_limp[index] = limp_s[index] == COLLAPSE_S
        is_settling = asleep[tree] < 0 and not is_parked[tree] and (is_limp[index] or limp_s[index] > 0.0)
        is_any_settling |= is_settling
        may_sleep = is_parked[tree] or (is_limp[index] and (asleep[tree] >= 0 or is_supported[index]))
        policies[tree] = _ALLOWED if may_sleep else _NEVER
    return bool(is_any_settling)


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


@kernel
def _is_limp(strengths: Array) -> bool:
    for muscle in range(MUSCLE_COUNT):  # noqa: SIM110 (a kernel has no generators)
        if strengths[muscle] > 0.0:
            return False
    return True
