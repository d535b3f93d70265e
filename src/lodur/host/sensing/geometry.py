"""Distances between a puppet's shapes and the level's."""

from math import copysign, pi, sqrt

from lodur.core.maths.vectors import TINY, Vector, add, add_scaled, at_most, clamp, dot, length, load, subtract
from lodur.host.sensing.views import BOX, CAPSULE, CYLINDER, PLANE, SPHERE, DataView, ModelView
from lodur.jit import Array, inline_kernel, kernel

PUPPET_RADIUS_M = 1.8  # about its pelvis, for the tallest with its arms up


@kernel
def column(matrix: Array, index: int) -> Vector:
    return matrix[index], matrix[3 + index], matrix[6 + index]


@inline_kernel
def rod_of(model: ModelView, data: DataView, geom: int) -> tuple[Vector, Vector, float]:
    """A puppet's capsule, or the capsule inside its box: two ends and a radius."""
    size, position, matrix = model.geom_size[geom], data.geom_xpos[geom], data.geom_xmat[geom]
    axis, half_length, radius = 2, size[1], size[0]
    if model.geom_type[geom] == BOX:
        axis, radius = 0 if size[0] > size[2] else 2, min(size[0], size[1], size[2])
        half_length = size[axis] - radius
    along = column(matrix, axis)
    return add_scaled(load(position), along, -half_length), add_scaled(load(position), along, half_length), radius


@kernel
def nearest_approach(a: Vector, a_end: Vector, b: Vector, b_end: Vector) -> tuple[float, float]:
    """The gap between two line segments, and how far along the first it is, 0..1."""
    u, v, w = subtract(a_end, a), subtract(b_end, b), subtract(a, b)
    uu, uv, vv, uw, vw = dot(u, u) + TINY, dot(u, v), dot(v, v) + TINY, dot(u, w), dot(v, w)
    along_a = clamp((uv * vw - vv * uw) / max(uu * vv - uv * uv, TINY * TINY), 0.0, 1.0)
    along_b = clamp((uv * along_a + vw) / vv, 0.0, 1.0)
    along_a = clamp((uv * along_b - uw) / uu, 0.0, 1.0)
    return length(subtract(add_scaled(a, u, along_a), add_scaled(b, v, along_b))), along_a


@kernel
def toward_geom(point: Vector, kind: int, size: Array, bounds: Array, position: Array, matrix: Array) -> Vector:
    """From a point to the nearest of a geom, or zero from inside it. Other shapes count as their bounding box."""
    x_axis, y_axis, z_axis = column(matrix, 0), column(matrix, 1), column(matrix, 2)
    offset = subtract(point, load(position))
    x, y, z = dot(offset, x_axis), dot(offset, y_axis), dot(offset, z_axis)
    if kind == PLANE:
        nearest = (x, y, min(z, 0.0))
    elif kind in (SPHERE, CAPSULE):
        spine = (0.0, 0.0, copysign(min(abs(z), size[1]), z) if kind == CAPSULE else 0.0)
        nearest = add(spine, at_most(subtract((x, y, z), spine), size[0]))
    elif kind == CYLINDER:
        nearest = add(at_most((x, y, 0.0), size[0]), (0.0, 0.0, clamp(z, -size[1], size[1])))
    else:
        half = half_sizes(kind, size, bounds)
        nearest = (
            clamp(x, bounds[0] - half[0], bounds[0] + half[0]),
            clamp(y, bounds[1] - half[1], bounds[1] + half[1]),
            clamp(z, bounds[2] - half[2], bounds[2] + half[2]),
        )
    gap = subtract(nearest, (x, y, z))
    return add_scaled(add_scaled(add_scaled((0.0, 0.0, 0.0), x_axis, gap[0]), y_axis, gap[1]), z_axis, gap[2])


@kernel
def half_sizes(kind: int, size: Array, bounds: Array) -> Vector:
    """From `size` where it can be, which a game may have changed since the level was compiled."""
    if kind == SPHERE:
        return size[0], size[0], size[0]
    if kind in (CAPSULE, CYLINDER):
        return size[0], size[0], size[1] + (size[0] if kind == CAPSULE else 0.0)
    return load(size) if kind == BOX else (bounds[3], bounds[4], bounds[5])


@kernel
def glowing_radius(kind: int, size: Array, bounds: Array) -> float:
    """Of a disc that shows as much surface as the geom does, on average."""
    x, y, z = half_sizes(kind, size, bounds)
    return 1e3 if kind == PLANE else sqrt(2.0 * (x * y + y * z + z * x) / pi)
