"""Works out which of a file's axes is up. BVH does not say, and a body that lies looks much like one that stands.

Each sign gives a vote from 0 to 1 for each of the six axes. None can be trusted alone: a floor need not be at zero, a
rest pose may lie along another axis, and a crawl is a climb with the axes exchanged.
"""

import numpy as np

from lodur.motion.filters import Mask, smoothstep
from lodur.motion.rotations import Floats, length, unit
from lodur.motion.validation import Tracks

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
_DIRECTIONS = np.array(list(AXES.values()))
_USUAL = np.array([name in ("y", "z") for name in AXES])
_LEAST_LEAD = 1.4
_TOUCHING_M = 0.12
_STILL_M_S = 0.25
_SAMPLED_FRAMES = 2_000


def part_heights(positions: Tracks, up: Floats) -> Floats:
    """(frames, parts): the height of the underside of each part of the performer."""
    return np.asarray(np.stack([positions[region] @ up for region in _PARTS], axis=1) - _FLESH_M)


def up_axis(positions: Tracks, toes: Tracks, rest: Tracks, origins: Floats, frame_time_s: float) -> Floats:
    """The axis with a clear lead in the votes. With none, the file is refused.

    `toes` point from the ankles, `rest` has every channel at zero, and `origins` are where the file's zero may be.
    """
    every = slice(None, None, 1 + len(positions["head"]) // _SAMPLED_FRAMES)
    joints = np.stack([positions[region] for region in _PARTS], axis=1)
    speeds = length(np.gradient(joints, frame_time_s, axis=0) if len(joints) > 1 else 0 * joints)[every]
    positions, toes = ({region: track[every] for region, track in tracks.items()} for tracks in (positions, toes))
    heights = np.stack([part_heights(positions, direction) for direction in _DIRECTIONS], axis=2)
    floor, usually_lowest = np.percentile(heights.min(axis=1), (10, 75), axis=0)
    low = heights < floor + _TOUCHING_M

    zeros, hips = origins @ _DIRECTIONS.T, np.median(_between(positions, "thigh") @ _DIRECTIONS.T, axis=0)
    floor_at_zero = ((floor > zeros - 0.1) & (usually_lowest < zeros + 0.15) & (hips > zeros + 0.05)).any(axis=0)

    # A head does not count as a support, since a walker's stays level too. A foot may slide, as in a walk on the spot.
    ground_speed = speeds.mean(axis=1, keepdims=True)
    still = (speeds < _STILL_M_S + 0.2 * ground_speed) & (np.array(list(_PARTS)) != "head")
    balanced = _balanced(joints[every], low & (still | np.isin(range(len(_PARTS)), _FEET))[..., None]).mean(axis=0)
    stepping = (smoothstep(ground_speed, 0.1, 0.3) * _balanced(joints[every], low & still[..., None])).mean(axis=0)

    votes = 3.5 * floor_at_zero + 3 * stands_at_rest(rest) + 2 * _USUAL + 3 * balanced + np.minimum(2 * stepping, 1)
    votes += 1.5 * _upright(positions) + 1.5 * _on_flat_feet(positions, toes, low[:, _FEET])
    likely = [list(AXES)[index] for index in np.argsort(-votes) if votes[index] > votes.max() - _LEAST_LEAD]
    if len(likely) > 1:
        raise ValueError(
            f"it does not show whether {' or '.join(likely)} is up. Say which, as with up='{likely[0]}', or "
            f"--up {likely[0]} to lodur track"
        )
    return np.asarray(AXES[likely[0]])


def _balanced(joints: Floats, bearing: Mask) -> Floats:
    """(frames, axes): whether the centre of mass is about over the parts that bear on the floor."""
    to_centre = (np.average(joints, axis=1, weights=_WEIGHT_SHARE)[:, None] - joints) @ _DIRECTIONS.T
    overhang = np.where(bearing[..., None], to_centre[:, :, None], np.inf).min(axis=1)
    return smoothstep(np.where(_DIRECTIONS @ _DIRECTIONS.T == 0, overhang, -np.inf).max(axis=2), 0.4, 0.2)


def stands_at_rest(rest: Tracks) -> Mask:
    """For each axis, whether the rest pose stands along it. With its legs and back at odds, it stands along none."""
    back, legs = _direction(rest, "thigh", "upper_arm")[0], _direction(rest, "foot", "thigh")[0]
    return np.asarray((_DIRECTIONS @ back > 0.9) & (_DIRECTIONS @ legs > 0.9))


def _upright(positions: Tracks) -> Floats:
    pointing = unit(_direction(positions, "thigh", "upper_arm") + _direction(positions, "foot", "upper_arm"))
    return np.asarray(smoothstep(pointing @ _DIRECTIONS.T, np.cos(np.radians(55)), np.cos(np.radians(25))).mean(axis=0))


def _on_flat_feet(positions: Tracks, toes: Tracks, low: Mask) -> Floats:
    """For each axis, the share of frames on a flat foot. A crouch or a seat counts, and lying seldom does."""
    toe = np.stack([unit(toes[f"foot_{side}"]) for side in "lr"], axis=1) @ _DIRECTIONS.T
    shin = (
        np.stack([unit(positions[f"shin_{side}"] - positions[f"foot_{side}"]) for side in "lr"], axis=1) @ _DIRECTIONS.T
    )
    flat = (low * smoothstep(toe, -0.8, -0.6) * smoothstep(toe, 0.4, 0.2) * smoothstep(shin, 0.4, 0.6)).max(axis=1)
    return np.asarray(
        (flat * smoothstep(_direction(positions, "thigh", "upper_arm") @ _DIRECTIONS.T, -0.2, 0.2)).mean(axis=0)
    )


def _direction(positions: Tracks, start: str, end: str) -> Floats:
    return unit(_between(positions, end) - _between(positions, start))


def _between(positions: Tracks, bone: str) -> Floats:
    return (positions[f"{bone}_l"] + positions[f"{bone}_r"]) / 2
