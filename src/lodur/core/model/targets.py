"""All that behaviour asks of a body."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SUPPORTS = ("none", "feet")
NO_SUPPORT, FEET_SUPPORT = range(len(SUPPORTS))
# The upright policy has an expert for each gait. The first has whatever weight the others leave.
GAITS = ("walk", "climb", "run", "clip", "lift")
WALKING, CLIMBING, RUNNING, FOLLOWING, LIFTING = range(len(GAITS))
# For callers of `Body.follow`, who have only strengths, the ankles' roll is no stronger than this with no support.
SLACK_ANKLE = 0.1


class Targets(NamedTuple):
    """What behaviour asks of each body, as live, read-only arrays with a row for each slot."""

    angles: NDArray[np.float64]
    """(capacity, muscles), in radians from the rest pose."""
    strengths: NDArray[np.float64]
    """(capacity, muscles): 0 slack .. 1 the human limit."""
    support: NDArray[np.int64]
    """(capacity,): 1 if the body should keep or regain its feet, and 0 if it should lie as it falls."""
    pelvis_velocity: NDArray[np.float64]
    """(capacity, 3): ahead and to the left in m/s, and the turn to the left in rad/s."""
    has_pelvis_velocity: NDArray[np.int64]
    """(capacity,): 0 while an animation that has no root motion gives the pose."""
    pelvis_height: NDArray[np.float64]
    """(capacity,): in metres over the ground, while the feet support it."""
    foot_goals: NDArray[np.float64]
    """(capacity, 2, 3): where the left and the right foot should land, in the world."""
    foot_goal_weights: NDArray[np.float64]
    """(capacity, 2): 0 leaves a foot to the body. No shipped behaviour places a foot."""
    grips: NDArray[np.float64]
    """(capacity, 2): how hard the left and the right hand grip, 0..1, as a share of what it can bear."""
    ground_profile: NDArray[np.float64]
    """(capacity, n): the ground along the feet's way, over the ground that the angles assume. 0 where it is level."""
    ground_velocity: NDArray[np.float64]
    """(capacity, 4): the velocity of what it stands on, and that thing's turn. The other targets are relative to it."""
    gait_weights: NDArray[np.float64]
    """(capacity, 4): how far it climbs, runs or dodges, follows a clip's root, and stoops or hauls. All 0 is a walk."""
    pelvis_tilt: NDArray[np.float64]
    """(capacity, 2): x and y of the world's up in the pelvis's frame. It is 0 but in a stoop or an animation."""
    grip_newtons: NDArray[np.float64]
    """(capacity, 2): the force that each hand can bear now, while it has something to grip."""


# The field of a character's record behind each.
TARGET_FIELDS = {
    "angles": "target_rad",
    "strengths": "strength",
    "support": "support",
    "pelvis_velocity": "target_velocity_heading",
    "has_pelvis_velocity": "has_target_velocity",
    "pelvis_height": "target_height_m",
    "foot_goals": "foot_goal_world",
    "foot_goal_weights": "foot_goal_weight",
    "grips": "grip",
    "ground_profile": "ground_profile",
    "ground_velocity": "ground_velocity_world",
    "gait_weights": "gait_weights",
    "pelvis_tilt": "target_tilt",
    "grip_newtons": "grip_limit_n",
}
