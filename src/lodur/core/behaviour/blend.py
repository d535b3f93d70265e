"""One step of behaviour: choose, blend, lay the reflexes on top, and hand over to the body."""

from lodur.core.behaviour.arms import needs_hands, use_hands
from lodur.core.behaviour.choose import choose_behaviour, resting_behaviour, score_behaviours, shift_weights
from lodur.core.behaviour.clutch import draft_hands_on_wound
from lodur.core.behaviour.crawl import (
    advance_crawl,
    advance_roll,
    draft_crawl,
    draft_paused_crawl,
    draft_roll,
    sense_lying_side,
    will_crawl_on,
)
from lodur.core.behaviour.descent import advance_descent, is_stooping, overlay_descent
from lodur.core.behaviour.errands import advance_stoop, update_errand
from lodur.core.behaviour.escape import advance_roll_away, draft_roll_away, sense_lasting_hurt
from lodur.core.behaviour.fall import advance_fall, draft_fall
from lodur.core.behaviour.flight import sense_panic
from lodur.core.behaviour.footholds import add_crouch, add_footholds, free_crouched_arms
from lodur.core.behaviour.gaze import add_gaze, turn_gaze
from lodur.core.behaviour.grips import draft_hang
from lodur.core.behaviour.handling import draft_struggle, sense_handling
from lodur.core.behaviour.idle import advance_idling, overlay_idling
from lodur.core.behaviour.intent import update_attention, update_intent
from lodur.core.behaviour.overlay import overlay_brace, overlay_startle, overlay_strain, overlay_withdrawal
from lodur.core.behaviour.postures import draft_curl, draft_hunch, draft_rest, draft_slack, draft_writhe, tip_onto_side
from lodur.core.behaviour.route import update_route
from lodur.core.behaviour.stance import advance_rise, can_stand, draft_rise, sense_fitness
from lodur.core.behaviour.standing import advance_layers, draft_standing, overlay_clutching, overlay_footwork
from lodur.core.behaviour.steering import sense_footing, take_steps
from lodur.core.behaviour.stoop import add_stoop
from lodur.core.behaviour.style import overlay_style
from lodur.core.behaviour.targets import start_targets, write_targets
from lodur.core.maths.vectors import clear, smooth
from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.core.model.behaviours import (
    BEHAVIOUR_COUNT,
    CLUTCH,
    COWER,
    CRAWL,
    CURL_UP,
    FALL,
    GET_UP,
    HANG,
    HAS_HANDS_ON_WOUND,
    HAS_STANDING_POSE,
    IS_GROUNDED,
    IS_SLACK,
    IS_SUFFERING,
    LIE,
    LOOK,
    ROLL_AWAY,
    ROLL_OVER,
    STAND,
    STAYS_ERECT,
    STRUGGLE,
    WRITHE,
)
from lodur.core.model.clock import STEP_S
from lodur.core.model.objectives import WANT_GO_TO, WANT_MOVE
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel, large_kernel


@kernel
def start_behaviour(me: CharacterRow, params: SpeciesRow) -> None:
    """Start at rest, in the posture that the body is in."""
    sense_fitness(me, params)
    me.chosen = me.heaviest = resting_behaviour(me)
    me.was_upright = me.keeps_feet = me.upright
    me.animating, me.footing = me.is_animated, 1.0 if can_stand(me) else 0.0
    me.weight[:] = 0.0
    me.weight[me.chosen] = 1.0
    score_behaviours(me, params)
    _blend_poses(me, params)
    start_targets(me)


