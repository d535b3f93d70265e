"""Rays and distances against a few of the level's shapes, for finding handholds and standing room."""

from math import inf

from lodur.core.maths.vectors import Vector, dot, load, subtract
from lodur.host.engine import Geometry
from lodur.host.meshes import Meshes
from lodur.host.sensing.rays import ray_distance
from lodur.host.sensing.records import ShapeRecords, is_solid
from lodur.host.shapes import toward_shape
from lodur.jit import Array, kernel


@kernel
def gather_near(
    world: Geometry, shapes: ShapeRecords, level: Array, centre: Vector, within_m: float, found: Array
) -> int:
    """Lists the solid shapes near a point that no hand holds, and returns how many."""
    count = 0
    for row in level:
        offset, radius = subtract(load(world.shape_position[row]), centre), world.shape_radius[row]
        is_near = radius == 0.0 or dot(offset, offset) < (radius + within_m) ** 2
        if is_near and is_solid(world, row) and not shapes[row].is_held:
            found[count] = row
            count += 1
    return count


@kernel
def first_along(
    world: Geometry, meshes: Meshes, rows: Array, start: Vector, way: Vector, reach: float
) -> tuple[float, int]:
    """The distance to the first of these shapes, which is infinite past `reach`, and its row."""
    nearest, first = inf, -1
    for row in rows:
        distance = ray_distance(world, meshes, row, start, way, reach)
        if distance < min(nearest, reach):
            nearest, first = distance, row
    return nearest, first


@kernel
def toward_row(world: Geometry, row: int, point: Vector) -> Vector:
    kind, size, bounds = world.shape_kind[row], world.shape_size[row], world.shape_bounds[row]
    return toward_shape(point, kind, size, bounds, world.shape_position[row], world.shape_axes[row])
