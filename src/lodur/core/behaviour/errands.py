"""Carries out a `Reach`, a `Take` or a `Drag`: walk up, line up, stoop and grip, and then rise or haul."""

from math import atan2, cos, pi, sin, sqrt

from lodur.core.behaviour.avoidance import room_along
from lodur.core.behaviour.reach import (
    EASY_REACH_M,
    FULL_REACH_M,
    SIDE_TURN_RAD,
    feet_world,
    from_feet,
    heading_world,
    stand_off_m,
    stoop_for,
)
from lodur.core.behaviour.route import say_blocked
from lodur.core.behaviour.stance import can_stand, leg_count
from lodur.core.behaviour.stoop import HAUL_LEAN_M, HAUL_STOOP, LEAN_LAG_S, STOOP_PER_S, WIDEST_HAUL_RAD, lean_against
from lodur.core.maths.frames import centre_world
from lodur.core.maths.vectors import (
    ZERO,
    Vector,
    add,
    add_scaled,
    approach,
    at_most,
    clamp,
    dot,
    ease,
    length,
    load,
    ramp,
    scale,
    store,
    subtract,
    unit,
    wrapped,
)
from lodur.core.model.anatomy import ARM_L, ARM_R, HAND_L, HAND_R, LIMB_ROOT, LIMB_SIDE, NOWHERE, PART_OF, PELVIS
from lodur.core.model.behaviours import DRAG, LINE_UP, REACH, TAKE, USES_HANDS
from lodur.core.model.causes import FIRST_BEHAVIOUR_WORD
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import ARRIVED
from lodur.core.model.grips import APPROACHING, BOTH_ARMS, DONE, HAULING, LINING_UP, NO_ERRAND, REACHING, RISING
from lodur.core.model.objectives import WANT_DRAG, WANT_MOVE, WANT_REACH, WANT_TAKE
from lodur.core.perception.motion import velocity_over_ground
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

LINE_UP_WITHIN_M, LINED_UP_M, LINED_UP_RAD, LINE_UP_SPEED, LINE_UP_PER_S = 0.9, 0.08, 0.2, 0.6, 1.8
LONGEST_LINE_UP_S, LONGEST_REACH_S, LONGEST_UNSEEN_S, MOST_TRIES = 5.0, 4.0, 1.0, 3.0
LOWEST_UNSTOOPED_M, NEAR_ENOUGH_M = 0.75, 0.16
TRAILING_M, PAST_WITHIN_M, STALLED_HAUL_S, SETTING_DOWN_S = 1.45, 0.8, 3.0, 2.0
LYING_BERTH_M = (0.26, 0.55)
SHELF_M, BACKING_S, BACKING_SPEED = 0.35, 2.0, 0.45
TURN_TO_AIM_RAD, TURN_TO_LOOK_RAD, TURNED_RAD = 1.0, 1.9, 0.25
STEERING_GAIN, PASSED_WITHIN_M, GRAVITY = 1.6, 1.6, 9.81


