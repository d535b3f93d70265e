"""The level as the planner sees it: a frozen copy of its shapes, so that a search spread over frames is consistent."""

from math import floor, inf
from typing import TypeAlias

import numpy as np

from lodur.core.maths.vectors import Vector, length, load
from lodur.core.perception.fields import NO_HEAT
from lodur.host.engine import Geometry
from lodur.host.sensing.ground import LIGHTEST_FLOOR_KG
from lodur.host.sensing.radiation import harmful_within_m
from lodur.host.sensing.records import ShapeRecords, is_solid
from lodur.host.shapes import PLANE, half_sizes
from lodur.jit import Array, Row, Rows, entry, kernel
from lodur.jit.signatures import Floats1, Ints1

# A FIXTURE is a floor and a wall. CLUTTER can be pushed aside, so it is only better avoided. A PLATFORM, such as a lift
# or a door, is jointed: it is a floor, and otherwise clutter. A GHOST is not solid, and only its heat counts.
FIXTURE, PLATFORM, CLUTTER, GHOST = range(4)
OUTLINE = np.dtype(
    (
        np.record,
        [
            ("row", "i8"),
            ("kind", "i8"),
            ("role", "i8"),
            ("celsius", "f8"),
            ("heat_m", "f8"),  # within which its heat matters; 0 if it does not
            ("sizes", "f8", (3,)),
            ("bounds", "f8", (6,)),
            ("position", "f8", (3,)),
            ("axes", "f8", (9,)),
            ("least", "f8", (3,)),  # with the next, the box that holds it in the world
            ("most", "f8", (3,)),
        ],
    )
)
RESTING_SPEED, SMALLEST_CLUTTER_M, ROUNDING, ENDLESS_M = 0.05, 0.15, 0.02, 1e9
OPEN_BERTH_M = 1.0
FLATTEST_FLOOR = 0.93  # the upward share of a floor's normal: 21.5°, which is about the most that a walker climbs


class OutlineRow(Row):
    DTYPE = "lodur.host.navigation.outlines:OUTLINE"


Outlines: TypeAlias = Rows[OutlineRow]


@entry
def copy_outlines(world: Geometry, shapes: ShapeRecords, level: Ints1, outlines: Outlines) -> int:
    """Returns how many it wrote. Whatever is moving is left out."""
    count = 0
    for row in level:
        role, me = _role(world, row), outlines[count]
        celsius = NO_HEAT if shapes[row].is_wanted else shapes[row].celsius
        half = half_sizes(world.shape_kind[row], world.shape_size[row], world.shape_bounds[row])
        me.heat_m = 0.0 if celsius == NO_HEAT else harmful_within_m(half, celsius)
        if shapes[row].speed > RESTING_SPEED or shapes[row].is_held or (role == GHOST and me.heat_m == 0.0):
            continue
        # A thing at rest still trembles, and that must not count as a change in the level.
        is_rounded = world.body_tree[world.shape_body[row]] >= 0
        me.row, me.kind, me.role, me.celsius = row, world.shape_kind[row], role, floor(celsius / 10.0) * 10.0
        me.heat_m = 0.0 if me.heat_m == 0.0 else harmful_within_m(half, me.celsius)
        _copy(world.shape_size[row], me.sizes, False)
        _copy(world.shape_bounds[row], me.bounds, False)
        _copy(world.shape_position[row], me.position, is_rounded)
        _copy(world.shape_axes[row], me.axes, is_rounded)
        for axis in range(3):
            middle, reach = me.position[axis], ENDLESS_M if me.kind == PLANE else 0.0
            for own in range(3):
                middle += me.axes[3 * axis + own] * me.bounds[own] * (me.kind != PLANE)
                reach += abs(me.axes[3 * axis + own]) * half[own] * (me.kind != PLANE)
            me.least[axis], me.most[axis] = middle - reach, middle + reach
        count += length(load(me.position)) < ENDLESS_M
    return count


@kernel
def _copy(source: Array, copy: Array, is_rounded: bool) -> None:
    for index in range(len(copy)):
        copy[index] = floor(source[index] / ROUNDING + 0.5) * ROUNDING + 0.0 if is_rounded else source[index]


@kernel
def _role(world: Geometry, row: int) -> int:
    body = world.shape_body[row]
    root = world.body_root[body]
    if not is_solid(world, row):
        return GHOST
    if world.body_tree[body] < 0:
        return FIXTURE
    if world.body_dofs[root] < 6:
        return PLATFORM
    if world.body_subtree_mass[root] >= LIGHTEST_FLOOR_KG:
        return FIXTURE
    return CLUTTER if world.shape_radius[row] > SMALLEST_CLUTTER_M else GHOST


@entry
def open_ground_z(outlines: Outlines, start: Floats1, goal: Floats1) -> float:
    """The ground's height at the goal, if the line to it lies on one bare plane. Otherwise infinity."""
    height = inf
    for me in outlines:
        if me.kind != PLANE:
            if _is_near_line(me, load(start), load(goal), OPEN_BERTH_M + me.heat_m):
                return inf
        elif height < inf or me.role != FIXTURE or me.heat_m > 0.0 or me.axes[8] < FLATTEST_FLOOR:
            return inf
        else:
            rise = me.axes[2] * (goal[0] - me.position[0]) + me.axes[5] * (goal[1] - me.position[1])
            height = me.position[2] - rise / me.axes[8]
    return height


@kernel
def _is_near_line(me: OutlineRow, start: Vector, end: Vector, berth_m: float) -> bool:
    """In plan."""
    enters, leaves = 0.0, 1.0
    for axis in range(2):
        span = (end[axis] - start[axis]) or 1e-9
        one, other = (me.least[axis] - berth_m - start[axis]) / span, (me.most[axis] + berth_m - start[axis]) / span
        enters, leaves = max(enters, min(one, other)), min(leaves, max(one, other))
    return enters <= leaves
