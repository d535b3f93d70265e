"""Asks the host for a route, follows its waypoints, weighs its danger against will, and says when there is no way."""

from math import sqrt

from lodur.core.maths.vectors import Vector, add_scaled, dot, length, load, ramp, store, subtract, unit
from lodur.core.model.anatomy import FOOT_L, FOOT_R, NOWHERE, PELVIS
from lodur.core.model.behaviours import COWER, CRAWL, FLEE, IS_PURSUING, ROLL_OVER
from lodur.core.model.causes import GO_TO, HEAT, UNNAMED
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import BLOCKED
from lodur.core.model.grips import APPROACHING, HAULING
from lodur.core.model.objectives import WANT_GO_TO
from lodur.core.model.parameters import Parameter
from lodur.core.model.surroundings import (
    AWAY_FROM_POINT,
    CRAWLING,
    FOUND,
    HOPPING,
    NO_DESTINATION,
    NO_ROUTE,
    NO_WAY,
    ON_FOOT,
    OPEN,
    PARTIAL,
    TO_POINT,
)
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

STATE = [
    # What it asks of the host
    ("destination", "i8"),
    ("destination_world", "f8", (3,)),
    ("travel_mode", "i8"),
    ("request_serial", "i8"),
    ("usable_serial", "i8"),  # the route for an earlier request leads somewhere else
    ("current_serial", "i8"),  # and the route for one earlier than this ends a little way off
    ("routed_intent_serial", "i8"),
    ("requested_s", "f8"),  # since the last request
    # How it follows the answer
    ("followed_serial", "i8"),
    ("is_routed", "i8"),
    ("next_waypoint", "i8"),
    ("way_world", "f8", (3,)),  # the point that it steers for
    ("way_left_m", "f8"),
    ("corner_speed", "f8"),  # from which it can slow for the next corner
    ("danger_ahead", "f8"),  # 0..1, the will that the route takes
    ("is_daring", "i8"),  # it has that will
    ("is_halted", "i8"),  # at the end of as much of the way as it can take
    ("has_said_blocked", "i8"),
    ("nearest_m", "f8"),  # the least of `way_left_m` so far
    ("stalled_s", "f8"),  # since that last fell, or it went far
    ("stalled_world", "f8", (3,)),
]
PARAMETERS = [
    Parameter("caution", 0.7, 0, 10, "Will that it takes to cross the worst heat when there is no way round"),
    Parameter("stalled_after_s", 20.0, 1, 3600, "Time with no headway after which it says that it is blocked"),
]
SAME_DESTINATION_M, OFF_ROUTE_M, REPLAN_AFTER_S, HORIZON_M = 1.5, 1.2, 1.0, 3.0
REACHED_M, HALTED_M, HEADWAY_M = 0.3, 0.35, 0.3
OTHER_ROUTE_M, WENT_FAR_M = 3.0, 3.0
OCCUPIED_M, BESIDE_M = 0.45, 1.35
LOOK_AHEAD_M, LOOK_AHEAD_S = 0.45, 0.3
CORNER_SPEED, CORNER_BRAKING, UNLIMITED = 0.65, 1.1, 10.0


