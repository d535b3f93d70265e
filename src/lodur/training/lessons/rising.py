"""The lesson for getting up: onto its front, onto its hands, feet under its weight, and stand, without haste."""

from math import exp, sqrt, tau

from lodur.body.tracking.muscles import take_targets
from lodur.body.tracking.observation import RISING_LAYOUT, observe
from lodur.body.tracking.record import ANGLES, ROTATION, SPEEDS, WORKED_RISING
from lodur.body.tracking.skeleton import axis_of, centre_of_mass
from lodur.core.maths.vectors import (
    FORWARD,
    UP,
    add,
    compose,
    length,
    load,
    load_quaternion,
    ramp,
    rotate,
    scale,
    store,
    subtract,
    turn_about,
)
from lodur.core.model.anatomy import (
    ARM_L,
    CHEST,
    FLEX,
    FOOT_L,
    FOOT_R,
    HEAD,
    HIGHEST_RAD,
    HINGE,
    HIP_HEIGHT_M,
    LEG_L,
    LIMB_MUSCLE,
    LIMB_ROOT,
    LOWEST_RAD,
    MUSCLE_COUNT,
    MUSCLE_REGION,
    PELVIS,
)
from lodur.jit import Array, Record, entry, kernel
from lodur.training.lessons.pupil import (
    DECISION_S,
    FAILED,
    GOING,
    STAND_RAD,
    TIMED_OUT,
    Lesson,
    between,
    chance,
    fidget_and_effort,
    pupil_with,
    start_afresh,
    weight_n,
)
from lodur.training.physics.worlds import ground_m

EPISODE_S, STANDING_S = 7.0, 1.2
NECK_HEIGHT_M = 1.49
BEGINNER_STEPS = 8_000_000
PROPPING_M = (0.0, 0.0, -0.52)  # from the shoulder to a hand that bears weight
HINTS = ("load.foot_l", "load.foot_r", "load.head")


@entry
def direct_all(pupils: Array, states: Array) -> None:
    for me in pupils:
        take_targets(me, me.asked_rad, me.asked_strength, 0.0)


@entry
def judge_all(pupils: Array, states: Array, rows: Array, rewards: Array, endings: Array) -> None:
    for index, me in enumerate(pupils):
        endings[index], rewards[index] = FAILED, 0.0
        if me.age_s > 0.0 and length(load(me.speed)) < 10.0:
            me.left_s, me.unseen_s = me.left_s - DECISION_S, DECISION_S
            observe(me, rows[index])
            rewards[index] = _score(me)
            endings[index] = TIMED_OUT if me.left_s <= 0.0 or me.stood_s > STANDING_S else GOING
        if endings[index] != GOING:
            me.successes += 0.3 * ((me.stood_s > STANDING_S) - me.successes)
            _restart(me, states)
            observe(me, rows[index])
        me.age_s += DECISION_S
        for hint, region in enumerate((FOOT_L, FOOT_R, HEAD)):
            rows[index, len(RISING_LAYOUT) + hint] = min(me.touch_n[region] / weight_n(me), 2.0)


