"""Throwing up the arms at something that is about to hit."""

from math import atan2

from lodur.core.maths.frames import direction_in_region
from lodur.core.maths.vectors import approach, clamp, load
from lodur.core.model.anatomy import PELVIS
from lodur.core.model.causes import NEAR
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import BRACE
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel


@kernel
def brace(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    if not me.conscious:
        me.brace_wait_s = me.brace_left_s = 0.0
    elif me.brace_wait_s > 0.0:
        me.brace_wait_s -= STEP_S
        if me.brace_wait_s <= 0.0:
            me.brace_left_s = params.brace_hold_s
            log_event(log, BRACE, me.looming_region, NEAR, me.looming_source)
    elif me.looming and me.brace_left_s > 0.0:
        me.brace_left_s = params.brace_hold_s
    elif me.looming:
        me.brace_wait_s = max(params.brace_delay_s, STEP_S)
        x, y, _ = direction_in_region(me, PELVIS, load(me.looming_toward_world))
        me.brace_yaw_rad = clamp(atan2(y, abs(x)), -params.brace_turn_rad, params.brace_turn_rad)

    if me.brace_left_s > 0.0:
        me.brace_left_s -= STEP_S
        me.brace_weight = approach(me.brace_weight, 1.0, STEP_S / params.brace_rise_s)
    elif me.brace_weight > 0.0:
        me.brace_weight = approach(me.brace_weight, 0.0, STEP_S / params.reflex_release_s)
