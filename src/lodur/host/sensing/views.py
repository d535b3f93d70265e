"""A host's world in bundles that a kernel can take. A geom is one shape of a body.

They are laid out as MuJoCo lays them out, so that its binding copies nothing. Another host fills in arrays of the
same types, and so shares the compiled kernels too.
"""

from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from lodur.core.maths.vectors import Vector, add, cross, load, subtract
from lodur.jit import Array, inline_kernel
from lodur.jit.signatures import Floats1, Floats2, Int32s1, Ints1, Ints2, array_of

NOBODY = -1
SOLID = 0x7FFFFFFF  # every collision bit, so that a puppet meets whatever is solid, however a level groups its geoms
PLANE, SPHERE, CAPSULE, CYLINDER, BOX, MESH = 0, 2, 3, 5, 6, 7  # a plane faces along z, and a capsule lies along it

GEOM = np.dtype(
    (
        np.record,
        [
            ("source", "i8"),
            ("celsius", "f8"),
            ("position", "f8", (3,)),  # at the last reading, for geoms that can move
            ("velocity", "f8", (3,)),
            ("speed", "f8"),  # the greater of the last two readings
            ("struck_slot", "i8"),  # the puppet that it was seen to hit, plus one
        ],
    )
)
Geoms: TypeAlias = Annotated[Array, array_of(GEOM)]


class ModelView(NamedTuple):
    geom_bodyid: Int32s1
    geom_type: Int32s1
    geom_size: Floats2  # a radius and a half length, or three half sizes
    geom_aabb: Floats2  # a centre and half sizes, in the geom's frame
    geom_rbound: Floats1
    geom_contype: Int32s1  # it is solid unless this and the next are both 0
    geom_conaffinity: Int32s1
    body_rootid: Int32s1
    body_treeid: Int32s1  # below 0 if the physics does not move it
    body_dofnum: Int32s1
    body_mass: Floats1
    body_subtreemass: Floats1
    gravity: Floats1
    puppet_geoms: Ints2
    geom_slot: Ints1
    geom_region: Ints1


class DataView(NamedTuple):
    geom_xpos: Floats2
    geom_xmat: Floats2
    cvel: Floats2  # each body's spin, then its velocity at its root's `subtree_com`
    subtree_com: Floats2


@inline_kernel
def velocity_at(model: ModelView, data: DataView, body: int, point: Vector) -> Vector:
    arm = subtract(point, load(data.subtree_com[model.body_rootid[body]]))
    return add(load(data.cvel[body, 3:]), cross(load(data.cvel[body]), arm))
