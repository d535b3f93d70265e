"""The hosts' kernels, as the entries that bindings/c/src/hosting.c calls."""

from math import inf

from lodur.core.maths.vectors import load, store, subtract
from lodur.core.model.anatomy import LIMB_ROOT, REGION_COUNT
from lodur.core.perception.fields import NO_HEAT
from lodur.host import containment, shapes, sleep, torque
from lodur.host.limbs import LIMB_BODIES, cut_short
from lodur.host.sensing.contacts import sort_contact
from lodur.host.sensing.movers import track_mover, velocity_from_move
from lodur.host.sensing.radiation import (
    PROBES_PER_REGION,
    disc_of,
    exposure,
    least_view_of,
    probes_along,
    reach_of,
    shorter,
)
from lodur.host.sensing.records import ShapeRecords
from lodur.host.shapes import capsule_in
from lodur.jit import entry
from lodur.jit.signatures import Floats1, Floats2, Int32s1, Ints1

FELT, HEATS = 1, 2


@entry
def watch_thing(things: ShapeRecords, centre: Floats1, is_solid: bool, dt: float) -> bool:
    return track_mover(things[0], load(centre), velocity_from_move(things[0], load(centre), dt), is_solid)


@entry
def sort_touch(things: ShapeRecords, slot: int, other_slot: int, velocity: Floats1, speed: Floats1) -> int:
    """Returns the bits `FELT` and `HEATS`, and fills in the other thing's speed."""
    is_felt, speed[0], is_heat = sort_contact(slot, other_slot, things[0], load(velocity))
    return FELT * is_felt + HEATS * is_heat


@entry
def heat_reach(half_sizes: Floats1, celsius: float) -> float:
    return reach_of(disc_of(load(half_sizes)), least_view_of(celsius))


@entry
def place_probes(
    kinds: Int32s1, sizes: Floats2, positions: Floats2, axes: Floats2, points: Floats2, radii: Floats1
) -> None:
    for region in range(REGION_COUNT):
        a, b, radii[region] = capsule_in(kinds[region], sizes[region], positions[region], axes[region])
        for index, probe in enumerate(probes_along(a, b)):
            store(points[PROBES_PER_REGION * region + index], probe)


@entry
def expose_region(
    half_sizes: Floats1, celsius: float, is_solid: bool, points: Floats2, nearest: Floats2, radii: Floats1, region: int,
    direction: Floats1,
) -> float:  # fmt: skip
    """Returns the region's view of the thing, and fills in its direction."""
    toward = (inf, 0.0, 0.0)
    for probe in range(PROBES_PER_REGION * region, PROBES_PER_REGION * (region + 1)):
        toward = shorter(toward, subtract(load(nearest[probe]), load(points[probe])))
    view, toward = exposure(disc_of(load(half_sizes)), least_view_of(celsius), is_solid, radii[region], toward)
    store(direction, toward)
    return view


@entry
def list_regions(without: int, regions: Ints1) -> int:
    """Fills in the regions of a body that lacks these limbs, and returns how many there are."""
    count = 0
    for region in range(REGION_COUNT):
        is_lost = False
        for limb in range(len(LIMB_ROOT)):
            is_lost |= ((without >> limb) & 1) != 0 and 0 <= region - LIMB_ROOT[limb] < LIMB_BODIES
        regions[count] = region
        count += not is_lost
    return count


@entry
def cut_capsule(size: Floats1, centre: Floats1) -> None:
    size[1], centre[2] = cut_short(size[0], size[1], centre[2])


@entry
def limb_root(limb: int) -> int:
    return int(LIMB_ROOT[limb])


HOSTING_ENTRIES = (
    *(watch_thing, sort_touch, heat_reach, place_probes, expose_region, list_regions, cut_capsule, limb_root),
    *(shapes.pose_shape, shapes.lowest_point, containment.is_sound, sleep.update_sleep),
    *(torque.find_torques, torque.find_efforts, torque.find_force_limits),
)
HOSTING_CONSTANTS = {
    "SHAPE_BOX": shapes.BOX,
    "SHAPE_CAPSULE": shapes.CAPSULE,
    "NO_HEAT": NO_HEAT,
    "FELT": FELT,
    "HEATS": HEATS,
}