@kernel
def _score(me: Record) -> float:
    hips_m = (me.pose[2] - ground_m(me, me.pose[0], me.pose[1])) / me.size
    hips, head = min(hips_m / HIP_HEIGHT_M, 0.95), min((hips_m + me.positions[HEAD, 2]) / NECK_HEIGHT_M, 1.0)
    # Nothing counts while it faces the sky, or it would learn to rise through a backbend.
    skyward = (axis_of(me, CHEST, FORWARD)[2] + axis_of(me, PELVIS, FORWARD)[2]) / 2
    facing = 1.0 - ramp(skyward, 0.1, 0.5)
    apart, flat = 0.0, 0.0
    for foot in (FOOT_L, FOOT_R):
        x, y, _ = subtract(add(load(me.positions[foot]), axis_of(me, foot, (0.05, 0.0, 0.0))), centre_of_mass(me))
        apart += max(sqrt(x * x + y * y) - 0.15, 0.0) / 2
        flat += ramp(axis_of(me, foot, UP)[2], 0.0, 0.95) * (1.0 - ramp(hips_m + me.positions[foot, 2], 0.08, 0.3)) / 2
    footing = exp(-apart / 0.35) * (0.4 + 0.6 * flat)

    pose_error, haste, strain = 0.0, 0.0, 0.0
    for muscle in WORKED_RISING:
        angle, there = me.pose[ANGLES + muscle], me.present[MUSCLE_REGION[muscle]]
        pose_error += there * (angle - me.target_rad[muscle]) ** 2
        haste += there * me.speed[SPEEDS + muscle] ** 2
        strain += there * max(LOWEST_RAD[muscle] - angle, angle - HIGHEST_RAD[muscle], 0.0)
    speed = length(load(me.centre_velocity_world)) / sqrt(me.size)
    standing = (
        ramp(head, 0.75, 0.95) * flat * (exp(-pose_error / 3.0) + exp(-pose_error / 0.5) + exp(-speed * speed / 0.1))
    )
    me.stood_s = me.stood_s + DECISION_S if head > 0.9 and speed < 0.5 else 0.0

    is_off_floor = min(ramp(head, 0.35, 0.55), ramp(hips, 0.3, 0.5)) * facing
    progress = 0.7 * (is_off_floor + (1.0 - is_off_floor) * _on_all_fours(me, skyward)) + 0.25 * head * facing - 0.3
    progress += facing * (0.25 * hips + 0.25 * footing + 0.5 * footing * head * head) + 0.2 * standing
    fidget, effort = fidget_and_effort(me)
    faults = 0.15 * min(10.0 * me.touch_n[HEAD] / weight_n(me), 1.0) + 0.5 * min(max(speed - 0.7, 0.0), 1.0)
    faults += 0.001 * min(haste, 200.0) + 0.002 * fidget + 0.012 * effort + 0.1 * strain
    faults += 0.004 * pose_error * is_off_floor
    return progress - faults


@kernel
def _on_all_fours(me: Record, skyward: float) -> float:
    """0..1. Rewarded for height alone, it props itself on its side and stays there."""
    hands, knees, face_down = 0.0, 0.0, ramp(-skyward, -1.0, 0.8)
    for side in range(2):
        arm, leg = LIMB_ROOT[ARM_L + side], me.pose[ANGLES + LIMB_MUSCLE[LEG_L + side] :]
        x, y, z = subtract(load(me.positions[arm + 2]), load(me.positions[arm]))
        # A beginner that is paid for straight arms kneels on them for good, so it first learns the rest of the way.
        if me.schooling < BEGINNER_STEPS:
            astray = ramp(sqrt(x * x + y * y), 0.2, 0.55)
        else:
            astray = ramp(length(subtract((x, y, z), PROPPING_M)), 0.1, 0.9)
        hands += (1.0 - astray * me.present[arm]) / 2
        knees += (0.7 * ramp(leg[FLEX], -0.3, 1.4) + 0.3 * ramp(leg[HINGE], 0.0, 1.3)) / 2
    if me.schooling < BEGINNER_STEPS:
        return face_down * (0.45 + 0.2 * hands + 0.35 * knees * (0.5 + 0.5 * hands))
    return face_down * (0.3 + 0.4 * hands + 0.3 * knees * (0.5 + 0.5 * hands))


@kernel
def _restart(me: Record, states: Array) -> None:
    vigour = between(me, 0.55, 1.0) if chance(me, 0.3) else 1.0
    for muscle in range(MUSCLE_COUNT):
        me.asked_rad[muscle], me.asked_strength[muscle] = STAND_RAD[muscle], vigour
    start_afresh(me, between(me, 0.7, 1.0) * EPISODE_S)
    take_targets(me, me.asked_rad, me.asked_strength, 0.0)
    state, yaw = states[int(between(me, 0.0, len(states)))], turn_about(UP, between(me, 0.0, tau))
    for muscle in range(MUSCLE_COUNT):
        me.pose[ANGLES + muscle], me.speed[SPEEDS + muscle] = state.pose[ANGLES + muscle], state.speed[SPEEDS + muscle]
        me.correction_rad[muscle] = me.pose[ANGLES + muscle] - me.target_rad[muscle]
    store(me.pose, (0.0, 0.0, state.pose[2] * me.size + me.bump_m + 0.7 * abs(me.slope)))
    me.pose[3], me.pose[4], me.pose[5], me.pose[6] = compose(yaw, load_quaternion(state.pose[ROTATION:]))
    store(me.speed, rotate(yaw, scale(load(state.speed), sqrt(me.size))))
    store(me.speed[3:], load(state.speed[3:]))
    me.stood_s = 0.0


LESSON = Lesson(pupil_with(("stood_s", "f8"), ("successes", "f8")), HINTS, False, direct_all, judge_all)
