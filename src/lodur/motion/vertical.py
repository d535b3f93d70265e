"""Works out which of a file's axes is up. BVH does not say, and a body that lies looks much like one that stands.

Each sign gives a vote from 0 to 1 for each of the six axes. None can be trusted alone: a floor need not be at zero, a
rest pose may lie along another axis, and a crawl is a climb with the axes exchanged.
"""

import numpy as np

from lodur.motion.rotations import Floats, length, unit
from lodur.motion.sense import Tracks
from lodur.motion.signals import Mask, ramp

AXES = dict(zip(("x", "y", "z", "-x", "-y", "-z"), np.vstack([np.eye(3), -np.eye(3)]), strict=True))

# From each joint to the floor when that part of a person rests on it, and the share of the weight that is near it.
_PARTS = {"head": (0.09, 0.08)} | {
    f"{bone}_{side}": part
    for bone, part in {
        "upper_arm": (0.07, 0.12),
        "forearm": (0.04, 0.03),
        "hand": (0.03, 0.01),
        "thigh": (0.1, 0.2),
        "shin": (0.05, 0.07),
        "foot": (0.06, 0.03),
    }.items()
    for side in "lr"
}
_FLESH_M, _WEIGHT_SHARE = np.array(list(_PARTS.values())).T
_FEET = [list(_PARTS).index(foot) for foot in ("foot_l", "foot_r")]
_WAYS = np.array(list(AXES.values()))
_USUAL = np.array([name in ("y", "z") for name in AXES])
_LEAST_LEAD = 1.4
_TOUCHING_M = 0.12
_STILL_M_S = 0.25
_SAMPLED_FRAMES = 2_000


def part_heights(at: Tracks, up: Floats) -> Floats:
    """(frames, parts): the height of the underside of each part of the performer."""
    return np.asarray(np.stack([at[region] @ up for region in _PARTS], axis=1) - _FLESH_M)


def up_axis(at: Tracks, toes: Tracks, rest: Tracks, origins: Floats, frame_time_s: float) -> Floats:
    """The axis that leads clearly. With none, the file is refused.

    `toes` point from the ankles, `rest` has every channel at zero, and `origins` are where the file's zero may be.
    """
    every = slice(None, None, 1 + len(at["head"]) // _SAMPLED_FRAMES)
    joints = np.stack([at[region] for region in _PARTS], axis=1)
    speeds = length(np.gradient(joints, frame_time_s, axis=0) if len(joints) > 1 else 0 * joints)[every]
    at, toes = ({region: track[every] for region, track in tracks.items()} for tracks in (at, toes))
    heights = np.stack([part_heights(at, way) for way in _WAYS], axis=2)
    floor, usually_lowest = np.percentile(heights.min(axis=1), (10, 75), axis=0)
    low = heights < floor + _TOUCHING_M

    zeros, hips = origins @ _WAYS.T, np.median(_between(at, "thigh") @ _WAYS.T, axis=0)
    floor_at_zero = ((floor > zeros - 0.1) & (usually_lowest < zeros + 0.15) & (hips > zeros + 0.05)).any(axis=0)

    # A head does not count as a support, since a walker's stays level too. A foot may slide, as in a walk on the spot.
    pace = speeds.mean(axis=1, keepdims=True)
    still = (speeds < _STILL_M_S + 0.2 * pace) & (np.array(list(_PARTS)) != "head")
    balanced = _balanced(joints[every], low & (still | np.isin(range(len(_PARTS)), _FEET))[..., None]).mean(axis=0)
    stepping = (ramp(pace, 0.1, 0.3) * _balanced(joints[every], low & still[..., None])).mean(axis=0)

    votes = 3.5 * floor_at_zero + 3 * stands_at_rest(rest) + 2 * _USUAL + 3 * balanced + np.minimum(2 * stepping, 1)
    votes += 1.5 * _upright(at) + 1.5 * _on_flat_feet(at, toes, low[:, _FEET])
    likely = [list(AXES)[index] for index in np.argsort(-votes) if votes[index] > votes.max() - _LEAST_LEAD]
    if len(likely) > 1:
        raise ValueError(
            f"it does not show whether {' or '.join(likely)} is up. Say which, as with up='{likely[0]}', or "
            f"--up {likely[0]} to lodur track"
        )
    return np.asarray(AXES[likely[0]])


def _balanced(joints: Floats, bearing: Mask) -> Floats:
    """(frames, axes): whether the centre of mass is about over the parts that bear on the floor."""
    to_centre = (np.average(joints, axis=1, weights=_WEIGHT_SHARE)[:, None] - joints) @ _WAYS.T
    overhang = np.where(bearing[..., None], to_centre[:, :, None], np.inf).min(axis=1)
    return ramp(np.where(_WAYS @ _WAYS.T == 0, overhang, -np.inf).max(axis=2), 0.4, 0.2)


def stands_at_rest(rest: Tracks) -> Mask:
    """A rest pose with its legs and its back at odds, as when every bone lies along x, gives no vote."""
    back, legs = _way(rest, "thigh", "upper_arm")[0], _way(rest, "foot", "thigh")[0]
    return np.asarray((_WAYS @ back > 0.9) & (_WAYS @ legs > 0.9))


def _upright(at: Tracks) -> Floats:
    pointing = unit(_way(at, "thigh", "upper_arm") + _way(at, "foot", "upper_arm"))
    return np.asarray(ramp(pointing @ _WAYS.T, np.cos(np.radians(55)), np.cos(np.radians(25))).mean(axis=0))


def _on_flat_feet(at: Tracks, toes: Tracks, low: Mask) -> Floats:
    """True of a crouch and of a seat on a chair too, and seldom of the slack feet of a body that lies."""
    toe = np.stack([unit(toes[f"foot_{side}"]) for side in "lr"], axis=1) @ _WAYS.T
    shin = np.stack([unit(at[f"shin_{side}"] - at[f"foot_{side}"]) for side in "lr"], axis=1) @ _WAYS.T
    flat = (low * ramp(toe, -0.8, -0.6) * ramp(toe, 0.4, 0.2) * ramp(shin, 0.4, 0.6)).max(axis=1)
    return np.asarray((flat * ramp(_way(at, "thigh", "upper_arm") @ _WAYS.T, -0.2, 0.2)).mean(axis=0))


def _way(at: Tracks, start: str, end: str) -> Floats:
    return unit(_between(at, end) - _between(at, start))


def _between(at: Tracks, bone: str) -> Floats:
    return (at[f"{bone}_l"] + at[f"{bone}_r"]) / 2
