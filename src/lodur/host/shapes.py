"""Distances, rays and overlaps of collision shapes, each given as a row of `Geometry`'s tables."""

from math import copysign, inf, sqrt

from lodur.core.maths.vectors import (
    FORWARD,
    LEFTWARD,
    TINY,
    UP,
    ZERO,
    Vector,
    add,
    add_scaled,
    at_most,
    clamp,
    dot,
    length,
    load,
    load_quaternion,
    rotate,
    scale,
    store,
    subtract,
    unit,
)
from lodur.jit import Array, entry, inline_kernel, kernel
from lodur.jit.signatures import Floats1, Floats2, Int32s1, Ints1

KINDS = {"plane": 0, "sphere": 2, "capsule": 3, "cylinder": 5, "box": 6, "mesh": 7}  # MuJoCo's numbers
PLANE, SPHERE, CAPSULE, CYLINDER, BOX, MESH = KINDS.values()
SOLID = 0x7FFFFFFF  # every collision bit, so that a puppet meets whatever is solid, however a level groups its shapes
PUPPET_RADIUS_M = 1.8  # about its pelvis, for the tallest with its arms up
PRIMITIVES = (PLANE, SPHERE, CAPSULE, CYLINDER, BOX)
SPHERES_PER_CAPSULE = 9  # in a test for overlap


def bounding_radius(kind: int, x: float, y: float, z: float, *size: float) -> float:
    """Takes the centre of the shape's box, and then its size."""
    if kind in (PLANE, SPHERE, CAPSULE):
        return sum(size) * (kind != PLANE)
    a, b, c = (size[0], size[0], size[1]) if kind == CYLINDER else size
    a, b, c = abs(x) + a, abs(y) + b, abs(z) + c
    return sqrt(a * a + b * b + c * c)


@kernel
def column(axes: Array, index: int) -> Vector:
    return axes[index], axes[3 + index], axes[6 + index]


@kernel
def to_local(axes: Array, vector: Vector) -> Vector:
    return dot(vector, column(axes, 0)), dot(vector, column(axes, 1)), dot(vector, column(axes, 2))


@kernel
def _to_world(axes: Array, vector: Vector) -> Vector:
    in_plane = add_scaled(add_scaled(ZERO, column(axes, 0), vector[0]), column(axes, 1), vector[1])
    return add_scaled(in_plane, column(axes, 2), vector[2])


@entry
def pose_shape(
    centre: Floats1, is_along_y: bool, origin: Floats1, rotation: Floats1, position: Floats1, axes: Floats1
) -> None:
    """Fill in the position and the axes of a rig's shape, from the origin and the quaternion of its segment."""
    turn = load_quaternion(rotation)
    store(position, add(load(origin), rotate(turn, load(centre))))
    x_axis, y_axis, z_axis = rotate(turn, FORWARD), rotate(turn, LEFTWARD), rotate(turn, UP)
    if is_along_y:
        y_axis, z_axis = scale(z_axis, -1.0), y_axis
    for row in range(3):
        axes[3 * row], axes[3 * row + 1], axes[3 * row + 2] = x_axis[row], y_axis[row], z_axis[row]


@inline_kernel
def capsule_in(kind: int, size: Array, position: Array, axes: Array) -> tuple[Vector, Vector, float]:
    """A puppet's capsule, or the capsule inside its box: two ends and a radius."""
    axis, half_length, radius = 2, size[1], size[0]
    if kind == BOX:
        axis, radius = 0 if size[0] > size[2] else 2, min(size[0], size[1], size[2])
        half_length = size[axis] - radius
    along = column(axes, axis)
    return add_scaled(load(position), along, -half_length), add_scaled(load(position), along, half_length), radius


@entry
def capsule_of_shape(kind: int, size: Floats1, position: Floats1, axes: Floats1) -> tuple[Vector, Vector, float]:
    return capsule_in(kind, size, position, axes)


@kernel
def half_sizes(kind: int, size: Array, bounds: Array) -> Vector:
    """From `size` where it can be, which a game may have changed since the level was compiled."""
    if kind == SPHERE:
        return size[0], size[0], size[0]
    if kind in (CAPSULE, CYLINDER):
        return size[0], size[0], size[1] + (size[0] if kind == CAPSULE else 0.0)
    return load(size) if kind == BOX else (bounds[3], bounds[4], bounds[5])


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
def toward_shape(point: Vector, kind: int, size: Array, bounds: Array, position: Array, axes: Array) -> Vector:
    """From a point to the nearest of a shape, or zero from inside it. Other kinds count as their bounding box."""
    x, y, z = to_local(axes, subtract(point, load(position)))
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
    return _to_world(axes, subtract(nearest, (x, y, z)))


