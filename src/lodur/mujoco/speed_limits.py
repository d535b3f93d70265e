"""Keeps fast puppets and loose limbs within what MuJoCo can step."""

from typing import Literal

import mujoco
import numpy as np

from lodur.core.maths.vectors import add, clamp, cross, length, load, load_quaternion, rotate, scale, store, subtract
from lodur.host.sensing.landings import FIRM_S
from lodur.host.shapes import PUPPET_RADIUS_M, toward_shape
from lodur.jit import bind, entry
from lodur.jit.signatures import Floats1, Floats2, Int32s1, Ints1, Ints2
from lodur.mujoco.rays import solid_hits
from lodur.mujoco.reserve import Reserve
from lodur.mujoco.softness import contact_time_s

# The integrator gains energy on a rotating chain, and runs away past this turn in a step: 17 rad/s at 1/120 s.
MOST_TURN_RAD = 0.14
MOST_HINGE_TURN_RAD = 0.25  # the same for one joint, as when a pinned body is yanked: 30 rad/s
UNSWEPT_SPEED = 7.0  # any faster, and a limb can sink through a thin floor before its contact stops it
_SPECULATIVE = int(mujoco.mjtEnableBit.mjENBL_SPECULATIVE)


class SpeedLimits:
    def __init__(self, reserve: Reserve, level: mujoco.MjModel) -> None:
        self._model, self._data = model, data = reserve.model, reserve.data
        self._options, self._level_sweeps = model.opt, bool(level.opt.enableflags & _SPECULATIVE)
        self._level_geoms = np.arange(level.ngeom)
        roots = [(tree.span.body.start, tree.span.qpos.start, tree.span.dof.start) for tree in reserve.trees]
        self._roots = np.array(roots, np.int64)
        self._limit = bind(_limit, self._roots, data.qpos, data.qvel, data.xpos, data.subtree_com)
        hinges = np.concatenate([np.r_[tree.span.dof][6:] for tree in reserve.trees])
        bodies = model.dof_bodyid, model.body_rootid, model.body_dofadr, model.body_subtreemass
        self._limit_hinges = bind(_limit_hinges, hinges, *bodies, data.cdof, data.subtree_com, data.qvel)
        shapes = (model.geom_type, model.geom_size, model.geom_aabb, data.geom_xpos, data.geom_xmat)
        self._is_inside = np.zeros(level.ngeom)
        self._find_enclosing = bind(_find_enclosing, model.geom_contype, model.geom_conaffinity, *shapes)
        self.sweep(False)

    def apply(self, dt: float) -> None:
        """Call this before each frame's steps."""
        step_s = self._options.timestep
        self._limit_hinges(MOST_HINGE_TURN_RAD / step_s)
        is_needed = self._limit(MOST_TURN_RAD / step_s) and self._needs_sweep(dt)
        if is_needed != self.is_sweeping:
            self.sweep(is_needed)

    def sweep(self, is_on: bool) -> None:
        """MuJoCo's speculative contacts slow every step, so they are on only while they are needed."""
        self.is_sweeping = is_on
        others = self._options.enableflags & ~_SPECULATIVE
        self._options.enableflags = others | _SPECULATIVE if is_on or self._level_sweeps else others

    def _needs_sweep(self, dt: float) -> bool:
        """A speculative contact would stop a body dead on a mattress. The flag is global, so tunnelling comes first."""
        qpos, qvel = self._data.qpos, self._data.qvel
        moving = ((qpos[place : place + 3], qvel[dof : dof + 3]) for _, place, dof in self._roots.tolist())
        paths = [self._path(at, velocity, dt) for at, velocity in moving if velocity @ velocity > UNSWEPT_SPEED**2]
        return "firm" in paths or "soft" not in paths

    def _path(self, position: np.ndarray, velocity: np.ndarray, dt: float) -> Literal["clear", "soft", "firm"]:
        """What a fast body is about to hit. "soft" will have slowed it enough by the time that it meets a firm geom."""
        model, speed = self._model, float(np.linalg.norm(velocity))
        hits = solid_hits(model, self._data, self._level_geoms, position, velocity / speed, np.inf)
        self._find_enclosing(position, self._is_inside)
        ahead = [(metres, contact_time_s(model, geom)) for metres, geom, _ in hits]
        around = [(0.0, contact_time_s(model, geom)) for geom in np.flatnonzero(self._is_inside).tolist()]
        firm_m = min((metres for metres, time_s in ahead if time_s <= FIRM_S), default=np.inf)
        soft_m, time_s = min((each for each in ahead + around if each[1] > FIRM_S), default=(np.inf, 0.0))
        if min(soft_m, firm_m) > PUPPET_RADIUS_M + speed * dt:
            return "clear"
        # A contact's damping takes 2 / time_s off the speed for each metre.
        return "soft" if soft_m < firm_m and speed - 2 * (firm_m - soft_m) / time_s < UNSWEPT_SPEED else "firm"


@entry
def _limit(roots: Ints2, qpos: Floats1, qvel: Floats1, xpos: Floats2, centres: Floats2, most_rad_s: float) -> bool:
    """Limits each root's angular velocity, and returns whether any root is fast enough to tunnel."""
    is_any_fast = False
    for tree in range(len(roots)):
        body, pose, speed = roots[tree, 0], qpos[roots[tree, 1] :], qvel[roots[tree, 2] :]
        angular = load(speed[3:])
        if length(angular) > most_rad_s:
            kept = scale(angular, most_rad_s / length(angular))
            store(speed[3:], kept)
            # The root lies off the centre of mass, whose flight must not change.
            lost_world = rotate(load_quaternion(pose[3:]), subtract(angular, kept))
            store(speed, add(load(speed), cross(lost_world, subtract(load(centres[body]), load(xpos[body])))))
        is_any_fast |= length(load(speed)) > UNSWEPT_SPEED
    return is_any_fast


@entry
def _limit_hinges(
    hinges: Ints1, bodies: Int32s1, roots: Int32s1, first_dofs: Int32s1, subtree_masses: Floats1, cdof: Floats2,
    centres: Floats2, qvel: Floats1, most_rad_s: float,
) -> None:  # fmt: skip
    """The momentum that a limb loses goes to its whole body, whose flight must not change."""
    for dof in hinges:
        excess = qvel[dof] - clamp(qvel[dof], -most_rad_s, most_rad_s)
        if excess != 0.0:
            body, root = bodies[dof], roots[bodies[dof]]
            swing = add(load(cdof[dof, 3:]), cross(load(cdof[dof]), subtract(load(centres[body]), load(centres[root]))))
            velocity, share = qvel[first_dofs[root] :], subtree_masses[body] / subtree_masses[root]
            store(velocity, add(load(velocity), scale(swing, excess * share)))
            qvel[dof] -= excess


@entry
def _find_enclosing(
    contype: Int32s1, conaffinity: Int32s1, kinds: Int32s1, sizes: Floats2, bounds: Floats2, positions: Floats2,
    matrices: Floats2, point: Floats1, is_inside: Floats1,
) -> None:  # fmt: skip
    for geom in range(len(is_inside)):
        gap = toward_shape(load(point), kinds[geom], sizes[geom], bounds[geom], positions[geom], matrices[geom])
        is_inside[geom] = (contype[geom] | conaffinity[geom]) != 0 and length(gap) < 1e-9
