"""Says how hard each hand grips, and poses the arms that carry, haul, grasp and hang."""

from math import atan2, sin, tau

from lodur.core.behaviour.hands import blend_arm, turn_palm
from lodur.core.behaviour.reach import feet_world, heading_world
from lodur.core.behaviour.stoop import FULL_PITCH_RAD
from lodur.core.maths.frames import centre_world, direction_in_region, point_in_limb
from lodur.core.maths.ik import solve_limb
from lodur.core.maths.vectors import (
    UP,
    Vector,
    add,
    add_scaled,
    approach,
    at_most,
    clamp,
    cross,
    ease,
    length,
    load,
    ramp,
    scale,
    smooth,
    store,
    subtract,
    unit,
)
from lodur.core.model.anatomy import (
    ARM_L,
    ARM_R,
    CHEST,
    CHEST_LEAN,
    FLEX,
    HAND_L,
    HAND_R,
    HINGE,
    LEG_L,
    LIMB_MUSCLE,
    LIMB_ROOT,
    LIMB_SIDE,
    MUSCLE_COUNT,
    MUSCLES_PER_LIMB,
    PELVIS,
    WAIST_BEND,
    WAIST_LEAN,
)
from lodur.core.model.behaviours import DRAG, HANG
from lodur.core.model.clock import STEP_S
from lodur.core.model.grips import BODY_TOUCH_M, BOTH_ARMS, DONE, HAULING, NO_ERRAND, REACHING, RISING, TOUCH_M
from lodur.core.model.objectives import WANT_DRAG, WANT_REACH, WANT_TAKE
from lodur.core.reflex.grasp import HOLD_ON_S
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

CARRYING_S, GRASPING_S = 0.5, 0.05
CARRY_STRENGTH, HAUL_STRENGTH = 0.85, 0.06  # stiff arms on one wrist would only fight each other
LIGHT_SHARE, HEAVY_SHARE = 0.055, 0.07  # of its weight in one hand, between which the arm straightens
STRANDED_S, OVERREACH_M, ARM_LAG_S, LEDGE_LEAD_S = 0.5, 0.22, 0.02, 0.08
PROPPING_STRENGTH = 0.5  # a stiff arm on a wall would throw the body back off it
SAG_M = 0.45  # by which the arms would give under the whole of its weight
HANGING_M, HAULING_M = 0.58, 0.62  # from the shoulder to the palm


@kernel
def write_grips(me: CharacterRow) -> None:
    is_taking = me.errand == REACHING and me.intent != WANT_REACH and _is_touching(me)
    for arm in (ARM_L, ARM_R):
        bit = 1 << arm
        if me.holding_mask & bit:
            wants = _keeps_hold(me, arm)
        else:
            wants = bool((me.grasping_mask & bit and not me.is_handhold_flat) or (is_taking and me.errand_mask & bit))
        is_snatched = me.withdrawal_left_s[arm] > 0.0 and me.withdrawal_weight[arm] > 0.15
        is_able = me.conscious and not me.missing[LIMB_ROOT[arm]] and not me.releasing_mask & bit
        me.grip[arm] = 1.0 if wants and is_able and not is_snatched else 0.0


@kernel
def _is_touching(me: CharacterRow) -> bool:
    """Two hands close together, or one would lift its side alone."""
    is_touching = me.unseen_s == 0.0
    for arm in (ARM_L, ARM_R):
        if me.errand_mask == BOTH_ARMS and not me.holding_mask & (1 << arm):
            gap = subtract(load(me.handhold_world[arm]), centre_world(me, LIMB_ROOT[arm] + 2))
            within_m = BODY_TOUCH_M if me.intent == WANT_DRAG else TOUCH_M
            is_touching &= length(gap) < (within_m + 0.04 * max(me.errand_s - 1.0, 0.0)) * me.size
    return bool(is_touching)


@kernel
def _keeps_hold(me: CharacterRow, arm: int) -> bool:
    bit, is_errand = 1 << arm, me.errand != NO_ERRAND and me.intent != WANT_REACH
    is_named = is_errand and me.held_source[arm] == me.intent_source
    if (
        me.objective == WANT_DRAG
        and me.held_source[arm] == me.objective_source
        and me.errand_serial != me.objective_serial
    ):
        return True  # it is about to go on with the haul, as after a load
    if me.held_kg[arm] == 0.0:
        return bool(me.grasping_mask & bit or (is_named and me.intent == WANT_TAKE))
    if is_errand and not is_named and me.errand == REACHING and me.errand_mask & bit:
        return False  # it needs the hand
    if me.grasping_mask & bit and not me.is_handhold_flat:
        return False
    if me.held_kg[arm] > 0.45 * me.mass_kg and not (is_named and me.errand in (REACHING, RISING, HAULING)):
        return False  # too heavy to carry
    if is_named and me.intent == WANT_DRAG and me.errand == DONE:
        return False
    # Hands that share a load let go together, and give it up to break a fall.
    return not (me.carry_half_width_m > 0.0 and (me.fall_s > 0.0 or not _shares_load(me) or me.releasing_mask != 0))


