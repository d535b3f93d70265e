"""Skin temperature: contact and radiation warm it, heat and cold hurt, and lasting cold numbs."""

from math import sqrt

from lodur.core.maths.vectors import Vector, ease, ramp, saturate
from lodur.core.model.causes import COLD, HEAT
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import FELT
from lodur.core.model.stimuli import ZERO_CELSIUS_K
from lodur.core.perception.fields import NO_HEAT
from lodur.core.perception.notice import notice_hurt
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

STEFAN_BOLTZMANN_KW = 5.670e-11
CHILLED_SKIN_CELSIUS = 10.0  # under the resting skin, over a region that is fully numb


@kernel
def radiant_kw_m2(params: SpeciesRow, celsius: float, view: float) -> float:
    """Net heat from a source that fills this share of the skin's view."""
    source_k, skin_k = celsius + ZERO_CELSIUS_K, params.skin_rest_celsius + ZERO_CELSIUS_K
    return max(STEFAN_BOLTZMANN_KW * view * (source_k**4 - skin_k**4), 0.0)


@kernel
def heat_importance(celsius: float, view: float) -> float:
    return max(celsius - 33, 22 - celsius if view >= 1.0 else 0.0, 0.0) / 10 * sqrt(view)


@kernel
def outweighs(params: SpeciesRow, celsius: float, other_celsius: float) -> bool:
    """Of two things that touch one region, the skin follows the one that hurts more, or else the hotter."""
    if other_celsius == NO_HEAT:
        return True
    hurt = max(_heat_hurt(params, celsius), _cold_hurt(params, celsius))
    other_hurt = max(_heat_hurt(params, other_celsius), _cold_hurt(params, other_celsius))
    return hurt > other_hurt or (hurt == other_hurt and celsius > other_celsius)


@kernel
def numbness(me: CharacterRow, params: SpeciesRow, region: int) -> float:
    """0..1. Skin at rest is never numb, whatever chill a limb had when it was severed."""
    return 0.0 if me.skin_celsius[region] == params.skin_rest_celsius else float(me.chill[region])


@kernel
def warm_skin(
    me: CharacterRow, params: SpeciesRow, log: LogRow, region: int, contact_celsius: float, radiant: float,
    cause: int, source: int, toward_world: Vector,
) -> None:  # fmt: skip
    before = me.skin_celsius[region]
    numb = _chill(me, params, region)
    if contact_celsius == NO_HEAT:
        # Chilled flesh keeps its skin cool until it has warmed through.
        in_air = params.skin_rest_celsius - numb * CHILLED_SKIN_CELSIUS
        skin = ease(before, in_air, params.skin_cooling_lag_s)
        skin += radiant * params.radiant_warming * STEP_S
        heading_for = in_air + radiant * params.radiant_warming * params.skin_cooling_lag_s
    else:
        heading_for = contact_celsius + radiant * params.radiant_warming * params.skin_contact_lag_s
        skin = ease(before, heading_for, params.skin_contact_lag_s)
    skin = me.skin_celsius[region] = min(skin, params.skin_limit_celsius)
    if skin > before:
        me.warmth_source[region] = source

    noticed_at = params.skin_rest_celsius + params.warmth_felt_celsius
    if before < noticed_at <= skin:
        log_event(log, FELT, region, HEAT, source)
    me.nociception[region] = max(me.nociception[region], _heat_hurt(params, skin))
    # Skin that is already cooling still hurts, but there is nothing left to pull away from.
    notice_hurt(me, region, _heat_hurt(params, min(skin, heading_for)), cause, source, toward_world)

    if before > params.skin_rest_celsius - params.cold_felt_celsius >= skin:
        log_event(log, FELT, region, COLD, source)
    if skin < params.cold_pain_celsius:
        me.nociception[region] = max(me.nociception[region], _cold_hurt(params, skin))
        notice_hurt(me, region, _cold_hurt(params, max(skin, heading_for)), COLD, source, toward_world)
    # This is the last of a region's senses in a step, so numbness masks them all.
    me.nociception[region] *= 1.0 - params.numb_masking * numb
    me.urge[region] *= 1.0 - params.numb_masking * numb


@kernel
def _chill(me: CharacterRow, params: SpeciesRow, region: int) -> float:
    goal = 1.0 - ramp(me.skin_celsius[region], params.numb_celsius, params.cold_pain_celsius)
    chill = me.chill[region] = ease(numbness(me, params, region), goal, params.numbing_lag_s)
    return chill


@kernel
def _cold_hurt(params: SpeciesRow, celsius: float) -> float:
    return saturate((params.cold_pain_celsius - celsius) / params.cold_half_pain_celsius)


@kernel
def _heat_hurt(params: SpeciesRow, celsius: float) -> float:
    return saturate((celsius - params.heat_pain_celsius) / params.heat_half_pain_celsius)
