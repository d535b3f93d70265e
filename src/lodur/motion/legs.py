"""Inverse kinematics for the legs, from the pelvis to the feet's goals."""

import numpy as np

from lodur.core.model import anatomy
from lodur.core.model.anatomy import HINGE, LEG_L, LEG_R, LIMB_MUSCLE, LIMB_ROOT, LIMB_SIDE, SHIN_M, THIGH_M, TWIST
from lodur.motion.euler_angles import clamped_angle, mirrored_to_left, pitch_roll_yaw
from lodur.motion.feet import TOE_M, Foot
from lodur.motion.filters import Mask, interpolated_gaps, smoothed, smoothstep, upper_envelope
from lodur.motion.kinematics import hinge_rotation
from lodur.motion.limbs import Limb
from lodur.motion.rotations import (
    LEFT,
    UP,
    Floats,
    axis_rotations,
    dot,
    frame_of,
    length,
    perpendicular_part,
    relative,
    rotated,
    unit,
)

LEGS = (LEG_L, LEG_R)
_HIP = LIMB_MUSCLE[LEG_L]
_MOST_DIP_M = 0.08
_STANDING_KNEE_RAD = np.radians(8)
_MOST_KNEE_BIAS_RAD = np.radians(22)


def unbiased_knees(legs: list[Limb], feet: list[Foot], erect: Floats) -> list[Floats]:
    """The knees' angles less a constant bend. A skeleton fitted to markers often never straightens its knees."""
    under = [
        foot.planted & (erect > 0.5) & (unit(leg.upper + leg.lower)[:, 2] < -0.97)
        for leg, foot in zip(legs, feet, strict=True)
    ]
    standing = np.concatenate([leg.bend[frames] for leg, frames in zip(legs, under, strict=True)])
    if not len(standing):
        return [leg.bend for leg in legs]
    bias = np.clip(np.percentile(standing, 15) - _STANDING_KNEE_RAD, 0, _MOST_KNEE_BIAS_RAD)
    return [
        np.maximum(leg.bend - bias * smoothstep(leg.bend, np.radians(120), np.radians(30)), 0.25 * leg.bend)
        for leg in legs
    ]


def hips_for_knee_bend(feet: list[Foot], knees: list[Floats], hips: Floats, pelvis: Floats, floor: float) -> Floats:
    """The hips, raised or lowered so that standing knees bend about as much as is wanted."""
    headroom, bearing = _headroom(feet, knees, hips, pelvis)
    if not bearing.any():
        return hips - floor * UP
    standing_on = bearing.sum(axis=0)
    wanted = headroom.sum(axis=0) / np.maximum(standing_on, 1)
    return hips + smoothed(interpolated_gaps(wanted, standing_on > 0), 6)[:, None] * UP


def hips_within_reach(feet: list[Foot], knees: list[Floats], hips: Floats, pelvis: Floats) -> Floats:
    """The hips, dipped wherever a planted foot would be out of reach."""
    headroom, _ = _headroom(feet, [_straightest(knee) for knee in knees], hips, pelvis)
    return hips - upper_envelope(np.clip(-headroom.min(axis=0), 0, _MOST_DIP_M), 7)[:, None] * UP


def heel_rise(leg: int, knee: Floats, foot: Foot, hips: Floats, pelvis: Floats) -> Floats:
    """The radians by which a trailing foot's heel should rise, so that its knee need not straighten to reach it."""
    reach = _hip(leg, hips, pelvis) - foot.ankle
    trailing = foot.planted * smoothstep(dot(reach, np.cross(foot.rotation[..., 1], UP)), 0.12, 0.25)
    return smoothed(trailing * np.clip(length(reach) - _span(knee), 0, _MOST_DIP_M) / TOE_M, 2)


def _headroom(feet: list[Foot], knees: list[Floats], hips: Floats, pelvis: Floats) -> tuple[Floats, Mask]:
    """For each leg, how far the hips must rise for its knee to bend so, and whether it stands under them."""
    reach = np.array([_hip(leg, hips, pelvis) - foot.ankle for leg, foot in zip(LEGS, feet, strict=True)])
    bearing = np.array([foot.planted for foot in feet]) & (unit(reach)[..., 2] > 0.5)
    height = np.sqrt(np.maximum(_span(np.array(knees)) ** 2 - length(reach[..., :2]) ** 2, 0))
    return bearing * (height - reach[..., 2]), bearing


def leg_angles(leg: int, limb: Limb, wanted_knee: Floats, foot: Foot, hips: Floats, pelvis: Floats) -> Floats:
    reach = _hip(leg, hips, pelvis) - foot.ankle
    span = np.minimum(length(reach), _span(_straightest(wanted_knee)))
    cosine = (span**2 - THIGH_M**2 - SHIN_M**2) / (2 * THIGH_M * SHIN_M)
    knee = clamped_angle(_HIP + HINGE, np.arccos(np.clip(cosine, -1, 1)))
    # Near full stretch a millimetre is degrees of knee, so the knee can be calmed at little cost to the foot.
    knee += (smoothed(knee, 1.2) - knee) * smoothstep(knee, np.radians(35), np.radians(15))

    # The ankle cannot twist, so the knee has to point where a planted foot does.
    up = unit(reach)
    by_foot = np.cross(up, foot.rotation[..., 0])
    trust = (1 + 20 * foot.plant_weight**2) * np.maximum(dot(by_foot, foot.rotation[..., 1]), 0) ** 3
    left = trust[:, None] * by_foot + perpendicular_part(limb.left, up)
    hip = _hip_angles(mirrored_to_left(relative(pelvis, frame_of(up, left)), LIMB_SIDE[leg]), knee)

    ankle = relative(
        hinge_rotation(_HIP, *hip, knee), mirrored_to_left(relative(pelvis, foot.rotation), LIMB_SIDE[leg])
    )
    pitch, roll, _ = pitch_roll_yaw(ankle)
    return np.column_stack(
        [*hip, knee, clamped_angle(_HIP + HINGE + 1, -pitch), clamped_angle(_HIP + HINGE + 2, -roll)]
    )


def _hip_angles(whole_leg: Floats, knee: Floats) -> list[Floats]:
    """The hip's three angles. Where it cannot twist far enough, the knee swings round and the ankle stays put."""
    thigh_on_leg = axis_rotations(LEFT, -np.arctan2(SHIN_M * np.sin(knee), THIGH_M + SHIN_M * np.cos(knee)))
    for _ in range(3):
        pitch, roll, yaw = pitch_roll_yaw(whole_leg @ thigh_on_leg)
        hip = [clamped_angle(muscle, angle) for muscle, angle in enumerate((-pitch, roll, -yaw), _HIP)]
        if np.abs(hip[TWIST] + yaw).max() < 0.01:
            break
        whole_leg = frame_of(whole_leg[..., 2], hinge_rotation(_HIP, *hip)[..., 1])
    return hip


def _hip(leg: int, hips: Floats, pelvis: Floats) -> Floats:
    return hips + rotated(pelvis, anatomy.JOINT_IN_PARENT[LIMB_ROOT[leg]])


def _straightest(wanted_knee: Floats) -> Floats:
    """How far a knee may straighten to reach its foot. A full stretch would snap."""
    return 0.5 * wanted_knee


def _span(knee: Floats) -> Floats:
    """The distance from the hip to the ankle."""
    return np.sqrt(THIGH_M**2 + SHIN_M**2 + 2 * THIGH_M * SHIN_M * np.cos(knee))
