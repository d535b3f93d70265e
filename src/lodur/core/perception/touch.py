"""Touches and blows."""

from lodur.core.maths.vectors import Vector, ease, saturate
from lodur.core.model.anatomy import FEET_MASK, REFERENCE_MASS_KG
from lodur.core.model.causes import IMPACT, TOUCH, UNNAMED
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import FELT
from lodur.core.perception.heat import numbness
from lodur.core.perception.notice import notice_hurt, notice_surprise, notice_threat
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

# An engine may report the peak of a heel's strike as if it had lasted the whole frame.
STRIDE_MARGIN, LONGEST_FLIGHT_S = 3.0, 0.3


@kernel
def fade_touch(me: CharacterRow, params: SpeciesRow, region: int) -> None:
    me.blow_ns[region] = 0.0
    me.touch_quiet_s[region] = max(me.touch_quiet_s[region] - STEP_S, 0.0)
    me.sting_ns[region] = ease(me.sting_ns[region], 0.0, params.sting_fade_s)
    me.nociception[region] = saturate(me.sting_ns[region] / params.blow_half_pain_ns[region])


@kernel
def feel_push(
    me: CharacterRow, params: SpeciesRow, log: LogRow, region: int, impulse_ns: float, span: float, sudden: bool,
    source: int, toward_world: Vector,
) -> None:  # fmt: skip
    """A contact that is not support. It is sudden when the other thing did the moving."""
    bearable_ns = _bearable_ns(me, params, region) * (params.struck_share if sudden else 1.0)
    hurts = impulse_ns > bearable_ns
    if not hurts and numbness(me, params, region) > params.numb_to_touch:
        return
    is_new = me.touch_quiet_s[region] == 0.0 or (hurts and me.sting_ns[region] < bearable_ns * 0.01)
    me.touch_quiet_s[region] = params.touch_gap_s
    me.sensing_mask |= 1 << region
    if hurts:
        hurt = _take_blow(me, params, region, max(impulse_ns * span - bearable_ns, 0.0), source)
        notice_hurt(me, region, hurt, IMPACT, source, toward_world)
    if is_new:
        cause = IMPACT if hurts else TOUCH
        log_event(log, FELT, region, cause, source)
        if sudden:
            surprise = params.poke_surprise + (1.0 - params.poke_surprise) * me.urge[region]
            notice_surprise(me, surprise, region, cause, source)
            notice_threat(me, surprise * params.surprise_threat * (1.0 - me.habituation), region, toward_world)


@kernel
def feel_support(
    me: CharacterRow, params: SpeciesRow, log: LogRow, region: int, impulse_ns: float, span: float
) -> None:
    """The ground is no poke, though a hard landing on it still hurts."""
    me.supporting_mask |= 1 << region
    is_stride = FEET_MASK & (1 << region) and me.running + me.following > 0.0 and me.airborne_s < LONGEST_FLIGHT_S
    bearable_ns = _bearable_ns(me, params, region) * (STRIDE_MARGIN if is_stride else 1.0)
    if impulse_ns > bearable_ns:
        if me.touch_quiet_s[region] == 0.0:
            log_event(log, FELT, region, IMPACT, UNNAMED)
        me.touch_quiet_s[region] = params.touch_gap_s
        me.sensing_mask |= 1 << region
        _take_blow(me, params, region, max(impulse_ns * span - bearable_ns, 0.0), UNNAMED)


@kernel
def _bearable_ns(me: CharacterRow, params: SpeciesRow, region: int) -> float:
    return float(params.bearable_n[region] * STEP_S * me.mass_kg / REFERENCE_MASS_KG)


@kernel
def _take_blow(me: CharacterRow, params: SpeciesRow, region: int, excess_ns: float, source: int) -> float:
    me.blow_source[region] = source
    me.blow_ns[region] += excess_ns
    me.sting_ns[region] += excess_ns
    hurt = saturate(me.sting_ns[region] / params.blow_half_pain_ns[region])
    me.nociception[region] = max(me.nociception[region], hurt)
    return hurt
