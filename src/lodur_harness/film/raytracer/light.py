"""Shades a point on a surface."""

from math import floor, inf, sqrt
from typing import Any

from lodur_harness.film.raytracer.kernel import kernel
from lodur_harness.film.raytracer.shapes import hit_geom, hit_mesh
from lodur_harness.film.raytracer.vectors import cross, dot, into_geom, mixed, plus, scaled, times, unit, vector
from lodur_harness.film.raytracer.view import PLANE, SUN, SUN_ACROSS, SUN_ALONG, Vector, View

SUNLIGHT: Vector = (0.68, 0.62, 0.52)
SKYLIGHT: Vector = (0.30, 0.34, 0.41)
BOUNCE_LIGHT: Vector = (0.15, 0.13, 0.12)
HORIZON: Vector = (0.72, 0.77, 0.82)
ZENITH: Vector = (0.20, 0.38, 0.70)
SKIN_M = 1e-5  # keeps a ray from hitting the surface that it leaves
FACET_M = 0.01  # and keeps the facets of a smooth mesh from shading each other


@kernel
def sunlight_at(view: View, point: Vector) -> float:
    grid = view.shadows
    across = (dot(point, SUN_ACROSS) - view.shadow_corner[0]) / view.shadow_cell_m
    along = (dot(point, SUN_ALONG) - view.shadow_corner[1]) / view.shadow_cell_m
    column, row = min(max(across, 0.0), grid.columns - 1.0), min(max(along, 0.0), grid.rows - 1.0)
    cell = int(row) * grid.columns + int(column)
    light = 1.0
    for slot in range(grid.starts[cell], grid.starts[cell + 1]):
        geom = view.geoms[grid.members[slot]]
        if 0.0 < hit_geom(view.nodes, view.triangles, geom, point, SUN)[0] < inf:
            light *= 1.0 - geom.rgba[3]
            if light <= 0.0:
                break
    return light


@kernel
def paint_at(view: View, geom: Any, point: Vector, pixel_m: float) -> Vector:
    paint = vector(geom.rgba)
    if geom.texture < 0:
        return paint
    local = into_geom(geom, plus(point, vector(geom.pos), -1.0))
    u, v = local[0] * geom.repeats_per_m[0] - 0.5, -local[1] * geom.repeats_per_m[1] - 0.5
    last = view.textures.shape[1] - 1
    row, column = min(int((v - floor(v)) * (last + 1)), last), min(int((u - floor(u)) * (last + 1)), last)
    # A pattern finer than the pixels would shimmer, so it fades to its mean.
    blur = min(3.0 * pixel_m * max(geom.repeats_per_m[0], geom.repeats_per_m[1]), 1.0)
    texel = vector(view.textures[geom.texture, row, column])
    return times(paint, mixed(texel, vector(view.texture_means[geom.texture]), blur))


@kernel
def smooth_surface(view: View, geom: Any, point: Vector, flat: Vector, ray: Vector) -> tuple[Vector, Vector]:
    """The paint and the normal where a ray from the eye meets a mesh with corners. Such a mesh has the world's axes."""
    origin = vector(geom.pos)
    index = hit_mesh(view.nodes, view.triangles, geom, plus(view.eye, origin, -1.0), ray)[1]
    side_a, side_b = vector(view.triangles[index, 1]), vector(view.triangles[index, 2])
    offset = plus(plus(point, origin, -1.0), vector(view.triangles[index, 0]), -1.0)
    area = dot(cross(side_a, side_b), flat)
    share_a, share_b = dot(cross(offset, side_b), flat) / area, dot(cross(side_a, offset), flat) / area
    normal, paint, u, v = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 0.0, 0.0
    for corner, share in enumerate((1.0 - share_a - share_b, share_a, share_b)):
        values = view.corners[index, corner]
        normal = plus(normal, vector(values), share)
        paint = plus(paint, (values[3], values[4], values[5]), share)
        u += share * values[6]
        v += share * values[7]
    if geom.texture >= 0 and abs(u) + abs(v) < inf:
        last = view.textures.shape[1] - 1
        row, column = min(int((v - floor(v)) * (last + 1)), last), min(int((u - floor(u)) * (last + 1)), last)
        paint = times(paint, vector(view.textures[geom.texture, row, column]))
    facing = dot(normal, flat)
    return paint, unit(scaled(normal, facing)) if abs(facing) > 0.1 else flat


@kernel
def shade(view: View, geom: Any, point: Vector, normal: Vector, ray: Vector, distance: float) -> Vector:
    clear_of_it = plus(point, normal, SKIN_M)
    to_eye = max(-dot(normal, ray), 1e-6)
    if geom.has_corners:
        paint, normal = smooth_surface(view, geom, point, normal, ray)
        to_eye = max(-dot(normal, ray), 1e-6)
        clear_of_it = plus(point, normal, FACET_M)
    else:
        paint = paint_at(view, geom, point, distance * sqrt(dot(view.pixel_down, view.pixel_down)) / to_eye)
    # Some light comes from the camera, so that a shape still reads in shadow or under a roof.
    ambient = mixed(BOUNCE_LIGHT, SKYLIGHT, 0.5 + 0.5 * normal[2])
    light = plus(ambient, (1.0, 0.97, 0.93), 0.24 * to_eye + geom.emission)
    to_sun = dot(normal, SUN)
    sun = sunlight_at(view, clear_of_it) if to_sun > 0.0 else 0.0
    colour = times(paint, plus(light, SUNLIGHT, sun * to_sun))
    if geom.form != PLANE:
        glint = max(dot(normal, unit(plus(SUN, ray, -1.0))), 0.0) ** 40
        colour = plus(colour, SUNLIGHT, 0.2 * sun * glint)
        colour = plus(colour, HORIZON, 0.08 * (1.0 - to_eye) ** 3)
    depth = (distance / view.haze_m) ** 3
    return mixed(colour, HORIZON, depth / (1.0 + depth))
