"""A muscle's torque and its two limits, for engines whose motors report no torque or take only one limit.

`drives` is one puppet's rows of `JointDrives`, as a (5, muscles) table.
"""

import numpy as np

from lodur.core.maths.vectors import clamp
from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats1, Floats2, Floats3, Ints1

TARGET, STIFFNESS, DAMPING, LEAST, MOST = range(5)
UNLIMITED_NM = float(np.finfo(np.float32).max)


@entry
def find_efforts(limits_nm: Floats3, efforts: Floats2, slots: Ints1, torques: Floats2) -> None:
    """Each torque as a share of the muscle's limit in that direction. `limits_nm` has a row for each slot."""
    for row in range(len(slots)):
        for muscle in range(MUSCLE_COUNT):
            torque = torques[row, muscle]
            efforts[row, muscle] = abs(torque) / limits_nm[slots[row], muscle, 1 if torque > 0.0 else 0]


@entry
def find_torques(drives: Floats2, angles: Floats1, speeds: Floats1, torques: Floats1) -> None:
    """An implicit drive obeys its law at the end of a step, so the state after the step gives its torque."""
    for muscle in range(MUSCLE_COUNT):
        wanted = _wanted_nm(drives, muscle, angles[muscle], speeds[muscle])
        torques[muscle] = clamp(wanted, drives[LEAST, muscle], drives[MOST, muscle])


@entry
def find_force_limits(drives: Floats2, angles: Floats1, speeds: Floats1, limits_nm: Floats1) -> None:
    """For a motor with one limit: that of the direction in which the muscle now pulls.

    A limp joint has none, since its motor is then only the damping of its flesh.
    """
    for muscle in range(MUSCLE_COUNT):
        is_forward = _wanted_nm(drives, muscle, angles[muscle], speeds[muscle]) > 0.0
        limit = drives[MOST, muscle] if is_forward else -drives[LEAST, muscle]
        limits_nm[muscle] = UNLIMITED_NM if drives[LEAST, muscle] == drives[MOST, muscle] else limit


@entry
def centre_drives(
    drives: Floats2, speeds: Floats1, flesh: Floats1, armature: Floats1, dt: float, steady_nm: Floats1, motors: Floats2
) -> None:
    """For a joint that takes a steady torque beside a motor with one limit, which gives both limits exactly.

    The steady torque is the middle of the range. The motor, aimed at a speed that cancels it, gives the rest, and is
    the flesh's damper too. A row of `motors` is its stiffness, damping, limit, target angle and target speed.
    """
    for muscle in range(MUSCLE_COUNT):
        least, most, damping = drives[LEAST, muscle], drives[MOST, muscle], drives[DAMPING, muscle] + flesh[muscle]
        flesh_nm = min(flesh[muscle], 2 * armature[muscle] / max(dt, 1e-9)) * speeds[muscle]  # more would overshoot
        steady_nm[muscle] = 0.0 if least == most else (least + most) / 2 - flesh_nm
        motor = motors[muscle]
        motor[0], motor[1] = drives[STIFFNESS, muscle], damping
        motor[2] = UNLIMITED_NM if least == most else (most - least) / 2
        motor[3], motor[4] = drives[TARGET, muscle], -steady_nm[muscle] / damping


@kernel
def _wanted_nm(drives: Array, muscle: int, angle: float, speed: float) -> float:
    return float(drives[STIFFNESS, muscle] * (drives[TARGET, muscle] - angle) - drives[DAMPING, muscle] * speed)
