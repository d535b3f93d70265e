"""Putting the hands out to whatever is near, when the feet are losing the ground."""

from lodur.core.model.anatomy import FOOT_L, FOOT_R
from lodur.core.model.clock import STEP_S
from lodur.core.model.ground import FIRST_SAMPLE_M, SAMPLE_SPACING_M, SAMPLES_PER_LANE
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

HOLD_ON_S, LEAN_ON_S, AIRBORNE_S, DROP_M = 1.2, 0.4, 0.25, 0.8
_UNDER_PELVIS = round(-FIRST_SAMPLE_M / SAMPLE_SPACING_M)


@kernel
def is_unsteady(me: CharacterRow) -> bool:
    if not me.conscious:
        return False
    if me.unbalance > 0.0 or me.fall_s > 0.0 or me.airborne_s > AIRBORNE_S or me.hanging_s + me.toppling_s > 0.0:
        return True
    if not (me.has_ground and me.upright and me.support):
        return False
    under = max(me.ground_heights[_UNDER_PELVIS], me.ground_heights[SAMPLES_PER_LANE + _UNDER_PELVIS])
    return bool(under < min(me.position_world[FOOT_L, 2], me.position_world[FOOT_R, 2]) - DROP_M * me.size)


@kernel
def grasp(me: CharacterRow, params: SpeciesRow) -> None:
    is_offered = me.handhold_mask != 0 and me.handhold_kg == 0.0 and is_unsteady(me)
    if is_offered and me.grasp_left_s == 0.0 and me.grasp_wait_s < params.grasp_delay_s:
        me.grasp_wait_s += STEP_S
    elif is_offered:
        me.grasp_left_s = LEAN_ON_S if me.is_handhold_flat else HOLD_ON_S
        me.grasping_mask |= me.handhold_mask
    else:
        me.grasp_wait_s, me.grasp_left_s = 0.0, max(me.grasp_left_s - STEP_S, 0.0) if me.conscious else 0.0
        if me.grasp_left_s == 0.0:
            me.grasping_mask = 0
