"""Answers characters' requests for routes, a few tiles in each frame, and plans again when the level changes."""

from typing import Any, NamedTuple

import numpy as np

from lodur.common import checks
from lodur.core.model.anatomy import ANKLE_HEIGHT_M, FOOT_L, FOOT_R, PELVIS, REFERENCE_HEIGHT_M
from lodur.core.model.surroundings import AWAY_FROM_POINT, CRAWLING, NO_DESTINATION, NO_ROUTE
from lodur.core.state.ranges import HUGE, MOST_COUNTED, check_within
from lodur.core.state.rows import Characters
from lodur.host.engine import Geometry
from lodur.host.meshes import Meshes
from lodur.host.navigation.grid import Grid
from lodur.host.navigation.outlines import OUTLINE, copy_outlines
from lodur.host.navigation.search import MOST_TILES, Level, Request, Route, Search, open_route
from lodur.jit import Array, bind, entry
from lodur.jit.signatures import Ints1

MOST_SEARCHES = 3  # at once; other characters wait their turn
MOST_OPEN_ROUTES = 4  # in one frame
HURRY_AFTER = 20  # tiles, from which a search takes two in each frame
REVIEW_S = 0.5  # between looks for a change in the level
HIGHEST_STEP_M = (0.28, 0.08, 0.26)  # by travel mode
CRAWLING_HEIGHT_M, HEIGHT_CLASS_M = 0.65, 0.1
CARRIED_SPEED = 0.1  # on a floor that moves faster, it steers with no route
FARTHEST_M = 1e6


class Job(NamedTuple):
    slot: int
    serial: int  # the character's
    request_serial: int
    search: Search


class SavedPlanner(NamedTuple):
    reviewed_s: float
    digest: float
    jobs: list[tuple[int, int, int, int, Request, Array]]


