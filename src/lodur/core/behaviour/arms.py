"""One step of all that the hands do, laid over the behaviours' pose."""

from lodur.core.behaviour.aim import overlay_aim, overlay_look, overlay_regions
from lodur.core.behaviour.errands import held_for_errand, is_leaning_on
from lodur.core.behaviour.fall import is_falling
from lodur.core.behaviour.grips import overlay_grasp, overlay_loads, write_grips
from lodur.core.behaviour.hands import place_hand, release_hand, steer_hand
from lodur.core.behaviour.stoop import FULL_PITCH_RAD
from lodur.core.maths.frames import centre_world
from lodur.core.maths.vectors import ZERO, add_scaled, approach, dot, length, load, ramp, subtract
from lodur.core.model.anatomy import ARM_L, ARM_R, FLEX, HINGE, LIMB_MUSCLE, LIMB_ROOT
from lodur.core.model.behaviours import USES_HANDS
from lodur.core.model.clock import STEP_S
from lodur.core.model.grips import BOTH_ARMS, DONE, REACHING
from lodur.core.model.objectives import WANT_HOLD, WANT_REACH, WANT_TAKE
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel, large_kernel

WIDE_M, LEANING_STRENGTH = 0.16, 0.15


@kernel
def needs_hands(me: CharacterRow) -> bool:
    is_told = me.aiming_mask or me.layered_mask or me.has_look
    return bool(me.has_hands_in_use or USES_HANDS[me.chosen] or me.holding_mask or me.grasping_mask or is_told)


@large_kernel
def use_hands(me: CharacterRow, params: SpeciesRow) -> None:
    for arm in (ARM_L, ARM_R):  # a free arm hangs in a stoop
        me.blend_rad[LIMB_MUSCLE[arm] + FLEX] += 0.62 * me.stoop * FULL_PITCH_RAD
        me.blend_rad[LIMB_MUSCLE[arm] + HINGE] += 0.7 * me.stoop
    overlay_loads(me, params)
    is_layered = overlay_regions(me, params)
    for arm in (ARM_L, ARM_R):
        _work(me, params, arm)
    overlay_aim(me, params)
    overlay_look(me, params)
    overlay_grasp(me, params)
    write_grips(me)
    total = me.stoop + me.look_weight + abs(me.aim_twist_rad) + me.load_share + me.hanging_s + me.toppling_s
    for arm in (ARM_L, ARM_R):
        me.arm_use[arm] = max(me.carry_weight[arm], me.aim_weight[arm], me.grasp_weight[arm])
        me.arm_use[arm] = max(me.arm_use[arm], me.layer_weight[LIMB_ROOT[arm]], me.layer_weight[LIMB_ROOT[arm] + 1])
        total += me.arm_use[arm] + me.arm_weight[arm] + me.grip[arm]
    me.has_hands_in_use = is_layered or total > 0.0


@kernel
def _work(me: CharacterRow, params: SpeciesRow, arm: int) -> None:
    """Takes a hand to where its objective wants it."""
    is_at_work, normal_world = USES_HANDS[me.chosen], ZERO
    is_taking = me.errand == REACHING and me.errand_mask & (1 << arm) and me.intent != WANT_REACH
    is_fixed = me.errand == DONE and held_for_errand(me) & (1 << arm) and me.held_kg[arm] == 0.0
    if is_at_work and me.intent in (WANT_HOLD, WANT_REACH) and me.intent_region == LIMB_ROOT[arm] + 2:
        steer_hand(me, params, arm, load(me.reach_world))
    elif is_at_work and (is_taking or is_fixed) and me.stepping < 0.5:
        normal_world = load(me.handhold_normal_world[arm])
        point_world, wide_m = load(me.handhold_world[arm]), 0.0
        if me.intent == WANT_TAKE and me.errand_mask == BOTH_ARMS:  # or the hands would strike its near face
            gap = subtract(centre_world(me, LIMB_ROOT[arm] + 2), point_world)
            wide_m = WIDE_M * ramp(length(add_scaled(gap, normal_world, -dot(gap, normal_world))), 0.1, 0.25)
        steer_hand(me, params, arm, add_scaled(point_world, normal_world, (0.02 + wide_m) * me.size))
    elif is_falling(me):
        me.arm_weight[arm] = approach(me.arm_weight[arm], 0.0, STEP_S / params.fall_blend_s)
    else:
        release_hand(me, params, arm)
    if me.arm_weight[arm] > 0.0:
        strength = LEANING_STRENGTH if is_leaning_on(me, arm) else params.reach_strength
        place_hand(me, params, arm, normal_world, strength)
