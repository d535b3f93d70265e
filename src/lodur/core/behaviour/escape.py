"""Getting the whole body away from whatever keeps hurting it: on foot, or by rolling along the ground."""

from math import atan2, cos, sin, sqrt, tau

from lodur.core.behaviour.avoidance import drop_along, room_along
from lodur.core.behaviour.fall import is_falling
from lodur.core.behaviour.stance import can_stand
from lodur.core.maths.frames import centre_world, direction_in_world
from lodur.core.maths.vectors import (
    FORWARD,
    LEFTWARD,
    UP,
    ZERO,
    Vector,
    add_scaled,
    cross,
    dot,
    ease,
    length,
    load,
    store,
    subtract,
    unit,
    wrapped,
)
from lodur.core.model.anatomy import (
    ABDOMEN,
    FOOT_L,
    FOOT_R,
    IS_ARM,
    MIRROR_OF,
    MIRROR_SIGN,
    MUSCLE_COUNT,
    PART_OF,
    PELVIS,
    REGION_COUNT,
    TRUNK_PART,
)
from lodur.core.model.behaviours import ESCAPE, FLAIL, REEL, ROLL_AWAY
from lodur.core.model.causes import FIRE, IMPACT, is_named, is_thermal
from lodur.core.model.clock import STEP_S
from lodur.core.model.parameters import Parameter, pose
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

STATE = [
    ("hurting_s", "f8"),  # for which something has kept hurting it
    ("escape_left_s", "f8"),
    ("escaping_s", "f8"),
    ("escape_rad", "f8"),  # the bearing
    ("escape_from_world", "f8", (3,)),
    ("futile_s", "f8"),  # until it tries again to escape a hurt that went with it
    ("aflame_s", "f8"),  # since it caught fire, or was last in other heat
    ("rolling_side", "f8"),  # 1 toward its right as it lies on its back, -1 toward its left, and 0 if it is not
    ("rolling_s", "f8"),  # since it last checked its progress
    ("rolled_from_world", "f8", (3,)),
    ("reel_left_s", "f8"),
    ("reel_rad", "f8"),
]
PARAMETERS = [
    Parameter("escape_score", 1.25, 0, 2, "Score of getting away from what keeps hurting"),
    Parameter("escape_after_s", 0.12, 0.02, 60, "Time for which a hurt must last. An arm's must last six times that"),
    Parameter("escape_clear_s", 0.5, 0.05, 10, "Time for which it carries on once the hurt has stopped"),
    Parameter("escape_speed", 2.0, 0.1, 4.5, "In m/s"),
    Parameter("escape_futile_m", 4.0, 0.1, 1000, "A hurt that has gone this far with it cannot be escaped"),
    Parameter("escape_rest_s", 30.0, 0, 3600, "Time for which it then stops trying"),
    Parameter("flail_on_fire_s", 1.5, 0, 60, "Time for which it runs and flails on fire, before it drops and rolls"),
    Parameter("reel_score", 0.95, 0, 2, "Score of reeling from a wound to the trunk"),
    Parameter("reel_s", 0.7, 0, 10, "Time for which it reels"),
    Parameter("reel_speed", 0.9, 0, 2, "In m/s"),
    # The pose follows how far the body has rolled, and not the time, so it works from any start.
    pose(
        "roll_rad", "The middle of rolling along the ground, toward its right from its back",
        waist_lean=12, chest_bend=-31, chest_twist=58, neck_lean=18, shoulder_flex_l=93, shoulder_out_l=-38,
        shoulder_twist_l=17, elbow_l=122, shoulder_flex_r=75, shoulder_out_r=-20, shoulder_twist_r=-13, elbow_r=94,
        hip_flex_l=30, hip_out_l=-7, hip_twist_l=-25, knee_l=41, hip_flex_r=12, hip_twist_r=10, knee_r=13,
        ankle_flex=-25,
    ),
    pose(
        "roll_supine_rad", "Added to that on its back, and taken off on its front",
        waist_bend=-35, waist_lean=13, chest_bend=-4, chest_lean=10, chest_twist=26, neck_bend=14, neck_lean=-26,
        shoulder_flex_l=47, shoulder_out_l=51, shoulder_twist_l=-21, elbow_l=27, shoulder_flex_r=46, shoulder_out_r=-37,
        elbow_r=-15, hip_flex_l=-66, hip_out_l=41, knee_l=16, hip_flex_r=-22, hip_out_r=-38, knee_r=42,
    ),
    pose(
        "roll_side_rad", "Added to that on its left side, and taken off on its right",
        waist_bend=36, waist_lean=57, chest_bend=16, chest_lean=7, chest_twist=40, neck_bend=-19, neck_lean=-19,
        shoulder_flex_l=-42, shoulder_out_l=28, elbow_l=46, shoulder_flex_r=59, shoulder_out_r=14, shoulder_twist_r=-15,
        elbow_r=-77, hip_flex_l=41, hip_out_l=30, hip_twist_l=26, knee_l=-9, hip_flex_r=36, hip_out_r=-30,
        hip_twist_r=-22, knee_r=-25,
    ),
    Parameter("roll_strength", 0.9, 0, 1, "Strength when rolling along the ground"),
]  # fmt: skip
LYING_HASTE = 3.0
ARM_PATIENCE, LONGEST_ESCAPE_S, TURN_LAG_S = 6.0, 12.0, 0.5
ROLL_REVIEW_S, LEAST_ROLL_M, ROLL_ROOM_M, SMOTHERING_M = 0.9, 0.22, 0.7, 1.0
ROLL_BRAKING_M = 0.9
LYING_MARGIN = 1.7  # since it will writhe where it stops
REEL_FROM_URGE = 0.5


