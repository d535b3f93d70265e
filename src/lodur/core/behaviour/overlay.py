"""Lay strain and the reflexes over the deliberate pose."""

from math import sin, tau

from lodur.core.maths.vectors import smooth
from lodur.core.model.anatomy import (
    ARM_L,
    ARM_R,
    CHEST_TWIST,
    HINGE,
    IS_ARM,
    IS_LIMB,
    LIMB_MUSCLE,
    MIRROR_OF,
    MIRROR_SIGN,
    MUSCLE_COUNT,
    MUSCLE_PART,
)
from lodur.core.model.behaviours import CLUTCH, COWER, ROLL_AWAY
from lodur.core.reflex.startle import startle_level
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel


@kernel
def overlay_strain(me: CharacterRow, params: SpeciesRow) -> None:
    angle = tau * params.tremor_hz * me.age_s
    shakes = (sin(angle), sin(1.13 * angle + tau * me.quirks[2]))
    for muscle in range(MUSCLE_COUNT):
        tension = params.strain_rad[muscle] * (1.0 - _busy(me, muscle))
        me.blend_rad[muscle] += me.strain * (tension + shakes[muscle % 2] * params.tremor_rad[muscle])
        _tense(me, params, muscle, me.strain)


@kernel
def overlay_startle(me: CharacterRow, params: SpeciesRow) -> None:
    for muscle in range(MUSCLE_COUNT):
        level = startle_level(me, params, muscle) * (1.0 - _busy(me, muscle) * (1.0 - me.brace_gain))
        level *= 1.0 - _is_placed(me, muscle)
        me.blend_rad[muscle] += level * params.startle_rad[muscle] * (1.0 - me.brace_weight)
        _tense(me, params, muscle, level)


@kernel
def overlay_brace(me: CharacterRow, params: SpeciesRow) -> None:
    weight = smooth(me.brace_weight)
    me.blend_rad[CHEST_TWIST] += weight * me.brace_yaw_rad
    for muscle in range(MUSCLE_COUNT):
        share = weight * (1.0 - _busy(me, muscle) * (1.0 - me.brace_gain)) * (1.0 - _grasping(me, muscle))
        replaced = me.blend_rad[muscle] if IS_ARM[MUSCLE_PART[muscle]] else 0.0
        me.blend_rad[muscle] += share * (params.brace_rad[muscle] - replaced)
        _tense(me, params, muscle, share)


@kernel
def overlay_withdrawal(me: CharacterRow, params: SpeciesRow) -> None:
    left, right = smooth(me.withdrawal_weight[ARM_L]), smooth(me.withdrawal_weight[ARM_R])
    free = 1.0 - me.weight[ROLL_AWAY]  # a roll needs every limb, and takes them all away
    for muscle in range(MUSCLE_COUNT):
        part = MUSCLE_PART[muscle]
        recoil = left * params.recoil_rad[muscle]
        recoil += right * MIRROR_SIGN[muscle] * params.recoil_rad[MIRROR_OF[muscle]]
        me.blend_rad[muscle] += free * recoil * (1.0 - _busy(me, muscle))
        weight = free * smooth(me.withdrawal_weight[part])
        if not IS_LIMB[part]:
            me.blend_rad[muscle] += weight * me.withdrawal_rad[muscle]
        elif muscle - LIMB_MUSCLE[part] <= HINGE:
            me.blend_rad[muscle] += weight * (me.withdrawal_rad[muscle] - me.blend_rad[muscle])
        _tense(me, params, muscle, weight)


@kernel
def _is_placed(me: CharacterRow, muscle: int) -> float:
    """How far a muscle belongs to an arm that is already placed: over a wound, round the head or at a rail."""
    part = MUSCLE_PART[muscle]
    return max(float(me.weight[CLUTCH] + me.weight[COWER]), _grasping(me, muscle)) if IS_ARM[part] else 0.0


@kernel
def _grasping(me: CharacterRow, muscle: int) -> float:
    part = MUSCLE_PART[muscle]
    return float(me.grasp_weight[part]) if IS_ARM[part] else 0.0


@kernel
def _busy(me: CharacterRow, muscle: int) -> float:
    """How far a muscle belongs to an arm at work."""
    part = MUSCLE_PART[muscle]
    return max(me.arm_weight[part], me.arm_use[part]) if IS_ARM[part] else 0.0


@kernel
def _tense(me: CharacterRow, params: SpeciesRow, muscle: int, share: float) -> None:
    me.blend_strength[muscle] += share * max(params.reflex_strength - me.blend_strength[muscle], 0.0)
