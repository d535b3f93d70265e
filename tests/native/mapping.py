"""Figures and poses on which the native mapper is compared with Python's."""

import numpy as np
from avatars.figures import figure, saved, turn

import lodur
from lodur.body import Rig
from lodur.motion import PuppetPose, limb_pose, read_avatar

CHILD = Rig(1.2, 25)
TOPS = ("upper_arm_l", "upper_arm_r", "thigh_l", "thigh_r")
SHAPES = {
    "plain": {},
    "fussy": {"extras": True, "rolled": True, "unit": 0.01, "arms_down": 40, "legs": 0.9},
    "z-up": {"rolled": True, "axes": turn((1, 0, 0), 90), "legs": 1.1},
    "flipped": {"armature": {"scale": [-1, 1, -1]}},
}


def avatar_named(name, folder):
    return read_avatar(saved(figure(**SHAPES[name]), folder, f"{name}.gltf"))


def cases():
    """Each is the mask of lost limbs, a loose limb or -1, the top body's state with every angle, and Python's pose."""
    random = np.random.default_rng(1)
    lows, highs = np.transpose([each.range_rad for each in CHILD.joints])
    for without, limb in [(0, -1)] * 4 + [(0b0110, -1), (0b1001, -1), *((0, limb) for limb in range(4))]:
        rotation = np.array([1, 0, 0, 0]) + random.normal(0, 0.4, 4)
        angles = lows + (highs - lows) * random.uniform(0.3, 0.6, len(lows))
        state = np.concatenate([random.uniform(0, 2, 3), rotation / np.linalg.norm(rotation), angles])
        if limb >= 0:
            top = lodur.REGIONS.index(TOPS[limb])
            hinges = [each.region in lodur.REGIONS[top + 1 : top + 3] for each in CHILD.joints]
            pose = limb_pose(lodur.LIMBS[limb], [*state[:7], *angles[hinges]], CHILD.height)
        else:
            pose = PuppetPose(angles, state[:3], state[3:7])
            pose.height, pose.missing = CHILD.height, np.zeros(len(lodur.REGIONS), np.int64)
            for lost, top in enumerate(map(lodur.REGIONS.index, TOPS)):
                pose.missing[top : top + 3] = without >> lost & 1
        yield without, limb, state, pose
