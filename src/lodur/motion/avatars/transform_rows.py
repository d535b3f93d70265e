"""Kernels for rows of seven numbers, which are a position and then a quaternion, and for the quaternions."""

from math import asin, atan2

from lodur.core.maths.vectors import Quaternion, Vector, clamp, cross, dot, length, normalised
from lodur.jit import Array, kernel


@kernel
def position(rows: Array, row: int) -> Vector:
    return rows[row, 0], rows[row, 1], rows[row, 2]


@kernel
def rotation(rows: Array, row: int) -> Quaternion:
    return rows[row, 3], rows[row, 4], rows[row, 5], rows[row, 6]


@kernel
def set_position(rows: Array, row: int, v: Vector) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2] = v


@kernel
def set_rotation(rows: Array, row: int, q: Quaternion) -> None:
    rows[row, 3], rows[row, 4], rows[row, 5], rows[row, 6] = q


@kernel
def blend(a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    """From `a` toward `b`, the short way round."""
    kept = 1.0 - share if a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] >= 0.0 else share - 1.0
    return normalised(
        (kept * a[0] + share * b[0], kept * a[1] + share * b[1], kept * a[2] + share * b[2], kept * a[3] + share * b[3])
    )


@kernel
def arc(start: Vector, end: Vector) -> Quaternion:
    """The shortest turn from one vector's direction to another's."""
    x, y, z = cross(start, end)
    return normalised((length(start) * length(end) + dot(start, end), x, y, z))


@kernel
def up_in(q: Quaternion) -> Vector:
    """The world's z in a rotation's own axes."""
    w, x, y, z = q
    return 2.0 * (x * z - w * y), 2.0 * (y * z + w * x), 1.0 - 2.0 * (x * x + y * y)


@kernel
def angles_yxz(q: Quaternion) -> Vector:
    """The turns about x, y and z that make a rotation, when y's is taken first and z's last."""
    w, x, y, z = q
    return (
        asin(clamp(2.0 * (w * x - y * z), -1.0, 1.0)),
        atan2(2.0 * (x * z + w * y), 1.0 - 2.0 * (x * x + y * y)),
        atan2(2.0 * (x * y + w * z), 1.0 - 2.0 * (x * x + z * z)),
    )


@kernel
def angles_zyx(q: Quaternion) -> Vector:
    """The same, when z's is taken first and x's last."""
    w, x, y, z = q
    up = up_in(q)
    return (
        atan2(up[1], up[2]),
        asin(clamp(-up[0], -1.0, 1.0)),
        atan2(2.0 * (x * y + w * z), 1.0 - 2.0 * (y * y + z * z)),
    )
