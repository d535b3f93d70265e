"""An authored initial guess for each motion. The search starts from it, and is penalised for deviating from it."""

import numpy as np

from lodur.core.model.anatomy import MIRROR_OF, MIRROR_SIGN, MUSCLE_COUNT, MUSCLES
from lodur.core.model.motions import MOTION_LENGTH, RATE
from lodur.training.search.trial import Floats

# Degrees: mean, cosine, sine. At phase 0 the left arm is stretched ahead; it then hauls, and swings forward again.
_ARM = {
    "shoulder_flex": (118, 38, 0),
    "shoulder_out": (30, 0, -16),
    "shoulder_twist": (15, 0, 0),
    "elbow": (78, -38, 0),
    "wrist_twist": (70, 0, 0),
    "wrist_flex": (0, 0, 0),
}
# With no legs to steady it, a trunk tips over unless the elbows are planted wide.
_WIDE_ARM = {"shoulder_flex": (120, 35, 0), "shoulder_out": (50, -8, -14), "shoulder_twist": (25, 0, 0)}
# The left knee is drawn up to the side while the left arm is back, and shoves as that arm reaches.
_LEG = {
    "hip_flex": (25, -28, 0),
    "hip_out": (28, -16, 0),
    "hip_twist": (-38, 0, 0),
    "knee": (48, -42, 0),
    "ankle_flex": (-10, 0, 0),
}
_BACK = {"waist_bend": (-12, 0, 0), "chest_bend": (-10, 0, 0), "neck_bend": (-38, 0, 0)}
_SWAY = {"waist_lean": (0, -12, 0), "chest_lean": (0, -8, 0), "chest_twist": (0, 0, -14)}

# From its back onto its left side and over: the right arm and leg swing across, and the left arm gets out of the way.
_ROLL_LEFT = {
    "chest_twist": (25, 0, 20),
    "neck_twist": (35, 0, 15),
    "shoulder_flex_l": (150, -20, 0),
    "shoulder_out_l": (10, 0, 0),
    "elbow_l": (25, 0, 0),
    "shoulder_flex_r": (75, -55, 20),
    "shoulder_out_r": (5, 25, -20),
    "elbow_r": (35, 0, 0),
    "hip_flex_r": (35, 0, 30),
    "hip_out_r": (-12, 0, -10),
    "knee_r": (50, 10, 20),
    "hip_flex_l": (0, 0, 0),
    "knee_l": (10, 0, 0),
    "ankle_flex_l": (-35, 0, 0),
    "ankle_flex_r": (-35, 0, 0),
}


def crawl_guess(body: str) -> Floats:
    limbs, sway = (_ARM | _WIDE_ARM, {}) if body == "no_legs" else (_ARM | _LEG, _SWAY)
    left = _motion({f"{name}_l": terms for name, terms in limbs.items()}, 0.0)
    return left + mirrored(left, half_a_cycle=True) + _motion(_BACK | sway, 0.6)


def roll_guess(to_the_left: bool) -> Floats:
    guess = _motion(_ROLL_LEFT, 0.35)
    return guess if to_the_left else mirrored(guess, half_a_cycle=False)


def mirrored(motion: Floats, half_a_cycle: bool) -> Floats:
    terms = motion[:RATE].reshape(3, MUSCLE_COUNT)[:, MIRROR_OF] * MIRROR_SIGN
    terms[1:] *= -1 if half_a_cycle else 1
    return np.append(terms, motion[RATE])


def _motion(degrees: dict[str, tuple[int, int, int]], rate_hz: float) -> Floats:
    motion = np.zeros(MOTION_LENGTH)
    for muscle, terms in degrees.items():
        motion[MUSCLES.index(muscle) : RATE : MUSCLE_COUNT] = np.radians(terms)
    motion[RATE] = rate_hz
    return motion
