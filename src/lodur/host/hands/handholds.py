"""Offers each character the handholds that it needs: on the thing that it is after, or on whatever can save it."""

from math import inf

from lodur.core.behaviour.errands import held_for_errand
from lodur.core.behaviour.reach import feet_world
from lodur.core.entries.grips import offer_handhold
from lodur.core.maths.frames import centre_world
from lodur.core.maths.vectors import (
    DOWN,
    UP,
    ZERO,
    Vector,
    add,
    add_scaled,
    at_most,
    clamp,
    cross,
    dot,
    length,
    load,
    load_quaternion,
    ramp,
    rotate,
    scale,
    store,
    subtract,
    unit,
    unrotate,
    yawed,
)
from lodur.core.model.anatomy import ARM_L, ARM_R, LIMB_ROOT, LIMB_SIDE, NOWHERE, PART_OF, PELVIS
from lodur.core.model.grips import APPROACHING, HAULING, TWO_HANDED_SHARE, UNCHANGED_STAND_M
from lodur.core.model.surroundings import BEARING_COUNT, BEARINGS
from lodur.core.perception.motion import velocity_over_ground
from lodur.core.state.rows import CharacterRow, Characters
from lodur.host.engine import Geometry
from lodur.host.hands.probes import first_along, gather_near, toward_row
from lodur.host.hands.records import quaternion_of
from lodur.host.hands.standing_room import find_stand
from lodur.host.meshes import Meshes
from lodur.host.sensing.records import ShapeRecords, is_solid
from lodur.host.shapes import PLANE, column, half_sizes
from lodur.jit import Array, entry, kernel

ROOM_WITHIN_M = 2.6  # of a target; the ground may be this far under it
THICKEST_ROD_M = 0.06  # half its thickness
DROP_M, FORESIGHT_S, CATCH_WITHIN_M, LEAN_WITHIN_M, LEAN_SPEED = 1.9, 0.33, 1.15, 0.85, 0.25
LEDGE_WITHIN_M = 1.5  # it falls toward one
SQUARELY = 6.0  # how much it prefers to meet a heavy thing's side, and not its corner
TOWARD_GOAL = 2.3  # how much it prefers a spot from which it need not haul in a curve
LEG_COST = 2.5  # it would rather drag by a wrist
U_TURN_COST = 6.0  # in metres of walking


@kernel
def loose_kilograms(world: Geometry, row: int) -> float:
    """The mass of a thing that can be carried off, and 0 for one that is fixed or jointed to the world."""
    body = world.shape_body[row]
    root = world.body_root[body]
    return float(world.body_subtree_mass[root]) if world.body_tree[body] >= 0 and world.body_dofs[root] == 6 else 0.0


@kernel
def is_rod(world: Geometry, row: int) -> bool:
    """Whether fingers can close round it."""
    x, y, z = half_sizes(world.shape_kind[row], world.shape_size[row], world.shape_bounds[row])
    return bool(world.shape_kind[row] != PLANE and x + y + z - max(x, y, z) - min(x, y, z) <= THICKEST_ROD_M)


@kernel
def thing_origin(world: Geometry, shapes: ShapeRecords, row: int) -> Vector:
    in_shape = unrotate(load_quaternion(shapes[row].rotation_in_thing), load(shapes[row].position_in_thing))
    return subtract(load(world.shape_position[row]), rotate(quaternion_of(world.shape_axes[row]), in_shape))


@entry
def gap_to_origin(world: Geometry, shapes: ShapeRecords, row: int) -> float:
    return length(toward_row(world, row, thing_origin(world, shapes, row)))


@kernel
def _needs_stand(me: CharacterRow, target: Vector) -> bool:
    has_moved = length(subtract(target, load(me.stand_target_world))) > UNCHANGED_STAND_M
    # From afar it cannot know which side it will come from.
    is_closing = (
        me.errand == APPROACHING and me.swept_bearing == 0 and 1.2 < me.way_left_m < 2.0 and me.errand_tries == 0.0
    )
    return bool(me.stand_serial != me.stand_request_serial or has_moved or (is_closing and me.age_s % 0.5 < 0.14))


@kernel
def _set_stand(me: CharacterRow, spot: Vector, target: Vector) -> None:
    me.stand_serial = me.stand_request_serial
    store(me.stand_world, spot)
    store(me.stand_target_world, target)


