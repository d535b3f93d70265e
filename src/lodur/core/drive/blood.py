"""Bleeding, clotting, blood pressure and shock."""

from lodur.core.drive.names import SITE_COUNT, SITE_LIMB, SITE_REGION
from lodur.core.drive.trauma import update_trauma
from lodur.core.maths.vectors import ease, ramp, saturate, smooth
from lodur.core.model.anatomy import NOWHERE
from lodur.core.model.clock import STEP_S
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel


@kernel
def update_blood(me: CharacterRow, params: SpeciesRow) -> None:
    span_s = STEP_S * me.tempo
    if me.bleeding_mask:
        update_bleeding(me, params, span_s)
    update_trauma(me, params)
    change = span_s * (1.0 / params.blood_refill_s - (me.bleeding_ml_s + me.inner_ml_s) / full_volume_ml(me, params))
    set_blood(me, params, me.blood + change)
    _update_shock(me, params)


@kernel
def full_volume_ml(me: CharacterRow, params: SpeciesRow) -> float:
    return params.blood_ml_per_kg * me.mass_kg


@kernel
def stroke_volume(me: CharacterRow, params: SpeciesRow) -> float:
    """The share of a normal beat's delivery that the blood that is left allows."""
    return (1.0 - ramp(1.0 - me.blood, 0.0, params.stroke_gone_at)) ** 2


@kernel
def set_blood(me: CharacterRow, params: SpeciesRow, share: float) -> None:
    me.blood = min(max(share, 0.0), 1.0)
    fall = smooth(ramp(1.0 - me.blood, params.pressure_falls_at, params.pressure_gone_at))
    me.blood_pressure = 1.0 - fall if me.alive else 0.0


@kernel
def update_bleeding(me: CharacterRow, params: SpeciesRow, span_s: float) -> None:
    """Work out what each region bleeds now, and let `span_s` of clotting narrow the slow ones."""
    for site in range(SITE_COUNT):
        me.unstanched_ml_s[site] = me.opening_ml_s[site]
    for index in range(me.bleed_count):
        me.unstanched_ml_s[me.bleeds[index].site] += me.bleeds[index].ml_s
    me.region_ml_s[:] = 0.0
    me.bleeding_ml_s, me.bleeding_mask = 0.0, 0
    for site in range(SITE_COUNT):
        open_ml_s, region, limb = me.unstanched_ml_s[site], SITE_REGION[site], SITE_LIMB[site]
        if open_ml_s == 0.0:
            continue
        me.bleeding_mask |= 1 << region
        if limb != NOWHERE and me.tourniquet[limb]:
            me.unstanched_ml_s[site] = 0.0
        ml_s = me.unstanched_ml_s[site]
        pressure = me.pressure if region == me.worst_region and me.conscious else 0.0
        ml_s *= 1.0 - params.hand_stanching * max(pressure, me.aid_pressure if region == me.aided_region else 0.0)
        me.region_ml_s[region] += ml_s * me.blood_pressure
        me.bleeding_ml_s += ml_s * me.blood_pressure
        if ml_s < params.clot_below_ml_s:
            closed_ml_s = (1.0 - ml_s / params.clot_below_ml_s) * span_s / params.clot_s
            narrow_bleed(me, site, max(1.0 - closed_ml_s / open_ml_s, 0.0))


@kernel
def narrow_bleed(me: CharacterRow, site: int, kept: float) -> None:
    me.opening_ml_s[site] *= kept
    for index in range(me.bleed_count - 1, -1, -1):
        if me.bleeds[index].site == site:
            me.bleeds[index].ml_s *= kept
            if kept == 0.0:
                end_bleed(me, index)


@kernel
def end_bleed(me: CharacterRow, index: int) -> None:
    me.bleed_count -= 1
    me.bleeds[index] = me.bleeds[me.bleed_count]


@kernel
def _update_shock(me: CharacterRow, params: SpeciesRow) -> None:
    from_blood = ramp(1.0 - me.blood, params.shock_from, params.shock_full_at)
    goal = 1.0 - (1.0 - from_blood) * (1.0 - params.shock_from_trauma * saturate(me.trauma))
    goal = max(goal, ramp(me.burnt_share, params.burn_leak_from, 1.0))
    lag_s = params.shock_recovery_s
    if goal > me.shock:
        lag_s = params.shock_clock_s / (1.0 + (me.bleeding_ml_s + me.inner_ml_s) / params.shock_doubling_ml_s)
    me.shock = ease(me.shock, goal, lag_s / me.tempo)
