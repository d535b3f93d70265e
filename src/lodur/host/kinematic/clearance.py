"""Takes a pose out of the shapes that it clips, before the physics takes over. The contacts would throw it."""

from math import cos, inf, pi, sin, sqrt
from typing import TypeAlias

import numpy as np

from lodur.core.maths.vectors import UP, ZERO, Vector, add, add_scaled, length, load, scale, store, subtract, unit
from lodur.core.model.anatomy import (
    ARM_L,
    ARM_R,
    LIMB_MUSCLE,
    LIMB_ROOT,
    MUSCLES_PER_LIMB,
    PARENT,
    PELVIS,
    REGION_COUNT,
)
from lodur.core.perception.motion import forget_motion
from lodur.core.state.rows import CharacterRow, Characters
from lodur.host.engine import NOBODY, Geometry
from lodur.host.hands.probes import toward_row
from lodur.host.kinematic.posing import pose_regions
from lodur.host.kinematic.records import FigureRow, Figures
from lodur.host.kinematic.senses import capsule_of
from lodur.host.meshes import Meshes
from lodur.host.sensing.rays import AXES, ray_distance, way_out_of_mesh
from lodur.host.sensing.records import is_solid
from lodur.host.shapes import PRIMITIVES, PUPPET_RADIUS_M, SPHERES_PER_CAPSULE
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Ints1

HARMLESS_M, LEFT_M = 0.02, 0.005  # the overlap that needs no move, and the overlap that a move may leave for free
WEDGED_M = 0.05  # the engine cannot part a deeper overlap without crushing it
LONGEST_M = 0.8  # from one end of a region to any point of it or of its parent
SMALL_THING_KG, SMALL_THING_M = 5.0, 0.25  # a loose thing that is under both gives way
NUDGE_M = 0.07  # a move that is tried before the arms are lowered
# A place costs its distance, plus these: for each metre of overlap that is left, and for having no ground under it.
OVERLAP_COST, DROP_COST, MOST_COST = 10.0, 0.6, 1.0
THROUGH_M = 0.2  # what a part counts for, beyond its radius, when its axis is inside
GROUND_WITHIN_M, BURIED_WITHIN_M, FARTHEST_M = 1.5, 0.35, 4.0
_DISTANCES_M = np.geomspace(0.02, FARTHEST_M, 45)
_LEVEL_WAYS = np.array([(cos(eighth * pi / 4), sin(eighth * pi / 4), 0.0) for eighth in range(8)])
_WAYS = np.vstack([UP, _LEVEL_WAYS, (_LEVEL_WAYS + UP) / sqrt(2)])
_HANGING_RAD = np.array([0.0, 0.1, 0.0, 0.1, 0.0, 0.0])

Obstacles: TypeAlias = tuple[Geometry, Meshes, Array]  # with the rows that are near


@entry
def move_clear(
    figures: Figures, characters: Characters, slot: int, world: Geometry, meshes: Meshes, rows: Ints1, near: Ints1,
    allowed_m: float,
) -> tuple[float, float]:  # fmt: skip
    """Changes `shown`, if it is deeper than `allowed_m` in these shapes. `near` is scratch, with room for the rows.

    Returns how far the body has moved, and the overlap that is left, or 0 if that is allowed.
    """
    figure, me = figures[slot], characters[slot]
    pose_regions(me, figure.shown)
    close = world, meshes, near[: _gather(me, world, meshes, rows, NUDGE_M, near)]
    if _overlap_m(figure, me, close, 0, REGION_COUNT, ZERO, allowed_m, allowed_m)[0] <= allowed_m:
        return 0.0, 0.0
    offset, left_m = _best_offset(figure, me, close, NUDGE_M, allowed_m)
    if left_m > allowed_m:
        for arm in (ARM_L, ARM_R):
            _lower_arm(figure, me, close, arm, allowed_m)
        around = world, meshes, near[: _gather(me, world, meshes, rows, FARTHEST_M, near)]
        offset, left_m = _best_offset(figure, me, around, FARTHEST_M, allowed_m)
    store(figure.shown, add(load(figure.shown), offset))
    forget_motion(me)  # or it would sense the move as a speed
    return length(offset), left_m if left_m > allowed_m else 0.0


