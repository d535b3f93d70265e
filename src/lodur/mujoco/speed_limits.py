"""Keeps fast puppets and loose limbs within what MuJoCo can step."""

import mujoco
import numpy as np

from lodur.core.maths.vectors import add, cross, dot, length, load, load_quaternion, rotate, scale, store, subtract
from lodur.host.sensing.geometry import PUPPET_RADIUS_M, column
from lodur.jit import bind, entry, kernel
from lodur.jit.signatures import Floats1, Floats2, Ints2
from lodur.mujoco.cast import Cast
from lodur.mujoco.sensing.landings import is_soft

# The integrator gains energy on a spinning chain, and runs away past this turn in a step: 25 rad/s at 1/180 s.
MOST_TURN_RAD = 0.14
UNSWEPT_SPEED = 7.0  # any faster, and a limb can sink through a thin floor before its contact stops it
_SPECULATIVE = int(mujoco.mjtEnableBit.mjENBL_SPECULATIVE)


class SpeedLimits:
    def __init__(self, cast: Cast, level: mujoco.MjModel) -> None:
        data, self._options, self._level_sweeps = cast.data, cast.model.opt, bool(level.opt.enableflags & _SPECULATIVE)
        model, count = cast.model, level.ngeom
        geoms = (data.geom_xpos[:count], data.geom_xmat[:count], model.geom_rbound[:count], model.geom_solref[:count])
        roots = np.array([(tree.span.body.start, tree.span.qpos.start, tree.span.dof.start) for tree in cast.trees])
        state = (data.qpos, data.qvel, data.xpos, data.subtree_com)
        self._limit = bind(_limit, roots.astype(np.int64), *state, *geoms)
        self.sweep(False)

    def apply(self, dt: float) -> None:
        """Call this before each frame's steps."""
        if self._limit(MOST_TURN_RAD / self._options.timestep, dt) != self.is_sweeping:
            self.sweep(not self.is_sweeping)

    def sweep(self, is_on: bool) -> None:
        """MuJoCo's speculative contacts slow every step, so they are on only while they are needed."""
        self.is_sweeping = is_on
        others = self._options.enableflags & ~_SPECULATIVE
        self._options.enableflags = others | _SPECULATIVE if is_on or self._level_sweeps else others


@entry
def _limit(
    roots: Ints2, qpos: Floats1, qvel: Floats1, xpos: Floats2, centres: Floats2, geom_xpos: Floats2,
    geom_xmat: Floats2, radii: Floats1, solref: Floats2, most_spin: float, dt: float,
) -> bool:  # fmt: skip
    _limit_spin(roots, qpos, qvel, xpos, centres, most_spin)
    return _needs_sweep(roots, qpos, qvel, geom_xpos, geom_xmat, radii, solref, dt)


@kernel
def _limit_spin(roots: Ints2, qpos: Floats1, qvel: Floats1, xpos: Floats2, centres: Floats2, most: float) -> None:
    for tree in range(len(roots)):
        body, pose, speed = roots[tree, 0], qpos[roots[tree, 1] :], qvel[roots[tree, 2] :]
        spin = load(speed[3:])
        if length(spin) > most:
            kept = scale(spin, most / length(spin))
            store(speed[3:], kept)
            # The root lies off the centre of mass, whose flight must not change.
            lost_world = rotate(load_quaternion(pose[3:]), subtract(spin, kept))
            store(speed, add(load(speed), cross(lost_world, subtract(load(centres[body]), load(xpos[body])))))


@kernel
def _needs_sweep(
    roots: Ints2, qpos: Floats1, qvel: Floats1, centres: Floats2, matrices: Floats2, radii: Floats1, solref: Floats2,
    dt: float,
) -> bool:  # fmt: skip
    """Whether anything is fast. A speculative contact stops it at once, so none is wanted near a soft geom."""
    is_any_fast = False
    for tree in range(len(roots)):
        speed = length(load(qvel[roots[tree, 2] :]))
        if speed > UNSWEPT_SPEED:
            is_any_fast = True
            for geom in range(len(radii)):
                if is_soft(solref[geom]):
                    offset = subtract(load(qpos[roots[tree, 1] :]), load(centres[geom]))
                    gap = length(offset) - radii[geom] if radii[geom] else dot(offset, column(matrices[geom], 2))
                    if gap < PUPPET_RADIUS_M + speed * dt:
                        return False
    return is_any_fast
