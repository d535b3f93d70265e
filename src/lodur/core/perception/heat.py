"""Skin that warms by contact and by radiation, and cools again."""

from math import sqrt

from lodur.core.maths.vectors import Vector, ease, saturate
from lodur.core.model.causes import HEAT
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import FELT
from lodur.core.model.stimuli import ZERO_CELSIUS_K as ZERO_CELSIUS_K
from lodur.core.perception.fields import NO_HEAT
from lodur.core.perception.notice import notice_hurt
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

STEFAN_BOLTZMANN_KW = 5.670e-11


@kernel
def radiant_kw_m2(params: SpeciesRow, celsius: float, view: float) -> float:
    """Net heat from a source that fills this share of the skin's view."""
    source_k, skin_k = celsius + ZERO_CELSIUS_K, params.skin_rest_celsius + ZERO_CELSIUS_K
    return max(STEFAN_BOLTZMANN_KW * view * (source_k**4 - skin_k**4), 0.0)


@kernel
def heat_importance(celsius: float, view: float) -> float:
    return max(celsius - 33, 0.0) / 10 * sqrt(view)


@kernel
def outweighs(params: SpeciesRow, celsius: float, other_celsius: float) -> bool:
    """Of two things that touch one region, the skin follows the hotter."""
    return celsius > other_celsius


@kernel
def warm_skin(
    me: CharacterRow, params: SpeciesRow, log: LogRow, region: int, contact_celsius: float, radiant: float,
    source: int, toward_world: Vector,
) -> None:  # fmt: skip
    before = me.skin_celsius[region]
    if contact_celsius == NO_HEAT:
        skin = ease(before, params.skin_rest_celsius, params.skin_cooling_lag_s)
        skin += radiant * params.radiant_warming * STEP_S
        heading_for = params.skin_rest_celsius + radiant * params.radiant_warming * params.skin_cooling_lag_s
    else:
        heading_for = contact_celsius + radiant * params.radiant_warming * params.skin_contact_lag_s
        skin = ease(before, heading_for, params.skin_contact_lag_s)
    skin = me.skin_celsius[region] = min(skin, params.skin_limit_celsius)

    noticed_at = params.skin_rest_celsius + params.warmth_felt_celsius
    if before < noticed_at <= skin:
        log_event(log, FELT, region, HEAT, source)
    me.nociception[region] = max(me.nociception[region], _hurt_at(params, skin))
    # Skin that is already cooling still hurts, but there is nothing left to pull away from.
    notice_hurt(me, region, _hurt_at(params, min(skin, heading_for)), HEAT, source, toward_world)


@kernel
def _hurt_at(params: SpeciesRow, celsius: float) -> float:
    return saturate((celsius - params.heat_pain_celsius) / params.heat_half_pain_celsius)
