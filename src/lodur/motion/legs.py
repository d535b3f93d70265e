"""Legs reach from the pelvis to where the feet go."""

import numpy as np

from lodur.core import anatomy
from lodur.core.anatomy import HINGE, LEG_L, LEG_R, LIMB_MUSCLE, LIMB_ROOT, LIMB_SIDE, SHIN_M, THIGH_M
from lodur.motion.feet import Foot
from lodur.motion.hinges import as_left, in_range, pitch_roll_yaw
from lodur.motion.kinematics import hinged
from lodur.motion.limbs import Limb
from lodur.motion.rotations import LEFT, UP, Floats, about, across, frame_of, length, relative, turned, unit
from lodur.motion.signals import bridged, envelope, smoothed

LEGS = (LEG_L, LEG_R)
_HIP = LIMB_MUSCLE[LEG_L]
_MOST_CROUCH_M = 0.06


def pelvis_over(feet: list[Foot], legs: list[Limb], hips: Floats, pelvis: Floats, floor: float) -> Floats:
    """The hips, raised or lowered so that standing knees bend as the performer's do and planted feet are in reach."""
    wanted, highest = [], []
    for leg, limb, foot in zip(LEGS, legs, feet, strict=True):
        reach = _hip(leg, hips, pelvis) - foot.ankle
        aside = length(reach[:, :2]) ** 2
        wanted.append(np.sqrt(np.maximum(_span(limb.bend) ** 2 - aside, 0)) - reach[:, 2])
        highest.append(np.sqrt(np.maximum(_span(0.5 * limb.bend) ** 2 - aside, 0)) - reach[:, 2])
    bearing = np.array([foot.planted & (limb.lower[:, 2] + limb.upper[:, 2] < -1) for foot, limb in zip(feet, legs, strict=True)])
    if not bearing.any():
        return hips - floor * UP
    lift = smoothed(bridged((bearing * wanted).sum(axis=0) / np.maximum(bearing.sum(axis=0), 1), bearing.any(axis=0)), 6)
    crouch = np.clip((bearing * (lift - highest)).max(axis=0), 0, _MOST_CROUCH_M)
    return np.asarray(hips + (lift - envelope(crouch, 6))[:, None] * UP)


def leg_angles(leg: int, limb: Limb, foot: Foot, hips: Floats, pelvis: Floats) -> Floats:
    reach = _hip(leg, hips, pelvis) - foot.ankle
    # A leg is too sensitive near full stretch for a foot in the air to be worth straightening it.
    grip = foot.grip
    span = np.minimum(length(reach), _span(limb.bend * 0.5 * grip + limb.bend * 0.8 * (1 - grip)))
    cosine = (span**2 - THIGH_M**2 - SHIN_M**2) / (2 * THIGH_M * SHIN_M)
    knee = in_range(_HIP + HINGE, np.arccos(np.clip(cosine, -1, 1)))

    # The ankle cannot twist, so the knee has to point where a planted foot does.
    up = unit(reach)
    by_foot = np.cross(up, foot.rotation[..., 0])
    by_foot *= (np.einsum("ni,ni->n", by_foot, foot.rotation[..., 1]) > 0)[:, None]
    left = (0.5 + 10 * smoothed(grip, 2))[:, None] * by_foot * length(by_foot)[:, None] + 0.5 * across(limb.left, up)
    ahead = np.arctan2(SHIN_M * np.sin(knee), THIGH_M + SHIN_M * np.cos(knee))
    thigh = as_left(relative(pelvis, frame_of(up, left) @ about(LEFT, -ahead)), LIMB_SIDE[leg])
    pitch, roll, yaw = pitch_roll_yaw(thigh)
    hip = [in_range(muscle, angle) for muscle, angle in enumerate((-pitch, roll, -yaw), _HIP)]

    ankle = relative(hinged(_HIP, *hip, knee), as_left(relative(pelvis, foot.rotation), LIMB_SIDE[leg]))
    pitch, roll, _ = pitch_roll_yaw(ankle)
    return np.column_stack([*hip, knee, in_range(_HIP + HINGE + 1, -pitch), in_range(_HIP + HINGE + 2, -roll)])


def _hip(leg: int, hips: Floats, pelvis: Floats) -> Floats:
    return hips + turned(pelvis, anatomy.JOINT_IN_PARENT[LIMB_ROOT[leg]])


def _span(knee: Floats) -> Floats:
    """From the hip to the ankle."""
    return np.sqrt(THIGH_M**2 + SHIN_M**2 + 2 * THIGH_M * SHIN_M * np.cos(knee))
