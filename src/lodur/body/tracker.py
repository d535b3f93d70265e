"""The learned tracker: a body that keeps its balance, steps and gets up, by its muscles alone."""

import logging
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodur.body.interface import JointDrives
from lodur.body.policy import SHIPPED_FOLDER, Policy
from lodur.body.rig import Rig
from lodur.body.tracking.fitting import fit_tracked, steps_behind
from lodur.body.tracking.observation import LONGEST_LAYOUT
from lodur.body.tracking.record import RAGDOLL, SKILLS, TRACKED
from lodur.body.tracking.skills import apply_actions, infer_support, observe_bodies
from lodur.common import checks
from lodur.common.envelope import layout_of, refusing_damage, seal, unseal
from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.core.model.clock import STEPS_PER_SECOND
from lodur.core.model.ground import PROFILE_COUNT
from lodur.core.model.targets import Targets
from lodur.core.state.records import LARGEST_CAPACITY
from lodur.jit import bind

_NO_STATE = (
    "The tracker has been given no body's state, so it cannot balance. Fill in its poses and speeds, or call its sense."
    " A body that wraps it must pass on sense(poses, speeds, time)."
)
_LAYOUT = layout_of(TRACKED.descr)
# The targets that `follow` lacks and cannot infer, with the shape of a row and its type.
_OTHER_TARGETS: dict[str, tuple[tuple[int, ...], type]] = {
    "pelvis_velocity": ((3,), np.float64),
    "has_pelvis_velocity": ((), np.int64),
    "ground_profile": ((PROFILE_COUNT,), np.float64),
    "ground_velocity": ((4,), np.float64),
    "gait_weights": ((4,), np.float64),
    "pelvis_tilt": ((2,), np.float64),
}


