"""Fainting, waking and dying, and the strength that is left in between."""

from lodur.core.drive.blood import flow, fullness_of_beat
from lodur.core.drive.names import BASELINE, BRAIN, LUNG, MUSCLE
from lodur.core.drive.wounds import organ_harm
from lodur.core.maths.vectors import ease, ramp
from lodur.core.model.anatomy import CHEST, HEAD, MUSCLE_COUNT, MUSCLE_REGION, NOWHERE
from lodur.core.model.causes import BLOOD_LOSS, HEAD_BLOW, RECOVERY, STARVATION, SUFFOCATION, UNNAMED, WOUND
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import DIED, PASSED_OUT, WOKE
from lodur.core.state.event_log import log_event
from lodur.jit import Record, kernel


@kernel
def update_consciousness(me: Record, traits: Record, log: Record) -> None:
    oxygen, glucose = me.oxygen[BRAIN], me.glucose[BRAIN]
    if not me.conscious:
        # The margin stops at the baseline, or no level would ever be enough.
        has_oxygen = oxygen >= min(traits.faint_oxygen * traits.wake_margin, BASELINE)
        has_glucose = glucose >= min(traits.faint_glucose * traits.wake_margin, BASELINE)
        has_pressure = me.blood_pressure >= traits.faint_pressure
        if has_oxygen and has_glucose and has_pressure and me.daze <= traits.stun_from_daze:
            wake(me, log)
    elif me.daze >= 1.0:
        _pass_out(me, traits, log, HEAD, HEAD_BLOW)
    elif oxygen < traits.faint_oxygen:
        _pass_out(me, traits, log, NOWHERE, what_fails(me, traits))
    elif me.blood_pressure < traits.faint_pressure:
        _pass_out(me, traits, log, NOWHERE, BLOOD_LOSS)
    elif glucose < traits.faint_glucose:
        _pass_out(me, traits, log, NOWHERE, STARVATION)
    if me.daze > 0.0:
        me.daze = max(me.daze - STEP_S / traits.daze_fade_s, 0.0)


@kernel
def wake(me: Record, log: Record) -> None:
    me.conscious = 1
    log_event(log, WOKE, NOWHERE, RECOVERY, UNNAMED)


@kernel
def die(me: Record, traits: Record, log: Record, cause: int) -> None:
    me.alive, me.death_cause = 0, cause
    me.blood_pressure = me.breathlessness = me.exertion = me.token_debt = me.adrenaline = me.daze = 0.0
    me.worst_region = NOWHERE
    me.region_pain[:] = 0.0
    me.activity[:] = 0.0
    _go_limp(me, traits)
    flow(me, traits, 0.0)
    log_event(log, DIED, NOWHERE, cause, UNNAMED)


@kernel
def what_fails(me: Record, traits: Record) -> int:
    """Why oxygen does not reach the brain: the weakest link between it and the air."""
    air = min(me.oxygen[LUNG] / BASELINE, 1.0)
    blood = fullness_of_beat(me, traits)
    organs = (1.0 - organ_harm(me, traits, HEAD)) * (1.0 - organ_harm(me, traits, CHEST))
    if organs < 1.0 and organs <= min(air, blood):
        return WOUND
    return BLOOD_LOSS if blood < air else SUFFOCATION


@kernel
def weigh_reserve(me: Record, traits: Record) -> None:
    """Each lack takes its share of what the others leave."""
    fuel = min(
        ramp(me.oxygen[MUSCLE], 0.0, traits.weak_below_oxygen), ramp(me.glucose[MUSCLE], 0.0, traits.weak_below_glucose)
    )
    clarity = ramp(me.oxygen[BRAIN], traits.faint_oxygen, traits.weak_below_oxygen)
    shock, fatigue = ramp(me.shock, traits.weak_from_load, 1.0), ramp(me.fatigue, traits.weak_from_load, 1.0)
    me.reserve = 1.0
    for lack in (1.0 - fuel, 1.0 - clarity, shock, fatigue):
        me.reserve *= 1.0 - traits.weakness * lack


@kernel
def update_vigour(me: Record, traits: Record, was_wounded: bool) -> None:
    goal = me.reserve
    if me.daze > 0.0:
        goal *= 1.0 - traits.stun_weakness * ramp(me.daze, traits.stun_from_daze, 1.0)
    if me.vigour != goal or was_wounded:
        me.vigour = ease(me.vigour, goal, traits.vigour_lag_s)
        share_strength(me, traits)


@kernel
def share_strength(me: Record, traits: Record) -> None:
    whole_body = 1.0 - (1.0 - traits.spent_strength) * (1.0 - me.vigour) if me.conscious else 0.0
    for muscle in range(MUSCLE_COUNT):
        region = MUSCLE_REGION[muscle]
        strength = 0.0 if me.missing[region] else whole_body
        if me.damage[region] > traits.weak_from_damage:
            strength *= 1.0 - (1.0 - traits.damaged_strength) * ramp(me.damage[region], traits.weak_from_damage, 1.0)
        me.available[muscle] = strength


@kernel
def _pass_out(me: Record, traits: Record, log: Record, region: int, cause: int) -> None:
    _go_limp(me, traits)
    log_event(log, PASSED_OUT, region, cause, UNNAMED)


@kernel
def _go_limp(me: Record, traits: Record) -> None:
    me.conscious, me.vigour, me.pain = 0, 0.0, 0.0
    share_strength(me, traits)
