"""Finds the frames in which a capture lost its performer, so that they are not taken for motion or for the floor.

Capture software fills such frames with zeros, or leaves the body somewhere else until it finds it again.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lodur.motion.filters import Mask, interpolated_gaps, spans
from lodur.motion.rotations import Floats, dot, length
from lodur.motion.validation import Tracks

LONGEST_DROPOUT_S = 0.25  # interpolating across a longer one would invent a step
_TELEPORT_M, _TELEPORT_M_S = 0.15, 8.0  # the pelvis moves farther than the sum of these in a frame
_LONGEST_TELEPORT_FRAMES = 3  # resampling spreads a teleport over a few
_POSE_SNAP_M, _POSE_SNAP_M_S = 0.1, 6.0  # likewise, for any joint
_MOST_TELEPORT_RISE_M = 0.2


class Teleport(NamedTuple):
    before: int  # the last frame in the old place
    after: int  # the first frame in the new one
    shift: Floats


class Timing(NamedTuple):
    """How the frames at hand lie in the file, which may have been thinned and trimmed."""

    frame_time_s: float
    first_row: int
    stride: int

    def number(self, frame: int) -> int:
        """The frame's number in the file, counted from 1."""
        return self.first_row + frame * self.stride + 1


def find_dropouts(positions: Tracks, is_unposed: Mask, timing: Timing) -> tuple[slice, Mask]:
    """The frames to keep, and which of those are lost. `is_unposed` marks the frames whose rotations are all zero."""
    lost = _blank_frames(positions, is_unposed, timing.frame_time_s) | _displaced_frames(
        positions["pelvis"], timing.frame_time_s
    )
    if lost.all():
        return slice(0, len(lost)), ~lost
    found = np.flatnonzero(~lost)
    kept = slice(int(found[0]), int(found[-1]) + 1)
    for span in spans(lost):
        seconds = (span.stop - span.start) * timing.frame_time_s
        if kept.start < span.start < kept.stop and seconds > LONGEST_DROPOUT_S + 1e-4:
            raise ValueError(
                f"the capture drops out from frame {timing.number(span.start)} to {timing.number(span.stop - 1)}, "
                f"which is {seconds:.2f} s. At most {LONGEST_DROPOUT_S} s can be filled in, so cut the file there"
            )
    return kept, lost[kept]


def filled_in(track: Floats, lost: Mask) -> Floats:
    """The track with its lost frames interpolated linearly."""
    if not lost.any():
        return track
    return np.asarray(np.apply_along_axis(interpolated_gaps, 0, track, ~lost))


def check_no_vertical_teleport(pelvis: Floats, up: Floats, timing: Timing) -> None:
    """Refuses a body that teleports up or down and stays there, since its two parts have no floor in common."""
    for before, after, shift in _teleports(pelvis, timing.frame_time_s):
        if abs(rise := float(shift @ up)) > _MOST_TELEPORT_RISE_M:
            raise ValueError(
                f"the body teleports {abs(rise):.2f} m {'up' if rise > 0 else 'down'} between frames "
                f"{timing.number(before)} and {timing.number(after)}, so it has no one floor. Cut the file there"
            )


def _blank_frames(positions: Tracks, is_unposed: Mask, frame_time_s: float) -> Mask:
    """Runs of the rest pose that the body snaps into or out of. A motion may also pass through that pose smoothly."""
    blank = np.zeros_like(is_unposed)
    for span in spans(is_unposed):
        edges = np.array([edge for edge in (span.start, span.stop) if 0 < edge < len(blank)], int)
        snap_m = max(length(track[edges] - track[edges - 1]).max(initial=0) for track in positions.values())
        blank[span] = snap_m > _POSE_SNAP_M + _POSE_SNAP_M_S * frame_time_s
    return blank


def _displaced_frames(pelvis: Floats, frame_time_s: float) -> Mask:
    """Frames between a teleport and a prompt one back, or between a teleport and a nearby end of the clip."""
    displaced = np.zeros(len(pelvis), bool)
    longest = int(LONGEST_DROPOUT_S / frame_time_s + 0.01)
    waiting = _teleports(pelvis, frame_time_s)[::-1]
    while waiting:
        out = waiting.pop()
        back = waiting[-1] if waiting else None
        if back and back.after - out.before - 1 <= longest and length(out.shift + back.shift) < length(out.shift):
            displaced[out.before + 1 : waiting.pop().after] = True
        elif len(pelvis) - out.before - 1 <= min(longest, out.before):
            displaced[out.before + 1 :] = True
        elif out.after <= min(longest, len(pelvis) - out.after):
            displaced[: out.after] = True
    return displaced


def _teleports(pelvis: Floats, frame_time_s: float) -> list[Teleport]:
    """Sudden moves of the pelvis. A long fall is as fast, but has frames before it or after it that go the same way."""
    steps = np.diff(pelvis, axis=0)
    teleports = []
    for span in spans(length(steps) > _TELEPORT_M + _TELEPORT_M_S * frame_time_s):
        reversals = span.start + 1 + np.flatnonzero(dot(steps[span][1:], steps[span][:-1]) < 0)
        for before, after in pairwise([span.start, *reversals, span.stop]):
            shift = pelvis[after] - pelvis[before]
            neighbours = steps[[step for step in (before - 1, after) if 0 <= step < len(steps)]]
            continues = (neighbours @ shift > 0.7 * (shift @ shift) / (after - before)).any()
            if after - before <= _LONGEST_TELEPORT_FRAMES and len(neighbours) and not continues:
                teleports.append(Teleport(int(before), int(after), shift))
    return teleports
