"""Radiant heat, and the heat inside a shape that is not solid, such as a flame or an oven's air."""

from math import inf, pi, sqrt

from lodur.core.maths.vectors import TINY, UP, ZERO, Vector, add, add_scaled, length, load, ramp, scale, subtract
from lodur.core.model.anatomy import FOOT_L, FOOT_R, HAND_L, HAND_R, HEAD, PELVIS, REGION_COUNT
from lodur.core.model.stimuli import ZERO_CELSIUS_K
from lodur.core.perception.heat import STEFAN_BOLTZMANN_KW
from lodur.host.engine import Geometry
from lodur.host.meshes import Meshes
from lodur.host.sensing.rays import is_hidden
from lodur.host.sensing.records import ShapeRecords, capsule_of, is_solid
from lodur.host.sensing.reports import Reports, add_heat
from lodur.host.shapes import PLANE, PUPPET_RADIUS_M, half_sizes, toward_shape
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Ints1

LEAST_RADIANT_KW_M2 = 0.03
PLANE_DISC_M2 = 1e6
PROBES_PER_REGION = 3
HURTING_KW_M2, SCALDING_CELSIUS = 2.0, 50.0  # to the skin of one who passes
STANDING_RADIUS_M, TREADING_M = 0.2, 0.45


@entry
def read_radiation(
    world: Geometry, reports: Reports, shapes: ShapeRecords, meshes: Meshes, level: Ints1, heated: Ints1, slots: Ints1
) -> None:
    for index in range(len(heated)):
        row = heated[index]
        me, kind, size, bounds = shapes[row], world.shape_kind[row], world.shape_size[row], world.shape_bounds[row]
        position, axes = world.shape_position[row], world.shape_axes[row]
        disc = PLANE_DISC_M2 if kind == PLANE else disc_of(half_sizes(kind, size, bounds))
        least_view = least_view_of(me.celsius)
        reach_m = reach_of(disc, least_view)
        for puppet in range(len(slots)):
            own = world.puppet_shapes[slots[puppet]]
            pelvis = load(world.shape_position[own[PELVIS]])
            if length(toward_shape(pelvis, kind, size, bounds, position, axes)) > reach_m:
                continue
            if _is_screened(world, meshes, level, row, own):
                continue
            for region in range(REGION_COUNT):
                a, b, radius = capsule_of(world, own[region])
                toward = (inf, 0.0, 0.0)
                for probe in probes_along(a, b):
                    toward = shorter(toward, toward_shape(probe, kind, size, bounds, position, axes))
                view, toward = exposure(disc, least_view, is_solid(world, row), radius, toward)
                if view > 0.0:
                    add_heat(reports, slots[puppet], region, me.source, me.celsius, view, toward)


@kernel
def _is_screened(world: Geometry, meshes: Meshes, level: Array, hot: int, own: Array) -> bool:
    """Whether walls hide a hot shape from a puppet's middle and from all its ends."""
    kind, size, bounds = world.shape_kind[hot], world.shape_size[hot], world.shape_bounds[hot]
    for region in (PELVIS, HEAD, HAND_L, HAND_R, FOOT_L, FOOT_R):
        skin = load(world.shape_position[own[region]])
        toward = toward_shape(skin, kind, size, bounds, world.shape_position[hot], world.shape_axes[hot])
        if not is_hidden(world, meshes, level, skin, add(skin, toward)):
            return False
    return True


@kernel
def heat_harm(
    ground: Vector, celsius: float, kind: int, size: Array, bounds: Array, position: Array, axes: Array
) -> float:
    """How much a hot shape would hurt one who stood at this point: 1 if it just would, and 2 at worst."""
    gap_m = inf
    for height_m in (0.1, 0.9):
        gap_m = min(gap_m, length(toward_shape(add_scaled(ground, UP, height_m), kind, size, bounds, position, axes)))
    disc = PLANE_DISC_M2 if kind == PLANE else disc_of(half_sizes(kind, size, bounds))
    view = 0.5 * disc / (disc + max(gap_m - STANDING_RADIUS_M, 0.0) ** 2 + TINY)
    touch = 1.0 + ramp(celsius, SCALDING_CELSIUS, 400.0) if gap_m < TREADING_M and celsius >= SCALDING_CELSIUS else 0.0
    return min(max(view * _emitted_kw_m2(celsius) / HURTING_KW_M2, touch), 2.0)


@kernel
def harmful_within_m(half: Vector, celsius: float) -> float:
    """Beyond this, `heat_harm` is under a quarter."""
    if celsius < SCALDING_CELSIUS:
        return 0.0
    return TREADING_M + sqrt(max(disc_of(half) * (2.0 * _emitted_kw_m2(celsius) / HURTING_KW_M2 - 1.0), 0.0))


@kernel
def _emitted_kw_m2(celsius: float) -> float:
    return max(STEFAN_BOLTZMANN_KW * ((celsius + ZERO_CELSIUS_K) ** 4 - 306.0**4), 0.0)


@kernel
def disc_of(half: Vector) -> float:
    """The squared radius of a disc that shows as much surface as a box of these half sizes does, on average."""
    x, y, z = half
    return float(sqrt(2.0 * (x * y + y * z + z * x) / pi) ** 2)


@kernel
def least_view_of(celsius: float) -> float:
    """The share of the skin's view below which a thing of this temperature is not felt."""
    return float(LEAST_RADIANT_KW_M2 / (STEFAN_BOLTZMANN_KW * (celsius + ZERO_CELSIUS_K) ** 4 + TINY))


@kernel
def reach_of(disc: float, least_view: float) -> float:
    """How far a pelvis can be from a thing for any region to feel it. This is `exposure`'s view, solved for the gap."""
    return PUPPET_RADIUS_M + sqrt(max(disc * (0.5 / least_view - 1.0), 0.0))


@kernel
def probes_along(a: Vector, b: Vector) -> tuple[Vector, Vector, Vector]:
    """The points of a region's capsule from which the gap to a thing is measured."""
    return scale(add(a, b), 0.5), add_scaled(a, subtract(b, a), 0.2), add_scaled(a, subtract(b, a), 0.8)


@kernel
def shorter(first: Vector, second: Vector) -> Vector:
    return second if length(second) < length(first) else first


@kernel
def exposure(disc: float, least_view: float, is_solid: bool, radius: float, toward: Vector) -> tuple[float, Vector]:
    """The share of a region's view that a thing fills, or 0 if it is not felt, and its direction.

    `toward` is the shortest way to the thing from the region's probes.
    """
    if not is_solid and length(toward) < TINY:
        return 1.0, ZERO
    if is_solid and length(toward) < radius:
        return 1.0, toward  # a sleeping body has no contacts, and still burns on what it lies on
    gap_m = max(length(toward) - radius, 0.0)
    view = 0.5 * disc / (disc + gap_m * gap_m + TINY)  # at most a half: the far side of a limb faces away
    return view if view >= least_view else 0.0, toward
