"""Reports what lies round each puppet: walls, drops, heat and other characters, and the distress that it can see."""

from math import atan2, floor, inf, sqrt

from lodur.core.behaviour.route import has_game_route
from lodur.core.maths.frames import centre_world
from lodur.core.maths.vectors import DOWN, UP, ZERO, Vector, add_scaled, dot, load, ramp, store, subtract, unit
from lodur.core.model.anatomy import FOOT_L, FOOT_R, HEAD, PELVIS
from lodur.core.model.behaviours import CRAWL, IS_STEPPING, LOOKS_AROUND
from lodur.core.model.grips import APPROACHING
from lodur.core.model.surroundings import (
    BEARING_COUNT,
    BEARING_RAD,
    BEARINGS,
    BODY_RADIUS_M,
    FARTHEST_FREE_M,
    MOST_NEIGHBOURS,
    NEIGHBOUR_WITHIN_M,
    NO_DESTINATION,
)
from lodur.core.state.rows import CharacterRow, Characters
from lodur.host.engine import Geometry
from lodur.host.meshes import Meshes
from lodur.host.sensing.ground import MOST_NEAR, SMALLEST_GROUND_M, NearRow
from lodur.host.sensing.radiation import heat_harm
from lodur.host.sensing.rays import is_hidden, shape_distance
from lodur.host.sensing.records import ShapeRecords, is_solid
from lodur.host.shapes import PLANE, half_sizes
from lodur.jit import Array, Rows, entry, inline_kernel, kernel
from lodur.jit.signatures import Floats2, Ints1

STRIDES = 8  # in which a bearing is walked
HIGHEST_STEP_M, DEEPEST_STEP_M, CHEST_M = 0.42, 0.47, 1.25  # in one of those, which may hold two stairs
SEEN_WITHIN_M, MUFFLING = 14.0, 0.4
LYING_RADIUS_M = 0.7


