"""The mannequin as the SIMD engine collides it: spheres against the ground, and capsules against each other."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lodur.body import Rig, Shape
from lodur.core.model.anatomy import FOOT_L, FOOT_R, REGIONS
from lodur.mujoco.mannequin import pattern

# `_s` is either side, and `_o` the other.
_LEG_PAIRS = {"thigh_l": "thigh_r", "shin_l": "shin_r", "foot_l": "foot_r", "foot_s": "shin_o"}
_ALL_PAIRS = _LEG_PAIRS | {
    "forearm_s": "head chest abdomen pelvis thigh_s",
    "hand_s": "head chest pelvis thigh_s",
    "upper_arm_s": "head abdomen thigh_s",
    "thigh_s": "abdomen chest shin_o",
    "forearm_l": "forearm_r",
}


class CollisionModel(NamedTuple):
    spheres: list[tuple[int, Any, float]]  # region, centre, radius
    rims: list[tuple[int, Any, Any]]  # region, and the ends of one side of its sole, which can bear on a step's edge
    capsules: list[tuple[Any, Any, float]]  # for each region, two ends and a radius
    pairs: list[tuple[int, int]]
    effective_kg: list[float]  # the effective mass of each region, from MuJoCo's `invweight0`
    effective_inertia: list[float]
    limb_friction: float


def collision_model(soles_only: bool) -> CollisionModel:
    shapes, model = [segment.shape for segment in Rig().segments], pattern(Rig(), False)
    spheres = [
        (region, centre, radius)
        for region, shape in enumerate(shapes)
        for centre, radius in _spheres(shape)
        if not soles_only or (region in (FOOT_L, FOOT_R) and centre[2] < shape.centre[2])
    ]
    rims = []
    for foot in (FOOT_L, FOOT_R) if soles_only else ():
        centre, size = np.array(shapes[foot].centre), np.array(shapes[foot].size)
        corners = [centre + size * (x, y, -1) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        rims += [(foot, corners[index - 1], corner) for index, corner in enumerate(corners)]
    pairs = {
        tuple(REGIONS.index(_on_side(name, side)) for name in (one, other))
        for one, others in (_LEG_PAIRS if soles_only else _ALL_PAIRS).items()
        for other, side in product(others.split(), ("lr", "rl"))
    }
    return CollisionModel(
        spheres,
        rims,
        # An upright body mostly falls when one leg snags the other, so its legs have friction and their full length.
        [_capsule(shape, is_blunt=soles_only) for shape in shapes],
        sorted((one, other) for one, other in pairs),
        [1.0 / float(model.body(region).invweight0[0]) for region in REGIONS],
        (1.0 / model.dof_invweight0[6:]).tolist(),
        1.0 if soles_only else 0.0,
    )


def closest_points(start: Any, end: Any, other_start: Any, other_end: Any) -> tuple[Any, Any]:
    """The closest point on each of two line segments."""
    one, other, apart = end - start, other_end - other_start, start - other_start
    length, other_length, shared = one @ one, other @ other, one @ other
    lead, other_lead = one @ apart, other @ apart
    share = (shared * other_lead - lead * other_length) / (length * other_length - shared * shared + 1e-7)
    other_share = ((shared * share.clamp(0.0, 1.0) + other_lead) / other_length).clamp(0.0, 1.0)
    share = ((shared * other_share - lead) / length).clamp(0.0, 1.0)
    return start + one * share, other_start + other * other_share


def _on_side(name: str, sides: str) -> str:
    return name.replace("_s", f"_{sides[0]}").replace("_o", f"_{sides[1]}")


def _capsule(shape: Shape, is_blunt: bool = False) -> tuple[Any, Any, float]:
    if shape.kind == "capsule":
        radius, half = shape.size[0], np.eye(3)["xyz".index(shape.axis)] * shape.size[1]
    else:
        _, radius, longest = sorted(shape.size)
        half = np.eye(3)[shape.size.index(longest)] * (longest - radius * (0.3 if is_blunt else 1.0))
    return shape.centre - half, shape.centre + half, radius


def _spheres(shape: Shape) -> list[tuple[Any, float]]:
    if shape.kind == "capsule":
        *ends, radius = _capsule(shape)
        return [(end, radius) for end in ends]
    radius = shape.size[1] if shape.size[1] < 0.02 else 0.0  # a hand is thin enough for one layer of spheres
    corners = {tuple((np.array(shape.size) - radius) * signs + 0.0) for signs in product((-1, 1), repeat=3)}
    return [(np.add(shape.centre, corner), radius) for corner in sorted(corners)]
