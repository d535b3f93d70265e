"""From a BVH file to a clip for the reference rig."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np

from lodur.core.model import anatomy
from lodur.core.model.anatomy import ARM_L, ARM_R, HIGHEST_RAD, LIMB_MUSCLE, LOWEST_RAD, OUT
from lodur.motion.arms import arm_angles
from lodur.motion.bvh import parse_bvh
from lodur.motion.clearance import overlap
from lodur.motion.clip import Clip
from lodur.motion.grounding import lifted_clear, on_the_floor
from lodur.motion.kinematics import posed
from lodur.motion.limbs import regions_of
from lodur.motion.performance import Performance, performance_of
from lodur.motion.placement import PLACED_REGIONS
from lodur.motion.rotations import UP, Floats, about, heading, quaternions_of, turned
from lodur.motion.signals import FRAME_RATE, envelope, rate_limited
from lodur.motion.stance import on_its_legs
from lodur.motion.trunk import spine_angles, trunk_frames
from lodur.motion.vertical import AXES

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
    if unknown := [region for region in joints or {} if region not in PLACED_REGIONS]:
        raise ValueError(f"No joint can be given for {unknown[0]!r}. Choose from: {', '.join(PLACED_REGIONS)}.")
    try:
        performance = performance_of(parse_bvh(Path(path)), up, joints or {})
    except ValueError as error:
        raise ValueError(f"{path}: {error}.") from error
    return _retargeted(performance)


def _retargeted(performance: Performance) -> Clip:
    pelvis, chest, head = trunk_frames(performance)
    spine, chest = spine_angles(pelvis, chest, head)
    upper_body = np.hstack([spine, *(arm_angles(performance, arm, chest) for arm in (ARM_L, ARM_R))])
    angles, hips = on_its_legs(performance, upper_body, pelvis)
    angles, hips = on_the_floor(_feasible(_with_arms_clear(angles, hips, pelvis)), hips, pelvis)
    angles = _feasible(angles)
    hips = lifted_clear(angles, hips, pelvis)
    to_start = about(UP, -heading(pelvis[0]))
    return Clip(angles, turned(to_start, hips - hips[0] * (1 - UP)), quaternions_of(to_start @ pelvis))


def _feasible(angles: Floats) -> Floats:
    return np.clip(rate_limited(angles, _FASTEST_RAD_S / FRAME_RATE), LOWEST_RAD, HIGHEST_RAD)


def _with_arms_clear(angles: Floats, hips: Floats, pelvis: Floats) -> Floats:
    """The arms swing out from the shoulder wherever they would be inside the trunk or a thigh."""
    angles = angles.copy()
    outs = LIMB_MUSCLE[[ARM_L, ARM_R]] + OUT
    most = np.minimum(angles[:, outs] + _MOST_SPREAD_RAD, HIGHEST_RAD[outs])
    body = ("chest", "abdomen", "pelvis", "thigh_l", "thigh_r")
    for _ in range(_PASSES):
        placed = posed(angles, hips, pelvis)
        depths = [overlap(*placed, regions_of(arm)[1:], body) for arm in (ARM_L, ARM_R)]
        if np.max(depths) < _CLOSE_ENOUGH_M:
            break
        spread = np.column_stack([envelope(depth, 12) for depth in depths]) / (1.5 * anatomy.UPPER_ARM_M)
        angles[:, outs] = np.minimum(angles[:, outs] + spread, most)
    return angles
