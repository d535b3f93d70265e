"""Makes and breaks grips. A grip is a spring that pulls no harder than the hand can bear, so a greater load slips."""

from math import sqrt

from lodur.core.entries.grips import report_empty_hand, report_held
from lodur.core.maths.frames import centre_world
from lodur.core.maths.vectors import (
    UP,
    ZERO,
    Quaternion,
    Vector,
    add,
    add_scaled,
    at_most,
    compose,
    dot,
    inverse,
    length,
    load,
    load_quaternion,
    normalised,
    rotate,
    scale,
    store,
    store_quaternion,
    subtract,
    turn_about,
    unit,
    unrotate,
)
from lodur.core.model.anatomy import ARM_L, ARM_R, CENTRE_IN_REGION, HAND_L, LIMB_ROOT, REFERENCE_MASS_KG
from lodur.core.model.grips import BODY_TOUCH_M, TOUCH_M
from lodur.core.state.rows import CharacterRow, Characters
from lodur.host.engine import NOBODY, Geometry
from lodur.host.hands.handholds import is_rod, loose_kilograms, thing_origin
from lodur.host.hands.probes import toward_row
from lodur.host.hands.records import (
    NO_ROW,
    GripRow,
    Grips,
    HoldRow,
    Holds,
    point_in_region,
    point_in_world,
    quaternion_of,
)
from lodur.host.sensing.records import ShapeRecords, is_solid
from lodur.host.shapes import MESH, column, half_sizes, to_local
from lodur.jit import entry, kernel
from lodur.jit.signatures import Ints1, Ints2

STIFFNESS, DAMPING_S = 8000.0, 0.015  # for the reference weight: hanging by both hands, each gives 4.5 cm
SEATED_TURN, LEVELLING_TURN, LOOSE_TURN = 500.0, 25.0, 4.0  # N m per radian: on a light thing, a heavy one, or a rail
SLIPPED_M = 0.26  # the stretch also stands for the fingers and the shoulder girdle, which the rig lacks
MARGIN = 0.96  # for a load that grows within the frame
SPEED_GAINS = 1.5  # frames from the middle of the last, whose mean speed is known, to the end of the next
STALE_S = 0.01  # an engine may report poses from before its last step
SNATCH_SPEED = 2.0  # of a hand that is thrown at a rail, beyond the body's own
LENGTHWISE_LOSS = 0.4  # of its strength, when it is pulled along a rail (Young and others, 2009)
SEATED_SHARE = 0.0625  # of its weight; a heavier thing hangs as it likes
SEAT_AFTER_S, SEAT_RAD_S, SEAT_SPEED, DRAW_SPEED = 0.35, 1.6, 0.25, 0.4
LONGEST_PASSING_S = 2.0
THING_IN_HAND = (sqrt(0.5), 0.0, sqrt(0.5), 0.0)  # its x along the fingers, and its z toward the thumb


@kernel
def _anchor_world(world: Geometry, grip: GripRow) -> Vector:
    turn = quaternion_of(world.shape_axes[grip.row])
    return add(load(world.shape_position[grip.row]), rotate(turn, load(grip.anchor_in_shape)))


@kernel
def measure_grip(world: Geometry, me: CharacterRow, arm: int, grip: GripRow, hold: HoldRow, dt: float) -> None:
    """Reports the force that the spring ended the frame with."""
    hand = LIMB_ROOT[arm] + 2
    gap = subtract(_anchor_world(world, grip), point_in_world(me, hand, load(grip.anchor_in_hand)))
    velocity = scale(subtract(gap, load(hold.gap_world)), 1.0 / dt)
    hold.speed_gain = max(dot(subtract(velocity, load(hold.gap_velocity_world)), unit(gap)), 0.0)
    store(hold.gap_velocity_world, velocity)
    store(hold.gap_world, gap)
    hold.age_s += dt
    if not hold.is_firm:
        return
    if not (length(gap) < SLIPPED_M * me.size and is_solid(world, grip.row)):
        let_go(me, arm, grip, hold)
        return
    force = scale(add_scaled(gap, load(hold.gap_velocity_world), grip.damping_s), grip.stiffness)
    report_held(me, arm, hold.source, hold.kilograms, at_most(force, grip.most_n))


@kernel
def let_go(me: CharacterRow, arm: int, grip: GripRow, hold: HoldRow) -> None:
    report_empty_hand(me, arm)
    hold.is_firm, hold.age_s, grip.stiffness, grip.turn_stiffness = 0, 0.0, 0.0, 0.0
    if not grip.passes_through:
        grip.row = NO_ROW


