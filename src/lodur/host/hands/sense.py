"""One reading for all hands: their grips' loads and heat, the handholds that they need, and the wounds they press."""

from lodur.core.maths.frames import centre_world, direction_in_world
from lodur.core.maths.vectors import add_scaled, load, ramp, subtract
from lodur.core.model.anatomy import ARM_L, ARM_R, HINGE, LIMB_MUSCLE, LIMB_ROOT, NOWHERE, PELVIS, REGION_COUNT
from lodur.core.model.grips import APPROACHING, HAULING, LINING_UP, NO_ERRAND, REACHING
from lodur.core.model.objectives import WANT_DRAG, WANT_REACH, WANT_TAKE
from lodur.core.perception.fields import NO_HEAT
from lodur.core.reflex.grasp import is_unsteady
from lodur.core.state.rows import CharacterRow, Characters
from lodur.host.engine import Geometry
from lodur.host.hands.handholds import offer_limb, offer_rescue, offer_stand, offer_thing
from lodur.host.hands.records import NO_ROW, Grips, Holds
from lodur.host.hands.springs import measure_grip
from lodur.host.hands.standing_room import sense_lying
from lodur.host.meshes import Meshes
from lodur.host.sensing.records import ShapeRecords
from lodur.host.sensing.reports import Reports, add_heat
from lodur.host.shapes import nearest_approach
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Ints1, Ints2

PRESSING_M = 0.11  # from the palm to the skin; from twice that it does not press at all
TRUNK_RADIUS_M, LIMB_RADIUS_M = 0.12, 0.06


@entry
def read_hands(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, reports: Reports, characters: Characters, grips: Grips,
    holds: Holds, offered: Ints2, level: Ints1, movers: Ints1, scratch: Ints1, was_busy: bool, slots: Ints1, dt: float,
) -> bool:  # fmt: skip
    """Returns whether any hand holds or is offered something, or presses on a wound."""
    is_busy, is_any_reaching = False, False
    for row in movers[: len(movers) if was_busy else 0]:
        shapes[row].is_held = shapes[row].is_wanted = 0
    for slot in slots:
        me = characters[slot]
        if was_busy:
            offered[slot, 0], offered[slot, 1], me.aid_pressure = NO_ROW, NO_ROW, 0.0
            for arm in (ARM_L, ARM_R):
                grip, hold = grips[2 * slot + arm], holds[2 * slot + arm]
                if grip.row != NO_ROW:
                    measure_grip(world, me, arm, grip, hold, dt)
                    is_busy = True
                if grip.row != NO_ROW and grip.passes_through:
                    _mark(world, shapes, movers, grip.row, True)
                if hold.is_firm and shapes[grip.row].celsius != NO_HEAT:
                    hand = LIMB_ROOT[arm] + 2
                    toward = direction_in_world(me, hand, (0.0, 0.0, -1.0))
                    add_heat(reports, slot, hand, hold.source, shapes[grip.row].celsius, 1.0, toward)
    for slot in slots:
        me = characters[slot]
        if is_unsteady(me):
            offer_rescue(world, meshes, shapes, level, scratch, me, offered[slot])
        if me.errand != NO_ERRAND or me.intent in (WANT_TAKE, WANT_DRAG):
            is_busy, is_any_reaching = True, is_any_reaching or (me.errand == REACHING and me.intent == WANT_REACH)
            if max(offered[slot, 0], offered[slot, 1]) == NO_ROW or me.handhold_mask == 0:
                _serve_errand(world, meshes, shapes, characters, level, movers, scratch, slots, me, offered[slot])
        is_busy |= me.handhold_mask != 0
    for slot in slots[: len(slots) if is_any_reaching else 0]:
        if characters[slot].bleeding_mask:
            _feel_aid(characters, slots, slot)
    return is_busy


@kernel
def _serve_errand(
    world: Geometry, meshes: Meshes, shapes: ShapeRecords, characters: Characters, level: Array, movers: Array,
    scratch: Array, slots: Array, me: CharacterRow, offered: Array,
) -> None:  # fmt: skip
    if me.errand_serial != me.intent_serial or me.errand > HAULING or not me.conscious:
        return
    if me.errand in (APPROACHING, LINING_UP):
        sense_lying(characters, slots, me)
    if me.intent == WANT_DRAG:
        offer_limb(world, meshes, shapes, level, scratch, characters, slots, me, offered)
    elif me.intent == WANT_TAKE:
        offer_thing(world, meshes, shapes, level, scratch, me, offered)
        if max(offered[0], offered[1]) != NO_ROW:
            _mark(world, shapes, movers, max(offered[0], offered[1]), False)
    elif me.errand in (APPROACHING, LINING_UP):
        offer_stand(world, meshes, shapes, level, scratch, characters, slots, me)


@kernel
def _mark(world: Geometry, shapes: ShapeRecords, movers: Array, row: int, is_held: bool) -> None:
    """Marks all of a thing, so that it is not taken for the ground, a missile or a danger."""
    root = world.body_root[world.shape_body[row]]
    for each in movers:
        if world.body_root[world.shape_body[each]] == root:
            shapes[each].is_wanted = 1
            shapes[each].is_held |= is_held


@kernel
def _feel_aid(characters: Characters, slots: Array, own: int) -> None:
    me = characters[own]
    me.aided_region = NOWHERE
    for slot in slots:
        other = characters[slot]
        if slot == own or other.errand != REACHING or other.intent != WANT_REACH:
            continue
        for arm in (ARM_L, ARM_R):
            palm = centre_world(other, LIMB_ROOT[arm] + 2)
            firmness = other.arm_weight[arm] * other.available[LIMB_MUSCLE[arm] + HINGE]
            for region in range(REGION_COUNT if firmness > 0.0 else 0):
                if me.bleeding_mask & (1 << region):
                    joint, centre = load(me.position_world[region]), centre_world(me, region)
                    gap_m = nearest_approach(palm, palm, joint, add_scaled(centre, subtract(centre, joint), 1.0))[0]
                    gap_m -= (TRUNK_RADIUS_M if region <= PELVIS else LIMB_RADIUS_M) * me.size
                    pressure = firmness * (1.0 - ramp(gap_m, PRESSING_M, 2.0 * PRESSING_M))
                    if pressure > me.aid_pressure:
                        me.aid_pressure, me.aided_region = pressure, region
