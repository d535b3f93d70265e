"""The 16-segment mannequin, for any height and weight."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from lodur.core.maths.vectors import Vector
from lodur.core.model import anatomy
from lodur.core.model.anatomy import FOREARM_M, REFERENCE_HEIGHT_M, REFERENCE_MASS_KG, SHIN_M, THIGH_M, UPPER_ARM_M
from lodur.core.model.build import checked_build


class Shape(NamedTuple):
    """A capsule has `size` (radius, half length, 0) along `axis`; a box has its three half sizes."""

    kind: Literal["capsule", "box"]
    size: Vector
    centre: Vector
    axis: Literal["y", "z"] = "z"


class Segment(NamedTuple):
    """One region as a rigid body. Its frame sits at its joint, and is aligned with the world at rest."""

    region: str
    parent: str | None
    joint_in_parent: Vector  # for the pelvis, above the ground
    mass_kg: float
    centre_of_mass: Vector
    inertia: Vector  # kg m², about x, y and z through the centre of mass
    shape: Shape


class Joint(NamedTuple):
    """One muscle as a hinge. A segment's hinges turn in the order in which they are listed."""

    muscle: str
    region: str
    axis: Vector
    range_rad: tuple[float, float]
    torque_nm: tuple[float, float]  # the most toward each end of the range
    armature: float  # kg m²; without it a light hand on a stiff muscle blows up
    damping: float  # N m s per radian, of the flesh: a slack body has only this


class _Measure(NamedTuple):
    mass_share: float
    length_m: float
    centre_of_mass: Vector
    gyration: Vector  # radii about x, y and z, as shares of the length
    shape: Shape
    damping: float


def _bone(radius: float, length: float) -> Shape:
    return Shape("capsule", (radius, length / 2 - 0.4 * radius, 0), (0, 0, -length / 2))


def _trunk(radius: float, half_width: float, height: float) -> Shape:
    return Shape("capsule", (radius, half_width, 0), (0, 0, height), "y")


_HEAD = Shape("capsule", (0.086, 0.022, 0), (0.01, 0, 0.135))
_HAND = Shape("box", (0.038, 0.016, 0.082), (0, 0, -anatomy.PALM_M))
_FOOT = Shape("box", (0.129, 0.045, anatomy.ANKLE_HEIGHT_M / 2), (0.058, 0, -anatomy.ANKLE_HEIGHT_M / 2))

# Masses, centres and radii of gyration are from de Leva 1996, for a man of the reference build.
_MEASURES = {
    "head": _Measure(0.0694, 0.2429, (0.01, 0, 0.1214), (0.303, 0.315, 0.261), _HEAD, 0.5),
    "chest": _Measure(0.1596, 0.2421, (0, 0, 0.1145), (0.505, 0.320, 0.465), _trunk(0.113, 0.042, 0.1), 2.5),
    "abdomen": _Measure(0.1633, 0.2155, (0, 0, 0.113), (0.482, 0.383, 0.468), _trunk(0.102, 0.032, 0.1), 2.5),
    "pelvis": _Measure(0.1117, 0.1457, (0, 0, 0.0535), (0.615, 0.551, 0.587), _trunk(0.105, 0.052, 0.06), 0),
    "upper_arm": _Measure(0.0271, UPPER_ARM_M, (0, 0, -0.1626), (0.285, 0.269, 0.158), _bone(0.043, UPPER_ARM_M), 0.5),
    "forearm": _Measure(0.0162, FOREARM_M, (0, 0, -0.123), (0.276, 0.265, 0.121), _bone(0.034, FOREARM_M), 0.3),
    "hand": _Measure(0.0061, 0.1879, (0, 0, -0.0681), (0.235, 0.288, 0.184), _HAND, 0.1),
    "thigh": _Measure(0.1416, THIGH_M, (0, 0, -0.1729), (0.329, 0.329, 0.149), _bone(0.07, THIGH_M), 1.5),
    "shin": _Measure(0.0433, SHIN_M, (0, 0, -0.1935), (0.251, 0.246, 0.102), _bone(0.05, SHIN_M), 0.8),
    "foot": _Measure(0.0137, 0.2581, (0.043, 0, -0.03), (0.124, 0.245, 0.257), _FOOT, 0.3),
}
_ARMATURE = 0.02
_ANKLE_ARMATURE = 0.1  # with less, a stiff ankle keeps its light foot rocking, and the puppet creeps
_GIRTH_RANGE = (0.85, 1.15)  # any fatter and the arms would start inside the trunk


@dataclass(frozen=True)
class Rig:
    """Lengths follow height, masses follow weight, and torque limits follow their product."""

    height: float = REFERENCE_HEIGHT_M
    weight: float = REFERENCE_MASS_KG

    def __post_init__(self) -> None:
        checked_build(self.height, self.weight)

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        """In the order of `lodur.REGIONS`."""
        return tuple(map(self._segment, range(anatomy.REGION_COUNT)))

    @cached_property
    def joints(self) -> tuple[Joint, ...]:
        """In the order of `lodur.MUSCLES`."""
        might = self._mass_scale * self._size
        return tuple(
            Joint(
                muscle.name,
                muscle.region,
                _times(muscle.axis, 1.0),
                muscle.range_rad,
                (muscle.torque_nm[0] * might, muscle.torque_nm[1] * might),
                (_ANKLE_ARMATURE if muscle.name.startswith("ankle_flex") else _ARMATURE) * might * max(self._size, 1.0),
                _measure(muscle.region).damping * might * self._size**0.5,
            )
            for muscle in anatomy.MUSCLE_TABLE
        )

    @property
    def _size(self) -> float:
        return self.height / REFERENCE_HEIGHT_M

    @property
    def _mass_scale(self) -> float:
        return self.weight / REFERENCE_MASS_KG

    def _segment(self, index: int) -> Segment:
        region, parent = anatomy.REGIONS[index], anatomy.PARENT[index]
        measure = _measure(region)
        mass_kg = measure.mass_share * self.weight
        x, y, z = (mass_kg * (share * measure.length_m * self._size) ** 2 for share in measure.gyration)
        return Segment(
            region,
            None if parent == anatomy.NOWHERE else anatomy.REGIONS[parent],
            _times(anatomy.JOINT_IN_PARENT[index].tolist(), self._size),
            mass_kg,
            _times(measure.centre_of_mass, self._size),
            (x, y, z),
            self._shape(region, measure.shape),
        )

    def _shape(self, region: str, shape: Shape) -> Shape:
        size = _times(shape.size, self._size)
        if shape.kind == "capsule" and region != "head":
            girth = min(max((self._mass_scale / self._size**3) ** 0.5, _GIRTH_RANGE[0]), _GIRTH_RANGE[1])
            size = (size[0] * girth, size[1] - size[0] * (girth - 1), 0.0)
        return shape._replace(size=size, centre=_times(shape.centre, self._size))


def _measure(region: str) -> _Measure:
    return _MEASURES[region.removesuffix("_l").removesuffix("_r")]


def _times(vector: Vector, factor: float) -> Vector:
    x, y, z = vector
    return x * factor, y * factor, z * factor
