"""The beat: the one clock of the organs."""

from math import sqrt

from lodur.core.drive.consciousness import update_reserve
from lodur.core.drive.stages import adjust_rate, breathe, check_terminal, consume, digest, measure_deficit, pump
from lodur.core.drive.wounds import heal_wounds
from lodur.core.maths.vectors import ease, length
from lodur.core.model.clock import STEP_S
from lodur.core.perception.motion import velocity_over_ground
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

FLAT_OUT_SPEED = 5.0


@kernel
def beat(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    check_terminal(me, params, log)
    if not me.alive:
        return
    consume(me, params)
    digest(me, params)
    breathe(me, params)
    pump(me, params)
    measure_deficit(me, params)
    adjust_rate(me, params)


@kernel
def advance_heart(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    """Tempo runs more beats, never longer ones, so the physiology is the same and as stable at any tempo."""
    me.exertion = ease(me.exertion, _muscle_demand(me, params), params.effort_lag_s)
    me.beat_phase = _advance_phase(me.beat_phase, me.beat_rate * STEP_S)
    me.breath_phase = _advance_phase(me.breath_phase, me.breath_rate * STEP_S)
    me.inner_beat_phase += me.beat_rate * STEP_S * me.tempo
    while me.inner_beat_phase >= 1.0:
        me.inner_beat_phase -= 1.0
        beat(me, params, log)
        if me.alive:
            if me.wounded_mask:
                heal_wounds(me, params, 1.0 / me.beat_rate)
            update_reserve(me, params)


@kernel
def _muscle_demand(me: CharacterRow, params: SpeciesRow) -> float:
    above_rest: float = me.effort - params.effort_rest
    if above_rest <= 0.0 or not me.conscious:
        return 0.0
    demand: float = above_rest / max(params.effort_flat_out - params.effort_rest, above_rest)
    if me.running > 0.0:  # a run's cost rises with its speed, and torque alone understates it
        speed = me.running * length(velocity_over_ground(me)) / sqrt(me.size)
        demand = max(demand, min(speed / FLAT_OUT_SPEED, 1.0))
    return demand


@kernel
def _advance_phase(phase: float, by: float) -> float:
    return phase + by - 1.0 if phase + by >= 1.0 else phase + by
