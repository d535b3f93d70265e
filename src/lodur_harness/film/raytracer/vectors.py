"""Vectors as tuples, which stay in registers. The library's own are private to it."""

from math import sqrt
from typing import Any

from lodur_harness.film.raytracer.kernel import kernel
from lodur_harness.film.raytracer.view import Vector


@kernel
def vector(row: Any) -> Vector:
    return float(row[0]), float(row[1]), float(row[2])


@kernel
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def times(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@kernel
def scaled(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@kernel
def plus(a: Vector, b: Vector, factor: float) -> Vector:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


@kernel
def mixed(a: Vector, b: Vector, share_of_b: float) -> Vector:
    return plus(scaled(a, 1.0 - share_of_b), b, share_of_b)


@kernel
def unit(a: Vector) -> Vector:
    return scaled(a, 1.0 / sqrt(dot(a, a)))


@kernel
def into_geom(geom: Any, a: Vector) -> Vector:
    axes = geom.axes
    return (
        axes[0, 0] * a[0] + axes[0, 1] * a[1] + axes[0, 2] * a[2],
        axes[1, 0] * a[0] + axes[1, 1] * a[1] + axes[1, 2] * a[2],
        axes[2, 0] * a[0] + axes[2, 1] * a[1] + axes[2, 2] * a[2],
    )


@kernel
def out_of_geom(geom: Any, a: Vector) -> Vector:
    axes = geom.axes
    return (
        axes[0, 0] * a[0] + axes[1, 0] * a[1] + axes[2, 0] * a[2],
        axes[0, 1] * a[0] + axes[1, 1] * a[1] + axes[2, 1] * a[2],
        axes[0, 2] * a[0] + axes[1, 2] * a[1] + axes[2, 2] * a[2],
    )
