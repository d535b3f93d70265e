"""Score the behaviours, and shift weight to the best."""

from math import sin, tau

from lodur.core.behaviour.errands import score_errand, score_turning
from lodur.core.behaviour.escape import score_escape
from lodur.core.behaviour.fall import is_falling
from lodur.core.behaviour.flight import flight_score, score_flight
from lodur.core.behaviour.grips import is_hanging
from lodur.core.behaviour.handling import score_handling
from lodur.core.behaviour.intent import give_up, is_travelling
from lodur.core.behaviour.stance import can_stand, leg_count, wants_up
from lodur.core.behaviour.steering import should_back_away
from lodur.core.drive.names import TRACK_SLOTS
from lodur.core.maths.vectors import clear, ramp, saturate
from lodur.core.model.anatomy import ARM_L, ARM_R, LIMB_ROOT, NOWHERE
from lodur.core.model.behaviours import (
    ANIMATE,
    BACK_AWAY,
    BEHAVIOUR_COUNT,
    CLUTCH,
    CRAWL,
    CURL_UP,
    DEAD,
    EAT,
    FALL,
    GET_UP,
    HANG,
    HOLD,
    HOP,
    IS_INVOLUNTARY,
    IS_PURSUING,
    IS_RESTING,
    IS_SUFFERING,
    IS_TRANSITIONAL,
    LIE,
    LIMP,
    LINE_UP,
    LOOK,
    PASS_OUT,
    ROLL_OVER,
    SAG,
    SIT,
    STAGGER,
    STAND,
    STEP_OFF,
    WALK,
    WRITHE,
)
from lodur.core.model.causes import FIRST_BEHAVIOUR_WORD, UNNAMED
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import BEHAVIOUR
from lodur.core.model.objectives import NO_OBJECTIVE, WANT_HOLD, WANT_MOVE
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel


@kernel
def score_behaviours(me: CharacterRow, params: SpeciesRow) -> None:
    clear(me.score)
    if not me.conscious:
        me.score[PASS_OUT if me.alive else DEAD] = 1.0
        return
    if me.holding_mask and is_hanging(me):
        me.score[HANG] = params.hang_score
        return
    if is_falling(me):
        me.score[FALL] = 1.0
        return
    me.score[resting_behaviour(me)] = params.rest_score
    if me.attention > 0.0:
        me.score[LOOK] = params.rest_score + params.look_score * me.attention
    if me.worst_region != NOWHERE or me.shock > 0.0:
        _score_suffering(me, params)
    if can_stand(me) and me.has_body:
        _score_footwork(me, params)
    if (me.has_food or me.has_seat) and can_stand(me) and not is_travelling(me):  # the trip may be to the food
        _score_needs(me, params)
    if me.has_body:
        score_escape(me, params)
        score_flight(me, params)
        score_handling(me, params)

    pursuit = params.objective_score + params.will_score * me.resolve * me.intent_pull
    if me.aiming_mask or me.has_look or me.is_turning:
        score_turning(me, params)
    if me.intent == WANT_HOLD:
        me.score[HOLD] = pursuit
    elif is_travelling(me):
        me.score[_locomotion_for(me)] = pursuit
    elif not (me.errand and score_errand(me, pursuit)):
        pursuit = params.rest_score + params.look_score
    if wants_up(me, params):
        me.score[GET_UP] = max(pursuit, flight_score(me, params)) + params.rise_score


@kernel
def resting_behaviour(me: CharacterRow) -> int:
    return LIE if not can_stand(me) else ANIMATE if me.is_animated else STAND


@kernel
def _locomotion_for(me: CharacterRow) -> int:
    if me.intent_crawling or not can_stand(me):
        return ROLL_OVER if me.on_back else CRAWL
    if leg_count(me) == 1:
        return HOP
    return LIMP if me.lameness > (0.1 if me.chosen == LIMP else 0.2) else WALK


@kernel
def _score_footwork(me: CharacterRow, params: SpeciesRow) -> None:
    if me.step_off_left_s > 0.0:
        me.score[STEP_OFF] = params.step_off_score
    if should_back_away(me, params):
        me.score[BACK_AWAY] = params.rest_score + params.back_away_score * me.attention
    if me.unbalance > 0.0:
        me.score[STAGGER] = params.stagger_score * me.unbalance
    if me.sag > 0.0:
        me.score[SAG] = params.rest_score + params.sag_score * me.sag