class Tracker:
    """A `Body` that is under a learned policy while its feet should support it, and is otherwise the PD ragdoll.

    Each frame the host fills in `poses` and `speeds`, sets `time` to the crowd's, and calls `track`.
    A stage does the first two through `sense`.
    `policies` is a folder from `lodur train`; a skill that it lacks comes from the package.
    """

    def __init__(self, capacity: int, policies: str | PathLike[str] | None = None) -> None:
        capacity = checks.whole_number("capacity", capacity, 1, LARGEST_CAPACITY)
        self._poses, self._speeds = (np.zeros((capacity, *TRACKED[name].shape)) for name in ("pose", "speed"))
        self._shape = (capacity, MUSCLE_COUNT)
        self._folder = policies
        self.time = 0.0
        self._step = 0
        self._has_state = self._has_warned = False
        self._steps_behind = bind(steps_behind)
        self._bodies = np.zeros(capacity, TRACKED)
        self._fitted = self._bodies[:0]
        self._drives = JointDrives(*np.moveaxis(self._bodies["drives"], 1, 0))
        self._counts = np.zeros(len(SKILLS), np.int64)
        self._policies = [Policy(file, skill, capacity) for skill, file in enumerate(policy_files(policies))]
        self._rows = tuple(policy.observations for policy in self._policies)
        self._actions = tuple(policy.actions for policy in self._policies)
        self._inputs = tuple(policy.inputs for policy in self._policies)
        self._scratch = np.zeros(LONGEST_LAYOUT, np.float32)
        self._inferred_supports = np.zeros(capacity, np.int64)
        self._unknown: tuple[NDArray[Any], ...] = tuple(
            np.zeros((capacity, *shape), dtype) for shape, dtype in _OTHER_TARGETS.values()
        )
        self._checked: Targets | None = None
        self._arrays: tuple[NDArray[Any], ...] = ()  # those of `_checked` that the kernel takes
        self._observe, self._apply, self._infer = bind(observe_bodies), bind(apply_actions), bind(infer_support)

    def __reduce__(self) -> tuple[Any, ...]:
        """A tracker's kernels and policies are bound to its own arrays, so a copy is made anew and restored."""
        return type(self), (len(self._bodies), self._folder), (self.snapshot(), self.time, self._poses, self._speeds)

    def __setstate__(self, state: tuple[bytes, float, NDArray[np.float64], NDArray[np.float64]]) -> None:
        self.restore(state[0])
        self.time, self._poses[:], self._speeds[:] = state[1:]

    @property
    def poses(self) -> NDArray[np.float64]:
        """The pelvis's position and its quaternion w x y z in the world, then each muscle's angle."""
        return self._poses

    @property
    def speeds(self) -> NDArray[np.float64]:
        """The pelvis's velocity in the world and its angular velocity in its own frame, then each muscle's speed."""
        return self._speeds

    def sense(self, poses: NDArray[np.float64], speeds: NDArray[np.float64], time: float) -> None:
        """Take these arrays for `poses` and `speeds`, with no copy, and set `time`."""
        if poses is not self._poses or speeds is not self._speeds:
            poses = checks.array("The tracker's poses", poses, self._poses.shape)
            self._poses, self._speeds = poses, checks.array("The tracker's speeds", speeds, self._speeds.shape)
        self.time = time

    def fit(self, slot: int, rig: Rig) -> None:
        """Take in that a character of this build has the slot."""
        slot = checks.whole_number("slot", slot, 0, len(self._bodies) - 1)
        self._bodies[slot : slot + 1].view(np.uint8)[:] = 0
        limits_nm = np.array([joint.torque_nm for joint in rig.joints], float)
        fit_tracked(self._bodies, slot, float(rig.height), float(rig.weight), limits_nm)
        self._fitted = self._bodies[: max(len(self._fitted), slot + 1)]

    def track(self, targets: Targets) -> JointDrives:
        """The drives for this frame, from `Crowd.body_targets`. The arrays are reused by the next call."""
        if targets is not self._checked:
            self._check_angles(targets.angles, targets.strengths)
            capacity = len(self._bodies)
            _check("support", targets.support, (capacity,), np.int64)
            for name, (shape, dtype) in _OTHER_TARGETS.items():
                _check(name, getattr(targets, name), (capacity, *shape), dtype)
            self._arrays = tuple(getattr(targets, name) for name in ("angles", "strengths", "support", *_OTHER_TARGETS))
            self._checked = targets
        if not self._has_state and self._lacks_state(targets.support):
            raise ValueError(_NO_STATE)
        return self._drive(*self._arrays)

    def follow(self, targets: NDArray[np.float64], strengths: NDArray[np.float64]) -> JointDrives:
        """`track` for a caller that has only angles and strengths.

        The body keeps its feet while an ankle's roll has a strength over 0.1, and takes its pace from the angles.
        """
        self._check_angles(targets, strengths)
        self._infer(strengths, self._inferred_supports[: len(self._fitted)])
        if not (self._has_state or self._has_warned) and self._lacks_state(self._inferred_supports):
            self._has_warned = True
            logging.getLogger("lodur").warning(_NO_STATE)
        return self._drive(targets, strengths, self._inferred_supports, *self._unknown)

    def _lacks_state(self, supports: NDArray[np.int64]) -> bool:
        """Whether a body should keep its feet, though no pose or speed has ever been filled in."""
        if not (count := len(self._fitted)):
            return False
        self._has_state = bool(self._poses[:count].any() or self._speeds[:count].any())
        return not self._has_state and bool(supports[:count].any())

    def _check_angles(self, targets: NDArray[np.float64], strengths: NDArray[np.float64]) -> None:
        if not (targets.shape == strengths.shape == self._shape and targets.dtype == strengths.dtype == np.float64):
            raise ValueError(f"targets and strengths must have shape {self._shape}, and hold 64-bit floats.")

    def _drive(self, *targets: NDArray[Any]) -> JointDrives:
        # The tracker keeps to the core's steps, between which the targets do not change.
        step = int(self.time * STEPS_PER_SECOND + 1e-6)
        steps, self._step = self._steps_behind(step, self._step), step
        self._observe(
            self._fitted, self._poses, self._speeds, *targets, step, steps, self._rows, self._inputs, self._scratch,
            self._counts,
        )  # fmt: skip
        for policy, count in zip(self._policies, self._counts.tolist(), strict=True):
            if count:
                policy.decide(count)
        self._apply(self._fitted, steps, self._actions)
        return self._drives

    def skill(self, slot: int) -> str | None:
        """The policy that a slot is under: "walk", "rise" or "hop", or None as a ragdoll."""
        skill = int(self._fitted["skill"][checks.whole_number("slot", slot, 0, len(self._fitted) - 1)])
        return None if skill == RAGDOLL else SKILLS[skill]

    def snapshot(self) -> bytes:
        """What the policies remember, for `restore` in the same release."""
        return seal("tracker", _LAYOUT, {"step": self._step}, [self._fitted.tobytes()])

    def restore(self, state: bytes) -> None:
        """Go back to a `snapshot`."""
        facts, blocks = unseal("tracker", _LAYOUT, state)
        with refusing_damage():
            (stored,), step = blocks, checks.whole_number("step", facts["step"], 0, 2**62)
        if len(stored) % TRACKED.itemsize or len(stored) > self._bodies.nbytes:
            raise ValueError(f"This snapshot does not fit a tracker with room for {len(self._bodies)}.")
        bodies = np.frombuffer(stored, TRACKED)
        is_finite = all(np.isfinite(bodies[name]).all() for name in TRACKED.names or ())
        if not (is_finite and np.isin(bodies["skill"], range(RAGDOLL, len(SKILLS))).all()):
            raise ValueError("This snapshot is damaged: the tracker's state is out of range.")
        self._step = step
        self._bodies[len(bodies) : len(self._fitted)].view(np.uint8)[:] = 0
        self._fitted, self.time = self._bodies[: len(bodies)], self._step / STEPS_PER_SECOND
        self._fitted[:] = bodies


def _check(name: str, values: object, shape: tuple[int, ...], dtype: type) -> None:
    if not (isinstance(values, np.ndarray) and values.shape == shape and values.dtype == dtype):
        raise ValueError(f"The targets' {name} must be an array of {np.dtype(dtype)} with shape {shape}.")


def policy_files(folder: str | PathLike[str] | None) -> list[Path]:
    names = [f"{skill}.onnx" for skill in SKILLS]
    own = [name for name in names if folder is not None and Path(folder, name).exists()]
    if folder is not None and not own:
        raise ValueError(f"{folder} holds no policy. Give a folder with any of: {', '.join(names)}.")
    return [Path(folder or "", name) if name in own else SHIPPED_FOLDER / name for name in names]
