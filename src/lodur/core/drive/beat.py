"""The beat: the one clock of the organs."""

from lodur.core.drive.consciousness import weigh_reserve
from lodur.core.drive.stages import adjust_rate, breathe, check_terminal, consume, digest, measure_deficit, pump
from lodur.core.drive.wounds import mend_wounds
from lodur.core.maths.vectors import ease
from lodur.core.model.clock import STEP_S
from lodur.jit import Record, kernel


@kernel
def beat(me: Record, traits: Record, log: Record) -> None:
    check_terminal(me, traits, log)
    if not me.alive:
        return
    consume(me, traits)
    digest(me, traits)
    breathe(me, traits)
    pump(me, traits)
    measure_deficit(me, traits)
    adjust_rate(me, traits)


@kernel
def keep_time(me: Record, traits: Record, log: Record) -> None:
    """Tempo runs more beats, never longer ones, so a fast life is the same life and just as stable."""
    me.exertion = ease(me.exertion, _asked_of_muscles(me, traits), traits.effort_lag_s)
    me.beat_phase = _turned(me.beat_phase, me.beat_rate * STEP_S)
    me.breath_phase = _turned(me.breath_phase, me.breath_rate * STEP_S)
    me.inner_beat_phase += me.beat_rate * STEP_S * me.tempo
    while me.inner_beat_phase >= 1.0:
        me.inner_beat_phase -= 1.0
        beat(me, traits, log)
        if me.alive:
            if me.wounded_mask:
                mend_wounds(me, traits, 1.0 / me.beat_rate)
            weigh_reserve(me, traits)


@kernel
def _asked_of_muscles(me: Record, traits: Record) -> float:
    above_rest: float = me.effort - traits.effort_rest
    if above_rest <= 0.0 or not me.conscious:
        return 0.0
    return above_rest / max(traits.effort_flat_out - traits.effort_rest, above_rest)


@kernel
def _turned(phase: float, by: float) -> float:
    return phase + by - 1.0 if phase + by >= 1.0 else phase + by
