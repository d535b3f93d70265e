"""How much of a blast arrives at a place, past the level's fixed shapes."""

from math import inf

from lodur.core.maths.vectors import (
    FORWARD,
    UP,
    Vector,
    add,
    add_scaled,
    cross,
    length,
    load,
    scale,
    store,
    subtract,
    unit,
)
from lodur.host.engine import Geometry
from lodur.host.hands.probes import toward_row
from lodur.host.meshes import Meshes
from lodur.host.sensing.rays import AXES, ray_distance, way_out_of_mesh
from lodur.host.sensing.records import is_solid
from lodur.host.shapes import PLANE
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats1, Floats2, Ints1

LIFT = 0.5  # the ground throws part of a blast upward
SURFACE_M, STAND_OFF_M = 0.03, 0.001  # a blast that is no deeper than the first in a shape goes off outside it
DETOUR_M, DETOUR_SHARE = 0.4, 0.6  # how far aside it goes to get round a shape, and how much of it does


@entry
def find_arrival(
    world: Geometry, meshes: Meshes, fixed: Ints1, point: Floats1, radius: float, places: Floats2, shares: Floats1,
    ways: Floats2,
) -> None:  # fmt: skip
    """Fills in, for each place, the share of the blast's strength and the way that it pushes."""
    start = load(point)
    for row in fixed:
        for _ in range(3 if is_solid(world, row) else 0):  # a mesh's corner has three faces
            depth_m, outward = _way_out(world, meshes, row, start)
            if depth_m == inf:
                break
            start = add_scaled(start, outward, depth_m + STAND_OFF_M)
    for row in range(len(places)):
        place = load(places[row])
        offset = subtract(place, load(point))
        share = 1.0 - length(offset) / radius
        shares[row] = share * _exposure(world, meshes, fixed, start, place) if share > 0.0 else 0.0
        store(ways[row], unit(add(unit(offset), (0.0, 0.0, LIFT))))


@kernel
def _way_out(world: Geometry, meshes: Meshes, row: int, point: Vector) -> tuple[float, Vector]:
    """For a point on or just under a shape's surface. For any other the distance is infinite."""
    if length(toward_row(world, row, point)) > 1e-6:
        return inf, UP
    if meshes.of_shape[row, 2]:
        return way_out_of_mesh(world, meshes, row, point, SURFACE_M)
    nearest_m, outward = inf, UP
    for axis in range(len(AXES)):
        way = load(AXES[axis])
        inward_m = ray_distance(world, meshes, row, add_scaled(point, way, SURFACE_M), scale(way, -1.0), 1.0)
        if 0.0 < inward_m < 1.01 * SURFACE_M and SURFACE_M - inward_m < nearest_m:
            nearest_m, outward = SURFACE_M - inward_m, way
    return nearest_m, outward


@kernel
def _exposure(world: Geometry, meshes: Meshes, rows: Array, start: Vector, place: Vector) -> float:
    """Part of a blast gets round a kerb or a pole, and none round a wall."""
    if not _is_blocked(world, meshes, rows, start, place):
        return 1.0
    aside = unit(cross(add_scaled(subtract(place, start), FORWARD, 1e-6), UP))
    for way in (UP, aside, scale(aside, -1.0)):
        turn = add_scaled(start, way, DETOUR_M)
        if not (_is_blocked(world, meshes, rows, start, turn) or _is_blocked(world, meshes, rows, turn, place)):
            return DETOUR_SHARE
    return 0.0


@kernel
def _is_blocked(world: Geometry, meshes: Meshes, rows: Array, start: Vector, end: Vector) -> bool:
    """A primitive that holds the start does not count."""
    way, reach = unit(subtract(end, start)), length(subtract(end, start))
    for row in rows:
        is_screen = world.shape_kind[row] != PLANE and is_solid(world, row)
        if is_screen and 0.0 < ray_distance(world, meshes, row, start, way, reach) < reach:
            return True
    return False
