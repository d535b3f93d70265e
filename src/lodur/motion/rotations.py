"""Vectors and rotation matrices, a row for each frame. A matrix's columns are forward, left and up."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
FORWARD, LEFT, UP = np.eye(3)


def dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i->...", a, b))


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """The vectors scaled to length 1. Zero stays zero."""
    return vectors / np.maximum(length(vectors), 1e-12)[..., None]


def perpendicular_part(vectors: Floats, direction: Floats) -> Floats:
    """The vectors without their part along a unit direction."""
    return vectors - dot(vectors, direction)[..., None] * direction


def rotated(rotations: Floats, vectors: Floats) -> Floats:
    return np.asarray(np.einsum("...ij,...j->...i", rotations, vectors))


def unrotated(rotations: Floats, vectors: Floats) -> Floats:
    return np.asarray(np.einsum("...ji,...j->...i", rotations, vectors))


def relative(parent: Floats, child: Floats) -> Floats:
    return parent.swapaxes(-1, -2) @ child


def axis_rotations(axis: ArrayLike, angles: ArrayLike) -> Floats:
    """Rotations about one unit axis."""
    x, y, z = np.asarray(axis, float)
    crossing = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    turn = np.asarray(angles, float)[..., None, None]
    return np.asarray(np.eye(3) + np.sin(turn) * crossing + (1 - np.cos(turn)) * (crossing @ crossing))


def frame_of(up: Floats, left: Floats) -> Floats:
    """The rotation with this up, and the nearest left. It is a rotation even if they are zero or parallel."""
    up = unit(up + 1e-9 * UP)
    left = unit(perpendicular_part(perpendicular_part(left, up) + 1e-9 * (LEFT + 0.01 * FORWARD), up))
    return np.stack([np.cross(left, up), left, up], axis=-1)


def heading(rotations: Floats) -> Floats:
    """The turn about the vertical, which stays defined however far a body bends forward."""
    return np.arctan2(-rotations[..., 0, 1], rotations[..., 1, 1])


def quaternions_of(rotations: Floats) -> Floats:
    """Quaternions as wxyz, each in the same hemisphere as the one before."""
    trace = np.trace(rotations, axis1=1, axis2=2)
    products = np.empty((len(rotations), 4, 4))  # four times the quaternion's outer product with itself
    products[:, 0, 0] = 1 + trace
    products[:, 0, 1:] = products[:, 1:, 0] = (rotations - rotations.swapaxes(1, 2))[:, [2, 0, 1], [1, 2, 0]]
    products[:, 1:, 1:] = rotations + rotations.swapaxes(1, 2) + (1 - trace)[:, None, None] * np.eye(3)
    quaternions = unit(products[np.arange(len(rotations)), products.diagonal(axis1=1, axis2=2).argmax(axis=1)])
    agreement = np.append(quaternions[0, 0], dot(quaternions[1:], quaternions[:-1]))
    return np.asarray(quaternions * np.cumprod(np.where(agreement < 0, -1.0, 1.0))[:, None])


def rotations_of(quaternions: Floats) -> Floats:
    w, axis = quaternions[:, 0, None, None], quaternions[:, None, 1:]
    crossing = np.cross(np.eye(3), axis)
    return np.asarray(np.eye(3) + 2 * w * crossing + 2 * crossing @ crossing)
