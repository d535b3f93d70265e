"""Keeps fast puppets and loose limbs within what MuJoCo can step."""

from typing import Literal

import mujoco
import numpy as np

from lodur.core.maths.vectors import add, clamp, cross, length, load, scale, store, subtract
from lodur.host.sensing.landings import FIRM_S
from lodur.host.shapes import PUPPET_RADIUS_M, toward_shape
from lodur.jit import Array, bind, entry, kernel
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
        roots = [(tree.span.qpos.start, tree.span.dof.start) for tree in reserve.trees]
        self._roots = np.array(roots, np.int64)
        hinges = np.concatenate([np.r_[tree.span.dof][6:] for tree in reserve.trees])
        bodies = model.dof_bodyid, model.body_rootid, model.body_dofadr, model.body_subtreemass
        self._find_excess = bind(_find_excess, self._roots, hinges, data.qvel)
        self._limit_turns = bind(_limit_turns, self._roots, hinges, data.qvel, *bodies, data.cdof, data.subtree_com)
        shapes = (model.geom_type, model.geom_size, model.geom_aabb, data.geom_xpos, data.geom_xmat)
        self._is_inside = np.zeros(level.ngeom)
        self._find_enclosing = bind(_find_enclosing, model.geom_contype, model.geom_conaffinity, *shapes)
        self.sweep(False)

    def apply(self, dt: float) -> None:
        """Call this before each frame's steps."""
        is_needed = self.limit_turns() and self._needs_sweep(dt)
        if is_needed != self.is_sweeping:
            self.sweep(is_needed)

    def limit_turns(self) -> bool:
        """Returns whether any root is fast enough to tunnel."""
        step_s = self._options.timestep
        is_over_limit, is_any_fast = self._find_excess(step_s)
        if is_over_limit:
            # A step leaves the poses of its start, and a restore those of its end. A replay must use the same.
            mujoco.mj_kinematics(self._model, self._data)
            mujoco.mj_comPos(self._model, self._data)
            self._limit_turns(step_s)
        return bool(is_any_fast)

    def sweep(self, is_on: bool) -> None:
        """MuJoCo's speculative contacts slow every step, so they are on only while they are needed."""
        self.is_sweeping = is_on
        others = self._options.enableflags & ~_SPECULATIVE
        self._options.enableflags = others | _SPECULATIVE if is_on or self._level_sweeps else others

    def _needs_sweep(self, dt: float) -> bool:
        """A speculative contact would stop a body dead on a mattress. The flag is global, so tunnelling comes first."""
        qpos, qvel = self._data.qpos, self._data.qvel
        moving = ((qpos[place : place + 3], qvel[dof : dof + 3]) for place, dof in self._roots.tolist())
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
def _find_excess(roots: Ints2, hinges: Ints1, qvel: Floats1, step_s: float) -> tuple[bool, bool]:
    """Whether anything turns too fast, and whether any root is fast enough to tunnel."""
    spin = hinge_spin = speed = 0.0
    for tree in range(len(roots)):
        speed = max(speed, length(load(qvel[roots[tree, 1] :])))
        spin = max(spin, length(load(qvel[roots[tree, 1] + 3 :])))
    for dof in hinges:
        hinge_spin = max(hinge_spin, abs(qvel[dof]))
    # What is at its limit is left alone, so that limiting twice changes no bit.
    return max(spin / MOST_TURN_RAD, hinge_spin / MOST_HINGE_TURN_RAD) * step_s > 1.000001, speed > UNSWEPT_SPEED


@entry
def _limit_turns(
    roots: Ints2, hinges: Ints1, qvel: Floats1, dof_bodies: Int32s1, body_roots: Int32s1, first_dofs: Int32s1,
    subtree_masses: Floats1, cdof: Floats2, centres: Floats2, step_s: float,
) -> None:  # fmt: skip
    tables = qvel, dof_bodies, body_roots, first_dofs, subtree_masses, cdof, centres
    for dof in hinges:
        _slow(dof, qvel[dof] - clamp(qvel[dof], -MOST_HINGE_TURN_RAD / step_s, MOST_HINGE_TURN_RAD / step_s), tables)
    for tree in range(len(roots)):
        first = roots[tree, 1] + 3
        share = 1.0 - MOST_TURN_RAD / max(length(load(qvel[first:])) * step_s, MOST_TURN_RAD)
        for dof in range(first, first + 3):
            _slow(dof, share * qvel[dof], tables)


@kernel
def _slow(dof: int, excess: float, tables: tuple[Array, ...]) -> None:
    """The momentum that this takes from a turning part goes to its whole body, whose flight must not change."""
    qvel, dof_bodies, body_roots, first_dofs, subtree_masses, cdof, centres = tables
    if excess != 0.0:
        body, root = dof_bodies[dof], body_roots[dof_bodies[dof]]
        swing = add(load(cdof[dof, 3:]), cross(load(cdof[dof]), subtract(load(centres[body]), load(centres[root]))))
        velocity = qvel[first_dofs[root] :]
        store(velocity, add(load(velocity), scale(swing, excess * subtree_masses[body] / subtree_masses[root])))
        qvel[dof] -= excess


@entry
def _find_enclosing(
    contype: Int32s1, conaffinity: Int32s1, kinds: Int32s1, sizes: Floats2, bounds: Floats2, positions: Floats2,
    matrices: Floats2, point: Floats1, is_inside: Floats1,
) -> None:  # fmt: skip
    for geom in range(len(is_inside)):
        gap = toward_shape(load(point), kinds[geom], sizes[geom], bounds[geom], positions[geom], matrices[geom])
        is_inside[geom] = (contype[geom] | conaffinity[geom]) != 0 and length(gap) < 1e-9
