"""Turns a square of the level into a grid of floors, each with what it costs to cross."""

from math import inf, sqrt

import numpy as np

from lodur.core.maths.vectors import DOWN, UP, Vector, add_scaled, length, load, ramp, subtract, unit
from lodur.core.model.surroundings import BEARINGS
from lodur.host.meshes import Meshes
from lodur.host.navigation.outlines import CLUTTER, FIXTURE, FLATTEST_FLOOR, GHOST, OutlineRow, Outlines
from lodur.host.sensing.radiation import heat_harm
from lodur.host.sensing.rays import shape_distance
from lodur.host.shapes import toward_shape
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats3, Ints1

CELL_M = 0.2
HALF_DIAGONAL_M = 0.72 * CELL_M
TILE = 24  # cells
APRON = 4  # the cells round a tile that are surveyed with it: one to link it to the next, and three to find edges
PATCH = TILE + 2 * APRON
LAYERS = 4  # floors over one another. Those nearest the route's own height are kept
NO_FLOOR = -1e9
COVERED_M = 0.6  # a floor with another this close over it is buried
SEARCHED_M = 40.0  # above and below the route's height
LEAST_ROOM_M, AMPLE_ROOM_M, FIRST_PROBE_M = 0.2, 0.6, 0.62
BRINK_M = 0.3  # ground that falls away by more from one cell to the next
HARMFUL_COST = 40.0  # a metre through heat that hurts, in metres of plain floor


def new_patch() -> tuple[Array, Array]:
    """Each floor's height, and its cost for each metre, which is 0 if it cannot be crossed."""
    return np.empty((PATCH, PATCH, LAYERS)), np.empty((PATCH, PATCH, LAYERS))


@entry
def survey_patch(
    outlines: Outlines, meshes: Meshes, scratch: Ints1, brinks: Floats3, first_x: int, first_y: int, middle_z: float,
    height_m: float, floors: Floats3, costs: Floats3,
) -> None:  # fmt: skip
    """`first_x` and `first_y` are in cells from the origin. `scratch` has two places for each outline."""
    half_m, count = PATCH * CELL_M / 2, 0
    for index in range(len(outlines)):
        if _is_within(outlines[index], first_x * CELL_M + half_m, first_y * CELL_M + half_m, half_m + 2.0):
            scratch[count] = index
            count += 1
    near, own = scratch[:count], scratch[count:]
    for i in range(PATCH):
        for j in range(PATCH):
            x, y, count = (first_x + i) * CELL_M, (first_y + j) * CELL_M, 0
            for index in near:
                if _is_within(outlines[index], x, y, AMPLE_ROOM_M):
                    own[count] = index
                    count += 1
            _find_floors(outlines, meshes, own[:count], (x, y, middle_z), floors[i, j])
            for layer in range(LAYERS):
                ground = (x, y, floors[i, j, layer])
                is_floor = ground[2] != NO_FLOOR and min(i, j, PATCH - 1 - i, PATCH - 1 - j) >= APRON - 1
                costs[i, j, layer] = _cost(outlines, meshes, own[:count], near, ground, height_m) if is_floor else 0.0
    _mark_brinks(floors, brinks)
    _shun_brinks(floors, brinks, costs)


@kernel
def _is_within(me: OutlineRow, x: float, y: float, metres: float) -> bool:
    metres += me.heat_m
    return bool(me.least[0] - metres < x < me.most[0] + metres and me.least[1] - metres < y < me.most[1] + metres)


@kernel
def _distance(me: OutlineRow, meshes: Meshes, start: Vector, way: Vector, reach: float) -> float:
    offset = subtract(start, load(me.position))
    return shape_distance(meshes, me.row, me.kind, me.sizes, me.bounds, me.axes, offset, way, reach)


@kernel
def _find_floors(outlines: Outlines, meshes: Meshes, indices: Array, middle: Vector, floors: Array) -> None:
    x, y, _ = middle
    floors[:] = NO_FLOOR
    for index in indices:
        me = outlines[index]
        if me.role >= CLUTTER or not (me.least[0] <= x <= me.most[0] and me.least[1] <= y <= me.most[1]):
            continue
        top = min(me.most[2] + 0.01, middle[2] + SEARCHED_M)
        # A mesh may hold many floors.
        for _ in range(4 * LAYERS if meshes.of_shape[me.row, 2] else 1):
            depth = _distance(me, meshes, (x, y, top), DOWN, 2.0 * SEARCHED_M)
            if not 0.0 < depth < 2.0 * SEARCHED_M:
                break
            # A slope is too steep if it is so on both sides, which the edge of a step is not.
            slope = 0.0
            for dx, dy in ((0.01, 0.0), (0.0, 0.01)):
                ahead = _distance(me, meshes, (x + dx, y + dy, top), DOWN, depth + 0.1)
                behind = _distance(me, meshes, (x - dx, y - dy, top), DOWN, depth + 0.1)
                slope += (min(abs(ahead - depth), abs(behind - depth)) / 0.01) ** 2
            if 1.0 / sqrt(1.0 + slope) > FLATTEST_FLOOR:
                _add_floor(floors, top - depth, middle[2])
            top -= depth + 0.02


@kernel
def _add_floor(floors: Array, z: float, middle_z: float) -> None:
    farthest = 0
    for layer in range(LAYERS):
        if abs(floors[layer] - z) < COVERED_M:
            floors[layer] = max(floors[layer], z)
            return
        if abs(floors[layer] - middle_z) > abs(floors[farthest] - middle_z):
            farthest = layer
    if abs(z - middle_z) < abs(floors[farthest] - middle_z):
        floors[farthest] = z


