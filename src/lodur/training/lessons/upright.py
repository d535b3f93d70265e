"""The lesson for walking and for hopping: follow the targets, at the pace that they imply, and stay up."""

from math import exp, sqrt, tau

from lodur.body.tracking.observation import UPRIGHT_LAYOUT, observe
from lodur.body.tracking.record import ANGLES, HOP, ROTATION, SEEN_UPRIGHT, SPEEDS, SPIN
from lodur.body.tracking.skeleton import (
    FIRST_LEG_MUSCLE,
    HEEL_M,
    LEVEL,
    TOE_M,
    along,
    axis_of,
    has_limb,
    heading_of,
    pose_regions,
    sole_height,
)
from lodur.core.behaviour.gait import STANCE_SHARE
from lodur.core.maths.vectors import (
    FORWARD,
    LEFTWARD,
    UP,
    ZERO,
    Quaternion,
    Vector,
    add,
    add_scaled,
    compose,
    dot,
    length,
    load,
    load_quaternion,
    ramp,
    rotate,
    scale,
    smooth,
    store,
    subtract,
    turn_about,
    unrotate,
)
from lodur.core.model.anatomy import ANKLE_HEIGHT_M, FOOT_L, FOOT_R, LEG_L, MUSCLE_COUNT, MUSCLE_REGION
from lodur.jit import Array, Record, entry, kernel
from lodur.training.lessons import director
from lodur.training.lessons.director import NO_CLIP, RECOVERY_S, cast_episode, direct, note_fall
from lodur.training.lessons.pupil import (
    DECISION_S,
    FAILED,
    GOING,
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

EPISODE_S, LEG_WIDTH_M = 14.0, 0.1
FALLEN_TILT, FALLEN_HIP_M = 0.72, 0.6  # the upward share of the pelvis's axis, and its height over a sole
HINTS = ("pace.x", "pace.y", "pace.turn", "behind.x", "behind.y", "behind.turn", "shove.x", "shove.y", "shove_due")
HINTS += ("is_clip", "calm", "load.foot_l", "load.foot_r")  # type: ignore[assignment]
_FEET = (FOOT_L, FOOT_R)
_FIELDS = [
    ("wanted_feet", "f8", (2, 3)),  # from the pelvis; z is the sole's
    ("wanted_load", "f8", (2,)),  # 1 planted, -1 clear of the ground, 0 either
    ("behind", "f8", (3,)),  # recent error in pace, fading
    ("soles_world", "f8", (2, 2, 3)),  # each foot's heel and toe
]


@entry
def direct_all(pupils: Array, clips: Array) -> None:
    for me in pupils:
        direct(me, clips)


@entry
def judge_all(pupils: Array, clips: Array, rows: Array, rewards: Array, endings: Array) -> None:
    for index, me in enumerate(pupils):
        endings[index] = TIMED_OUT
        if me.age_s > 0.0:
            direct(me, clips)
            me.left_s, me.unseen_s = me.left_s - DECISION_S, DECISION_S
            _pose_reference(me, clips)
            observe(me, rows[index])
            rewards[index] = _score(me, clips)
            endings[index] = FAILED if not _is_up(me) else TIMED_OUT if me.left_s <= 0.0 else GOING
        if endings[index] == FAILED:
            rewards[index] = 0.0
            note_fall(me)
        if endings[index] != GOING:
            _restart(me, clips)
            observe(me, rows[index])
            _slip(me)
        me.age_s += DECISION_S
        _hint(me, clips, rows[index, len(UPRIGHT_LAYOUT) :])


@kernel
def _score(me: Record, clips: Array) -> float:
    pelvis, pace = load_quaternion(me.pose[ROTATION:]), _wanted_pace(me, clips)
    heading, slowness = heading_of(pelvis), sqrt(me.size)
    x, y, _ = scale(along(heading, load(me.centre_velocity_world)), 1.0 / slowness)
    error = subtract((x, y, rotate(pelvis, load(me.speed[SPIN:]))[2] * slowness), pace)
    # A sway that evens out over a stride costs little, and a steady drift much.
    store(me.behind, add_scaled(scale(load(me.behind), 0.92), error, 0.08))
    pace_score = exp(-(error[0] ** 2 + error[1] ** 2) / 0.6) + exp(-(me.behind[0] ** 2 + me.behind[1] ** 2) / 0.03)
    turn_score = exp(-(me.behind[2] ** 2) / 0.08)

    joint_error, shake = 0.0, 0.0
    for muscle in SEEN_UPRIGHT:
        joint_error += (me.pose[ANGLES + muscle] - me.target_rad[muscle]) ** 2 * me.present[MUSCLE_REGION[muscle]]
        shake += (me.speed[SPEEDS + muscle] - me.target_speed[muscle]) ** 2 * me.present[MUSCLE_REGION[muscle]]
    tilt = subtract(unrotate(pelvis, UP), unrotate(_wanted_tilt(me, clips), UP))
    foot_error, misstep, thump = 0.0, 0.0, 0.0
    for side, foot in enumerate(_FEET):
        if has_limb(me, LEG_L + side):
            x, y, _ = along(heading, load(me.positions[foot]))
            gap = subtract((x, y, sole_height(me, foot)), load(me.wanted_feet[side]))
            share = me.touch_n[foot] / weight_n(me)
            foot_error += dot(gap, gap)
            misstep += me.wanted_load[side] * (1.0 if share < 0.03 else -1.0) > 0.0
            thump += max(share - (2.5 if me.skill == HOP else 1.4), 0.0)
    lift = sole_height(me, FOOT_L) - sole_height(me, FOOT_R) - (me.wanted_feet[0, 2] - me.wanted_feet[1, 2])
    lift_score = exp(-lift * lift / 0.001) if me.skill != HOP else 2.5 * _leap(me)
    fidget, effort = fidget_and_effort(me)

    form = 0.2 * exp(-3.0 * joint_error) + 0.12 * exp(-foot_error / 0.03) + 0.1 * lift_score
    form += 0.1 * exp(-dot(tilt, tilt) / 0.025) + 0.08 * exp(-shake / 12.0) - 0.1 * misstep
    # Just after a shove, good form matters less than a step that saves it.
    form *= 1.0 if me.shoved_s > 1.0 else 0.5
    faults = 0.15 * min(_slip(me), 2.0) + 0.06 * min(thump, 3.0) + 0.008 * fidget + 0.02 * effort
    faults += 0.3 * min(_tangle(me), 1.0) if me.skill != HOP else 0.0
    pace_score *= 2.0 if me.skill == HOP else 1.0
    return max(0.3 + form + 0.14 * pace_score + 0.12 * turn_score - faults, 0.0)


@kernel
def _leap(me: Record) -> float:
    """How well its one foot clears the ground when it should. Left alone, it would only scuff along."""
    side = 0 if has_limb(me, LEG_L) else 1
    x, y, _ = add_scaled(load(me.pose), load(me.positions[_FEET[side]]), me.size)
    clearance_m = (me.pose[2] - ground_m(me, x, y)) / me.size + sole_height(me, _FEET[side])
    return ramp(clearance_m, 0.0, 0.06) if me.wanted_load[side] < 0.0 else 0.5


@kernel
def _is_up(me: Record) -> bool:
    lowest = min(sole_height(me, FOOT_L) * has_limb(me, LEG_L), sole_height(me, FOOT_R) * has_limb(me, LEG_L + 1))
    is_sane = length(load(me.speed)) < 10.0
    return is_sane and lowest < -FALLEN_HIP_M and rotate(load_quaternion(me.pose[ROTATION:]), UP)[2] > FALLEN_TILT


@kernel
def _slip(me: Record) -> float:
    """How fast loaded feet slide. A foot that rolls over its heel or its toe does not."""
    slip = 0.0
    for side, foot in enumerate(_FEET):
        slowest = 10.0
        for end, ahead_m in enumerate((HEEL_M, TOE_M)):
            point = add(load(me.positions[foot]), axis_of(me, foot, (ahead_m, 0.0, -ANKLE_HEIGHT_M)))
            point_world = add_scaled(load(me.pose), point, me.size)
            x, y, _ = subtract(point_world, load(me.soles_world[side, end]))
            slowest = min(slowest, sqrt(x * x + y * y) / DECISION_S)
            store(me.soles_world[side, end], point_world)
        slip += slowest * min(5.0 * me.touch_n[foot] / weight_n(me), 1.0)
    return slip


@kernel
def _tangle(me: Record) -> float:
    """How hard its lower legs brush each other, which is what trips a step across."""
    depth = 0.0
    for left in _down_the_leg(me, FOOT_L):
        for right in _down_the_leg(me, FOOT_R):
            depth += max(1.0 - length(subtract(left, right)) / LEG_WIDTH_M, 0.0)
    return 3.0 * depth


@kernel
def _down_the_leg(me: Record, foot: int) -> tuple[Vector, Vector, Vector, Vector, Vector]:
    knee, ankle = load(me.positions[foot - 1]), load(me.positions[foot])
    shin, toe = subtract(ankle, knee), add(ankle, axis_of(me, foot, (0.13, 0.0, -0.04)))
    return knee, add_scaled(knee, shin, 0.33), add_scaled(knee, shin, 0.67), ankle, toe


@kernel
def _pose_reference(me: Record, clips: Array) -> None:
    pose_regions(me, _wanted_tilt(me, clips), me.target_rad, FIRST_LEG_MUSCLE)
    for side, foot in enumerate(_FEET):
        store(me.wanted_feet[side], (me.positions[foot, 0], me.positions[foot, 1], sole_height(me, foot)))
        phase, load_ = (me.gait_phase + 0.5 * side) % 1.0, 1.0 if me.stepping == 0.0 else 0.0
        if me.frame != NO_CLIP:
            clearance = clips[me.frame].height_m + sole_height(me, foot)
            load_ = 0.0 if me.clip_weight < 1.0 else -1.0 if clearance > 0.04 else 1.0 if clearance < 0.008 else 0.0
        elif me.stepping == 1.0 and me.skill == HOP:
            load_ = 1.0 if 0.05 < me.gait_phase < 0.5 else -1.0 if 0.68 < me.gait_phase < 0.9 else 0.0
        elif me.stepping == 1.0:
            load_ = 1.0 if 0.04 < phase < STANCE_SHARE - 0.06 else -1.0 if STANCE_SHARE + 0.05 < phase < 0.94 else 0.0
        me.wanted_load[side] = load_


@kernel
def _wanted_pace(me: Record, clips: Array) -> Vector:
    if me.frame == NO_CLIP:
        return me.pace[0], me.pace[1], me.pace[2] * sqrt(me.size)
    return scale(load(clips[me.frame].pace), smooth(me.clip_weight) * me.clip_rate * sqrt(me.size))


@kernel
def _wanted_tilt(me: Record, clips: Array) -> Quaternion:
    return load_quaternion(clips[me.frame].tilt) if me.frame != NO_CLIP and me.clip_weight > 0.5 else LEVEL


@kernel
def _restart(me: Record, clips: Array) -> None:
    cast_episode(me, clips)
    start_afresh(me, between(me, 0.5, 1.0) * EPISODE_S)
    me.unseen_s = -1.0  # so that the targets jump to where the episode starts
    direct(me, clips)
    direct(me, clips)
    me.unseen_s = 0.0
    # Some start as untidily as getting up leaves them.
    mess = 1.0 if me.stepping == 0.0 and me.frame == NO_CLIP and chance(me, 0.3) else 0.1
    for muscle in range(MUSCLE_COUNT):
        me.pose[ANGLES + muscle] = me.target_rad[muscle] + mess * between(me, -0.12, 0.2)
        me.speed[SPEEDS + muscle] = me.target_speed[muscle] + mess * between(me, -1.0, 1.0)
    tilt = compose(
        turn_about(LEFTWARD, mess * between(me, -0.05, 0.25)), turn_about(FORWARD, mess * between(me, -0.06, 0.06))
    )
    if me.skill == HOP:
        tilt = compose(turn_about(FORWARD, between(me, 0.0, 0.05) * (1 if has_limb(me, LEG_L) else -1)), tilt)
    yaw = turn_about(UP, between(me, 0.0, tau))
    pelvis, pace = compose(yaw, compose(tilt, _wanted_tilt(me, clips))), _wanted_pace(me, clips)
    me.pose[3], me.pose[4], me.pose[5], me.pose[6] = pelvis
    velocity = (pace[0] + mess * between(me, -0.3, 0.3), pace[1] + mess * between(me, -0.2, 0.2), 0.0)
    store(me.speed, rotate(yaw, scale(velocity, sqrt(me.size))))
    store(me.speed[SPIN:], ZERO)
    store(me.behind, ZERO)
    pose_regions(me, pelvis, me.pose[ANGLES:], FIRST_LEG_MUSCLE)
    x, y, z = between(me, -2.0, 2.0), between(me, -2.0, 2.0), -10.0
    for side, foot in enumerate(_FEET):
        if has_limb(me, LEG_L + side):
            under = ground_m(me, x + me.size * me.positions[foot, 0], y + me.size * me.positions[foot, 1])
            z = max(z, under - me.size * sole_height(me, foot))
    store(me.pose, (x, y, z + 0.002 + 0.4 * me.bump_m + 0.1 * abs(me.slope)))


@kernel
def _hint(me: Record, clips: Array, row: Array) -> None:
    store(row, _wanted_pace(me, clips))
    store(row[3:], load(me.behind))
    coming_ns = scale(load(me.push_n), max(me.shove_left_s, 0.0) / me.heft)
    row[6], row[7], _ = along(heading_of(load_quaternion(me.pose[ROTATION:])), coming_ns)
    row[8] = me.shove_share * me.shove_level_ns * exp(-max(me.shove_wait_s, 0.0))
    row[9], row[10] = me.frame != NO_CLIP, min(me.shoved_s, RECOVERY_S)
    row[11], row[12] = min(me.touch_n[FOOT_L] / weight_n(me), 2.0), min(me.touch_n[FOOT_R] / weight_n(me), 2.0)


LESSON = Lesson(pupil_with(*director.FIELDS, *_FIELDS), HINTS, True, direct_all, judge_all)
