"""Passes objectives and threats to deliberate behaviour, a reaction time late."""

from lodur.core.behaviour.route import is_at_goal
from lodur.core.maths.frames import centre_world
from lodur.core.maths.vectors import add_scaled, length, load, store, subtract, unit, wrapped
from lodur.core.model.anatomy import CHEST, NOWHERE, PELVIS
from lodur.core.model.behaviours import REACH
from lodur.core.model.causes import FIRST_BEHAVIOUR_WORD, GO_TO, PAIN, UNNAMED
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import ARRIVED, GAVE_UP
from lodur.core.model.grips import APPROACHING
from lodur.core.model.objectives import NO_OBJECTIVE, WANT_GO_TO, WANT_HOLD, WANT_MOVE, WANT_REACH
from lodur.core.model.surroundings import TO_POINT
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

STICK_DEAD_SPEED = 0.05
START_TURNING_RAD, STOP_TURNING_RAD = 0.35, 0.1
CRAWL_AHEAD_M = 3.0


@kernel
def update_intent(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    me.intent_age_s += STEP_S
    is_new = me.intent_serial != me.objective_serial
    is_lost = me.intent != NO_OBJECTIVE and me.abandoned_serial == me.intent_serial
    if not (is_new or is_lost):
        _follow_changes(me)
        _check_arrival(me, params, log)
        return
    me.intent_wait_s += STEP_S
    if me.intent_wait_s < params.reaction_s:
        return
    me.intent_wait_s = 0.0
    if is_new:
        _adopt(me)
        _check_arrival(me, params, log)
    else:
        give_up(me, log)
        me.intent = NO_OBJECTIVE


@kernel
def is_travelling(me: CharacterRow) -> bool:
    is_halted = me.is_halted and me.destination == TO_POINT
    is_bound = (me.intent in (WANT_GO_TO, WANT_MOVE) and not me.arrived) or me.errand == APPROACHING
    return bool(is_bound and not is_halted)


@kernel
def give_up(me: CharacterRow, log: LogRow) -> None:
    if not me.gave_up:
        me.gave_up = 1
        log_event(log, GAVE_UP, me.intent_region, PAIN, UNNAMED)


@kernel
def update_attention(me: CharacterRow, params: SpeciesRow) -> None:
    if me.threat < params.look_threshold or not me.conscious:
        me.attention = me.attention_wait_s = 0.0
    elif me.attention_wait_s < params.reaction_s:
        me.attention_wait_s += STEP_S
    else:
        me.attention = me.threat


@kernel
def _adopt(me: CharacterRow) -> None:
    me.intent, me.intent_serial = me.objective, me.objective_serial
    me.intent_region, me.intent_crawling = me.objective_region, me.objective_crawling
    me.intent_source, me.arrived, me.gave_up = me.objective_source, 0, 0
    me.intent_age_s = me.overcome_s = 0.0
    if me.intent == WANT_HOLD:
        store(me.intent_world, centre_world(me, me.intent_region))
    else:
        store(me.intent_world, load(me.objective_world))
    store(me.reach_world, load(me.intent_world))
    _follow_changes(me)


@kernel
def _follow_changes(me: CharacterRow) -> None:
    """These parts of an objective take effect with no reaction time."""
    me.intent_pull, me.intent_speed, me.intent_crouch = me.pull, me.objective_speed, me.objective_crouch
    if me.intent != WANT_MOVE:
        return
    x, y, _ = load(me.objective_world)
    me.intent_velocity_world[0], me.intent_velocity_world[1] = x, y
    me.has_intent_facing, me.intent_facing_rad = me.has_objective_facing, me.objective_facing_rad
    off_rad = abs(wrapped(me.intent_facing_rad - me.facing_rad)) if me.has_intent_facing and me.upright else 0.0
    is_facing = off_rad < (START_TURNING_RAD if me.arrived else STOP_TURNING_RAD)
    me.arrived = length((x, y, 0.0)) < STICK_DEAD_SPEED and is_facing
    # A crawler steers for a point.
    store(me.intent_world, add_scaled(centre_world(me, PELVIS), unit((x, y, 0.0)), CRAWL_AHEAD_M))


@kernel
def _check_arrival(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    if me.intent == WANT_REACH and not me.arrived:
        if length(subtract(load(me.reach_world), centre_world(me, me.intent_region))) < params.reach_arrival_m:
            me.arrived = 1
            log_event(log, ARRIVED, me.intent_region, FIRST_BEHAVIOUR_WORD + REACH, UNNAMED)
    elif me.intent == WANT_GO_TO and not me.arrived and me.conscious:
        for region in (CHEST, PELVIS):
            if not me.arrived and is_at_goal(me, centre_world(me, region), params.crawl_arrival_m):
                me.arrived = 1
                log_event(log, ARRIVED, NOWHERE, GO_TO, UNNAMED)
