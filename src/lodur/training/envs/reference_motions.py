"""Motion clips as one table that a kernel can play, each as it is and mirrored."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodur.core.model.anatomy import MIRROR_OF, MIRROR_SIGN, MUSCLE_COUNT
from lodur.core.model.clock import STEP_S

FRAME = np.dtype(
    (
        np.record,
        [
            ("angles", "f8", (MUSCLE_COUNT,)),
            ("tilt", "f8", (4,)),  # the pelvis's quaternion, less its heading
            ("height_m", "f8"),
            ("pace", "f8", (3,)),  # ahead, left and turning
            ("frames_left", "i8"),
            ("share_before", "f8"),  # the cumulative probability of sampling an earlier frame
        ],
    )
)


def reference_table(clips: Sequence[Any]) -> NDArray[Any]:
    tables = [table for clip in clips for table in _with_mirror_image(clip)]
    if not tables:
        return np.zeros(0, FRAME)
    # Every clip gets an equal share, or a long idle would crowd out the short walks.
    shares = np.concatenate([np.full(len(table), 1 / len(table) / len(tables)) for table in tables])
    frames = np.concatenate(tables, dtype=FRAME)
    frames["share_before"] = shares.cumsum() - shares
    return frames


def _with_mirror_image(clip: Any) -> tuple[NDArray[Any], NDArray[Any]]:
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
