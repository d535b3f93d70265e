"""What arms and legs share: two bones with a hinge between them."""

from typing import NamedTuple

import numpy as np

from lodur.core.model import anatomy
from lodur.motion.performance import Performance
from lodur.motion.rotations import Floats, across, dot, length, seen_from, turned, unit
from lodur.motion.signals import ramp


class Limb(NamedTuple):
    """The performer's limb in the world."""

    upper: Floats  # unit directions, outward along the bones
    lower: Floats
    left: Floats  # the hinge's axis, which points left while the limb hangs at rest
    own_left: Floats  # the same in the upper joint's own axes

    @property
    def bend(self) -> Floats:
        return np.arccos(np.clip(dot(self.upper, self.lower), -1, 1))


def regions_of(limb: int) -> tuple[str, ...]:
    return anatomy.REGIONS[anatomy.LIMB_ROOT[limb] :][:3]


def limb_of(performance: Performance, limb: int, trunk: Floats) -> Limb:
    """A bent limb shows its hinge's axis. A straight one keeps the axis that it had, in its own joint, when bent."""
    regions = regions_of(limb)
    root, middle, end = (performance.at[region] for region in regions)
    upper, lower, joint = unit(middle - root), unit(end - middle), performance.rotation[regions[0]]
    normal = np.cross(upper, lower) if limb >= anatomy.LEG_L else np.cross(lower, upper)
    shown = ramp(length(normal), np.sin(np.radians(10)), np.sin(np.radians(30)))[:, None]
    # One that never bends is taken to have no twist: the trunk's left, swung from hanging to where the limb points.
    halfway = unit(upper - trunk[..., 2])
    untwisted = trunk[..., 1] - 2 * dot(trunk[..., 1], halfway)[:, None] * halfway
    own_left = unit(seen_from(joint, shown * normal + 1e-3 * untwisted).mean(axis=0))
    left = shown * unit(normal) + (1 - shown) * turned(joint, own_left)
    return Limb(upper, lower, unit(across(left, upper)), own_left)