@kernel
def _shares_load(me: CharacterRow) -> bool:
    return bool(me.holding_mask == BOTH_ARMS and me.held_source[0] == me.held_source[1] and me.held_kg[0] > 0.0)


@kernel
def is_hanging(me: CharacterRow) -> bool:
    """One that leans out with its feet on the edge may yet come upright. If it does not, it lowers itself."""
    held = me.holding_mask & me.grasping_mask
    is_stranded = me.toppling_s > (0.0 if me.hanging_s > 0.0 else STRANDED_S)
    return bool(held and (me.airborne_s > 0.1 or not me.upright or is_stranded))


@kernel
def overlay_loads(me: CharacterRow, params: SpeciesRow) -> None:
    """Holds what it carries clear of its legs, and leans the other way."""
    is_shared, share, sideways = _shares_load(me), 0.0, 0.0
    if is_shared and me.carry_half_width_m == 0.0:
        me.carry_half_width_m = length(subtract(centre_world(me, HAND_L), centre_world(me, HAND_R))) / 2 + 1e-3
    elif me.holding_mask == 0:
        me.carry_half_width_m = 0.0
    for arm in (ARM_L, ARM_R):
        is_carrying = me.holding_mask & (1 << arm) and me.held_kg[arm] > 0.0 and me.errand != REACHING
        own = me.held_kg[arm] / me.mass_kg * (0.5 if is_shared else 1.0) if is_carrying else 0.0
        me.carry_weight[arm] = approach(me.carry_weight[arm], me.footing if is_carrying else 0.0, STEP_S / CARRYING_S)
        if me.carry_weight[arm] == 0.0:
            continue
        if me.errand == HAULING or me.weight[DRAG] > 0.0:
            _draft_pull(me, params, arm, HAULING_M)
            blend_arm(me, arm, smooth(me.carry_weight[arm]), HAUL_STRENGTH)
            continue
        share, sideways = share + own, sideways + own * LIMB_SIDE[arm]
        if me.carry_half_width_m > 0.0:
            _draft_shared_load(me, arm)
        else:
            _draft_own_load(me, params, arm, ramp(me.held_kg[arm] / me.mass_kg, LIGHT_SHARE, HEAVY_SHARE))
        blend_arm(me, arm, smooth(me.carry_weight[arm]), CARRY_STRENGTH)
    me.load_share = ease(me.load_share, share, 0.3)
    upright = me.footing * (1.0 - me.stoop)
    me.blend_rad[WAIST_BEND] -= upright * (0.6 * min(me.load_share, 0.3) if is_shared else 0.0)
    lean_rad = upright * min(me.carry_weight[0] + me.carry_weight[1], 1.0) * max(min(sideways, 0.25), -0.25)
    me.blend_rad[WAIST_LEAN] -= 0.6 * lean_rad
    me.blend_rad[CHEST_LEAN] -= 0.4 * lean_rad


@kernel
def _draft_own_load(me: CharacterRow, params: SpeciesRow, arm: int, heaviness: float) -> None:
    first = LIMB_MUSCLE[arm]
    for muscle in range(first, first + MUSCLES_PER_LIMB):
        me.draft_rad[muscle] = params.carry_rad[muscle] + heaviness * (
            params.lug_rad[muscle] - params.carry_rad[muscle]
        )
    x, _, z = direction_in_region(me, CHEST, UP)
    me.draft_rad[first + HINGE] *= 1.0 - 0.7 * me.stoop
    me.draft_rad[first + FLEX] += clamp(atan2(-x, z), -0.3, FULL_PITCH_RAD)  # it stays level however the trunk bends


@kernel
def _draft_shared_load(me: CharacterRow, arm: int) -> None:
    """A thing is taken to be about as deep as it is wide."""
    ahead, half_m = heading_world(me), me.carry_half_width_m
    shoulder_z = (me.position_world[LIMB_ROOT[ARM_L], 2] + me.position_world[LIMB_ROOT[ARM_R], 2]) / 2
    hips = load(me.position_world[PELVIS])
    x, y, _ = add_scaled(hips, subtract(feet_world(me), hips), min(1.3 * me.stoop, 1.0))
    z = shoulder_z - 0.36 * me.size
    if me.errand == RISING and me.backing_left_s > 0.0:  # it lifts the thing clear of its shelf
        z = max(z, me.reach_world[2] + 0.03)
    middle = add_scaled((x, y, z + SAG_M * min(me.load_share, 0.3) * me.size), ahead, 0.8 * half_m + 0.2 * me.size)
    left = cross(UP, ahead)
    solve_limb(me.draft_rad, arm, point_in_limb(me, arm, add_scaled(middle, left, LIMB_SIDE[arm] * half_m)), 0.5)
    turn_palm(me, arm, scale(left, LIMB_SIDE[arm]), 0.0)


