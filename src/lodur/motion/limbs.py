"""A performer's arm or leg, as two bones with a hinge between them."""

from typing import NamedTuple

import numpy as np

from lodur.core.model import anatomy
from lodur.motion.filters import smoothstep
from lodur.motion.rotations import Floats, dot, length, perpendicular_part, rotated, unit, unrotated
from lodur.motion.source_motion import SourceMotion


class Limb(NamedTuple):
    """The performer's limb in the world."""

    upper: Floats  # unit directions, outward along the bones
    lower: Floats
    left: Floats  # the hinge's axis, which points left while the limb hangs at rest
    local_left: Floats  # the same in the upper joint's own axes

    @property
    def bend(self) -> Floats:
        return np.arccos(np.clip(dot(self.upper, self.lower), -1, 1))


def regions_of(limb: int) -> tuple[str, ...]:
    return anatomy.REGIONS[anatomy.LIMB_ROOT[limb] :][:3]


def limb_of(source: SourceMotion, limb: int, trunk: Floats) -> Limb:
    """A limb's bones and hinge axis. A straight limb keeps the axis that it had, in its own joint, when bent."""
    regions = regions_of(limb)
    root, middle, end = (source.positions[region] for region in regions)
    upper, lower, joint = unit(middle - root), unit(end - middle), source.rotation[regions[0]]
    normal = np.cross(upper, lower) if limb >= anatomy.LEG_L else np.cross(lower, upper)
    shown = smoothstep(length(normal), np.sin(np.radians(10)), np.sin(np.radians(30)))[:, None]
    # A limb that never bends is taken to have no twist: the trunk's left, swung from hanging to where the limb points.
    halfway = unit(upper - trunk[..., 2])
    untwisted = trunk[..., 1] - 2 * dot(trunk[..., 1], halfway)[:, None] * halfway
    local_left = unit(unrotated(joint, shown * normal + 1e-3 * untwisted).mean(axis=0))
    left = shown * unit(normal) + (1 - shown) * rotated(joint, local_left)
    return Limb(upper, lower, unit(perpendicular_part(left, upper)), local_left)
