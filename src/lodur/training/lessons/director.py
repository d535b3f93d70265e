"""Stands in for the behaviours and the world while a pupil is on its feet: gaits, clips, gestures and shoves."""

from math import atan2, cos, radians, sin, sqrt, tau

import numpy as np

from lodur.body.tracking.muscles import take_targets
from lodur.body.tracking.record import HOP, ROTATION
from lodur.body.tracking.skeleton import heading_of
from lodur.core.behaviour import gait
from lodur.core.maths.vectors import approach, clamp, load, load_quaternion, smooth, store
from lodur.core.model.anatomy import (
    ANKLE_FLEX,
    ANKLE_ROLL,
    FLEX,
    HIGHEST_RAD,
    HINGE,
    LEG_L,
    LIMB_MUSCLE,
    LOWEST_RAD,
    MUSCLE_COUNT,
    MUSCLES_PER_LIMB,
    OUT,
    TWIST,
)
from lodur.core.model.clock import STEP_S
from lodur.core.state.records import PARAMETERS
from lodur.jit import Array, Record, kernel
from lodur.training.lessons.pupil import STAND_RAD, STAND_STRENGTH, between, chance

FIELDS = [
    *gait.STATE,
    ("restlessness", "f8"),  # the chance that an order is to move
    ("top_speed", "f8"),
    ("order", "f8", (3,)),
    ("is_going", "i8"),
    ("order_left_s", "f8"),
    ("frame", "i8"),  # in the table of clips, or NO_CLIP
    ("clip_rate", "f8"),
    ("clip_lag", "f8"),  # the part of a frame that has been played
    ("clip_weight", "f8"),
    ("stance_rad", "f8", (MUSCLE_COUNT,)),  # added to standing for a whole episode
    ("gesture_goal_rad", "f8", (MUSCLE_COUNT,)),
    ("gesture_rad", "f8", (MUSCLE_COUNT,)),
    ("gesture_speed", "f8"),
    ("gesture_left_s", "f8"),
    ("gesture_share", "f8"),
    ("shove_level_ns", "f8"),  # grows while it survives
    ("shove_share", "f8"),
    ("shove_wait_s", "f8"),
    ("shove_left_s", "f8"),
    ("shoved_s", "f8"),  # how long ago
]
NO_CLIP = -1
CLIP_SHARE, CLIP_BLEND_S = 0.25, 0.4
SHOVE_RANGE_NS, SHOVE_GAIN_NS, SHOVE_LOSS_NS, RECOVERY_S = (40.0, 170.0), 6.0, 14.0, 2.5
_GESTURES = np.array([PARAMETERS[f"{name}_rad"].default for name in ("startle", "brace", "clutch", "recoil", "strain")])
_STAGGER_RAD, STARTLED_AFTER_S = np.array(PARAMETERS["stagger_rad"].default), 0.1
_TRUNK_SWAY_RAD = np.radians([10, 10, 12, 8, 30, 60, 30, 15])
_ARM_SWEEP_RAD = np.radians([(-30, 130), (0, 60), (-30, 60), (0, 120)])


@kernel
def cast_episode(me: Record, clips: Array) -> None:
    me.frame, me.clip_weight, me.clip_lag, me.limp, me.top_speed = NO_CLIP, 0.0, 0.0, 0.0, gait.FASTEST
    me.restlessness = 0.05 if chance(me, 0.4 if me.skill != HOP else 0.1) else 0.85
    vigour = between(me, 0.45, 1.0) if chance(me, 0.2 if me.skill != HOP else 0.0) else between(me, 0.9, 1.1)
    for muscle in range(MUSCLE_COUNT):
        me.asked_strength[muscle] = STAND_STRENGTH[muscle] * min(vigour, 1.0)
        me.gesture_rad[muscle] = me.gesture_goal_rad[muscle] = me.stance_rad[muscle] = 0.0
    me.top_speed *= min(vigour, 1.0)
    me.gesture_share, me.gesture_left_s = (0.7 if chance(me, 0.5) else 0.0), between(me, 0.0, 1.0)
    me.shove_share = min(vigour, 1.0) * (1.0 if me.restlessness < 0.5 else 0.7) * chance(me, 0.75)
    me.shove_level_ns = clamp(me.shove_level_ns, SHOVE_RANGE_NS[0], SHOVE_RANGE_NS[1])
    me.shove_wait_s, me.shove_left_s, me.shoved_s = between(me, 0.7, 2.5), 0.0, RECOVERY_S
    if me.skill == HOP:
        me.shove_share *= 0.5
    elif len(clips) and chance(me, CLIP_SHARE):
        _cast_clip(me, clips)
    elif me.restlessness < 0.5 and chance(me, 0.4):
        _take_a_stance(me)
    elif chance(me, 0.25):
        _hurt_a_leg(me)
    _give_order(me)
    is_under_way = me.is_going and chance(me, 0.5)
    me.gait_phase, me.stepping = between(me, 0.0, 1.0), 1.0 if is_under_way else 0.0
    store(me.pace, load(me.order) if is_under_way else (0.0, 0.0, 0.0))


