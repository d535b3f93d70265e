"""A host's world in bundles that a kernel can take. A geom is one shape of a body.

They are laid out as MuJoCo lays them out, so that its binding copies nothing. Another host fills in arrays of the
same types, and so shares the compiled kernels too.
"""

from typing import NamedTuple

import numpy as np

from lodur.core.kernel import Array, kernel
from lodur.core.maths import Vector, add, cross, load, subtract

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


class ModelView(NamedTuple):
    geom_bodyid: Array
    geom_type: Array
    geom_size: Array  # a radius and a half length, or three half sizes
    geom_aabb: Array  # a centre and half sizes, in the geom's frame
    geom_rbound: Array
    geom_contype: Array  # it is solid unless this and the next are both 0
    geom_conaffinity: Array
    body_rootid: Array
    body_treeid: Array  # below 0 if the physics does not move it
    body_dofnum: Array
    body_mass: Array
    body_subtreemass: Array
    gravity: Array
    puppet_geoms: Array
    geom_slot: Array
    geom_region: Array


class DataView(NamedTuple):
    geom_xpos: Array
    geom_xmat: Array
    cvel: Array  # each body's spin, then its velocity at its root's `subtree_com`
    subtree_com: Array


@kernel
def velocity_at(model: ModelView, data: DataView, body: int, point: Vector) -> Vector:
    arm = subtract(point, load(data.subtree_com[model.body_rootid[body]]))
    return add(load(data.cvel[body, 3:]), cross(load(data.cvel[body]), arm))
