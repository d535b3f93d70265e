"""Lets the Euler integrator step stiff muscles, and uses `implicitfast` while a thing spins or a fluid drags.

An implicit damper is an explicit one plus an armature of its damping times the step. With that armature in the model,
the contacts are solved against it. `implicitfast` adds it only afterwards, which makes a planted foot slide.
"""

import mujoco
import numpy as np

from lodur.core.maths.vectors import TINY, length, load, scale, store
from lodur.jit import bind, entry
from lodur.jit.signatures import Floats1, Floats2, Int32s1, Ints2, UBytes1

# A thing's turn in a step. Under Euler the energy of its spin grows by up to the square of this, and at last runs away.
MOST_TURN_RAD = 0.08
FASTEST_TURN_RAD = 0.25  # past this, one that is held or tied runs away under `implicitfast` too
# A muscle at its limit has less armature, and may leave its limit before the next frame. It is stable only with over
# half, so in a frame of three steps or more it keeps this share.
STABLE_SHARE, LONG_FRAME_STEPS = 0.6, 2.5
_EULER, _IMPLICIT_FAST = int(mujoco.mjtIntegrator.mjINT_EULER), int(mujoco.mjtIntegrator.mjINT_IMPLICITFAST)
_BODY = int(mujoco.mjtObj.mjOBJ_BODY)


class Integrator:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, level: mujoco.MjModel) -> None:
        self._options, self._is_handed_over = model.opt, False
        self.is_frame_long = False
        ties = data.eq_active.view(np.uint8), model.eq_objtype, model.eq_obj1id, model.eq_obj2id
        self._limit_spins = bind(_limit_spins, _spinners(level), model.body_inertia, *ties, data.qvel)

    def choose(self, dt: float) -> tuple[float, float]:
        """Call this before each frame's steps, or with a `dt` of 0 for the same frame again.

        Returns the armature that a muscle needs for each unit of damping, and the least share of that to keep.
        """
        self.take_back()
        self.hand_over_if_needed()
        step_s: float = self._options.timestep
        if dt:
            self.is_frame_long = dt > LONG_FRAME_STEPS * step_s
        return (step_s, STABLE_SHARE * self.is_frame_long) if self._options.integrator == _EULER else (0.0, 0.0)

    def hand_over_if_needed(self) -> None:
        options = self._options
        if options.integrator != _EULER and not self._is_handed_over:
            return
        turn_rad = self._limit_spins(FASTEST_TURN_RAD / options.timestep) * options.timestep
        if turn_rad > MOST_TURN_RAD or options.density or options.viscosity:
            options.integrator, self._is_handed_over = _IMPLICIT_FAST, True

    def take_back(self) -> None:
        """Undo a hand-over, unless the game has since chosen yet another integrator."""
        if self._is_handed_over and self._options.integrator == _IMPLICIT_FAST:
            self._options.integrator = _EULER
        self._is_handed_over = False


def _spinners(level: mujoco.MjModel) -> np.ndarray:
    """For each free or ball joint: its first angular dof, and its body if that alone gives the inertia, or else -1."""
    is_free = level.jnt_type == int(mujoco.mjtJoint.mjJNT_FREE)
    is_alone = is_free & ~np.isin(level.jnt_bodyid, level.body_parentid)
    rows = np.c_[level.jnt_dofadr + 3 * is_free, np.where(is_alone, level.jnt_bodyid, -1)]
    return np.array(rows[is_free | (level.jnt_type == int(mujoco.mjtJoint.mjJNT_BALL))], np.int64)


@entry
def _limit_spins(
    spinners: Ints2, inertias: Floats2, are_active: UBytes1, end_kinds: Int32s1, firsts: Int32s1, seconds: Int32s1,
    qvel: Floats1, most_rad_s: float,
) -> float:  # fmt: skip
    """Returns the fastest. A spin counts by how unequal its inertias are: a ball or a cube cannot run away.

    One that an equality ties can, since it then turns about another point.
    """
    fastest = 0.0
    for index in range(len(spinners)):
        dof, body, inequality = spinners[index, 0], spinners[index, 1], 1.0
        if body >= 0:
            x, y, z = load(inertias[body])
            inequality -= min(x, y, z) / (max(x, y, z) + TINY)
        for tie in range(len(are_active) if length(load(qvel[dof:])) > most_rad_s else 0):
            if are_active[tie] and end_kinds[tie] == _BODY and (body in (firsts[tie], seconds[tie])):
                inequality = 1.0
        spin = inequality * length(load(qvel[dof:]))
        if spin > 1.000001 * most_rad_s:  # a spin at the limit is left alone, so that a restore changes no bit
            store(qvel[dof:], scale(load(qvel[dof:]), most_rad_s / spin))
        fastest = max(fastest, spin)
    return fastest
