"""Solves the arms, so that they point as the performer's do, as far as the rig's shoulder allows."""

import numpy as np

from lodur.core.model.anatomy import FLEX, HIGHEST_RAD, HINGE, LIMB_MUSCLE, LIMB_SIDE, LOWEST_RAD, OUT, TWIST
from lodur.motion.euler_angles import clamped_angle, mirrored_to_left, pitch_roll_yaw
from lodur.motion.filters import smoothed, smoothstep
from lodur.motion.kinematics import hinge_rotation
from lodur.motion.limbs import limb_of, regions_of
from lodur.motion.rotations import Floats, dot, frame_of, relative, unrotated
from lodur.motion.source_motion import SourceMotion

_SHOULDER = LIMB_MUSCLE[0]
_FLEX_STEP = np.radians(5)
_FLEXES = np.arange(LOWEST_RAD[_SHOULDER], HIGHEST_RAD[_SHOULDER] + _FLEX_STEP / 2, _FLEX_STEP)
_TWIST_WEIGHT = 0.05  # a wrong twist matters less than a wrong direction
_CHANGE_WEIGHT = 0.15
_WRIST_BLUR_FRAMES = 2.5  # hands have the fewest markers and the most noise


def arm_angles(source: SourceMotion, arm: int, chest: Floats) -> Floats:
    limb, side = limb_of(source, arm, chest), LIMB_SIDE[arm]
    shoulder = _shoulder_angles(mirrored_to_left(relative(chest, frame_of(-limb.upper, limb.left)), side))

    # The wrist is taken to be straight in the file's rest pose, with the thumb on the side that the elbow bends to.
    _, forearm, hand = regions_of(arm)
    local_up = unrotated(source.rotation[forearm], -limb.lower).mean(axis=0)
    palm = source.rotation[hand] @ frame_of(local_up, limb.local_left)
    wrist = mirrored_to_left(relative(frame_of(-limb.lower, limb.left), palm), side)
    twist = clamped_angle(_SHOULDER + HINGE + 1, -np.arctan2(wrist[:, 1, 0], wrist[:, 0, 0]))
    flex = clamped_angle(_SHOULDER + HINGE + 2, -np.arctan2(wrist[:, 2, 1], wrist[:, 2, 2]))
    wrist_angles = smoothed(np.column_stack([twist, flex]), _WRIST_BLUR_FRAMES)
    return np.column_stack([*shoulder, clamped_angle(_SHOULDER + HINGE, limb.bend), wrist_angles])


def _shoulder_angles(rotations: Floats) -> tuple[Floats, Floats, Floats]:
    """The shoulder's flex, out and twist, kept continuous through gimbal lock.

    With the arm straight out sideways, flex and twist share an axis, and the exact angles spin or flip. So the flex is
    the path through a grid of angles that best trades error against change, made exact where it can be.
    """
    errors = np.column_stack([_given_flex(rotations, np.asarray(flex))[2] for flex in _FLEXES])
    path = _FLEXES[_viterbi_path(errors)]
    pitch, out, _ = pitch_roll_yaw(rotations)
    leeway = 2 * _FLEX_STEP * smoothstep(np.abs(out), np.radians(86), np.radians(76))
    blurred = smoothed(path, 1.0, keep_slope=True)
    flex = clamped_angle(
        _SHOULDER + FLEX, np.clip(clamped_angle(_SHOULDER + FLEX, -pitch), blurred - leeway, blurred + leeway)
    )
    return flex, *_given_flex(rotations, flex)[:2]


def _given_flex(rotations: Floats, flex: Floats) -> tuple[Floats, Floats, Floats]:
    """The best out and twist within their ranges, and the error that remains."""
    rest = relative(hinge_rotation(_SHOULDER, flex), rotations)
    out = clamped_angle(_SHOULDER + OUT, np.arctan2(-rest[:, 1, 2], rest[:, 2, 2]))
    rest = relative(hinge_rotation(_SHOULDER + OUT, out), rest)
    twist = clamped_angle(_SHOULDER + TWIST, np.arctan2(rest[:, 0, 1] - rest[:, 1, 0], rest[:, 0, 0] + rest[:, 1, 1]))
    forward = dot(hinge_rotation(_SHOULDER + TWIST, twist)[..., 0], rest[..., 0])
    return out, twist, 1 - rest[:, 2, 2] + _TWIST_WEIGHT * (1 - forward)


def _viterbi_path(errors: Floats) -> list[int]:
    """The index in `_FLEXES` for each frame that minimises the total error and change."""
    change = _CHANGE_WEIGHT * (_FLEXES[:, None] - _FLEXES) ** 2
    totals = errors.copy()
    for frame in range(1, len(errors)):
        totals[frame] += (totals[frame - 1] + change).min(axis=1)
    path = [int(totals[-1].argmin())]
    for earlier in totals[-2::-1]:
        path.append(int((earlier + change[path[-1]]).argmin()))
    return path[::-1]
