"""The layers that a game lays over any objective: aiming a hand, looking at a point, and animating some regions."""

from math import asin, atan2, cos, sin, sqrt, tau

from lodur.core.behaviour.hands import blend_arm
from lodur.core.maths.frames import centre_world, direction_in_limb, direction_in_region, direction_in_world
from lodur.core.maths.ik import pose_limb
from lodur.core.maths.vectors import (
    UP,
    ZERO,
    Vector,
    add,
    add_scaled,
    approach,
    at_most,
    clamp,
    cross,
    dot,
    ease,
    length,
    load,
    ramp,
    scale,
    smooth,
    store,
    subtract,
    unit,
    yawed,
)
from lodur.core.model.anatomy import (
    ARM_L,
    ARM_R,
    CHEST,
    CHEST_TWIST,
    HEAD,
    HINGE,
    LIMB_MUSCLE,
    LIMB_ROOT,
    LIMB_SIDE,
    MUSCLE_COUNT,
    MUSCLE_REGION,
    NECK_BEND,
    NECK_TWIST,
    REGION_COUNT,
)
from lodur.core.model.behaviours import TAKES_WHOLE_BODY
from lodur.core.model.clock import STEP_S
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

ELBOW_RAD, LONGEST_TRIM_RAD, RATE_LAG_S, WIDEST_TWIST_RAD = 0.3, 0.25, 0.02, 0.6
NEAREST_TARGET_M = 0.8  # from the shoulder; the arm points at a nearer one, which the hand would pass
_FINGERS = (0.0, 0.0, -1.0)  # in the hand's frame


@kernel
def _layer_weight(me: CharacterRow, params: SpeciesRow, weight: float, is_wanted: bool) -> float:
    is_free = is_wanted and not TAKES_WHOLE_BODY[me.chosen]
    return approach(weight, 1.0 if is_free else 0.0, STEP_S / params.blend_s) if me.conscious else 0.0


@kernel
def overlay_regions(me: CharacterRow, params: SpeciesRow) -> bool:
    """Returns whether any region is under the layer."""
    is_any = False
    for region in range(REGION_COUNT):
        me.layer_weight[region] = _layer_weight(
            me, params, me.layer_weight[region], me.layered_mask & (1 << region) != 0
        )
        is_any |= me.layer_weight[region] > 0.0
    for muscle in range(MUSCLE_COUNT if is_any else 0):
        weight = smooth(me.layer_weight[MUSCLE_REGION[muscle]])
        me.blend_rad[muscle] += weight * (me.layer_rad[muscle] - me.blend_rad[muscle])
        me.blend_strength[muscle] += weight * max(params.stand_strength[muscle] - me.blend_strength[muscle], 0.0)
    return is_any


@kernel
def overlay_aim(me: CharacterRow, params: SpeciesRow) -> None:
    twist_rad = 0.0
    for arm in (ARM_L, ARM_R):
        is_shared = me.carry_half_width_m > 0.0 or me.grasp_weight[arm] > 0.0 or me.arm_weight[arm] > 0.5
        was_aiming = me.aim_weight[arm] > 0.0
        me.aim_weight[arm] = _layer_weight(
            me, params, me.aim_weight[arm], me.aiming_mask & (1 << arm) != 0 and not is_shared
        )
        if me.aim_weight[arm] > 0.0:
            toward = _toward_target(me, arm)
            _draft_aim(me, params, arm, add(toward, _wander(me, params, arm, toward)), was_aiming)
            blend_arm(me, arm, smooth(me.aim_weight[arm]), 1.0)
            # The aiming shoulder comes forward, the more so for a target across the body.
            twist_rad += smooth(me.aim_weight[arm]) * (0.55 * _bearing(me, toward) - 0.15 * LIMB_SIDE[arm])
    me.aim_twist_rad = ease(me.aim_twist_rad, clamp(twist_rad, -WIDEST_TWIST_RAD, WIDEST_TWIST_RAD), 0.2)
    steadied = 1.0 - 0.7 * max(me.aim_weight[0], me.aim_weight[1])
    me.blend_rad[CHEST_TWIST] = steadied * me.blend_rad[CHEST_TWIST] + me.aim_twist_rad


@kernel
def _toward_target(me: CharacterRow, arm: int) -> Vector:
    target, shoulder = load(me.aim_world[arm]), load(me.position_world[LIMB_ROOT[arm]])
    is_near = length(subtract(target, shoulder)) < NEAREST_TARGET_M * me.size
    return unit(subtract(target, shoulder if is_near else centre_world(me, LIMB_ROOT[arm] + 2)))


@kernel
def _bearing(me: CharacterRow, toward: Vector) -> float:
    """From the way that it faces, and 0 for what is straight overhead or right behind."""
    ahead, left, _ = yawed(toward, -me.facing_rad)
    return asin(clamp(left, -1.0, 1.0)) if ahead > 0.0 else 1.57 * clamp(3.0 * left, -1.0, 1.0)