@kernel
def _draft_pull(me: CharacterRow, params: SpeciesRow, arm: int, length_m: float) -> None:
    """An arm whose hand is held fast points at it, and sets only its own length."""
    way = unit(point_in_limb(me, arm, centre_world(me, LIMB_ROOT[arm] + 2)))
    solve_limb(me.draft_rad, arm, scale(way, length_m), params.reach_flare)
    me.draft_rad[LIMB_MUSCLE[arm] + HINGE + 1], me.draft_rad[LIMB_MUSCLE[arm] + HINGE + 2] = params.reach_palm_rad, 0.0


@kernel
def overlay_grasp(me: CharacterRow, params: SpeciesRow) -> None:
    """Throws each hand at its handhold. One that has hold pulls, which takes up the fall before the arm is straight."""
    me.hanging_s = me.hanging_s + STEP_S if me.chosen == HANG else 0.0
    is_toppling = me.grasping_mask and me.grasp_left_s > HOLD_ON_S - 0.1
    me.toppling_s = me.toppling_s + STEP_S if is_toppling else 0.0
    for arm in (ARM_L, ARM_R):
        bit = 1 << arm
        is_busy = me.is_handhold_flat and (me.holding_mask & bit or me.aiming_mask & bit)
        is_grasping = me.grasping_mask & bit and not is_busy
        # A palm stays where it was put on a wall.
        if me.handhold_mask & bit and is_grasping and not (me.is_handhold_flat and me.grasp_weight[arm] == 1.0):
            store(me.grasp_world[arm], load(me.handhold_world[arm]))
        most = STEP_S / (GRASPING_S if is_grasping else params.reflex_release_s)
        me.grasp_weight[arm] = approach(me.grasp_weight[arm], 1.0 if is_grasping else 0.0, most)
        if me.grasp_weight[arm] == 0.0:
            continue
        tired = ramp(me.hanging_s, 1.5, 4.0)
        if me.holding_mask & bit and me.held_kg[arm] == 0.0:
            pulled_m = params.catch_arm_m + tired * (HANGING_M - params.catch_arm_m)
            _draft_pull(me, params, arm, pulled_m)
            strength = params.catch_strength * (1.0 - 0.3 * tired)
        else:
            strength, goal_world = PROPPING_STRENGTH if me.is_handhold_flat else 1.0, load(me.grasp_world[arm])
            if me.is_handhold_flat:
                goal_world = add_scaled(goal_world, load(me.handhold_normal_world[arm]), -0.03)
            elif me.handhold_normal_world[arm, 2] < 0.9:
                goal_world = _over_ledge(me, arm, goal_world)
            else:  # it reaches past, since the arm lags
                goal_world = add(
                    goal_world, at_most(subtract(goal_world, centre_world(me, LIMB_ROOT[arm] + 2)), OVERREACH_M)
                )
                goal_world = add_scaled(goal_world, load(me.velocity_world), -ARM_LAG_S)
            solve_limb(me.draft_rad, arm, point_in_limb(me, arm, goal_world), params.reach_flare)
            turn_palm(me, arm, load(me.handhold_normal_world[arm]), 1.0 if me.is_handhold_flat else 0.0)
        blend_arm(me, arm, smooth(me.grasp_weight[arm]), strength)


@kernel
def _over_ledge(me: CharacterRow, arm: int, edge_world: Vector) -> Vector:
    """The hand rises clear of the face before it goes in, and leads by as much as the body is falling."""
    x, y, _ = load(me.handhold_normal_world[arm])
    lead_m = max(-me.velocity_world[2], 0.0) * LEDGE_LEAD_S
    below_m = edge_world[2] - centre_world(me, LIMB_ROOT[arm] + 2)[2]
    goal_world = add_scaled(edge_world, unit((x, y, 0.0)), clamp(below_m - 0.08, -0.1, 0.2))
    return add_scaled(goal_world, UP, lead_m + clamp(below_m, 0.0, OVERREACH_M))


@kernel
def draft_hang(me: CharacterRow, params: SpeciesRow) -> None:
    """Its legs feel for a foothold, in bouts."""
    for muscle in range(MUSCLE_COUNT):
        me.draft_rad[muscle], me.draft_strength[muscle] = params.hang_rad[muscle], 0.3
    bout = me.vigour * max(sin(tau * (0.17 * me.age_s + me.quirks[2])), 0.0)
    for side in range(2):
        first, lift = LIMB_MUSCLE[LEG_L + side], bout * (0.5 + 0.5 * sin(tau * (0.8 * me.age_s + 0.5 * side)))
        me.draft_rad[first + FLEX] += 0.6 * lift
        me.draft_rad[first + HINGE] += 0.9 * lift
