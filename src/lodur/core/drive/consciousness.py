"""Fainting, waking and dying, and the strength that is left in between."""

from lodur.core.drive.blood import stroke_volume, update_bleeding
from lodur.core.drive.names import BASELINE, BRAIN, LUNG, MUSCLE
from lodur.core.drive.trauma import overheat_harm, plasma_leak_ml_s
from lodur.core.drive.wounds import organ_harm
from lodur.core.maths.vectors import ease, ramp
from lodur.core.model.anatomy import CHEST, HEAD, MUSCLE_COUNT, MUSCLE_REGION, NOWHERE
from lodur.core.model.causes import BLOOD_LOSS, BURN, HEAD_BLOW, RECOVERY, STARVATION, SUFFOCATION, UNNAMED, WOUND
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import DIED, PASSED_OUT, WOKE
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel


@kernel
def update_consciousness(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    if (
        me.wounded_mask
        and max(organ_harm(me, params, HEAD), organ_harm(me, params, CHEST)) >= params.organ_destroyed_at
    ):
        die(me, params, log, _injury_cause(me, params))
        return
    oxygen, glucose = me.oxygen[BRAIN], me.glucose[BRAIN]
    if not me.conscious:
        # The margin stops at the baseline, or no level would ever be enough.
        has_oxygen = oxygen >= min(params.faint_oxygen * params.wake_margin, BASELINE)
        has_glucose = glucose >= min(params.faint_glucose * params.wake_margin, BASELINE)
        has_pressure = me.blood_pressure >= params.faint_pressure
        if has_oxygen and has_glucose and has_pressure and me.daze <= params.stun_from_daze:
            wake(me, log)
    elif me.daze >= 1.0:
        _pass_out(me, params, log, HEAD, HEAD_BLOW)
    elif oxygen < params.faint_oxygen:
        _pass_out(me, params, log, NOWHERE, hypoxia_cause(me, params))
    elif me.blood_pressure < params.faint_pressure:
        _pass_out(me, params, log, NOWHERE, BLOOD_LOSS)
    elif glucose < params.faint_glucose:
        _pass_out(me, params, log, NOWHERE, STARVATION)
    if me.daze > 0.0:
        me.daze = max(me.daze - STEP_S / params.daze_fade_s, 0.0)


@kernel
def wake(me: CharacterRow, log: LogRow) -> None:
    me.conscious = 1
    log_event(log, WOKE, NOWHERE, RECOVERY, UNNAMED)


@kernel
def die(me: CharacterRow, params: SpeciesRow, log: LogRow, cause: int) -> None:
    me.alive, me.death_cause = 0, cause
    me.blood_pressure = me.breathlessness = me.exertion = me.token_debt = me.adrenaline = me.daze = 0.0
    me.beat_rate = me.breath_rate = me.inner_ml_s = me.fear = me.screaming = 0.0
    me.gore = 1.0
    me.rate_terms[:] = 0.0
    me.worst_region = NOWHERE
    me.region_pain[:] = 0.0
    me.activity[:] = 0.0
    _go_slack(me, params)
    update_bleeding(me, params, 0.0)
    log_event(log, DIED, NOWHERE, cause, UNNAMED)


@kernel
def hypoxia_cause(me: CharacterRow, params: SpeciesRow) -> int:
    """Why oxygen does not reach the brain: the weakest link between it and the air."""
    air = min(me.oxygen[LUNG] / BASELINE, 1.0)
    blood = stroke_volume(me, params)
    organs = (1.0 - organ_harm(me, params, HEAD)) * (1.0 - organ_harm(me, params, CHEST))
    if organs < 1.0 and organs <= min(air, blood):
        return _injury_cause(me, params)
    is_burn_shock = plasma_leak_ml_s(me, params) > me.torn_ml_s and me.bleeding_mask == 0
    return SUFFOCATION if blood >= air else BURN if is_burn_shock else BLOOD_LOSS


@kernel
def _injury_cause(me: CharacterRow, params: SpeciesRow) -> int:
    worst_wound = max(organ_harm(me, params, HEAD), organ_harm(me, params, CHEST))
    return BURN if overheat_harm(me, params) >= worst_wound else WOUND


@kernel
def update_reserve(me: CharacterRow, params: SpeciesRow) -> None:
    """Low fuel, low brain oxygen, shock and fatigue each take a share of the vigour that the others leave."""
    fuel = min(
        ramp(me.oxygen[MUSCLE], 0.0, params.weak_below_oxygen), ramp(me.glucose[MUSCLE], 0.0, params.weak_below_glucose)
    )
    clarity = ramp(me.oxygen[BRAIN], params.faint_oxygen, params.weak_below_oxygen)
    shock, fatigue = ramp(me.shock, params.weak_from_load, 1.0), ramp(me.fatigue, params.weak_from_load, 1.0)
    me.reserve = 1.0
    for lack in (1.0 - fuel, 1.0 - clarity, shock, fatigue):
        me.reserve *= 1.0 - params.weakness * lack


@kernel
def update_vigour(me: CharacterRow, params: SpeciesRow, was_wounded: bool) -> None:
    goal = me.reserve
    if me.daze > 0.0:
        goal *= 1.0 - params.stun_weakness * ramp(me.daze, params.stun_from_daze, 1.0)
    if me.vigour != goal or was_wounded:
        me.vigour = ease(me.vigour, goal, params.vigour_lag_s)
        update_strength(me, params)


@kernel
def update_strength(me: CharacterRow, params: SpeciesRow) -> None:
    whole_body = 1.0 - (1.0 - params.spent_strength) * (1.0 - me.vigour) if me.conscious else 0.0
    for muscle in range(MUSCLE_COUNT):
        region = MUSCLE_REGION[muscle]
        strength = 0.0 if me.missing[region] else whole_body
        if me.damage[region] > params.weak_from_damage:
            strength *= 1.0 - (1.0 - params.damaged_strength) * ramp(me.damage[region], params.weak_from_damage, 1.0)
        if me.broken_mask & (1 << region):
            strength = min(strength, params.broken_strength)
        me.available[muscle] = strength


@kernel
def _pass_out(me: CharacterRow, params: SpeciesRow, log: LogRow, region: int, cause: int) -> None:
    _go_slack(me, params)
    log_event(log, PASSED_OUT, region, cause, UNNAMED)


@kernel
def _go_slack(me: CharacterRow, params: SpeciesRow) -> None:
    me.conscious, me.vigour, me.pain = 0, 0.0, 0.0
    update_strength(me, params)
