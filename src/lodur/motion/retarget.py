"""Retargets a performer's motion to a clip for the reference rig."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np

from lodur.core.model import anatomy
from lodur.core.model.anatomy import ARM_L, ARM_R, HIGHEST_RAD, LIMB_MUSCLE, LOWEST_RAD, OUT
from lodur.motion.arms import arm_angles
from lodur.motion.bvh import parse_bvh
from lodur.motion.clip import Clip
from lodur.motion.filters import FRAME_RATE, rate_limited, upper_envelope
from lodur.motion.grounding import lifted_above_floor, resolve_floor_penetration
from lodur.motion.joint_mapping import MAPPED_REGIONS
from lodur.motion.kinematics import forward_kinematics
from lodur.motion.limbs import regions_of
from lodur.motion.lower_body import solve_lower_body
from lodur.motion.rig_bvh import rig_motion
from lodur.motion.rotations import UP, Floats, axis_rotations, heading, quaternions_of, rotated
from lodur.motion.self_collision import overlap
from lodur.motion.source_motion import SourceMotion, read_source_motion
from lodur.motion.trunk import spine_angles, trunk_frames
from lodur.motion.up_axis import AXES

_FASTEST_RAD_S = 24.0
_PASSES = 6
_CLOSE_ENOUGH_M = 0.003
_MOST_SPREAD_RAD = np.radians(20)


def read_bvh(path: str | PathLike[str], *, up: str | None = None, joints: Mapping[str, str] | None = None) -> Clip:
    """Read a BVH file of a human and retarget it to the reference rig. Any fault in it raises `ValueError`.

    The arguments settle what a file leaves in doubt. `up` is its vertical axis, such as "y" or "-z". `joints` gives the
    file's name for the joint at which a region starts, such as `{"thigh_l": "Bone.012"}`.
    """
    if up is not None and up not in AXES:
        raise ValueError(f"Unknown up axis {up!r}. Choose from: {', '.join(AXES)}.")
    if unknown := [region for region in joints or {} if region not in MAPPED_REGIONS]:
        raise ValueError(f"No joint can be given for {unknown[0]!r}. Choose from: {', '.join(MAPPED_REGIONS)}.")
    try:
        bvh = parse_bvh(Path(path))
        if up is None and not joints and (own := rig_motion(bvh)):
            return _from_origin(*own)
        source = read_source_motion(bvh, up, joints or {})
    except ValueError as error:
        raise ValueError(f"{path}: {error}.") from error
    return retargeted(source)


def retargeted(source: SourceMotion) -> Clip:
    pelvis, chest, head = trunk_frames(source)
    spine, chest = spine_angles(pelvis, chest, head)
    upper_body = np.hstack([spine, *(arm_angles(source, arm, chest) for arm in (ARM_L, ARM_R))])
    angles, hips = solve_lower_body(source, upper_body, pelvis)
    angles, hips = resolve_floor_penetration(_feasible(_with_arms_clear(angles, hips, pelvis)), hips, pelvis)
    angles = _feasible(angles)
    return _from_origin(angles, lifted_above_floor(angles, hips, pelvis), pelvis)


def _from_origin(angles: Floats, hips: Floats, pelvis: Floats) -> Clip:
    to_start = axis_rotations(UP, -heading(pelvis[0]))
    return Clip(angles, rotated(to_start, hips - hips[0] * (1 - UP)), quaternions_of(to_start @ pelvis))


def _feasible(angles: Floats) -> Floats:
    return np.clip(rate_limited(angles, _FASTEST_RAD_S / FRAME_RATE), LOWEST_RAD, HIGHEST_RAD)


def _with_arms_clear(angles: Floats, hips: Floats, pelvis: Floats) -> Floats:
    """Swings the arms out from the shoulder wherever they would be inside the trunk or a thigh."""
    angles = angles.copy()
    outs = LIMB_MUSCLE[[ARM_L, ARM_R]] + OUT
    most = np.minimum(angles[:, outs] + _MOST_SPREAD_RAD, HIGHEST_RAD[outs])
    body = ("chest", "abdomen", "pelvis", "thigh_l", "thigh_r")
    for _ in range(_PASSES):
        placed = forward_kinematics(angles, hips, pelvis)
        depths = [overlap(*placed, regions_of(arm)[1:], body) for arm in (ARM_L, ARM_R)]
        if np.max(depths) < _CLOSE_ENOUGH_M:
            break
        spread = np.column_stack([upper_envelope(depth, 12) for depth in depths]) / (1.5 * anatomy.UPPER_ARM_M)
        angles[:, outs] = np.minimum(angles[:, outs] + spread, most)
    return angles
