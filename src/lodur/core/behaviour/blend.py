"""One step of behaviour: choose, blend, lay the reflexes on top, and hand over to the body."""

from lodur.core.behaviour.afoot import advance_layers, draft_afoot, overlay_footwork, overlay_nursing
from lodur.core.behaviour.choose import choose_behaviour, resting_behaviour, score_behaviours, shift_weights
from lodur.core.behaviour.clutch import draft_hands_on_wound
from lodur.core.behaviour.crawl import advance_crawl, advance_roll, draft_crawl, draft_roll, sense_lie
from lodur.core.behaviour.descent import advance_descent, is_stooping, overlay_descent
from lodur.core.behaviour.fall import advance_fall, draft_fall, is_falling
from lodur.core.behaviour.footwork import sense_footing, take_steps
from lodur.core.behaviour.gaze import add_gaze, turn_gaze
from lodur.core.behaviour.hands import place_hand, release_hand, steer_hand
from lodur.core.behaviour.intent import take_in_objective, take_in_threat
from lodur.core.behaviour.overlay import overlay_brace, overlay_startle, overlay_strain, overlay_withdrawal
from lodur.core.behaviour.postures import draft_curl, draft_hunch, draft_limp, draft_rest, draft_writhe, tip_onto_side
from lodur.core.behaviour.stance import advance_rise, can_stand, draft_rise, sense_fitness
from lodur.core.maths.vectors import approach, clamp, clear, load
from lodur.core.model.anatomy import (
    ANKLE_ROLL,
    ARM_L,
    ARM_R,
    HIGHEST_RAD,
    LEG_L,
    LEG_R,
    LIMB_MUSCLE,
    LIMB_ROOT,
    LOWEST_RAD,
    MUSCLE_COUNT,
    SLACK_ANKLE,
)
from lodur.core.model.behaviours import (
    BEHAVIOUR_COUNT,
    CLUTCH,
    CRAWL,
    CURL_UP,
    FALL,
    GET_UP,
    HAS_HANDS_ON_WOUND,
    HAS_STANDING_POSE,
    IS_GROUNDED,
    IS_SLACK,
    IS_SUFFERING,
    LIE,
    LOOK,
    ROLL_OVER,
    STAND,
    STAYS_ERECT,
    USES_HANDS,
    WRITHE,
)
from lodur.core.model.clock import STEP_S
from lodur.core.model.objectives import NO_OBJECTIVE, WANT_GO_TO
from lodur.core.state.event_log import LogRow
from lodur.core.state.records import CharacterRow, SpeciesRow
from lodur.jit import Record, kernel, large_kernel


@kernel
def start_behaviour(me: Record, traits: Record) -> None:
    """Be at rest already, in the posture that the body is in."""
    sense_fitness(me, traits)
    me.chosen = me.heaviest = resting_behaviour(me)
    me.was_upright = me.keeps_feet = me.upright
    me.animating, me.footing = me.is_animated, 1.0 if can_stand(me) else 0.0
    me.weight[:] = 0.0
    me.weight[me.chosen] = 1.0
    score_behaviours(me, traits)
    _blend_poses(me, traits)
    for muscle in range(MUSCLE_COUNT):
        me.target_rad[muscle] = clamp(me.blend_rad[muscle], LOWEST_RAD[muscle], HIGHEST_RAD[muscle])
        me.strength[muscle] = me.blend_strength[muscle] * me.available[muscle]


@kernel
def blend_behaviours(me: Record, traits: Record, log: Record) -> None:
    _decide(me, traits, log)
    _blend_poses(me, traits)
    _use_hands(me, traits)
    if me.descent_s > 0.0:
        overlay_descent(me, traits)
    if me.strain > 0.0:
        overlay_strain(me, traits)
    if me.startle_age_s > 0.0:
        overlay_startle(me, traits)
    if me.brace_weight > 0.0:
        overlay_brace(me, traits)
    if me.withdrawing_mask:
        overlay_withdrawal(me, traits)
    _hand_to_body(me, traits)