@kernel
def sense_lasting_hurt(me: CharacterRow, params: SpeciesRow) -> None:
    """Finds what a withdrawal has not stopped, and the way that it hurts less."""
    rate, away = 0.0, ZERO
    if me.sensing_mask and me.conscious and me.has_body:
        rate, away = _hurts(me, params)
    me.reel_left_s, me.futile_s = max(me.reel_left_s - STEP_S, 0.0), max(me.futile_s - STEP_S, 0.0)
    me.hurting_s = min(max(me.hurting_s + (rate or -0.5) * STEP_S, 0.0), 2.0 * params.escape_after_s)
    is_tormented = rate > 0.0 and me.hurting_s >= params.escape_after_s and me.futile_s == 0.0
    me.aflame_s = 0.0 if me.flame_mask == 0 or is_tormented else me.aflame_s + STEP_S
    if not (is_tormented or (me.flame_mask and me.conscious and me.has_body)):
        me.escape_left_s = max(me.escape_left_s - STEP_S, 0.0) if me.conscious else 0.0
        return
    here = centre_world(me, ABDOMEN)
    if me.escape_left_s == 0.0:
        me.escape_rad, me.escaping_s = atan2(away[1], away[0]) if length(away) > 0.05 else me.facing_rad, 0.0
        store(me.escape_from_world, here)
    elif length(away) > 0.3:
        me.escape_rad += ease(0.0, wrapped(atan2(away[1], away[0]) - me.escape_rad), TURN_LAG_S)
    me.escape_left_s = params.escape_clear_s * (1.0 if me.upright else LYING_MARGIN)
    me.escaping_s += STEP_S
    has_gone_far = length(subtract(here, load(me.escape_from_world))) > params.escape_futile_m * me.size
    if is_tormented and ((has_gone_far and length(away) < 0.3) or me.escaping_s > LONGEST_ESCAPE_S):
        me.futile_s = params.escape_rest_s


