"""Measures how deeply the mannequin's limbs overlap. They are thicker than most performers'."""

from itertools import product
from typing import NamedTuple

import numpy as np

from lodur.core.model.anatomy import ANKLE_HEIGHT_M, FOREARM_M, REGIONS, SHIN_M, THIGH_M, UPPER_ARM_M
from lodur.motion.rotations import Floats, dot, length, rotated

_MARGIN_M = 0.005


class _Capsule(NamedTuple):
    radius: float
    start: tuple[float, float, float]
    end: tuple[float, float, float]


def _bone(radius: float, size: float) -> _Capsule:
    return _Capsule(radius, (0, 0, -0.4 * radius), (0, 0, 0.4 * radius - size))


# The rig's shapes, with a capsule in place of each box.
CAPSULES = {
    "chest": _Capsule(0.113, (0, -0.042, 0.1), (0, 0.042, 0.1)),
    "abdomen": _Capsule(0.102, (0, -0.032, 0.1), (0, 0.032, 0.1)),
    "pelvis": _Capsule(0.105, (0, -0.052, 0.06), (0, 0.052, 0.06)),
    "upper_arm": _bone(0.043, UPPER_ARM_M),
    "forearm": _bone(0.034, FOREARM_M),
    "hand": _Capsule(0.036, (0, 0, -0.02), (0, 0, -0.145)),
    "thigh": _bone(0.07, THIGH_M),
    "shin": _bone(0.05, SHIN_M),
    "foot": _Capsule(0.052, (-0.05, 0, -ANKLE_HEIGHT_M / 2), (0.165, 0, -ANKLE_HEIGHT_M / 2)),
}


def overlap(origins: Floats, rotations: Floats, some: tuple[str, ...], others: tuple[str, ...]) -> Floats:
    """For each frame, the metres by which the two sets of regions lack room between them."""

    def placed(region: str) -> tuple[float, Floats, Floats]:
        radius, start, end = CAPSULES[region.removesuffix("_l").removesuffix("_r")]
        origin, rotation = origins[:, REGIONS.index(region)], rotations[:, REGIONS.index(region)]
        return radius, origin + rotated(rotation, np.array(start)), rotated(rotation, np.subtract(end, start))

    deepest = np.zeros(len(origins))
    for (radius, start, along), (other_radius, *other) in product(map(placed, some), map(placed, others)):
        deepest = np.maximum(deepest, radius + other_radius + _MARGIN_M - _distance(start, along, *other))
    return deepest


def _distance(start: Floats, along: Floats, other_start: Floats, other_along: Floats) -> Floats:
    """The distance between two line segments."""
    apart = start - other_start
    a, b, c = dot(along, along), dot(along, other_along), dot(other_along, other_along)
    d, e = dot(along, apart), dot(other_along, apart)
    here = np.clip((b * e - c * d) / (a * c - b * b + 1e-12), 0, 1)
    there = np.clip((b * here + e) / c, 0, 1)
    here = np.clip((b * there - d) / a, 0, 1)
    return length(apart + here[:, None] * along - there[:, None] * other_along)
