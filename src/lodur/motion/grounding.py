"""Keeps the whole rig out of the floor. Its limbs are longer, stouter or stiffer than a performer's."""

from itertools import product

import numpy as np

from lodur.core.model import anatomy
from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD, MUSCLE_REGION, MUSCLE_TABLE, REGIONS
from lodur.motion.feet import SOLE
from lodur.motion.filters import smoothed, smoothstep, upper_envelope
from lodur.motion.kinematics import forward_kinematics
from lodur.motion.rotations import UP, Floats, axis_rotations, rotated
from lodur.motion.self_collision import CAPSULES

_TOLERATED_M = 0.012  # a clip that never sinks this far is left as it is
_CLOSE_ENOUGH_M = 0.003
_RESTING_M = 0.1  # a part that is lower than this rests on the floor
_PASSES = 14
_MOST_STEP_RAD = 0.15
# How readily each muscle gives way, in square radians. Legs give only in their own plane, so that they do not cross.
_COMPLIANCE_BY_MUSCLE = {
    **{"waist_bend": 0.5, "chest_bend": 0.5, "neck_bend": 2.0, "neck_lean": 1.0},
    **{"shoulder_flex": 1.0, "shoulder_out": 1.0, "shoulder_twist": 0.3, "elbow": 2.0, "wrist_flex": 8.0},
    **{"hip_flex": 1.0, "knee": 1.0, "ankle_flex": 4.0},
}
_COMPLIANCE = np.array(
    [_COMPLIANCE_BY_MUSCLE.get(name.removesuffix("_l").removesuffix("_r"), 0.0) for name in anatomy.MUSCLES]
)
# And how readily the body rises, in square metres.
_RISE_ON_LEGS, _RISE_ON_ARMS = 0.01, 0.3
_BELOW_KNEES = [index for index, region in enumerate(REGIONS) if region.startswith(("shin", "foot"))]
_ARMS = range(anatomy.LIMB_ROOT[anatomy.ARM_L], anatomy.LIMB_ROOT[anatomy.LEG_L])
_TRUNK_AND_LIMBS = [range(4), *(range(root, root + 3) for root in anatomy.LIMB_ROOT)]


def _bone(region: int) -> str:
    return REGIONS[region].removesuffix("_l").removesuffix("_r")


def bounding_spheres(region: int) -> tuple[float, Floats]:
    """A radius, and the centres of spheres of which one is the region's lowest point in any pose."""
    match _bone(region):
        case "head":
            return 0.086, np.array([(0.01, 0, 0.113), (0.01, 0, 0.157)])
        case "hand":
            return 0.0, np.array(list(product((-0.038, 0.038), (-0.016, 0.016), (0.002, -0.162))))
        case "foot":
            return 0.0, np.vstack([SOLE, SOLE * (1 - UP)])
    radius, *ends = CAPSULES[_bone(region)]
    return radius, np.array(ends)


def resolve_floor_penetration(angles: Floats, hips: Floats, pelvis: Floats) -> tuple[Floats, Floats]:
    """The angles and the hips, changed as little as will bring each part that sinks up to the floor."""
    heights = _lowest_points(*forward_kinematics(angles, hips, pelvis))[..., 2]
    hover = np.percentile(heights.min(axis=1), 10)
    off_its_feet = np.percentile(np.delete(heights, _BELOW_KNEES, axis=1).min(axis=1), 10) < hover + _RESTING_M
    if off_its_feet and hover > _TOLERATED_M:
        hips, heights = hips - hover * UP, heights - hover
    if heights.min() > -_TOLERATED_M:
        return angles, hips
    # Legs or a trunk that rest on the floor should stay there, so the arms give way. In a handstand the body rises.
    resting = smoothstep(np.delete(heights, [anatomy.HEAD, *_ARMS], axis=1).min(axis=1), 3 * _RESTING_M, _RESTING_M)
    rise = _RISE_ON_ARMS + resting * (_RISE_ON_LEGS - _RISE_ON_ARMS)
    given_angles, given_hips = angles, hips
    for _ in range(_PASSES):
        origins, rotations = forward_kinematics(angles, hips, pelvis)
        points = _lowest_points(origins, rotations)
        if points[..., 2].min() > -_CLOSE_ENOUGH_M:
            break
        steps = [_step(angles, origins, rotations, points, part, rise) for part in _TRUNK_AND_LIMBS]
        turns, lifts = zip(*steps, strict=True)
        # The whole change is smoothed at each pass, since neighbouring frames may find different ways out.
        change = smoothed(angles + np.sum(turns, axis=0) - given_angles, 1.5)
        angles = np.clip(given_angles + change, LOWEST_RAD, HIGHEST_RAD)
        hips = given_hips + smoothed(hips + np.max(lifts, axis=0)[:, None] * UP - given_hips, 1.5)
    return angles, hips


def lifted_above_floor(angles: Floats, hips: Floats, pelvis: Floats) -> Floats:
    """The hips, raised wherever something is still under the floor."""
    depths = np.maximum(-_lowest_points(*forward_kinematics(angles, hips, pelvis))[..., 2].min(axis=1), 0)
    return hips + upper_envelope(depths, 6)[:, None] * UP if depths.max() > _TOLERATED_M else hips


def _lowest_points(origins: Floats, rotations: Floats) -> Floats:
    """(n, 16, 3): each region's lowest point."""
    points = np.empty_like(origins)
    for region in range(len(REGIONS)):
        radius, centres = bounding_spheres(region)
        lowest = centres[(rotations[:, region, 2] @ centres.T).argmin(axis=1)]
        points[:, region] = origins[:, region] + rotated(rotations[:, region], lowest) - radius * UP
    return points


def _step(
    angles: Floats, origins: Floats, rotations: Floats, points: Floats, part: range, rise: Floats
) -> tuple[Floats, Floats]:
    """The least turn of each muscle, and lift of the body, that brings the part's deepest point up to the floor."""
    deepest = part.start + points[:, part, 2].argmin(axis=1)
    point = points[np.arange(len(points)), deepest]
    slopes = np.zeros_like(angles)
    for region in part:
        if region == anatomy.PELVIS:
            continue
        # The trunk's regions are numbered from the head down, and a limb's from the trunk out.
        carries = deepest <= region if region < anatomy.PELVIS else deepest >= region
        frame = rotations[:, anatomy.PARENT[region]]
        for muscle in np.flatnonzero(region == MUSCLE_REGION):
            axis = np.array(MUSCLE_TABLE[muscle].axis)
            slopes[:, muscle] = carries * np.cross(frame @ axis, point - origins[:, region])[:, 2]
            frame = frame @ axis_rotations(axis, angles[:, muscle])
    slopes *= np.where(slopes > 0, angles < HIGHEST_RAD - 0.01, angles > LOWEST_RAD + 0.01)
    push = np.maximum(-point[:, 2], 0) / (slopes**2 @ _COMPLIANCE + rise)
    turns = push[:, None] * _COMPLIANCE * slopes
    share = _MOST_STEP_RAD / np.maximum(np.abs(turns).max(axis=1), _MOST_STEP_RAD)
    return share[:, None] * turns, share * push * rise