@kernel
def _hurts(me: CharacterRow, params: SpeciesRow) -> tuple[float, Vector]:
    """How quickly they add up to an escape, and the level direction away from them, whose length is its certainty."""
    rate, away, total, here = 0.0, ZERO, 0.0, centre_world(me, ABDOMEN)
    for region in range(REGION_COUNT):
        urge, cause, toward_world = me.urge[region], me.urge_cause[region], load(me.urge_toward_world[region])
        if urge * me.withdrawal_gain[region] <= params.withdrawal_threshold or cause == FIRE:
            continue
        if PART_OF[region] == TRUNK_PART and is_named(cause) and urge > REEL_FROM_URGE:
            is_aimed = abs(toward_world[0]) + abs(toward_world[1]) > 0.1
            me.reel_rad = atan2(-toward_world[1], -toward_world[0]) if is_aimed else me.facing_rad + tau / 2
            me.reel_left_s = params.reel_s
        # A burning sole has a behaviour of its own, and an arm's hurt from nowhere is the reflex's alone.
        is_sole = me.upright and region in (FOOT_L, FOOT_R)
        is_arm = IS_ARM[PART_OF[region]]
        is_sourceless = length(toward_world) == 0.0 and not me.reported_mask & (1 << region)
        if is_sole or (is_arm and is_sourceless) or (cause == IMPACT and is_falling(me)):
            continue
        # A wound or a blow is felt for a moment after it is over.
        is_brief = is_named(cause) or cause == IMPACT
        rate = max(rate, 1.0 / ARM_PATIENCE if is_brief or (is_arm and me.upright) else 1.0)
        if is_thermal(cause) and not (me.upright or is_arm):  # a lifted leg would only come down on it again
            rate = LYING_HASTE
        away = add_scaled(add_scaled(away, toward_world, -urge), subtract(here, centre_world(me, region)), 2.0 * urge)
        total += urge
    return rate, (away[0] / (total + 1e-9), away[1] / (total + 1e-9), 0.0)


@kernel
def score_escape(me: CharacterRow, params: SpeciesRow) -> None:
    is_up = can_stand(me) and me.descent_s == 0.0
    if me.escape_left_s > 0.0 and me.flame_mask:
        me.score[FLAIL if is_up and me.aflame_s < params.flail_on_fire_s else ROLL_AWAY] = params.escape_score
    elif me.escape_left_s > 0.0:
        me.score[ESCAPE if is_up else ROLL_AWAY] = params.escape_score
    if me.reel_left_s > 0.0 and is_up:
        me.score[REEL] = params.reel_score


@kernel
def advance_roll_away(me: CharacterRow) -> None:
    """Chooses the side, and changes it when the way is barred. On fire and clear of other heat, it rolls to and fro."""
    if me.chosen != ROLL_AWAY or me.upright:
        me.rolling_side = me.rolling_side if me.weight[ROLL_AWAY] > 0.0 else 0.0
        return
    here, across = centre_world(me, ABDOMEN), unit(cross(UP, direction_in_world(me, PELVIS, UP)))
    across_rad, side = atan2(across[1], across[0]), me.rolling_side
    me.rolling_s += STEP_S
    rolled_m = side * dot(subtract(here, load(me.rolled_from_world)), across) / me.size
    if side == 0.0:
        side = 1.0 if cos(me.escape_rad) * across[0] + sin(me.escape_rad) * across[1] >= 0.0 else -1.0
    elif (me.rolling_s > ROLL_REVIEW_S * sqrt(me.size) and rolled_m < LEAST_ROLL_M * me.rolling_s / ROLL_REVIEW_S) or (
        me.aflame_s > 0.5 and rolled_m > SMOTHERING_M
    ):
        side = -side
    on_m = _rolling_room(me, across_rad + (side < 0.0) * tau / 2)
    if on_m < ROLL_ROOM_M * me.size and _rolling_room(me, across_rad + (side > 0.0) * tau / 2) > on_m + ROLL_ROOM_M:
        side = -side
    if side != me.rolling_side:
        me.rolling_side, me.rolling_s = side, 0.0
        store(me.rolled_from_world, here)


@kernel
def _rolling_room(me: CharacterRow, bearing_rad: float) -> float:
    """A wall stops a roll, and a drop does not."""
    return min(room_along(me, bearing_rad), drop_along(me, bearing_rad) - ROLL_BRAKING_M * float(me.size))


@kernel
def draft_roll_away(me: CharacterRow, params: SpeciesRow) -> None:
    is_mirrored = me.rolling_side < 0.0
    supine = direction_in_world(me, PELVIS, FORWARD)[2]
    on_side = direction_in_world(me, PELVIS, LEFTWARD)[2] * (1.0 if is_mirrored else -1.0)
    for muscle in range(MUSCLE_COUNT):
        own = MIRROR_OF[muscle] if is_mirrored else muscle
        angle = params.roll_rad[own] + supine * params.roll_supine_rad[own] + on_side * params.roll_side_rad[own]
        me.draft_rad[muscle] = angle * MIRROR_SIGN[muscle] if is_mirrored else angle
        me.draft_strength[muscle] = params.roll_strength