@entry
def drive_grips(
    world: Geometry, shapes: ShapeRecords, characters: Characters, grips: Grips, holds: Holds, offered: Ints2,
    slots: Ints1, dt: float,
) -> int:  # fmt: skip
    """Follows each hand's target for a frame of this length. Returns how many rows of `grips` are in use."""
    used = 0
    for slot in slots:
        me = characters[slot]
        for arm in (ARM_L, ARM_R):
            grip, hold = grips[2 * slot + arm], holds[2 * slot + arm]
            wants = me.grip[arm] > 0.0 and not me.releasing_mask & (1 << arm) and not me.missing[LIMB_ROOT[arm]]
            if hold.is_firm and not (wants and me.grip_limit_n[arm] > 0.0):
                let_go(me, arm, grip, hold)
            elif wants and not hold.is_firm and offered[slot, arm] >= 0:
                _try_grip(world, shapes, me, arm, offered[slot, arm], grip, hold)
            if hold.is_firm:
                _seat(me, grip, hold, dt)
                _set_spring(world, me, arm, grip, hold, dt)
            elif grip.row != NO_ROW and _has_come_clear(world, me, arm, grip, hold):
                grip.row, grip.passes_through = NO_ROW, 0
            used += grip.row != NO_ROW
    return used


@kernel
def _has_come_clear(world: Geometry, me: CharacterRow, arm: int, grip: GripRow, hold: HoldRow) -> bool:
    hand_m = length(toward_row(world, grip.row, centre_world(me, LIMB_ROOT[arm] + 2)))
    forearm_m = length(toward_row(world, grip.row, centre_world(me, LIMB_ROOT[arm] + 1)))
    is_clear = min(hand_m, forearm_m) > 0.14 * me.size
    return bool(is_clear or hold.age_s > LONGEST_PASSING_S or me.missing[LIMB_ROOT[arm]])


@kernel
def _try_grip(
    world: Geometry, shapes: ShapeRecords, me: CharacterRow, arm: int, row: int, grip: GripRow, hold: HoldRow
) -> None:
    hand = LIMB_ROOT[arm] + 2
    palm, kilograms, is_body = centre_world(me, hand), loose_kilograms(world, row), world.shape_slot[row] != NOBODY
    is_rescue = me.grasping_mask & (1 << arm) != 0
    # A ledge is held only by its edge, and the box round a mesh is not its surface.
    is_exact = not is_rod(world, row) and (is_rescue or (world.shape_kind[row] == MESH and kilograms == 0.0))
    is_exact |= is_body  # with one hand farther along a limb, that one would bear it all and turn the hauler
    point = load(me.handhold_world[arm]) if is_exact else add(palm, toward_row(world, row, palm))
    if length(subtract(point, palm)) > (2.0 * BODY_TOUCH_M if is_body else TOUCH_M) * me.size:
        return
    shape_turn, hand_turn = quaternion_of(world.shape_axes[row]), load_quaternion(me.rotation_world[hand])
    kilograms = 0.0 if is_rescue else me.handhold_kg
    begin_grip(me, arm, row, me.handhold_source[arm], kilograms, grip, hold)
    grip.passes_through = kilograms > 0.0  # a hand has no fingers to close round it
    store(grip.anchor_in_hand, point_in_region(me, hand, point))
    store(grip.anchor_in_shape, to_local(world.shape_axes[row], subtract(point, load(world.shape_position[row]))))
    store_quaternion(grip.shape_in_hand, compose(inverse(hand_turn), shape_turn))
    store(hold.gap_velocity_world, scale(load(me.velocity_world), -1.0) if is_rescue else ZERO)
    hold.speed_gain = SNATCH_SPEED if is_rescue else 0.0
    hold.is_seated = grip.passes_through and not is_body and kilograms < SEATED_SHARE * me.mass_kg
    if hold.is_seated and is_rod(world, row):
        origin = subtract(thing_origin(world, shapes, row), load(world.shape_position[row]))
        store(hold.seat_in_shape, to_local(world.shape_axes[row], origin))
        store_quaternion(hold.seat_in_hand, compose(THING_IN_HAND, load_quaternion(shapes[row].rotation_in_thing)))
    else:  # it is carried the way up that it stood
        stood = compose(turn_about(UP, -me.facing_rad), shape_turn)
        store(hold.seat_in_shape, load(grip.anchor_in_shape))
        store_quaternion(hold.seat_in_hand, compose(THING_IN_HAND, stood) if hold.is_seated else stood)


@kernel
def begin_grip(
    me: CharacterRow, arm: int, row: int, source: int, kilograms: float, grip: GripRow, hold: HoldRow
) -> None:
    grip.row, grip.damping_s = row, DAMPING_S
    hold.serial, hold.is_firm, hold.source, hold.kilograms, hold.age_s = me.serial, 1, source, kilograms, 0.0
    store(hold.gap_world, ZERO)
    store(hold.gap_velocity_world, ZERO)
    report_held(me, arm, source, kilograms, ZERO)


