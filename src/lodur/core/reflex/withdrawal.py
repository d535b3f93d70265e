"""Pulling a part away from what hurts it."""

from lodur.core.maths.frames import (
    centre_world,
    direction_in_limb,
    direction_in_region,
    direction_in_world,
    point_in_limb,
)
from lodur.core.maths.ik import solve_limb
from lodur.core.maths.vectors import (
    FORWARD,
    TINY,
    UP,
    Vector,
    add,
    add_scaled,
    approach,
    dot,
    load,
    scale,
    store,
    subtract,
    unit,
)
from lodur.core.model.anatomy import (
    CHEST,
    CHEST_BEND,
    CHEST_LEAN,
    HEAD_PART,
    IS_ARM,
    IS_LEG,
    IS_LIMB,
    LIMB_ROOT,
    NECK_BEND,
    NECK_LEAN,
    NERVE_PATH_M,
    PART_COUNT,
    PART_OF,
    REGION_COUNT,
    WAIST_BEND,
    WAIST_LEAN,
)
from lodur.core.model.causes import is_thermal
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import WITHDRAWAL
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

# In limb space: where a snatched hand or foot is drawn to, and the nearest that a hand comes.
HAND_HOME = (0.2, 0.03, -0.08)
FOOT_HOME = (0.15, 0.03, -0.4)
CLEAR_OF_TRUNK_M = 0.18


@kernel
def withdraw(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    if me.withdrawing_mask:
        for part in range(PART_COUNT):
            if me.withdrawing_mask & (1 << part):
                _advance(me, params, log, part)
    if me.sensing_mask and me.conscious:
        for region in range(REGION_COUNT):
            if me.urge[region] * me.withdrawal_gain[region] > params.withdrawal_threshold:
                _trigger(me, params, region)


@kernel
def is_withdrawing(me: CharacterRow, part: int) -> bool:
    return bool(me.withdrawal_wait_s[part] > 0.0 or me.withdrawal_left_s[part] > 0.0)


@kernel
def _trigger(me: CharacterRow, params: SpeciesRow, region: int) -> None:
    part = PART_OF[region]
    if is_withdrawing(me, part):
        return
    me.withdrawing_mask |= 1 << part
    travel_s = NERVE_PATH_M[region] * me.size / params.nerve_speed
    me.withdrawal_wait_s[part] = params.withdrawal_delay_s + travel_s
    me.withdrawal_region[part] = region
    me.withdrawal_cause[part], me.withdrawal_source[part] = me.urge_cause[region], me.urge_source[region]
    store(me.withdrawal_toward_world[part], load(me.urge_toward_world[region]))


@kernel
def _advance(me: CharacterRow, params: SpeciesRow, log: LogRow, part: int) -> None:
    region = me.withdrawal_region[part]
    if not me.conscious or me.missing[region]:
        me.withdrawal_wait_s[part] = me.withdrawal_left_s[part] = 0.0
    if me.withdrawal_wait_s[part] > 0.0:
        me.withdrawal_wait_s[part] -= STEP_S
        if me.withdrawal_wait_s[part] <= 0.0:
            me.withdrawal_left_s[part] = params.withdrawal_hold_s
            _aim(me, params, part, scale(load(me.withdrawal_toward_world[part]), -1.0))
            log_event(log, WITHDRAWAL, region, me.withdrawal_cause[part], me.withdrawal_source[part])
    if me.withdrawal_left_s[part] > 0.0:
        me.withdrawal_left_s[part] -= STEP_S
        goal = params.support_withdrawal if _is_needed(me, part, region) else 1.0
        me.withdrawal_weight[part] = approach(me.withdrawal_weight[part], goal, STEP_S / params.withdrawal_rise_s)
    elif me.withdrawal_wait_s[part] <= 0.0:
        me.withdrawal_weight[part] = approach(me.withdrawal_weight[part], 0.0, STEP_S / params.reflex_release_s)
        if me.withdrawal_weight[part] == 0.0:
            me.withdrawing_mask &= ~(1 << part)


@kernel
def _is_needed(me: CharacterRow, part: int, region: int) -> bool:
    """Support wins: a leg that is stood on stays down, and an arm that breaks a fall or hangs stays out."""
    if not IS_ARM[part]:
        return bool(IS_LEG[part] and (me.upright or me.descent_s > 0.0))
    if me.grasping_mask & (1 << part):
        return region != LIMB_ROOT[part] + 2 or not is_thermal(me.withdrawal_cause[part])
    return bool(me.descent_s > 0.0 and region != LIMB_ROOT[part] + 2)


@kernel
def _aim(me: CharacterRow, params: SpeciesRow, part: int, away_world: Vector) -> None:
    if IS_LIMB[part]:
        _aim_limb(me, params, part, direction_in_limb(me, part, away_world))
        return
    x, y, _ = direction_in_region(me, CHEST, away_world)
    x, y, _ = unit((x, y, 0.0)) if abs(x) + abs(y) > TINY else FORWARD
    if part == HEAD_PART:
        me.withdrawal_rad[NECK_BEND] = x * params.withdrawal_neck_rad
        me.withdrawal_rad[NECK_LEAN] = y * params.withdrawal_neck_rad
    else:
        me.withdrawal_rad[WAIST_BEND] = me.withdrawal_rad[CHEST_BEND] = x * params.withdrawal_spine_rad
        me.withdrawal_rad[WAIST_LEAN] = me.withdrawal_rad[CHEST_LEAN] = y * params.withdrawal_spine_rad


@kernel
def _aim_limb(me: CharacterRow, params: SpeciesRow, limb: int, away: Vector) -> None:
    is_leg = IS_LEG[limb]
    tip = LIMB_ROOT[limb] + 2
    start = point_in_limb(me, limb, load(me.position_world[tip]) if is_leg else centre_world(me, tip))
    inward = scale(unit(subtract(FOOT_HOME if is_leg else HAND_HOME, start)), params.withdrawal_inward)
    if dot(away, away) == 0.0:
        # With no side to flee, it comes out the way it went in: along the forearm or the shin.
        away = direction_in_limb(me, limb, direction_in_world(me, tip - 1, UP))
        inward = scale(inward, 0.5)
    # The pull toward the body may slide along the hurt, but never lead into it.
    inward = add_scaled(inward, away, -min(dot(inward, away), 0.0))
    x, y, z = add_scaled(start, unit(add(away, inward)), params.withdrawal_m)
    if not is_leg and y < 0.0 and start[0] > 0.0:
        x = max(x, CLEAR_OF_TRUNK_M)
    solve_limb(me.withdrawal_rad, limb, (x, y, z), params.withdrawal_flare)
