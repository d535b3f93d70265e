"""Which integrator and step a level gets, and that muscles and the level's own things are stable under it."""

import mujoco
import numpy as np
import pytest
from playing import frames, level_with, play, stage_with

import lodur
import lodur.host
from lodur.mujoco import TIMESTEP_S, Stage

EULER, IMPLICIT_FAST = mujoco.mjtIntegrator.mjINT_EULER, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
ROD = '<body pos="3 0 40"><freejoint name="thing"/><geom type="box" size=".4 .02 .04"/></body>'
BALL = '<body pos="3 0 .1"><freejoint name="thing"/><geom size=".1"/></body>'
DOOR = '<body pos="3 0 1"><joint name="door" damping="500"/><geom type="box" size=".4 .02 .9" mass="1"/></body>'
NEEDING_IMPLICIT = {
    "a motor": '<actuator><position joint="door" kp="1e5" kv="1e4"/></actuator>',
    "a damped tendon": '<tendon><fixed damping="1e4"><joint joint="door" coef="1"/></fixed></tendon>',
    "a fluid": '<option viscosity="0.1"/>',
    "explicit dampers": '<option><flag eulerdamp="disable"/></option>',
    "that step": f'<option timestep="{lodur.host.TIMESTEP_S}"/>',
    "its own choice": '<option integrator="implicitfast"/>',
}


@pytest.mark.parametrize("need", NEEDING_IMPLICIT)
def test_a_level_that_needs_an_implicit_integrator_gets_it_and_the_finer_step(need):
    stage = stage_with(DOOR, NEEDING_IMPLICIT[need])
    joe = stage.spawn("joe")
    stage.data.joint("door").qvel = 3
    play(stage, 1)
    assert (stage.model.opt.integrator, stage.model.opt.timestep) == (IMPLICIT_FAST, lodur.host.TIMESTEP_S)
    assert joe.upright and abs(stage.data.joint("door").qvel[0]) < 0.1


def test_any_other_takes_two_steps_a_frame_and_its_stiff_dampers_stay_stable():
    stage = stage_with(DOOR)
    stage.spawn("joe")
    stage.data.joint("door").qvel = 3
    play(stage, 1)
    assert (stage.model.opt.integrator, stage.model.opt.timestep, stage.substeps) == (EULER, TIMESTEP_S, 2)
    assert abs(stage.data.joint("door").qvel[0]) < 0.01


def test_a_tumbling_thing_gains_no_speed_and_euler_returns_once_it_has_stopped():
    stage = Stage(level_with(ROD))
    joe, spin = stage.spawn("joe"), (36, 36, 32)
    stage.data.joint("thing").qvel[3:] = spin
    play(stage, 1)
    stage.spawn("kit", at=(0, 2, 0))  # which recompiles
    play(stage, 1)
    assert np.linalg.norm(stage.data.joint("thing").qvel[3:]) < np.linalg.norm(spin)
    assert stage.model.opt.integrator == IMPLICIT_FAST and joe.upright
    stage.data.joint("thing").qvel[3:] = 0
    play(stage, 1 / 60)
    assert stage.model.opt.integrator == EULER


THIN_THINGS = {
    "knife": '<geom type="box" size=".12 .012 .003" mass=".1"/>',
    "pen": '<geom type="capsule" size=".005 .07" euler="0 90 0" mass=".02"/>',
    "book in a child body": '<body><geom type="box" size=".12 .08 .015" mass=".5"/></body>',
    "hammer": '<geom type="box" size=".15 .012 .012"/><body pos=".15 0 0"><geom type="box" size=".02 .05 .02"/></body>',
}


@pytest.mark.parametrize("thing", THIN_THINGS)
@pytest.mark.parametrize("is_mid_frame", [False, True])
def test_a_blast_gives_a_thin_thing_no_more_speed_than_it_should(thing, is_mid_frame):
    for x, y in np.random.default_rng(1).uniform(-1.5, 1.5, (6, 2)):
        stage = stage_with(f'<body pos="0 0 .03"><freejoint/>{THIN_THINGS[thing]}</body>')
        play(stage, 0.3)
        if is_mid_frame:
            stage.tick(1 / 60)
        stage.blast((x, y, 0.2))
        if is_mid_frame:
            mujoco.mj_step(stage.model, stage.data, stage.substeps)
        assert max(np.linalg.norm(stage.data.qvel[:3]) for _ in frames(stage, 3)) < 20