@kernel
def blend_behaviours(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    _decide(me, params, log)
    _move(me, params)
    _blend_poses(me, params)
    if needs_hands(me):
        use_hands(me, params)
    if me.descent_s > 0.0:
        overlay_descent(me, params)
    if me.strain > 0.0:
        overlay_strain(me, params)
    if me.startle_age_s > 0.0:
        overlay_startle(me, params)
    if me.brace_weight > 0.0:
        overlay_brace(me, params)
    if me.withdrawing_mask:
        overlay_withdrawal(me, params)
    write_targets(me, params)


@large_kernel
def _decide(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    me.age_s += STEP_S
    update_intent(me, params, log)
    update_attention(me, params)
    if me.intent in (WANT_GO_TO, WANT_MOVE) or me.errand:
        sense_lying_side(me, params)
    advance_fall(me, params)
    sense_fitness(me, params)
    sense_footing(me, params)
    sense_lasting_hurt(me, params)
    sense_panic(me, params)
    sense_handling(me, params)
    update_errand(me, params, log)
    before = me.chosen
    score_behaviours(me, params)
    choose_behaviour(me, params, log)
    shift_weights(me, params, log)
    update_route(me, params, log)
    advance_idling(me, params)
    turn_gaze(me, params)
    advance_roll_away(me)
    if me.chosen == CRAWL:
        advance_crawl(me, params, before != CRAWL)
    elif me.chosen == ROLL_OVER:
        advance_roll(me, params, before != ROLL_OVER)
    advance_rise(me, params)
    advance_descent(me, params)


@large_kernel
def _move(me: CharacterRow, params: SpeciesRow) -> None:
    if me.errand or me.stoop > 0.0 or me.lean_m != 0.0:
        advance_stoop(me)
    take_steps(me, params)
    advance_layers(me, params)


@large_kernel
def _blend_poses(me: CharacterRow, params: SpeciesRow) -> None:
    clear(me.blend_rad)
    clear(me.blend_strength)
    me.pressure = 0.0
    for behaviour in range(BEHAVIOUR_COUNT):
        weight = me.weight[behaviour]
        if weight > 0.0:
            if behaviour == WRITHE and will_crawl_on(me, params):
                draft_paused_crawl(me, params)
            else:
                _draft(me, params, behaviour)
                if HAS_HANDS_ON_WOUND[behaviour] and not (IS_GROUNDED[behaviour] and is_stooping(me, params)):
                    me.pressure += weight * draft_hands_on_wound(me, params)
                if IS_SUFFERING[behaviour] and not me.upright:
                    tip_onto_side(me, params)
            for muscle in range(MUSCLE_COUNT):
                me.blend_rad[muscle] += weight * me.draft_rad[muscle]
                me.blend_strength[muscle] += weight * me.draft_strength[muscle]
    if me.footing > 0.0:
        overlay_footwork(me, params)
        overlay_style(me, params)
        if me.crouch > 0.0:
            add_crouch(me.blend_rad, smooth(me.footing) * smooth(me.crouch))
            placed = me.weight[CLUTCH] + me.weight[COWER]
            free_crouched_arms(me.blend_rad, placed * smooth(me.footing) * smooth(me.crouch))
        if me.idling > 0.0:
            overlay_idling(me, params)
        if me.is_uneven:
            add_footholds(me, me.blend_rad, smooth(me.footing))
        if me.stoop > 0.0 or me.lean_m != 0.0:
            add_stoop(me.blend_rad, me.stoop, me.lean_m)
    if me.clutching > 0.0:
        overlay_clutching(me, params)


@kernel
def _draft(me: CharacterRow, params: SpeciesRow, behaviour: int) -> None:
    if is_stooping(me, params) and not STAYS_ERECT[behaviour]:
        draft_hunch(me, params, True)  # poses for the ground would only throw it off its feet
    elif behaviour == WRITHE:
        draft_writhe(me, params)
    elif behaviour == CLUTCH:
        draft_hunch(me, params, can_stand(me))
    elif behaviour == CURL_UP:
        draft_curl(me, params)
    elif behaviour == ROLL_OVER:
        draft_roll(me, params)
    elif behaviour == CRAWL:
        draft_crawl(me, params)
    elif behaviour == FALL:
        draft_fall(me, params)
    elif behaviour == ROLL_AWAY:
        draft_roll_away(me, params)
    elif behaviour == STRUGGLE:
        draft_struggle(me, params)
    elif behaviour == HANG:
        draft_hang(me, params)
    elif behaviour == GET_UP:
        draft_rise(me, params)
    elif IS_SLACK[behaviour]:
        draft_slack(me)
    elif HAS_STANDING_POSE[behaviour]:
        draft_standing(me, params, behaviour)
    else:
        draft_rest(me, params, behaviour == STAND or (behaviour != LIE and can_stand(me)))
        add_gaze(me, params, params.gaze_chest_share if behaviour == LOOK and me.upright else 0.0)
