import pytest
from playing import fastest_part, of_kind, play, positions, stage_with

import lodur


def bleed_until_unconscious(stage, character):
    character.bleed("chest", ml_per_s=3000)
    while character.conscious:
        play(stage, 1 / 60)


@pytest.mark.parametrize("doing", ["standing", "crawling", "writhing on the ground"])
@pytest.mark.parametrize("facing", [0, 1])
def test_the_unconscious_and_the_dead_go_limp_come_to_rest_within_3_seconds_and_stay_so(doing, facing):
    stage = stage_with()
    posture = "supine" if "writhing" in doing else "stand"
    joe = stage.spawn("joe", posture=posture, facing=facing, resolve=1.0, height=1.741 - 0.3 * facing, tempo=10)
    if doing == "crawling":
        joe.want(lodur.GoTo((9, 0, 0), crawling=True))
    elif "writhing" in doing:
        joe.feel(lodur.Heat("chest", celsius=400), seconds=2)
    play(stage, 4)
    bleed_until_unconscious(stage, joe)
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


@pytest.mark.xfail(reason="3 in 40 that go limp while they sink down writhing take over 3 s", raises=AssertionError)
def test_every_body_that_goes_limp_while_it_sinks_down_writhing_is_at_rest_within_3_seconds():
    for case in range(150):  # so many that the failure does not hang on one platform's rounding
        stage = stage_with()
        joe = stage.spawn("joe", facing=case, resolve=1.0, height=1.4 + case % 40 * 0.015, tempo=10)
        joe.feel(lodur.Heat("chest", celsius=400), seconds=2)
        play(stage, 4)
        bleed_until_unconscious(stage, joe)
        play(stage, 3)
        assert fastest_part(stage, joe) < 0.06


def corpse_on(stage):
    joe = stage.spawn("joe", tempo=50)
    joe.sever("arm_l")
    joe.bleed("chest", ml_per_s=500)
    play(stage, 8)
    assert not joe.alive and not stage.data.qvel.any()
    return joe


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
