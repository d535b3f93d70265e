"""The grid of one search: it links a tile into a graph, takes back the distances found, and traces the route."""

from math import ceil, inf, sqrt
from typing import NamedTuple

import numpy as np

from lodur.core.maths.vectors import ramp
from lodur.core.model.surroundings import MOST_WAYPOINTS
from lodur.host.navigation.survey import APRON, CELL_M, HARMFUL_COST, LAYERS, PATCH, TILE
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats1, Floats2, Floats3, Int32s1, Ints1

TILES = 12  # across the window in which a search runs
WINDOW = TILES * TILE + 2  # cells, with one round the rim
LINKED = TILE + 2  # a tile is searched with a rim of its neighbours' cells
SOURCE = LINKED * LINKED * LAYERS  # the node that stands for all that has been reached so far
MOST_LINKS = 9 * SOURCE
GREED = 1.1  # on the heuristic, so a route may be this many times the cheapest
STEP_COST, CLIMB_COST, NOTICED_STEP_M = 0.3, 1.0, 0.09
# The places in `Grid.aim`. A search is over at a node within NEAR of the point, or beyond FAR from it.
AIM_X, AIM_Y, AIM_Z, NEAR, FAR, HIGHEST_STEP, BEST_SCORE, GOAL_DISTANCE = range(8)


class Grid(NamedTuple):
    """Nodes are numbered by x, then y, then layer. Positions are in metres from the window's first cell."""

    floors: Floats1
    costs: Floats1  # for each metre
    distances: Floats1  # the least cost from the start so far
    parents: Int32s1
    priorities: Floats2  # by tile: the least estimate of a route through what has changed in it
    aim: Floats1
    best: Ints1  # the node at which the route would end now
    # The graph of one tile, in compressed rows
    starts: Int32s1
    targets: Int32s1
    weights: Floats1
    trail: Ints1

    @staticmethod
    def allocate() -> "Grid":
        nodes = WINDOW * WINDOW * LAYERS
        by_node = np.zeros(nodes), np.zeros(nodes), np.zeros(nodes), np.zeros(nodes, np.int32)
        graph = np.zeros(SOURCE + 2, np.int32), np.zeros(MOST_LINKS, np.int32), np.zeros(MOST_LINKS)
        trail = np.zeros(16 * WINDOW, np.int64)
        return Grid(*by_node, np.zeros((TILES, TILES)), np.zeros(8), np.zeros(1, np.int64), *graph, trail)


@entry
def nearest_floor(
    floors: Floats3, costs: Floats3, x: float, y: float, z: float, level_weight: float
) -> tuple[int, int, int]:
    """The cell and layer of a patch that can be crossed and is nearest a point, in metres from its first cell."""
    found, least = (-1, -1, -1), inf
    for i in range(APRON - 1, PATCH - APRON + 1):
        for j in range(APRON - 1, PATCH - APRON + 1):
            for layer in range(LAYERS):
                squared = (
                    level_weight * ((i * CELL_M - x) ** 2 + (j * CELL_M - y) ** 2) + (floors[i, j, layer] - z) ** 2
                )
                if costs[i, j, layer] > 0.0 and squared < least:
                    found, least = (i, j, layer), squared
    return found


@entry
def link_tile(grid: Grid, floors: Floats3, costs: Floats3, tile_x: int, tile_y: int) -> int:
    """Copies in a tile's patch, and writes its graph. Returns the count of links."""
    for local in range(SOURCE):
        i, j, layer = local // (LINKED * LAYERS), local // LAYERS % LINKED, local % LAYERS
        node, cost = _node_of(tile_x, tile_y, local), costs[i + APRON - 1, j + APRON - 1, layer]
        grid.floors[node] = floors[i + APRON - 1, j + APRON - 1, layer]
        if grid.aim[FAR] < inf and cost > 0.0:  # a flight shuns heat, and the place that it flees
            cost = 0.0 if cost > HARMFUL_COST else cost + 4.0 * (1.0 - ramp(_aim_m(grid, node), 0.0, 3.0))
        grid.costs[node] = cost
    count = 0
    for local in range(SOURCE):
        grid.starts[local], node = count, _node_of(tile_x, tile_y, local)
        if grid.costs[node] == 0.0:
            continue
        i, j = local // (LINKED * LAYERS), local // LAYERS % LINKED
        for di in range(-1 if i else 0, 2 if i < LINKED - 1 else 1):
            for dj in range(-1 if j else 0, 2 if j < LINKED - 1 else 1):
                other = _step(grid, node, di, dj) if di or dj else -1
                if other >= 0:
                    grid.targets[count] = ((i + di) * LINKED + j + dj) * LAYERS + other % LAYERS
                    metres = CELL_M * (sqrt(2.0) if di and dj else 1.0)
                    cost = (grid.costs[node] + grid.costs[other]) / 2
                    grid.weights[count] = metres * cost + _climb(grid, node, other)
                    count += 1
    grid.starts[SOURCE] = count
    for local in range(SOURCE):
        distance = grid.distances[_node_of(tile_x, tile_y, local)]
        if distance < inf:
            grid.targets[count], grid.weights[count] = local, distance + 1.0  # a link of no weight would be dropped
            count += 1
    grid.starts[SOURCE + 1] = count
    return count


