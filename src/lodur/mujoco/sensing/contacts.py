"""MuJoCo's contacts on puppets, as impulses and as heat."""

from lodur.core.kernel import Array, entry, kernel
from lodur.core.maths import Vector, add_scaled, length, load, scale
from lodur.core.perception.fields import NO_HEAT
from lodur.mujoco.sensing.rows import Rows, add_contact, add_heat
from lodur.mujoco.sensing.views import DataView, ModelView, velocity_at


@entry
def read_contacts(
    model: ModelView, data: DataView, rows: Rows, geoms: Array, pairs: Array, addresses: Array, dimensions: Array,
    points: Array, frames: Array, frictions: Array, count: int, forces: Array, is_pyramidal: bool, dt: float,
) -> None:  # fmt: skip
    for contact in range(count):
        first, second, address = pairs[contact, 0], pairs[contact, 1], addresses[contact]
        first_slot = model.geom_slot[first] if first >= 0 else -1  # a flex has no geom
        second_slot = model.geom_slot[second] if second >= 0 else -1
        if address < 0 or first_slot == second_slot:
            continue
        frame = frames[contact]
        impulse = scale(_force(forces, address, dimensions[contact], frame, frictions[contact], is_pyramidal), dt)
        for slot, own, other, sign in ((first_slot, first, second, -1.0), (second_slot, second, first, 1.0)):
            if slot < 0:
                continue
            region = model.geom_region[own]
            if other < 0:
                add_contact(rows, slot, region, 0, 0.0, scale(impulse, sign))
                continue
            thing = geoms[other]
            if thing.celsius != NO_HEAT:
                add_heat(rows, slot, region, thing.source, thing.celsius, 1.0, scale(load(frame), -sign))
            if thing.struck_slot != slot + 1:
                speed = length(velocity_at(model, data, model.geom_bodyid[other], load(points[contact])))
                add_contact(rows, slot, region, thing.source, max(speed, thing.speed), scale(impulse, sign))


@kernel
def _force(forces: Array, address: int, dimensions: int, frame: Array, friction: Array, is_pyramidal: bool) -> Vector:
    """In the world frame, on the second geom of the pair."""
    normal, along, across = forces[address], 0.0, 0.0
    if dimensions > 1 and is_pyramidal:
        for edge in range(1, 2 * (dimensions - 1)):
            normal += forces[address + edge]
        along = (forces[address] - forces[address + 1]) * friction[0]
        across = (forces[address + 2] - forces[address + 3]) * friction[1]
    elif dimensions > 1:
        along, across = forces[address + 1], forces[address + 2]
    return add_scaled(add_scaled(scale(load(frame), normal), load(frame[3:]), along), load(frame[6:]), across)
