"""One search for a route. It is A* over tiles, with SciPy's Dijkstra inside each, so it can pause after any tile."""

import zlib
from functools import lru_cache
from math import dist, floor, inf
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from lodur.core.maths.vectors import Vector
from lodur.core.model.surroundings import FLIGHT_M, FOUND, MOST_WAYPOINTS, NO_ROUTE, NO_WAY, OPEN, PARTIAL
from lodur.host.meshes import Meshes
from lodur.host.navigation import grid as grids
from lodur.host.navigation.grid import SOURCE, TILES, Grid
from lodur.host.navigation.outlines import ENDLESS_M, open_ground_z
from lodur.host.navigation.survey import APRON, CELL_M, HARMFUL_COST, PATCH, TILE, new_patch, survey_patch
from lodur.jit import Array

HORIZON_M = 24.0  # a farther goal is approached in stages
MOST_TILES = 220  # that one search visits, counting repeats
KEPT_PATCHES = 256
LEVEL_WEIGHT = 1.7  # of the squared distance to a goal, so that ground above or below it comes before ground beside
STOREY_M = 3.0
FARTHEST_SNAP_M = 1.0  # in plan. A goal that is farther from any walkable ground cannot be reached
TILE_M = TILE * CELL_M


class Level:
    """Frozen outlines, and the patches that have been surveyed from them."""

    def __init__(self, outlines: Array, meshes: Meshes) -> None:
        self.outlines, self._meshes = outlines, meshes
        self.digest = float(zlib.crc32(outlines.tobytes()))
        self._scratch, self._brinks = np.zeros(2 * len(outlines), np.int64), new_patch()[0]
        bounded = outlines[outlines["most"][:, 0] < ENDLESS_M / 2]
        self.least = (bounded["least"][:, :2] - bounded["heat_m"][:, None]).min(axis=0, initial=inf)
        self.most = (bounded["most"][:, :2] + bounded["heat_m"][:, None]).max(axis=0, initial=-inf)
        self.patch = lru_cache(KEPT_PATCHES)(self._survey)

    def _survey(self, first_x: int, first_y: int, middle_z: float, height_m: float) -> tuple[Array, Array]:
        patch = new_patch()
        survey_patch(
            self.outlines, self._meshes, self._scratch, self._brinks, first_x, first_y, middle_z, height_m, *patch
        )
        return patch


class Request(NamedTuple):
    start: Vector  # on the ground
    point: Vector
    is_flight: bool  # from the point, and not to it
    height_m: float
    highest_step_m: float


class Route(NamedTuple):
    status: int
    waypoints: Array = np.zeros((0, 3))
    safe_waypoint: int = 0
    danger: float = 0.0


def open_route(level: Level, request: Request) -> Route | None:
    """The straight line, if nothing lies near it."""
    start, goal = np.array(request.start), np.array(request.point)
    if request.is_flight:
        goal += (start - goal) * FLIGHT_M / (dist(start[:2], goal[:2]) + 1e-9)
    goal[2] = open_ground_z(level.outlines, start, goal)
    return Route(OPEN, np.array([start, goal])) if goal[2] < inf else None