@kernel
def direct(me: Record, clips: Array) -> None:
    me.order_left_s -= STEP_S
    if me.order_left_s <= 0.0:
        _give_order(me)
    gait.advance_gait(me, load(me.order), me.is_going != 0, me.skill == HOP)
    for muscle in range(MUSCLE_COUNT):
        me.asked_rad[muscle] = STAND_RAD[muscle] + me.stance_rad[muscle]
    if me.skill == HOP:
        gait.add_hop(me, me.asked_rad)
    elif me.stepping > 0.0:
        gait.add_walk(me, me.asked_rad)
    if me.frame != NO_CLIP:
        _play_clip(me, clips)
    me.gesture_left_s -= STEP_S
    if me.gesture_left_s <= 0.0:
        _choose_gesture(me)
    for muscle in range(MUSCLE_COUNT):
        me.gesture_rad[muscle] += (me.gesture_goal_rad[muscle] - me.gesture_rad[muscle]) * me.gesture_speed * STEP_S
        wanted = clamp(me.asked_rad[muscle] + me.gesture_rad[muscle], LOWEST_RAD[muscle], HIGHEST_RAD[muscle])
        me.asked_rad[muscle] = approach(me.target_rad[muscle], wanted, 9.0 * STEP_S) if me.unseen_s >= 0.0 else wanted
    take_targets(me, me.asked_rad, me.asked_strength, STEP_S)
    _shove(me)


@kernel
def note_fall(me: Record) -> None:
    if me.shoved_s < RECOVERY_S:
        me.shove_level_ns -= SHOVE_LOSS_NS + SHOVE_GAIN_NS


@kernel
def _cast_clip(me: Record, clips: Array) -> None:
    drawn, low, high = between(me, 0.0, 1.0), 0, len(clips)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if clips[middle].share_before <= drawn else (low, middle)
    # Starting early makes for longer episodes.
    for _ in range(60):
        if low > 0 and clips[low - 1].frames_left > 0:
            low -= 1
    me.frame, me.clip_rate, me.restlessness = low, between(me, 0.85, 1.15) / sqrt(me.size), 0.0
    me.clip_weight = 0.0 if chance(me, 0.25) else 1.0
    me.shove_share *= 0.5
    me.gesture_share *= 0.4
    for muscle in range(MUSCLE_COUNT):
        me.asked_strength[muscle] = STAND_STRENGTH[muscle]


@kernel
def _take_a_stance(me: Record) -> None:
    """Feet apart and knees bent, as in many a game's idle."""
    me.restlessness, me.shove_share, me.gesture_share = 0.0, 0.4 * me.shove_share, 0.5 * me.gesture_share
    width, crouch, stagger = between(me, 0.0, 18.0), between(me, 0.0, 55.0), between(me, -6.0, 6.0)
    for side in range(2):
        stance, ahead = me.stance_rad[LIMB_MUSCLE[LEG_L + side] :], stagger * (1 - 2 * side)
        stance[FLEX], stance[HINGE] = radians(0.62 * crouch + ahead), radians(crouch)
        stance[ANKLE_FLEX], stance[TWIST] = radians(0.36 * crouch - ahead), radians(between(me, -15.0, 5.0))
        stance[OUT], stance[ANKLE_ROLL] = radians(width), radians(width * between(me, 0.5, 1.0))


@kernel
def _hurt_a_leg(me: Record) -> None:
    side, hurt = int(chance(me, 0.5)), between(me, 0.2, 1.0)
    me.limp, me.top_speed = hurt * (1 - 2 * side), me.top_speed * (1.0 - 0.5 * hurt)
    me.shove_share *= 0.6
    first, last = (FLEX, TWIST) if chance(me, 0.4) else (HINGE, HINGE + 2)
    first, last = (ANKLE_FLEX, last) if first == HINGE and chance(me, 0.4) else (first, last)
    left = between(me, 1.0 - 0.6 * hurt, 1.0)
    for offset in range(first, last + 1):
        me.asked_strength[LIMB_MUSCLE[LEG_L + side] + offset] *= left


@kernel
def _give_order(me: Record) -> None:
    me.order_left_s, me.is_going = between(me, 1.0, 5.0), chance(me, me.restlessness)
    kind, ahead, aside, turn = between(me, 0.0, 1.0), 0.0, 0.0, between(me, -1.0, 1.0) * gait.FASTEST_TURN
    if kind < 0.65:
        ahead = me.top_speed * between(me, 0.55 if chance(me, 0.6) else 0.1, 1.0)
        turn *= 1.0 / max(ahead, 1.0) if chance(me, 0.45) else 0.15
    elif kind < 0.78:
        ahead, turn = -between(me, 0.2, gait.FASTEST_BACK), 0.4 * turn
    elif kind < 0.86:
        ahead, aside, turn = between(me, -0.4, 0.4), between(me, -1.0, 1.0) * gait.FASTEST_ASIDE, 0.3 * turn
    if me.skill == HOP:
        ahead, aside, turn = max(ahead, 0.0) * gait.FASTEST_HOP / gait.FASTEST, 0.0, 0.6 * turn
    store(me.order, (ahead, aside, turn))


