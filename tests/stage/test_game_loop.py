"""What a game gets wrong in its loop, and its resets."""

import mujoco
import numpy as np
import pytest
from playing import of_kind, play, positions, stage_with

import lodur

LOOPS = {
    "sees no step": lambda stage: None,
    "stepped twice": lambda stage: [mujoco.mj_step(stage.model, stage.data, stage.substeps) for _ in range(2)],
    "one step for each tick": lambda stage: mujoco.mj_step(stage.model, stage.data),
    "steps where the ticks asked for": lambda stage: mujoco.mj_step(stage.model, stage.data, 7),
}


@pytest.mark.parametrize("fps", [30, 60, 144])
@pytest.mark.parametrize("words", LOOPS)
def test_wrong_stepping_is_named_once(words, fps, caplog):
    stage = stage_with()
    stage.spawn("joe")
    caplog.clear()
    for _ in range(fps):
        stage.tick(1 / fps)
        LOOPS[words](stage)
    (message,) = caplog.messages
    assert words in message
    assert "mj_step(stage.model, stage.data, stage.substeps)" in message


def test_a_game_with_its_own_carry_over_pauses_settling_and_rewinds_is_not_warned(caplog):
    stage = stage_with()
    stage.spawn("joe")
    caplog.clear()
    mujoco.mj_step(stage.model, stage.data, 200)
    state, owed_s = stage.snapshot(), 0.0
    for frame in range(300):
        stage.tick(dt := (0.0, 0.004, 0.021, 0.013)[frame % 4])
        steps, owed_s = divmod(owed_s + dt, 1 / 60)
        for _ in range(round(1 / 60 / stage.model.opt.timestep) * int(steps)):
            mujoco.mj_step(stage.model, stage.data)
        if frame % 70 == 0:
            stage.restore(state)
    assert caplog.messages == []


@pytest.mark.parametrize("keeps", ["model", "model and data", "nothing"])
def test_stepping_a_replaced_model_is_named_once(keeps, caplog):
    stage = stage_with(capacity=None)
    stage.spawn("joe")
    model, data = stage.model, stage.data
    play(stage, 0.1)
    stage.spawn("kit", at=(2, 0, 0))
    caplog.clear()
    for _ in range(60):
        stage.tick(1 / 60)
        mujoco.mj_step(
            model if "model" in keeps else stage.model, data if "data" in keeps else stage.data, stage.substeps
        )
    assert ["were replaced" in each for each in caplog.messages] == [True] * (keeps != "nothing")


BALL = '<body name="ball" pos="9 0 1"><freejoint/><geom size=".1"/></body>'
KEY = '<keyframe><key name="start" time="99" qpos="9 3 1 1 0 0 0"/></keyframe>'
RESETS = {
    "plain": mujoco.mj_resetData,
    "keyframe": lambda model, data: mujoco.mj_resetDataKeyframe(model, data, 0),
    "then a step": lambda model, data: (mujoco.mj_resetData(model, data), mujoco.mj_step(model, data, 3)),
}


@pytest.mark.parametrize("capacity", [3, None])
@pytest.mark.parametrize("reset", RESETS)
def test_after_a_reset_puppets_are_where_they_were_spawned_and_unhurt(reset, capacity, caplog):
    stage = stage_with(BALL, KEY, capacity)
    puppets = [
        stage.spawn("walker", at=(2, 3, 0), facing=1.0),
        stage.spawn("faller", at=(-3, 0, 0), height=1.3),
        stage.spawn("sleeper", at=(0, -3, 0), posture="prone"),
    ]
    spawned = [positions(stage, each) for each in puppets]
    puppets[0].want(lodur.GoTo((9, 9, 0)))
    stage.data.joint("lodur/1/root").qpos[2] += 60
    play(stage, 2.5)
    puppets[0].want(None)
    caplog.clear()

    RESETS[reset](stage.model, stage.data)
    stage.tick(0.0)
    assert stage.data.body("ball").xpos[1] == (3 if reset == "keyframe" else 0)
    for each, pose in zip(puppets, spawned, strict=True):
        assert positions(stage, each) == pytest.approx(pose, abs=1e-9)
    events = play(stage, 2)
    assert [each.upright for each in puppets] == [True, True, False]
    assert not any(each.wounds or each.pain for each in puppets)
    assert not of_kind(events, "startle") + of_kind(events, "withdrawal")
    for each, pose in zip(puppets, spawned, strict=True):
        assert positions(stage, each)[3] == pytest.approx(pose[3], abs=0.05)
    assert caplog.messages == []


