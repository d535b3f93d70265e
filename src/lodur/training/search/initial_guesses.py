"""An authored initial guess for each motion. The search starts from it, and is penalised for deviating from it."""

import numpy as np

from lodur.core.model.anatomy import MIRROR_OF, MIRROR_SIGN, MUSCLE_COUNT, MUSCLES
from lodur.core.model.motions import COSINE, MOTION_LENGTH, RATE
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

# On elbows and knees. Each knee comes up to the side as the arm on that side hauls.
_CLIMB_ARM = {
    "shoulder_flex": (115, 45, -15),
    "shoulder_out": (32, 0, -18),
    "shoulder_twist": (15, 0, 0),
    "elbow": (85, -25, -25),
    "wrist_twist": (70, 0, 0),
}
_CLIMB_LEG = {
    "hip_flex": (65, -45, 10),
    "hip_out": (35, -5, 8),
    "hip_twist": (-20, 0, 0),
    "knee": (80, -45, 10),
    "ankle_flex": (0, -10, 0),
}
_CLIMB_BACK = {"chest_bend": (-10, 0, 0), "neck_bend": (-45, 0, 0)}
_CLIMB_SWAY = {"waist_lean": (0, -14, 0), "chest_lean": (0, -8, 0), "chest_twist": (0, 0, -22)}
# One knee cannot take turns. It is drawn up while the chest lies between the arms, and all three limbs then push.
_PRESS_UP = {
    "waist_bend": (-15, -5, 5),
    "chest_bend": (-12, -8, -28),
    "neck_bend": (-45, 0, 0),
    "shoulder_flex_l": (140, 25, 45),
    "shoulder_out_l": (75, -15, 0),
    "shoulder_twist_l": (-20, 0, -40),
    "elbow_l": (15, -50, 25),
    "wrist_twist_l": (70, 0, 0),
    "shoulder_flex_r": (55, -25, 40),
    "shoulder_out_r": (70, 50, 35),
    "shoulder_twist_r": (-20, 5, -35),
    "elbow_r": (20, -55, 45),
    "wrist_twist_r": (70, 0, 0),
    "hip_flex_r": (55, -30, 55),
    "hip_out_r": (40, 30, 20),
    "hip_twist_r": (-40, 30, -10),
    "knee_r": (40, -80, 55),
    "ankle_flex_r": (-30, 10, 10),
}
CLIMBS_IN_TURN = ("intact", "one_arm", "no_legs")  # the bodies whose left and right limbs alternate
CLIMB_HZ = 0.55
INNER_STROKE = 0.55  # in a turn, the share of their stroke that the limbs on the inside keep


def crawl_guess(body: str) -> Floats:
    limbs, sway = (_ARM | _WIDE_ARM, {}) if body == "no_legs" else (_ARM | _LEG, _SWAY)
    left = _motion({f"{name}_l": terms for name, terms in limbs.items()}, 0.0)
    return left + mirrored(left, half_a_cycle=True) + _motion(_BACK | sway, 0.6)


def climb_guess(body: str) -> Floats:
    """The straight climb, the left turn and the right turn."""
    if body == "no_legs":
        straight = np.append(crawl_guess(body)[:RATE], CLIMB_HZ)
    elif body in CLIMBS_IN_TURN:
        left = _motion({f"{name}_l": terms for name, terms in (_CLIMB_ARM | _CLIMB_LEG).items()}, 0.0)
        straight = left + mirrored(left, half_a_cycle=True) + _motion(_CLIMB_BACK | _CLIMB_SWAY, CLIMB_HZ)
    else:
        straight = _motion(_PRESS_UP, CLIMB_HZ)
    climbs = np.array([straight] * 3)
    for turn, side in zip(climbs[1:], ("_l", "_r"), strict=True):
        turn[COSINE:RATE] *= np.tile([INNER_STROKE if name.endswith(side) else 1.0 for name in MUSCLES], 2)
    return climbs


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