@kernel
def _wander(me: CharacterRow, params: SpeciesRow, arm: int, toward: Vector) -> Vector:
    """Pain and tiredness sway the arm, and fear shakes it."""
    tiredness = max(ramp(me.fatigue, 0.0, 0.5), me.breathlessness, 1.0 - me.vigour, me.grip_fatigue[arm])
    sway, shake = params.aim_pain_rad * me.pain + params.aim_fatigue_rad * tiredness, params.aim_fear_rad * me.fear
    angle, level = tau * (me.age_s + 10.0 * me.quirks[arm]), unit(cross(UP, toward))
    across = sway * sin(0.43 * angle + sin(0.17 * angle)) + shake * (0.6 * sin(0.9 * angle) + 0.4 * sin(2.9 * angle))
    upward = sway * sin(0.61 * angle + sin(0.23 * angle)) + shake * (0.6 * sin(1.3 * angle) + 0.4 * sin(2.3 * angle))
    return add_scaled(scale(level, across), cross(toward, level), upward)


@kernel
def _draft_aim(me: CharacterRow, params: SpeciesRow, arm: int, toward_world: Vector, was_aiming: bool) -> None:
    """Lays the forearm and the hand along the line, thumb up, with feedback on where they really point."""
    way = unit(direction_in_limb(me, arm, toward_world))
    rate = at_most(scale(subtract(way, load(me.aim_limb[arm])), 1.0 / STEP_S), 3.0) if was_aiming else ZERO
    rate = add_scaled(rate, subtract(load(me.aim_rate_limb[arm]), rate), RATE_LAG_S / (RATE_LAG_S + STEP_S))
    trim = load(me.aim_trim_limb[arm]) if was_aiming else ZERO
    error = subtract(way, direction_in_limb(me, arm, direction_in_world(me, LIMB_ROOT[arm] + 2, _FINGERS)))
    error_rate = scale(subtract(error, load(me.aim_error_limb[arm])), 1.0 / (RATE_LAG_S + STEP_S))
    store(me.aim_error_limb[arm], add_scaled(load(me.aim_error_limb[arm]), error_rate, STEP_S))
    damping_s = 0.0
    if me.aim_weight[arm] == 1.0 and me.has_body:
        # An arm's own damping is too little for a load, which would swing.
        damping_s = params.aim_damping_s * min(me.held_kg[arm] / 2.0, 1.0) if me.holding_mask & (1 << arm) else 0.0
        trim = at_most(add_scaled(trim, at_most(error, 0.08), STEP_S / params.aim_trim_s), LONGEST_TRIM_RAD)
    store(me.aim_limb[arm], way)
    store(me.aim_rate_limb[arm], rate)
    store(me.aim_trim_limb[arm], trim)

    x, y, z = add_scaled(add_scaled(add(way, trim), rate, params.aim_lead_s), at_most(error_rate, 3.0), damping_s)
    way = unit((max(x, 0.1), y, z))  # the shoulder turns no farther back
    thumb = unit(add_scaled((-way[2], 0.0, way[0]), way, -dot((-way[2], 0.0, way[0]), way)))
    upright = direction_in_limb(me, arm, UP)
    thumb = unit(add_scaled(add_scaled(upright, way, -dot(upright, way)), thumb, 0.5))
    bone = add_scaled(scale(way, cos(ELBOW_RAD)), thumb, -sin(ELBOW_RAD))
    pose_limb(me.draft_rad, arm, bone, add_scaled(scale(thumb, cos(ELBOW_RAD)), way, sin(ELBOW_RAD)))
    first = LIMB_MUSCLE[arm]
    me.draft_rad[first + HINGE], me.draft_rad[first + HINGE + 1], me.draft_rad[first + HINGE + 2] = ELBOW_RAD, 0.0, 0.0


@kernel
def overlay_look(me: CharacterRow, params: SpeciesRow) -> None:
    """With no point of its own, the head follows the aim."""
    was_looking = me.look_weight > 0.0
    me.look_weight = _layer_weight(me, params, me.look_weight, me.has_look != 0 or me.aiming_mask != 0)
    if me.look_weight == 0.0:
        return
    if not was_looking:
        me.look_rad[0], me.look_rad[1] = me.blend_rad[NECK_TWIST], me.blend_rad[NECK_BEND]
    if me.has_look or me.aiming_mask:
        point_world = load(me.look_world) if me.has_look else load(me.aim_world[me.aiming_mask >> 1])
        toward = unit(subtract(point_world, centre_world(me, HEAD)))
        x, y, z = direction_in_region(me, CHEST, toward)
        me.look_rad[0] = ease(me.look_rad[0], atan2(y, max(x, -0.2 * abs(y) + 0.05)), 0.3 * params.gaze_lag_s)
        me.look_rad[1] = ease(me.look_rad[1], atan2(-z, sqrt(x * x + y * y)), 0.3 * params.gaze_lag_s)
        if me.aiming_mask == 0 and me.upright:
            me.blend_rad[CHEST_TWIST] += smooth(me.look_weight) * params.gaze_chest_share * _bearing(me, toward)
    weight = smooth(me.look_weight)
    for index, muscle in enumerate((NECK_TWIST, NECK_BEND)):
        me.blend_rad[muscle] += weight * (me.look_rad[index] - me.blend_rad[muscle])
        me.blend_strength[muscle] += weight * max(params.reach_strength - me.blend_strength[muscle], 0.0)
