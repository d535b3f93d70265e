"""A host's contacts on puppets, as impulses and as heat."""

from typing import NamedTuple

import numpy as np

from lodur.core.maths.vectors import length, load, scale
from lodur.core.perception.fields import NO_HEAT
from lodur.host.sensing.rows import Rows, add_contact, add_heat
from lodur.host.sensing.views import NOBODY, DataView, Geoms, ModelView, velocity_at
from lodur.jit import Array, entry
from lodur.jit.signatures import Floats3, Ints2


class Contacts(NamedTuple):
    """A frame's contacts between a puppet and anything but itself."""

    pairs: Array  # of geoms; -1 is a thing that has none
    vectors: Array  # the point, the normal from the first geom to the second, and the impulse on the second

    @staticmethod
    def with_room(rows: int) -> "Contacts":
        return Contacts(np.zeros((rows, 2), np.int64), np.zeros((rows, 3, 3)))


@entry
def read_contacts(
    model: ModelView, data: DataView, rows: Rows, geoms: Geoms, pairs: Ints2, vectors: Floats3, count: int
) -> None:
    for contact in range(count):
        first, second = pairs[contact, 0], pairs[contact, 1]
        point, normal, impulse = load(vectors[contact, 0]), load(vectors[contact, 1]), load(vectors[contact, 2])
        for own, other, sign in ((first, second, -1.0), (second, first, 1.0)):
            slot = model.geom_slot[own] if own >= 0 else NOBODY
            if slot == NOBODY:
                continue
            region = model.geom_region[own]
            if other < 0:
                add_contact(rows, slot, region, 0, 0.0, scale(impulse, sign))
                continue
            thing = geoms[other]
            if thing.celsius != NO_HEAT:
                add_heat(rows, slot, region, thing.source, thing.celsius, 1.0, scale(normal, -sign))
            if thing.struck_slot != slot + 1:
                speed = length(velocity_at(model, data, model.geom_bodyid[other], point))
                add_contact(rows, slot, region, thing.source, max(speed, thing.speed), scale(impulse, sign))