@kernel
def offer_stand(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, level: Array, scratch: Array, characters: Characters,
    slots: Array, me: CharacterRow,
) -> None:  # fmt: skip
    target = load(me.reach_world)
    if _needs_stand(me, target):
        lying, least_m = me, 1.2
        for slot in slots:
            away_m = length(subtract(centre_world(characters[slot], PELVIS), target))
            if not characters[slot].upright and away_m < least_m:
                lying, least_m = characters[slot], away_m
        rows = scratch[: gather_near(world, shapes, level, target, ROOM_WITHIN_M * me.size, scratch)]
        _set_stand(me, find_stand(world, meshes, rows, me, target, 0.0, lying, ZERO)[0], target)


@kernel
def offer_thing(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, level: Array, scratch: Array, me: CharacterRow,
    offered: Array,
) -> None:  # fmt: skip
    """Offers the thing that a `Take` names. `offered` takes the row for each hand."""
    row, least_m = -1, inf
    for each in level:
        if shapes[each].thing_source == me.intent_source and is_solid(world, each):
            # A fixed thing's origin is the world's, so there the nearest of its shapes is meant.
            is_fixed = world.body_tree[world.shape_body[each]] < 0
            gap_m = length(toward_row(world, each, feet_world(me) if is_fixed else thing_origin(world, shapes, each)))
            row, least_m = (each, gap_m) if gap_m < least_m else (row, least_m)
    if row < 0 or (shapes[row].is_held and not held_for_errand(me)):  # it does not wrest a thing from another
        return
    kilograms, arm = loose_kilograms(world, row), PART_OF[me.intent_region]
    centre, radius_m, face = load(world.shape_position[row]), 0.0, ZERO
    x, y, z = half_sizes(world.shape_kind[row], world.shape_size[row], world.shape_bounds[row])
    is_other_free = not me.missing[LIMB_ROOT[1 - arm]] and not me.aiming_mask & (1 << (1 - arm))
    is_other_free &= not me.holding_mask & (1 << (1 - arm)) or me.held_source[1 - arm] == me.intent_source
    is_shared = kilograms > TWO_HANDED_SHARE * me.mass_kg and is_other_free and not is_rod(world, row)
    if is_shared:
        centre, radius_m = add_scaled(centre, UP, 0.5 * min(x, y, z)), min((x + y + z) / 3, 0.4)
        face = scale(_nearest_face(world, row, subtract(feet_world(me), centre)), SQUARELY)
    elif kilograms == 0.0:
        is_placed = me.stand_serial == me.stand_request_serial and world.body_tree[world.shape_body[row]] < 0
        centre = load(me.stand_target_world) if is_placed else add_scaled(feet_world(me), UP, 1.1 * me.size)
        centre = add(centre, toward_row(world, row, centre))
    elif is_rod(world, row):
        centre = thing_origin(world, shapes, row)
    else:
        radius_m = min(x, y, z)
    if _needs_stand(me, centre):
        count = 0
        for each in scratch[: gather_near(world, shapes, level, centre, ROOM_WITHIN_M * me.size, scratch)]:
            scratch[count] = each
            count += kilograms == 0.0 or shapes[each].thing_source != me.intent_source
        _set_stand(me, find_stand(world, meshes, scratch[:count], me, centre, radius_m, me, face)[0], centre)

    shoulder_m = clamp((centre[2] - me.stand_world[2]) / me.size + 0.5, 0.7, 1.44) * me.size
    toward = unit(subtract(add_scaled(load(me.stand_world), UP, shoulder_m), centre))
    for each in (ARM_L, ARM_R):
        if each == arm or is_shared:
            normal = unit(scale(cross(toward, UP), LIMB_SIDE[each])) if is_shared else toward
            point = add_scaled(centre, normal, 1.0 if is_shared else radius_m + 0.02)
            for _ in range(6 if is_shared else 0):  # it closes in along the normal, so as not to slide to a corner
                point = add_scaled(point, normal, -length(toward_row(world, row, point)))
            offer_handhold(
                me, each, me.intent_source, kilograms, False, add(point, toward_row(world, row, point)), normal
            )
            offered[each] = row


@kernel
def _nearest_face(world: Geometry, row: int, toward: Vector) -> Vector:
    best, most = ZERO, 0.0
    for axis in range(3):
        x, y, _ = column(world.shape_axes[row], axis)
        along = x * toward[0] + y * toward[1]
        if abs(along) > most:
            best, most = unit((along * x, along * y, 0.0)), abs(along)
    return best


