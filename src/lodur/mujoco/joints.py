"""Reads the puppets' joints and bodies from MuJoCo's tables, and writes their motors, in one call for all."""

from typing import Any

import numpy as np

from lodur.core.maths.vectors import TINY, clamp, load, store
from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.jit import bind, entry
from lodur.jit.signatures import Floats1, Floats2, Floats3, FloatView2, Ints1, Ints2
from lodur.mujoco.reserve import Reserve


class Joints:
    def __init__(self, reserve: Reserve) -> None:
        model, data, slots = reserve.model, reserve.data, reserve.slots
        starts = np.array([(puppet.span.qpos.start, puppet.span.dof.start) for puppet in reserve.puppets], np.int64)
        self.read_states = bind(_read_states, starts, data.qpos, data.qvel)

        actuators = data.ctrl, model.actuator_gainprm, model.actuator_biasprm, model.actuator_forcerange
        *motors, forces = (table[len(table) - slots * MUSCLE_COUNT :] for table in (*actuators, data.actuator_force))
        trees = np.array([puppet.id for puppet in reserve.puppets], np.int64)
        joints = starts, data.qpos, data.qvel, reserve.armatures, model.dof_armature
        self.write_motors = bind(_write_motors, trees, reserve.is_parked, *motors, *joints)
        """Takes the results of `Integrator.choose` and the fields of `JointDrives`. Nothing else moves a puppet."""

        self._tables = [np.zeros((slots, *shape)) for shape in [(REGION_COUNT, 3), (REGION_COUNT, 4), (MUSCLE_COUNT,)]]
        self._filled = tuple(self._tables)
        self._read_regions = bind(_read_regions, reserve.at.body, data.xpos, data.xquat, forces, *self._tables)

    def read_regions(self, slots: np.ndarray) -> tuple[Any, ...]:
        self._read_regions(slots)
        if len(slots) != len(self._filled[0]):
            self._filled = tuple(table[: len(slots)] for table in self._tables)
        return self._filled


@entry
def _read_states(starts: Ints2, qpos: Floats1, qvel: Floats1, slots: Ints1, poses: Floats2, speeds: Floats2) -> None:
    for row in range(len(slots)):
        slot = slots[row]
        pose, speed = qpos[starts[slot, 0] :], qvel[starts[slot, 1] :]
        for index in range(poses.shape[1]):
            poses[slot, index] = pose[index]
        for index in range(speeds.shape[1]):
            speeds[slot, index] = speed[index]


@entry
def _read_regions(
    bodies: Ints2, xpos: Floats2, xquat: Floats2, forces: Floats1, positions: Floats3, rotations: Floats3,
    torques: Floats2, slots: Ints1,
) -> None:  # fmt: skip
    for row in range(len(slots)):
        slot = slots[row]
        for region in range(REGION_COUNT):
            store(positions[row, region], load(xpos[bodies[slot, region]]))
            for axis in range(4):
                rotations[row, region, axis] = xquat[bodies[slot, region], axis]
        for muscle in range(MUSCLE_COUNT):
            torques[row, muscle] = forces[slot * MUSCLE_COUNT + muscle]


@entry
def _write_motors(
    trees: Ints1, is_parked: Ints1, controls: Floats1, gains: Floats2, biases: Floats2, ranges: Floats2,
    starts: Ints2, qpos: Floats1, qvel: Floats1, own_armatures: Floats2, armatures: Floats1, armature_s: float,
    least_share: float, target_rad: FloatView2, stiffness: FloatView2, damping: FloatView2, least_nm: FloatView2,
    most_nm: FloatView2,
) -> bool:  # fmt: skip
    """Returns whether any puppet's first motor is off, as all of a limp one's are."""
    is_any_off = False
    for slot in range(len(trees)):
        is_used = not is_parked[trees[slot]]
        is_any_off |= is_used and least_nm[slot, 0] == most_nm[slot, 0]
        for muscle in range(MUSCLE_COUNT):
            motor = slot * MUSCLE_COUNT + muscle
            controls[motor] = target_rad[slot, muscle] * is_used
            gains[motor, 0] = stiffness[slot, muscle] * is_used
            biases[motor, 1] = -gains[motor, 0]
            biases[motor, 2] = -damping[slot, muscle] * is_used
            ranges[motor, 0], ranges[motor, 1] = least_nm[slot, muscle], most_nm[slot, muscle]
            dof, angle = starts[slot, 1] + 6 + muscle, qpos[starts[slot, 0] + 7 + muscle]
            wanted_nm = gains[motor, 0] * (controls[motor] - angle) + biases[motor, 2] * qvel[dof]
            # A muscle at its limit gives less than its damper asks for, and must resist no more by its armature.
            share = clamp(wanted_nm, ranges[motor, 0], ranges[motor, 1]) / wanted_nm if abs(wanted_nm) > TINY else 1.0
            armatures[dof] = own_armatures[slot, muscle] - armature_s * max(share, least_share) * biases[motor, 2]
    return bool(is_any_off)
