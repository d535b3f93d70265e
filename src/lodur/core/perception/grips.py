"""Notices what the hands take hold of and lose, and tells the contacts that holding leads it to expect."""

from lodur.core.model.anatomy import ARM_L, ARM_R, LIMB_ROOT, PART_OF
from lodur.core.model.causes import SLIP, UNNAMED
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import GRIPPED, RELEASED
from lodur.core.model.grips import DONE, LINING_UP
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow
from lodur.jit import kernel

EXPECTED_S = 0.3  # shorter than a fall from the hand to the foot


@kernel
def notice_grips(me: CharacterRow, log: LogRow) -> None:
    for arm in (ARM_L, ARM_R):
        bit, hand = 1 << arm, LIMB_ROOT[arm] + 2
        is_held, was_held = me.holding_mask & bit != 0, me.noticed_holding_mask & bit != 0
        if was_held and not (is_held and me.held_source[arm] == me.noticed_source[arm]):
            cause = me.withdrawal_cause[arm] if me.withdrawal_left_s[arm] > 0.0 else UNNAMED
            log_event(
                log, RELEASED, hand, SLIP if me.grip[arm] > 0.0 and not is_held else cause, me.noticed_source[arm]
            )
            me.noticed_holding_mask, was_held = me.noticed_holding_mask & ~bit, False
        if is_held and not was_held:
            me.noticed_holding_mask, me.noticed_source[arm] = me.noticed_holding_mask | bit, me.held_source[arm]
            log_event(log, GRIPPED, hand, UNNAMED, me.held_source[arm])
        me.expected_s[arm] = EXPECTED_S if is_held else max(me.expected_s[arm] - STEP_S, 0.0)
        if me.expected_s[arm] == 0.0:
            me.expecting_mask &= ~bit


@kernel
def is_expected(me: CharacterRow, region: int, source: int) -> bool:
    """A loose thing that it holds or is taking may touch it anywhere, and a fixed one only on the arm that reaches."""
    part, is_taking = PART_OF[region], LINING_UP <= me.errand < DONE and source == me.intent_source != UNNAMED
    if is_taking and (me.handhold_kg > 0.0 or me.errand_mask & (1 << part)):
        return True
    for arm in (ARM_L, ARM_R):
        is_its = me.expecting_mask & (1 << arm) and source == me.held_source[arm]
        if is_its and (part == arm or (me.held_kg[arm] > 0.0 and source != UNNAMED)):
            return True
    return bool(me.grasping_mask & (1 << part))
