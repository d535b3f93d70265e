"""Legs reach from the pelvis to where the feet go."""

import numpy as np

from lodur.core import anatomy
from lodur.core.anatomy import HINGE, LEG_L, LEG_R, LIMB_MUSCLE, LIMB_ROOT, LIMB_SIDE, SHIN_M, THIGH_M
from lodur.motion.feet import Foot
from lodur.motion.hinges import as_left, in_range, pitch_roll_yaw
from lodur.motion.kinematics import hinged
from lodur.motion.limbs import Limb
from lodur.motion.rotations import LEFT, UP, Floats, about, across, dot, frame_of, length, relative, turned, unit
from lodur.motion.signals import bridged, envelope, ramp, smoothed

LEGS = (LEG_L, LEG_R)
_HIP = LIMB_MUSCLE[LEG_L]
_MOST_DIP_M = 0.08
_STANDING_KNEE_RAD = np.radians(8)
_MOST_KNEE_BIAS_RAD = np.radians(22)


def unbiased_knees(legs: list[Limb], feet: list[Foot], erect: Floats) -> list[Floats]:
    """A skeleton fitted to markers often never straightens its knees, and would have the rig walk in a crouch."""
    under = [
        foot.planted & (erect > 0.5) & (unit(leg.upper + leg.lower)[:, 2] < -0.97)
        for leg, foot in zip(legs, feet, strict=True)
    ]
    standing = np.concatenate([leg.bend[frames] for leg, frames in zip(legs, under, strict=True)])
    if not len(standing):
        return [leg.bend for leg in legs]
    bias = np.clip(np.percentile(standing, 15) - _STANDING_KNEE_RAD, 0, _MOST_KNEE_BIAS_RAD)
    return [
        np.maximum(leg.bend - bias * ramp(leg.bend, np.radians(120), np.radians(30)), 0.25 * leg.bend) for leg in legs
    ]


def pelvis_over(feet: list[Foot], knees: list[Floats], hips: Floats, pelvis: Floats, floor: float) -> Floats:
    """The hips, raised or lowered so that standing knees bend as wanted and planted feet are in reach."""
    reach = np.array([_hip(leg, hips, pelvis) - foot.ankle for leg, foot in zip(LEGS, feet, strict=True)])
    bearing = np.array([foot.planted for foot in feet]) & (unit(reach)[..., 2] > 0.5)
    if not bearing.any():
        return hips - floor * UP

    def lift_for(bends: Floats) -> Floats:
        return np.asarray(np.sqrt(np.maximum(_span(bends) ** 2 - length(reach[..., :2]) ** 2, 0)) - reach[..., 2])

    wanted = (bearing * lift_for(np.array(knees))).sum(axis=0) / np.maximum(bearing.sum(axis=0), 1)
    lift = smoothed(bridged(wanted, bearing.any(axis=0)), 6)
    dip = np.clip((bearing * (lift - lift_for(_straightest(np.array(knees))))).max(axis=0), 0, _MOST_DIP_M)
    return np.asarray(hips + (lift - envelope(dip, 7))[:, None] * UP)


def leg_angles(leg: int, limb: Limb, wanted_knee: Floats, foot: Foot, hips: Floats, pelvis: Floats) -> Floats:
    reach = _hip(leg, hips, pelvis) - foot.ankle
    span = np.minimum(length(reach), _span(_straightest(wanted_knee)))
    cosine = (span**2 - THIGH_M**2 - SHIN_M**2) / (2 * THIGH_M * SHIN_M)
    knee = in_range(_HIP + HINGE, np.arccos(np.clip(cosine, -1, 1)))
    # Near full stretch a millimetre is degrees of knee, so the knee can be calmed at little cost to the foot.
    knee += (smoothed(knee, 1.2) - knee) * ramp(knee, np.radians(50), np.radians(25))

    # The ankle cannot twist, so the knee has to point where a planted foot does.
    up = unit(reach)
    by_foot = np.cross(up, foot.rotation[..., 0])
    trust = (1 + 20 * foot.grip**2) * np.maximum(dot(by_foot, foot.rotation[..., 1]), 0) ** 3
    left = trust[:, None] * by_foot + across(limb.left, up)
    ahead = np.arctan2(SHIN_M * np.sin(knee), THIGH_M + SHIN_M * np.cos(knee))
    thigh = as_left(relative(pelvis, frame_of(up, left) @ about(LEFT, -ahead)), LIMB_SIDE[leg])
    pitch, roll, yaw = pitch_roll_yaw(thigh)
    hip = [in_range(muscle, angle) for muscle, angle in enumerate((-pitch, roll, -yaw), _HIP)]

    ankle = relative(hinged(_HIP, *hip, knee), as_left(relative(pelvis, foot.rotation), LIMB_SIDE[leg]))
    pitch, roll, _ = pitch_roll_yaw(ankle)
    return np.column_stack([*hip, knee, in_range(_HIP + HINGE + 1, -pitch), in_range(_HIP + HINGE + 2, -roll)])


def _hip(leg: int, hips: Floats, pelvis: Floats) -> Floats:
    return hips + turned(pelvis, anatomy.JOINT_IN_PARENT[LIMB_ROOT[leg]])


def _straightest(wanted_knee: Floats) -> Floats:
    """How far a knee may straighten to reach its foot. A full stretch would snap."""
    return 0.5 * wanted_knee


def _span(knee: Floats) -> Floats:
    """From the hip to the ankle."""
    return np.sqrt(THIGH_M**2 + SHIN_M**2 + 2 * THIGH_M * SHIN_M * np.cos(knee))
