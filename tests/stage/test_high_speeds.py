"""Landings, thin floors and fast spins."""

import mujoco
import numpy as np
import pytest
from playing import frames, level_with, play, positions, stage_with

from lodur import MUSCLES
from lodur.mujoco import Stage
from lodur_harness.scenarios import start

LANDING_S = 0.4  # from the first touch: the stage has reported the landing, and the body has not yet toppled


def stage_on(floor, assets="", capacity=1):
    return Stage(level_with(rest=f"<asset>{assets}</asset>", floor=floor), capacity=capacity)


def centre_velocities(stage, tops):
    """Of the centre of mass of each top body with all that hangs from it."""
    mujoco.mj_forward(stage.model, stage.data)
    mujoco.mj_subtreeVel(stage.model, stage.data)
    return stage.data.subtree_linvel[tops].copy()


def harm_of(metres, posture="supine", fps=60, floor='<geom type="plane" size="0 0 1"/>', after_s=1):
    stage = stage_on(floor)
    joe = stage.spawn("joe", at=(0, 0, metres), posture=posture)
    play(stage, (2 * metres / 9.81) ** 0.5 + after_s, fps)
    return sum(wound.bruise for wound in joe.wounds.values())


@pytest.mark.parametrize("posture", ["supine", "prone", "stand"])
@pytest.mark.parametrize("metres", [7, 20])
def test_landings_from_2_percent_apart_do_the_same_harm_within_a_quarter_at_any_frame_rate(metres, posture):
    heights = metres * np.array([1, 1.007, 1.013, 1.02])
    harms = np.array([[harm_of(each, posture, fps, after_s=LANDING_S) for each in heights] for fps in (30, 60, 144)])
    assert (harms.max(axis=1) < 1.25 * harms.min(axis=1)).all()
    assert harms.mean(axis=1).max() < 1.25 * harms.mean(axis=1).min()


def test_harm_grows_with_height_from_none_for_a_step_down():
    harms = [harm_of(metres, "stand") for metres in (0.4, 3, 6, 12, 24)]
    assert harms[0] == 0
    assert np.all(np.diff(harms) > 0.15)


def test_a_soft_floor_does_far_less_harm():
    assert harm_of(5, floor='<geom type="plane" size="0 0 1" priority="1" solref=".2 1"/>') < 0.2 * harm_of(5)


def test_a_crash_into_a_wall_hurts_and_names_the_wall():
    stage = stage_with('<geom name="wall" type="box" size=".1 5 5" pos="2 0 0"/>')
    joe = stage.spawn("joe", at=(0, 0, 1))
    stage.data.qvel[0] = 15
    assert ("felt", "impact", "wall") in {(each.kind, each.cause, each.source) for each in play(stage, 0.4)}
    assert joe.wounds["chest"].bruise > 0.1


def test_a_faller_that_the_game_puts_on_the_floor_is_not_hurt_by_its_old_speed():
    stage = stage_with()
    joe = stage.spawn("joe", posture="supine")
    play(stage, 0.5)
    lying = stage.data.qpos.copy()
    stage.data.qpos[2] += 50
    play(stage, 2)
    stage.data.qpos[:], stage.data.qvel[:] = lying, 0
    play(stage, 1)
    assert not joe.wounds


CORNERS = " ".join(f"{x} {y} {z}" for x in (-30, 30) for y in (-30, 30) for z in (0, -0.2))
FLOORS = {
    "box": ('<geom type="box" size="30 30 .1" pos="0 0 -.1"/>', ""),
    "mesh": (
        '<geom type="mesh" mesh="slab"/>',
        f'<mesh name="slab" vertex="{CORNERS}"/>',
    ),
    "height field": (
        '<geom type="hfield" hfield="land"/>',
        '<hfield name="land" nrow="9" ncol="9" size="30 30 .01 2"/>',
    ),
}


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("seed", range(4))
def test_a_body_at_45_metres_a_second_stays_above_its_floor(floor, seed):
    stage, chance = stage_on(*FLOORS[floor]), np.random.default_rng(seed)
    joe = stage.spawn("joe", at=(0.3, 0.1, 3 + chance.random()), posture="supine")
    turn = chance.normal(size=4) if seed else stage.data.qpos[3:7]
    stage.data.qpos[3:7], stage.data.qvel[2] = turn / np.linalg.norm(turn), -45
    play(stage, 2.5)
    assert positions(stage, joe)[:, 2].min() > -0.03
    assert stage.blow_ups() == []


def test_speculative_contacts_are_on_only_while_something_is_fast():
    stage, bit = stage_with(), int(mujoco.mjtEnableBit.mjENBL_SPECULATIVE)
    stage.spawn("joe", at=(0, 0, 9))
    seen = [bool(stage.model.opt.enableflags & bit) for _ in frames(stage, 3)]
    assert (seen[0], any(seen), seen[-1]) == (False, True, False)


