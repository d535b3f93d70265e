"""Wounds by region: bruises, cuts and burns, the ache and damage that they cause, and their healing."""

from math import exp

from lodur.core.drive.names import BRUISE, BURNT, CUT, WOUND_KIND_COUNT
from lodur.core.drive.trauma import SECOND_DEGREE, heat_core, measure_burns, overheat_harm, take_deep_blow
from lodur.core.maths.vectors import TINY, ramp
from lodur.core.model.anatomy import CHEST, HEAD, REGION_COUNT
from lodur.core.model.causes import BLOW, BURN
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import WOUNDED
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

BURN_CURVE_CELSIUS = 60.0
REPORTED_BRUISE = 0.05  # a lesser one is no `wounded` event
REPORTED_BURN = 0.05
BLOW_OVER_SHARE = 0.1  # of the sting that gives nociception 0.5; below it, the next blow is another wound


@kernel
def take_wounds(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    """Turn this step's blows and hot skin into bruises and burns. Each is reported once, when it has grown enough."""
    for region in range(REGION_COUNT):
        if me.sensing_mask & (1 << region) and not me.missing[region]:
            _bruise(me, params, log, region)
            _burn(me, params, log, region)


@kernel
def _bruise(me: CharacterRow, params: SpeciesRow, log: LogRow, region: int) -> None:
    if me.blow_ns[region] == 0.0:
        if me.sting_ns[region] < BLOW_OVER_SHARE * params.blow_half_pain_ns[region]:
            me.new_bruise[region] = 0.0
        return
    share = 1.0 - exp(-me.blow_ns[region] / params.bruise_ns[region])
    before = me.wound[BRUISE, region]
    destroy(me, params, BRUISE, region, share)
    if region == HEAD:
        daze(me, params, me.blow_ns[region] / params.knock_out_ns)
    if me.new_bruise[region] < REPORTED_BRUISE <= me.new_bruise[region] + share:
        log_event(log, WOUNDED, region, BLOW, me.blow_source[region])
    me.new_bruise[region] += share
    take_deep_blow(me, params, log, region, before, me.wound[BRUISE, region])
    if me.jolt_speed > params.jolt_fatal_speed:
        deepen(me, params, BRUISE, CHEST, 1.0)


@kernel
def _burn(me: CharacterRow, params: SpeciesRow, log: LogRow, region: int) -> None:
    celsius = me.skin_celsius[region]
    if celsius <= params.burn_from_celsius:
        me.new_burn[region] = 0.0
        return
    speed = 2.0 ** ((celsius - BURN_CURVE_CELSIUS) / params.burn_doubling_celsius) / params.burn_at_60_s
    # The published curve ends at 60 °C. Beyond it, heat needs time to go deep.
    depth = STEP_S * min(SECOND_DEGREE * speed, 1.0 / params.burn_fastest_s)
    deepen(me, params, BURNT, region, depth)
    if me.new_burn[region] < REPORTED_BURN <= me.new_burn[region] + depth:
        log_event(log, WOUNDED, region, BURN, me.warmth_source[region])
    me.new_burn[region] += depth
    heat_core(me, params, region)


@kernel
def destroy(me: CharacterRow, params: SpeciesRow, kind: int, region: int, share: float) -> None:
    """Wound a share of what is still whole."""
    deepen(me, params, kind, region, share * (1.0 - me.wound[kind, region]))


@kernel
def deepen(me: CharacterRow, params: SpeciesRow, kind: int, region: int, amount: float) -> None:
    me.wound[kind, region] = min(me.wound[kind, region] + amount, 1.0)
    me.raw[kind, region] = min(me.raw[kind, region] + amount, me.wound[kind, region])
    assess_region(me, params, region)


@kernel
def daze(me: CharacterRow, params: SpeciesRow, amount: float) -> None:
    me.daze = min(me.daze + amount, params.daze_limit)


@kernel
def heal_wounds(me: CharacterRow, params: SpeciesRow, span_s: float) -> None:
    me.trauma = 0.0
    for region in range(REGION_COUNT):
        if not me.wounded_mask & (1 << region):
            continue
        for kind in range(WOUND_KIND_COUNT):
            wound = max(me.wound[kind, region] - span_s / params.wound_heal_s[kind], 0.0)
            raw = me.raw[kind, region] * params.ache_settle_s[kind] / (params.ache_settle_s[kind] + span_s)
            me.wound[kind, region], me.raw[kind, region] = wound, min(raw, wound) if raw > TINY else 0.0
            me.trauma += wound * _extent(params, kind, region)
        assess_region(me, params, region)
        if me.wound[BRUISE, region] < params.knit_bruise:
            me.broken_mask &= ~(1 << region)
    if me.wounded_mask or me.burnt_share > 0.0:
        measure_burns(me, params)


@kernel
def assess_region(me: CharacterRow, params: SpeciesRow, region: int) -> None:
    """Work out a region's ache and damage from its wounds."""
    painless, whole, is_wounded = 1.0, 1.0, False
    for kind in range(WOUND_KIND_COUNT):
        wound = me.wound[kind, region]
        soreness = params.ache_lasting * wound + (1.0 - params.ache_lasting) * me.raw[kind, region]
        painless *= 1.0 - params.wound_ache[kind] * soreness * _extent(params, kind, region)
        whole *= 1.0 - params.wound_damage[kind] * wound
        is_wounded |= wound > 0.0
    me.ache[region], me.damage[region] = 1.0 - painless, 1.0 - whole
    me.wounded_mask = me.wounded_mask | (1 << region) if is_wounded else me.wounded_mask & ~(1 << region)


@kernel
def organ_harm(me: CharacterRow, params: SpeciesRow, region: int) -> float:
    """How far the organ inside a region has failed, 0..1. A burn reaches it only by overheating the brain."""
    deep = 1.0 - (1.0 - me.wound[BRUISE, region]) * (1.0 - me.wound[CUT, region])
    return max(ramp(deep, params.organ_from_damage, 1.0), overheat_harm(me, params) if region == HEAD else 0.0)


@kernel
def _extent(params: SpeciesRow, kind: int, region: int) -> float:
    return params.skin_share[region] if kind == BURNT else 1.0
