"""Standing poses. Steps, a sag and a hand on a wound are layers, so that each combines with any behaviour."""

from lodur.core.behaviour.clutch import draft_hands_on_wound
from lodur.core.behaviour.fall import add_flail
from lodur.core.behaviour.footholds import CROUCHING_S
from lodur.core.behaviour.gait import add_hop, add_limp_to_clip, add_walk
from lodur.core.behaviour.gaze import add_gaze
from lodur.core.behaviour.handling import add_tug
from lodur.core.behaviour.postures import add_pose, draft_rest
from lodur.core.behaviour.stance import can_stand, leg_count
from lodur.core.maths.vectors import approach, ramp, smooth
from lodur.core.model.anatomy import (
    ARM_L,
    ARM_R,
    LEG_L,
    LIMB_MUSCLE,
    MUSCLE_COUNT,
    MUSCLES_PER_LIMB,
    NOWHERE,
    OPPOSITE_LEG,
    PART_OF,
    TRUNK_PART,
)
from lodur.core.model.behaviours import CLUTCH, CLUTCHES_ON_FOOT, COWER, FLAIL, FOLLOW_PULL, HAS_ADDED_POSE, IS_STEPPING
from lodur.core.model.clock import STEP_S
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

CLUTCHING_FROM_SCORE = 0.25  # of clutching
CLUTCHING_HUNCH = 0.6


@kernel
def advance_layers(me: CharacterRow, params: SpeciesRow) -> None:
    most, is_up = STEP_S / params.blend_s, can_stand(me) and me.descent_s == 0.0 and me.fall_s == 0.0
    is_busy = IS_STEPPING[me.chosen] or me.stoop > 0.0
    me.footing = approach(me.footing, 1.0 if is_up else 0.0, most)
    me.animating = approach(me.animating, 1.0 if me.is_animated and is_up and not is_busy else 0.0, most)
    me.crouch = approach(me.crouch, _wanted_crouch(me) if is_up and leg_count(me) == 2 else 0.0, STEP_S / CROUCHING_S)
    is_sore = me.score[CLUTCH] > CLUTCHING_FROM_SCORE * (0.7 if me.clutching > 0.0 else 1.0)
    me.clutching = approach(me.clutching, 1.0 if is_sore and is_up and CLUTCHES_ON_FOOT[me.chosen] else 0.0, most)


@kernel
def _wanted_crouch(me: CharacterRow) -> float:
    if me.chosen == COWER:
        return 1.0
    if me.chosen == FOLLOW_PULL:
        return float(me.pull_crouch)
    if me.chosen == CLUTCH and me.worst_region != NOWHERE and PART_OF[me.worst_region] == TRUNK_PART:
        return ramp(me.pain, 0.25, 0.5) * ramp(me.vigour, 0.6, 0.9)  # it doubles over
    return float(me.intent_crouch)


@kernel
def draft_standing(me: CharacterRow, params: SpeciesRow, behaviour: int) -> None:
    draft_rest(me, params, True)
    add_gaze(me, params, 0.0)
    if HAS_ADDED_POSE[behaviour]:
        add_pose(me.draft_rad, params.added_poses[behaviour], 1.0)
    if behaviour == FLAIL:
        add_flail(me, params, 0.7, 1.3 * me.age_s, 2)
    elif behaviour == FOLLOW_PULL:
        add_tug(me, params)


@kernel
def overlay_footwork(me: CharacterRow, params: SpeciesRow) -> None:
    if me.following > 0.0 and me.limp != 0.0:
        add_limp_to_clip(me, me.blend_rad, me.following * smooth(me.animating))
    if leg_count(me) == 2 and me.stepping == 0.0 and me.sag == 0.0:
        return
    for muscle in range(MUSCLE_COUNT):
        # A hunch has bent its knees already.
        me.draft_rad[muscle] = me.sag * params.sag_rad[muscle] * (1.0 - 0.5 * me.weight[CLUTCH])
    if leg_count(me) == 1:
        add_hop(me, me.draft_rad)
    elif me.stepping > 0.0:
        add_walk(me, me.draft_rad)
    add_pose(me.blend_rad, me.draft_rad, smooth(me.footing))


@kernel
def overlay_clutching(me: CharacterRow, params: SpeciesRow) -> None:
    weight, first_arm, first_leg = smooth(me.clutching), LIMB_MUSCLE[ARM_L], LIMB_MUSCLE[LEG_L]
    for muscle in range(first_arm):
        me.blend_rad[muscle] += weight * CLUTCHING_HUNCH * params.clutch_rad[muscle]
    if me.worst_region == NOWHERE:
        return
    for muscle in range(first_arm, first_leg):
        me.draft_rad[muscle] = me.blend_rad[muscle]
    me.pressure = min(me.pressure + weight * draft_hands_on_wound(me, params), 1.0)
    for arm in (ARM_L, ARM_R):
        # Only the near hand goes to a leg. The other swings on, for balance.
        if PART_OF[me.worst_region] != OPPOSITE_LEG[arm]:
            for muscle in range(LIMB_MUSCLE[arm], LIMB_MUSCLE[arm] + MUSCLES_PER_LIMB):
                me.blend_rad[muscle] += weight * (me.draft_rad[muscle] - me.blend_rad[muscle])
