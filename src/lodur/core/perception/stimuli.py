"""The fixed buffer of stimuli that a game hands over one at a time."""

from lodur.core.maths.vectors import load
from lodur.core.model.anatomy import NOWHERE
from lodur.core.model.vocabulary import FELT, NEAR
from lodur.core.perception.fields import (
    IMPACT_STIMULUS,
    NAMED_STIMULUS,
    NEAR_STIMULUS,
    STIMULI_PER_CHARACTER,
    TOUCH_STIMULUS,
)
from lodur.core.perception.notice import notice_hurt, notice_surprise, notice_threat
from lodur.core.perception.proximity import feel_looming
from lodur.core.perception.touch import feel_push
from lodur.core.state.event_log import log_event
from lodur.jit import Record, kernel


@kernel
def add_stimulus(me: Record, stimulus: Record) -> None:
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
def remove_stimulus(me: Record, index: int) -> None:
    me.stimulus_count -= 1
    me.stimuli[index] = me.stimuli[me.stimulus_count]


@kernel
def age_stimuli(me: Record) -> None:
    for index in range(me.stimulus_count - 1, -1, -1):
        me.stimuli[index].steps_left -= 1
        me.stimuli[index].noticed = 1
        if me.stimuli[index].steps_left <= 0:
            remove_stimulus(me, index)


@kernel
def feel_stimulus(me: Record, traits: Record, log: Record, stimulus: Record) -> None:
    """Every kind but heat, which the skin takes in together with the host's."""
    region, source, toward_world = stimulus.region, stimulus.source, load(stimulus.toward_world)
    if stimulus.kind in (TOUCH_STIMULUS, IMPACT_STIMULUS):
        impulse_ns = 0.0 if stimulus.noticed else stimulus.values[0]
        feel_push(me, traits, log, region, impulse_ns, 1.0, True, source, toward_world)
    elif stimulus.kind == NEAR_STIMULUS:
        metres, speed, _ = load(stimulus.values)
        if speed >= traits.looming_speed and metres <= speed * traits.looming_s:
            feel_looming(me, traits, log, region, source, toward_world)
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
