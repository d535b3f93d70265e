"""Filters over time, which is the first axis."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lodur.motion.rotations import Floats

FRAME_RATE = 60
Mask = NDArray[np.bool_]


def smoothed(values: Floats, frames: float, keep_slope: bool = False) -> Floats:
    """A Gaussian blur. With `keep_slope`, what is moving at either end is not slowed there."""
    reach = math.ceil(3 * frames)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / frames) ** 2)
    padded = _extrapolated(values, reach) if keep_slope else _edge_padded(values, reach)
    return np.asarray(sliding_window_view(padded, len(weights), axis=0) @ (weights / weights.sum()))


def upper_envelope(values: Floats, frames: int) -> Floats:
    """A smooth curve that is nowhere below the values, and rises over about this many frames."""
    peaks = sliding_window_view(_edge_padded(values, frames), 2 * frames + 1).max(axis=1)
    return smoothed(peaks, frames / 3)


def sampled(values: Floats, at: Floats) -> Floats:
    """Values between frames, on a Catmull-Rom spline, so that a slow frame rate gives no jerks."""
    padded, index = _extrapolated(values, 2), at.astype(int)
    t = (at - index).reshape(-1, *[1] * (values.ndim - 1))
    a, b, c, d = (padded[index + step] for step in range(1, 5))
    return np.asarray(b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))))


def velocity(values: Floats) -> Floats:
    return np.asarray(np.gradient(values, axis=0) * FRAME_RATE) if len(values) > 1 else np.zeros_like(values)


def smoothstep(values: Floats, zero_at: float, one_at: float) -> Floats:
    share = np.clip((values - zero_at) / (one_at - zero_at), 0, 1)
    return share * share * (3 - 2 * share)


def spans(mask: Mask) -> list[slice]:
    """Each unbroken run of true frames."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]


def interpolated_gaps(values: Floats, known: Mask) -> Floats:
    """Straight lines across the frames that are not known. Zero if none is."""
    if not known.any():
        return np.zeros_like(values)
    return np.interp(np.arange(len(values)), np.flatnonzero(known), values[known])


def rate_limited(values: Floats, step: float) -> Floats:
    """No change from one frame to the next is over `step`. A jump is spread evenly to both sides."""
    slope = step * np.arange(len(values))[:, None]

    def below(curve: Floats) -> Floats:
        onward = np.minimum.accumulate(curve - slope) + slope
        return np.asarray(np.minimum.accumulate((onward + slope)[::-1])[::-1] - slope)

    return (below(values) - below(-values)) / 2


def _extrapolated(values: Floats, frames: int) -> Floats:
    return np.pad(values, [(frames, frames), *[(0, 0)] * (values.ndim - 1)], "reflect", reflect_type="odd")


def _edge_padded(values: Floats, frames: int) -> Floats:
    return values.take(np.arange(-frames, len(values) + frames), axis=0, mode="clip")
