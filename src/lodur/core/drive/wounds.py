"""Wounds by region: how they come, what they cost, and how they settle and heal."""

from math import exp

from lodur.core.drive.names import BRUISE, BURNT, CUT, WOUND_KIND_COUNT
from lodur.core.maths.vectors import TINY, ramp
from lodur.core.model.anatomy import HEAD, REGION_COUNT
from lodur.core.model.clock import STEP_S
from lodur.jit import Record, kernel

SECOND_DEGREE = 0.5  # on a burn's scale, where 1 is through the skin
BURN_CURVE_CELSIUS = 60.0


@kernel
def take_wounds(me: Record, traits: Record) -> None:
    """Turn this step's blows and hot skin into bruises and burns."""
    for region in range(REGION_COUNT):
        if not me.sensing_mask & (1 << region) or me.missing[region]:
            continue
        blow_ns, celsius = me.blow_ns[region], me.skin_celsius[region]
        if blow_ns > 0.0:
            destroy(me, traits, BRUISE, region, 1.0 - exp(-blow_ns / traits.bruise_ns[region]))
            if region == HEAD:
                daze(me, traits, blow_ns / traits.knock_out_ns)
        if celsius > traits.burn_from_celsius:
            speed = 2.0 ** ((celsius - BURN_CURVE_CELSIUS) / traits.burn_doubling_celsius) / traits.burn_at_60_s
            # The published curve ends at 60 °C. Beyond it, heat needs time to go deep.
            deepen(me, traits, BURNT, region, STEP_S * min(SECOND_DEGREE * speed, 1.0 / traits.burn_fastest_s))


@kernel
def destroy(me: Record, traits: Record, kind: int, region: int, share: float) -> None:
    """Wound a share of what is still whole."""
    deepen(me, traits, kind, region, share * (1.0 - me.wound[kind, region]))


@kernel
def deepen(me: Record, traits: Record, kind: int, region: int, amount: float) -> None:
    me.wound[kind, region] = min(me.wound[kind, region] + amount, 1.0)
    me.raw[kind, region] = min(me.raw[kind, region] + amount, me.wound[kind, region])
    assess_region(me, traits, region)


@kernel
def daze(me: Record, traits: Record, amount: float) -> None:
    me.daze = min(me.daze + amount, traits.daze_limit)


@kernel
def mend_wounds(me: Record, traits: Record, span_s: float) -> None:
    me.trauma = 0.0
    for region in range(REGION_COUNT):
        if not me.wounded_mask & (1 << region):
            continue
        for kind in range(WOUND_KIND_COUNT):
            wound = max(me.wound[kind, region] - span_s / traits.wound_heal_s[kind], 0.0)
            raw = me.raw[kind, region] * traits.ache_settle_s[kind] / (traits.ache_settle_s[kind] + span_s)
            me.wound[kind, region], me.raw[kind, region] = wound, min(raw, wound) if raw > TINY else 0.0
            me.trauma += wound * _extent(traits, kind, region)
        assess_region(me, traits, region)
    if me.wounded_mask == 0:
        me.trauma = 0.0


@kernel
def assess_region(me: Record, traits: Record, region: int) -> None:
    """Work out a region's ache and damage from its wounds."""
    painless, whole, is_wounded = 1.0, 1.0, False
    for kind in range(WOUND_KIND_COUNT):
        wound = me.wound[kind, region]
        soreness = traits.ache_lasting * wound + (1.0 - traits.ache_lasting) * me.raw[kind, region]
        painless *= 1.0 - traits.wound_ache[kind] * soreness * _extent(traits, kind, region)
        whole *= 1.0 - traits.wound_damage[kind] * wound
        is_wounded |= wound > 0.0
    me.ache[region], me.damage[region] = 1.0 - painless, 1.0 - whole
    me.wounded_mask = me.wounded_mask | (1 << region) if is_wounded else me.wounded_mask & ~(1 << region)


@kernel
def organ_harm(me: Record, traits: Record, region: int) -> float:
    """How far the organ inside a region has failed, 0..1. A burn does not reach it."""
    deep = 1.0 - (1.0 - me.wound[BRUISE, region]) * (1.0 - me.wound[CUT, region])
    return ramp(deep, traits.organ_from_damage, 1.0)


@kernel
def _extent(traits: Record, kind: int, region: int) -> float:
    return traits.skin_share[region] if kind == BURNT else 1.0
