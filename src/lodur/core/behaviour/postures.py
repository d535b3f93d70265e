"""Whole-body poses. Each writes the draft."""

from math import sin, tau

from lodur.core.maths.frames import direction_in_world
from lodur.core.maths.vectors import FORWARD, ramp, smooth
from lodur.core.model.anatomy import MIRROR_OF, MIRROR_SIGN, MUSCLE_COUNT, MUSCLE_REGION, PELVIS
from lodur.jit import Array, Record, kernel


@kernel
def draft_rest(me: Record, traits: Record, standing: bool) -> None:
    if standing:
        for muscle in range(MUSCLE_COUNT):
            me.draft_rad[muscle] = _standing_rad(me, traits, muscle)
            me.draft_strength[muscle] = traits.stand_strength[muscle]
    else:
        for muscle in range(MUSCLE_COUNT):
            me.draft_rad[muscle] = traits.lie_rad[muscle]
            me.draft_strength[muscle] = traits.lie_strength


@kernel
def draft_writhe(me: Record, traits: Record) -> None:
    # Two rates that never line up keep it from looking like exercise.
    angle = tau * traits.writhe_hz * me.age_s
    slow = sin(angle * 0.618 + tau * me.quirks[0])
    quick = sin(angle + tau * me.quirks[1] + slow)
    for muscle in range(MUSCLE_COUNT):
        swing = quick if MUSCLE_REGION[muscle] > PELVIS or muscle % 2 else slow
        me.draft_rad[muscle] = traits.writhe_rad[muscle] + swing * traits.writhe_swing_rad[muscle]
        me.draft_strength[muscle] = traits.writhe_strength


@kernel
def draft_hunch(me: Record, traits: Record, standing: bool) -> None:
    for muscle in range(MUSCLE_COUNT):
        standing_rad = _standing_rad(me, traits, muscle) + traits.clutch_rad[muscle]
        me.draft_rad[muscle] = standing_rad if standing else traits.clutch_down_rad[muscle]
        me.draft_strength[muscle] = traits.stand_strength[muscle] if standing else traits.clutch_strength


@kernel
def add_pose(pose_rad: Array, added_rad: Array, share: float) -> None:
    for muscle in range(MUSCLE_COUNT):
        pose_rad[muscle] += share * added_rad[muscle]


@kernel
def _standing_rad(me: Record, traits: Record, muscle: int) -> float:
    at_ease: float = traits.stand_rad[muscle]
    return at_ease + smooth(me.animating) * float(me.animation_rad[muscle] - at_ease)


@kernel
def draft_curl(me: Record, traits: Record) -> None:
    for muscle in range(MUSCLE_COUNT):
        me.draft_rad[muscle], me.draft_strength[muscle] = traits.curl_rad[muscle], traits.curl_strength


@kernel
def draft_limp(me: Record) -> None:
    for muscle in range(MUSCLE_COUNT):
        me.draft_rad[muscle], me.draft_strength[muscle] = me.target_rad[muscle], 0.0


@kernel
def tip_onto_side(me: Record, traits: Record) -> None:
    """Face down, curling up would only lift the hips, so one knee and shoulder go first."""
    face_down = ramp(-direction_in_world(me, PELVIS, FORWARD)[2], 0.0, traits.prone_share)
    # It goes the way it leans, and from flat it tries each side in turn.
    whim = sin(tau * (me.age_s / traits.pain_wave_s + me.quirks[2]))
    is_left = direction_in_world(me, PELVIS, (0.0, 1.0, 0.0))[2] > 0.5 * whim
    for muscle in range(MUSCLE_COUNT if face_down > 0.0 else 0):
        angle = traits.tip_rad[muscle] if is_left else MIRROR_SIGN[muscle] * traits.tip_rad[MIRROR_OF[muscle]]
        me.draft_rad[muscle] += face_down * (angle - me.draft_rad[muscle])
        me.draft_strength[muscle] += face_down * (traits.descent_strength - me.draft_strength[muscle])
