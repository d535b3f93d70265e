"""Frames in which a capture lost its performer are filled in, cut off or refused, and never move the floor."""

import numpy as np
import pytest

from lodur.motion import Clip
from motion.mannequin import clip_of, walk
from motion.writer import bvh_text

ROOT, HEIGHT = slice(0, 3), 2  # the writer's first columns are the root's z, x and y, in centimetres


def blank(rows):
    rows[:] = 0


def at_the_origin(rows):
    rows[:, ROOT] = 0


def unposed(rows):
    rows[:, ROOT.stop :] = 0


def sunk(rows):
    rows[:, HEIGHT] -= 80


FAULTS = [blank, at_the_origin, unposed, sunk]


def spoilt(text, fault, *spans):
    head, _, motion = text.partition("Frame Time")
    frame_time, *lines = motion.splitlines()
    rows = np.array([line.split() for line in lines], float)
    for span in spans:
        fault(rows[span])
    return "\n".join([f"{head}Frame Time{frame_time}", *(" ".join(map(str, row)) for row in rows)])


def apart_m(clip, other):
    return np.linalg.norm(clip.joint_positions() - other.joint_positions(), axis=2)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(("rate", "frames"), [(30, 1), (30, 5), (120, 16)])
def test_a_short_dropout_is_filled_in(read, fault, rate, frames):
    text = bvh_text(walk(), rate=rate)
    apart = apart_m(read(spoilt(text, fault, slice(rate, rate + frames))), read(text))
    assert apart.max() < 0.06
    assert np.median(apart) < 0.005


@pytest.mark.parametrize("fault", [blank, sunk])
def test_a_capture_that_flickers_is_filled_in(read, fault):
    text = bvh_text(walk())
    assert apart_m(read(spoilt(text, fault, slice(50, 80, 2), slice(90, 94))), read(text)).max() < 0.03


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("span", [slice(0, 14), slice(-14, None)], ids=["start", "end"])
def test_a_dropout_at_an_end_is_cut_off(read, fault, span):
    clip = read(spoilt(bvh_text(walk()), fault, span))
    assert len(clip.angles) == len(walk().angles) - 14
    assert clip.root_position[:, 2] == pytest.approx(walk().root_position[0, 2], abs=0.05)


@pytest.mark.parametrize(
    ("fault", "span", "message"),
    [
        (blank, slice(50, 80), "drops out from frame 51 to 80, which is 0.50 s"),
        (unposed, slice(50, 80), "drops out from frame 51 to 80"),
        (at_the_origin, slice(50, 70), "teleports 0.8. m down between frames 50 and 51"),
        (sunk, slice(60, None), "teleports 0.80 m down between frames 60 and 61"),
    ],
)
def test_a_long_dropout_is_refused_with_its_frames(read, fault, span, message):
    with pytest.raises(ValueError, match=message):
        read(spoilt(bvh_text(walk()), fault, span))


def test_a_long_fall_is_no_teleport(read):
    time = np.arange(181) / 60
    height = 0.93 + np.maximum(20 - 4.9 * np.maximum(time - 0.5, 0) ** 2, 0)
    clip = read(bvh_text(clip_of(len(time), np.outer(height, (0, 0, 1)), shoulder_out=15), rate=30), up="y")
    assert clip.seconds == 3
    assert clip.root_position[0, 2] - clip.root_position[-1, 2] == pytest.approx(20, abs=0.1)


def test_two_takes_on_one_floor_are_read_whole(read):
    takes = Clip(*(np.vstack([rows, rows]) for rows in (walk().angles, walk().root_position, walk().root_rotation)))
    assert len(read(bvh_text(takes)).angles) == len(takes.angles)
