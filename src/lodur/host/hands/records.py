"""A grip as an engine is given it, and what the stage remembers of it besides."""

from typing import TypeAlias

import numpy as np

from lodur.core.maths.vectors import (
    Quaternion,
    Vector,
    add,
    load,
    load_quaternion,
    normalised,
    rotate,
    subtract,
    unrotate,
)
from lodur.core.state.rows import CharacterRow
from lodur.jit import Array, Row, Rows, kernel

NO_ROW = -1
GRIP = np.dtype(
    (
        np.record,
        [
            ("row", "i8"),  # of the shape that the hand holds, or -1
            ("passes_through", "i8"),  # that shape's body does not collide with the hand and the forearm
            ("anchor_in_hand", "f8", (3,)),  # the spring pulls these two points together
            ("anchor_in_shape", "f8", (3,)),
            ("shape_in_hand", "f8", (4,)),  # and turns the shape to this rotation
            ("stiffness", "f8"),  # N/m; 0 while the hand lets go and has yet to come clear
            ("turn_stiffness", "f8"),  # N m per radian
            ("damping_s", "f8"),  # the damping of each, over its stiffness
            ("most_n", "f8"),  # the stage scales the spring to stay under this, and an engine may also cap it
        ],
    )
)
HOLD = np.dtype(
    (
        np.record,
        [
            ("serial", "i8"),  # of the character
            ("is_firm", "i8"),  # or else it is letting go
            ("source", "i8"),
            ("kilograms", "f8"),  # 0 if the thing is fixed or jointed
            ("age_s", "f8"),
            ("gap_world", "f8", (3,)),  # from the hand's anchor to the shape's
            ("gap_velocity_world", "f8", (3,)),
            ("speed_gain", "f8"),  # of the gap, in m/s over the last frame
            ("is_seated", "i8"),  # the fingers work the thing round to the next two
            ("seat_in_shape", "f8", (3,)),
            ("seat_in_hand", "f8", (4,)),  # of a thing that is not seated, in the frame of the character's heading
        ],
    )
)


class GripRow(Row):
    DTYPE = "lodur.host.hands.records:GRIP"


class HoldRow(Row):
    DTYPE = "lodur.host.hands.records:HOLD"


Grips: TypeAlias = Rows[GripRow]  # two for each slot, the left hand's first
Holds: TypeAlias = Rows[HoldRow]


@kernel
def quaternion_of(axes: Array) -> Quaternion:
    """Of a rotation matrix, by its largest part."""
    xx, yy, zz = axes[0], axes[4], axes[8]
    if xx + yy + zz > 0.0:
        turn = (1.0 + xx + yy + zz, axes[7] - axes[5], axes[2] - axes[6], axes[3] - axes[1])
    elif xx > yy and xx > zz:
        turn = (axes[7] - axes[5], 1.0 + xx - yy - zz, axes[1] + axes[3], axes[2] + axes[6])
    elif yy > zz:
        turn = (axes[2] - axes[6], axes[1] + axes[3], 1.0 - xx + yy - zz, axes[5] + axes[7])
    else:
        turn = (axes[3] - axes[1], axes[2] + axes[6], axes[5] + axes[7], 1.0 - xx - yy + zz)
    return normalised(turn)


@kernel
def point_in_region(me: CharacterRow, region: int, point_world: Vector) -> Vector:
    return unrotate(load_quaternion(me.rotation_world[region]), subtract(point_world, load(me.position_world[region])))


@kernel
def point_in_world(me: CharacterRow, region: int, point: Vector) -> Vector:
    return add(load(me.position_world[region]), rotate(load_quaternion(me.rotation_world[region]), point))
