"""Limp bodies and loose limbs fall asleep where they lie. Awake, MuJoCo's soft contacts would let them creep."""

import mujoco
import numpy as np

from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.host.settings import COLLAPSE_S
from lodur.jit import Array, bind, entry, kernel
from lodur.jit.signatures import Floats1, FloatView2, Int32s1, Ints1
from lodur.mujoco.cast import Cast
from lodur.mujoco.trees import READY_TO_SLEEP

_ALLOWED, _NEVER = int(mujoco.mjtSleepPolicy.mjSLEEP_ALLOWED), int(mujoco.mjtSleepPolicy.mjSLEEP_NEVER)


class Rest:
    def __init__(self, cast: Cast, strengths: np.ndarray) -> None:
        self._cast = cast
        self.limp_s = np.zeros(cast.slots)
        trees = np.array([puppet.id for puppet in cast.puppets], np.int64)
        arguments = (cast.serials, trees, cast.model.tree_sleep_policy, self.limp_s)
        self.update = bind(_allow_sleep, *arguments, strengths)
        """Takes the frame's length."""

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
    serials: Ints1, trees: Ints1, policies: Int32s1, limp_s: Floats1, strengths: FloatView2, dt: float
) -> None:
    for slot in range(len(serials)):
        is_limp = serials[slot] != 0 and _is_limp(strengths[slot])
        limp_s[slot] = min(limp_s[slot] + dt, COLLAPSE_S) if is_limp else 0.0
        policies[trees[slot]] = _ALLOWED if not serials[slot] or limp_s[slot] == COLLAPSE_S else _NEVER


@kernel
def _is_limp(strengths: Array) -> bool:
    for muscle in range(MUSCLE_COUNT):  # noqa: SIM110 (a kernel has no generators)
        if strengths[muscle] > 0.0:
            return False
    return True