@kernel
def _cost(outlines: Outlines, meshes: Meshes, own: Array, near: Array, ground: Vector, height_m: float) -> float:
    room_m, clutter_m, harm = AMPLE_ROOM_M, AMPLE_ROOM_M, 0.0
    for index in own:
        me = outlines[index]
        if me.heat_m > 0.0:
            heat = heat_harm(ground, me.celsius, me.kind, me.sizes, me.bounds, me.position, me.axes)
            if heat > harm and not _is_screened(outlines, meshes, near, index, ground):
                harm = heat
        if me.role == GHOST or me.most[2] < ground[2] + 0.1 or me.least[2] > ground[2] + height_m + LEAST_ROOM_M:
            continue
        if me.role == FIXTURE and _is_fence(me, meshes, ground):
            return 0.0
        if me.role == FIXTURE:
            room_m = min(room_m, _room(me, meshes, ground, min(FIRST_PROBE_M, height_m - 0.15), height_m - 0.15))
        else:
            clutter_m = min(clutter_m, _room(me, meshes, ground, 0.2, 1.0))
    if room_m < LEAST_ROOM_M:
        return 0.0
    cost = 1.0 + 9.0 * (1.0 - ramp(room_m, LEAST_ROOM_M, AMPLE_ROOM_M)) ** 2 + 10.0 * (1.0 - ramp(clutter_m, 0.1, 0.5))
    return cost + (HARMFUL_COST * min(harm, 2.0) if harm >= 1.0 else 5.0 * harm * harm * harm)


@kernel
def _room(me: OutlineRow, meshes: Meshes, ground: Vector, lowest_m: float, highest_m: float) -> float:
    """How far a shape is from the axis of a body. What lies under the lowest probe is for the feet to deal with."""
    room_m, probes = inf, 1 + int((highest_m - lowest_m) / 0.38 + 0.99)
    for probe in range(probes):
        point = add_scaled(ground, UP, lowest_m + (highest_m - lowest_m) * probe / max(probes - 1, 1))
        if not meshes.of_shape[me.row, 2]:
            toward = toward_shape(point, me.kind, me.sizes, me.bounds, me.position, me.axes)
            if toward[2] >= -0.6 * length(toward) or length(toward) < LEAST_ROOM_M:
                room_m = min(room_m, length(toward))
        elif probe in (0, probes - 1):
            for bearing in range(0, len(BEARINGS), 2):
                room_m = min(room_m, 0.92 * _distance(me, meshes, point, load(BEARINGS[bearing]), AMPLE_ROOM_M))
    if meshes.of_shape[me.row, 2]:
        over_m = _distance(me, meshes, add_scaled(ground, UP, 0.05), UP, highest_m + LEAST_ROOM_M)
        room_m = 0.0 if over_m < inf else room_m
    return room_m


@kernel
def _is_fence(me: OutlineRow, meshes: Meshes, ground: Vector) -> bool:
    """Whether a shape that is too high to step onto stands in the cell. It may be too thin to be found as a floor."""
    shin = add_scaled(ground, UP, BRINK_M)
    if not meshes.of_shape[me.row, 2]:
        toward = toward_shape(shin, me.kind, me.sizes, me.bounds, me.position, me.axes)
        return bool(toward[2] > -0.005 and length(toward) < HALF_DIAGONAL_M)
    nearest_m = inf
    for bearing in range(0, len(BEARINGS), 2):
        nearest_m = min(nearest_m, _distance(me, meshes, shin, load(BEARINGS[bearing]), HALF_DIAGONAL_M))
    return nearest_m < HALF_DIAGONAL_M


@kernel
def _is_screened(outlines: Outlines, meshes: Meshes, near: Array, source: int, ground: Vector) -> bool:
    hot, chest = outlines[source], add_scaled(ground, UP, 0.8)
    toward = toward_shape(chest, hot.kind, hot.sizes, hot.bounds, hot.position, hot.axes)
    for index in near:
        me, reach = outlines[index], length(toward) - 0.05
        if index != source and me.role == FIXTURE and 0.0 < _distance(me, meshes, chest, unit(toward), reach) < reach:
            return True
    return False


@kernel
def _mark_brinks(floors: Array, brinks: Array) -> None:
    """A floor is a brink if the next cell has nothing level with it, and no wall either."""
    for i in range(1, PATCH - 1):
        for j in range(1, PATCH - 1):
            for layer in range(LAYERS):
                z, is_brink = floors[i, j, layer], False
                for di, dj in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                    is_held = z == NO_FLOOR
                    for other in floors[i + di, j + dj]:
                        is_held |= -BRINK_M < other - z < 1.5
                    is_brink |= not is_held
                brinks[i, j, layer] = is_brink


@kernel
def _shun_brinks(floors: Array, brinks: Array, costs: Array) -> None:
    for i in range(APRON - 1, PATCH - APRON + 1):
        for j in range(APRON - 1, PATCH - APRON + 1):
            for layer in range(LAYERS):
                if costs[i, j, layer] == 0.0:
                    continue
                nearest = 9.0
                for di in range(-2, 3):
                    for dj in range(-2, 3):
                        for other in range(LAYERS):
                            if (
                                brinks[i + di, j + dj, other]
                                and abs(floors[i + di, j + dj, other] - floors[i, j, layer]) < 0.5
                            ):
                                nearest = min(nearest, di * di + dj * dj)
                costs[i, j, layer] = costs[i, j, layer] + 12.0 * (1.0 - sqrt(nearest) / 3.0) ** 2 if nearest else 0.0
