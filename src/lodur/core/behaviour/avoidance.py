"""Bends a wanted velocity round walls, drops, heat, other characters and remembered dangers."""

from math import atan2, cos, floor, inf, sin, sqrt

from lodur.core.drive.fear import MOST_DANGERS
from lodur.core.maths.vectors import (
    ZERO,
    Vector,
    add_scaled,
    at_most,
    clamp,
    dot,
    length,
    load,
    ramp,
    scale,
    subtract,
    unit,
)
from lodur.core.model.anatomy import PELVIS
from lodur.core.model.parameters import Parameter
from lodur.core.model.surroundings import BEARING_COUNT, BEARING_RAD, BEARINGS, BODY_RADIUS_M, FARTHEST_FREE_M
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

PARAMETERS = [
    Parameter("wall_berth_m", 0.42, 0, 2, "Distance from its middle that it keeps from a wall or a drop"),
    Parameter("danger_berth_m", 0.9, 0, 10, "Distance that it keeps from a place that it remembers, if it has no will"),
    Parameter("personal_space_m", 0.25, 0, 2, "Gap that it keeps from another character"),
    Parameter("following_s", 0.8, 0.05, 10, "Time that it leaves between itself and a character ahead"),
    Parameter("foresight_s", 2.5, 0.1, 10, "How far ahead it foresees meeting another"),
    Parameter("dodge_share", 1.0, 0, 10, "How hard it turns aside for a meeting that it foresees"),
    Parameter("queueing_gap_m", 0.55, 0, 5, "Gap that it leaves to a character whose way merges with its own"),
    Parameter("parting_speed", 0.5, 0, 2, "Speed, in m/s, at which it steps away from a character that it touches"),
]
MERGING_M = 1.5
WANTED_ROOM_M, EDGE_BRAKING, EDGE_BERTH_M = 1.3, 0.9, 0.55


@kernel
def avoid(
    me: CharacterRow, params: SpeciesRow, bearing_rad: float, speed: float, left_m: float, is_routed: bool
) -> tuple[float, float]:
    """Takes and returns a bearing and a speed. On a route, it trusts the plan to lead round what is fixed."""
    if not (me.has_surroundings or me.has_dangers):
        return bearing_rad, speed
    if me.has_surroundings and not is_routed:
        bearing_rad = _open_bearing(me, bearing_rad, min(left_m, WANTED_ROOM_M * me.size))
    wanted = (cos(bearing_rad), sin(bearing_rad), 0.0)
    way = wanted
    if me.has_dangers:
        way = _round_dangers(me, params, wanted, left_m)
    if not me.has_surroundings:
        return (bearing_rad if way == wanted else atan2(way[1], way[0])), speed
    spread = ZERO
    for index in range(me.neighbour_count):
        way = add_scaled(way, _dodge(me, params, index, wanted, speed, left_m), 1.0)
        spread = add_scaled(spread, _spread(me, params, index), 1.0)
    way = _off_walls(me, params, unit(way), left_m)
    if way != wanted:
        way = unit(way)
        bearing_rad = atan2(way[1], way[0])
    speed = min(speed, _speed_before_edge(me, bearing_rad, is_routed, left_m))
    for index in range(me.neighbour_count):
        speed = min(speed, _speed_behind(me, params, index, way, wanted))
    speed *= 0.25 + 0.75 * ramp(dot(way, wanted), -0.3, 0.7)
    if spread == ZERO or me.running < 0.5 or room_along(me, atan2(spread[1], spread[0])) < params.wall_berth_m:
        return bearing_rad, speed
    velocity = add_scaled(at_most(spread, params.parting_speed), way, speed)
    return atan2(velocity[1], velocity[0]), length(velocity)


@kernel
def room_along(me: CharacterRow, bearing_rad: float) -> float:
    """How far it could go that way before a wall, a drop or heat."""
    return _room(me, floor(bearing_rad / BEARING_RAD + 0.5)) if me.has_surroundings else inf


@kernel
def wall_along(me: CharacterRow, bearing_rad: float) -> float:
    """How far that way the nearest wall is."""
    bearing = floor(bearing_rad / BEARING_RAD + 0.5) % BEARING_COUNT
    return float(me.free_m[bearing]) if me.has_surroundings and not me.drop_mask & (1 << bearing) else inf


@kernel
def drop_along(me: CharacterRow, bearing_rad: float) -> float:
    """How far that way the nearest drop is."""
    bearing = floor(bearing_rad / BEARING_RAD + 0.5) % BEARING_COUNT
    return float(me.free_m[bearing]) if me.has_surroundings and me.drop_mask & (1 << bearing) else inf


@kernel
def _room(me: CharacterRow, bearing: int) -> float:
    """A body is wide, so a near wall on the next bearing also counts."""
    own, left, right = bearing % BEARING_COUNT, (bearing + 1) % BEARING_COUNT, (bearing - 1) % BEARING_COUNT
    return float(min(me.free_m[own], me.cool_m[own], 1.7 * me.free_m[left], 1.7 * me.free_m[right]))