@entry
def lowest_point(kinds: Int32s1, sizes: Floats2, positions: Floats2, axes: Floats2, rows: Ints1) -> float:
    """The height of the lowest point of these boxes and capsules."""
    lowest = inf
    for index in range(len(rows)):
        row = rows[index]
        size, x, y, z = sizes[row], abs(axes[row, 6]), abs(axes[row, 7]), abs(axes[row, 8])
        depth = size[0] * x + size[1] * y + size[2] * z if kinds[row] == BOX else size[0] + size[1] * z
        lowest = min(lowest, positions[row, 2] - depth)
    return lowest


@entry
def overlap_m(
    kinds: Int32s1, sizes: Floats2, bounds: Floats2, positions: Floats2, axes: Floats2, own: Ints1, others: Ints1,
    offset: Floats1,
) -> float:  # fmt: skip
    """How deep a puppet's shapes would lie in the others, if it were moved by `offset`."""
    deepest = 0.0
    for part in range(len(own)):
        a, b, radius = capsule_in(kinds[own[part]], sizes[own[part]], positions[own[part]], axes[own[part]])
        a, b = add(a, load(offset)), add(b, load(offset))
        for index in range(len(others)):
            row = others[index]
            for sphere in range(SPHERES_PER_CAPSULE):
                centre = add_scaled(a, subtract(b, a), sphere / (SPHERES_PER_CAPSULE - 1))
                gap = length(toward_shape(centre, kinds[row], sizes[row], bounds[row], positions[row], axes[row]))
                deepest = max(deepest, radius - gap)
                if gap > PUPPET_RADIUS_M:
                    break
    return deepest


@entry
def first_hit(
    kinds: Int32s1, sizes: Floats2, bounds: Floats2, positions: Floats2, axes: Floats2, rows: Ints1, origin: Floats1,
    direction: Floats1, normal: Floats1,
) -> tuple[float, int]:  # fmt: skip
    """The distance to the first of these shapes that a ray enters, and its row or -1. Fills in the normal there."""
    nearest, nearest_row = inf, -1
    for index in range(len(rows)):
        row = rows[index]
        if length(toward_shape(load(origin), kinds[row], sizes[row], bounds[row], positions[row], axes[row])) < TINY:
            continue
        start = to_local(axes[row], subtract(load(origin), load(positions[row])))
        distance, outward = enter_shape(
            kinds[row], sizes[row], bounds[row], start, to_local(axes[row], load(direction))
        )
        if distance < nearest:
            nearest, nearest_row = distance, row
            store(normal, _to_world(axes[row], outward))
    return nearest, nearest_row


@kernel
def enter_shape(kind: int, size: Array, bounds: Array, start: Vector, way: Vector) -> tuple[float, Vector]:
    """The distance and the normal at which a ray from outside enters a shape, in its frame. A miss is at infinity."""
    if kind == PLANE:
        return -start[2] / way[2] if way[2] < 0.0 else inf, UP
    if kind == SPHERE:
        return _enter_round(start, way, size[0])
    if kind not in (CAPSULE, CYLINDER):
        return _enter_box(subtract(start, load(bounds)), way, half_sizes(kind, size, bounds))
    nearest, normal = _enter_round((start[0], start[1], 0.0), (way[0], way[1], 0.0), size[0])
    if not abs(start[2] + nearest * way[2]) <= size[1]:
        nearest = inf
    for side in (-1.0, 1.0):
        from_end = add_scaled(start, UP, -side * size[1])
        distance, outward = _enter_round(from_end, way, size[0])
        if kind == CYLINDER:
            is_facing = side * way[2] < 0.0 < side * from_end[2]
            distance, outward = -from_end[2] / way[2] if is_facing else inf, scale(UP, side)
            distance = distance if is_facing and length(add_scaled(from_end, way, distance)) <= size[0] else inf
        if distance < nearest:
            nearest, normal = distance, outward
    return nearest, normal


@kernel
def _enter_round(start: Vector, way: Vector, radius: float) -> tuple[float, Vector]:
    """A sphere, or with no z an endless cylinder."""
    squared, closing, outside = dot(way, way), -dot(start, way), dot(start, start) - radius * radius
    discriminant = closing * closing - squared * outside
    if closing <= 0.0 or outside < 0.0 or discriminant < 0.0:
        return inf, UP
    distance = (closing - sqrt(discriminant)) / squared
    return distance, unit(add_scaled(start, way, distance))


@kernel
def _enter_box(start: Vector, way: Vector, half: Vector) -> tuple[float, Vector]:
    enters, leaves, normal = -inf, inf, UP
    for axis in range(3):
        if way[axis] == 0.0:
            leaves = leaves if abs(start[axis]) <= half[axis] else -inf
            continue
        side = -copysign(1.0, way[axis])
        distance = (side * half[axis] - start[axis]) / way[axis]
        leaves = min(leaves, (-side * half[axis] - start[axis]) / way[axis])
        if distance > enters:
            enters, normal = distance, scale((FORWARD, LEFTWARD, UP)[axis], side)
    return enters if 0.0 <= enters <= leaves else inf, normal