@kernel
def _gather(me: CharacterRow, world: Geometry, meshes: Meshes, rows: Array, beyond_m: float, near: Array) -> int:
    count, pelvis = 0, load(me.position_world[PELVIS])
    for row in rows:
        body, radius = world.shape_body[row], world.shape_radius[row]
        is_light = world.body_tree[body] >= 0 and world.body_subtree_mass[world.body_root[body]] < SMALL_THING_KG
        gives_way = is_light and radius < SMALL_THING_M and world.shape_slot[row] == NOBODY
        is_known = world.shape_kind[row] in PRIMITIVES or meshes.of_shape[row, 2] != 0  # others have only a box
        gap_m = length(subtract(load(world.shape_position[row]), pelvis)) - radius if radius > 0.0 else 0.0
        if gap_m < PUPPET_RADIUS_M + beyond_m and is_solid(world, row) and is_known and not gives_way:
            near[count] = row
            count += 1
    return count


@kernel
def _lower_arm(figure: FigureRow, me: CharacterRow, obstacles: Obstacles, arm: int, allowed_m: float) -> None:
    """By quarters of the way to hanging, until it is clear."""
    first, muscle = LIMB_ROOT[arm], LIMB_MUSCLE[arm]
    for quarters_left in range(4, 0, -1):
        if _overlap_m(figure, me, obstacles, first, first + 3, ZERO, allowed_m, allowed_m)[0] <= allowed_m:
            return
        for joint in range(MUSCLES_PER_LIMB):
            figure.shown[7 + muscle + joint] += (_HANGING_RAD[joint] - figure.shown[7 + muscle + joint]) / quarters_left
            figure.speed[6 + muscle + joint] = 0.0
        pose_regions(me, figure.shown)


@kernel
def _best_offset(
    figure: FigureRow, me: CharacterRow, obstacles: Obstacles, farthest_m: float, allowed_m: float
) -> tuple[Vector, float]:
    """With the overlap that it leaves. The pelvis passes through nothing, unless it starts inside."""
    world, meshes, rows = obstacles
    pelvis, down = load(figure.shown), scale(UP, -1.0)
    is_in_mesh = is_in_level = False
    for row in rows:
        if meshes.of_shape[row, 2]:
            is_in_mesh |= way_out_of_mesh(world, meshes, row, pelvis, BURIED_WITHIN_M)[0] < inf
        elif world.shape_slot[row] == NOBODY:
            is_in_level |= length(toward_row(world, row, pelvis)) == 0.0
    has_ground = _meets_level(obstacles, pelvis, down, GROUND_WITHIN_M)
    best = ZERO
    left_m, worst = _overlap_m(figure, me, obstacles, 0, REGION_COUNT, ZERO, allowed_m, inf)
    least_cost = OVERLAP_COST * (left_m - LEFT_M) if left_m > allowed_m else 0.0
    if left_m > WEDGED_M:
        least_cost = FARTHEST_M + DROP_COST if is_in_mesh or is_in_level else MOST_COST
    for distance_m in _DISTANCES_M:
        for index in range(len(_WAYS) if distance_m < min(least_cost, 1.001 * farthest_m) else 0):
            way = load(_WAYS[index])
            offset, deepest_m = scale(way, distance_m), min(LEFT_M + (least_cost - distance_m) / OVERLAP_COST, WEDGED_M)
            overlap_m = _overlap_m(figure, me, obstacles, worst, worst + 1, offset, allowed_m, deepest_m)[0]
            if overlap_m <= deepest_m:  # most places fail by the same region, and the others need no test
                overlap_m, worst = _overlap_m(figure, me, obstacles, 0, REGION_COUNT, offset, allowed_m, deepest_m)
            if overlap_m > deepest_m:
                continue
            if is_in_level or _meets_level(obstacles, pelvis, way, distance_m) == is_in_mesh:
                is_over_drop = has_ground and not _meets_level(obstacles, add(pelvis, offset), down, GROUND_WITHIN_M)
                cost = distance_m + OVERLAP_COST * max(overlap_m - LEFT_M, 0.0) + DROP_COST * is_over_drop
                if cost < least_cost:
                    best, left_m, least_cost = offset, overlap_m, cost
    return best, left_m


