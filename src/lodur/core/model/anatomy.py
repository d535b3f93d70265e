"""The body plan: regions, limbs and muscles, and the bone lengths that pose maths needs.

In the rest pose the body stands with its arms down, and every region's frame has x forward,
y left and z up. A region's origin is the joint that hangs it on its parent.
"""

from math import radians
from typing import NamedTuple

import numpy as np

_ARM = ("upper_arm", "forearm", "hand")
_LEG = ("thigh", "shin", "foot")
REGIONS = (
    *("head", "chest", "abdomen", "pelvis"),
    *(f"{bone}_{side}" for limb in (_ARM, _LEG) for side in "lr" for bone in limb),
)
LIMBS = ("arm_l", "arm_r", "leg_l", "leg_r")
HANDS = ("hand_l", "hand_r")
REGION_COUNT = len(REGIONS)
NOWHERE = -1

HEAD, CHEST, ABDOMEN, PELVIS = range(4)
HAND_L, HAND_R, FOOT_L, FOOT_R = (REGIONS.index(name) for name in (*HANDS, "foot_l", "foot_r"))
FEET_MASK = (1 << FOOT_L) | (1 << FOOT_R)

# A part is what withdraws as one: the four limbs, then the head and the trunk.
ARM_L, ARM_R, LEG_L, LEG_R, HEAD_PART, TRUNK_PART = range(6)
PART_COUNT = 6
PART_OF = np.array([HEAD_PART, *[TRUNK_PART] * 3, *np.repeat(range(4), 3)])
IS_ARM = np.isin(range(PART_COUNT), (ARM_L, ARM_R))  # by part, like the next two
IS_LEG = np.isin(range(PART_COUNT), (LEG_L, LEG_R))
IS_LIMB = IS_ARM | IS_LEG
IS_ON_LIMB = IS_LIMB[PART_OF]  # by region
OPPOSITE_LEG = np.array([LEG_R, LEG_L])  # by arm
LIMB_ROOT = np.array([4, 7, 10, 13])  # the first of each limb's three regions
LIMB_SIDE = np.array([1.0, -1.0, 1.0, -1.0])  # the sign of y
PARENT = np.array([CHEST, ABDOMEN, PELVIS, NOWHERE, CHEST, 4, 5, CHEST, 7, 8, PELVIS, 10, 11, PELVIS, 13, 14])

# Lengths are those of a man of this height (de Leva 1996), and scale with height.
REFERENCE_HEIGHT_M = 1.741
REFERENCE_MASS_KG = 73.0
UPPER_ARM_M, FOREARM_M, THIGH_M, SHIN_M = 0.2817, 0.2689, 0.4222, 0.4403
ANKLE_HEIGHT_M = 0.06
PALM_M = 0.08  # from the wrist to the middle of the hand
HIP_HEIGHT_M = ANKLE_HEIGHT_M + SHIN_M + THIGH_M


def _both_sides(*left: tuple[float, float, float]) -> list[tuple[float, float, float]]:
    return [*left, *((x, -y, z) for x, y, z in left)]


JOINT_IN_PARENT = np.array(
    [
        *[(0, 0, 0.2321), (0, 0, 0.2055), (0, 0, 0.1377), (0, 0, HIP_HEIGHT_M)],
        *_both_sides((0, 0.195, 0.175), (0, 0, -UPPER_ARM_M), (0, 0, -FOREARM_M)),
        *_both_sides((0, 0.09, 0), (0, 0, -THIGH_M), (0, 0, -SHIN_M)),
    ]
)
CENTRE_IN_REGION = np.array(
    [
        *[(0.01, 0, 0.14), (0, 0, 0.11), (0, 0, 0.1), (0, 0, 0.04)],
        *_both_sides((0, 0, -UPPER_ARM_M / 2), (0, 0, -FOREARM_M / 2), (0, 0, -PALM_M)),
        *_both_sides((0, 0, -THIGH_M / 2), (0, 0, -SHIN_M / 2), (0.055, 0, -ANKLE_HEIGHT_M / 2)),
    ]
)
NERVE_PATH_M = np.array([0.15, 0.25, 0.35, 0.45, *[0.35, 0.6, 0.85] * 2, *[0.7, 1.1, 1.45] * 2])


class Muscle(NamedTuple):
    """One driven joint axis. Angles mean the same on the left and the right."""

    name: str
    region: str  # the region that it turns
    axis: tuple[int, int, int]
    range_rad: tuple[float, float]
    torque_nm: tuple[float, float]  # the most toward each end of the range, for a man of 73 kg