@kernel
def _seat(me: CharacterRow, grip: GripRow, hold: HoldRow, dt: float) -> None:
    """The fingers draw what they have caught into the palm, and then turn a light thing to how it is held."""
    anchor = load(grip.anchor_in_hand)
    off_palm = subtract(scale(load(CENTRE_IN_REGION[HAND_L]), me.size), anchor)
    apart_m = 0.0 if hold.is_seated else 0.025 * me.size
    store(
        grip.anchor_in_hand,
        add_scaled(anchor, unit(off_palm), min(max(length(off_palm) - apart_m, 0.0), DRAW_SPEED * dt)),
    )
    if hold.is_seated and hold.age_s > SEAT_AFTER_S:
        anchor = load(grip.anchor_in_shape)
        store(grip.anchor_in_shape, add(anchor, at_most(subtract(load(hold.seat_in_shape), anchor), SEAT_SPEED * dt)))
        turned = _turned_toward(
            load_quaternion(grip.shape_in_hand), load_quaternion(hold.seat_in_hand), SEAT_RAD_S * dt
        )
        store_quaternion(grip.shape_in_hand, turned)


@kernel
def _turned_toward(start: Quaternion, end: Quaternion, most_rad: float) -> Quaternion:
    w, x, y, z = compose(end, inverse(start))
    axis = scale((x, y, z), 1.0 if w >= 0.0 else -1.0)
    return end if 2.0 * length(axis) <= most_rad else normalised(compose(turn_about(unit(axis), most_rad), start))


@kernel
def _set_spring(world: Geometry, me: CharacterRow, arm: int, grip: GripRow, hold: HoldRow, dt: float) -> None:
    """Softens the spring, if by the end of the frame it would pull harder than the hand can bear."""
    gap, velocity = load(hold.gap_world), load(hold.gap_velocity_world)
    most_n, heft = me.grip[arm] * me.grip_limit_n[arm], me.mass_kg / REFERENCE_MASS_KG
    if hold.kilograms == 0.0 and is_rod(world, grip.row):
        x, y, z = half_sizes(world.shape_kind[grip.row], world.shape_size[grip.row], world.shape_bounds[grip.row])
        along = column(world.shape_axes[grip.row], 2 if z >= max(x, y) else 0 if x >= y else 1)
        most_n *= 1.0 - LENGTHWISE_LOSS * dot(unit(gap), along) ** 2
    # An arm that comes taut stops the hand at the speed of the whole body.
    speed, falling = length(velocity) + SPEED_GAINS * hold.speed_gain, load(me.velocity_world)
    if me.grasping_mask & (1 << arm):
        speed = max(speed, length(falling) if length(gap) < 0.02 else -dot(falling, unit(gap)))
    stretch_m = length(gap) + speed * (STALE_S + dt + DAMPING_S)
    grip.stiffness, grip.most_n = min(STIFFNESS * heft, MARGIN * most_n / (stretch_m + 1e-9)), most_n
    is_carried = grip.passes_through and world.shape_slot[grip.row] == NOBODY
    turning = SEATED_TURN if hold.is_seated else LEVELLING_TURN if is_carried else LOOSE_TURN
    grip.turn_stiffness = turning * grip.stiffness / STIFFNESS
    if not hold.is_seated:  # the fingers keep a load upright as far as they can, and otherwise only damp its turning
        from_hand = inverse(load_quaternion(me.rotation_world[LIMB_ROOT[arm] + 2]))
        wanted = load_quaternion(grip.shape_in_hand)
        if is_carried:
            wanted = compose(from_hand, compose(turn_about(UP, me.facing_rad), load_quaternion(hold.seat_in_hand)))
        now = compose(from_hand, quaternion_of(world.shape_axes[grip.row]))
        store_quaternion(grip.shape_in_hand, _turned_toward(now, wanted, 0.3))


@entry
def put_in_hand(
    world: Geometry, shapes: ShapeRecords, characters: Characters, grips: Grips, holds: Holds, slot: int, arm: int,
    row: int,
) -> tuple[Vector, Quaternion]:  # fmt: skip
    """Starts a grip with the thing's origin in the palm. Returns the pose that the thing must be moved to."""
    me, grip, hold, thing, hand = (
        characters[slot],
        grips[2 * slot + arm],
        holds[2 * slot + arm],
        shapes[row],
        LIMB_ROOT[arm] + 2,
    )
    begin_grip(me, arm, row, thing.thing_source, loose_kilograms(world, row), grip, hold)
    in_thing = load_quaternion(thing.rotation_in_thing)
    origin, rotation = scale(unrotate(in_thing, load(thing.position_in_thing)), -1.0), compose(THING_IN_HAND, in_thing)
    grip.passes_through, hold.is_seated = 1, 1
    store(grip.anchor_in_hand, scale(load(CENTRE_IN_REGION[HAND_L]), me.size))
    store(grip.anchor_in_shape, origin)
    store(hold.seat_in_shape, origin)
    store_quaternion(grip.shape_in_hand, rotation)
    store_quaternion(hold.seat_in_hand, rotation)
    return centre_world(me, hand), compose(load_quaternion(me.rotation_world[hand]), THING_IN_HAND)
