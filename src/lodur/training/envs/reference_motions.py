"""Motion clips as one table that a kernel can play, each as it is and mirrored."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodur.core.model.anatomy import LEG_L, LIMB_MUSCLE, MIRROR_OF, MIRROR_SIGN, MUSCLE_COUNT
from lodur.core.model.clock import STEP_S
from lodur.motion import Clip
from lodur.training.envs.dances import dance

NO_MATCH = -1
DANCES, DANCE_SHARE = 64, 0.22
FASTEST_REVERSED = 2.0  # in m/s; a faster clip would be a backward sprint
WORST_MATCH, LEAST_MATCHED_FRAMES = 0.6, 25

FRAME = np.dtype(
    (
        np.record,
        [
            ("angles", "f8", (MUSCLE_COUNT,)),
            ("tilt", "f8", (4,)),  # the pelvis's quaternion, less its heading
            ("height_m", "f8"),
            ("pace", "f8", (3,)),  # ahead, left and turning
            ("frames_left", "i8"),
            ("match", "i8"),  # a frame elsewhere that is so alike that play can jump to it, or NO_MATCH
            ("share_before", "f8"),  # the cumulative probability of sampling an earlier frame
        ],
    )
)


def reference_table(clips: Sequence[Clip]) -> NDArray[Any]:
    tables = [table for clip in clips for table in _with_mirror_image(clip)]
    # Every clip gets an equal share, or a long idle would crowd out the short walks.
    return _joined(tables, np.ones(len(tables)))


def augmented_table(clips: Sequence[Clip]) -> NDArray[Any]:
    """The clips, the slower of them also played backward, and made-up dances. Fast clips get a larger share."""
    tables = [table for clip in clips for table in _with_mirror_image(clip)]
    backward = [Clip(clip.angles[::-1], clip.root_position[::-1], clip.root_rotation[::-1]) for clip in clips]
    reversals = [table for clip in backward for table in _with_mirror_image(clip) if _speed(table) < FASTEST_REVERSED]
    shares = [(0.7 + _speed(table)) * len(table) ** 0.5 for table in tables]
    shares += [0.3 * (0.7 + _speed(table)) * len(table) ** 0.5 for table in reversals]
    dances = [_with_mirror_image(dance(seed))[0] for seed in range(DANCES)]  # the networks are symmetric anyway
    shares += [(sum(shares) or 1.0) * DANCE_SHARE / (1.0 - DANCE_SHARE) / DANCES] * DANCES
    frames = _joined([*tables, *reversals, *dances], np.array(shares))
    _find_matches(frames[: sum(map(len, tables + reversals))])
    return frames


def _speed(table: NDArray[Any]) -> float:
    return float(np.percentile(np.hypot(*table["pace"][:, :2].T), 90))


def _joined(tables: list[NDArray[Any]], weights: NDArray[Any]) -> NDArray[Any]:
    if not tables:
        return np.zeros(0, FRAME)
    lengths = [len(table) for table in tables]
    shares = np.repeat(weights / weights.sum() / lengths, lengths)
    frames = np.concatenate(tables, dtype=FRAME)
    frames["share_before"], frames["match"] = shares.cumsum() - shares, NO_MATCH
    return frames


def _find_matches(frames: NDArray[Any]) -> None:
    """Motion matching, which chains short clips into long episodes."""
    legs, places = frames["angles"][:, LIMB_MUSCLE[LEG_L] :], np.arange(len(frames))
    later = legs[places + np.minimum(frames["frames_left"], 3)]
    features = np.c_[0.7 * legs, 0.7 * later, frames["pace"] * (0.5, 0.5, 0.1), 2.0 * frames["tilt"]].astype(np.float32)
    options = np.flatnonzero(frames["frames_left"] > LEAST_MATCHED_FRAMES)[::2]
    squares = np.square(features).sum(axis=1)
    for rows in np.array_split(places, len(frames) // 1000 + 1) if len(options) else ():
        distances = squares[rows, None] + squares[options] - 2.0 * features[rows] @ features[options].T
        distances[np.abs(rows[:, None] - options) < LEAST_MATCHED_FRAMES] = np.inf
        frames["match"][rows] = np.where(distances.min(axis=1) < WORST_MATCH**2, options[distances.argmin(1)], NO_MATCH)


def _with_mirror_image(clip: Clip) -> tuple[NDArray[Any], NDArray[Any]]:
    w, x, y, z = clip.root_rotation.T
    yaw = np.unwrap(np.arctan2(2 * (w * z - x * y), 1 - 2 * (x * x + z * z)))
    cosine, sine = np.cos(yaw / 2), np.sin(yaw / 2)
    east, north = np.gradient(clip.root_position[:, :2], STEP_S, axis=0).T
    ahead, left = east * np.cos(yaw) + north * np.sin(yaw), north * np.cos(yaw) - east * np.sin(yaw)

    frames = np.zeros(len(yaw), FRAME)
    frames["angles"], frames["height_m"] = clip.angles, clip.root_position[:, 2]
    frames["tilt"] = np.c_[cosine * w + sine * z, cosine * x + sine * y, cosine * y - sine * x, cosine * z - sine * w]
    frames["pace"] = np.c_[ahead, left, np.gradient(yaw, STEP_S)]
    frames["frames_left"] = np.arange(len(yaw))[::-1]
    mirrored = frames.copy()
    mirrored["angles"] = clip.angles[:, MIRROR_OF] * MIRROR_SIGN
    mirrored["tilt"] *= (1, -1, 1, -1)
    mirrored["pace"] *= (1, -1, -1)
    return frames, mirrored
