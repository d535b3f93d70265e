"""From targets and a policy's actions to joint drives, within the torque that each muscle's strength allows."""

import numpy as np

from lodur.body.ragdoll import DAMPING_S, STIFFNESS_PER_NM
from lodur.body.tracking.record import ANGLES, RAGDOLL, RISE, SPEEDS, WORKED_RISING, WORKED_UPRIGHT, TrackedRow
from lodur.core.maths.vectors import clamp
from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD, MUSCLE_COUNT
from lodur.core.model.clock import STEP_S
from lodur.jit import Array, kernel

# Under a policy a muscle is softer than the ragdoll's, since feedback and not stiffness keeps the body up.
SOFT_PER_NM, SOFT_DAMPING_S = 3.0, 0.06
# On its feet, an action is a correction to the target, filtered as in DReCon.
CORRECTION_RAD, CORRECTION_LAG_S = 0.4, 0.03
# Rising, an action is the speed of a target of the policy's own, which may lead the joint only so far.
RISING_RAD_S, LONGEST_LEAD_RAD = 3.0, 0.45
UNHEEDING_S = 0.6  # the targets' swing to the standing pose is not passed on; after it, a reflex's jerk is

_IS_WORKED_UPRIGHT, _IS_WORKED_RISING = (np.isin(range(MUSCLE_COUNT), each) for each in (WORKED_UPRIGHT, WORKED_RISING))


@kernel
def take_targets(me: TrackedRow, targets: Array, strengths: Array, dt: float) -> None:
    for muscle in range(MUSCLE_COUNT):
        change = targets[muscle] - me.target_rad[muscle]
        me.target_speed[muscle] = change / dt if dt > 0.0 else 0.0
        me.target_rad[muscle], me.strength[muscle] = targets[muscle], strengths[muscle]
        if me.skill == RISE and me.skill_s < UNHEEDING_S:
            me.correction_rad[muscle] -= change


@kernel
def take_action(me: TrackedRow, row: Array) -> None:
    if me.skill == RISE:
        for index, muscle in enumerate(WORKED_RISING):
            me.action[muscle] = clamp(row[index], -1.0, 1.0)
    else:
        for index, muscle in enumerate(WORKED_UPRIGHT):
            me.action[muscle] = clamp(row[index], -3.0, 3.0)


@kernel
def drive_muscles(me: TrackedRow, dt: float) -> None:
    """Write the drives for the coming frame, which is taken to be `dt` long."""
    follow_share = 1.0 - (CORRECTION_LAG_S / (CORRECTION_LAG_S + STEP_S)) ** (dt / STEP_S)
    for muscle in range(MUSCLE_COUNT):
        target, per_nm, damping_s = me.target_rad[muscle], SOFT_PER_NM, SOFT_DAMPING_S
        if me.skill == RISE and _IS_WORKED_RISING[muscle]:
            angle, own = me.pose[ANGLES + muscle], target + me.correction_rad[muscle]
            own = clamp(own + me.action[muscle] * RISING_RAD_S * dt, angle - LONGEST_LEAD_RAD, angle + LONGEST_LEAD_RAD)
            me.correction_rad[muscle] = clamp(own, LOWEST_RAD[muscle] - 0.1, HIGHEST_RAD[muscle] + 0.1) - target
            target += me.correction_rad[muscle]
        elif me.skill != RAGDOLL and me.skill != RISE and _IS_WORKED_UPRIGHT[muscle]:
            me.correction_rad[muscle] += follow_share * (me.action[muscle] * CORRECTION_RAD - me.correction_rad[muscle])
            # Leading by the damping time keeps the damper from fighting a moving target.
            target += me.correction_rad[muscle] + SOFT_DAMPING_S * me.target_speed[muscle]
        else:
            per_nm, damping_s = STIFFNESS_PER_NM, DAMPING_S[muscle]
            target += me.follows_clip * damping_s * me.target_speed[muscle]  # or the arms would trail behind a clip
        backward = me.limits_nm[muscle, 0] * me.strength[muscle]
        forward = me.limits_nm[muscle, 1] * me.strength[muscle]
        stiffness = per_nm * max(backward, forward)
        me.drives[0, muscle], me.drives[1, muscle], me.drives[2, muscle] = target, stiffness, stiffness * damping_s
        me.drives[3, muscle], me.drives[4, muscle] = -backward, forward


@kernel
def unclamped_nm(me: TrackedRow, muscle: int) -> float:
    """What the drives ask for, with the joint as it is."""
    spring = me.drives[1, muscle] * (me.drives[0, muscle] - me.pose[ANGLES + muscle])
    return float(spring - me.drives[2, muscle] * me.speed[SPEEDS + muscle])
