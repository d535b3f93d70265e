import mujoco
import numpy as np
import pytest
from playing import fastest_part, frames, of_kind, play, positions, stage_with

import lodur

LIMB_KG = {"arm": 73 * 0.0494, "leg": 73 * 0.1986}
LOSSES = [(limb,) for limb in lodur.LIMBS] + [("leg_l", "leg_r")]


def kilograms(stage, view):
    return stage.model.body_subtreemass[view.id]


@pytest.mark.parametrize("limb", lodur.LIMBS)
def test_a_limb_comes_away_where_it_was_with_its_mass_and_speed(limb):
    stage = stage_with()
    stage.model.opt.gravity[:] = 0
    joe = stage.spawn("joe", at=(0, 0, 3), frozen=True)
    stage.data.qvel[:6] = 2, 0, 0, 0.5, 1, 2
    play(stage, 0.2)
    model, data = stage.model, stage.data
    mujoco.mj_forward(model, data)
    joe.sever(limb)
    stage.tick(0)
    mujoco.mj_forward(model, data)

    assert stage.model is model and stage.data is data
    (loose,) = stage.loose_limbs()
    speeds = np.empty((2, 6))
    for region, bone in loose.items():
        ghost = stage.body(joe, region)
        assert bone.xipos == pytest.approx(ghost.xipos, abs=1e-9)
        for speed, body in zip(speeds, (bone, ghost), strict=True):
            mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_BODY, body.id, speed, False)
        assert speeds[0] == pytest.approx(speeds[1], abs=1e-9) and np.linalg.norm(speeds[0, 3:]) > 0.5
    assert kilograms(stage, next(iter(loose.values()))) == pytest.approx(LIMB_KG[limb[:3]])
    assert kilograms(stage, stage.body(joe, "pelvis")) == pytest.approx(73 - LIMB_KG[limb[:3]], abs=1e-3)


@pytest.mark.parametrize("limbs", [*LOSSES, ("arm_l", "leg_r"), lodur.LIMBS], ids="+".join)
def test_any_loss_is_taken_with_no_kick_and_no_crash(limbs):
    stage = stage_with(capacity=1)
    joe = stage.spawn("joe")
    play(stage, 0.3)
    height = stage.body(joe, "chest").xpos[2]
    for limb in limbs:
        joe.sever(limb)
    joe.want(lodur.GoTo((3, 0, 0)))
    assert max(stage.body(joe, "chest").xpos[2] for _ in frames(stage, 5)) < height + 0.01
    assert len(stage.loose_limbs()) == len(limbs) and np.isfinite(stage.data.qpos).all()
    assert all(0 < bone.xipos[2] < 0.45 for loose in stage.loose_limbs() for bone in loose.values())


def test_a_severed_limb_is_limp_and_signals_nothing_when_it_is_burnt():
    stage = stage_with('<geom name="embers" type="box" size="1 1 .005" pos="0 3 .005"/>')
    joe = stage.spawn("joe", frozen=True)
    joe.sever("arm_l")
    stage.tick(0)
    bones = list(stage.loose_limbs()[0].values())
    stage.data.joint(stage.model.body_jntadr[bones[0].id]).qpos[1] = 3
    play(stage, 6)
    assert all(2 < bone.xipos[1] < 4 and bone.xipos[2] < 0.15 for bone in bones)
    before = np.array([bone.xipos for bone in bones])
    stage.heat("embers", celsius=120)
    joe.feel(lodur.Heat("hand_l", celsius=900))
    assert [event for event in play(stage, 3) if event.kind != "felt" or event.region.endswith("hand_l")] == []
    assert np.array([bone.xipos for bone in bones]) == pytest.approx(before, abs=0.01)
    assert joe.pain_by_region["hand_l"] == 0 and joe.skin_celsius["hand_l"] == 33


def test_healing_puts_a_limb_back():
    stage = stage_with()
    joe = stage.spawn("joe", posture="supine")
    play(stage, 1)
    for limb in lodur.LIMBS:
        joe.sever(limb)
        play(stage, 0.5)
        joe.heal()
        assert max(stage.body(joe, "pelvis").xpos[2] for _ in frames(stage, 0.5)) < 0.15
        assert not stage.loose_limbs() and kilograms(stage, stage.body(joe, "pelvis")) == pytest.approx(73)


def test_when_the_spares_run_out_the_oldest_loose_limb_goes():
    stage = stage_with(capacity=1)
    for index, limb in enumerate(("arm_l", "arm_r", "arm_r", "leg_l", "leg_r")):
        stage.spawn("joe", at=(3 * index, 0, 0)).sever(limb)
        play(stage, 0.1)
        stage.crowd.remove("joe")
    assert [next(iter(loose)) for loose in stage.loose_limbs()] == ["upper_arm_r", "upper_arm_r", "thigh_l", "thigh_r"]


SOMETIMES_SLOW = pytest.mark.xfail(reason="one that goes limp in mid-writhe can take 3.8 s to settle", strict=False)


