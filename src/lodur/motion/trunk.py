"""The pelvis, the spine and the head.

No two skeletons agree on what a straight back is, and a rest pose does not say. So each joint's own up is
measured from the motion: it is where the vertical lies in that joint while the performer stands or walks.
"""

import numpy as np

from lodur.core.model import anatomy
from lodur.motion.hinges import in_range, pitch_roll_yaw, yaw_pitch_roll
from lodur.motion.kinematics import hinged
from lodur.motion.performance import Performance
from lodur.motion.rotations import UP, Floats, frame_of, relative, seen_from, unit
from lodur.motion.signals import ramp

_WAIST_SHARE = 0.58  # of the back's bend and lean, as its share of their ranges


def erectness(performance: Performance) -> Floats:
    """1 while the performer stands or walks tall, and 0 in a bow, a crouch or a run."""
    hips = performance.between("thigh")
    back = unit(performance.between("upper_arm") - hips)
    height = hips[:, 2] - np.minimum(performance.at["foot_l"][:, 2], performance.at["foot_r"][:, 2])
    upright = ramp(back[:, 2], np.cos(np.radians(25)), np.cos(np.radians(12)))
    return upright * ramp(height, 0.7, 0.8) * ramp(performance.pace, 2.6, 2.0)


def trunk_frames(performance: Performance) -> tuple[Floats, Floats, Floats]:
    """The pelvis, the chest and the head in the world, with the rig's axes."""
    at, erect = performance.at, erectness(performance)
    back = unit(performance.between("upper_arm") - performance.between("thigh"))
    # A runner's or a crawler's lean is real, so without erect frames straight means along the back.
    straight = erect[:, None] * UP + 1e-3 * back
    weights = erect[:, None] + 1e-3

    def calibrated(region: str, left: Floats) -> Floats:
        joint = performance.rotation[region]
        own_up, own_left = (seen_from(joint, way).mean(axis=0) for way in (straight, weights * unit(left)))
        return joint @ frame_of(own_up, own_left)

    chest = calibrated("chest", at["upper_arm_l"] - at["upper_arm_r"])
    return calibrated("pelvis", at["thigh_l"] - at["thigh_r"]), chest, calibrated("head", chest[..., 1])


def spine_angles(pelvis: Floats, chest: Floats, head: Floats) -> tuple[Floats, Floats]:
    """The eight angles of the back and the neck, and the rotation that they give the rig's chest."""
    bend, roll, _ = pitch_roll_yaw(relative(pelvis, chest))
    waist = _held(anatomy.WAIST_BEND, _WAIST_SHARE * bend, -_WAIST_SHARE * roll)
    abdomen = pelvis @ hinged(anatomy.WAIST_BEND, *waist)
    bend, roll, twist = pitch_roll_yaw(relative(abdomen, chest))
    back = _held(anatomy.CHEST_BEND, bend, -roll, twist)
    chest = abdomen @ hinged(anatomy.CHEST_BEND, *back)
    twist, bend, roll = yaw_pitch_roll(relative(chest, head))
    return np.column_stack([*waist, *back, *_held(anatomy.NECK_TWIST, twist, bend, -roll)]), chest


def _held(first_muscle: int, *angles: Floats) -> list[Floats]:
    return [in_range(muscle, angle) for muscle, angle in enumerate(angles, first_muscle)]
