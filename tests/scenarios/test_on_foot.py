import json

import numpy as np
import pytest
from playing import REPOSITORY, of_kind
from scenarios.runs import play

from lodur_harness.cli import main
from lodur_harness.scenarios import start

CLIPS = REPOSITORY.parent / "shared" / "data" / "bvh"


def behaviours(run):
    return [event.cause for event in of_kind(run.events, "behaviour")]


def test_it_stands_still():
    run = start("shove", settings={"newton_seconds": 0, "seconds": 20})
    run.joe.tune(idle_after_s=3600)
    speeds = []
    while not run.done:
        run.step()
        speeds.append(np.abs(run.stage.data.qvel).max())
    assert run.measures()["steps"] == 0 and run.measures()["moved_m"] < 0.05 and max(speeds[180:]) < 0.1


@pytest.mark.parametrize(("newton_seconds", "least_up"), [(60, 8), (100, 6)])
def test_it_steps_to_survive_a_shove_from_any_side(newton_seconds, least_up):
    runs = [play("shove", newton_seconds=newton_seconds, toward_degrees=45 * each, seconds=4) for each in range(8)]
    survivors = [run for run in runs if run.measures()["stayed_up"]]
    assert len(survivors) >= least_up
    assert all(run.measures()["steps"] >= 1 and "stagger" in behaviours(run) for run in survivors)


@pytest.mark.parametrize("bearing", [0, 90, 180, 250])
def test_it_walks_briskly_and_evenly_to_a_goal_in_any_direction_without_skating(bearing):
    run = play("walk", bearing_degrees=bearing)
    found = run.measures()
    assert found["walked_briskly"] and found["unevenness"] < 0.06 and found["slide_m_s"] < 0.05
    assert 100 < found["steps_a_minute"] < 135 and behaviours(run) == ["walk", "stand"] and run.joe.pain < 0.05


@pytest.mark.parametrize("settings", [{"without": "arm_l"}, {"height": 1.1}, {"height": 2.1}, {"pull": 0.3}])
def test_other_bodies_and_milder_wishes_walk_too(settings):
    found = play("walk", metres=4, **settings).measures()
    assert found["arrived"] and found["stayed_up"]


@pytest.mark.parametrize("region", ["shin_l", "thigh_r"])
def test_on_a_hurt_leg_it_is_slower_and_uneven(region):
    hurt, sound = (play("limp", region=region, severity=each, metres=7, bearing_degrees=0) for each in (0.6, 0))
    assert "limp" in behaviours(hurt) and hurt.measures()["arrived"] and hurt.measures()["stayed_up"]
    assert hurt.measures()["speed"] < 0.85 * sound.measures()["speed"]
    assert hurt.measures()["stance_unevenness"] > sound.measures()["stance_unevenness"] + 0.08


@pytest.mark.parametrize("seed", [1, 2])
def test_snatching_a_hand_back_does_not_fell_a_walker(seed):
    found = play("walk", seed, mishap="hot_hand", metres=6).measures()
    assert found["withdrew"] and found["stayed_up"] and found["arrived"]


def test_it_walks_on_with_a_hand_on_its_wound():
    run = start("walk", settings={"mishap": "wound", "bearing_degrees": 0})
    while run.time < 6:
        run.step()
    gaps = [np.linalg.norm(run.centre(run.joe, f"hand_{side}") - run.centre(run.joe, "abdomen")) for side in "lr"]
    assert run.joe.behaviour == "walk" and min(gaps) < 0.22


def test_as_its_blood_runs_out_it_slows_sags_and_goes_down():
    run = start("walk", settings={"mishap": "bleeding", "metres": 50, "bearing_degrees": 0})
    heads = []
    while run.joe.upright:
        run.step()
        heads.append(run.centre(run.joe, "head")[2])
    assert run.joe.conscious and heads[-150] < heads[150] - 0.05
    assert not run.measures()["arrived"] and "fall" not in behaviours(run)


def test_it_backs_away_from_a_threat_unless_it_has_a_job_to_do():
    run = play("gunshot")
    joe = run.crowd["joe"]
    x, y, _ = run.centre(joe, "pelvis") - (0, 1, 0)
    assert x * 1.0 + y * 1.2 < -0.3 and run.measures()["stayed_up"]  # the gun is at (1, 2.2)
    assert {event.who for event in run.events if event.cause == "back_away"} == {"joe"}
    assert {event.who for event in run.events if event.cause == "flee"} == {"kit"}
    assert [event.cause for event in of_kind(run.events, "behaviour", "joe")][:2] == ["look", "back_away"]


def test_it_steps_off_a_hot_floor_and_stays_on_a_cool_one():
    hot, cool = (play("hot-floor", celsius=celsius).measures() for celsius in (90, 30))
    assert hot["stayed_up"] and hot["off_after_s"] < 2.5 and not cool["got_off"] and cool["steps"] == 0


@pytest.mark.parametrize(("seed", "pose"), [(1, "prone"), (1, "supine"), (2, "fallen"), (3, "fallen"), (4, "fallen")])
def test_it_gets_up_promptly_and_goes_on(seed, pose):
    found = play("get-up", seed, start=pose).measures()
    assert found["up_promptly"] and found["arrived"]


@pytest.mark.parametrize("without", ["leg_l", "leg_r"])
def test_on_one_leg_it_hops(without):
    found = play("hop", without=without, bearing_degrees=30).measures()
    assert found["hopped_there"] and found["steps"] >= 6


def test_a_hopper_that_falls_crawls_on():
    run = play("hop", shove_after_s=2, bearing_degrees=0)
    assert behaviours(run)[:2] == ["hop", "fall"] and "crawl" in behaviours(run) and run.measures()["arrived"]


@pytest.mark.skipif(not CLIPS.exists(), reason="no motion capture here")
@pytest.mark.parametrize("clip", ["cmu_daz/07_01_walk.bvh", "cmu_mb/140_07_idle_wide.bvh"])
def test_it_follows_a_clip_that_it_was_not_trained_on(clip, capfd):
    assert main(["track", str(CLIPS / clip), "--json"]) == 0
    found = json.loads(capfd.readouterr().out)["measures"]
    assert found["followed_to_end"] and found["joint_error_m"] < 0.1
    assert found["moved_m"] == pytest.approx(found["clip_moved_m"], abs=0.6)


def test_a_clip_that_cannot_be_read_gets_one_line(tmp_path, capfd):
    (tmp_path / "clip.bvh").write_text("HIERARCHY\nROOT")
    assert main(["track", str(tmp_path / "clip.bvh")]) == 2
    assert len(capfd.readouterr().err.splitlines()) == 1
