"""Vectors and quaternions as tuples, which live in registers and so allocate nothing."""

from math import cos, factorial, pi, sin, sqrt, tau
from typing import TypeAlias

from lodur.core.model.clock import STEP_S
from lodur.jit import Array, kernel

Vector: TypeAlias = tuple[float, float, float]
Quaternion: TypeAlias = tuple[float, float, float, float]  # w, x, y, z

ZERO = (0.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)
DOWN = (0.0, 0.0, -1.0)
FORWARD = (1.0, 0.0, 0.0)
LEFTWARD = (0.0, 1.0, 0.0)
IDENTITY = (1.0, 0.0, 0.0, 0.0)
TINY = 1e-9
# Taylor's coefficients, from the highest power down. They are good to 1e-15 up to the largest angle.
_SINE_SERIES = tuple((-1) ** term / factorial(2 * term + 1) for term in reversed(range(9)))
_COSINE_SERIES = tuple((-1) ** term / factorial(2 * term) for term in reversed(range(9)))
_LARGEST_HALF_RAD = 1.1


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def ramp(value: float, start: float, end: float) -> float:
    """0 up to `start`, 1 from `end`, and a straight line between."""
    return clamp((value - start) / max(end - start, TINY), 0.0, 1.0)


@kernel
def smooth(share: float) -> float:
    return share * share * (3.0 - 2.0 * share)


@kernel
def saturate(amount: float) -> float:
    """0 at or below 0, a half at 1, and never quite 1."""
    return amount / (1.0 + amount) if amount > 0.0 else 0.0


@kernel
def ease(value: float, goal: float, lag_s: float) -> float:
    # An implicit step cannot overshoot the goal, however short a lag the designer picks.
    gap = value - goal
    # Landing on the goal avoids denormal numbers, which are very slow.
    return goal + gap * lag_s / (lag_s + STEP_S) if abs(gap) > 1e-7 else goal


@kernel
def approach(value: float, goal: float, most: float) -> float:
    return clamp(goal, value - most, value + most)


@kernel
def clear(row: Array) -> None:
    for index in range(len(row)):  # many times quicker than assigning to a slice
        row[index] = 0.0


@kernel
def copy_into(row: Array, source: Array) -> None:
    """Fills `row` from the start of `source`."""
    for index in range(len(row)):
        row[index] = source[index]


@kernel
def load(row: Array) -> Vector:
    return row[0], row[1], row[2]


@kernel
def store(row: Array, v: Vector) -> None:
    row[0], row[1], row[2] = v


@kernel
def load_quaternion(row: Array) -> Quaternion:
    return row[0], row[1], row[2], row[3]


@kernel
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def scale(v: Vector, factor: float) -> Vector:
    return v[0] * factor, v[1] * factor, v[2] * factor


@kernel
def add_scaled(a: Vector, b: Vector, factor: float) -> Vector:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


@kernel
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def length(v: Vector) -> float:
    return sqrt(dot(v, v))


@kernel
def unit(v: Vector) -> Vector:
    """The direction of a vector, or zero if it has none."""
    size = length(v)
    return scale(v, 1.0 / size) if size > TINY else ZERO


@kernel
def at_most(v: Vector, longest: float) -> Vector:
    size = length(v)
    return scale(v, longest / size) if size > longest else v


@kernel
def rotate(q: Quaternion, v: Vector) -> Vector:
    axis = (q[1], q[2], q[3])
    turned = scale(cross(axis, v), 2.0)
    return add(add_scaled(v, turned, q[0]), cross(axis, turned))


@kernel
def compose(outer: Quaternion, inner: Quaternion) -> Quaternion:
    a, b = (outer[1], outer[2], outer[3]), (inner[1], inner[2], inner[3])
    x, y, z = add_scaled(add_scaled(cross(a, b), a, inner[0]), b, outer[0])
    return outer[0] * inner[0] - dot(a, b), x, y, z


@kernel
def turn_about(axis: Vector, angle: float) -> Quaternion:
    half = angle / 2
    if abs(half) > _LARGEST_HALF_RAD:
        sine, cosine = sin(half), cos(half)
    else:  # a pose takes one for each muscle, and the series is quicker than the C library
        sine = cosine = 0.0
        for term in range(len(_SINE_SERIES)):
            sine, cosine = sine * (half * half) + _SINE_SERIES[term], cosine * (half * half) + _COSINE_SERIES[term]
        sine *= half
    x, y, z = scale(axis, sine)
    return cosine, x, y, z


@kernel
def yawed(v: Vector, angle: float) -> Vector:
    """The level part of a vector, turned about z."""
    cosine, sine = cos(angle), sin(angle)
    return v[0] * cosine - v[1] * sine, v[0] * sine + v[1] * cosine, 0.0


@kernel
def wrapped(angle: float) -> float:
    return angle if -pi <= angle < pi else (angle + pi) % tau - pi


@kernel
def unrotate(q: Quaternion, v: Vector) -> Vector:
    return rotate(inverse(q), v)


@kernel
def normalised(q: Quaternion) -> Quaternion:
    size = (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]) ** 0.5
    return IDENTITY if size < TINY else (q[0] / size, q[1] / size, q[2] / size, q[3] / size)


@kernel
def inverse(q: Quaternion) -> Quaternion:
    return q[0], -q[1], -q[2], -q[3]


@kernel
def store_quaternion(row: Array, q: Quaternion) -> None:
    row[0], row[1], row[2], row[3] = q
