"""The seven stages of a beat, in order."""

from lodur.core.drive.blood import stroke_volume
from lodur.core.drive.consciousness import die, hypoxia_cause
from lodur.core.drive.names import (
    BASELINE,
    BRAIN,
    BURN,
    GLUCOSE,
    HEART,
    INJECTION,
    INTAKE,
    LUNG,
    MUSCLE,
    ORGAN_COUNT,
    OXYGEN,
    REST_ACTIVITY,
    SPILL,
    STOMACH,
    THOUGHT,
    TRACK_SLOTS,
)
from lodur.core.drive.wounds import organ_harm
from lodur.core.maths.vectors import TINY, clamp, ramp
from lodur.core.model.anatomy import CHEST, HEAD
from lodur.core.model.causes import STARVATION
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

SLOWEST_RATE = 0.2  # a second; a living heart that stopped would stop its own clock
HEADROOM = 1.0 - REST_ACTIVITY


@kernel
def check_terminal(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    if me.alive and me.oxygen_out_s > params.oxygen_out_limit_s:
        die(me, params, log, hypoxia_cause(me, params))
    elif me.alive and me.glucose_out_s > params.glucose_out_limit_s:
        die(me, params, log, STARVATION)
    if not me.alive:
        me.beat_rate = me.breath_rate = 0.0
        me.rate_terms[:] = 0.0


@kernel
def consume(me: CharacterRow, params: SpeciesRow) -> None:
    span_s = 1.0 / me.beat_rate
    thought = _set_activity(me, params)
    scale = (1.0 + params.burn_by_time * (span_s - 1.0)) / REST_ACTIVITY
    lacks_oxygen = lacks_glucose = False
    for organ in range(ORGAN_COUNT):
        _resize_store(me, params, organ)
        work = me.activity[organ] * scale
        oxygen_need, glucose_need = params.oxygen_burn[organ] * work, params.glucose_burn[organ] * work
        oxygen, glucose = min(oxygen_need, me.oxygen[organ]), min(glucose_need, me.glucose[organ])
        me.oxygen[organ] -= oxygen
        me.glucose[organ] -= glucose
        me.ledger[OXYGEN, BURN] += oxygen * me.oxygen_store[organ]
        me.ledger[GLUCOSE, BURN] += glucose
        if organ in (BRAIN, HEART):
            lacks_oxygen |= oxygen < oxygen_need
            lacks_glucose |= glucose < glucose_need
        if organ == BRAIN:
            me.ledger[OXYGEN, THOUGHT] += oxygen * me.oxygen_store[organ] * thought / me.activity[organ]
            me.ledger[GLUCOSE, THOUGHT] += glucose * thought / me.activity[organ]
    # One good beat does not undo a long lack.
    me.oxygen_out_s = max(me.oxygen_out_s + (span_s if lacks_oxygen else -span_s), 0.0)
    me.glucose_out_s = max(me.glucose_out_s + (span_s if lacks_glucose else -span_s), 0.0)

    overwork = ramp(me.exertion, params.fatigue_from, 1.0) ** 2
    lag_s = params.fatigue_build_s if overwork > me.fatigue else params.fatigue_recovery_s
    me.fatigue = _follow(me.fatigue, overwork, lag_s, span_s)


@kernel
def digest(me: CharacterRow, params: SpeciesRow) -> None:
    swallowed = min(me.food_waiting, params.swallow_per_beat, 1.0 - me.track[0])
    me.food_waiting -= swallowed
    me.track[0] += swallowed

    food = 0.0
    for slot in range(TRACK_SLOTS):
        food += me.track[slot]
    affordable = me.oxygen[STOMACH] * me.oxygen_store[STOMACH] / max(params.digestion_oxygen, TINY)
    digested = min(food * params.digestion_share, 1.0 - me.glucose[STOMACH], affordable)
    if digested > 0.0:
        for slot in range(TRACK_SLOTS):
            me.track[slot] *= 1.0 - digested / food
        me.glucose[STOMACH] += digested
        cost = digested * params.digestion_oxygen
        me.oxygen[STOMACH] = max(me.oxygen[STOMACH] - cost / me.oxygen_store[STOMACH], 0.0)
        me.ledger[OXYGEN, BURN] += cost
    me.activity[STOMACH] = REST_ACTIVITY + HEADROOM * ramp(digested, 0.0, TRACK_SLOTS * params.digestion_share)

    me.wave_phase += 1.0 / params.beats_per_wave
    if me.wave_phase >= 1.0:
        me.wave_phase -= 1.0
        me.ledger[GLUCOSE, SPILL] += me.track[TRACK_SLOTS - 1]
        for slot in range(TRACK_SLOTS - 1, 0, -1):
            me.track[slot] = me.track[slot - 1]
        me.track[0] = 0.0


@kernel
def breathe(me: CharacterRow, params: SpeciesRow) -> None:
    me.inner_breath_phase += 1.0 / _beats_per_breath(me, params)
    if me.inner_breath_phase >= 1.0:
        me.inner_breath_phase -= 1.0
        drawn = 0.0 if me.airway_blocked else params.breath_share * (1.0 - me.oxygen[LUNG])
        me.oxygen[LUNG] += drawn
        me.ledger[OXYGEN, INTAKE] += drawn * me.oxygen_store[LUNG]


@kernel
def pump(me: CharacterRow, params: SpeciesRow) -> None:
    """The organs are served in order, so the brain gets the last of anything."""
    stroke = stroke_volume(me, params)
    stroke *= (1.0 - params.shock_stroke_loss * me.shock) * (1.0 - organ_harm(me, params, CHEST))
    left_by_muscle = 1.0 / (1.0 + params.muscle_steal * me.exertion)
    # As with haemoglobin, blood leaves the lung full until the lung itself runs low.
    saturation = min(me.oxygen[LUNG] / BASELINE, 1.0)
    for organ in range(ORGAN_COUNT):
        flow = stroke if organ == MUSCLE else stroke * left_by_muscle
        if organ == BRAIN:
            flow *= 1.0 - organ_harm(me, params, HEAD)
        if organ != LUNG:
            level, size = me.oxygen[organ], me.oxygen_store[organ] / me.oxygen_store[LUNG]
            offered = flow * params.oxygen_supply[organ] * (saturation - level)
            moved = max(min(offered, BASELINE - level, me.oxygen[LUNG] / size), 0.0)
            me.oxygen[organ] += moved
            me.oxygen[LUNG] = max(me.oxygen[LUNG] - moved * size, 0.0)
        if organ != STOMACH:
            moved = flow * params.glucose_supply * max(min(me.glucose[STOMACH], BASELINE) - me.glucose[organ], 0.0)
            me.glucose[organ] += moved
            me.glucose[STOMACH] -= moved


@kernel
def measure_deficit(me: CharacterRow, params: SpeciesRow) -> None:
    oxygen = glucose = all_glucose = 0.0
    for organ in range(ORGAN_COUNT):
        oxygen += max(BASELINE - me.oxygen[organ], 0.0)
        glucose += max(BASELINE - me.glucose[organ], 0.0)
        all_glucose += me.glucose[organ]
    me.oxygen_deficit, me.glucose_deficit = oxygen / ORGAN_COUNT, glucose / ORGAN_COUNT
    me.hungry = all_glucose / ORGAN_COUNT < params.hungry_below

    at_ease = (1.0 - ramp(me.oxygen_deficit, 0.0, params.breathless_deficit)) * (1.0 - me.shock)
    at_ease *= 1.0 - max(me.exertion**2, me.fatigue)
    me.breathlessness = _follow(me.breathlessness, 1.0 - at_ease, params.breathless_lag_s, 1.0 / me.beat_rate)


@kernel
def adjust_rate(me: CharacterRow, params: SpeciesRow) -> None:
    set_rate(me, params, me.beat_rate + params.rate_ease * (rate_goal(me, params) - me.beat_rate))


@kernel
def rate_goal(me: CharacterRow, params: SpeciesRow) -> float:
    """The sum of the terms, which it leaves in the record for an inspector."""
    terms = (
        params.rate_base,
        params.rate_per_oxygen_deficit * me.oxygen_deficit,
        params.rate_per_glucose_deficit * me.glucose_deficit,
        params.rate_per_muscle * me.activity[MUSCLE],
        params.rate_per_brain * me.activity[BRAIN],
        params.rate_per_blood_lost * (1.0 - me.blood),
        params.rate_per_arousal * _arousal(me),
    )
    total = 0.0
    for index in range(len(terms)):
        me.rate_terms[index] = terms[index]
        total += terms[index]
    return clamp(total, SLOWEST_RATE, params.rate_limit)


@kernel
def set_rate(me: CharacterRow, params: SpeciesRow, rate: float) -> None:
    me.beat_rate, me.breath_rate = rate, rate / _beats_per_breath(me, params)


@kernel
def _set_activity(me: CharacterRow, params: SpeciesRow) -> float:
    """Pay for as many tokens as the brain has room for, and return the activity that they add."""
    tokens = min(me.token_debt, HEADROOM / (REST_ACTIVITY * params.token_cost))
    me.token_debt -= tokens
    thought: float = tokens * params.token_cost * REST_ACTIVITY
    resting_rate = params.rate_base + REST_ACTIVITY * (params.rate_per_muscle + params.rate_per_brain)
    me.activity[BRAIN] = min(REST_ACTIVITY + thought + params.arousal_activity * _arousal(me), 1.0)
    me.activity[HEART] = REST_ACTIVITY + HEADROOM * ramp(me.beat_rate, resting_rate, params.rate_limit)
    me.activity[LUNG] = REST_ACTIVITY + HEADROOM * me.breathlessness
    me.activity[MUSCLE] = REST_ACTIVITY + HEADROOM * me.exertion
    return thought


@kernel
def _resize_store(me: CharacterRow, params: SpeciesRow, organ: int) -> None:
    """A species that is tuned in mid-run keeps its levels, so the ledger books the difference."""
    me.ledger[OXYGEN, INJECTION] += me.oxygen[organ] * (params.oxygen_store[organ] - me.oxygen_store[organ])
    me.oxygen_store[organ] = params.oxygen_store[organ]


@kernel
def _arousal(me: CharacterRow) -> float:
    return max(me.pain, me.adrenaline)


@kernel
def _beats_per_breath(me: CharacterRow, params: SpeciesRow) -> float:
    return params.beats_per_breath * (1.0 - params.breath_hurry * me.breathlessness)


@kernel
def _follow(value: float, goal: float, lag_s: float, span_s: float) -> float:
    return goal + (value - goal) * lag_s / (lag_s + span_s) if abs(value - goal) > TINY else goal
