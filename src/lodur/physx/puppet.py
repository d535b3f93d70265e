"""A character's articulation, whose drives are all that Lodur moves it by, and the articulation of a loose limb."""

import numpy as np

from lodur.body import JointDrives, Rig
from lodur.core.model.anatomy import (
    LIMB_MUSCLE,
    LIMB_ROOT,
    LIMBS,
    MUSCLE_COUNT,
    MUSCLES_PER_LIMB,
    REGION_COUNT,
    REGIONS,
)
from lodur.host.limbs import LIMB_BODIES, LOOSE_HINGES, cut_short
from lodur.host.settings import FRICTION, SLEEP_ENERGY
from lodur.host.torque import centre_drives, find_torques
from lodur.physx.mannequin import Mannequin
from lodur.physx.state import JOINTS, raw_state

# PhysX takes the mean of two frictions. With more, a body that falls on its own leg stays stuck on it.
LOOSE_FRICTION = 0.0


class Puppet(Mannequin):
    def __init__(self, rig: Rig, slot: int) -> None:
        super().__init__(rig, rig.segments, f"lodur/{slot}", slot, FRICTION)
        self.missing = np.zeros(REGION_COUNT, np.int64)
        self.regions = [self.links[region] for region in REGIONS]
        self._flesh = np.array([joint.damping for joint in rig.joints])
        self._armature = np.array([joint.armature for joint in rig.joints])
        self._drives = np.zeros((len(JointDrives._fields), MUSCLE_COUNT))
        self._steady_nm, self._motors = np.zeros(MUSCLE_COUNT), np.zeros((MUSCLE_COUNT, 5))
        self._may_sleep = False

    def set_missing(self, missing: np.ndarray) -> None:
        for region in np.flatnonzero(missing != self.missing).tolist():
            self.set_ghost(REGIONS[region], bool(missing[region]))
        self.missing[:] = missing

    def limb_state(self, limb: int) -> np.ndarray:
        """The raw state of a loose limb that is where this one is, and moves as it does."""
        lower = self.dofs[LIMB_MUSCLE[limb] :][MUSCLES_PER_LIMB - LOOSE_HINGES : MUSCLES_PER_LIMB]
        joints = raw_state(self.articulation)[JOINTS:].reshape(2, -1)[:, lower]
        return np.concatenate([raw_state(self.regions[LIMB_ROOT[limb]]), joints.ravel()])

    def torques(self) -> np.ndarray:
        """PhysX does not report a drive's torque."""
        angles, speeds = (each[self.dofs].astype(float) for each in (self.articulation.qpos, self.articulation.qvel))
        find_torques(self._drives, angles, speeds, torques := np.empty(MUSCLE_COUNT))
        return torques

    def drive(self, drives: np.ndarray, may_sleep: bool, dt: float) -> None:
        """Takes its row of each of `JointDrives`, for a frame of this length."""
        self._drives = drives
        if may_sleep and self._may_sleep:
            return  # nothing has changed, and a write would wake it
        self._may_sleep, self.articulation.sleep_threshold = may_sleep, SLEEP_ENERGY if may_sleep else 0.0
        speeds = self.articulation.qvel[self.dofs].astype(float)
        centre_drives(drives, speeds, self._flesh, self._armature, dt, self._steady_nm, self._motors)
        steady = np.empty(MUSCLE_COUNT, np.float32)
        steady[self.dofs] = self._steady_nm
        self.articulation.qf = steady
        for hinge, (stiffness, damping, most_nm, angle, speed) in zip(self.hinges, self._motors.tolist(), strict=True):
            hinge.set_drive_properties(stiffness, damping, most_nm)
            hinge.set_drive_target(angle)
            hinge.set_drive_velocity_target(speed)

    def wake(self) -> None:
        self._may_sleep = False
        self.articulation.root.wake_up()


class LooseLimb(Mannequin):
    def __init__(self, rig: Rig, limb: int, limb_id: int) -> None:
        top, *rest = rig.segments[LIMB_ROOT[limb] :][:LIMB_BODIES]
        radius, half_length, _ = top.shape.size
        half_length, centre_z = cut_short(radius, half_length, top.shape.centre[2])
        top = top._replace(shape=top.shape._replace(size=(radius, half_length, 0.0), centre=(0.0, 0.0, centre_z)))
        super().__init__(rig, [top, *rest], f"lodur/loose/{LIMBS[limb]}", limb_id, LOOSE_FRICTION)