def test_an_integrator_that_the_game_chooses_during_a_spin_is_kept():
    stage = stage_with(ROD)
    stage.data.joint("thing").qvel[3:] = 20
    play(stage, 0.1)
    stage.model.opt.integrator, stage.data.joint("thing").qvel[3:] = mujoco.mjtIntegrator.mjINT_IMPLICIT, 0
    play(stage, 0.1)
    assert stage.model.opt.integrator == mujoco.mjtIntegrator.mjINT_IMPLICIT


def test_a_rolling_ball_is_no_tumbling_thing():
    stage = stage_with(BALL)
    stage.data.joint("thing").qvel[:] = 5, 0, 0, 0, 50, 0
    assert all(stage.model.opt.integrator == EULER for _ in frames(stage, 1))


def test_a_rewind_goes_on_bit_for_bit_across_a_change_of_integrator():
    stage = stage_with(ROD.replace("3 0 40", "3 0 1"))
    stage.spawn("joe").want(lodur.Move((0, 1)))
    stage.data.joint("thing").qvel[3:] = 20, 20, 18
    play(stage, 0.2)
    state = stage.snapshot()
    assert {stage.model.opt.integrator for _ in frames(stage, 3)} == {EULER, IMPLICIT_FAST}
    end = stage.snapshot()
    stage.restore(state)
    list(frames(stage, 3))
    assert stage.snapshot() == end


@pytest.mark.parametrize("fps", [10, 30, 60, 144])
@pytest.mark.parametrize(("height", "weight"), [(1.0, 16), (1.75, 75), (2.2, 140)])
def test_no_joint_chatters_once_a_flailing_puppet_has_come_to_rest(fps, height, weight):
    stage = stage_with(body=lodur.body.PdRagdoll(2))
    stage.spawn("joe", posture="supine", height=height, weight=weight, frozen=True)
    stage.data.qvel[6:38] = np.random.default_rng(1).uniform(-15, 15, 32)
    play(stage, 6, fps)
    assert np.median([abs(stage.data.qacc[:38]).max() for _ in frames(stage, 0.5, fps)]) < 50  # rad/s²; chatter is 500


def test_muscles_that_leave_their_limits_in_a_long_frame_seldom_chatter():
    stage, speeds = stage_with(), []
    stage.spawn("joe", posture="prone").want(lodur.GoTo((20, 0, 0), crawling=True))
    for _ in range(50):
        stage.tick(0.1)
        for _ in range(stage.substeps):
            mujoco.mj_step(stage.model, stage.data)
            speeds.append(stage.data.qvel[6:38].copy())
    changes = np.diff(speeds, axis=0)
    reverses = changes[1:] * changes[:-1] < -1
    assert (reverses[1:] & reverses[:-1]).any(axis=1).mean() < 0.2


def test_a_spin_that_the_step_cannot_follow_is_limited_but_not_in_a_level_with_a_finer_step():
    spins = []
    for rest in ("", NEEDING_IMPLICIT["that step"]):
        stage = stage_with(ROD, rest)
        stage.data.joint("thing").qvel[3] = 400
        play(stage, 1 / 60)
        spins.append(stage.data.joint("thing").qvel[3])
    assert spins == pytest.approx([30, 400], rel=0.02)


@pytest.mark.parametrize("is_tied", [False, True])
def test_a_ball_s_spin_is_limited_only_if_it_is_tied(is_tied):
    stage = stage_with(
        '<body name="ball" pos="0 0 2"><freejoint/><geom size=".11" mass=".4"/></body>',
        f'<equality><connect body1="ball" anchor="0 0 -.11" active="{str(is_tied).lower()}"/></equality>',
    )
    stage.data.qvel[3] = 160
    stage.tick(1 / 60)
    assert stage.data.qvel[3] == pytest.approx(30 if is_tied else 160)
