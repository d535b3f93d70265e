"""MuJoCo's contacts on puppets, as impulses."""

from lodur.core.maths.vectors import Vector, add_scaled, load, scale, store
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats1, Floats3, FloatView2, Int32View1, Int32View2, Ints1, Ints2


@entry
def gather_contacts(
    geom_slot: Ints1, found_pairs: Ints2, found_vectors: Floats3, pairs: Int32View2, addresses: Int32View1,
    dimensions: Int32View1, points: FloatView2, frames: FloatView2, frictions: FloatView2, count: int, forces: Floats1,
    is_pyramidal: bool, dt: float,
) -> int:  # fmt: skip
    """Fill in the rows of a `Contacts`, and return how many."""
    found = 0
    for contact in range(count):
        first, second, address = pairs[contact, 0], pairs[contact, 1], addresses[contact]
        first_slot = geom_slot[first] if first >= 0 else -1  # a flex has no geom
        second_slot = geom_slot[second] if second >= 0 else -1
        if address < 0 or first_slot == second_slot:
            continue
        frame = frames[contact]
        force = _force(forces, address, dimensions[contact], frame, frictions[contact], is_pyramidal)
        found_pairs[found, 0], found_pairs[found, 1] = first, second
        store(found_vectors[found, 0], load(points[contact]))
        store(found_vectors[found, 1], load(frame))
        store(found_vectors[found, 2], scale(force, dt))
        found += 1
    return found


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
