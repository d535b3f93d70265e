"""Lets the Euler integrator step stiff muscles, and uses `implicitfast` while a thing tumbles or a fluid drags.

An implicit damper is an explicit one plus an armature of its damping times the step. With that armature in the model,
the contacts are solved against it. `implicitfast` adds it only afterwards, which makes a planted foot slide.
"""

import mujoco
import numpy as np

from lodur.core.maths.vectors import TINY, cross, length, load, load_quaternion, unrotate
from lodur.jit import bind, entry
from lodur.jit.signatures import Floats1, Floats2, Ints2

# Of a free body's axis of spin, in a step. Under Euler its energy grows by the square of this, and at last runs away.
MOST_WOBBLE_RAD = 0.04
# A muscle at its limit has less armature, and may leave its limit before the next frame. It is stable only with over
# half, so in a frame of more than two steps it keeps this share.
STABLE_SHARE, SHORT_FRAME_STEPS = 0.6, 2.5
_EULER, _IMPLICIT_FAST = int(mujoco.mjtIntegrator.mjINT_EULER), int(mujoco.mjtIntegrator.mjINT_IMPLICITFAST)


class Integrator:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, level: mujoco.MjModel) -> None:
        self._options, self._is_handed_over = model.opt, False
        self.is_frame_long = False
        free = level.jnt_type == int(mujoco.mjtJoint.mjJNT_FREE)
        things = np.c_[level.jnt_bodyid[free], level.jnt_dofadr[free]].astype(np.int64)
        self._wobble_rad_s = bind(_fastest_wobble, things, model.body_inertia, model.body_iquat, data.qvel)

    def choose(self, dt: float) -> tuple[float, float]:
        """Call this before each frame's steps, or with a `dt` of 0 for the same frame again.

        Returns the armature that a muscle needs for each unit of damping, and the least share of that to keep.
        """
        options = self._options
        if not self._is_handed_over and options.integrator != _EULER:
            return 0.0, 0.0
        step_s: float = options.timestep
        if dt:
            self.is_frame_long = dt > SHORT_FRAME_STEPS * step_s
        is_needed = bool(options.density or options.viscosity or self._wobble_rad_s() * step_s > MOST_WOBBLE_RAD)
        if is_needed != self._is_handed_over:
            self._hand_over(is_needed)
        return 0.0 if is_needed else step_s, STABLE_SHARE * self.is_frame_long

    def take_back(self) -> None:
        """Leave the model with the integrator that it was compiled with."""
        if self._is_handed_over:
            self._hand_over(False)

    def _hand_over(self, is_implicit: bool) -> None:
        self._is_handed_over, self._options.integrator = is_implicit, _IMPLICIT_FAST if is_implicit else _EULER


@entry
def _fastest_wobble(things: Ints2, inertias: Floats2, inertial_frames: Floats2, qvel: Floats1) -> float:
    """How fast the gyroscopic torque turns any thing's axis of spin. A rolling ball or wheel has none."""
    fastest = 0.0
    for thing in range(len(things)):
        body, dof = things[thing, 0], things[thing, 1]
        spin = unrotate(load_quaternion(inertial_frames[body]), load(qvel[dof + 3 :]))
        x, y, z = load(inertias[body])
        torque = cross(spin, (x * spin[0], y * spin[1], z * spin[2]))
        change = torque[0] / (x + TINY), torque[1] / (y + TINY), torque[2] / (z + TINY)
        fastest = max(fastest, length(change) / (length(spin) + TINY))
    return fastest
