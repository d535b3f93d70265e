"""Samples the level's height under and ahead of each puppet, and finds the velocity of what it stands on."""

from math import inf

import numpy as np

from lodur.body.tracking.skeleton import heading_of
from lodur.core.behaviour.rising_ground import POINT_REGIONS, ray_start
from lodur.core.maths.vectors import (
    DOWN,
    UP,
    ZERO,
    Vector,
    add_scaled,
    at_most,
    clamp,
    dot,
    length,
    load,
    load_quaternion,
    store,
    subtract,
)
from lodur.core.model.anatomy import FOOT_L, FOOT_R, PELVIS
from lodur.core.model.ground import DEEPEST_M, FAR_POINTS, GROUND_POINT_COUNT, GROUND_POINTS
from lodur.core.model.targets import NO_SUPPORT
from lodur.core.state.rows import CharacterRow, Characters
from lodur.host.engine import Geometry
from lodur.host.meshes import Meshes
from lodur.host.sensing.rays import shape_distance
from lodur.host.sensing.records import ShapeRecords, is_solid, velocity_at
from lodur.host.shapes import BOX, PLANE, toward_shape
from lodur.jit import Array, Row, Rows, entry, inline_kernel, kernel
from lodur.jit.signatures import Ints1

MOST_NEAR = 254  # shapes near one puppet; past that, every shape of the level is tried
SENSED_WITHIN_M = 2.3  # of the pelvis, for the reference body
SAMPLED_WITHIN_M = 0.9  # sideways
FAR_M = 3.0  # how much farther a runner senses
RESURVEY_M = 0.5
RESURVEY_FRAMES = 30  # which bounds how long a fixed shape that the game has moved can go unnoticed
SMALLEST_GROUND_M = 0.2  # a moving shape with a smaller radius is kicked aside, and not stepped on
LIGHTEST_FLOOR_KG = 150.0  # a lighter body moves under the puppet's own feet, so its velocity is ignored
STANDING_WITHIN_M = 0.3
FASTEST_FLOOR = 1000.0  # in m/s or rad/s

# The fixed shapes that lie near one puppet, so that a great level is searched only now and then.
NEAR = np.dtype(
    (np.record, [("centre", "f8", (3,)), ("frames_left", "i8"), ("count", "i8"), ("shapes", "i8", (MOST_NEAR,))])
)


class NearRow(Row):
    DTYPE = "lodur.host.sensing.ground:NEAR"


@entry
def read_ground(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, characters: Characters, near: Rows[NearRow], fixed: Ints1,
    movers: Ints1, slots: Ints1,
) -> None:  # fmt: skip
    for slot in slots:
        me, mine = characters[slot], near[slot]
        pelvis = load(me.position_world[PELVIS])
        mine.frames_left -= 1
        far_m = FAR_M if me.running > 0.0 else 0.0
        if mine.frames_left < 0 or length(subtract(pelvis, load(mine.centre))) > RESURVEY_M:
            _survey(world, mine, fixed, pelvis, (SENSED_WITHIN_M + far_m) * me.size + RESURVEY_M)
        me.has_ground = me.support != NO_SUPPORT or me.age_s == 0.0
        for index in range(GROUND_POINT_COUNT):
            me.ground_heights[index] = pelvis[2] - DEEPEST_M * me.size
        for index in range(len(FAR_POINTS)):
            me.far_heights[index] = pelvis[2] - DEEPEST_M * me.size
        me.has_rising_points = me.rising_s > 0.0
        for index in range(len(POINT_REGIONS) if me.has_rising_points else 0):
            x, y, _ = _rising_ray(me, index)
            store(me.rising_points_world[index], (x, y, pelvis[2] - DEEPEST_M * me.size))
        base = _lowest_point(me)
        floor = -1
        gap = STANDING_WITHIN_M * me.size
        fixed_count = mine.count if mine.count <= MOST_NEAR else len(fixed)
        for index in range(fixed_count + len(movers)):
            if index >= fixed_count:
                row = movers[index - fixed_count]
                is_its_own = shapes[row].is_wanted and shapes[row].thing_source == me.intent_source and me.errand
                if 0.0 < world.shape_radius[row] < SMALLEST_GROUND_M or shapes[row].is_held or is_its_own:
                    continue
            else:
                row = mine.shapes[index] if mine.count <= MOST_NEAR else fixed[index]
            if not (is_solid(world, row) and _may_lie_under(world, row, pelvis, (SAMPLED_WITHIN_M + far_m) * me.size)):
                continue
            if far_m:
                _sample(world, meshes, row, me, FAR_POINTS, me.far_heights)
                if not _may_lie_under(world, row, pelvis, SAMPLED_WITHIN_M * me.size):
                    continue
            if me.has_ground:
                _sample(world, meshes, row, me, GROUND_POINTS, me.ground_heights)
            for point in range(len(POINT_REGIONS) if me.has_rising_points else 0):
                start, z = _rising_ray(me, point), me.rising_points_world[point, 2]
                me.rising_points_world[point, 2] = max(z, start[2] - _depth(world, meshes, row, start, start[2] - z))
            depth = _depth(world, meshes, row, base, gap)
            if depth < gap:
                floor, gap = row, depth
        if floor >= 0:  # in the air, it keeps the velocity of what it left
            _take_velocity(world, shapes, floor, me)