@kernel
def offer_limb(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, level: Array, scratch: Array, characters: Characters,
    slots: Array, me: CharacterRow, offered: Array,
) -> None:  # fmt: skip
    """Offers a wrist or an ankle of the character that a `Drag` names, once that is down."""
    for slot in slots:
        other = characters[slot]
        if other.label != me.intent_source or other.serial == me.serial or (other.upright and other.conscious):
            continue
        if me.errand == HAULING:
            me.stand_serial = me.stand_request_serial
            store(me.stand_target_world, load(other.position_world[max(me.stand_region - 1, 0)]))
            continue
        is_lost = me.stand_region == NOWHERE or other.missing[me.stand_region]
        if not me.holding_mask and (is_lost or _needs_stand(me, _hold_on(other, me.stand_region))):
            _choose_limb(world, meshes, shapes, level, scratch, me, other)
        point = _hold_on(other, max(me.stand_region, 0))
        x, y, _ = subtract(load(me.stand_world), point)
        for arm in (ARM_L, ARM_R):
            if not me.missing[LIMB_ROOT[arm]]:
                normal = unit(add_scaled(UP, cross(unit((x, y, 0.0)), UP), 1.2 * LIMB_SIDE[arm]))
                offer_handhold(me, arm, me.intent_source, other.mass_kg, False, add_scaled(point, normal, 0.04), normal)
                offered[arm] = world.puppet_shapes[slot, max(me.stand_region, 0)]


@kernel
def _hold_on(other: CharacterRow, region: int) -> Vector:
    """Near the far end of a forearm or a shin, or else the middle of the region."""
    centre = centre_world(other, region)
    return add_scaled(centre, subtract(centre, load(other.position_world[region])), 0.75 if region > PELVIS else 0.0)


@kernel
def _choose_limb(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, level: Array, scratch: Array, me: CharacterRow,
    other: CharacterRow,
) -> None:  # fmt: skip
    middle, least = centre_world(other, PELVIS), inf
    rows = scratch[: gather_near(world, shapes, level, middle, (ROOM_WITHIN_M + 1.0) * me.size, scratch)]
    x, y, _ = subtract(load(me.haul_world), middle)
    best, best_region, bound = load(me.stand_world), 0, scale(unit((x, y, 0.0)), TOWARD_GOAL)
    for limb in range(len(LIMB_ROOT) + 1):
        region = LIMB_ROOT[limb] + 1 if limb < len(LIMB_ROOT) else 0  # the head, of one with no limbs
        if not other.missing[region]:
            spot, cost = find_stand(world, meshes, rows, me, _hold_on(other, region), 0.0, other, bound)
            cost += LEG_COST * (limb > ARM_R) + 100.0 * (region == 0) - 0.5 * (region == me.stand_region)
            x, y, _ = subtract(spot, middle)
            cost += U_TURN_COST * ramp(-dot(unit((x, y, 0.0)), unit(bound)), -0.5, 0.8)  # a haul turns only slowly
            if cost < least:
                best, best_region, least = spot, region, cost
    me.stand_region = best_region
    _set_stand(me, best, _hold_on(other, best_region))


@kernel
def offer_rescue(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, level: Array, scratch: Array, me: CharacterRow,
    offered: Array,
) -> None:  # fmt: skip
    """Over a drop, the nearest rail or ledge. Elsewhere, for one that staggers, a wall or a table to lean on."""
    pelvis, velocity = load(me.position_world[PELVIS]), velocity_over_ground(me)
    count = 0
    for row in scratch[: gather_near(world, shapes, level, pelvis, (DROP_M + 0.3) * me.size, scratch)]:
        scratch[count] = row
        count += loose_kilograms(world, row) == 0.0 or loose_kilograms(world, row) > 2.0 * me.mass_kg
    rows, drift = scratch[:count], at_most(scale((velocity[0], velocity[1], 0.0), FORESIGHT_S), 0.7)
    if count == 0 or (count == 1 and world.shape_kind[rows[0]] == PLANE):
        return
    depth_m, under = first_along(world, meshes, rows, add(pelvis, drift), DOWN, DROP_M * me.size)
    is_over_drop = depth_m == inf or is_rod(world, under)
    if me.airborne_s > 0.0 or me.holding_mask & me.grasping_mask:
        is_over_drop |= first_along(world, meshes, rows, pelvis, DOWN, DROP_M * me.size)[0] == inf
    for arm in (ARM_L, ARM_R):
        if me.missing[LIMB_ROOT[arm]]:
            continue
        shoulder = load(me.position_world[LIMB_ROOT[arm]])
        if is_over_drop:
            row, point = _nearest_rail(world, rows, me, arm, add_scaled(shoulder, drift, 0.4))
            normal = UP
            if row < 0:
                aside = subtract(shoulder, centre_world(me, 1))
                row, point, normal = _nearest_ledge(world, meshes, rows, me, add(add(pelvis, drift), aside), shoulder)
        elif me.unbalance > 0.0 and me.upright and length(drift) > LEAN_SPEED * FORESIGHT_S:
            row, point, normal = _nearest_prop(world, meshes, rows, me, arm, unit(drift))
        else:
            continue
        if row >= 0:
            offer_handhold(me, arm, shapes[row].source, 0.0, not is_over_drop, point, normal)
            offered[arm] = row


