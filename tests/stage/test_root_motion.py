"""`animate` with a whole pose, whose root the puppet follows."""

import mujoco
import numpy as np
import pytest
from motion.mannequin import stroll
from playing import stage_with

from lodur.motion import Pose


def followed(pose_at, seconds, fps=60, push_n=0.0, **build):
    """Returns where the pelvis went, from where it began."""
    stage = stage_with()
    joe = stage.spawn("joe", **build)
    pelvis = stage.body(joe, "pelvis")
    start = pelvis.xpos[:2].copy()
    while stage.crowd.time < seconds:
        joe.animate(pose_at(stage.crowd.time))
        stage.tick(1 / fps)
        stage.body(joe, "chest").xfrc_applied[1] = push_n * (1 < stage.crowd.time < 1.2)
        mujoco.mj_step(stage.model, stage.data, stage.substeps)
    assert joe.upright
    return pelvis.xpos[:2] - start


def looped(clip, cycle_s):
    return lambda time: clip.pose_at(time % cycle_s)


@pytest.mark.parametrize(("fps", "facing", "height"), [(60, 0.0, 1.741), (30, 2.0, 1.55), (144, -1.0, 1.95)])
def test_a_looping_walk_is_followed_from_where_the_puppet_stands(fps, facing, height):
    walk = stroll(1.1)
    wanted_m = walk.root_position[-1, 0] / walk.seconds * 8 * height / 1.741
    went = followed(looped(walk, 1.1), 8, fps, at=(3, -2, 0), facing=facing, height=height)
    assert went == pytest.approx(wanted_m * np.array([np.cos(facing), np.sin(facing)]), abs=0.1 * wanted_m)


def test_a_shoved_puppet_returns_to_the_clip_s_path():
    assert abs(followed(looped(stroll(1.1), 1.1), 8, push_n=200)[1]) < 0.25


@pytest.mark.parametrize(
    ("root", "complaint"),
    [(((np.nan, 0, 0), (1, 0, 0, 0)), "root_position"), (((0, 0, 0), (0, 0, 0, 0)), "root_rotation")],
)
def test_a_bad_root_is_refused_and_changes_nothing(root, complaint):
    stage = stage_with()
    joe = stage.spawn("joe")
    before = stage.crowd.snapshot()
    with pytest.raises(ValueError, match=complaint):
        joe.animate(Pose(np.zeros(32), *root))
    assert stage.crowd.snapshot() == before
