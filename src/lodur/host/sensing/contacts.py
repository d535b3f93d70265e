"""Sorts an engine's contacts into the impulses and the heat that each puppet feels."""

from lodur.core.maths.vectors import Vector, length, load, scale
from lodur.core.perception.fields import NO_HEAT
from lodur.host.engine import NOBODY, Geometry
from lodur.host.sensing.records import ShapeRecords, ShapeRow, velocity_at
from lodur.host.sensing.reports import Reports, add_contact, add_heat
from lodur.jit import entry, kernel
from lodur.jit.signatures import Floats3, Ints2


@entry
def read_contacts(world: Geometry, reports: Reports, shapes: ShapeRecords, pairs: Ints2, vectors: Floats3) -> bool:
    """False if a contact names a shape that is not there."""
    for contact in range(len(pairs)):
        first, second = pairs[contact, 0], pairs[contact, 1]
        if max(first, second) >= len(shapes):
            return False
        point, normal, impulse = load(vectors[contact, 0]), load(vectors[contact, 1]), load(vectors[contact, 2])
        for own, other, sign in ((first, second, -1.0), (second, first, 1.0)):
            if own < 0 or world.shape_slot[own] == NOBODY:
                continue
            slot, region = world.shape_slot[own], world.shape_region[own]
            if other < 0:
                add_contact(reports, slot, region, 0, 0.0, scale(impulse, sign))
                continue
            thing, velocity = shapes[other], velocity_at(world, world.shape_body[other], point)
            is_felt, speed, is_heat = sort_contact(slot, world.shape_slot[other], thing, velocity)
            source = thing.thing_source if thing.is_wanted else thing.source
            if is_heat:
                add_heat(reports, slot, region, source, thing.celsius, 1.0, scale(normal, -sign))
            if is_felt:
                add_contact(reports, slot, region, source, speed, scale(impulse, sign))
    return True


@kernel
def sort_contact(slot: int, other_slot: int, thing: ShapeRow, velocity: Vector) -> tuple[bool, float, bool]:
    """Whether a puppet feels a contact's impulse, the speed of the thing that it touched, and whether it feels heat.

    A puppet does not feel itself, nor again a hit that was found from the thing's path. A thing that has hit it has
    already slowed down, so the thing's speed of just before counts too.
    """
    is_other = other_slot != slot
    is_felt = is_other and thing.struck_slot != slot + 1
    return is_felt, max(length(velocity), thing.speed), is_other and thing.celsius != NO_HEAT