@large_kernel
def _decide(me: CharacterRow, traits: SpeciesRow, log: LogRow) -> None:
    me.age_s += STEP_S
    take_in_objective(me, traits, log)
    take_in_threat(me, traits)
    if me.intent == WANT_GO_TO:
        sense_lie(me, traits)
    advance_fall(me, traits)
    sense_fitness(me, traits)
    sense_footing(me, traits)
    before = me.chosen
    score_behaviours(me, traits)
    choose_behaviour(me, traits, log)
    shift_weights(me, traits, log)
    turn_gaze(me, traits)
    if me.chosen == CRAWL:
        advance_crawl(me, traits, before != CRAWL)
    elif me.chosen == ROLL_OVER:
        advance_roll(me, traits, before != ROLL_OVER)
    advance_rise(me, traits)
    advance_descent(me, traits)
    take_steps(me, traits)
    advance_layers(me, traits)


@large_kernel
def _blend_poses(me: CharacterRow, traits: SpeciesRow) -> None:
    clear(me.blend_rad)
    clear(me.blend_strength)
    me.pressure = 0.0
    for behaviour in range(BEHAVIOUR_COUNT):
        weight = me.weight[behaviour]
        if weight > 0.0:
            _draft(me, traits, behaviour)
            if HAS_HANDS_ON_WOUND[behaviour] and not (IS_GROUNDED[behaviour] and is_stooping(me, traits)):
                me.pressure += weight * draft_hands_on_wound(me, traits)
            if IS_SUFFERING[behaviour] and not me.upright:
                tip_onto_side(me, traits)
            for muscle in range(MUSCLE_COUNT):
                me.blend_rad[muscle] += weight * me.draft_rad[muscle]
                me.blend_strength[muscle] += weight * me.draft_strength[muscle]
    if me.footing > 0.0:
        overlay_footwork(me, traits)
    if me.nursing > 0.0:
        overlay_nursing(me, traits)


@kernel
def _draft(me: Record, traits: Record, behaviour: int) -> None:
    if is_stooping(me, traits) and not STAYS_ERECT[behaviour]:
        draft_hunch(me, traits, True)  # poses for the ground would only throw it off its feet
    elif behaviour == WRITHE:
        draft_writhe(me, traits)
    elif behaviour == CLUTCH:
        draft_hunch(me, traits, can_stand(me))
    elif behaviour == CURL_UP:
        draft_curl(me, traits)
    elif behaviour == ROLL_OVER:
        draft_roll(me, traits)
    elif behaviour == CRAWL:
        draft_crawl(me, traits)
    elif behaviour == FALL:
        draft_fall(me, traits)
    elif behaviour == GET_UP:
        draft_rise(me, traits)
    elif IS_SLACK[behaviour]:
        draft_limp(me)
    elif HAS_STANDING_POSE[behaviour]:
        draft_afoot(me, traits, behaviour)
    else:
        draft_rest(me, traits, behaviour == STAND or (behaviour != LIE and can_stand(me)))
        add_gaze(me, traits, traits.gaze_chest_share if behaviour == LOOK and me.upright else 0.0)


@kernel
def _use_hands(me: Record, traits: Record) -> None:
    at_work = USES_HANDS[me.chosen] and me.intent != NO_OBJECTIVE
    for arm in (ARM_L, ARM_R):
        if at_work and me.intent_region == LIMB_ROOT[arm] + 2:
            steer_hand(me, traits, arm, load(me.intent_world))
        elif is_falling(me):
            me.arm_weight[arm] = approach(me.arm_weight[arm], 0.0, STEP_S / traits.fall_blend_s)
        else:
            release_hand(me, traits, arm)
        if me.arm_weight[arm] > 0.0:
            place_hand(me, traits, arm)


@kernel
def _hand_to_body(me: Record, traits: Record) -> None:
    if not (me.rising_s > 0.0 or (can_stand(me) and me.descent_s == 0.0 and not is_falling(me))):
        # Slack ankles are how a body is told that it need not keep, or regain, its feet.
        for leg in (LEG_L, LEG_R):
            muscle = LIMB_MUSCLE[leg] + ANKLE_ROLL
            me.blend_strength[muscle] = min(me.blend_strength[muscle], SLACK_ANKLE)
    most_rad, most_strength = traits.target_speed * STEP_S, traits.strength_speed * STEP_S
    for muscle in range(MUSCLE_COUNT):
        target = clamp(me.blend_rad[muscle], LOWEST_RAD[muscle], HIGHEST_RAD[muscle])
        me.target_rad[muscle] = approach(me.target_rad[muscle], target, most_rad)
        strength = clamp(me.blend_strength[muscle], 0.0, 1.0) * me.available[muscle]
        me.strength[muscle] = min(approach(me.strength[muscle], strength, most_strength), me.available[muscle])
