"""`lodur track`, on clips that the tests write."""

import json

import numpy as np
import pytest
from motion.mannequin import clip_of, pitched, stroll
from motion.writer import NAMINGS, bvh_text

from lodur.motion import read_bvh
from lodur_harness.cli import main
from lodur_harness.scenarios.locomotion.tracking import Tracking

LEEWAY = 1.25  # over the error that docs/guides/animation.md gives


class TrackingAngles(Tracking):
    """Plays the clip without its root motion."""

    def pose_at(self, seconds):
        return super().pose_at(seconds).angles


@pytest.fixture
def track(tmp_path, capfd):
    """Gives the measures, or the message of a refusal."""

    def track(text, *options):
        (tmp_path / "clip.bvh").write_text(text)
        status = main(["track", str(tmp_path / "clip.bvh"), "--json", *options])
        printed = capfd.readouterr()
        assert status in (0, 2)
        return printed.err if status else json.loads(printed.out)["measures"]

    return track


@pytest.mark.parametrize(
    ("cycle_s", "published_m", "with_root_m", "conventions"),
    [
        (1.1, 0.030, 0.037, {"rate": 120}),
        (1.25, 0.034, 0.048, {"naming": NAMINGS["unreal"], "axes": "z up", "facing": 2.0, "rate": 30}),
    ],
    ids=["brisk", "slow"],
)
def test_a_puppet_follows_a_walk_to_its_end_within_the_published_error(
    track, tmp_path, cycle_s, published_m, with_root_m, conventions
):
    walk = stroll(cycle_s)
    from_hips = walk.joint_positions() - walk.root_position[:, None]
    standing_still_m = np.linalg.norm(from_hips - from_hips.mean(axis=0), axis=2).mean()
    assert standing_still_m > LEEWAY * published_m

    found = track(bvh_text(walk, **conventions))
    assert found["followed_to_end"]
    assert found["followed_s"] == walk.seconds
    assert found["joint_error_m"] < LEEWAY * with_root_m
    assert found["end_error_m"] < 0.3 + 0.1 * found["clip_path_m"]
    assert found["clip_moved_m"] == pytest.approx(walk.root_position[-1, 0], rel=0.02)
    assert found["moved_m"] == pytest.approx(found["clip_moved_m"], rel=0.1)

    found = TrackingAngles(read_bvh(tmp_path / "clip.bvh")).play().measures()
    assert found["followed_to_end"]
    assert found["joint_error_m"] < LEEWAY * published_m
    assert found["moved_m"] == pytest.approx(found["clip_moved_m"], rel=0.25)


def test_a_clip_that_cannot_be_followed_is_reported_as_a_fall(track):
    on_its_heels = clip_of(121, (0, 0, 0.8), pitched(-35), shoulder_out=15, ankle_flex=-35)
    found = track(bvh_text(on_its_heels))
    assert not found["followed_to_end"]
    assert found["followed_s"] < 1.5


def test_the_options_that_a_refusal_names_settle_it(track):
    text = bvh_text(clip_of(10, (0, 0, 5), pitched(90), shoulder_out=15)).replace("LeftLeg", "Genou gauche")
    assert "--joint shin_l=NAME" in track(text)
    assert "REGION=NAME" in track(text, "--joint", "shin_l")
    knee = ("--joint", "shin_l=mixamorig:Genou gauche")
    assert "--up " in track(text, *knee)
    assert track(text, *knee, "--up", "z")["followed_to_end"]
