"""Finds the moving shapes that characters can see coming, and those that hit one between two readings."""

import numpy as np

from lodur.core.maths.vectors import Vector, add_scaled, dot, length, load, scale, store, subtract
from lodur.core.model.anatomy import PELVIS, REGION_COUNT
from lodur.host.engine import Geometry
from lodur.host.sensing.records import ShapeRecords, ShapeRow, capsule_of, is_solid, velocity_at
from lodur.host.sensing.reports import Reports, add_contact, add_mover
from lodur.host.shapes import PUPPET_RADIUS_M, half_sizes, nearest_approach
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Ints1

SWEPT_SPEED = 0.3  # slower things are left to the engine's contacts
SWEPT_MARGIN_M = 0.02
LEAST_SPEED_CHANGE = 0.05
TUNNELLING_SPEED = 6.0
LEAST_REPORTED_SPEED = 0.5


@entry
def read_movers(
    world: Geometry, reports: Reports, shapes: ShapeRecords, movers: Ints1, slots: Ints1, dt: float
) -> None:
    """Track what can move, and catch hits that began and ended between two readings."""
    last_struck = -1
    for index in range(len(movers)):
        shape = movers[index]
        body, me = world.shape_body[shape], shapes[shape]
        position, before = load(world.shape_position[shape]), load(me.velocity)
        is_kinematic = world.body_tree[body] < 0
        velocity = velocity_from_move(me, position, dt) if is_kinematic else velocity_at(world, body, position)
        if track_mover(me, position, velocity, is_solid(world, shape)) and not me.is_held:
            add_mover(reports, position, velocity, world.shape_radius[shape], me.source)
        if is_kinematic or me.is_held or me.speed < SWEPT_SPEED or not is_solid(world, shape):
            continue
        if body != last_struck and _sweep(world, reports, me, shape, before, slots, dt):
            last_struck = body


@kernel
def velocity_from_move(me: ShapeRow, position: Vector, dt: float) -> Vector:
    """For a thing that the game carries, which has no velocity of its own."""
    return scale(subtract(position, load(me.position)), 1.0 / dt)


@kernel
def track_mover(me: ShapeRow, position: Vector, velocity: Vector, is_solid: bool) -> bool:
    """Remember a thing's motion. Returns whether characters should see it coming."""
    me.speed, me.struck_slot = max(length(velocity), length(load(me.velocity))), 0
    store(me.position, position)
    store(me.velocity, velocity)
    return is_solid and length(velocity) > LEAST_REPORTED_SPEED


@kernel
def _sweep(
    world: Geometry, reports: Reports, me: ShapeRow, shape: int, before: Vector, slots: Array, dt: float
) -> bool:
    """Whether it bounced off a puppet or passed through one, the hit lies on its path traced backward."""
    position, velocity = load(me.position), load(me.velocity)
    start = add_scaled(position, velocity, -dt)
    x, y, z = half_sizes(world.shape_kind[shape], world.shape_size[shape], world.shape_bounds[shape])
    change = subtract(velocity, before)
    in_flight = add_scaled(change, load(world.gravity), -dt)
    change = in_flight if length(in_flight) < length(change) else change
    is_unchecked = length(velocity) > TUNNELLING_SPEED and dot(change, velocity) > -LEAST_SPEED_CHANGE * me.speed
    if length(change) < LEAST_SPEED_CHANGE and not is_unchecked:
        return False

    hit_slot, hit_region, best = -1, -1, np.inf
    for row in range(len(slots)):
        own = world.puppet_shapes[slots[row]]
        pelvis = load(world.shape_position[own[PELVIS]])
        if length(subtract(pelvis, position)) > PUPPET_RADIUS_M + me.speed * dt + x:
            continue
        for region in range(REGION_COUNT):
            part = own[region]
            a, b, radius = capsule_of(world, part)
            gap, along = nearest_approach(start, position, a, b)
            gap -= radius + min(x, y, z)
            rank = along if is_unchecked else gap
            if is_solid(world, part) and gap < (0.0 if is_unchecked else SWEPT_MARGIN_M) and rank < best:
                hit_slot, hit_region, best = slots[row], region, rank
    if hit_slot < 0:
        return False
    body = world.shape_body[shape]
    impulse = scale(velocity if is_unchecked else scale(change, -1.0), world.body_mass[body])
    add_contact(reports, hit_slot, hit_region, me.thing_source if me.is_wanted else me.source, me.speed, impulse)
    # A lone body's change of momentum is the whole truth; a jointed one may be pushing as well.
    if world.body_subtree_mass[world.body_root[body]] == world.body_mass[body] and world.body_dofs[body] == 6:
        me.struck_slot = hit_slot + 1
    return True
