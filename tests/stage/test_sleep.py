"""A sleeping body goes on obeying its world."""

import mujoco
import pytest
from playing import frames, level_with, play, stage_with

from lodur.mujoco import Stage

DECK = '<geom name="deck" type="box" size="2 2 .1"/>'
SUPPORTS = {
    "mocap": f'<body name="deck" mocap="true" pos="0 0 -.1">{DECK}</body>',
    "fixed": f'<body name="deck" pos="0 0 -.1">{DECK}</body>',
    "lift": f'<body name="deck" pos="0 0 -.1" gravcomp="1"><joint name="deck" type="slide"/>{DECK}</body>',
    "trapdoor": (  # it is narrow, so that it swings clear of the floor
        '<body name="deck" pos="0 0 -.1"><joint name="deck" axis="-1 0 0" pos="0 -1.2 0"/>'
        '<geom type="box" size="2 1.2 .1"/></body>'
    ),
    "slab": '<body name="deck" pos="0 0 -1.5"><freejoint/><geom type="box" size="2 2 1.5" mass="500"/></body>',
}
MOTOR = '<actuator><position joint="deck" kp="1e7" kv="1e6"/></actuator>'


def asleep_on(support, rest=""):
    far = '<body mocap="true" pos="30 0 0"><geom size="1"/></body>'
    stage = Stage(level_with(support + far, rest, floor='<geom type="plane" pos="0 0 -3" size="0 0 1"/>'), capacity=2)
    joe = stage.spawn("joe", posture="supine")
    joe.shoot("head", 1.0)
    joe.sever("arm_l")
    play(stage, 5)
    assert abs(stage.data.qvel).max() < 0.05
    return stage


def turn_off_collisions(stage):
    stage.model.geom("deck").contype = stage.model.geom("deck").conaffinity = 0


def tilt(stage, quaternion):
    for frame in range(90):
        mujoco.mju_axisAngle2Quat(quaternion, [1, 0, 0], frame / 70)
        play(stage, 1 / 60)


def lower(stage):
    for frame in range(600):
        stage.data.ctrl[0] = -frame / 200
        play(stage, 1 / 60)