@kernel
def _rising_ray(me: CharacterRow, index: int) -> Vector:
    region = POINT_REGIONS[index]
    return ray_start(index, load(me.position_world[region]), load_quaternion(me.rotation_world[region]), me.size)


@kernel
def _lowest_point(me: CharacterRow) -> Vector:
    """Just above the lower ankle, or the pelvis of one that lies or has no legs."""
    lowest = load(me.position_world[PELVIS])
    for foot in (FOOT_L, FOOT_R):
        if not me.missing[foot] and me.position_world[foot, 2] < lowest[2]:
            lowest = load(me.position_world[foot])
    return add_scaled(lowest, UP, 0.05)


@kernel
def _survey(world: Geometry, mine: NearRow, fixed: Array, centre: Vector, radius: float) -> None:
    store(mine.centre, centre)
    mine.frames_left, mine.count = RESURVEY_FRAMES, 0
    for row in fixed:
        offset, reach = subtract(load(world.shape_position[row]), centre), world.shape_radius[row] + radius
        if world.shape_radius[row] > 0.0 and dot(offset, offset) > reach * reach:
            continue
        kind, size, bounds = world.shape_kind[row], world.shape_size[row], world.shape_bounds[row]
        if length(toward_shape(centre, kind, size, bounds, world.shape_position[row], world.shape_axes[row])) < radius:
            if mine.count < MOST_NEAR:
                mine.shapes[mine.count] = row
            mine.count += 1


@inline_kernel
def _may_lie_under(world: Geometry, row: int, pelvis: Vector, reach: float) -> bool:
    if world.shape_radius[row] == 0.0:
        return True
    x, y, _ = subtract(load(world.shape_position[row]), pelvis)
    return bool(x * x + y * y < (world.shape_radius[row] + reach) ** 2)


@inline_kernel
def _sample(world: Geometry, meshes: Meshes, row: int, me: CharacterRow, points: Array, heights: Array) -> None:
    x, y, z = load(me.position_world[PELVIS])
    if world.shape_kind[row] == PLANE and world.shape_axes[row, 8] == 1.0:
        for index in range(len(points)):
            heights[index] = max(heights[index], min(world.shape_position[row, 2], z))
        return
    cosine, sine = heading_of(load_quaternion(me.rotation_world[PELVIS]))
    is_step = world.shape_kind[row] == BOX and world.shape_axes[row, 8] == 1.0  # most of a level, and far quicker
    (middle_x, middle_y, middle_z), (half_x, half_y, half_z) = (
        load(world.shape_position[row]),
        load(world.shape_size[row]),
    )
    along_x, along_y = world.shape_axes[row, 0], world.shape_axes[row, 3]
    for index in range(len(points)):
        ahead, left = points[index, 0] * me.size, points[index, 1] * me.size
        # Near the feet a ray starts at the knee, so that it passes under a table. Farther off it must clear stairs.
        top = z + min(0.8 * abs(ahead) - 0.42 * me.size, 0.1 * me.size)
        start = (x + ahead * cosine - left * sine, y + ahead * sine + left * cosine, top)
        if is_step:
            off_x, off_y = start[0] - middle_x, start[1] - middle_y
            is_over = (
                abs(off_x * along_x + off_y * along_y) <= half_x and abs(off_y * along_x - off_x * along_y) <= half_y
            )
            if is_over and top > middle_z - half_z:
                heights[index] = max(heights[index], min(middle_z + half_z, top))
        else:
            heights[index] = max(heights[index], top - _depth(world, meshes, row, start, top - heights[index]))


@inline_kernel
def _depth(world: Geometry, meshes: Meshes, row: int, point: Vector, reach: float) -> float:
    """How far under a point a shape lies. It is 0 from inside a box, which is then a wall."""
    size, bounds, axes = world.shape_size[row], world.shape_bounds[row], world.shape_axes[row]
    offset = subtract(point, load(world.shape_position[row]))
    return shape_distance(meshes, row, world.shape_kind[row], size, bounds, axes, offset, DOWN, reach)


@kernel
def _take_velocity(world: Geometry, shapes: ShapeRecords, row: int, me: CharacterRow) -> None:
    body, velocity, turn = world.shape_body[row], ZERO, 0.0
    is_kinematic = world.body_tree[body] < 0
    if is_kinematic or world.body_subtree_mass[world.body_root[body]] >= LIGHTEST_FLOOR_KG or world.body_dofs[body] < 6:
        velocity, turn = velocity_at(world, body, load(me.position_world[PELVIS])), world.body_velocity[body, 2]
    if is_kinematic:
        # A floor that the game carries may have no velocity for friction to follow, but it still lifts.
        velocity = (velocity[0], velocity[1], shapes[row].velocity[2])
    store(me.ground_velocity_world, at_most(velocity, FASTEST_FLOOR) if length(velocity) < inf else ZERO)
    me.ground_velocity_world[3] = clamp(turn, -FASTEST_FLOOR, FASTEST_FLOOR) if abs(turn) < inf else 0.0