@entry
def take_distances(grid: Grid, distances: Floats1, parents: Int32s1, tile_x: int, tile_y: int) -> None:
    grid.priorities[tile_x, tile_y] = inf
    for local in range(SOURCE):
        node, distance = _node_of(tile_x, tile_y, local), distances[local] - 1.0
        if not distance < inf:
            continue
        aim_m = _aim_m(grid, node)
        left_m = max(aim_m - grid.aim[NEAR] if grid.aim[FAR] == inf else grid.aim[FAR] - aim_m, 0.0)
        if distance < grid.distances[node] - 1e-6:
            grid.distances[node], grid.parents[node] = distance, _node_of(tile_x, tile_y, parents[local])
            owner_x, owner_y = (node // (WINDOW * LAYERS) - 1) // TILE, (node // LAYERS % WINDOW - 1) // TILE
            if (owner_x != tile_x or owner_y != tile_y) and 0 <= owner_x < TILES and 0 <= owner_y < TILES:
                grid.priorities[owner_x, owner_y] = min(grid.priorities[owner_x, owner_y], distance + GREED * left_m)
        # Short of the goal, the best end is near it, but not by a long way round or in a cramped spot.
        score = -1.0 / (distance + 1.0) if left_m == 0.0 else left_m + 0.04 * distance + 0.2 * grid.costs[node]
        if score < grid.aim[BEST_SCORE]:
            grid.aim[BEST_SCORE], grid.aim[GOAL_DISTANCE], grid.best[0] = (
                score,
                distance if left_m == 0.0 else inf,
                node,
            )


@entry
def trace_route(grid: Grid, waypoints: Floats2) -> tuple[int, int, float, bool]:
    """Writes the corners of the route to the best node.

    Returns their count, the last before any heat that hurts, that heat's danger, and whether they all had room.
    """
    length, node = 0, grid.best[0]
    while node >= 0 and length < len(grid.trail):
        grid.trail[length], node, length = node, grid.parents[node], length + 1
    # The trail runs backward. Heat in which it starts is no reason to stay.
    at, danger, last_safe = length - 1, 0.0, -1
    while at > 0 and grid.costs[grid.trail[at]] > HARMFUL_COST:
        at -= 1
    for index in range(at, -1, -1):
        if grid.costs[grid.trail[index]] > HARMFUL_COST:
            last_safe = min(index + 3, length - 1) if danger == 0.0 else last_safe
            danger = max(danger, min(grid.costs[grid.trail[index]] / HARMFUL_COST / 2.0, 1.0))
    at, count, safe_count = length - 1, 0, 0
    while count < MOST_WAYPOINTS:
        node = grid.trail[at]
        waypoints[count, 0], waypoints[count, 1] = node // (WINDOW * LAYERS) * CELL_M, node // LAYERS % WINDOW * CELL_M
        waypoints[count, 2], count = grid.floors[node], count + 1
        safe_count = count if at >= last_safe else safe_count
        if at == 0 and count > 1:
            return count, safe_count - 1, danger, True
        at = _farthest_straight(grid, at, last_safe if at > last_safe or count == 1 else 0)
    return count, safe_count - 1, danger, False


@kernel
def _farthest_straight(grid: Grid, start: int, end: int) -> int:
    """How far down the trail a straight line costs no more than the trail does."""
    end = max(end, 0)
    found, misses, at = max(start - 1, end), 0, start - 1
    while at > end and misses < 6:
        at = max(at - 2, end)
        saved = grid.distances[grid.trail[at]] - grid.distances[grid.trail[start]]
        if _line_cost(grid, grid.trail[start], grid.trail[at]) <= 1.03 * saved + 0.05:
            found, misses = at, 0
        else:
            misses += 1
    return found


@kernel
def _line_cost(grid: Grid, start: int, end: int) -> float:
    span_x = end // (WINDOW * LAYERS) - start // (WINDOW * LAYERS)
    span_y = end // LAYERS % WINDOW - start // LAYERS % WINDOW
    cells = sqrt(span_x * span_x + span_y * span_y)
    samples, node, cost, done_x, done_y = max(ceil(1.5 * cells), 1), start, 0.0, 0, 0
    for sample in range(1, samples + 1):
        x, y = round(span_x * sample / samples), round(span_y * sample / samples)
        if x != done_x or y != done_y:
            other = _step(grid, node, x - done_x, y - done_y)
            if other < 0 or grid.distances[other] == inf:
                return inf
            node, cost, done_x, done_y = other, cost + _climb(grid, node, other), x, y
        cost += grid.costs[node] * cells * CELL_M / samples
    return cost if node == end else inf


@kernel
def _step(grid: Grid, node: int, di: int, dj: int) -> int:
    """The node of a neighbouring cell that is within a step of this one, or -1."""
    first = node - node % LAYERS + (di * WINDOW + dj) * LAYERS
    for other in range(first, first + LAYERS):
        if grid.costs[other] > 0.0 and abs(grid.floors[other] - grid.floors[node]) <= grid.aim[HIGHEST_STEP]:
            return other
    return -1


@kernel
def _climb(grid: Grid, node: int, other: int) -> float:
    rise_m = float(abs(grid.floors[other] - grid.floors[node]))
    return CLIMB_COST * rise_m + STEP_COST * (rise_m > NOTICED_STEP_M)


@kernel
def _aim_m(grid: Grid, node: int) -> float:
    x, y = node // (WINDOW * LAYERS) * CELL_M - grid.aim[AIM_X], node // LAYERS % WINDOW * CELL_M - grid.aim[AIM_Y]
    return sqrt(x * x + y * y + (grid.floors[node] - grid.aim[AIM_Z]) ** 2)


@kernel
def _node_of(tile_x: int, tile_y: int, local: int) -> int:
    i, j = tile_x * TILE + local // (LINKED * LAYERS), tile_y * TILE + local // LAYERS % LINKED
    return (i * WINDOW + j) * LAYERS + local % LAYERS


def node_at(i: int, j: int, layer: int) -> int:
    return (i * WINDOW + j) * LAYERS + layer


def clear(grid: Grid, aim: Array) -> None:
    grid.distances.fill(inf)
    grid.priorities.fill(inf)
    grid.aim[:] = *aim, inf, inf
