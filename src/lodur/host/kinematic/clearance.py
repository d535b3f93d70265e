"""Moves a pose out of the shapes that it clips, before the physics takes over. The contacts would throw it."""

from math import cos, inf, pi, sin, sqrt

import numpy as np

from lodur.core.maths.vectors import UP, Vector, add, add_scaled, length, load, scale, store, subtract, unit
from lodur.core.model.anatomy import PELVIS, REGION_COUNT
from lodur.core.perception.motion import forget_motion
from lodur.core.state.rows import CharacterRow, Characters
from lodur.host.engine import NOBODY, Geometry
from lodur.host.hands.probes import toward_row
from lodur.host.kinematic.posing import pose_regions
from lodur.host.kinematic.records import FigureRow, Figures
from lodur.host.kinematic.senses import capsule_of
from lodur.host.meshes import Meshes, mesh_hit
from lodur.host.sensing.rays import AXES, ray_distance
from lodur.host.sensing.records import is_solid
from lodur.host.shapes import PRIMITIVES, PUPPET_RADIUS_M, SPHERES_PER_CAPSULE, to_local
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Ints1

HARMLESS_M, LEFT_M = 0.02, 0.005  # the overlap that needs no move, and the most that a move leaves
LIGHTEST_OBSTACLE_KG = 5.0  # a lighter thing gives way
_DISTANCES_M = np.geomspace(0.02, 4.0, 30)
_LEVEL_WAYS = np.array([(cos(eighth * pi / 4), sin(eighth * pi / 4), 0.0) for eighth in range(8)])
_WAYS = np.vstack([UP, _LEVEL_WAYS, (_LEVEL_WAYS + UP) / sqrt(2)])


@entry
def move_clear(
    figures: Figures, characters: Characters, slot: int, world: Geometry, meshes: Meshes, rows: Ints1, near: Ints1,
    allowed_m: float,
) -> float:  # fmt: skip
    """Moves `shown` the least that clears these shapes, and returns how far: infinity if no move does.

    `near` is scratch, with room for the rows.
    """
    figure, me = figures[slot], characters[slot]
    pose_regions(me, figure.shown)
    count = _gather(me, world, meshes, rows, 0.0, near)
    if not _clips(figure, me, world, meshes, near[:count], (0.0, 0.0, 0.0), allowed_m):
        return 0.0
    for distance_m in _DISTANCES_M:
        count = _gather(me, world, meshes, rows, distance_m, near)
        for way in range(len(_WAYS)):
            offset = scale(load(_WAYS[way]), distance_m)
            if _clips(figure, me, world, meshes, near[:count], offset, LEFT_M):
                continue
            if not _is_in_mesh(world, meshes, near[:count], add(load(figure.shown), offset)):
                store(figure.shown, add(load(figure.shown), offset))
                forget_motion(me)  # or it would sense the move as a speed
                return float(distance_m)
    return inf


@kernel
def _gather(me: CharacterRow, world: Geometry, meshes: Meshes, rows: Array, beyond_m: float, near: Array) -> int:
    count, pelvis = 0, load(me.position_world[PELVIS])
    for row in rows:
        body, radius = world.shape_body[row], world.shape_radius[row]
        is_light = world.body_tree[body] >= 0 and world.body_subtree_mass[world.body_root[body]] < LIGHTEST_OBSTACLE_KG
        gives_way = is_light and world.shape_slot[row] == NOBODY
        is_known = world.shape_kind[row] in PRIMITIVES or meshes.of_shape[row, 2] != 0  # others have only a box
        gap_m = length(subtract(load(world.shape_position[row]), pelvis)) - radius if radius > 0.0 else 0.0
        if gap_m < PUPPET_RADIUS_M + beyond_m and is_solid(world, row) and is_known and not gives_way:
            near[count] = row
            count += 1
    return count


@kernel
def _clips(
    figure: FigureRow, me: CharacterRow, world: Geometry, meshes: Meshes, rows: Array, offset: Vector, allowed_m: float
) -> bool:
    for region in range(REGION_COUNT - 1, -1, -1):  # the feet are likeliest
        a, b, radius = capsule_of(figure, me, region)
        is_tested = radius > 0.5 * allowed_m and not me.missing[region]  # a hand sinks into what it grips
        for row in rows[: len(rows) if is_tested else 0]:
            if _touches(world, meshes, row, add(a, offset), subtract(b, a), max(radius - allowed_m, 1e-3)):
                return True
    return False


@kernel
def _touches(world: Geometry, meshes: Meshes, row: int, start: Vector, along: Vector, radius: float) -> bool:
    """Whether a capsule does. Of a mesh only the surface is known, which rays find."""
    is_mesh = meshes.of_shape[row, 2] != 0
    if length(toward_row(world, row, add_scaled(start, along, 0.5))) > radius + 0.5 * length(along):
        return False
    if is_mesh and ray_distance(world, meshes, row, start, unit(along), length(along)) < inf:
        return True
    for sphere in range(SPHERES_PER_CAPSULE):
        centre = add_scaled(start, along, sphere / (SPHERES_PER_CAPSULE - 1))
        for axis in range(len(AXES) if is_mesh and sphere % 4 == 0 else 0):
            if ray_distance(world, meshes, row, centre, load(AXES[axis]), radius) < inf:
                return True
        if not is_mesh and length(toward_row(world, row, centre)) < radius:
            return True
    return False


@kernel
def _is_in_mesh(world: Geometry, meshes: Meshes, rows: Array, point: Vector) -> bool:
    for row in rows:
        axes, offset = world.shape_axes[row], subtract(point, load(world.shape_position[row]))
        if meshes.of_shape[row, 2] and mesh_hit(meshes, row, to_local(axes, offset), to_local(axes, UP), inf)[1]:
            return True
    return False