@kernel
def update_route(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    _request(me)
    store(me.way_world, load(me.intent_world))
    me.is_routed, me.corner_speed, me.danger_ahead = 0, UNLIMITED, 0.0
    if me.destination == NO_DESTINATION:
        me.is_halted = 0
        return
    is_usable = has_game_route(me) or (me.route_request_serial >= me.usable_serial and me.route_objective_serial == 0)
    if is_usable and me.route_status != NO_ROUTE and me.waypoint_count > 1:
        _follow(me, params, log)
    else:
        me.is_halted, me.way_left_m = 0, _level_m(load(me.intent_world), load(me.position_world[PELVIS]))
    if me.destination == TO_POINT and me.has_body:
        _watch_headway(me, params, log)


@kernel
def has_game_route(me: CharacterRow) -> bool:
    return bool(me.destination == TO_POINT and me.route_objective_serial == me.intent_serial)


@kernel
def is_at_goal(me: CharacterRow, point_world: Vector, within_m: float) -> bool:
    """A planner moves the goal to the nearest ground. With none, or on the game's route, its height is ignored."""
    if _is_occupied(me):
        within_m = max(within_m, BESIDE_M * me.size)
    if me.route_objective_serial == me.intent_serial != 0:
        is_on_last_leg = me.followed_serial == me.route_serial and me.next_waypoint == me.waypoint_count - 1
        return bool(is_on_last_leg and _level_m(load(me.intent_world), point_world) < within_m)
    goal_world, is_answered = load(me.intent_world), me.routed_intent_serial == me.intent_serial
    is_answered = is_answered and me.destination == TO_POINT and me.route_request_serial >= me.current_serial
    if is_answered and me.route_status in (OPEN, FOUND) and me.route_objective_serial == 0:
        goal_world = load(me.waypoints[max(me.waypoint_count - 1, 0)])
    is_any_floor = not me.has_planner or (is_answered and me.route_status == NO_ROUTE)
    is_on_floor = is_any_floor or -0.5 < point_world[2] - goal_world[2] < 1.6 * me.size
    return bool(is_on_floor and _level_m(goal_world, point_world) < within_m)


@kernel
def _is_occupied(me: CharacterRow) -> bool:
    """Whether another character has stopped on its goal."""
    is_occupied = False
    for index in range(me.neighbour_count):
        is_still = me.neighbours[index, 5] == 0.0 and me.neighbours[index, 6] == 0.0
        is_occupied |= is_still and _level_m(load(me.neighbours[index]), load(me.intent_world)) < OCCUPIED_M
    return bool(is_occupied and me.way_left_m < 2.0 * BESIDE_M)


@kernel
def ask_again(me: CharacterRow) -> None:
    if me.requested_s > REPLAN_AFTER_S and me.route_request_serial == me.request_serial:
        me.request_serial, me.requested_s = me.request_serial + 1, 0.0


@kernel
def _request(me: CharacterRow) -> None:
    kind, place_world = NO_DESTINATION, load(me.intent_world)
    if me.chosen in (FLEE, COWER):
        kind, place_world = AWAY_FROM_POINT, load(me.fear_world)
    elif ((me.intent == WANT_GO_TO and not me.arrived) or me.errand in (APPROACHING, HAULING)) and me.conscious:
        kind = TO_POINT
    if kind == NO_DESTINATION:
        me.destination = kind
        return
    is_down = me.chosen in (CRAWL, ROLL_OVER) or (kind == TO_POINT and me.intent_crawling)
    mode = CRAWLING if is_down else HOPPING if me.missing[FOOT_L] or me.missing[FOOT_R] else ON_FOOT
    moved_m = length(subtract(place_world, load(me.destination_world)))
    is_elsewhere = kind != me.destination or moved_m > SAME_DESTINATION_M
    is_new_intent = kind == TO_POINT and me.routed_intent_serial != me.intent_serial
    me.requested_s += STEP_S
    # A goal that the game nudges in every frame is the same journey.
    is_new_journey = is_elsewhere or (is_new_intent and me.requested_s > REPLAN_AFTER_S)
    if is_new_journey or mode != me.travel_mode:
        me.nearest_m, me.stalled_s = 1e9, 0.0
    has_new_stand = me.errand == APPROACHING and moved_m > REACHED_M and me.requested_s > REPLAN_AFTER_S / 2
    if is_elsewhere or is_new_intent or has_new_stand or mode != me.travel_mode:
        me.request_serial += 1
        me.current_serial, me.requested_s, me.destination, me.travel_mode = me.request_serial, 0.0, kind, mode
        me.usable_serial = me.request_serial if is_elsewhere else me.usable_serial
        store(me.destination_world, place_world)
    if is_new_intent:
        me.routed_intent_serial = me.intent_serial
        me.has_said_blocked = me.has_said_blocked and not is_new_journey


@kernel
def _follow(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    here, last = load(me.position_world[PELVIS]), me.waypoint_count - 1
    is_new_route = me.followed_serial != me.route_serial
    if is_new_route:
        me.followed_serial, me.next_waypoint, me.is_halted = me.route_serial, 1, 0
    me.is_routed, me.danger_ahead = 1, params.caution * me.route_danger
    # Once in the heat, the way on is the way out.
    me.is_daring = me.next_waypoint > me.safe_waypoint or me.will * (1.0 - me.will_spent) >= me.danger_ahead
    is_deterred = me.route_danger > 0.0 and not me.is_daring
    end = min(me.safe_waypoint, last) if is_deterred else last
    me.next_waypoint = max(min(me.next_waypoint, end), 1)
    along_m, off_m, leg_m = _place_on_leg(me, here)
    if me.next_waypoint < end and (along_m > leg_m or _level_m(here, load(me.waypoints[me.next_waypoint])) < REACHED_M):
        me.next_waypoint += 1
        along_m, off_m, leg_m = _place_on_leg(me, here)
    _look_ahead(me, min(max(along_m, 0.0), leg_m), end)
    me.way_left_m = max(me.way_left_m, _level_m(here, load(me.waypoints[end])))
    if me.route_status == OPEN:
        store(me.way_world, load(me.waypoints[last]))
        me.way_left_m = _level_m(here, load(me.way_world))
    if is_new_route and me.way_left_m > me.nearest_m + OTHER_ROUTE_M:
        me.nearest_m = me.way_left_m

    floor_z = min(me.waypoints[me.next_waypoint - 1, 2], me.waypoints[me.next_waypoint, 2])
    is_lost = off_m > OFF_ROUTE_M or here[2] < floor_z - 0.5
    if is_lost or (me.route_status == PARTIAL and me.way_left_m < HORIZON_M):
        ask_again(me)
    is_cut_short = is_deterred or me.route_status == NO_WAY
    is_at_end = me.way_left_m < (OFF_ROUTE_M if me.is_halted else HALTED_M)
    me.is_halted = is_at_end and (is_cut_short or me.destination == AWAY_FROM_POINT)
    if me.destination == TO_POINT and me.route_request_serial >= me.current_serial and is_cut_short:
        # A hand may reach where the feet cannot go.
        is_errand_near = me.errand == APPROACHING and _level_m(load(me.waypoints[end]), load(me.intent_world)) < 0.6
        if not is_errand_near:
            say_blocked(me, log, GO_TO if me.route_status == NO_WAY else HEAT)


@kernel
def _place_on_leg(me: CharacterRow, here: Vector) -> tuple[float, float, float]:
    """How far along its present leg of the route it is, how far from that leg, and the leg's length."""
    start, end = load(me.waypoints[me.next_waypoint - 1]), load(me.waypoints[me.next_waypoint])
    way, leg_m = _level_way(start, end), _level_m(start, end)
    along_m = dot(subtract(here, start), way)
    return along_m, _level_m(here, add_scaled(start, way, min(max(along_m, 0.0), leg_m))), leg_m


@kernel
def _look_ahead(me: CharacterRow, along_m: float, end: int) -> None:
    """Pure pursuit: it steers for a point a little farther along the route."""
    ahead_m, left_m = (LOOK_AHEAD_M + LOOK_AHEAD_S * max(me.pace[0], 0.0)) * me.size, -along_m
    ahead_m *= 2.0 if me.travel_mode == CRAWLING else 1.0
    store(me.way_world, load(me.waypoints[end]))
    for index in range(me.next_waypoint, end + 1):
        start, corner = load(me.waypoints[index - 1]), load(me.waypoints[index])
        way, leg_m = _level_way(start, corner), _level_m(start, corner)
        if left_m <= ahead_m < left_m + leg_m:
            store(me.way_world, add_scaled(start, way, ahead_m - left_m))
        left_m += leg_m
        if index < end and left_m < 6.0:
            straightness = ramp(dot(way, _level_way(corner, load(me.waypoints[index + 1]))), 0.3, 1.0)
            speed = CORNER_SPEED + 3.5 * straightness**4
            me.corner_speed = min(me.corner_speed, sqrt(speed * speed + 2.0 * CORNER_BRAKING * max(left_m - 0.5, 0.0)))
    me.way_left_m = left_m


@kernel
def _watch_headway(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    here = load(me.position_world[PELVIS])
    if me.way_left_m < me.nearest_m - HEADWAY_M or _level_m(here, load(me.stalled_world)) > WENT_FAR_M:
        me.nearest_m, me.stalled_s = me.way_left_m, 0.0
        store(me.stalled_world, here)
    elif IS_PURSUING[me.chosen]:
        me.stalled_s += STEP_S
    if me.stalled_s > params.stalled_after_s:
        say_blocked(me, log, GO_TO)


@kernel
def say_blocked(me: CharacterRow, log: LogRow, cause: int) -> None:
    if not me.has_said_blocked:
        me.has_said_blocked = 1
        log_event(log, BLOCKED, NOWHERE, cause, UNNAMED)


@kernel
def _level_m(one: Vector, other: Vector) -> float:
    return sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2)


@kernel
def _level_way(start: Vector, end: Vector) -> Vector:
    return unit((end[0] - start[0], end[1] - start[1], 0.0))