@kernel
def update_errand(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    if me.intent not in (WANT_REACH, WANT_TAKE, WANT_DRAG):
        me.errand = NO_ERRAND
        return
    me.errand_s += STEP_S
    if me.errand_serial != me.intent_serial:
        _begin(me)
    if me.errand == DONE or not me.conscious:
        return
    if me.intent != WANT_REACH and me.errand_mask == me.errand_mask & _lost_arms(me):
        _enter(me, NO_ERRAND)
        _say_blocked(me, log)
        return
    if me.intent == WANT_REACH or not _follow_grip(me, params, log):
        if me.intent != WANT_REACH:
            _watch_thing(me, log)
        if me.has_reach_goal:
            _get_within_reach(me, log)


@kernel
def _lost_arms(me: CharacterRow) -> int:
    return int(me.missing[LIMB_ROOT[ARM_L]] << ARM_L | me.missing[LIMB_ROOT[ARM_R]] << ARM_R)


@kernel
def _begin(me: CharacterRow) -> None:
    # A reach that the game moves in every frame is one errand.
    is_same = me.intent == WANT_REACH and me.errand in (APPROACHING, LINING_UP, REACHING)
    if not is_same:
        _enter(me, NO_ERRAND)
        me.stand_request_serial += 1
    me.errand_serial, me.errand_tries, me.unseen_s, me.has_said_blocked = me.intent_serial, 0.0, 0.0, 0
    me.has_reach_goal = me.intent == WANT_REACH
    me.errand_mask = BOTH_ARMS if me.intent == WANT_DRAG else 1 << PART_OF[me.intent_region]
    store(me.haul_world, load(me.intent_world))


@kernel
def _enter(me: CharacterRow, step: int) -> None:
    me.errand, me.errand_s = step, 0.0


@kernel
def _main_arm(me: CharacterRow) -> int:
    return int(PART_OF[me.intent_region]) if me.intent_region != NOWHERE else ARM_L if me.errand_mask == 1 else ARM_R


@kernel
def held_for_errand(me: CharacterRow) -> int:
    """The mask of the arms that hold what its objective names."""
    mask = 0
    for arm in (ARM_L, ARM_R):
        if me.holding_mask & (1 << arm) and me.held_source[arm] == me.intent_source:
            mask |= 1 << arm
    return mask


@kernel
def _follow_grip(me: CharacterRow, params: SpeciesRow, log: LogRow) -> bool:
    """Returns whether it has hold of the thing."""
    held = held_for_errand(me)
    if me.errand in (RISING, HAULING) and me.releasing_mask & me.errand_mask:
        _enter(me, DONE)
        return True
    if held & me.errand_mask != me.errand_mask:
        if me.errand in (RISING, HAULING):  # it has lost its grip
            _try_again(me, log)
        return False
    if me.errand not in (RISING, HAULING):
        _enter(me, HAULING if me.intent == WANT_DRAG else RISING)
        me.is_past_haul_goal, me.stalled_haul_s, me.setting_down_s = 0, 0.0, 0.0
        store(me.intent_world, load(me.haul_world))
        is_shelved = (
            me.errand == RISING and held == BOTH_ARMS and from_feet(me, ARM_L, load(me.reach_world))[2] > SHELF_M
        )
        me.backing_left_s, me.step_facing_rad = BACKING_S if is_shelved else 0.0, me.facing_rad
    is_fixed = me.held_kg[_main_arm(me)] == 0.0
    if _haul(me, params) if me.errand == HAULING else is_fixed or (me.stoop == 0.0 and _back_off(me)):
        cause = FIRST_BEHAVIOUR_WORD + (DRAG if me.errand == HAULING else TAKE)
        me.arrived = 1
        _enter(me, DONE)
        log_event(log, ARRIVED, me.intent_region, cause, me.intent_source)
    return True


@kernel
def _back_off(me: CharacterRow) -> bool:
    """Backs away from the shelf that it took a load from. Returns whether it has finished."""
    has_room = can_stand(me) and room_along(me, me.facing_rad + pi) > 0.7 * me.size
    me.backing_left_s = max(me.backing_left_s - STEP_S, 0.0) if has_room else 0.0
    _step_backward(me, BACKING_SPEED)
    return bool(me.backing_left_s == 0.0)


@kernel
def _step_backward(me: CharacterRow, speed: float) -> None:
    me.step_velocity_world[0] = -speed * cos(me.step_facing_rad)
    me.step_velocity_world[1] = -speed * sin(me.step_facing_rad)


@kernel
def _watch_thing(me: CharacterRow, log: LogRow) -> None:
    mask, total, count = 0, ZERO, 0.0
    for arm in (ARM_L, ARM_R):
        if me.handhold_mask & (1 << arm) and me.handhold_source[arm] == me.intent_source:
            mask, total, count = mask | 1 << arm, add(total, load(me.handhold_world[arm])), count + 1.0
    me.unseen_s = 0.0 if mask else me.unseen_s + STEP_S
    if mask:
        me.errand_mask, me.has_reach_goal = mask, 1
        store(me.reach_world, scale(total, 1.0 / count))
    elif me.unseen_s > LONGEST_UNSEEN_S and me.fall_s == 0.0:
        me.has_reach_goal = 0
        _enter(me, NO_ERRAND)
        _say_blocked(me, log)


@kernel
def _say_blocked(me: CharacterRow, log: LogRow) -> None:
    behaviour = REACH if me.intent == WANT_REACH else TAKE if me.intent == WANT_TAKE else DRAG
    say_blocked(me, log, FIRST_BEHAVIOUR_WORD + behaviour)


@kernel
def _try_again(me: CharacterRow, log: LogRow) -> None:
    me.errand_tries += 1.0
    me.stand_request_serial += 1
    _enter(me, APPROACHING)
    if me.errand_tries >= MOST_TRIES:
        _say_blocked(me, log)


@kernel
def _get_within_reach(me: CharacterRow, log: LogRow) -> None:
    arm, goal_world = _main_arm(me), load(me.reach_world)
    arm_gap_m = length(subtract(goal_world, load(me.position_world[LIMB_ROOT[arm]]))) / me.size
    if not (me.has_body and me.has_been_supported) or me.is_hung or me.missing[LIMB_ROOT[arm]]:
        me.errand = REACHING
        return
    if not can_stand(me):
        if me.fall_s == 0.0 and me.rising_s == 0.0:
            is_near = arm_gap_m < (FULL_REACH_M if me.errand in (NO_ERRAND, REACHING) else EASY_REACH_M)
            me.errand = REACHING if is_near else APPROACHING
        store(me.intent_world, goal_world)
        return
    ahead_m, outward_m, height_m = from_feet(me, arm, goal_world)
    outward_m = outward_m if me.errand_mask != BOTH_ARMS else 0.1 + abs(outward_m)
    gap_m = stoop_for(ahead_m, outward_m, height_m)[1] if leg_count(me) == 2 else arm_gap_m
    me.intent_crawling = leg_count(me) < 2 and height_m < LOWEST_UNSTOOPED_M
    is_ahead = ahead_m > 0.15 + 0.6 * max(0.1 - outward_m, outward_m - 0.35, 0.0)
    is_handy = me.intent == WANT_REACH and me.stoop == 0.0 and arm_gap_m < FULL_REACH_M
    stand_world = _stand_world(me, goal_world, height_m)
    x, y, z = subtract(stand_world, feet_world(me))
    off_m = sqrt(x * x + y * y) / me.size
    is_below = off_m < 2.0 and abs(z) >= 0.45 * me.size and me.way_left_m < 0.5  # a spot that it cannot get onto
    store(me.intent_world, stand_world)

    if me.errand == NO_ERRAND:
        is_placed = is_ahead and gap_m < (FULL_REACH_M if me.intent == WANT_REACH else EASY_REACH_M)
        _enter(me, REACHING if is_handy or (is_placed and me.errand_mask != BOTH_ARMS) else APPROACHING)
    within_m = LINE_UP_WITHIN_M * (1.8 if _is_by_lying(me) else 1.0)
    if me.errand == APPROACHING and off_m < within_m and abs(z) < 0.45 * me.size:
        _enter(me, LINING_UP)
    elif me.errand == APPROACHING and is_below and me.errand_s > LONGEST_LINE_UP_S:
        _try_again(me, log)
    if me.errand == LINING_UP:
        turn_rad = _line_up(me, arm, stand_world, goal_world)
        slack = 1.0 + me.errand_s * (0.8 if is_ahead and gap_m < EASY_REACH_M + 0.07 else 0.2)
        is_lined_up = off_m < LINED_UP_M * slack and abs(turn_rad) < LINED_UP_RAD * min(slack, 2.0)
        if off_m > 2.0 * LINE_UP_WITHIN_M:
            _enter(me, APPROACHING)
        elif (is_lined_up and length(velocity_over_ground(me)) < 0.4) or me.errand_s > LONGEST_LINE_UP_S:
            _enter(me, REACHING)
    elif me.errand == REACHING and not is_handy:
        # Something may be in the way of the last few centimetres, and another try would do no better.
        off_goal_m = length(subtract(goal_world, centre_world(me, LIMB_ROOT[arm] + 2)))
        is_reached = me.intent == WANT_REACH and (me.arrived or off_goal_m < NEAR_ENOUGH_M * me.size)
        is_lost = (gap_m > FULL_REACH_M + 0.1 or ahead_m < 0.05) and (off_m > 0.3 or me.errand_tries < MOST_TRIES)
        is_slow = me.errand_s > LONGEST_REACH_S and not is_reached and me.errand_tries < MOST_TRIES
        if is_slow or (is_lost and me.errand_s > 0.5 and off_goal_m > NEAR_ENOUGH_M * me.size):
            _try_again(me, log)


@kernel
def _stand_world(me: CharacterRow, goal_world: Vector, height_m: float) -> Vector:
    """The spot that the host has found, or else the one on the straight way there."""
    if me.stand_serial == me.stand_request_serial:
        return load(me.stand_world)
    feet = feet_world(me)
    x, y, _ = subtract(goal_world, feet)
    x, y, _ = add_scaled(goal_world, unit((x, y, 0.0)), -stand_off_m(height_m) * me.size)
    return x, y, feet[2]


@kernel
def _line_up(me: CharacterRow, arm: int, stand_world: Vector, goal_world: Vector) -> float:
    """Asks the feet for the last steps, and returns how far it has still to turn."""
    here = scale(add(feet_world(me), load(me.position_world[PELVIS])), 0.5)
    x, y, _ = subtract(stand_world, here)
    x, y, _ = _round_lying(me, at_most((LINE_UP_PER_S * x, LINE_UP_PER_S * y, 0.0), LINE_UP_SPEED))
    me.step_velocity_world[0], me.step_velocity_world[1] = x, y
    x, y, _ = subtract(goal_world, scale(add(here, stand_world), 0.5))
    me.step_facing_rad = atan2(y, x) - (0.0 if me.errand_mask == BOTH_ARMS else LIMB_SIDE[arm] * SIDE_TURN_RAD)
    return wrapped(me.step_facing_rad - me.facing_rad)


@kernel
def _is_by_lying(me: CharacterRow) -> bool:
    x, y, gap_m = load(me.from_lying_world)
    return bool((x != 0.0 or y != 0.0) and gap_m < LYING_BERTH_M[1] * me.size)


@kernel
def _round_lying(me: CharacterRow, velocity: Vector) -> Vector:
    """Turns what would take it onto a body on the ground into a step along that."""
    if not _is_by_lying(me):
        return velocity
    x, y, gap_m = load(me.from_lying_world)
    inward = max(-dot(velocity, (x, y, 0.0)), 0.0) * (1.0 - ramp(gap_m / me.size, LYING_BERTH_M[0], LYING_BERTH_M[1]))
    side = 1.0 if dot(velocity, (-y, x, 0.0)) >= 0.0 else -1.0
    sliding = side * inward * ramp(length(velocity), 0.3, LINE_UP_SPEED)
    outward = inward + 0.3 * (1.0 - ramp(gap_m / me.size, 0.1, LYING_BERTH_M[0]))
    return at_most(add(velocity, (outward * x - sliding * y, outward * y + sliding * x, 0.0)), LINE_UP_SPEED)


@kernel
def _haul(me: CharacterRow, params: SpeciesRow) -> bool:
    """Backs along its route with the load ahead, and on past the goal until the load lies there. True at the end."""
    here, hands = load(me.position_world[PELVIS]), scale(add(centre_world(me, HAND_L), centre_world(me, HAND_R)), 0.5)
    is_shown = me.stand_serial == me.stand_request_serial and me.errand_s > 0.1
    x, y, _ = subtract(load(me.stand_target_world) if is_shown else add_scaled(hands, heading_world(me), 0.2), here)
    load_rad = atan2(y, x)
    x, y, _ = subtract(load(me.haul_world), here)
    me.is_past_haul_goal |= x * x + y * y < (PAST_WITHIN_M * me.size) ** 2 or (me.is_halted and me.errand_s > 0.5)
    trailing_m = x * cos(load_rad) + y * sin(load_rad)
    me.is_past_haul_goal |= trailing_m > 0.0 and x * x + y * y < PASSED_WITHIN_M**2 and me.errand_s > 3.0
    x, y, _ = subtract(here, load(me.way_world if me.errand_s > 0.0 else me.haul_world))
    turn_rad = 0.0 if me.is_past_haul_goal else wrapped(atan2(y, x) - load_rad)
    me.haul_steer_rad = clamp(STEERING_GAIN * turn_rad, -WIDEST_HAUL_RAD, WIDEST_HAUL_RAD)
    me.step_facing_rad = load_rad + me.haul_steer_rad
    _step_backward(me, params.haul_speed)
    is_stalled = me.chosen == DRAG and dot(velocity_over_ground(me), heading_world(me)) > -0.1
    me.stalled_haul_s = max(me.stalled_haul_s + (STEP_S if is_stalled else -STEP_S), 0.0)
    is_cornered = room_along(me, me.step_facing_rad + pi) < 0.6 * me.size
    if is_cornered:
        me.step_velocity_world[0] = me.step_velocity_world[1] = 0.0
    if me.is_halted and me.is_past_haul_goal and me.way_left_m < length(subtract(load(me.haul_world), here)) - 2.0:
        _enter(me, DONE)  # the route has said `blocked`
        return False
    is_over = trailing_m > TRAILING_M * me.size or is_cornered or me.stalled_haul_s > STALLED_HAUL_S
    if me.setting_down_s > 0.0 or (me.is_past_haul_goal and is_over):
        me.setting_down_s += STEP_S
    return bool(me.setting_down_s > SETTING_DOWN_S)


@kernel
def score_errand(me: CharacterRow, pursuit: float) -> bool:
    """Scores all but the walk there. Returns whether it has."""
    is_backing = me.errand == RISING and me.stoop == 0.0 and me.backing_left_s > 0.0
    if (me.errand == LINING_UP or is_backing) and can_stand(me):
        me.score[LINE_UP] = pursuit
    elif me.errand == HAULING and can_stand(me):
        me.score[DRAG] = pursuit
    elif me.intent == WANT_REACH and (me.errand != APPROACHING or me.is_halted):
        me.score[REACH] = pursuit
    elif me.errand in (REACHING, RISING) or (me.errand == DONE and me.stoop > 0.0 and held_for_errand(me)):
        me.score[TAKE] = pursuit
    else:
        return False
    return True


@kernel
def score_turning(me: CharacterRow, params: SpeciesRow) -> None:
    """It turns on the spot to what it cannot twist far enough to aim or look at."""
    is_free = me.errand in (NO_ERRAND, DONE) and not (
        me.is_animated or (me.intent == WANT_MOVE and me.has_intent_facing)
    )
    if not (is_free and can_stand(me) and me.has_body and (me.aiming_mask or me.has_look)):
        me.is_turning = 0
        return
    point_world = load(me.aim_world[me.aiming_mask >> 1]) if me.aiming_mask else load(me.look_world)
    x, y, _ = subtract(point_world, load(me.position_world[PELVIS]))
    widest_rad = TURNED_RAD if me.is_turning else TURN_TO_AIM_RAD if me.aiming_mask else TURN_TO_LOOK_RAD
    me.is_turning = abs(wrapped(atan2(y, x) - me.facing_rad)) > widest_rad and x * x + y * y > 0.25
    if me.is_turning:
        me.score[LINE_UP] = params.rest_score + params.look_score + 2.0 * params.hysteresis
        me.step_velocity_world[0], me.step_velocity_world[1], me.step_facing_rad = 0.0, 0.0, atan2(y, x)


@kernel
def advance_stoop(me: CharacterRow) -> None:
    """Stoops as far as the hand needs, and leans against what the hands bear."""
    wanted, is_able = 0.0, can_stand(me) and leg_count(me) == 2 and me.fall_s == 0.0 and me.has_body
    is_fixed = me.errand == DONE and held_for_errand(me) != 0 and me.held_kg[_main_arm(me)] == 0.0
    if is_able and me.chosen == DRAG:
        wanted = HAUL_STOOP + 0.35 * (me.setting_down_s > SETTING_DOWN_S / 2)
    elif is_able and USES_HANDS[me.chosen] and (me.errand == REACHING or is_fixed) and me.has_been_supported:
        wanted = _stoop_to_reach(me) if me.stepping == 0.0 else 0.0
    else:
        me.stoop_trim = 0.0
    rate = STOOP_PER_S * (1.0 - 1.5 * min(me.load_share, 0.25)) if is_able else 4.0
    me.stoop = approach(me.stoop, wanted, STEP_S * rate * clamp(0.25 + 6.0 * abs(wanted - me.stoop), 0.0, 1.0))
    force = scale(add(load(me.grip_force_world[0]), load(me.grip_force_world[1])), 1.0 / (me.mass_kg * GRAVITY))
    lean_m = lean_against(dot(force, heading_world(me)), -force[2]) if is_able and me.lifting > 0.0 else 0.0
    lean_m = 0.0 if me.chosen != DRAG and me.stoop == 0.0 else lean_m + HAUL_LEAN_M * me.stepping
    me.lean_m = ease(me.lean_m, lean_m, LEAN_LAG_S)


@kernel
def is_leaning_on(me: CharacterRow, arm: int) -> bool:
    """Whether a stoop has brought its hand against what it reaches for. More force would only push it off its feet."""
    hand = LIMB_ROOT[arm] + 2
    if not (me.intent == WANT_REACH and me.stoop > 0.0 and me.touch_quiet_s[hand] > 0.0):
        return False
    return bool(length(subtract(load(me.reach_world), centre_world(me, hand))) < 1.5 * NEAR_ENOUGH_M * me.size)


@kernel
def _stoop_to_reach(me: CharacterRow) -> float:
    arm = _main_arm(me)
    goal_world = load(me.reach_world) if me.intent == WANT_REACH else load(me.handhold_world[arm])
    from_shoulder = scale(subtract(goal_world, load(me.position_world[LIMB_ROOT[arm]])), 1.0 / me.size)
    if me.stoop == 0.0 and length(from_shoulder) < (FULL_REACH_M if me.intent == WANT_REACH else EASY_REACH_M):
        return 0.0
    if is_leaning_on(me, arm):
        return float(me.stoop)
    ahead_m, outward_m, height_m = from_feet(me, arm, goal_world)
    depth, gap_m = stoop_for(ahead_m, outward_m, height_m)
    if gap_m > FULL_REACH_M + 0.3:
        return 0.0
    # A body follows the posture only roughly, so what the arm still lacks deepens it.
    if abs(me.stoop - min(depth + me.stoop_trim, 1.0)) < 0.1 and from_shoulder[2] < -0.2:
        me.stoop_trim = clamp(me.stoop_trim + 3.0 * (length(from_shoulder) - EASY_REACH_M - 0.03) * STEP_S, 0.0, 0.4)
    return float(min(depth + me.stoop_trim, 1.0))
