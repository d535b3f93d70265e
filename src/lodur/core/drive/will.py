"""Sets the reflex gains. A character can suppress a reflex up to its resolve times its objective's pull, at a cost."""

from lodur.core.maths.vectors import ease
from lodur.core.model.anatomy import ARM_L, ARM_R, NOWHERE, PART_OF, REGION_COUNT
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import RESOLVE_BROKE
from lodur.core.model.objectives import NO_OBJECTIVE
from lodur.core.reflex.withdrawal import is_withdrawing
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel


@kernel
def update_will(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    part = PART_OF[me.objective_region] if me.objective_region != NOWHERE else NOWHERE
    if _wants(me) and part != NOWHERE and is_withdrawing(me, part):
        _abandon(me, params, log, part)
    elif me.holding_mask & me.withdrawing_mask and me.resisted_s >= params.resisted_least_s:
        _note_drop(me, log)
    set_gains(me, params)
    if not me.frozen:
        _pay_for_resisting(me, params)


@kernel
def set_gains(me: CharacterRow, params: SpeciesRow) -> None:
    part = PART_OF[me.objective_region] if me.objective_region != NOWHERE else NOWHERE
    me.will = me.resolve * me.pull if _wants(me) and me.conscious else 0.0

    # A gain of threshold / (threshold + room) lets a reflex through just when its urge overflows the room.
    threshold = params.withdrawal_threshold
    room = params.will_power * me.will * (1.0 - me.will_spent)
    room_elsewhere = room * params.will_spread
    gain, gain_elsewhere = threshold / (threshold + room), threshold / (threshold + room_elsewhere)
    for region in range(REGION_COUNT):
        is_used = PART_OF[region] == part or me.holding_mask & (1 << PART_OF[region])
        me.withdrawal_gain[region] = gain if is_used else gain_elsewhere
    me.startle_gain = 1.0 - params.will_steadiness * me.will
    me.brace_gain = 1.0 - me.will


@kernel
def _wants(me: CharacterRow) -> bool:
    return bool(me.objective != NO_OBJECTIVE and me.abandoned_serial != me.objective_serial)


@kernel
def _abandon(me: CharacterRow, params: SpeciesRow, log: LogRow, part: int) -> None:
    me.abandoned_serial = me.objective_serial
    if me.resisted_s >= params.resisted_least_s and me.pull > 0.0:
        region = me.withdrawal_region[part]
        log_event(log, RESOLVE_BROKE, region, me.withdrawal_cause[part], me.withdrawal_source[part])


@kernel
def _note_drop(me: CharacterRow, log: LogRow) -> None:
    """It drops what it carries, and keeps its objective."""
    for arm in (ARM_L, ARM_R):
        if me.holding_mask & (1 << arm) and is_withdrawing(me, arm):
            me.resisted_s = 0.0
            log_event(
                log, RESOLVE_BROKE, me.withdrawal_region[arm], me.withdrawal_cause[arm], me.withdrawal_source[arm]
            )


@kernel
def _pay_for_resisting(me: CharacterRow, params: SpeciesRow) -> None:
    threshold = params.withdrawal_threshold
    resisted, nearness, is_urged = 0.0, 0.0, False
    for region in range(REGION_COUNT if me.sensing_mask and me.will > 0.0 else 0):
        urge, gain = me.urge[region], me.withdrawal_gain[region]
        is_urged |= urge > threshold
        if urge > threshold >= urge * gain:
            resisted = max(resisted, urge - threshold)
            nearness = max(nearness, (urge - threshold) / (threshold / gain - threshold))
    me.strain = ease(me.strain, min(nearness, 1.0), params.strain_lag_s)
    if resisted > 0.0:
        me.resisted_s += STEP_S
        cost = resisted * (1.0 + params.will_pain_cost * me.pain) * STEP_S / params.will_endurance_s
        me.will_spent = min(me.will_spent + cost, 1.0)
    else:
        # Will gives way a step before the reflex fires, and that step must not forget the resistance.
        me.resisted_s = me.resisted_s if is_urged else 0.0
        me.will_spent = ease(me.will_spent, 0.0, params.will_recovery_s)
