import numpy as np
import pytest
from playing import frames, level_with, play, stage_with

import lodur
from lodur.mujoco import Stage
from lodur_harness.scenarios import start


def measured(name, seed=1, **settings):
    return start(name, seed, settings).play().measures()


def share(key, name, seeds, **settings):
    return np.mean([measured(name, seed, **settings)[key] for seed in range(1, seeds + 1)])


@pytest.mark.parametrize("without", ["nothing", "leg_r"])
def test_it_rolls_off_a_hot_plate_and_stays_off(without):
    assert share("out_in_time", "escape", 5, without=without) >= 0.8


def test_it_steps_out_of_a_flame():
    assert share("out_in_time", "escape", 4, danger="flame", seconds=4) == 1


def test_on_fire_it_flails_and_then_rolls_the_flames_out():
    run = start("escape", 1, {"danger": "blaze", "seconds": 14}).play()
    done = [each.cause for each in run.events if each.kind == "behaviour"]
    assert done.index("flail") < done.index("roll_away")
    assert run.measures()["caught_fire"]
    assert not any(run.joe.flames.values())


def test_a_coward_runs_from_a_blast_and_calms_down():
    run = start("blast", 2, {"seconds": 30}).play()
    assert run.measures()["got_away"]
    assert run.joe.fear < 0.1
    assert run.joe.behaviour == "stand"


def test_a_coward_with_nowhere_to_run_cowers():
    found = measured("blast", place="cell", seconds=7)
    assert found["cowered"]
    assert found["stayed_up"]


def test_a_resolute_character_carries_on_through_a_blast():
    found = measured("blast", resolve=1, pull=1)
    assert found["arrived"]
    assert not found["fled"]


def test_only_a_strong_will_crosses_coals_and_why_shows_the_weighing():
    timid = start("coals", 1, {"resolve": 0.2}).play()
    assert (timid.measures()["blocked"], timid.measures()["burnt"]) == (1, 0)
    assert "will not cross" in str(timid.joe.why())
    resolute = measured("coals")
    assert (resolute["arrived"], resolute["blocked"], resolute["burnt"]) == (1, 0, 1)


def test_even_a_strong_will_goes_round_coals_when_it_can():
    found = measured("coals", way_round="open")
    assert (found["arrived"], found["burnt"]) == (1, 0)


def test_it_finds_its_way_through_a_building():
    assert share("found_way", "building", 3) == 1


def test_a_sealed_room_is_blocked_within_two_seconds():
    assert measured("building", goal="sealed")["blocked_after_s"] < 2


def test_twenty_cross_through_each_other():
    assert measured("throng")["all_through"]


def test_led_by_the_hand_it_follows_and_lifted_it_struggles():
    led = measured("handled")
    assert (led["followed"], led["stayed_up"]) == (1, 1)
    assert led["moved_m"] > 1
    assert measured("handled", how="lifted")["struggled"]


@pytest.mark.parametrize(("metres", "least", "most"), [(2, 1, 1), (30, 0, 0.25), (100, 0, 0)])
def test_how_many_live_through_a_fall(metres, least, most):
    assert least <= share("alive_after_an_hour", "high-fall", 4, metres=metres) <= most


def test_a_broken_leg_bears_no_weight():
    stage = stage_with()
    joe = stage.spawn("joe", resolve=1.0)
    joe.want(lodur.GoTo((9, 0, 0)))
    joe.feel(lodur.Impact("shin_l", newton_seconds=160))
    play(stage, 8)
    assert joe.behaviour == "crawl"


def test_at_ease_it_looks_about_and_shifts_its_weight_without_a_step():
    stage = stage_with()
    joe = stage.spawn("joe")
    play(stage, 3)
    feet = [stage.body(joe, f"foot_{side}").xpos for side in "lr"]
    start = np.mean(feet, axis=0)
    neck, pelvis = lodur.MUSCLES.index("neck_twist"), stage.body(joe, "pelvis").xpos
    seen = np.array([(joe.targets[neck], pelvis[1], max(feet[0][2], feet[1][2])) for _ in frames(stage, 30)])
    assert np.ptp(seen[:, 0]) > 0.5
    assert np.ptp(seen[:, 1]) > 0.01
    assert np.ptp(seen[:, 2]) < 0.005
    assert np.abs(np.mean(feet, axis=0) - start).max() < 0.02


