"""Intersects a ray with a geom."""

from math import inf, sqrt
from typing import Any

from lodur_harness.film.raytracer.kernel import kernel
from lodur_harness.film.raytracer.vectors import cross, dot, into_geom, plus, scaled, times, vector
from lodur_harness.film.raytracer.view import BOX, CAPSULE, ELLIPSOID, MESH, PLANE, TRIANGLES_PER_LEAF, Floats, Vector

Hit = tuple[float, Vector]  # distance along the ray, and a normal of any length
MISS: Hit = (inf, (0.0, 0.0, 1.0))


@kernel
def enter_sphere(start: Vector, ray: Vector, radius: float) -> float:
    """The distance at which a line enters a sphere at the origin; with z zeroed, an endless tube."""
    a, b = dot(ray, ray), dot(start, ray)
    discriminant = b * b - a * (dot(start, start) - radius * radius)
    return (-b - sqrt(discriminant)) / a if discriminant > 0.0 else inf


@kernel
def cross_box(start: Vector, ray: Vector, half: Vector) -> tuple[float, float, Vector]:
    """The distances at which a line enters and leaves a box at the origin, and the face that it enters."""
    # Not quite zero, so that a ray along a face gives no NaN.
    per_m = (1.0 / (ray[0] + 1e-30), 1.0 / (ray[1] + 1e-30), 1.0 / (ray[2] + 1e-30))
    middle = scaled(times(start, per_m), -1.0)
    reach = times(half, (abs(per_m[0]), abs(per_m[1]), abs(per_m[2])))
    near, far = plus(middle, reach, -1.0), plus(middle, reach, 1.0)
    enters = max(near[0], near[1], near[2])
    face = (-per_m[0] * (near[0] == enters), -per_m[1] * (near[1] == enters), -per_m[2] * (near[2] == enters))
    return enters, min(far[0], far[1], far[2]), face


@kernel
def hit_rod(start: Vector, ray: Vector, half: Vector, round_ends: bool) -> Hit:
    radius = half[0]
    half_length = half[2] - radius if round_ends else half[2]
    distance = enter_sphere((start[0], start[1], 0.0), (ray[0], ray[1], 0.0), radius)
    point = plus(start, ray, distance)
    if abs(point[2]) <= half_length:
        return distance, (point[0], point[1], 0.0)
    side = 1.0 if (point[2] if distance < inf else -ray[2]) > 0.0 else -1.0
    from_end = (start[0], start[1], start[2] - side * half_length)
    if round_ends:
        distance = enter_sphere(from_end, ray, radius)
        return distance, plus(from_end, ray, distance)
    distance = -from_end[2] / ray[2]
    point = plus(from_end, ray, distance)
    return (distance, (0.0, 0.0, side)) if dot(point, point) <= radius * radius else MISS


@kernel
def hit_triangle(triangle: Any, start: Vector, ray: Vector) -> Hit:
    side_a, side_b = vector(triangle[1]), vector(triangle[2])
    normal = cross(side_a, side_b)
    facing = -dot(ray, normal)
    if facing == 0.0:
        return MISS
    offset = plus(start, vector(triangle[0]), -1.0)
    swept = cross(offset, ray)
    share_a, share_b = dot(side_b, swept) / facing, -dot(side_a, swept) / facing
    if share_a < 0.0 or share_b < 0.0 or share_a + share_b > 1.0:
        return MISS
    return dot(offset, normal) / facing, scaled(normal, facing)


@kernel
def hit_mesh(nodes: Floats, triangles: Floats, geom: Any, start: Vector, ray: Vector) -> tuple[Hit, int]:
    """The nearest hit, and its triangle."""
    nearest = MISS
    triangle = 0
    node = 1
    while node:
        box = nodes[geom.first_node + node]
        enters, leaves, _ = cross_box(plus(start, vector(box[0]), -1.0), ray, vector(box[1]))
        if max(enters, 0.0) <= min(leaves, nearest[0]):
            if node < geom.leaves:
                node *= 2
                continue
            first = geom.first_triangle + (node - geom.leaves) * TRIANGLES_PER_LEAF
            for index in range(first, first + TRIANGLES_PER_LEAF):
                hit = hit_triangle(triangles[index], start, ray)
                if 0.0 < hit[0] < nearest[0]:
                    nearest = hit
                    triangle = index
        # Climb past finished right children, then go to the sibling: no stack is needed.
        while node & 1:
            node >>= 1
        if node:
            node += 1
    return nearest, triangle


@kernel
def hit_geom(nodes: Floats, triangles: Floats, geom: Any, start_world: Vector, ray_world: Vector) -> Hit:
    start = into_geom(geom, plus(start_world, vector(geom.pos), -1.0))
    ray = into_geom(geom, ray_world)
    half = vector(geom.half_size)
    if geom.form == PLANE:
        distance = -start[2] / ray[2]
        point = plus(start, ray, distance)
        seen = ray[2] < 0.0 and abs(point[0]) <= half[0] and abs(point[1]) <= half[1]
        return (distance, (0.0, 0.0, 1.0)) if seen else MISS
    if geom.form == ELLIPSOID:
        squash = (1.0 / half[0], 1.0 / half[1], 1.0 / half[2])
        distance = enter_sphere(times(start, squash), times(ray, squash), 1.0)
        return distance, times(plus(start, ray, distance), times(squash, squash))
    if geom.form == BOX:
        enters, leaves, face = cross_box(start, ray, half)
        return (enters, face) if enters <= leaves else MISS
    if geom.form == MESH:
        return hit_mesh(nodes, triangles, geom, start, ray)[0]
    return hit_rod(start, ray, half, geom.form == CAPSULE)
