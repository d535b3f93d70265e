"""The fixed buffer of stimuli that a game hands over one at a time."""

from lodur.core.maths.vectors import Vector, load
from lodur.core.model.anatomy import NOWHERE
from lodur.core.model.causes import NEAR
from lodur.core.model.events import FELT
from lodur.core.model.stimuli import (
    FOOD_STIMULUS,
    HEAT_STIMULUS,
    IMPACT_STIMULUS,
    NAMED_STIMULUS,
    NEAR_STIMULUS,
    SEAT_STIMULUS,
    TOUCH_STIMULUS,
)
from lodur.core.perception.fields import STIMULI_PER_CHARACTER
from lodur.core.perception.heat import heat_importance
from lodur.core.perception.notice import notice_hurt, notice_surprise, notice_threat
from lodur.core.perception.proximity import feel_looming
from lodur.core.perception.touch import feel_push
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow, StimulusRow
from lodur.jit import kernel


@kernel
def add_stimulus(me: CharacterRow, stimulus: StimulusRow) -> None:
    """Keep a stimulus. A full buffer drops the least important, which may be this one."""
    place = me.stimulus_count
    if place == STIMULI_PER_CHARACTER:
        me.stimuli_dropped += 1
        place = 0
        for index in range(STIMULI_PER_CHARACTER):
            if me.stimuli[index].importance < me.stimuli[place].importance:
                place = index
        if stimulus.importance < me.stimuli[place].importance:
            return
    else:
        me.stimulus_count += 1
    me.stimuli[place] = stimulus


@kernel
def importance_of(kind: int, values: Vector) -> float:
    """Which stimuli a full buffer keeps. It is above 1 for one that can hurt."""
    if kind in (TOUCH_STIMULUS, IMPACT_STIMULUS):
        return 0.1 + values[0] / 3
    if kind == HEAT_STIMULUS:
        return heat_importance(values[0], values[1])
    if kind == NEAR_STIMULUS:
        metres, speed, _ = values
        return max(speed, 0.0) / (metres + abs(speed) + 1)
    if kind == NAMED_STIMULUS:
        startle, threat, pain = values
        return max(startle, threat, 3 * pain)
    return 0.5


@kernel
def remove_stimulus(me: CharacterRow, index: int) -> None:
    me.stimulus_count -= 1
    me.stimuli[index] = me.stimuli[me.stimulus_count]


@kernel
def age_stimuli(me: CharacterRow) -> None:
    for index in range(me.stimulus_count - 1, -1, -1):
        me.stimuli[index].steps_left -= 1
        me.stimuli[index].noticed = 1
        if me.stimuli[index].steps_left <= 0:
            remove_stimulus(me, index)


@kernel
def feel_stimulus(me: CharacterRow, params: SpeciesRow, log: LogRow, stimulus: StimulusRow) -> None:
    """Every kind but heat, which the skin takes in together with the host's."""
    region, source, toward_world = stimulus.region, stimulus.source, load(stimulus.toward_world)
    if stimulus.kind in (TOUCH_STIMULUS, IMPACT_STIMULUS):
        impulse_ns = 0.0 if stimulus.noticed else stimulus.values[0]
        feel_push(me, params, log, region, impulse_ns, 1.0, True, source, toward_world)
    elif stimulus.kind == NEAR_STIMULUS:
        metres, speed, _ = load(stimulus.values)
        if speed >= params.looming_speed and metres <= speed * params.looming_s:
            feel_looming(me, params, log, region, source, toward_world)
        elif not stimulus.noticed:
            log_event(log, FELT, region, NEAR, source)
    elif stimulus.kind == NAMED_STIMULUS:
        startle, threat, pain = load(stimulus.values)
        notice_threat(me, threat, region, toward_world)
        if region != NOWHERE:
            notice_hurt(me, region, pain, stimulus.cause, source, toward_world)
        if not stimulus.noticed:
            log_event(log, FELT, region, stimulus.cause, source)
            notice_surprise(me, startle, region, stimulus.cause, source)
    elif stimulus.kind == FOOD_STIMULUS:
        me.has_food = 1
    elif stimulus.kind == SEAT_STIMULUS:
        me.has_seat = 1
