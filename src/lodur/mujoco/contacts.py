"""Reads MuJoCo's contacts as impulses."""

import mujoco
import numpy as np

from lodur.core.maths.vectors import Vector, add_scaled, load, scale, store
from lodur.host import Contacts
from lodur.jit import Array, bind, entry, kernel
from lodur.jit.signatures import Floats1, Floats3, FloatView2, Int32View1, Int32View2, Ints2
from lodur.mujoco.softness import time_constant

_PYRAMIDAL = int(mujoco.mjtCone.mjCONE_PYRAMIDAL)


class ContactReader:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._data, self._options, self._room = data, model.opt, 0

    def read(self, dt: float) -> Contacts | None:
        data = self._data
        if not (count := data.ncon) or not len(forces := data.efc_force):
            return None
        if count > self._room:
            self._make_room(count)
        found = self._gather(count, forces, self._options.cone == _PYRAMIDAL, dt)
        if found not in self._views:
            self._views[found] = Contacts(*(table[:found] for table in self._tables))
        return self._views[found]

    def _make_room(self, count: int) -> None:
        """MuJoCo's views are slow to make. Contacts always lie at the start of its arena, so they serve for fewer."""
        each, self._room = self._data.contact, count
        self._tables = np.zeros((count, 2), np.int64), np.zeros((count, 3, 3)), np.zeros(count)
        self._views: dict[int, Contacts] = {}
        columns = each.geom, each.efc_address, each.dim, each.pos, each.frame, each.friction, each.solref
        self._gather = bind(_gather, *self._tables, *columns)


@entry
def _gather(
    found_pairs: Ints2, found_vectors: Floats3, found_times: Floats1, pairs: Int32View2, addresses: Int32View1,
    dimensions: Int32View1, points: FloatView2, frames: FloatView2, frictions: FloatView2, solrefs: FloatView2,
    count: int, forces: Floats1, is_pyramidal: bool, dt: float,
) -> int:  # fmt: skip
    """Fill in the rows of a `Contacts`, and return how many."""
    found = 0
    for contact in range(count):
        if addresses[contact] < 0:
            continue
        frame = frames[contact]
        force = _force(forces, addresses[contact], dimensions[contact], frame, frictions[contact], is_pyramidal)
        found_pairs[found, 0], found_pairs[found, 1] = pairs[contact, 0], pairs[contact, 1]
        store(found_vectors[found, 0], load(points[contact]))
        store(found_vectors[found, 1], load(frame))
        store(found_vectors[found, 2], scale(force, dt))
        found_times[found] = time_constant(solrefs[contact, 0], solrefs[contact, 1])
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