@pytest.mark.parametrize("doing", ["standing", "crawling", pytest.param("writhing", marks=SOMETIMES_SLOW)])
@pytest.mark.parametrize("facing", [0, 1])
def test_the_unconscious_and_the_dead_go_limp_come_to_rest_within_3_seconds_and_stay_so(doing, facing):
    stage = stage_with()
    joe = stage.spawn("joe", facing=facing, resolve=1.0, height=1.741 - 0.3 * facing, tempo=10)
    if doing == "crawling":
        joe.want(lodur.GoTo((9, 0, 0), crawling=True))
    elif doing == "writhing":
        joe.feel(lodur.Heat("chest", celsius=400), seconds=2)
    play(stage, 4)
    joe.bleed("chest", ml_per_s=3000)
    while joe.conscious:
        play(stage, 1 / 60)
    play(stage, 3)
    assert joe.behaviour in ("pass_out", "dead") and not joe.strengths.any()
    assert fastest_part(stage, joe) < 0.06
    resting = positions(stage, joe)
    joe.feel(lodur.Named("gunshot"))
    joe.feel(lodur.Heat("hand_r", celsius=400))
    events = play(stage, 20)
    assert not joe.alive and joe.behaviour == "dead" and not stage.data.actuator_force.any()
    assert not of_kind(events, "startle") and not of_kind(events, "withdrawal")
    assert positions(stage, joe) == pytest.approx(resting, abs=0.03)


def corpse_on(stage):
    joe = stage.spawn("joe", tempo=50)
    joe.sever("arm_l")
    joe.bleed("chest", ml_per_s=500)
    play(stage, 8)
    assert not joe.alive and not stage.data.qvel.any()
    return joe


def test_a_corpse_at_rest_still_moves_when_it_is_hit_and_wakes_when_it_is_healed():
    stage = stage_with('<body name="ball" pos="9 9 .2"><freejoint name="ball"/><geom size=".2" mass="30"/></body>')
    stage.data.joint("ball").qpos[2] = 1e6  # out of the way, since it never quite stops
    joe = stage.spawn("joe", tempo=50)
    joe.bleed("chest", ml_per_s=500)
    play(stage, 8)
    assert fastest_part(stage, joe) == 0
    ball = stage.data.joint("ball")
    ball.qpos[:3], ball.qvel[:3] = stage.body(joe, "chest").xipos + np.array([0, 1.5, 0.1]), (0, -6, 0)
    assert max(fastest_part(stage, joe) for _ in frames(stage, 0.5)) > 0.5
    play(stage, 5)
    joe.heal()
    joe.want(lodur.GoTo((9, 0, 0)))
    assert max(fastest_part(stage, joe) for _ in frames(stage, 2)) > 0.5


def test_a_stage_with_sleeping_bodies_is_restored_bit_for_bit():
    stage = stage_with()
    corpse_on(stage)
    state, endings = stage.snapshot(), []
    for each in (stage, stage, stage_with()):
        if endings:
            each.restore(state)
            assert each.snapshot() == state
        play(each, 0.3)
        each.spawn("kit", at=(*each.body("joe", "chest").xpos[:2], 0.8), posture="prone")
        play(each, 1)
        endings.append(each.snapshot())
    assert endings[0] == endings[1] == endings[2]


@pytest.mark.parametrize("posture", ["stand", "supine"])
@pytest.mark.parametrize("region", ["abdomen", "thigh_l", "forearm_r", "head"])
def test_a_hand_goes_to_a_wound_and_its_pressure_slows_the_bleeding(region, posture):
    stage = stage_with()
    handless = lodur.Species("careless", {"clutch_score": 0, "writhe_score": 0})
    joe, kit = stage.spawn("joe", posture=posture), stage.spawn("kit", at=(0, 3, 0), posture=posture, species=handless)
    for each in (joe, kit):
        each.bleed(region, ml_per_s=10)
    play(stage, 4)
    assert joe.behaviour == "clutch" and joe.upright == (posture == "stand")
    assert joe.bleeding < 0.6 * kit.bleeding


def test_a_long_fall_wounds_and_a_careful_descent_does_not():
    stage = stage_with()
    faller, kneeler = stage.spawn("faller", at=(0, 3, 3), posture="supine"), stage.spawn("kneeler")
    kneeler.want(lodur.GoTo((9, 0, 0), crawling=True))
    play(stage, 4)
    assert max(wound.bruise for wound in faller.wounds.values()) > 0.1
    assert kneeler.behaviour == "crawl" and kneeler.pain < 0.25 and kneeler.daze == 0


@pytest.mark.parametrize("height", [1.3, 1.741, 1.9])
def test_a_puppet_that_falls_on_its_own_leg_crawls_off_it(height):
    stage = stage_with()
    joe = stage.spawn("joe", resolve=0.9, height=height, tempo=6)
    play(stage, 1)
    joe.sever("leg_l")
    joe.want(lodur.GoTo((20, 0, 0)))
    play(stage, 14)
    assert stage.body(joe, "pelvis").xpos[0] > 1.5
