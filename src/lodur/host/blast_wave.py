"""How much of a blast arrives at a place, past the level's fixed shapes."""

from lodur.core.maths.vectors import UP, Vector, add, add_scaled, cross, length, load, scale, store, subtract, unit
from lodur.host.engine import Geometry
from lodur.host.meshes import Meshes
from lodur.host.sensing.rays import AXES, SMALLEST_SCREEN_M, is_hidden, ray_distance
from lodur.host.sensing.records import is_solid
from lodur.host.shapes import PLANE
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats1, Floats2, Ints1

LIFT = 0.5  # the ground throws part of a blast upward
STAND_OFF_M, FARTHEST_FACE_M = 0.03, 100.0


@entry
def find_arrival(
    world: Geometry, meshes: Meshes, fixed: Ints1, point: Floats1, radius: float, places: Floats2, shares: Floats1,
    ways: Floats2,
) -> None:  # fmt: skip
    """Fills in, for each place, the share of the blast's strength and the way that it pushes."""
    start = _off_surfaces(world, meshes, fixed, load(point))
    for row in range(len(places)):
        place = load(places[row])
        offset = subtract(place, load(point))
        share = 1.0 - length(offset) / radius
        shares[row] = share if share > 0.0 and not _is_sheltered(world, meshes, fixed, start, place) else 0.0
        store(ways[row], unit(add(unit(offset), (0.0, 0.0, LIFT))))


@kernel
def _off_surfaces(world: Geometry, meshes: Meshes, rows: Array, point: Vector) -> Vector:
    """A point on a surface, as a ray's hit is, goes just outside it. A mesh's outside is the side with more room."""
    for row in rows:
        outside, most_room_m = point, 0.0
        for axis in range(len(AXES) if is_solid(world, row) else 0):
            way = load(AXES[axis])
            probe = add_scaled(point, way, STAND_OFF_M)
            if 0.0 < ray_distance(world, meshes, row, probe, scale(way, -1.0), 2.0 * STAND_OFF_M) < 1.1 * STAND_OFF_M:
                room_m = ray_distance(world, meshes, row, probe, way, FARTHEST_FACE_M)
                if room_m > most_room_m:
                    outside, most_room_m = probe, room_m
        point = outside
    return point


@kernel
def _is_sheltered(world: Geometry, meshes: Meshes, rows: Array, start: Vector, place: Vector) -> bool:
    """A blast goes round a small shape, but not round a wall of them."""
    if is_hidden(world, meshes, rows, start, place):
        return True
    way, reach = unit(subtract(place, start)), length(subtract(place, start))
    aside = unit(cross(add_scaled(way, (1.0, 0.0, 0.0), 1e-6), UP))
    for leftward, upward in ((0.0, 0.0), (1.0, 0.0), (-1.0, 0.0), (0.0, 1.0)):
        shift = add_scaled(scale(aside, leftward), cross(aside, way), upward)
        if not (
            _meets_small_shape(world, meshes, rows, add_scaled(start, shift, SMALLEST_SCREEN_M), way, reach)
            or (leftward + upward != 0.0 and _meets_small_shape(world, meshes, rows, start, shift, SMALLEST_SCREEN_M))
        ):
            return False
    return True


@kernel
def _meets_small_shape(world: Geometry, meshes: Meshes, rows: Array, start: Vector, way: Vector, reach: float) -> bool:
    for row in rows:
        is_small = world.shape_radius[row] <= SMALLEST_SCREEN_M and world.shape_kind[row] != PLANE
        if is_small and is_solid(world, row) and ray_distance(world, meshes, row, start, way, reach) < reach:
            return True
    return False
