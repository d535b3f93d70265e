"""Score the behaviours, and shift weight to the best."""

from math import sin, tau

from lodur.core.behaviour.fall import is_falling
from lodur.core.behaviour.footwork import is_cornered
from lodur.core.behaviour.intent import give_up
from lodur.core.behaviour.stance import can_stand, leg_count, wants_up
from lodur.core.maths.vectors import clear, ramp, saturate
from lodur.core.model.anatomy import NOWHERE
from lodur.core.model.behaviours import (
    ANIMATE,
    BACK_AWAY,
    BEHAVIOUR_COUNT,
    CLUTCH,
    CRAWL,
    CURL_UP,
    DEAD,
    FALL,
    GET_UP,
    HOLD,
    HOP,
    IS_INVOLUNTARY,
    IS_PURSUING,
    IS_RESTING,
    IS_SUFFERING,
    IS_TRANSITIONAL,
    LIE,
    LIMP,
    LOOK,
    PASS_OUT,
    REACH,
    ROLL_OVER,
    SAG,
    STAGGER,
    STAND,
    STEP_OFF,
    WALK,
    WRITHE,
)
from lodur.core.model.causes import FIRST_BEHAVIOUR_WORD, UNNAMED
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import BEHAVIOUR
from lodur.core.model.objectives import NO_OBJECTIVE, WANT_GO_TO, WANT_HOLD, WANT_REACH
from lodur.core.state.event_log import log_event
from lodur.jit import Record, kernel


@kernel
def score_behaviours(me: Record, traits: Record) -> None:
    clear(me.score)
    if not me.conscious:
        me.score[PASS_OUT if me.alive else DEAD] = 1.0
        return
    if is_falling(me):
        me.score[FALL] = 1.0
        return
    me.score[resting_behaviour(me)] = traits.rest_score
    if me.attention > 0.0:
        me.score[LOOK] = traits.rest_score + traits.look_score * me.attention
    if me.worst_region != NOWHERE or me.shock > 0.0:
        _score_suffering(me, traits)
    if can_stand(me) and me.has_body:
        _score_footwork(me, traits)

    pursuit = traits.objective_score + traits.will_score * me.resolve * me.intent_pull
    if me.intent == WANT_HOLD:
        me.score[HOLD] = pursuit
    elif me.intent == WANT_REACH:
        me.score[REACH] = pursuit
    elif me.intent == WANT_GO_TO and not me.arrived:
        me.score[_way_to_go(me)] = pursuit
    else:
        pursuit = traits.rest_score + traits.look_score
    if wants_up(me, traits):
        me.score[GET_UP] = pursuit + traits.rise_score


@kernel
def resting_behaviour(me: Record) -> int:
    return LIE if not can_stand(me) else ANIMATE if me.is_animated else STAND


@kernel
def _way_to_go(me: Record) -> int:
    if me.intent_crawling or not can_stand(me):
        return ROLL_OVER if me.on_back else CRAWL
    if leg_count(me) == 1:
        return HOP
    return LIMP if me.lameness > (0.1 if me.chosen == LIMP else 0.2) else WALK


@kernel
def _score_footwork(me: Record, traits: Record) -> None:
    if me.scorched_s > 0.0:
        me.score[STEP_OFF] = traits.step_off_score
    if is_cornered(me, traits):
        me.score[BACK_AWAY] = traits.rest_score + traits.back_away_score * me.attention
    if me.unbalance > 0.0:
        me.score[STAGGER] = traits.stagger_score * me.unbalance
    if me.sag > 0.0:
        me.score[SAG] = traits.rest_score + traits.sag_score * me.sag


@kernel
def _score_suffering(me: Record, traits: Record) -> None:
    concern = max(me.pain, traits.clutch_blood_share * saturate(me.bleeding_ml_s / traits.clutch_half_ml_s))
    if me.worst_region != NOWHERE:
        me.score[CLUTCH] = traits.clutch_score * ramp(concern, traits.clutch_from_pain, traits.writhe_full_pain) ** 0.5
    if me.pain > traits.writhe_from_pain:
        # Pain comes in waves, and writhing takes more vigour than lying still does.
        wave = 0.5 - 0.5 * sin(tau * (me.age_s / traits.pain_wave_s + me.quirks[3]))
        agony = ramp(me.pain, traits.writhe_from_pain, traits.writhe_full_pain) * ramp(me.vigour, 0.0, 0.6)
        me.score[WRITHE] = traits.writhe_score * agony * (1.0 - traits.pain_wave_share * wave * wave)
    me.score[CURL_UP] = traits.curl_score * ramp(me.shock, traits.curl_from_shock, traits.curl_full_shock)


@kernel
def choose_behaviour(me: Record, traits: Record, log: Record) -> None:
    best = me.chosen
    for behaviour in range(BEHAVIOUR_COUNT):
        if me.score[behaviour] > me.score[best]:
            best = behaviour
    if me.score[best] <= me.score[me.chosen] + traits.hysteresis:
        me.challenged_s = 0.0
    else:
        me.challenged_s += STEP_S
        if _needs_no_reaction(me, best) or me.challenged_s >= traits.reaction_s:
            me.chosen, me.challenged_s = best, 0.0

    is_overcome = IS_SUFFERING[me.chosen] and me.intent != NO_OBJECTIVE and not me.arrived
    me.overcome_s = me.overcome_s + STEP_S if is_overcome else 0.0
    if me.overcome_s > traits.give_up_s:
        give_up(me, log)


@kernel
def _needs_no_reaction(me: Record, behaviour: int) -> bool:
    """Fainting, falling and staggering are no decisions, and a fresh objective or threat has waited its turn."""
    if IS_PURSUING[behaviour]:
        return bool(me.intent_age_s == 0.0 or IS_TRANSITIONAL[me.chosen])
    return bool(IS_INVOLUNTARY[behaviour] or (behaviour == LOOK and IS_RESTING[me.chosen]))


@kernel
def shift_weights(me: Record, traits: Record, log: Record) -> None:
    rest = 1.0 - me.weight[me.chosen]
    if rest == 0.0:
        return
    blend_s = traits.fall_blend_s if me.chosen == FALL else traits.blend_s
    kept = max(rest - STEP_S / blend_s, 0.0) / rest if me.conscious else 0.0
    heaviest = me.heaviest
    for behaviour in range(BEHAVIOUR_COUNT):
        me.weight[behaviour] *= kept
    me.weight[me.chosen] = 1.0 - rest * kept
    if me.weight[me.chosen] > me.weight[heaviest]:
        me.heaviest = me.chosen
        log_event(log, BEHAVIOUR, NOWHERE, FIRST_BEHAVIOUR_WORD + me.chosen, UNNAMED)
