"""One character's body: reading its joints, and writing their drives, which is all that Lodur ever does to it."""

import numpy as np

from lodur.body import JointDrives, Rig
from lodur.core.model.anatomy import MUSCLE_COUNT, PELVIS, REGION_COUNT, REGIONS
from lodur.host.settings import COLLAPSE_S, FRICTION, SLEEP_ENERGY
from lodur.physx.engine import Pose
from lodur.physx.mannequin import Mannequin
from lodur.physx.motion import JOINTS, POSITION, ROTATION, SPIN, VELOCITY, state_of

_UNLIMITED = float(np.finfo(np.float32).max)


class Puppet(Mannequin):
    def __init__(self, rig: Rig, name: str, family: int, serial: int) -> None:
        super().__init__(rig, rig.segments, name, family, FRICTION)
        self.rig, self.serial = rig, serial
        self.missing = np.zeros(REGION_COUNT, np.int64)
        self.regions = [self.links[region] for region in REGIONS]
        self._centre = np.array(rig.segments[PELVIS].centre_of_mass)
        self._limits_nm = np.array([joint.torque_nm for joint in rig.joints]).T
        self._flesh = np.array([joint.damping for joint in rig.joints])
        self._armature = np.array([joint.armature for joint in rig.joints])
        self._drives = np.zeros((len(JointDrives._fields), MUSCLE_COUNT))
        self._angles, self._speeds = np.zeros((2, MUSCLE_COUNT))
        self._limp_s = 0.0

    def lose(self, missing: np.ndarray) -> None:
        for region in np.flatnonzero(missing != self.missing).tolist():
            self.set_ghost(REGIONS[region], bool(missing[region]))
        self.missing[:] = missing

    def read_joints(self, pose: np.ndarray, speed: np.ndarray) -> None:
        """Into a row of the tracker's `poses` and one of its `speeds`."""
        state = state_of(self.articulation)
        self._angles, self._speeds = state[JOINTS:].reshape(2, -1)[:, self.dofs]
        axes = Pose(q=state[ROTATION]).to_transformation_matrix()[:3, :3]
        spin = state[SPIN] @ axes
        (x, y, z), (a, b, c) = spin.tolist(), self._centre.tolist()
        pose[:3], pose[3:7], pose[7:] = state[POSITION], state[ROTATION], self._angles
        speed[:3] = state[VELOCITY] - axes @ (y * c - z * b, z * a - x * c, x * b - y * a)
        speed[3:6], speed[6:] = spin, self._speeds

    def efforts(self) -> np.ndarray:
        """PhysX does not tell a drive's torque. It solves the drive's law for the end of a step, so this does too."""
        target, stiffness, damping, least, most = self._drives
        angles, speeds = self.articulation.qpos[self.dofs], self.articulation.qvel[self.dofs]
        torques = np.minimum(np.maximum(stiffness * (target - angles) - damping * speeds, least), most)
        return np.maximum(-torques / self._limits_nm[0], torques / self._limits_nm[1])  # type: ignore[no-any-return]

    def drive(self, drives: np.ndarray, dt: float) -> None:
        """Takes its row of each of `JointDrives`, after `read_joints`, for a frame of this length."""
        target, stiffness, damping, least, most = self._drives = drives
        is_limp = least == most
        if not is_limp.all():
            self._limp_s = 0.0
        elif self._limp_s >= COLLAPSE_S:
            return  # nothing has changed, and a write would wake it
        else:
            self._limp_s += dt
        self.articulation.sleep_threshold = SLEEP_ENERGY if self._limp_s >= COLLAPSE_S else 0.0

        # A joint has one drive, with one limit for both ways, and it must be the flesh's damper too. So a steady
        # torque takes the middle of the range, and the drive, aimed at a speed that cancels it, gives the rest.
        flesh_nm = np.minimum(self._flesh, 2 * self._armature / max(dt, 1e-9)) * self._speeds  # more would overshoot
        middle = np.where(is_limp, 0.0, (least + most) / 2 - flesh_nm)
        limit = np.where(is_limp, _UNLIMITED, (most - least) / 2)
        damping = damping + self._flesh
        steady = np.empty(MUSCLE_COUNT, np.float32)
        steady[self.dofs] = middle
        self.articulation.qf = steady
        rows = np.array((stiffness, damping, limit, target, -middle / damping)).T.tolist()
        for hinge, (spring, damper, most_nm, angle, speed) in zip(self.hinges, rows, strict=True):
            hinge.set_drive_properties(spring, damper, most_nm)
            hinge.set_drive_target(angle)
            hinge.set_drive_velocity_target(speed)

    def wake(self) -> None:
        self._limp_s = 0.0
        self.articulation.root.wake_up()