@entry
def read_surroundings(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, characters: Characters, near: Rows[NearRow], fixed: Ints1,
    movers: Ints1, level: Ints1, scratch: Ints1, boxes: Floats2, heated: Ints1, slots: Ints1,
    everyone: Ints1,
) -> int:  # fmt: skip
    """Call this after `read_ground`, which keeps `near`. Returns how many characters have a destination.

    `everyone` is `slots`, and the kinematic characters that are near them.
    """
    is_anyone_distressed, travellers = False, 0
    for slot in everyone:
        is_anyone_distressed |= characters[slot].screaming > 0.0 or characters[slot].gore > 0.0
    for slot in slots:
        me, mine = characters[slot], near[slot]
        me.has_planner, me.swept_bearing = 1, (me.swept_bearing + 1) % (BEARING_COUNT // 2)
        if me.mover_s > 0.0:
            eye = centre_world(me, HEAD)
            mover = add_scaled(centre_world(me, me.mover_region), load(me.mover_toward_world), me.mover_m)
            me.mover_s = 0.0 if is_hidden(world, meshes, level, eye, mover) else me.mover_s
        if not (is_anyone_distressed and me.conscious):
            me.witnessed = 0.0
        elif me.swept_bearing == slot % (BEARING_COUNT // 2):
            _witness(world, meshes, level, characters, everyone, slot)
        travellers += me.destination != NO_DESTINATION
        is_hindered = me.chosen == CRAWL and (me.climb_left_m > 0.0 or me.detour_rad != 0.0 or has_game_route(me))
        is_bound = me.destination != NO_DESTINATION and IS_STEPPING[me.chosen]
        if not (LOOKS_AROUND[me.chosen] or is_hindered or is_bound):
            me.has_surroundings = me.neighbour_count = 0
            continue
        _find_neighbours(characters, everyone, slot)
        count = _gather(world, shapes, mine.shapes[: mine.count] if mine.count <= MOST_NEAR else fixed, me, scratch, 0)
        rows = scratch[: _gather(world, shapes, movers, me, scratch, count)]
        _bound(world, rows, boxes)
        _sweep(world, meshes, shapes, heated, rows, boxes, me)
    return travellers


@kernel
def _gather(world: Geometry, shapes: ShapeRecords, rows: Array, me: CharacterRow, found: Array, count: int) -> int:
    for row in rows:
        offset, radius = (
            subtract(load(world.shape_position[row]), load(me.position_world[PELVIS])),
            world.shape_radius[row],
        )
        is_near = radius == 0.0 or (radius > SMALLEST_GROUND_M and dot(offset, offset) < (radius + 3.0 * me.size) ** 2)
        if is_near and is_solid(world, row) and not shapes[row].is_held:
            found[count] = row
            count += 1
    return count


@kernel
def _bound(world: Geometry, rows: Array, boxes: Array) -> None:
    """Writes the least and the most corner of a box in the world that holds each shape."""
    for index in range(len(rows)):
        row = rows[index]
        kind, axes, bounds = world.shape_kind[row], world.shape_axes[row], world.shape_bounds[row]
        half = half_sizes(kind, world.shape_size[row], bounds)
        for axis in range(3):
            middle, reach = world.shape_position[row, axis], inf if kind == PLANE else 0.01
            for own in range(0 if kind == PLANE else 3):
                middle += axes[3 * axis + own] * bounds[own]
                reach += abs(axes[3 * axis + own]) * half[own]
            boxes[index, axis], boxes[index, 3 + axis] = middle - reach, middle + reach


@kernel
def _sweep(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, heated: Array, rows: Array, boxes: Array, me: CharacterRow
) -> None:
    """Measures every bearing at first, and then two in turn and one of the two beside the way that it goes."""
    x, y, z = load(me.position_world[PELVIS])
    for foot in (FOOT_L, FOOT_R):
        z = min(z, me.position_world[foot, 2]) if me.upright and not me.missing[foot] else z
    top = (x, y, z + 0.3 * me.size)
    depth = _nearest(world, meshes, rows, boxes, top, DOWN, me.size)
    here = (x, y, top[2] - depth if depth < me.size else z)
    is_bare = len(rows) == 1 and world.shape_kind[rows[0]] == PLANE and depth < me.size and len(heated) == 0
    going = (
        floor(atan2(me.velocity_world[1], me.velocity_world[0]) / BEARING_RAD) + me.swept_bearing % 2
    ) % BEARING_COUNT
    for bearing in range(BEARING_COUNT):
        is_due = bearing % (BEARING_COUNT // 2) == me.swept_bearing or bearing == going
        if is_bare:
            me.free_m[bearing], me.cool_m[bearing], me.drop_mask = (
                FARTHEST_FREE_M * me.size,
                FARTHEST_FREE_M * me.size,
                0,
            )
        elif is_due or not me.has_surroundings:
            _walk_bearing(world, meshes, shapes, heated, rows, boxes, me, here, bearing)
    me.has_surroundings = 1


@kernel
def _walk_bearing(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, heated: Array, rows: Array, boxes: Array, me: CharacterRow,
    ground: Vector, bearing: int,
) -> None:  # fmt: skip
    way, stride, step = load(BEARINGS[bearing]), FARTHEST_FREE_M * me.size / STRIDES, HIGHEST_STEP_M * me.size
    me.free_m[bearing] = me.cool_m[bearing] = FARTHEST_FREE_M * me.size
    me.drop_mask &= ~(1 << bearing)
    bearable = max(1.0, 1.1 * _harm(world, shapes, heated, ground))  # it may go through heat to leave worse
    for count in range(STRIDES):
        wall_m = _nearest(world, meshes, rows, boxes, add_scaled(ground, UP, step), way, stride)
        if me.upright:
            chest = add_scaled(ground, UP, CHEST_M * me.size)
            wall_m = min(wall_m, _nearest(world, meshes, rows, boxes, chest, way, stride))
        if wall_m < stride:
            me.free_m[bearing] = count * stride + wall_m
            return
        above = add_scaled(add_scaled(ground, way, stride), UP, step)
        depth = _nearest(world, meshes, rows, boxes, above, DOWN, step + DEEPEST_STEP_M * me.size)
        if depth > step + DEEPEST_STEP_M * me.size:
            me.free_m[bearing] = (count + 0.5) * stride
            me.drop_mask |= 1 << bearing
            return
        ground = add_scaled(above, DOWN, depth)
        if me.cool_m[bearing] > count * stride and _harm(world, shapes, heated, ground) > bearable:
            me.cool_m[bearing] = count * stride


@inline_kernel
def _nearest(
    world: Geometry, meshes: Meshes, rows: Array, boxes: Array, start: Vector, way: Vector, reach: float
) -> float:
    nearest, end = inf, add_scaled(start, way, reach)
    for index in range(len(rows) - 1, -1, -1):  # a level is mostly built from the ground up
        is_near = True
        for axis in range(3):
            is_near &= min(start[axis], end[axis]) <= boxes[index, 3 + axis]
            is_near &= max(start[axis], end[axis]) >= boxes[index, axis]
        if is_near:
            row = rows[index]
            size, bounds, axes = world.shape_size[row], world.shape_bounds[row], world.shape_axes[row]
            offset, kind = subtract(start, load(world.shape_position[row])), world.shape_kind[row]
            nearest = min(nearest, shape_distance(meshes, row, kind, size, bounds, axes, offset, way, reach))
            end = add_scaled(start, way, min(nearest, reach))
    return nearest


@kernel
def _harm(world: Geometry, shapes: ShapeRecords, heated: Array, ground: Vector) -> float:
    harm = 0.0
    for row in heated:
        if shapes[row].is_wanted:
            continue
        kind, size, bounds = world.shape_kind[row], world.shape_size[row], world.shape_bounds[row]
        position, axes = world.shape_position[row], world.shape_axes[row]
        harm = max(harm, heat_harm(ground, shapes[row].celsius, kind, size, bounds, position, axes))
    return harm


@kernel
def _find_neighbours(characters: Characters, slots: Array, own: int) -> None:
    """Keeps the nearest few on its own floor."""
    me = characters[own]
    me.neighbour_count = 0
    for slot in slots:
        other = characters[slot]
        x, y, z = subtract(load(other.position_world[PELVIS]), load(me.position_world[PELVIS]))
        squared = x * x + y * y
        is_its_load = me.errand > APPROACHING and other.label == me.intent_source
        if slot == own or is_its_load or squared > NEIGHBOUR_WITHIN_M**2 or abs(z) > 1.6:
            continue
        place = me.neighbour_count
        if place == MOST_NEIGHBOURS:
            for index in range(MOST_NEIGHBOURS):
                x, y, _ = subtract(load(me.neighbours[index]), load(me.position_world[PELVIS]))
                if x * x + y * y > squared:
                    place, squared = index, x * x + y * y
        if place < MOST_NEIGHBOURS:
            me.neighbour_count, found = max(me.neighbour_count, place + 1), me.neighbours[place]
            found[0], found[1] = other.position_world[PELVIS, 0], other.position_world[PELVIS, 1]
            found[2], found[3], _ = subtract(load(other.velocity_world), load(me.ground_velocity_world))
            found[4] = (BODY_RADIUS_M if other.upright else LYING_RADIUS_M) * other.size
            if me.errand == APPROACHING and not other.upright:  # it must come close to one that it tends
                found[4] = BODY_RADIUS_M * other.size
            x, y, _ = subtract(load(other.way_world), load(other.position_world[PELVIS]))
            is_bound = other.destination != NO_DESTINATION and IS_STEPPING[other.chosen]
            found[5], found[6], _ = unit((x, y, 0.0)) if is_bound else ZERO


@kernel
def _witness(world: Geometry, meshes: Meshes, level: Array, characters: Characters, slots: Array, own: int) -> None:
    """A wall hides a wound, and muffles a scream. Only the worst two are tested against the walls."""
    me = characters[own]
    me.witnessed, below = 0.0, inf
    for _ in range(2):
        worst, most = -1, me.witnessed
        for slot in slots:
            other = characters[slot]
            distress = _nearness(me, other) * max(other.screaming, other.gore) if slot != own else 0.0
            if most < distress < below:
                worst, most = slot, distress
        if worst < 0:
            return
        other, below = characters[worst], most
        if is_hidden(world, meshes, level, centre_world(me, HEAD), centre_world(other, PELVIS)):
            most = MUFFLING * _nearness(me, other) * other.screaming
        if most > me.witnessed:
            me.witnessed = most
            store(me.witnessed_world, load(other.position_world[PELVIS]))


@kernel
def _nearness(me: CharacterRow, other: CharacterRow) -> float:
    offset = subtract(load(other.position_world[PELVIS]), load(me.position_world[PELVIS]))
    return 1.0 - ramp(sqrt(dot(offset, offset)), 4.0, SEEN_WITHIN_M)
