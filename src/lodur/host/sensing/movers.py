"""Things that move: what is coming, and what hit between two readings."""

import numpy as np

from lodur.core.maths.vectors import Vector, add_scaled, dot, length, load, scale, store, subtract
from lodur.core.model.anatomy import PELVIS, REGION_COUNT
from lodur.host.sensing.geometry import PUPPET_RADIUS_M, half_sizes, nearest_approach, rod_of
from lodur.host.sensing.rows import Rows, add_contact, add_mover
from lodur.host.sensing.views import DataView, Geoms, ModelView, velocity_at
from lodur.jit import Array, Record, entry, kernel
from lodur.jit.signatures import Ints1

SWEPT_SPEED = 0.3  # slower things are left to the host's contacts
SWEPT_MARGIN_M = 0.02
LEAST_SPEED_CHANGE = 0.05
TUNNELLING_SPEED = 6.0
LEAST_REPORTED_SPEED = 0.5


@entry
def read_movers(
    model: ModelView, data: DataView, rows: Rows, geoms: Geoms, movers: Ints1, worn: Ints1, dt: float
) -> None:
    """Track what can move, and catch hits that began and ended between two readings."""
    last_struck = -1
    for index in range(len(movers)):
        geom = movers[index]
        body, me = model.geom_bodyid[geom], geoms[geom]
        position, before = load(data.geom_xpos[geom]), load(me.velocity)
        is_carried = model.body_treeid[body] < 0  # by the game, so it has no velocity of its own
        moved = scale(subtract(position, load(me.position)), 1.0 / dt)
        velocity = moved if is_carried else velocity_at(model, data, body, position)
        store(me.position, position)
        store(me.velocity, velocity)
        me.speed, me.struck_slot = max(length(velocity), length(before)), 0
        if me.speed < SWEPT_SPEED or not (model.geom_contype[geom] or model.geom_conaffinity[geom]):
            continue
        if length(velocity) > LEAST_REPORTED_SPEED:
            add_mover(rows, position, velocity, model.geom_rbound[geom], me.source)
        if not is_carried and body != last_struck and _sweep(model, data, rows, me, geom, before, worn, dt):
            last_struck = body


@kernel
def _sweep(
    model: ModelView, data: DataView, rows: Rows, me: Record, geom: int, before: Vector, worn: Array, dt: float
) -> bool:
    """Whether it bounced off a puppet or passed through one, the hit lies on its path traced backward."""
    position, velocity = load(me.position), load(me.velocity)
    start = add_scaled(position, velocity, -dt)
    x, y, z = half_sizes(model.geom_type[geom], model.geom_size[geom], model.geom_aabb[geom])
    change = subtract(velocity, before)
    in_flight = add_scaled(change, load(model.gravity), -dt)
    change = in_flight if length(in_flight) < length(change) else change
    is_unchecked = length(velocity) > TUNNELLING_SPEED and dot(change, velocity) > -LEAST_SPEED_CHANGE * me.speed
    if length(change) < LEAST_SPEED_CHANGE and not is_unchecked:
        return False

    hit_slot, hit_region, best = -1, -1, np.inf
    for row in range(len(worn)):
        own = model.puppet_geoms[worn[row]]
        pelvis = load(data.geom_xpos[own[PELVIS]])
        if length(subtract(pelvis, position)) > PUPPET_RADIUS_M + me.speed * dt + x:
            continue
        for region in range(REGION_COUNT):
            part = own[region]
            a, b, radius = rod_of(model, data, part)
            gap, along = nearest_approach(start, position, a, b)
            gap -= radius + min(x, y, z)
            rank = along if is_unchecked else gap
            if model.geom_contype[part] and gap < (0.0 if is_unchecked else SWEPT_MARGIN_M) and rank < best:
                hit_slot, hit_region, best = worn[row], region, rank
    if hit_slot < 0:
        return False
    body = model.geom_bodyid[geom]
    impulse = scale(velocity if is_unchecked else scale(change, -1.0), model.body_mass[body])
    add_contact(rows, hit_slot, hit_region, me.source, me.speed, impulse)
    # A lone body's change of momentum is the whole truth; a jointed one may be pushing as well.
    if model.body_subtreemass[model.body_rootid[body]] == model.body_mass[body] and model.body_dofnum[body] == 6:
        me.struck_slot = hit_slot + 1
    return True