@kernel
def _meets_level(obstacles: Obstacles, start: Vector, way: Vector, reach: float) -> bool:
    world, meshes, rows = obstacles
    for row in rows:
        if world.shape_slot[row] == NOBODY and ray_distance(world, meshes, row, start, way, reach) < reach:
            return True
    return False


@kernel
def _overlap_m(
    figure: FigureRow, me: CharacterRow, obstacles: Obstacles, first: int, end: int, offset: Vector, allowed_m: float,
    enough_m: float,
) -> tuple[float, int]:  # fmt: skip
    """The deepest of these regions, or any depth over `enough_m`, and that region."""
    world, meshes, rows = obstacles
    deepest_m, deepest = 0.0, first
    for region in range(end - 1, first - 1, -1):  # the feet are likeliest
        a, b, radius = capsule_of(figure, me, region)
        start, joint = add(a, offset), add(load(me.position_world[region]), offset)
        above = add(load(me.position_world[PARENT[region] if region != PELVIS else PELVIS]), offset)
        is_tested = radius > 0.5 * allowed_m and not me.missing[region]  # a hand sinks into what it grips
        for row in rows[: len(rows) if is_tested else 0]:
            if 0.0 < world.shape_radius[row] < length(subtract(load(world.shape_position[row]), start)) - LONGEST_M:
                continue
            gap_m = _gap_m(world, meshes, row, start, subtract(b, a), radius)
            may_slip_between = meshes.of_shape[row, 2] or (region <= PELVIS and world.shape_slot[row] == NOBODY)
            if may_slip_between and (  # two capsules, as a mesh's surface or a thin roof can
                _crosses(world, meshes, row, above, joint) or _crosses(world, meshes, row, joint, start)
            ):
                gap_m = 0.0
            depth_m = radius - gap_m if gap_m > 0.0 else radius + THROUGH_M
            if depth_m > deepest_m:
                deepest_m, deepest = depth_m, region
            if deepest_m > enough_m:
                return deepest_m, deepest
    return deepest_m, deepest


@kernel
def _crosses(world: Geometry, meshes: Meshes, row: int, start: Vector, end: Vector) -> bool:
    reach = length(subtract(end, start))
    return reach > 0.0 and ray_distance(world, meshes, row, start, unit(subtract(end, start)), reach) <= reach


@kernel
def _gap_m(world: Geometry, meshes: Meshes, row: int, start: Vector, along: Vector, reach: float) -> float:
    """From a line segment to a shape, up to `reach`. Of a mesh only the surface is known, which rays find."""
    is_mesh, gap_m = meshes.of_shape[row, 2] != 0, reach
    if length(toward_row(world, row, add_scaled(start, along, 0.5))) > reach + 0.5 * length(along):
        return reach
    if _crosses(world, meshes, row, start, add(start, along)):
        return 0.0
    for sphere in range(SPHERES_PER_CAPSULE):
        centre = add_scaled(start, along, sphere / (SPHERES_PER_CAPSULE - 1))
        if not is_mesh:
            gap_m = min(gap_m, length(toward_row(world, row, centre)))
        for axis in range(len(AXES) if is_mesh and sphere % 4 == 0 else 0):
            gap_m = min(gap_m, ray_distance(world, meshes, row, centre, load(AXES[axis]), reach))
    return gap_m