@kernel
def _score_needs(me: CharacterRow, params: SpeciesRow) -> None:
    undigested = me.food_waiting
    for slot in range(TRACK_SLOTS):
        undigested += me.track[slot]
    if me.has_food and me.hungry and undigested < params.sated_above:
        me.score[EAT] = params.eat_score
    if me.has_seat and me.fatigue > (params.rested_below if me.chosen == SIT else params.tired_above):
        me.score[SIT] = params.sit_score


@kernel
def _score_suffering(me: CharacterRow, params: SpeciesRow) -> None:
    concern = max(me.pain, params.clutch_blood_share * saturate(me.bleeding_ml_s / params.clutch_half_ml_s))
    has_arm = not (me.missing[LIMB_ROOT[ARM_L]] and me.missing[LIMB_ROOT[ARM_R]])
    if me.worst_region != NOWHERE and has_arm:
        me.score[CLUTCH] = params.clutch_score * ramp(concern, params.clutch_from_pain, params.writhe_full_pain) ** 0.5
    if me.pain > params.writhe_from_pain:
        # Pain comes in waves, and writhing takes more vigour than lying still does.
        wave = 0.5 - 0.5 * sin(tau * (me.age_s / params.pain_wave_s + me.quirks[3]))
        agony = ramp(me.pain, params.writhe_from_pain, params.writhe_full_pain) * ramp(me.vigour, 0.0, 0.6)
        me.score[WRITHE] = params.writhe_score * agony * (1.0 - params.pain_wave_share * wave * wave)
    me.score[CURL_UP] = params.curl_score * ramp(me.shock, params.curl_from_shock, params.curl_full_shock)


@kernel
def choose_behaviour(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    bar, challengers = me.score[me.chosen] + params.hysteresis, 0
    for behaviour in range(BEHAVIOUR_COUNT):  # a count is several times quicker than a search, and is mostly 0
        challengers += me.score[behaviour] > bar
    if challengers == 0:
        me.challenged_s = 0.0
    else:
        best = me.chosen
        for behaviour in range(BEHAVIOUR_COUNT):
            if me.score[behaviour] > me.score[best]:
                best = behaviour
        me.challenged_s += STEP_S
        if _needs_no_reaction(me, best) or me.challenged_s >= params.reaction_s:
            me.chosen, me.challenged_s = best, 0.0

    is_overcome = IS_SUFFERING[me.chosen] and me.intent != NO_OBJECTIVE and not me.arrived
    me.overcome_s = me.overcome_s + STEP_S if is_overcome else 0.0
    if me.overcome_s > params.give_up_s:
        give_up(me, log)


@kernel
def _needs_no_reaction(me: CharacterRow, behaviour: int) -> bool:
    """An involuntary behaviour has no reaction time, and a new objective or threat has already paid its own."""
    if IS_PURSUING[behaviour]:
        return bool(
            me.intent_age_s == 0.0 or me.intent == WANT_MOVE or behaviour == LINE_UP or IS_TRANSITIONAL[me.chosen]
        )
    return bool(IS_INVOLUNTARY[behaviour] or (behaviour == LOOK and IS_RESTING[me.chosen]))


@kernel
def shift_weights(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    rest = 1.0 - me.weight[me.chosen]
    if rest == 0.0:
        return
    blend_s = params.fall_blend_s if me.chosen in (FALL, HANG) else params.blend_s
    kept = max(rest - STEP_S / blend_s, 0.0) / rest if me.conscious else 0.0
    heaviest = me.heaviest
    for behaviour in range(BEHAVIOUR_COUNT):
        me.weight[behaviour] *= kept
    me.weight[me.chosen] = 1.0 - rest * kept
    if me.weight[me.chosen] > me.weight[heaviest]:
        me.heaviest = me.chosen
        log_event(log, BEHAVIOUR, NOWHERE, FIRST_BEHAVIOUR_WORD + me.chosen, UNNAMED)
