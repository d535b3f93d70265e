"""Reserved puppets and spare limbs in a compiled model: resizing one, showing it and parking it."""

from typing import NamedTuple

import mujoco
import numpy as np

from lodur.core.model.anatomy import MUSCLES, REGIONS

HIDDEN_GROUP = 5
READY_TO_SLEEP = -1
RESET_DRIFT, RESET_DRIFT_M_S = 0.1, 1.0  # the most that one frame's steps move a root; more is the game's doing
WIDE_AWAKE = -1 - mujoco.mjMINAWAKE

_NUMBERS = {
    "body": ("pos", "ipos", "mass", "subtreemass", "inertia", "invweight0", "contype", "conaffinity"),
    "geom": ("size", "pos", "rbound", "aabb", "rgba", "group", "contype", "conaffinity"),
    "jnt": ("axis", "range"),
    "dof": ("armature", "damping", "invweight0", "M0", "length"),
    "bvh": ("aabb",),
}


class Span(NamedTuple):
    """Where a subtree's rows lie in each of MuJoCo's tables."""

    body: slice
    geom: slice
    jnt: slice
    dof: slice
    bvh: slice
    qpos: slice

    @staticmethod
    def of(model: mujoco.MjModel, first: int, bodies: int) -> "Span":
        last = first + bodies - 1

        def rows(table: str) -> slice:
            starts, counts = getattr(model, f"body_{table}adr"), getattr(model, f"body_{table}num")
            return slice(int(starts[first]), int(starts[last] + counts[last]))

        joints = rows("jnt")
        qpos = slice(int(model.jnt_qposadr[joints.start]), int(model.jnt_qposadr[joints.stop - 1]) + 1)
        return Span(slice(first, last + 1), rows("geom"), joints, rows("dof"), rows("bvh"), qpos)


def numbers_of(model: mujoco.MjModel, span: Span) -> list[np.ndarray]:
    """Views of a subtree's sizes, masses and looks."""
    return [
        getattr(model, f"{table}_{name}")[getattr(span, table)] for table, names in _NUMBERS.items() for name in names
    ]


class Tree:
    """One free-floating chain of bodies."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, root: str, bodies: int) -> None:
        self.model, self.data = model, data
        self.span = Span.of(model, model.body(root).id, bodies)
        self.id = int(model.body_treeid[self.span.body.start])
        self._parked_qpos = model.qpos0[self.span.qpos].copy()

    def copy_numbers(self, source: list[np.ndarray], into: list[np.ndarray]) -> None:
        """Take the `numbers_of` another model's subtree for its own. This is what spares a recompile."""
        model, masses = self.model, self.model.body_mass[self.span.body]
        model.body_subtreemass[0] -= masses.sum()
        for own, other in zip(into, source, strict=True):
            own[:] = other
        model.body_subtreemass[0] += masses.sum()

    def set_home(self, qpos: np.ndarray) -> None:
        """Where a reset or a keyframe puts it. A hinge's `qpos0` is also its zero, so only the root's can be set."""
        self.model.qpos0[self.span.qpos][:7], self.model.key_qpos[:, self.span.qpos] = qpos[:7], qpos
        self.model.key_qvel[:, self.span.dof] = 0

    def finish_reset(self, home: np.ndarray) -> None:
        """A keyframe sets every joint, but `mj_resetData` leaves the hinges at zero."""
        qpos, qvel = self.data.qpos[self.span.qpos], self.data.qvel[self.span.dof]
        if not self.data.qacc_warmstart[self.span.dof].any():  # it has not been stepped since
            np.copyto(qpos[7:], home[7:], where=qpos[7:] == 0)
        elif np.abs(qpos[:7] - home[:7]).max() < RESET_DRIFT and np.abs(qvel[:3]).max() < RESET_DRIFT_M_S:
            qpos[:], qvel[:] = home, 0
        self.wake()

    def hide(self, span: Span) -> None:
        model = self.model
        model.body_contype[span.body] = model.body_conaffinity[span.body] = 0
        model.geom_contype[span.geom] = model.geom_conaffinity[span.geom] = 0
        model.geom_rgba[span.geom, 3] = 0
        model.geom_group[span.geom] = HIDDEN_GROUP

    def wake(self) -> None:
        data = self.data
        data.qacc_warmstart[self.span.dof] = 0
        if data.tree_asleep[self.id] < 0:
            data.tree_asleep[self.id] = WIDE_AWAKE
        elif not data.qvel[self.span.dof].any():
            data.qvel[self.span.dof.start] = -0.0  # MuJoCo takes any set bit as a nudge

    def park(self) -> None:
        """Unseen and untouchable. It falls asleep in the next physics step, before it can move."""
        model, data, span = self.model, self.data, self.span
        self.hide(span)
        model.tree_sleep_policy[self.id] = mujoco.mjtSleepPolicy.mjSLEEP_ALLOWED
        data.xfrc_applied[span.body] = data.qfrc_applied[span.dof] = data.qvel[span.dof] = 0
        self.set_home(self._parked_qpos)
        data.qpos[span.qpos] = self._parked_qpos  # this wakes one that slept somewhere else
        if data.tree_asleep[self.id] < 0:
            data.tree_asleep[self.id] = READY_TO_SLEEP


def qpos_trees(model: mujoco.MjModel) -> np.ndarray:
    """The tree of each number of `qpos`."""
    return np.repeat(model.body_treeid[model.jnt_bodyid], np.diff([*model.jnt_qposadr, model.nq]))


class Addresses(NamedTuple):
    """For each slot, the model's index of each region's body and geom, and of each muscle's angle."""

    body: np.ndarray
    geom: np.ndarray
    qpos: np.ndarray

    @staticmethod
    def of(model: mujoco.MjModel, prefixes: list[str]) -> "Addresses":
        return Addresses(
            np.array([[model.body(prefix + name).id for name in REGIONS] for prefix in prefixes]),
            np.array([[model.geom(prefix + name).id for name in REGIONS] for prefix in prefixes]),
            np.array([[model.joint(prefix + name).qposadr[0] for name in MUSCLES] for prefix in prefixes], np.int64),
        )
