"""A level's welds and connects that name a puppet."""

import mujoco
import numpy as np
import pytest
from playing import frames, play, stage_with

import lodur

GRIP = '<equality><weld body1="lodur/0/hand_r" body2="rifle" relpose="0 0 -.1 1 0 0 0"/></equality>'


def rifle(size=".02 .02 .1", at="0 2 .8", joint="<freejoint/>"):
    return f'<body name="rifle" pos="{at}" euler="0 0 40">{joint}<geom type="box" size="{size}" mass="1"/></body>'


def from_hand(stage):
    hand = stage.body("joe", "hand_r")
    return (stage.data.body("rifle").xpos - hand.xpos) @ hand.xmat.reshape(3, 3)


@pytest.mark.parametrize("size", [".02 .02 .1", ".4 .02 .03"])
def test_the_manual_s_rifle_does_not_hurt_the_hand_that_it_overlaps(size):
    stage = stage_with(rifle(size), GRIP)
    joe = stage.spawn("joe")
    play(stage, 3)
    assert not joe.wounds
    assert joe.behaviour == "stand"
    assert from_hand(stage) == pytest.approx((0, 0, -0.1), abs=0.01)


def test_healing_gives_back_the_arm_and_leaves_what_it_dropped():
    stage = stage_with(rifle(), GRIP)
    joe = stage.spawn("joe", frozen=True)
    joe.sever("arm_r")
    play(stage, 0.1)
    stage.data.qpos[:3], stage.data.qvel[:6] = (8, 0, 0.1), 0
    play(stage, 1)
    joe.heal()
    assert max(np.linalg.norm(stage.data.qvel[:3]) for _ in frames(stage, 1)) < 1
    assert joe.upright and not joe.wounds

    mujoco.mj_resetData(stage.model, stage.data)
    play(stage, 0.5)
    assert from_hand(stage) == pytest.approx((0, 0, -0.1), abs=0.01)


@pytest.mark.parametrize(
    "fixing",
    [
        '<weld body1="lodur/0/hand_r" body2="rifle"/>',
        '<weld body1="rifle" body2="lodur/0/hand_r" anchor="0 0 -.1"/>',
        '<connect body1="rifle" body2="lodur/0/hand_r" anchor="0 0 0"/>',
        '<connect body1="lodur/0/hand_r" body2="rifle" anchor="0 0 -.1"/>',
    ],
)
def test_an_attachment_with_no_relpose_holds_things_as_they_are_at_the_spawn(fixing):
    level = rifle(".02 .02 .02", at="3.25 2 .78"), f"<equality>{fixing}</equality>"
    first = stage_with(*level)
    first.spawn("joe", at=(3, 2, 0), facing=np.pi / 2)
    assert first.data.body("rifle").xpos == pytest.approx((3.25, 2, 0.78))
    assert np.abs(first.data.efc_pos[: first.data.ne]).max() < 1e-9

    stage = stage_with(*level)
    stage.restore(first.snapshot())
    stage.crowd["joe"].want(lodur.GoTo((3, 4, 0)))
    assert max(np.linalg.norm(from_hand(stage)) for _ in frames(stage, 3)) < 0.25
    assert stage.data.body("rifle").xpos[1] > 3.5


def test_a_spawn_far_from_a_fixed_thing_that_it_is_welded_to_is_refused():
    stage = stage_with(rifle(joint=""), GRIP)
    with pytest.raises(ValueError, match=r"welds 'lodur/0/hand_r' to 'rifle', and this spawn leaves them 5\.\d m"):
        stage.spawn("joe", at=(5, 0, 0))
    assert len(stage.crowd) == 0
    assert not stage.data.eq_active.any()
