"""Splits rotations into the rig's hinge angles. The right side is solved as the mirror image of a left."""

import numpy as np

from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD
from lodur.motion.rotations import Floats

_CROSSING_RAD = np.radians(55)


def mirrored_to_left(rotations: Floats, side: float) -> Floats:
    mirror = np.array([1.0, side, 1.0])
    return np.asarray(rotations * np.outer(mirror, mirror))


def clamped_angle(muscle: int, angles: Floats) -> Floats:
    """An angle out of range goes to the nearer end, whichever way round that is.

    Opposite the range, where the nearer end would flip, it passes through the middle instead.
    """
    middle = (LOWEST_RAD[muscle] + HIGHEST_RAD[muscle]) / 2
    away = (angles - middle + np.pi) % (2 * np.pi) - np.pi
    most = (HIGHEST_RAD[muscle] - middle) * np.minimum((np.pi - np.abs(away)) / _CROSSING_RAD, 1)
    return np.asarray(middle + np.clip(away, -most, most))


def pitch_roll_yaw(rotations: Floats) -> tuple[Floats, Floats, Floats]:
    """Turns about y, then x, then z, which is the order of the spine, the shoulder, the hip and the ankle."""
    return (
        np.arctan2(rotations[:, 0, 2], rotations[:, 2, 2]),
        np.arcsin(np.clip(-rotations[:, 1, 2], -1, 1)),
        np.arctan2(rotations[:, 1, 0], rotations[:, 1, 1]),
    )


def yaw_pitch_roll(rotations: Floats) -> tuple[Floats, Floats, Floats]:
    """Turns about z, then y, then x, which is the order of the neck."""
    return (
        np.arctan2(rotations[:, 1, 0], rotations[:, 0, 0]),
        np.arcsin(np.clip(-rotations[:, 2, 0], -1, 1)),
        np.arctan2(rotations[:, 2, 1], rotations[:, 2, 2]),
    )
