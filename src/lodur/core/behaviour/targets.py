"""Turns the blended pose into the named targets that the body is given."""

from math import cos, sin, sqrt

from lodur.core.behaviour.fall import is_falling
from lodur.core.behaviour.gait import velocity_heading
from lodur.core.behaviour.root_motion import CLIP_HASTE
from lodur.core.behaviour.stance import can_stand
from lodur.core.behaviour.stoop import FULL_TILT_RAD
from lodur.core.maths.vectors import (
    UP,
    ZERO,
    add_scaled,
    approach,
    clamp,
    load,
    load_quaternion,
    scale,
    smooth,
    store,
    unrotate,
)
from lodur.core.model.anatomy import (
    ANKLE_HEIGHT_M,
    ANKLE_ROLL,
    ARM_L,
    ARM_R,
    HIGHEST_RAD,
    HINGE,
    LEG_L,
    LEG_R,
    LIMB_MUSCLE,
    LOWEST_RAD,
    MUSCLE_COUNT,
    MUSCLES_PER_LIMB,
    SHIN_M,
    THIGH_M,
)
from lodur.core.model.behaviours import HANG, STRUGGLE
from lodur.core.model.clock import STEP_S
from lodur.core.model.targets import FEET_SUPPORT, LIFTING, NO_SUPPORT, SLACK_ANKLE
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import inline_kernel, kernel

GRASP_HASTE = 3.0


@kernel
def start_targets(me: CharacterRow) -> None:
    for muscle in range(MUSCLE_COUNT):
        me.target_rad[muscle] = clamp(me.blend_rad[muscle], LOWEST_RAD[muscle], HIGHEST_RAD[muscle])
        me.strength[muscle] = me.blend_strength[muscle] * me.available[muscle]
    me.support = _support(me)
    _write_pelvis_targets(me)


@kernel
def write_targets(me: CharacterRow, params: SpeciesRow) -> None:
    me.support = _support(me)
    if me.support == NO_SUPPORT:
        for leg in (LEG_L, LEG_R):
            muscle = LIMB_MUSCLE[leg] + ANKLE_ROLL
            me.blend_strength[muscle] = min(me.blend_strength[muscle], SLACK_ANKLE)
    most_rad = params.target_speed * (1.0 + me.following * (CLIP_HASTE - 1.0)) * STEP_S
    most_strength = params.strength_speed * STEP_S
    _approach_blend(me, 0, MUSCLE_COUNT, most_rad, most_strength)
    for arm in (ARM_L, ARM_R):
        if me.grasping_mask & (1 << arm):
            first, more = LIMB_MUSCLE[arm], GRASP_HASTE - 1.0
            _approach_blend(me, first, first + MUSCLES_PER_LIMB, more * most_rad, more * most_strength)
    _write_pelvis_targets(me)


@inline_kernel
def _approach_blend(me: CharacterRow, first: int, end: int, most_rad: float, most_strength: float) -> None:
    for muscle in range(first, end):
        target = clamp(me.blend_rad[muscle], LOWEST_RAD[muscle], HIGHEST_RAD[muscle])
        me.target_rad[muscle] = approach(me.target_rad[muscle], target, most_rad)
        strength = clamp(me.blend_strength[muscle], 0.0, 1.0) * me.available[muscle]
        me.strength[muscle] = min(approach(me.strength[muscle], strength, most_strength), me.available[muscle])


@kernel
def _support(me: CharacterRow) -> int:
    is_standing = can_stand(me) and me.descent_s == 0.0 and not is_falling(me)
    is_standing = is_standing and not (me.chosen == STRUGGLE and me.airborne_s > 0.0)
    is_standing = is_standing and me.chosen != HANG and me.toppling_s == 0.0
    return FEET_SUPPORT if me.conscious and (is_standing or me.rising_s > 0.0) else NO_SUPPORT


@kernel
def _write_pelvis_targets(me: CharacterRow) -> None:
    velocity, up = velocity_heading(me), ZERO
    if me.is_following_root:
        velocity = add_scaled(velocity, load(me.root_velocity_heading), smooth(me.animating))
        up = scale(unrotate(load_quaternion(me.animation_root[3:]), UP), smooth(me.animating))
    store(me.target_velocity_heading, velocity)
    me.target_tilt[0], me.target_tilt[1] = up[0] - (sin(me.stoop * FULL_TILT_RAD) if me.stoop > 0.0 else 0.0), up[1]
    me.has_target_velocity = me.animating == 0.0 or me.is_following_root
    store(me.gait_weights, (me.climbing, me.running, me.following))
    me.gait_weights[LIFTING - 1] = me.lifting
    me.target_height_m = 0.0
    if me.support == FEET_SUPPORT:
        # The straighter leg bears the weight.
        knee_rad = min(me.target_rad[LIMB_MUSCLE[LEG_L] + HINGE], me.target_rad[LIMB_MUSCLE[LEG_R] + HINGE])
        leg_m = sqrt(THIGH_M**2 + SHIN_M**2 + 2.0 * THIGH_M * SHIN_M * cos(knee_rad))
        me.target_height_m = (leg_m + ANKLE_HEIGHT_M) * me.size
