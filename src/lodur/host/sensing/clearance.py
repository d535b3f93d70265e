"""Whether a puppet would fit somewhere, for a host that cannot ask its engine."""

from lodur.core.maths.vectors import add, add_scaled, length, load, store, subtract
from lodur.host.sensing.geometry import PUPPET_RADIUS_M, rod_of, toward_geom
from lodur.host.sensing.views import DataView, ModelView
from lodur.jit import entry
from lodur.jit.signatures import Floats1, Floats3, Ints1

BEADS = 9  # a rod is taken as this many spheres


@entry
def overlap_m(model: ModelView, data: DataView, own: Ints1, others: Ints1, offset: Floats1, rods: Floats3) -> float:
    """How deep its geoms would lie in the others, if it were moved by `offset`. Fills `rods` with their ends there."""
    deepest = 0.0
    for index in range(len(own)):
        a, b, radius = rod_of(model, data, own[index])
        a, b = add(a, load(offset)), add(b, load(offset))
        store(rods[index, 0], a)
        store(rods[index, 1], b)
        for row in range(len(others)):
            geom = others[row]
            kind, size, bounds = model.geom_type[geom], model.geom_size[geom], model.geom_aabb[geom]
            for bead in range(BEADS):
                centre = add_scaled(a, subtract(b, a), bead / (BEADS - 1))
                gap = length(toward_geom(centre, kind, size, bounds, data.geom_xpos[geom], data.geom_xmat[geom]))
                deepest = max(deepest, radius - gap)
                if gap > PUPPET_RADIUS_M:
                    break
    return deepest
