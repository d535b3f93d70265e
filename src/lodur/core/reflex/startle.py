"""The whole-body jump at something sudden. It wears off with repeats."""

from lodur.core.maths.vectors import TINY, ease, ramp, smooth
from lodur.core.model.anatomy import NECK_BEND
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import STARTLE
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel


@kernel
def startle(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    me.habituation = ease(me.habituation, 0.0, params.habituation_fade_s)
    onset_s = max(params.startle_delay_s[NECK_BEND], STEP_S)
    if me.startle_age_s > 0.0:
        before_s = me.startle_age_s
        me.startle_age_s += STEP_S
        if before_s < onset_s <= me.startle_age_s and me.conscious:
            log_event(log, STARTLE, me.startle_region, me.startle_cause, me.startle_source)
        if me.startle_age_s > onset_s + 2.0 * params.startle_rise_s + params.startle_fade_s:
            me.startle_age_s = me.startle_size = me.startle_carry = 0.0

    size = me.surprise * me.startle_gain * (1.0 - me.habituation)
    still_rising = 0.0 < me.startle_age_s < onset_s + 2.0 * params.startle_rise_s
    if size > params.startle_threshold and me.conscious and not still_rising:
        me.startle_carry = startle_level(me, params, NECK_BEND)
        me.startle_age_s, me.startle_size = TINY, size
        me.startle_region = me.surprise_region
        me.startle_cause, me.startle_source = me.surprise_cause, me.surprise_source
        me.habituation += params.startle_habituation * (1.0 - me.habituation)


@kernel
def startle_level(me: CharacterRow, params: SpeciesRow, muscle: int) -> float:
    """How much of the startle pose this muscle shows now, 0..1."""
    age_s = me.startle_age_s - params.startle_delay_s[muscle]
    rise = ramp(age_s, 0.0, params.startle_rise_s)
    fade = 1.0 - smooth(ramp(age_s, params.startle_rise_s, params.startle_rise_s + params.startle_fade_s))
    return (me.startle_carry + (me.startle_size - me.startle_carry) * rise) * fade
