"""Solves the pelvis, the spine and the head.

No two skeletons agree on what a straight back is, and a rest pose does not say. So each joint's local up is
measured from the motion: it is where the vertical lies in that joint while the performer stands or walks.
"""

import numpy as np

from lodur.core.model import anatomy
from lodur.motion.euler_angles import clamped_angle, pitch_roll_yaw, yaw_pitch_roll
from lodur.motion.filters import smoothstep
from lodur.motion.kinematics import hinge_rotation
from lodur.motion.rotations import UP, Floats, frame_of, relative, rotated, unit, unrotated
from lodur.motion.source_motion import SourceMotion

_WAIST_SHARE = 0.58  # of the back's bend and lean, as its share of their ranges


def uprightness(source: SourceMotion) -> Floats:
    """1 while the performer stands or walks tall, and 0 in a bow, a crouch or a run."""
    hips = source.between("thigh")
    back = unit(source.between("upper_arm") - hips)
    height = hips[:, 2] - np.minimum(source.positions["foot_l"][:, 2], source.positions["foot_r"][:, 2])
    upright = smoothstep(back[:, 2], np.cos(np.radians(25)), np.cos(np.radians(12)))
    return upright * smoothstep(height, 0.7, 0.8) * smoothstep(source.ground_speed, 2.6, 2.0)


def trunk_frames(source: SourceMotion) -> tuple[Floats, Floats, Floats]:
    """The pelvis, the chest and the head in the world, with the rig's axes."""
    positions, erect = source.positions, uprightness(source)
    back = unit(source.between("upper_arm") - source.between("thigh"))
    # A runner's or a crawler's lean is real, so without erect frames straight is as a skin has it, or along the back.
    weights = erect[:, None] + 1e-3

    def calibrated(region: str, left: Floats) -> Floats:
        joint = source.rotation[region]
        otherwise = rotated(joint, source.known_up[region]) if source.known_up else back
        local_up, local_left = (
            unrotated(joint, direction).mean(axis=0)
            for direction in (erect[:, None] * UP + 1e-3 * otherwise, weights * unit(left))
        )
        return joint @ frame_of(local_up, local_left)

    chest = calibrated("chest", positions["upper_arm_l"] - positions["upper_arm_r"])
    return calibrated("pelvis", positions["thigh_l"] - positions["thigh_r"]), chest, calibrated("head", chest[..., 1])


def spine_angles(pelvis: Floats, chest: Floats, head: Floats) -> tuple[Floats, Floats]:
    """The eight angles of the back and the neck, and the rotation that they give the rig's chest."""
    bend, roll, _ = pitch_roll_yaw(relative(pelvis, chest))
    waist = _clamped(anatomy.WAIST_BEND, _WAIST_SHARE * bend, -_WAIST_SHARE * roll)
    abdomen = pelvis @ hinge_rotation(anatomy.WAIST_BEND, *waist)
    bend, roll, twist = pitch_roll_yaw(relative(abdomen, chest))
    back = _clamped(anatomy.CHEST_BEND, bend, -roll, twist)
    chest = abdomen @ hinge_rotation(anatomy.CHEST_BEND, *back)
    twist, bend, roll = yaw_pitch_roll(relative(chest, head))
    return np.column_stack([*waist, *back, *_clamped(anatomy.NECK_TWIST, twist, bend, -roll)]), chest


def _clamped(first_muscle: int, *angles: Floats) -> list[Floats]:
    return [clamped_angle(muscle, angle) for muscle, angle in enumerate(angles, first_muscle)]