def _muscle(
    name: str, region: str, axis: tuple[int, int, int], degrees: tuple[int, int], torque_nm: tuple[int, int]
) -> Muscle:
    return Muscle(name, region, axis, (radians(degrees[0]), radians(degrees[1])), torque_nm)


def _on_side(muscle: Muscle, side: str) -> Muscle:
    x, y, z = muscle.axis
    axis = (x, y, z) if side == "l" else (-x, y, -z)
    return muscle._replace(name=f"{muscle.name}_{side}", region=f"{muscle.region}_{side}", axis=axis)


# Positive is forward (bend, flex), to the left (lean, twist), outward (out), or inward (limb twist).
_SPINE = (
    _muscle("waist_bend", "abdomen", (0, 1, 0), (-18, 45), (200, 200)),
    _muscle("waist_lean", "abdomen", (-1, 0, 0), (-20, 20), (150, 150)),
    _muscle("chest_bend", "chest", (0, 1, 0), (-15, 30), (200, 200)),
    _muscle("chest_lean", "chest", (-1, 0, 0), (-15, 15), (150, 150)),
    _muscle("chest_twist", "chest", (0, 0, 1), (-45, 45), (90, 90)),
    _muscle("neck_twist", "head", (0, 0, 1), (-70, 70), (13, 13)),
    _muscle("neck_bend", "head", (0, 1, 0), (-55, 60), (30, 30)),
    _muscle("neck_lean", "head", (-1, 0, 0), (-35, 35), (30, 30)),
)
_ARM_MUSCLES = (
    _muscle("shoulder_flex", "upper_arm", (0, -1, 0), (-60, 180), (80, 80)),
    _muscle("shoulder_out", "upper_arm", (1, 0, 0), (-35, 85), (70, 70)),
    _muscle("shoulder_twist", "upper_arm", (0, 0, -1), (-90, 85), (35, 45)),
    _muscle("elbow", "forearm", (0, -1, 0), (0, 150), (55, 70)),
    _muscle("wrist_twist", "hand", (0, 0, -1), (-80, 80), (10, 10)),
    _muscle("wrist_flex", "hand", (-1, 0, 0), (-70, 80), (10, 15)),
)
_LEG_MUSCLES = (
    _muscle("hip_flex", "thigh", (0, -1, 0), (-30, 120), (200, 140)),
    _muscle("hip_out", "thigh", (1, 0, 0), (-25, 45), (130, 130)),
    _muscle("hip_twist", "thigh", (0, 0, -1), (-45, 40), (60, 60)),
    _muscle("knee", "shin", (0, 1, 0), (0, 135), (200, 110)),
    _muscle("ankle_flex", "foot", (0, -1, 0), (-50, 20), (120, 45)),
    _muscle("ankle_roll", "foot", (-1, 0, 0), (-25, 35), (35, 35)),
)
MUSCLE_TABLE = (
    *_SPINE,
    *(_on_side(muscle, side) for limb in (_ARM_MUSCLES, _LEG_MUSCLES) for side in "lr" for muscle in limb),
)
MUSCLES = tuple(muscle.name for muscle in MUSCLE_TABLE)
MUSCLE_COUNT = len(MUSCLES)
MUSCLE_REGION = np.array([REGIONS.index(muscle.region) for muscle in MUSCLE_TABLE])
MUSCLE_PART = PART_OF[MUSCLE_REGION]
PARENTS_FIRST = (ABDOMEN, CHEST, HEAD, *range(PELVIS + 1, REGION_COUNT))  # every region but the root
MUSCLE_AXES = np.array([muscle.axis for muscle in MUSCLE_TABLE], float)
LOWEST_RAD = np.array([muscle.range_rad[0] for muscle in MUSCLE_TABLE])
HIGHEST_RAD = np.array([muscle.range_rad[1] for muscle in MUSCLE_TABLE])

WAIST_BEND, WAIST_LEAN, CHEST_BEND, CHEST_LEAN, CHEST_TWIST, NECK_TWIST, NECK_BEND, NECK_LEAN = range(8)
LIMB_MUSCLE = np.array([8, 14, 20, 26])  # the first of each limb's six muscles
MUSCLES_PER_LIMB = 6
FLEX, OUT, TWIST, HINGE = range(4)  # offsets within a limb; the wrist's or the ankle's two follow
ANKLE_FLEX, ANKLE_ROLL = 4, 5

# A pose is mirrored by reading muscle MIRROR_OF[m] and multiplying by MIRROR_SIGN[m].
MIRROR_OF = np.array([*range(8), *range(14, 20), *range(8, 14), *range(26, 32), *range(20, 26)])
MIRROR_SIGN = np.array([1.0 if muscle.axis[1] else -1.0 for muscle in _SPINE] + [1.0] * 24)
