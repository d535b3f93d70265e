"""The active ragdoll: a spring and a damper on each muscle, within human torque limits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodur.body.interface import JointDrives
from lodur.body.rig import Rig
from lodur.core.model.anatomy import MUSCLE_COUNT, MUSCLE_REGION, REGIONS
from lodur.jit import entry, load_entries
from lodur.jit.signatures import Floats3, FloatView2

# A muscle reaches its limit 1/6 rad from its target. Below 4 the puppet cannot stand; above 10 it chatters.
STIFFNESS_PER_NM = 6.0
# Legs carry the whole body and need more damping than arms, which must be quick.
DAMPING_S = np.array([0.1 if REGIONS[region][:3] in ("thi", "shi", "foo") else 0.06 for region in MUSCLE_REGION])


class PdRagdoll:
    """A `Body` that tracks its targets joint by joint. It can stand, but takes no step to keep its balance."""

    def __init__(self, capacity: int) -> None:
        self._limits_nm = np.zeros((capacity, MUSCLE_COUNT, 2))
        self._drives = np.zeros((len(JointDrives._fields), capacity, MUSCLE_COUNT))
        self._named_drives = JointDrives(*self._drives)
        self._slots_used = 0
        load_entries()

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The copies of views would be cut off from their array."""
        vars(self).update(state)
        self._named_drives = JointDrives(*self._drives)
        load_entries()

    def fit(self, slot: int, rig: Rig) -> None:
        """Take in that a character of this build has the slot."""
        self._limits_nm[slot] = [joint.torque_nm for joint in rig.joints]
        self._slots_used = max(self._slots_used, slot + 1)

    def follow(self, targets: NDArray[np.float64], strengths: NDArray[np.float64]) -> JointDrives:
        """The drives for this frame. The arrays are reused by the next call."""
        if not targets.shape == strengths.shape == self._drives.shape[1:]:
            raise ValueError(f"targets and strengths must have shape {self._drives.shape[1:]}.")
        drive_joints(self._slots_used, targets, strengths, self._limits_nm, self._drives)
        return self._named_drives


@entry
def drive_joints(count: int, targets: FloatView2, strengths: FloatView2, limits_nm: Floats3, drives: Floats3) -> None:
    for slot in range(count):
        for muscle in range(MUSCLE_COUNT):
            strength = strengths[slot, muscle]
            backward, forward = limits_nm[slot, muscle, 0] * strength, limits_nm[slot, muscle, 1] * strength
            stiffness = STIFFNESS_PER_NM * max(backward, forward)
            drives[0, slot, muscle] = targets[slot, muscle]
            drives[1, slot, muscle] = stiffness
            drives[2, slot, muscle] = stiffness * DAMPING_S[muscle]
            drives[3, slot, muscle] = -backward
            drives[4, slot, muscle] = forward
