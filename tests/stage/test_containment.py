"""One puppet blows up, and the world does not."""

import mujoco
import numpy as np
import pytest
from playing import frames, play, stage_with

from lodur import GoTo
from lodur.mujoco import BlowUpError
from lodur_harness.scenarios import start

TERRAIN = """<asset><hfield name="hills" nrow="4" ncol="4" size="1 1 .1 .1"/>
<mesh name="rock" vertex="0 0 0 .3 0 0 0 .3 0 0 0 .3"/></asset>"""
THINGS = """<geom type="hfield" hfield="hills" pos="0 0 .001"/>
<body name="rock" pos="0 0 .5"><freejoint/><geom type="mesh" mesh="rock"/></body>
<body name="ball" pos="5 0 9"><freejoint/><geom size=".1"/></body>"""


@pytest.fixture(autouse=True)
def no_log_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # MuJoCo logs its warning to a file


@pytest.fixture(scope="module")
def busy():
    """Joe lies under a rock, Kit stands clear of him, and a ball is falling."""
    stage = stage_with(THINGS, TERRAIN, capacity=3)
    stage.spawn("joe", posture="prone")
    stage.spawn("kit", at=(3, 3, 0))
    play(stage, 0.6)
    return stage, stage.snapshot()


@pytest.fixture
def stage(busy):
    busy[0].restore(busy[1])
    return busy[0]


def bystanders(stage):
    return np.array([stage.body("kit", "head").xpos, stage.data.body("ball").xpos])


def spoil(stage, who, field, value):
    body = stage.model.body(stage.body(who, "forearm_l").id)
    index = stage.model.jnt_qposadr[body.jntadr[0]] if field == "qpos" else body.dofadr[0]
    getattr(stage.data, field)[index] = value


@pytest.mark.parametrize("is_after_the_tick", [False, True])
@pytest.mark.parametrize("value", [np.nan, -np.inf, 1e9, 1e200])
@pytest.mark.parametrize("field", ["qpos", "qvel", "qfrc_applied"])
def test_a_puppet_that_blows_up_is_stopped_and_the_rest_go_on_as_if_it_had_not(stage, field, value, is_after_the_tick):
    state, place = stage.snapshot(), stage.body("joe", "pelvis").xpos.copy()
    play(stage, 10 / 60)
    expected = bystanders(stage)
    stage.restore(state)

    if not is_after_the_tick:
        spoil(stage, "joe", field, value)
    stage.tick(1 / 60)
    if is_after_the_tick:
        spoil(stage, "joe", field, value)
    mujoco.mj_step(stage.model, stage.data, stage.substeps)
    play(stage, 9 / 60)

    assert [each.who for each in stage.blow_ups()] == ["joe"]
    assert stage.blow_ups() == []
    assert stage.body("joe", "pelvis").xpos == pytest.approx(place, abs=0.05)
    assert bystanders(stage) == pytest.approx(expected, abs=1e-4)
    assert stage.data.time == pytest.approx(stage.crowd.time)


def test_asking_straight_after_the_step_mends_the_world_before_it_is_drawn(stage, caplog):
    before = bystanders(stage)
    stage.body("joe", "head").xfrc_applied[0] = 1e15
    next(frames(stage, 1))
    (blow_up,) = stage.blow_ups()
    assert (str(blow_up), caplog.text) == ("The physics of joe blew up at 0.62 s.", "")
    assert bystanders(stage) == pytest.approx(before, abs=0.11)


def test_a_puppet_that_blows_up_in_every_frame_is_logged_once_and_holds_nothing_up(stage, caplog):
    for _ in range(20):
        stage.tick(1 / 60)
        spoil(stage, "kit", "qvel", np.nan)
        mujoco.mj_step(stage.model, stage.data, stage.substeps)
    assert len(stage.blow_ups()) == 20 and caplog.text.count("kit blew up") == 1
    assert stage.data.body("ball").xpos[2] == pytest.approx(9 - 9.81 * stage.crowd.time**2 / 2, abs=0.05)


def test_a_walker_that_blows_up_gets_its_bearings_and_a_snapshot_taken_then_repeats(stage):
    stage.crowd["kit"].want(GoTo((6, 3, 0)))
    play(stage, 1.0)
    stage.tick(1 / 60)
    spoil(stage, "kit", "qvel", np.nan)
    mujoco.mj_step(stage.model, stage.data, stage.substeps)
    assert [each.who for each in stage.blow_ups()] == ["kit"]

    state, ends = stage.snapshot(), []
    for _ in range(2):
        play(stage, 1.0)
        ends.append(stage.snapshot())
        assert stage.blow_ups() == [] and np.abs(stage.data.qvel).max() < 50
        stage.restore(state)
    assert ends[0] == ends[1]


def test_two_puppets_and_a_loose_limb_can_blow_up_at_once(stage):
    stage.crowd["kit"].sever("arm_r")
    stage.tick(0.0)
    for body in (stage.body("joe", "head"), stage.body("kit", "head"), stage.loose_limbs()[0]["hand_r"]):
        body.xfrc_applied[0] = np.nan
    play(stage, 0.1)
    assert [each.who for each in stage.blow_ups()] == ["joe", "kit", None]


def test_a_blow_up_that_stopping_the_puppet_does_not_cure_is_an_error():
    stage = stage_with()
    stage.spawn("joe")
    stage.model.opt.gravity[2] = np.nan
    with pytest.raises(BlowUpError, match="blew up"):
        play(stage, 0.1)


def test_a_scenario_fails_on_a_blow_up_that_a_game_would_play_through():
    run = start("poke", seed=1, settings={}, level=None)
    run.stage.body(next(iter(run.crowd)), "head").xfrc_applied[0] = 1e15
    with pytest.raises(BlowUpError, match="blew up"):
        run.step()


def test_a_corpse_that_is_settling_keeps_its_count_when_the_stage_grows():
    def asleep_at(capacity):
        stage = stage_with(capacity=capacity)
        stage.spawn("joe", posture="supine").shoot("head", 1.0)
        play(stage, 1.4)
        stage.spawn("kit", at=(3, 0, 0))
        tree = stage.model.body_treeid[stage.body("joe", "head").id]
        return next(time for time in frames(stage, 3) if stage.data.tree_asleep[tree] >= 0)

    assert asleep_at(None) == pytest.approx(asleep_at(2), abs=0.1)
