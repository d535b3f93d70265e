import numpy as np
import pytest
from hosts.suite import each_host_name
from playing import of_kind
from scenarios.runs import play

from lodur_harness.scenarios import start


def behaviours(run, who=None):
    return {event.cause for event in of_kind(run.events, "behaviour", who)}


@each_host_name
@pytest.mark.parametrize("limb", ["leg_l", "leg_r"])
def test_the_last_crawl_slows_and_ends_in_a_blackout(limb, host):
    run = play("last-crawl", host=host, limb=limb)
    measures = run.measures()
    assert measures["crawled_m"] >= 1.5 and not measures["arrived"]
    assert measures["late_speed"] < measures["early_speed"] / 2
    assert 15 <= measures["passed_out_after_s"] <= 30 and run.first("passed_out").cause == "blood_loss"


@each_host_name
def test_with_little_pull_it_writhes_and_clutches_instead(host):
    run = play("last-crawl", host=host, pull=0.1, seconds=15)
    assert behaviours(run) == {"writhe", "clutch"} and run.first("gave_up")
    assert run.measures()["crawled_m"] < 0.7


@each_host_name
@pytest.mark.parametrize("help_given", [{"tourniquet_after_s": 4}, {"transfuse_after_s": 10}])
def test_a_tourniquet_in_time_or_a_transfusion_gets_it_there(help_given, host):
    run = play("last-crawl", host=host, **help_given)
    assert run.first("arrived") and not run.first("passed_out")


@each_host_name
def test_a_change_of_pull_midway_stops_a_crawl_or_starts_one(host):
    disheartened = play("last-crawl", host=host, new_pull_after_s=8, new_pull=0.1, seconds=20)
    heartened = play("last-crawl", host=host, pull=0.1, new_pull_after_s=6, new_pull=1.0, seconds=22)
    assert disheartened.first("gave_up").time > 9 and disheartened.joe.behaviour != "crawl"
    assert "crawl" in behaviours(heartened) and heartened.measures()["crawled_m"] > 1


def test_of_two_wills_with_the_same_wound_one_crawls_and_one_gives_up():
    measures = play("two-wills").measures()
    assert measures["stoic_crawled_m"] > 1.5 and not measures["stoic_gave_up"]
    assert measures["timid_crawled_m"] < 0.7 and measures["timid_gave_up"]


def test_bleeding_out_goes_from_clutching_to_curling_up_to_death_unless_it_is_stopped():
    run = play("bleed-out")
    assert [event.cause for event in of_kind(run.events, "behaviour")][-3:] == ["curl_up", "pass_out", "dead"]
    assert "clutch" in behaviours(run) and run.measures()["peak_bpm"] > 120
    assert play("bleed-out", stop_after_s=3, seconds=40).joe.conscious


def test_a_burn_is_recoiled_from_and_goes_on_hurting_unless_it_is_dulled():
    run = play("burn")
    assert run.measures()["withdrawal_latency_s"] < 0.15 and "writhe" in behaviours(run)
    assert run.joe.pain > 0.5 and run.joe.wounds["chest"].burn > 0.5
    assert play("burn", painkiller_after_s=1).joe.pain < run.joe.pain - 0.1


def test_hard_work_speeds_the_heart_and_breath_and_rest_slows_them():
    measures = play("exertion").measures()
    for vital in ("bpm", "breaths"):
        assert measures[f"peak_{vital}"] > 1.5 * measures[f"resting_{vital}"]
        assert measures[f"final_{vital}"] < 1.2 * measures[f"resting_{vital}"]


def crawl_speed(without, **settings):
    return play("crawl", without=without, start="prone", metres=4, **settings).measures()["speed"]


@pytest.mark.parametrize(("limb", "least"), [("leg", 0.2), ("arm", 0.15)])
def test_it_crawls_fast_enough_without_a_limb_and_left_and_right_agree(limb, least):
    left, right = crawl_speed(f"{limb}_l"), crawl_speed(f"{limb}_r")
    assert min(left, right) >= least and left == pytest.approx(right, rel=0.15)


def test_it_crawls_fast_enough_with_no_legs():
    assert crawl_speed("legs") >= 0.1


@pytest.mark.parametrize("height", [1.2, 2.1])
def test_short_and_tall_puppets_crawl_too(height):
    assert crawl_speed("leg_l", height=height) >= 0.15


@pytest.mark.parametrize("without", ["nothing", "leg_l", "arm_r", "legs"])
def test_from_a_random_fallen_pose_it_reaches_a_goal_in_any_direction(without):
    assert sum(play("crawl", seed, without=without).measures()["arrived"] for seed in range(10)) >= 9


@pytest.mark.parametrize("without", ["nothing", "leg_r", "arm_l", "legs"])
def test_a_crawl_keeps_the_chest_down_the_head_up_and_the_hips_low(without):
    run, postures = start("crawl", settings={"without": without, "start": "prone", "seconds": 9}), []
    while not run.done:
        run.step()
        heights = [run.centre(run.joe, region)[2] for region in ("head", "pelvis")]
        postures.append([*heights, run.host.body(run.joe, "chest").xmat[6]])
    head, hips, chest_up = np.mean(postures[180:], axis=0)
    assert head > 0.2 > hips and chest_up < -0.75


@pytest.mark.parametrize(
    ("without", "obstacle"),
    [(without, "crate") for without in ("nothing", "leg_l", "arm_l", "legs")]
    + [(without, "plank") for without in ("nothing", "leg_l", "arm_l")],
)
def test_it_gets_round_a_crate_and_over_a_plank(without, obstacle):
    assert play("crawl", without=without, start="prone", metres=4, obstacle=obstacle, seconds=90).first("arrived")
