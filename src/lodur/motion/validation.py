"""Refuses a motion that is not of a human body, which means that a joint is mapped wrongly or the file is at fault."""

import numpy as np

from lodur.core.model.anatomy import ARM_L, ARM_R, LEG_L, LEG_R, LIMB_ROOT, REGIONS, SHIN_M, THIGH_M
from lodur.motion.joint_mapping import NAME_THE_JOINTS
from lodur.motion.rotations import Floats, dot, length, unit, unrotated

Tracks = dict[str, Floats]  # by region

_LIMBS = [REGIONS[root : root + 3] for root in LIMB_ROOT[[LEG_L, LEG_R, ARM_L, ARM_R]]]
_BONES = [(limb[inner], limb[inner + 1]) for limb in _LIMBS for inner in (0, 1)]
# These limits are wide enough for a cartoon's proportions.
_MOST_BONE_RATIO = 2.8
_MOST_SIDE_RATIO = 1.5
_NARROWEST_M = {"thigh": ("hips", 0.05), "upper_arm": ("shoulders", 0.1)}
_SHORTEST_TRUNK_M = 0.15
_MOST_TRUNK_SWING_RAD = 0.7
_FASTEST_M_S = 25


def metres_per_unit(positions: Tracks, names: dict[str, str]) -> float:
    """The scale that gives the performer the rig's legs. `names` has the file's name for each region."""
    lengths = {bone: _usual_distance(positions, *bone) for bone in _BONES}
    for (inner, outer), size in lengths.items():
        if size <= max(0.02 * max(lengths.values()), 1e-9):
            raise _mapping_error(f"the bone from {names[inner]} to {names[outer]} has next to no length", inner)
    return 2 * (THIGH_M + SHIN_M) / sum(lengths[bone] for bone in _BONES[:4])


def check_proportions(positions: Tracks, rotation: Tracks, names: dict[str, str]) -> None:
    for bone, (what, narrowest) in _NARROWEST_M.items():
        left, right = f"{bone}_l", f"{bone}_r"
        if _usual_distance(positions, left, right) < narrowest:
            raise _mapping_error(f"the {what} have no width between {names[left]} and {names[right]}", left)
    for root, middle, end in _LIMBS:
        if _ratio(_usual_distance(positions, root, middle), _usual_distance(positions, middle, end)) > _MOST_BONE_RATIO:
            raise _mapping_error(
                f"{names[root]}, {names[middle]} and {names[end]} are not spaced as a limb's joints", root
            )
    for inner, outer in (bone for bone in _BONES if bone[0].endswith("_l")):
        others = inner[:-1] + "r", outer[:-1] + "r"
        if _ratio(_usual_distance(positions, inner, outer), _usual_distance(positions, *others)) > _MOST_SIDE_RATIO:
            raise _mapping_error(
                f"the bones from {names[inner]} and {names[others[0]]} differ too much in length", inner
            )
    if (
        np.median(
            length(positions["upper_arm_l"] + positions["upper_arm_r"] - positions["thigh_l"] - positions["thigh_r"])
        )
        < 2 * _SHORTEST_TRUNK_M
    ):
        raise _mapping_error(f"there is no trunk between {names['thigh_l']} and {names['upper_arm_l']}", "upper_arm_l")
    for region, bone in (("pelvis", "thigh"), ("chest", "upper_arm")):
        line = unit(unrotated(rotation[region], positions[f"{bone}_l"] - positions[f"{bone}_r"]))
        if np.percentile(length(line - np.median(line, axis=0)), 90) > _MOST_TRUNK_SWING_RAD:
            raise _mapping_error(f"{names[region]} does not turn with the {_NARROWEST_M[bone][0]}", region)


def check_handedness(positions: Tracks, toes: Tracks, names: dict[str, str], trust_feet: bool) -> None:
    """Refuses exchanged legs, which would face backward, and exchanged arms, which would wring the back half round.

    `toes` are in the world, and zero if unknown.
    """
    left = unit(positions["thigh_l"] - positions["thigh_r"])
    forwardness = []
    for root, middle, end in _LIMBS[:2]:
        thigh, shin = unit(positions[middle] - positions[root]), unit(positions[end] - positions[middle])
        forwardness.append(dot(np.cross(thigh, shin) + 0.3 * np.cross(unit(toes[end]), shin), left))
    are_crossed = np.median(dot(left, unit(positions["upper_arm_l"] - positions["upper_arm_r"]))) < -0.3
    if np.mean(forwardness) < -0.15 and not trust_feet:
        raise ValueError(
            f"its knees and toes point backward, so the file is mirrored or {names['foot_l']} is the right foot. "
            f"{NAME_THE_JOINTS.format('foot_l')}, for both feet{'' if are_crossed else ' and both hands'}"
        )
    if are_crossed:
        raise ValueError(
            f"{names['upper_arm_l']} and {names['thigh_l']} are on opposite sides of the body, so the arms or the legs "
            f"have left and right exchanged. {NAME_THE_JOINTS.format('hand_l')}, for both hands or both feet"
        )


def check_speed(hips: Floats, frame_time_s: float) -> None:
    if len(hips) > 2 and (speed := np.median(length(np.diff(hips, axis=0))) / frame_time_s) > _FASTEST_M_S:
        raise ValueError(
            f"the body travels at {speed:.0f} m/s. Either the frame time is wrong, or the root's positions are not in "
            "the unit of the offsets"
        )


def _usual_distance(positions: Tracks, one: str, other: str) -> float:
    return float(np.median(length(positions[one] - positions[other])))


def _ratio(one: float, other: float) -> float:
    return max(one / other, other / one)


def _mapping_error(fault: str, region: str) -> ValueError:
    return ValueError(f"{fault}. {NAME_THE_JOINTS.format(region)}")
