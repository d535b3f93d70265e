"""Rays against single shapes of the level, for the ground, for sight and for radiant heat."""

from math import inf

import numpy as np

from lodur.core.maths.vectors import UP, Vector, add_scaled, clamp, dot, length, load, subtract, unit
from lodur.host.engine import Geometry
from lodur.host.meshes import Meshes, mesh_hit
from lodur.host.sensing.records import is_solid
from lodur.host.shapes import BOX, PLANE, enter_shape, to_local
from lodur.jit import Array, inline_kernel, kernel

SMALLEST_SCREEN_M = 0.4  # a shape with a smaller radius hides nothing
ON_SURFACE_M = 1e-5
AXES = np.array([(0, 0, 1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, -1)], float)


@inline_kernel
def shape_distance(
    meshes: Meshes, row: int, kind: int, size: Array, bounds: Array, axes: Array, offset: Vector, way: Vector,
    reach: float,
) -> float:  # fmt: skip
    """How far a ray goes to a shape, from `offset` off its position. It is 0 from inside a box."""
    start, local_way = to_local(axes, offset), to_local(axes, way)
    if meshes.of_shape[row, 2]:
        return mesh_hit(meshes, row, start, local_way, reach)[0]
    if kind == BOX and abs(start[0]) < size[0] and abs(start[1]) < size[1] and abs(start[2]) < size[2]:
        return 0.0
    distance = enter_shape(kind, size, bounds, start, local_way)[0]
    return distance if distance >= 0.0 else inf


@kernel
def ray_distance(world: Geometry, meshes: Meshes, row: int, start: Vector, way: Vector, reach: float) -> float:
    offset, radius = subtract(start, load(world.shape_position[row])), world.shape_radius[row]
    nearest = add_scaled(offset, way, clamp(-dot(offset, way), 0.0, reach))
    if radius > 0.0 and dot(nearest, nearest) > radius * radius:
        return inf
    size, bounds, axes = world.shape_size[row], world.shape_bounds[row], world.shape_axes[row]
    return shape_distance(meshes, row, world.shape_kind[row], size, bounds, axes, offset, way, reach)


@kernel
def is_hidden(world: Geometry, meshes: Meshes, rows: Array, eye: Vector, point: Vector) -> bool:
    """Whether one of these shapes lies between two points. One that holds either of them does not count."""
    way, reach = unit(subtract(point, eye)), length(subtract(point, eye)) - 0.03
    for row in rows:
        if world.shape_radius[row] > SMALLEST_SCREEN_M and world.shape_kind[row] != PLANE and is_solid(world, row):
            is_between = 0.0 < ray_distance(world, meshes, row, eye, way, reach) < reach
            if is_between and ray_distance(world, meshes, row, point, way, 0.01) > 0.0:
                return True
    return False


@kernel
def way_out_of_mesh(world: Geometry, meshes: Meshes, row: int, point: Vector, reach: float) -> tuple[float, Vector]:
    """The distance and the axis to the nearest face that a point is on or behind. It is infinite past `reach`."""
    nearest_m, outward, axes = inf, UP, world.shape_axes[row]
    for axis in range(len(AXES)):
        way = load(AXES[axis])
        offset = add_scaled(subtract(point, load(world.shape_position[row])), way, -ON_SURFACE_M)
        distance_m, is_back = mesh_hit(meshes, row, to_local(axes, offset), to_local(axes, way), reach)
        if is_back and distance_m < nearest_m:
            nearest_m, outward = distance_m, way
    return nearest_m, outward