class Planner:
    def __init__(self, characters: Array) -> None:
        self._characters = characters
        self._jobs: list[Job] = []
        self._spare_grids: list[Grid] = []
        self._level: Level | None = None
        self._reviewed_s, self._digest = -REVIEW_S, 0.0
        self._waiting = np.zeros(len(characters), np.int64)
        self._find_waiting = bind(_find_waiting, characters, self._waiting)

    def take_geometry(self, world: Geometry, meshes: Meshes, shapes: Array, level_rows: Array) -> None:
        self._meshes, self._shape_count, self._outlines = meshes, len(shapes), np.zeros(len(level_rows), OUTLINE)
        self._copy_outlines = bind(copy_outlines, world, shapes, level_rows, self._outlines)
        self._level = None

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def plan(self, slots: Array, time: float) -> None:
        """Call this in each frame in which a character has a destination, or while it `is_busy`."""
        level = None
        if not 0.0 <= time - self._reviewed_s < REVIEW_S:
            level, self._reviewed_s = self._current_level(), time
        if len(self._jobs) < MOST_SEARCHES and (count := self._find_waiting(slots, self._digest)):
            busy = {job.slot for job in self._jobs}
            if waiting := [slot for slot in self._waiting[:count].tolist() if slot not in busy]:
                self._start(waiting, level or self._current_level())
        for job in self._jobs.copy():
            me, search = self._characters[job.slot], job.search
            is_wanted = me["serial"] == job.serial and me["destination"] != NO_DESTINATION
            is_wanted = is_wanted and me["usable_serial"] <= job.request_serial <= me["request_serial"]
            for _ in range(1 + (search.advances >= HURRY_AFTER)):
                if is_wanted and search.route is None:
                    search.advance()
            if is_wanted and search.route:
                self._answer(job.slot, job.request_serial, search.route, search.level)
            if search.route or not is_wanted:
                self._jobs.remove(job)
                self._spare_grids.append(search.grid)

    def _start(self, waiting: list[int], level: Level) -> None:
        for slot in waiting[:MOST_OPEN_ROUTES]:
            me = self._characters[slot]
            request, serial = _request_of(me), int(me["request_serial"])
            is_carried = np.abs(me["ground_velocity_world"]).max() > CARRIED_SPEED
            if is_carried or not np.abs([request.start, request.point]).max() < FARTHEST_M:
                self._answer(slot, serial, Route(NO_ROUTE), level)
            elif route := open_route(level, request):
                self._answer(slot, serial, route, level)
            elif len(self._jobs) < MOST_SEARCHES:
                self._jobs.append(Job(slot, int(me["serial"]), serial, Search(level, request, self._grid())))

    def _grid(self) -> Grid:
        return self._spare_grids.pop() if self._spare_grids else Grid.allocate()

    def _current_level(self) -> Level:
        outlines = self._outlines[: self._copy_outlines()]
        if self._level is None or not np.array_equal(outlines.view(np.int64), self._level.outlines.view(np.int64)):
            self._level = Level(outlines.copy(), self._meshes)
        self._digest = self._level.digest
        return self._level

    def _answer(self, slot: int, request_serial: int, route: Route, level: Level) -> None:
        me, count = self._characters[slot], len(route.waypoints)
        if me["route_objective_serial"] == me["objective_serial"] != 0 and me["destination"] != AWAY_FROM_POINT:
            return
        me["route_request_serial"], me["route_objective_serial"], me["route_digest"] = request_serial, 0, level.digest
        me["route_status"], me["route_danger"], me["safe_waypoint"] = route.status, route.danger, route.safe_waypoint
        me["waypoints"][:count], me["waypoint_count"] = route.waypoints, count
        me["route_serial"] += 1

    def snapshot(self) -> tuple[dict[str, Any], bytes]:
        """A search is saved as what it began from, and how far it has got."""
        jobs = [
            [*job[:3], job.search.advances, len(job.search.level.outlines), *job.search.request] for job in self._jobs
        ]
        outlines = b"".join(job.search.level.outlines.tobytes() for job in self._jobs)
        return {"reviewed_s": self._reviewed_s, "digest": self._digest, "jobs": jobs}, outlines

    def checked(self, facts: dict[str, Any], stored: bytes) -> SavedPlanner:
        """Call this under `refusing_damage`."""
        outlines, jobs = np.frombuffer(stored, OUTLINE), []
        check_within("the row of an outline", outlines["row"], 0, self._shape_count - 1)
        for name in OUTLINE.names or ():
            check_within(f"an outline's {name}", outlines[name], -HUGE, HUGE)
        for slot, serial, request_serial, advances, count, start, point, is_flight, height_m, step_m in facts["jobs"]:
            request = Request(
                checks.vector("a route's start", start), checks.vector("a route's goal", point), bool(is_flight),
                checks.number("a height", height_m, 0.1, 10), checks.number("a step", step_m, 0, 10),
            )  # fmt: skip
            check_within("a route's end", np.array(request[:2]), -FARTHEST_M, FARTHEST_M)
            numbers = (
                checks.whole_number("a search's slot", slot, 0, len(self._characters) - 1),
                *(checks.whole_number("a search's serial", each, 0, MOST_COUNTED) for each in (serial, request_serial)),
                checks.whole_number("a search's tiles", advances, 0, MOST_TILES),
            )
            own, outlines = np.split(outlines, [checks.whole_number("a count of outlines", count, 0, len(outlines))])
            jobs.append((*numbers, request, own))
        checks.whole_number("the count of searches", len(jobs), 0, MOST_SEARCHES)
        reviewed_s, digest = (checks.number(name, facts[name], -HUGE, HUGE) for name in ("reviewed_s", "digest"))
        return SavedPlanner(reviewed_s, digest, jobs)  # type: ignore[arg-type]

    def restore(self, saved: SavedPlanner) -> None:
        self._spare_grids += [job.search.grid for job in self._jobs]
        self._reviewed_s, self._digest, self._jobs = saved.reviewed_s, saved.digest, []
        for slot, serial, request_serial, advances, request, outlines in saved.jobs:
            search = Search(Level(outlines.copy(), self._meshes), request, self._grid())
            while search.advances < advances and search.route is None:
                search.advance()
            self._jobs.append(Job(slot, serial, request_serial, search))


def _request_of(me: Any) -> Request:
    x, y, hips_z = me["position_world"][PELVIS].tolist()
    feet_z = [me["position_world"][foot, 2] for foot in (FOOT_L, FOOT_R) if not me["missing"][foot]]
    ground_z = float(min(feet_z) - ANKLE_HEIGHT_M if feet_z and me["upright"] else hips_z - 0.15)
    height_m = HEIGHT_CLASS_M * round(float(me["size"]) * REFERENCE_HEIGHT_M / HEIGHT_CLASS_M)
    point_x, point_y, point_z = me["destination_world"].tolist()
    is_flight = bool(me["destination"] == AWAY_FROM_POINT)
    return Request(
        (x, y, ground_z),
        (point_x, point_y, ground_z if is_flight else point_z),
        is_flight,
        CRAWLING_HEIGHT_M if me["travel_mode"] == CRAWLING else max(height_m, CRAWLING_HEIGHT_M),
        HIGHEST_STEP_M[me["travel_mode"]] * min(float(me["size"]) + 0.1, 1.0),
    )


@entry
def _find_waiting(characters: Characters, waiting: Ints1, slots: Ints1, digest: float) -> int:
    """Those with no answer come before those whose route is only out of date."""
    count = 0
    for is_stale in (False, True):
        for slot in slots:
            me = characters[slot]
            has_own = me.route_objective_serial != 0 and me.route_objective_serial == me.objective_serial
            has_own = has_own and me.destination != AWAY_FROM_POINT
            is_answered = me.route_request_serial == me.request_serial and me.route_objective_serial == 0
            is_due = is_answered and me.route_digest != digest if is_stale else not is_answered
            if me.destination != NO_DESTINATION and is_due and not has_own:
                waiting[count] = slot
                count += 1
    return count