@pytest.mark.parametrize("fps", [30, 144])
@pytest.mark.parametrize(("limb", "spin"), [("arm_l", 40), ("leg_r", 100), ("arm_r", 300)])
def test_a_spinning_limb_or_body_does_not_blow_up_and_keeps_to_its_flight(limb, spin, fps):
    stage, chance = stage_with(), np.random.default_rng(spin)
    stage.spawn("joe").sever(limb)
    play(stage, 0.1)
    tops = [stage.body("joe", "pelvis").id, next(iter(stage.loose_limbs()[0].values())).id]
    for top in tops:
        joint, axis = stage.data.joint(stage.model.body_jntadr[top]), chance.normal(size=3)
        joint.qpos[2], joint.qvel[3:] = 30 + top, spin * axis / np.linalg.norm(axis)
    before = centre_velocities(stage, tops)
    stage.tick(1 / fps)
    assert centre_velocities(stage, tops) == pytest.approx(before, abs=1e-6)
    play(stage, 2, fps)
    assert stage.blow_ups() == []
    assert np.abs(stage.data.qvel).max() < 150


SOFT_THINGS = {
    "a long hedge": '<geom type="box" size="20 .1 1" pos="0 15 1" solref=".1 1"/>',
    "a mattress beside it": '<geom type="box" size="1 1 .1" pos="2.2 0 .1" solref=".1 1"/>',
    "fog": '<geom type="box" size="3 3 1" pos="0 0 1" solref=".1 1" contype="0" conaffinity="0"/>',
    "a thin rug": '<geom type="box" size="3 3 .01" pos="0 0 .01" solref=".1 1"/>',
    "mud under the floor": '<geom type="plane" size="0 0 1" pos="0 0 -1" solref=".1 1"/>',
}


@pytest.mark.parametrize("soft", SOFT_THINGS)
@pytest.mark.parametrize("height", [3, 3.15, 3.3])
def test_a_soft_geom_does_not_let_a_fast_body_through_a_firm_floor(soft, height):
    stage = stage_on(FLOORS["box"][0] + SOFT_THINGS[soft])
    joe = stage.spawn("joe", at=(0, 0, height), posture="supine")
    stage.data.qvel[2] = -45
    play(stage, 2.5)
    assert positions(stage, joe)[:, 2].min() > -0.03


def test_one_body_s_soft_landing_does_not_let_another_through_a_firm_floor():
    mattress = '<geom type="box" size="2 2 2" pos="9 0 2" solref=".1 1"/>'
    stage = stage_on(FLOORS["box"][0] + mattress, capacity=2)
    joe = stage.spawn("joe", at=(0, 0, 3.15), posture="supine")
    stage.spawn("kit", at=(9, 0, 7), posture="supine")
    stage.data.joint("lodur/0/root").qvel[2] = stage.data.joint("lodur/1/root").qvel[2] = -45
    play(stage, 2.5)
    assert positions(stage, joe)[:, 2].min() > -0.03


def test_a_softer_floor_does_less_harm_and_as_steadily():
    floors = [f'<geom type="plane" size="0 0 1" solref="{each} 1"/>' for each in (0.02, 0.06, 0.09, 0.14)]
    harms = np.array([[harm_of(10 * share, floor=floor) for share in (1, 1.007, 1.013, 1.02)] for floor in floors])
    assert (harms.max(axis=1) < 1.25 * harms.min(axis=1)).all()
    assert (np.diff(harms.mean(axis=1)) < 0).all()


@pytest.mark.parametrize("seed", [1, 3, 5, 8])
def test_a_crawler_s_head_scraping_over_a_kerb_does_not_knock_it_out(seed):
    run = start("course", seed, {"way": "crawling", "without": "arm_r", "ground": "kerb", "seconds": 15}).play()
    assert not run.first("passed_out")


def test_a_landing_is_not_missed_when_the_legs_bounce_between_two_slow_frames():
    harms = [harm_of(metres, "stand", 30, after_s=LANDING_S) for metres in np.linspace(19, 21, 20)]
    assert min(harms) > 0.75 * max(harms)


@pytest.mark.parametrize("seed", range(4))
def test_flailing_joints_are_slowed_and_the_body_keeps_to_its_flight(seed):
    stage = stage_with(capacity=1)
    stage.spawn("joe", at=(0, 0, 30)).kill()
    play(stage, 0.1)
    hinges = stage.data.qvel[6 : 6 + len(MUSCLES)]
    hinges[:] = np.random.default_rng(seed).normal(0, 60, len(MUSCLES))
    pelvis = stage.body("joe", "pelvis").id
    before = centre_velocities(stage, pelvis)
    stage.tick(1 / 60)
    assert np.abs(hinges).max() == pytest.approx(30)
    assert centre_velocities(stage, pelvis) == pytest.approx(before, abs=1e-6)
    play(stage, 1)
    assert stage.blow_ups() == []