class Search:
    """Call `advance` until `route` is set. The same level and request always take the same calls."""

    def __init__(self, level: Level, request: Request, grid: Grid) -> None:
        self.level, self.request, self.grid = level, request, grid
        self.route: Route | None = None
        self.advances = 0
        start, point = np.array(request.start), np.array(request.point)
        self._far_m = 0.0 if request.is_flight else max(dist(start[:2], point[:2]) - HORIZON_M, 0.0)
        toward = 0.0 if request.is_flight else 0.5 * (1.0 - self._far_m / (self._far_m + HORIZON_M))
        self._first_tile = np.floor((start + toward * (point - start))[:2] / TILE_M - TILES / 2 + 0.5).astype(int)
        self._origin = np.r_[(self._first_tile * TILE - 1) * CELL_M, 0.0]
        self._middle_z = STOREY_M * round((start[2] + np.clip(point[2] - start[2], -9, 9) / 2) / STOREY_M)
        self._goal = point
        # Beyond the level's last shape there is no new way round.
        corners = (self._first_tile + np.arange(TILES)[:, None]) * TILE_M
        least = np.min([level.least, start[:2], point[:2]], axis=0) - 1.0
        most = np.max([level.most, start[:2], point[:2]], axis=0) + 1.0
        is_inside = ((corners < most) & (corners + TILE_M > least)) | request.is_flight
        self._is_outside = ~np.outer(is_inside[:, 0], is_inside[:, 1])

    def advance(self) -> None:
        self.advances += 1
        grid = self.grid
        if self.advances == 1:
            self._aim()
            return
        if self.advances == 2 and not self._set_out():
            self.route = Route(NO_ROUTE)
            return
        tile_x, tile_y = divmod(int(grid.priorities.argmin()), TILES)
        count = grids.link_tile(grid, *self._patch(tile_x, tile_y), tile_x, tile_y)
        graph = csr_array((grid.weights[:count], grid.targets[:count], grid.starts), (SOURCE + 1, SOURCE + 1))
        distances, parents = dijkstra(graph, indices=SOURCE, return_predecessors=True)
        grids.take_distances(grid, distances, parents, tile_x, tile_y)
        grid.priorities[self._is_outside] = inf
        if grid.priorities.min() >= grid.aim[grids.GOAL_DISTANCE] or self.advances >= MOST_TILES:
            self.route = self._trace()

    def _patch(self, tile_x: int, tile_y: int) -> tuple[Array, Array]:
        first_x, first_y = ((np.add(self._first_tile, (tile_x, tile_y))) * TILE - APRON).tolist()
        return self.level.patch(first_x, first_y, self._middle_z, self.request.height_m)

    def _aim(self) -> None:
        """Moves the goal to the nearest ground that can be stood on."""
        request, point = self.request, np.array(self.request.point)
        aimed, near_m = point, self._far_m
        if not (request.is_flight or self._far_m):
            first = np.round(point[:2] / CELL_M).astype(int) - PATCH // 2
            floors, costs = self.level.patch(*first.tolist(), self._middle_z, request.height_m)
            x, y = point[:2] - first * CELL_M
            i, j, layer = grids.nearest_floor(floors, costs, x, y, point[2], LEVEL_WEIGHT)
            if i >= 0:
                aimed, near_m = np.r_[np.add(first, (i, j)) * CELL_M, floors[i, j, layer]], CELL_M / 2
                self._goal = np.r_[point[:2], aimed[2]] if dist(aimed[:2], point[:2]) < CELL_M else aimed
        far_m = FLIGHT_M if request.is_flight else inf
        grids.clear(self.grid, np.r_[aimed - self._origin, near_m, far_m, request.highest_step_m])

    def _set_out(self) -> bool:
        """False if there is no ground that it knows under the start, as on a wagon."""
        x, y, z = np.array(self.request.start) - self._origin
        tile_x, tile_y = (floor((each / CELL_M - 0.5) / TILE) for each in (x, y))
        floors, costs = self._patch(tile_x, tile_y)
        x, y = x - (tile_x * TILE + 1 - APRON) * CELL_M, y - (tile_y * TILE + 1 - APRON) * CELL_M
        i, j, layer = grids.nearest_floor(floors, costs, x, y, z, 1.0)
        if i < 0 or dist((i * CELL_M, j * CELL_M), (x, y)) > 0.7 or abs(floors[i, j, layer] - z) > 0.45:
            return False
        if self.request.is_flight and costs[i, j, layer] > HARMFUL_COST:
            return False
        node = grids.node_at(tile_x * TILE + i + 1 - APRON, tile_y * TILE + j + 1 - APRON, layer)
        self.grid.distances[node], self.grid.parents[node], self.grid.priorities[tile_x, tile_y] = 0.0, -1, 0.0
        owner = tile_x + (i - APRON) // TILE, tile_y + (j - APRON) // TILE  # the nearest cell may be in the next tile
        self.grid.priorities[owner] = min(self.grid.priorities[owner], 1e-9)
        return True

    def _trace(self) -> Route:
        waypoints = np.zeros((MOST_WAYPOINTS, 3))
        count, safe_waypoint, danger, is_whole = grids.trace_route(self.grid, waypoints)
        waypoints = waypoints[:count] + self._origin
        has_reached, has_run_out = self.grid.aim[grids.GOAL_DISTANCE] < inf, self.advances >= MOST_TILES
        if not is_whole or (has_reached and self._far_m) or (has_run_out and not has_reached and count > 2):
            return Route(PARTIAL, waypoints, safe_waypoint, danger)
        if has_reached and not self.request.is_flight:
            waypoints[-1] = self._goal
        is_found = has_reached and dist(self._goal[:2], self.request.point[:2]) <= FARTHEST_SNAP_M
        return Route(FOUND if is_found else NO_WAY, waypoints, safe_waypoint, danger)
