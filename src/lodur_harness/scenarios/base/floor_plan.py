"""A building made from a seed: rooms on two levels, with doors, stairs, pits and fires."""

from itertools import product
from math import hypot

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

from lodur_harness.scenarios.base.staged import GLOW

ROOMS = 3  # along each side
GROUND_FLOOR_M = 2.0  # over the site, so that a pit has somewhere to go
WALL_M, HALF_THICKNESS_M, STAIR_WIDTH_M, HALF_FIRE_M = 2.2, 0.08, 1.6, 0.2
FIRE_CELSIUS = 600.0
GRID_M, BODY_RADIUS_M = 0.1, 0.25
FLOOR, PLASTER = ".66 .6 .52 1", ".8 .78 .72 .45"

Room = tuple[int, int]


class FloorPlan:
    """Room (0, 0) is centred on the origin. The last row along x is a flight of stairs above the rest."""

    def __init__(self, random: np.random.Generator, sealed: Room | None = None) -> None:
        self._random = random
        self.room_m = random.uniform(4.6, 5.4)
        self._risers, self._riser_m, self._tread_m = random.integers(3, 7), *random.uniform((0.12, 0.26), (0.2, 0.34))
        self.geoms: list[str] = []
        self.fires: list[str] = []
        self._barriers: list[tuple[float, float, float, float]] = []  # a centre and half sizes, in plan
        doors = {pair for pair in self._doors() if sealed not in pair}
        self._stair_rooms = {one for one, other in doors if self.floor_m(one) != self.floor_m(other)}
        for room in product(range(ROOMS), repeat=2):
            self._add_room((room[0], room[1]))
        for axis, line, along in product(range(2), range(-1, ROOMS), range(ROOMS)):
            one, other = ((each, along) if axis == 0 else (along, each) for each in (line, line + 1))
            self._add_wall(axis, one, other, (one, other) in doors)

    @property
    def extent(self) -> tuple[float, float, float, float]:
        least, most = -self.room_m / 2 - 0.5, (ROOMS - 0.5) * self.room_m + 0.5
        return least, least, most, most

    def floor_m(self, room: Room) -> float:
        return GROUND_FLOOR_M + float(self._risers * self._riser_m) * (room[0] >= ROOMS - 1)

    def spot_in(self, room: Room) -> tuple[float, float, float]:
        """A point of a room's floor that is clear of its pit, its fire and its stairs."""
        x, y = self._random.choice([-1, 1], 2) * self._random.uniform(0.34, 0.38, 2) * self.room_m
        x = -abs(x) if room in self._stair_rooms else x
        return room[0] * self.room_m + x, room[1] * self.room_m + y, self.floor_m(room)

    def shortest_m(self, start: tuple[float, ...], goal: tuple[float, ...]) -> float:
        """In plan, for a body that brushes every corner. It shares no code with the planner that it checks."""
        line = np.arange(self.extent[0], self.extent[2], GRID_M)
        x, y = np.meshgrid(line, line, indexing="ij")
        is_free = np.ones(x.shape, bool)
        for at_x, at_y, half_x, half_y in self._barriers:
            is_free &= np.hypot((abs(x - at_x) - half_x).clip(0), (abs(y - at_y) - half_y).clip(0)) > BODY_RADIUS_M
        cells, links = np.arange(x.size).reshape(x.shape), []
        for step in ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2)):
            is_linked = is_free & np.roll(is_free, step, (0, 1))
            ends = cells[is_linked], np.roll(cells, step, (0, 1))[is_linked]
            links.append([np.full(len(ends[0]), GRID_M * hypot(*step)), *ends])
        metres, ones, others = (np.concatenate(column) for column in zip(*links, strict=True))
        first, last = (int(np.hypot(x - point[0], y - point[1]).argmin()) for point in (start, goal))
        graph = coo_array((metres, (ones, others)), (x.size, x.size)).tocsr()
        return float(dijkstra(graph, directed=False, indices=first)[last])

    def _doors(self) -> list[tuple[Room, Room]]:
        """A random spanning tree of the rooms, and a few doors more."""
        rooms = [(x, y) for x in range(ROOMS) for y in range(ROOMS)]
        is_beside = np.triu(np.abs(np.array(rooms)[:, None] - rooms).sum(axis=2) == 1)
        weights = is_beside * self._random.uniform(1, 2, is_beside.shape)
        has_door = (minimum_spanning_tree(weights).toarray() > 0) | (is_beside & (weights > 1.75))
        return [(rooms[one], rooms[other]) for one, other in np.argwhere(has_door)]

    def _add_room(self, room: Room) -> None:
        x, y, half, top = room[0] * self.room_m, room[1] * self.room_m, self.room_m / 2, self.floor_m(room)
        kind = "plain" if room in self._stair_rooms else self._random.choice(["plain", "pit", "fire"])
        if kind != "pit":
            self._add_box(x, y, half, half, 0.0, top, FLOOR)
        if kind == "pit":
            pit_x, pit_y = self._random.uniform(0.4, 0.9, 2)
            self._barriers.append((x, y, pit_x, pit_y))
            for side in (-1, 1):
                self._add_box(x + side * (half + pit_x) / 2, y, (half - pit_x) / 2, half, 0.0, top, FLOOR)
                self._add_box(x, y + side * (half + pit_y) / 2, pit_x, (half - pit_y) / 2, 0.0, top, FLOOR)
        elif kind == "fire":
            x, y = self._random.uniform(-0.3, 0.3, 2) + np.array((x, y))
            self.fires.append(f"fire {len(self.fires)}")
            self._barriers.append((x, y, HALF_FIRE_M, HALF_FIRE_M))
            self._add_box(x, y, HALF_FIRE_M, HALF_FIRE_M, top, top + 0.15, GLOW, f'name="{self.fires[-1]}"')

    def _add_wall(self, axis: int, one: Room, other: Room, has_door: bool) -> None:
        across, middle, half = (one[axis] + 0.5) * self.room_m, one[1 - axis] * self.room_m, self.room_m / 2
        low, high = sorted(self.floor_m((min(max(x, 0), ROOMS - 1), y)) for x, y in (one, other))
        spans = [(middle - half, middle + half)]
        if has_door:
            # A door keeps clear of stairs, which lie along the middle of a room's far side.
            is_by_stairs = axis == 1 and bool({one, other} & self._stair_rooms)
            door = middle + self._random.uniform(-0.25, -0.1 if is_by_stairs else 0.25) * self.room_m * (low == high)
            half_door = self._random.uniform(0.45, 0.65)
            spans = [(middle - half, door - half_door), (door + half_door, middle + half)]
            for step in range(1, self._risers if low != high else 0):
                run_m = (self._risers - step) * self._tread_m + HALF_THICKNESS_M
                self._add_box(
                    across - run_m / 2, door, run_m / 2, STAIR_WIDTH_M / 2, low, low + step * self._riser_m, FLOOR
                )
        for start, end in spans:
            along = (across, HALF_THICKNESS_M), ((start + end) / 2, (end - start) / 2)
            (x, half_x), (y, half_y) = along if axis == 0 else along[::-1]
            self._barriers.append((x, y, half_x, half_y))
            self._add_box(x, y, half_x, half_y, low, high + WALL_M, PLASTER)

    def _add_box(
        self, x: float, y: float, half_x: float, half_y: float, low: float, high: float, rgba: str, name: str = ""
    ) -> None:
        size, at = f"{half_x} {half_y} {(high - low) / 2}", f"{x} {y} {(high + low) / 2}"
        self.geoms.append(f'<geom {name} type="box" size="{size}" pos="{at}" rgba="{rgba}"/>')