def test_a_reset_keeps_wounds_and_objectives_clears_loose_limbs_and_is_remembered_by_a_snapshot():
    first = stage_with()
    joe = first.spawn("joe", at=(2, 0, 0), resolve=1.0, frozen=True)
    joe.sever("arm_l")
    joe.want(lodur.GoTo((3.5, 0, 0)))
    assert of_kind(play(first, 4), "arrived")
    stage = stage_with()
    stage.restore(first.snapshot())

    mujoco.mj_resetData(stage.model, stage.data)
    mujoco.mj_forward(stage.model, stage.data)
    assert stage.body("joe", "pelvis").xpos[0] == pytest.approx(2)
    assert of_kind(play(stage, 4), "arrived")
    assert stage.crowd["joe"].lost_limbs == ("arm_l",)
    assert stage.loose_limbs() == []


def test_setting_the_clock_back_is_no_reset():
    stage = stage_with()
    stage.spawn("joe").want(lodur.GoTo((5, 0, 0)))
    play(stage, 2)
    stage.data.time = 0
    play(stage, 0.1)
    assert stage.body("joe", "pelvis").xpos[0] > 1.5


@pytest.mark.parametrize("reset", ["plain", "keyframe"])
def test_what_the_game_writes_after_a_reset_stands(reset):
    stage = stage_with(BALL, KEY)
    joe = stage.spawn("joe", at=(2, 0, 0))
    spawned = positions(stage, joe)
    play(stage, 0.5)
    RESETS[reset](stage.model, stage.data)
    root = stage.data.joint("lodur/0/root")
    root.qpos[0], root.qvel[1] = -7, 0.1
    stage.tick(0.0)
    assert positions(stage, joe) == pytest.approx(spawned + np.array([-9, 0, 0]), abs=1e-9)
    assert root.qvel[1] == 0.1
    play(stage, 1)
    assert joe.upright and not joe.wounds


@pytest.mark.parametrize("capacity", [2, None])
def test_a_keyframe_that_the_game_saved_holds_the_puppet_as_it_was_then(capacity):
    stage = stage_with(BALL, KEY, capacity)
    joe = stage.spawn("joe")
    joe.want(lodur.GoTo((0, -2, 0)))
    play(stage, 4)
    mujoco.mj_setKeyframe(stage.model, stage.data, 0)
    saved = positions(stage, joe)
    joe.want(lodur.GoTo((0, -5, 0)))
    stage.spawn("kit", at=(-4, 0, 0))
    play(stage, 2)
    mujoco.mj_resetDataKeyframe(stage.model, stage.data, 0)
    stage.tick(0.0)
    assert positions(stage, joe) == pytest.approx(saved, abs=0.01)
    assert stage.body("kit", "pelvis").xpos[0] == pytest.approx(-4)


def test_no_loose_limb_is_listed_straight_after_a_reset():
    stage = stage_with()
    stage.spawn("joe").sever("arm_l")
    play(stage, 0.1)
    mujoco.mj_resetData(stage.model, stage.data)
    assert stage.loose_limbs() == []


def test_a_puppet_that_is_moved_after_a_reset_stays_there_if_the_game_steps_before_it_ticks():
    stage = stage_with()
    joe = stage.spawn("joe")
    stage.tick(1 / 60)
    mujoco.mj_resetData(stage.model, stage.data)
    stage.data.qpos[0] = -7
    mujoco.mj_step(stage.model, stage.data, stage.substeps)
    play(stage, 1)
    assert stage.body(joe, "pelvis").xpos[0] == pytest.approx(-7, abs=0.1)
    assert joe.upright
