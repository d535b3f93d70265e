"""Whole-body poses. Each writes `draft_rad` and `draft_strength`, which are then blended by weight."""

from math import sin, tau

from lodur.core.maths.frames import direction_in_world
from lodur.core.maths.vectors import FORWARD, LEFTWARD, ramp, smooth
from lodur.core.model.anatomy import IS_LIMB, MIRROR_OF, MIRROR_SIGN, MUSCLE_COUNT, MUSCLE_PART, PELVIS
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import Array, kernel


@kernel
def draft_rest(me: CharacterRow, params: SpeciesRow, standing: bool) -> None:
    if standing:
        for muscle in range(MUSCLE_COUNT):
            me.draft_rad[muscle] = _standing_rad(me, params, muscle)
            me.draft_strength[muscle] = params.stand_strength[muscle]
    else:
        for muscle in range(MUSCLE_COUNT):
            me.draft_rad[muscle] = params.lie_rad[muscle]
            me.draft_strength[muscle] = params.lie_strength


@kernel
def draft_writhe(me: CharacterRow, params: SpeciesRow) -> None:
    for muscle in range(MUSCLE_COUNT):
        me.draft_rad[muscle], me.draft_strength[muscle] = params.writhe_rad[muscle], params.writhe_strength
    add_writhing(me, params, 1.0)


@kernel
def add_writhing(me: CharacterRow, params: SpeciesRow, share: float) -> None:
    # Two rates that never line up keep it from looking like exercise.
    angle = tau * params.writhe_hz * me.age_s
    slow = sin(angle * 0.618 + tau * me.quirks[0])
    quick = sin(angle + tau * me.quirks[1] + slow)
    for muscle in range(MUSCLE_COUNT):
        swing = quick if IS_LIMB[MUSCLE_PART[muscle]] or muscle % 2 else slow
        me.draft_rad[muscle] += share * swing * params.writhe_swing_rad[muscle]


@kernel
def draft_hunch(me: CharacterRow, params: SpeciesRow, standing: bool) -> None:
    for muscle in range(MUSCLE_COUNT):
        standing_rad = _standing_rad(me, params, muscle) + params.clutch_rad[muscle]
        me.draft_rad[muscle] = standing_rad if standing else params.clutch_down_rad[muscle]
        me.draft_strength[muscle] = params.stand_strength[muscle] if standing else params.clutch_strength


@kernel
def add_pose(pose_rad: Array, added_rad: Array, share: float) -> None:
    for muscle in range(MUSCLE_COUNT):
        pose_rad[muscle] += share * added_rad[muscle]


@kernel
def _standing_rad(me: CharacterRow, params: SpeciesRow, muscle: int) -> float:
    at_ease: float = params.stand_rad[muscle]
    return at_ease + smooth(me.animating) * float(me.animation_rad[muscle] - at_ease)


@kernel
def draft_curl(me: CharacterRow, params: SpeciesRow) -> None:
    for muscle in range(MUSCLE_COUNT):
        me.draft_rad[muscle], me.draft_strength[muscle] = params.curl_rad[muscle], params.curl_strength


@kernel
def draft_slack(me: CharacterRow) -> None:
    for muscle in range(MUSCLE_COUNT):
        me.draft_rad[muscle], me.draft_strength[muscle] = me.target_rad[muscle], 0.0


@kernel
def tip_onto_side(me: CharacterRow, params: SpeciesRow) -> None:
    """Face down, curling up would only lift the hips, so one knee and shoulder go first."""
    face_down = ramp(-direction_in_world(me, PELVIS, FORWARD)[2], 0.0, params.prone_share)
    # The body tips the way that it leans, and from flat tries each side in turn.
    side_bias = sin(tau * (me.age_s / params.pain_wave_s + me.quirks[2]))
    is_left = direction_in_world(me, PELVIS, LEFTWARD)[2] > 0.5 * side_bias
    for muscle in range(MUSCLE_COUNT if face_down > 0.0 else 0):
        angle = params.tip_rad[muscle] if is_left else MIRROR_SIGN[muscle] * params.tip_rad[MIRROR_OF[muscle]]
        me.draft_rad[muscle] += face_down * (angle - me.draft_rad[muscle])
        me.draft_strength[muscle] += face_down * (params.descent_strength - me.draft_strength[muscle])