@kernel
def _nearest_rail(world: Geometry, rows: Array, me: CharacterRow, arm: int, shoulder: Vector) -> tuple[int, Vector]:
    best, point, least_m = -1, shoulder, CATCH_WITHIN_M * me.size
    between = scale(add(shoulder, centre_world(me, LIMB_ROOT[arm] + 2)), 0.5)
    for row in rows:
        if is_rod(world, row):
            gap_m = length(toward_row(world, row, shoulder))
            if gap_m < least_m:
                best, point, least_m = row, add(between, toward_row(world, row, between)), gap_m
    return best, point


@kernel
def _nearest_ledge(
    world: Geometry, meshes: Meshes, rows: Array, me: CharacterRow, void: Vector, shoulder: Vector
) -> tuple[int, Vector, Vector]:
    """Bisects for the edge between the drop under `void` and any ground round it."""
    best, point, normal, least_m = -1, shoulder, UP, LEDGE_WITHIN_M * me.size
    start, reach_m = (void[0], void[1], shoulder[2] + 0.75 * me.size), 1.8 * me.size
    for bearing in range(0, BEARING_COUNT, 2):
        way, near_m, far_m = load(BEARINGS[bearing]), 0.0, 0.9 * me.size
        depth_m, row = first_along(world, meshes, rows, add_scaled(start, way, far_m), DOWN, reach_m)
        if not 0.0 < depth_m < inf:
            continue
        for _ in range(6):
            middle_m = (near_m + far_m) / 2
            is_on = first_along(world, meshes, rows, add_scaled(start, way, middle_m), DOWN, depth_m + 0.1)[0] < inf
            near_m, far_m = (near_m, middle_m) if is_on else (middle_m, far_m)
        edge = add_scaled(add_scaled(start, way, far_m + 0.02), DOWN, depth_m)
        if length(subtract(edge, shoulder)) < least_m:
            best, point, normal, least_m = row, edge, subtract(UP, way), length(subtract(edge, shoulder))
    return best, point, normal


@kernel
def _nearest_prop(
    world: Geometry, meshes: Meshes, rows: Array, me: CharacterRow, arm: int, going: Vector
) -> tuple[int, Vector, Vector]:
    """A wall or a table, the way that it is going or a little to this arm's side of that."""
    shoulder = load(me.position_world[LIMB_ROOT[arm]])
    outward = unit(subtract(shoulder, load(me.position_world[LIMB_ROOT[1 - arm]])))
    if going[0] * outward[0] + going[1] * outward[1] < -0.6:  # that is the other arm's side
        return -1, shoulder, UP
    for turn_rad in (0.0, 0.8, -0.8):
        way, start = yawed(going, turn_rad), add_scaled(shoulder, DOWN, 0.15 * me.size)
        distance_m, row = first_along(world, meshes, rows, start, way, LEAN_WITHIN_M * me.size)
        if distance_m < inf:
            return row, add_scaled(start, way, distance_m), scale(way, -1.0)
        start = add_scaled(shoulder, way, 0.5 * me.size)
        depth_m, row = first_along(world, meshes, rows, start, DOWN, LEAN_WITHIN_M * me.size)
        if 0.0 < depth_m < inf:
            return row, add_scaled(start, DOWN, depth_m), UP
    return -1, shoulder, UP