CHANGES = {
    "a lift drops": ("lift", lambda stage: stage.data.ctrl.put(0, -2.95)),
    "a lift goes down slowly": ("lift", lower),
    "a motor opens a trapdoor": ("trapdoor", lambda stage: stage.data.ctrl.put(0, 2)),
    "a free slab is put elsewhere": ("slab", lambda stage: stage.data.qpos.put(0, 10)),
    "a mocap body moves away": ("mocap", lambda stage: stage.data.mocap_pos.put(0, 8)),
    "a mocap body drops": ("mocap", lambda stage: stage.data.mocap_pos.put(2, -2.9)),
    "a mocap body stops colliding": ("mocap", turn_off_collisions),
    "a fixed body moves away": ("fixed", lambda stage: stage.model.body("deck").pos.put(1, 8)),
    "a mocap body tilts": ("mocap", lambda stage: tilt(stage, stage.data.mocap_quat[0])),
    "a fixed body tilts": ("fixed", lambda stage: tilt(stage, stage.model.body("deck").quat)),
    "a fixed geom stops colliding": ("fixed", turn_off_collisions),
    "a fixed geom shrinks": ("fixed", lambda stage: stage.model.geom("deck").size.fill(1e-3)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_corpse_and_its_limb_fall_when(change):
    support, make_change = CHANGES[change]
    stage = asleep_on(SUPPORTS[support], MOTOR * ("<joint" in SUPPORTS[support]))
    make_change(stage)
    play(stage, 2.5)
    assert stage.body("joe", "pelvis").xpos[2] < -2.5
    assert stage.loose_limbs()[0]["hand_l"].xpos[2] < -2.5


@pytest.mark.parametrize("frames_later", range(6))
def test_one_that_is_just_falling_asleep_falls_with_its_support(frames_later):
    stage = asleep_on(SUPPORTS["mocap"])  # a mocap body wakes what it touches, which then counts down again
    play(stage, frames_later / 60)
    stage.data.mocap_pos[0, 0] = 8
    play(stage, 2)
    assert max(stage.body("joe", "pelvis").xpos[2], stage.loose_limbs()[0]["hand_l"].xpos[2]) < -2.5


def test_a_change_of_gravity_reaches_it():
    stage = asleep_on(SUPPORTS["fixed"])
    stage.model.opt.gravity[2] = 5
    play(stage, 1)
    assert stage.body("joe", "pelvis").xpos[2] > 2
    assert stage.data.body("lodur/1/pelvis").xpos[2] == pytest.approx(0.93, abs=0.1)


def test_it_falls_when_what_it_hangs_by_is_cut():
    stage = asleep_on(
        SUPPORTS["fixed"], '<equality><connect body1="lodur/0/head" anchor="0 0 0" active="false"/></equality>'
    )
    stage.model.eq_data[0, 3:6], stage.data.eq_active[0] = stage.body("joe", "head").xpos, True
    turn_off_collisions(stage)
    stage.model.opt.viscosity = 30  # so that it stops swinging
    play(stage, 12)
    assert not stage.data.qvel[:38].any()
    stage.model.opt.viscosity, stage.data.eq_active[0] = 0, False
    play(stage, 2)
    assert stage.body("joe", "head").xpos[2] < -2


def test_what_moves_far_away_leaves_it_asleep():
    stage = asleep_on(SUPPORTS["fixed"])
    for _ in range(10):
        stage.data.mocap_pos[0, 1] += 0.1
        play(stage, 1 / 60)
        assert stage.data.ntree_awake == 0


def test_a_rewind_across_a_change_repeats_it_bit_for_bit():
    stage = asleep_on(SUPPORTS["mocap"])
    state, endings = stage.snapshot(), []
    for _ in range(2):
        play(stage, 0.1)
        stage.data.mocap_pos[0, 0] = 8
        play(stage, 1.2)
        endings.append(stage.snapshot())
        stage.restore(state)
    assert endings[0] == endings[1]


def test_a_corpse_falls_when_the_living_puppet_that_it_lies_on_is_removed():
    stage = stage_with()
    stage.spawn("joe", posture="supine", frozen=True)
    stage.spawn("kit", at=(0, 0, 0.3), posture="supine", facing=1.57).shoot("head", 1.0)
    play(stage, 8)
    assert stage.body("kit", "pelvis").xpos[2] > 0.2
    stage.crowd.remove("joe")
    play(stage, 1)
    assert stage.body("kit", "pelvis").xpos[2] < 0.13


def test_a_limb_that_starts_to_fall_slowly_does_not_sleep_in_the_air():
    stage = stage_with(rest='<option gravity="0 0 -.5"/>')
    stage.spawn("joe", at=(0, 0, 9), frozen=True).sever("arm_l")
    play(stage, 3)
    assert stage.loose_limbs()[0]["upper_arm_l"].xpos[2] < 9


@pytest.mark.parametrize("posture", ["prone", "supine"])
def test_a_corpse_and_what_it_held_never_sleep_inside_each_other(posture):
    """MuJoCo raises an error when a third body wakes one of two sleepers that overlap."""
    tin = '<body name="tin" pos="3 0 .1" sleep="allowed"><freejoint/><geom name="tin" type="box" size=".03 .03 .03"/>'
    stage = stage_with(f"{tin}</body>", '<option sleep_tolerance=".1"><flag sleep="enable"/></option>')
    joe = stage.spawn("joe", posture=posture)
    joe.kill()
    play(stage, 4)
    stage.attach(joe, "hand_r", "tin")
    geoms = [stage.model.geom("tin").id, stage.model.body_geomadr[stage.body(joe, "hand_r").id]]
    trees = stage.model.body_treeid[stage.model.geom_bodyid[geoms]]
    gaps_m = [
        mujoco.mj_geomDistance(stage.model, stage.data, *geoms, 1.0, None)
        for _ in frames(stage, 6)
        if (stage.data.tree_asleep[trees] == trees).all()  # each sleeps alone
    ]
    assert gaps_m
    assert min(gaps_m) >= 0
    assert stage.data.ntree_awake == 0
