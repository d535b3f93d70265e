"""What the stage remembers of each shape, and how kernels read a `Geometry`."""

from typing import TypeAlias

import numpy as np

from lodur.core.maths.vectors import Vector, add, cross, load, subtract
from lodur.host.engine import Geometry
from lodur.host.shapes import capsule_in
from lodur.jit import inline_kernel
from lodur.jit.signatures import Row, Rows

SHAPE = np.dtype(
    (
        np.record,
        [
            ("source", "i8"),
            ("celsius", "f8"),
            ("position", "f8", (3,)),  # at the last reading, for shapes that can move
            ("velocity", "f8", (3,)),
            ("speed", "f8"),  # the greater of the last two readings
            ("struck_slot", "i8"),  # the puppet that its path was seen to hit, plus one
            # Of the thing that it is part of, once the game has named that to a hand
            ("thing_source", "i8"),
            ("position_in_thing", "f8", (3,)),
            ("rotation_in_thing", "f8", (4,)),
            ("is_wanted", "i8"),  # by a hand
            ("is_held", "i8"),
        ],
    )
)


class ShapeRow(Row):
    DTYPE = "lodur.host.sensing.records:SHAPE"


ShapeRecords: TypeAlias = Rows[ShapeRow]


@inline_kernel
def is_solid(world: Geometry, row: int) -> bool:
    return bool(world.shape_group[row] or world.shape_mask[row])


@inline_kernel
def capsule_of(world: Geometry, row: int) -> tuple[Vector, Vector, float]:
    return capsule_in(world.shape_kind[row], world.shape_size[row], world.shape_position[row], world.shape_axes[row])


@inline_kernel
def velocity_at(world: Geometry, body: int, point: Vector) -> Vector:
    arm = subtract(point, load(world.body_centre[world.body_root[body]]))
    return add(load(world.body_velocity[body, 3:]), cross(load(world.body_velocity[body]), arm))