def test_walkers_who_set_off_together_fall_out_of_step():
    stage = stage_with(capacity=4)
    walkers = [stage.spawn(f"walker {index}", at=(0, 5 * index, 0)) for index in range(4)]
    for index, walker in enumerate(walkers):
        walker.want(lodur.GoTo((50, 5 * index, 0)))
    play(stage, 5)
    hip = lodur.MUSCLES.index("hip_flex_l")
    swings = np.array([[walker.targets[hip] for walker in walkers] for _ in frames(stage, 1)])
    assert np.corrcoef(swings.T)[np.triu_indices(4, 1)].mean() < 0.5


def test_a_shot_in_the_belly_makes_it_reel_back():
    stage = stage_with()
    joe = stage.spawn("joe", resolve=0.8)
    play(stage, 1)
    joe.shoot("abdomen", 0.4, direction=(1, 0, 0))
    done = [each.cause for each in play(stage, 2) if each.kind == "behaviour"]
    assert done[:2] == ["reel", "clutch"]
    assert stage.body(joe, "pelvis").xpos[0] < -0.2
    assert stage.body(joe, "head").xpos[2] < 1.42


def test_a_frail_crawler_keeps_to_its_belly_through_the_waves_of_pain_and_gains_ground():
    stage = stage_with()
    frail = lodur.Species.named("human").derive("frail", frailty=2.0, reaction_s=0.4)
    joe = stage.spawn("joe", species=frail, resolve=0.35, posture="prone")
    joe.want(lodur.GoTo((9, 0, 0)))
    joe.sever("leg_l")
    joe.tourniquet("leg_l")
    done = [each.cause for each in play(stage, 20) if each.kind == "behaviour"]
    assert done.count("writhe") > 1
    assert "roll_over" not in done
    assert stage.body(joe, "pelvis").xpos[0] > 1


def test_one_who_wakes_on_the_floor_does_not_take_itself_to_be_hanging():
    stage = stage_with()
    stage.spawn("joe", posture="supine").feel(lodur.Impact("head", newton_seconds=36))
    events = play(stage, 40)
    assert "woke" in [each.kind for each in events]
    assert "struggle" not in [each.cause for each in events]


def test_one_who_swings_on_a_rope_struggles_and_falls_when_it_parts():
    rope = '<equality><connect body1="lodur/0/hand_r" anchor="0 0 0" active="false"/></equality>'
    stage = Stage(level_with("", rope), capacity=1)
    joe = stage.spawn("joe", at=(0, 0, 4))
    stage.model.eq_data[0, 3:6], stage.data.eq_active[0] = stage.body(joe, "hand_r").xpos, True
    play(stage, 4)
    assert joe.behaviour == "struggle"
    stage.data.eq_active[0] = False
    play(stage, 0.65)
    assert joe.behaviour == "fall"


def test_a_killing_frightens_a_witness_who_then_calms_down():
    stage = stage_with(capacity=2)
    joe, witness = stage.spawn("joe"), stage.spawn("witness", at=(2, 0, 0), resolve=1)
    joe.kill()
    play(stage, 1)
    assert witness.fear > 0.6
    play(stage, 30)
    assert witness.fear < 0.15


def test_a_rider_who_is_strapped_in_keeps_to_the_animation():
    strap = '<equality><weld body1="lodur/0/pelvis" active="false"/></equality>'
    stage = Stage(level_with("", strap), capacity=1)
    joe = stage.spawn("joe", at=(0, 0, 1))
    pelvis = stage.body(joe, "pelvis")
    stage.model.eq_data[0, :10], stage.data.eq_active[0] = (*pelvis.xpos, 0, 0, 0, 1, 0, 0, 0), True
    joe.animate(joe.targets.copy())
    play(stage, 4)
    assert pelvis.xpos[2] > 1.5
    assert joe.behaviour == "animate"


def test_on_fire_on_a_roof_it_rolls_and_stays_on_the_roof():
    def height_after_burning(facing):
        stage = stage_with('<geom type="box" size="3 3 2" pos="0 0 2"/>')
        joe = stage.spawn("joe", at=(0, 0, 4), facing=facing)
        joe.feel(lodur.Heat("chest", celsius=900), seconds=1.5)
        assert "roll_away" in [each.cause for each in play(stage, 12)]
        return stage.body(joe, "pelvis").xpos[2]

    assert sum(height_after_burning(facing) > 4 for facing in range(6)) >= 5


def test_shocks_to_a_sole_drive_it_off_the_spot():
    stage = stage_with()
    joe = stage.spawn("joe")
    for _ in range(3):
        play(stage, 1)
        joe.feel(lodur.Named("electric_shock", region="foot_l"))
        play(stage, 2)
    assert np.linalg.norm(stage.body(joe, "pelvis").xpos[:2]) > 0.7