@kernel
def _play_clip(me: Record, clips: Array) -> None:
    me.clip_lag += me.clip_rate
    while me.clip_lag >= 1.0 and clips[me.frame].frames_left > 1:
        me.frame, me.clip_lag = me.frame + 1, me.clip_lag - 1.0
    if clips[me.frame].frames_left <= 3:
        me.left_s = 0.0
    me.clip_weight = approach(me.clip_weight, 1.0, STEP_S / CLIP_BLEND_S)
    early, late = clips[me.frame].angles, clips[me.frame + min(clips[me.frame].frames_left, 1)].angles
    for muscle in range(MUSCLE_COUNT):
        angle = early[muscle] + min(me.clip_lag, 1.0) * (late[muscle] - early[muscle])
        me.asked_rad[muscle] += smooth(me.clip_weight) * (angle - me.asked_rad[muscle])


@kernel
def _choose_gesture(me: Record) -> None:
    """A reflex's own pose, or a random one of the trunk and arms, or a sag at the knees."""
    me.gesture_left_s, me.gesture_speed = between(me, 0.3, 2.5), between(me, 3.0, 18.0)
    goal, kind = me.gesture_goal_rad, between(me, 0.0, 1.0) if chance(me, me.gesture_share) else 1.0
    which, size = int(between(me, 0.0, len(_GESTURES))), between(me, 0.3, 1.3)
    for muscle in range(MUSCLE_COUNT):
        goal[muscle] = size * _GESTURES[which, muscle] if kind < 0.45 else 0.0
    if 0.35 < kind < 0.9:
        for muscle in range(len(_TRUNK_SWAY_RAD)):
            goal[muscle] += between(me, -1.0, 1.0) * _TRUNK_SWAY_RAD[muscle] * chance(me, 0.4)
        for arm in range(2):
            for offset in range(HINGE + 1 if chance(me, 0.7) else 0):
                goal[LIMB_MUSCLE[arm] + offset] = between(me, _ARM_SWEEP_RAD[offset, 0], _ARM_SWEEP_RAD[offset, 1])
    elif 0.9 <= kind < 1.0:
        me.gesture_speed = between(me, 1.0, 4.0)
        for first in range(LIMB_MUSCLE[LEG_L], MUSCLE_COUNT, MUSCLES_PER_LIMB):
            goal[first + FLEX], goal[first + HINGE] = size * radians(22.0), size * radians(34.0)
            goal[first + ANKLE_FLEX] = size * radians(13.0)


@kernel
def _shove(me: Record) -> None:
    me.shove_wait_s, me.shove_left_s = me.shove_wait_s - STEP_S, me.shove_left_s - STEP_S
    me.shoved_s += STEP_S
    if me.shove_left_s < STEP_S / 2:
        me.push_n[0] = me.push_n[1] = 0.0
    if me.shove_wait_s <= 0.0 and me.shove_share > 0.0:
        me.shove_wait_s, me.shove_left_s = between(me, 2.0, 3.0), int(between(me, 3.0, 11.0)) * STEP_S
        share, toward = between(me, 0.6, 1.0) if chance(me, 0.85) else between(me, 0.0, 0.6), between(me, 0.0, tau)
        if me.skill != HOP and chance(me, 0.5):
            # From the side is hardest, since one leg is in the other's way.
            x, y = heading_of(load_quaternion(me.pose[ROTATION:]))
            share, toward = between(me, 0.25, 0.8), atan2(y, x) + between(me, 1.1, 2.2) * (1 - 2 * chance(me, 0.5))
        impulse = me.shove_level_ns * me.shove_share * share * me.heft * sqrt(me.size)
        me.push_n[0], me.push_n[1] = impulse * cos(toward) / me.shove_left_s, impulse * sin(toward) / me.shove_left_s
        me.shove_level_ns, me.shoved_s = min(me.shove_level_ns + SHOVE_GAIN_NS, SHOVE_RANGE_NS[1]), 0.0
    if abs(me.shoved_s - STARTLED_AFTER_S) < STEP_S / 2 and chance(me, 0.6):
        _startle(me)


@kernel
def _startle(me: Record) -> None:
    """As in play, where a shove that it did not see coming makes it jump and throw its arms out."""
    me.gesture_left_s, me.gesture_speed, size = between(me, 0.3, 0.8), 15.0, between(me, 0.3, 1.0)
    for muscle in range(MUSCLE_COUNT):
        me.gesture_goal_rad[muscle] = size * _GESTURES[0, muscle] + _STAGGER_RAD[muscle]