@kernel
def _open_bearing(me: CharacterRow, wanted_rad: float, room_m: float) -> float:
    nearest = floor(wanted_rad / BEARING_RAD + 0.5)
    if _room(me, nearest) >= room_m:
        return wanted_rad
    best_rad, best = wanted_rad, -inf
    for bearing in range(nearest - BEARING_COUNT // 2, nearest + BEARING_COUNT // 2):
        bearing_rad = bearing * BEARING_RAD
        # Keeping to the way that it faces stops it from dithering between two sides.
        worth = 3.0 * min(_room(me, bearing) / room_m, 1.0) + cos(bearing_rad - wanted_rad)
        worth += 0.3 * cos(bearing_rad - me.facing_rad)
        if worth > best:
            best_rad, best = bearing_rad, worth
    return best_rad


@kernel
def _round_dangers(me: CharacterRow, params: SpeciesRow, wanted: Vector, left_m: float) -> Vector:
    way, left = wanted, (-wanted[1], wanted[0], 0.0)
    for index in range(MOST_DANGERS):
        offset = subtract(load(me.dangers[index]), load(me.position_world[PELVIS]))
        berth_m = params.danger_berth_m * ramp(me.dangers[index, 3], 0.0, 0.3) * (1.0 - me.will * me.will)
        ahead_m, aside_m = dot(offset, wanted), dot(offset, left)
        if 0.0 < ahead_m < min(left_m - berth_m, 2.5) and abs(aside_m) < berth_m and abs(offset[2]) < 1.5:
            way = add_scaled(way, left, (aside_m - (berth_m if aside_m > 0.0 else -berth_m)) * 1.5 / max(ahead_m, 0.5))
    return way


@kernel
def _dodge(me: CharacterRow, params: SpeciesRow, index: int, wanted: Vector, speed: float, left_m: float) -> Vector:
    """It turns aside from one whom it would soon meet, unless they go one way. Head on, both keep to the right."""
    offset, velocity, reach_m = _neighbour(me, index)
    closing = subtract(scale(wanted, speed), velocity)
    soon_s = dot(offset, closing) / (dot(closing, closing) + 0.01)
    if _is_fellow(me, index, wanted) or not 0.0 < soon_s < min(params.foresight_s, left_m / (speed + 0.01)):
        return ZERO
    miss, berth_m = add_scaled(offset, closing, -soon_s), reach_m + params.personal_space_m
    left = (-wanted[1], wanted[0], 0.0)
    urgency = (1.0 - soon_s / params.foresight_s) * max(1.0 - length(miss) / berth_m, 0.0) ** 0.5
    return scale(left, params.dodge_share * urgency * (-1.0 if dot(miss, left) > -0.1 else 1.0))


@kernel
def _spread(me: CharacterRow, params: SpeciesRow, index: int) -> Vector:
    """The velocity at which it steps away from one who is too close."""
    offset, _, reach_m = _neighbour(me, index)
    return scale(unit(offset), -params.parting_speed * ramp(reach_m - length(offset), -params.personal_space_m, 0.0))


@kernel
def _speed_behind(me: CharacterRow, params: SpeciesRow, index: int, way: Vector, wanted: Vector) -> float:
    """Its speed goes with the gap ahead, as in Tordeux and others (2016). Where ways merge, the one behind waits."""
    offset, velocity, reach_m = _neighbour(me, index)
    ahead_m, aside_m, gap_m = dot(offset, way), abs(offset[0] * way[1] - offset[1] * way[0]), inf
    if ahead_m > 0.0 and aside_m < reach_m:
        gap_m = ahead_m - sqrt(reach_m * reach_m - aside_m * aside_m) - 0.5 * params.personal_space_m
    its_way = (me.neighbours[index, 5], me.neighbours[index, 6], 0.0)
    if _is_fellow(me, index, wanted) and dot(offset, add_scaled(wanted, its_way, 1.0)) > 0.0:
        parting = subtract(its_way, wanted)
        along_m = clamp(-dot(offset, parting) / (dot(parting, parting) + 0.01), 0.0, MERGING_M)
        if length(add_scaled(offset, parting, along_m)) < reach_m + params.personal_space_m:
            gap_m = min(gap_m, length(offset) - reach_m - params.queueing_gap_m)
    return max(gap_m / params.following_s + 0.5 * dot(velocity, way), 0.0) / sqrt(me.size)


@kernel
def _is_fellow(me: CharacterRow, index: int, wanted: Vector) -> bool:
    """Whether a neighbour is bound somewhere, and not the other way."""
    its_way = (me.neighbours[index, 5], me.neighbours[index, 6], 0.0)
    return bool(its_way != ZERO and dot(its_way, wanted) > -0.5)


@kernel
def _neighbour(me: CharacterRow, index: int) -> tuple[Vector, Vector, float]:
    """Its offset and velocity, and the distance at which the two touch."""
    other, here = me.neighbours[index], me.position_world[PELVIS]
    return (other[0] - here[0], other[1] - here[1], 0.0), (other[2], other[3], 0.0), other[4] + BODY_RADIUS_M * me.size


@kernel
def _off_walls(me: CharacterRow, params: SpeciesRow, way: Vector, left_m: float) -> Vector:
    berth_m = min(params.wall_berth_m * me.size, left_m)  # a goal may be closer to a wall than that
    for bearing in range(BEARING_COUNT):
        if me.free_m[bearing] < berth_m:
            way = add_scaled(way, load(BEARINGS[bearing]), -1.2 * (1.0 - me.free_m[bearing] / berth_m))
    return way


@kernel
def _speed_before_edge(me: CharacterRow, bearing_rad: float, is_routed: bool, left_m: float) -> float:
    first, free_m = floor(bearing_rad / BEARING_RAD), -inf if is_routed else inf
    for each in range(first, first + 2):
        bearing = each % BEARING_COUNT
        is_edge = me.drop_mask & (1 << bearing) or (not is_routed and me.free_m[bearing] < FARTHEST_FREE_M * me.size)
        found_m = me.free_m[bearing] if is_edge and me.free_m[bearing] < left_m + 0.1 else inf
        free_m = max(free_m, found_m) if is_routed else min(free_m, found_m)
    return sqrt(2.0 * EDGE_BRAKING * max(free_m / me.size - EDGE_BERTH_M, 0.0))
