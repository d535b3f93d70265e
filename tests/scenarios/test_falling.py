import numpy as np
import pytest
from playing import of_kind
from scenarios.runs import play

from lodur_harness.scenarios import start


def mean_head_hit(name, seeds, state):
    return np.mean([play(name, seed, state=state).measures()["head_hit_m_s"] for seed in range(seeds)])


@pytest.mark.parametrize(("name", "seeds", "share"), [("knock-down", 10, 0.35), ("stairs", 15, 0.6)])
def test_its_head_hits_far_slower_than_an_unconscious_puppet_s(name, seeds, share):
    limp = mean_head_hit(name, seeds, "unconscious")
    assert limp > 3 and mean_head_hit(name, seeds, "conscious") < share * limp


@pytest.mark.parametrize(("toward", "catchers"), [(0, ("hand_l", "hand_r")), (90, ("hand_l",)), (270, ("hand_r",))])
def test_hands_reach_the_ground_well_before_the_chest(toward, catchers):
    run = start("knock-down", settings={"toward_degrees": toward, "newton_seconds": 200})
    while min(run.centre(run.joe, hand)[2] for hand in catchers) > 0.1:
        assert not run.done
        run.step()
    assert run.joe.behaviour == "fall" and run.centre(run.joe, "chest")[2] > 0.25  # lying, it is at 0.11


@pytest.mark.parametrize("settings", [{}, {"height": 1.2, "newton_seconds": 70}, {"drop_m": 5, "newton_seconds": 20}])
def test_a_fall_happens_once_and_ends(settings):
    run = play("knock-down", **settings)
    behaviours = [event.cause for event in of_kind(run.events, "behaviour")]
    assert behaviours.count("fall") == 1 and run.joe.behaviour != "fall" and not run.measures()["stayed_up"]


def test_a_nudge_is_no_fall():
    run = play("knock-down", newton_seconds=5)
    assert run.measures()["stayed_up"] and "fall" not in [event.cause for event in run.events]


def seconds_guarded_on_the_stairs(toward):
    run, guarded_s = start("stairs", settings={"toward_degrees": toward}), 0.0
    while not run.done:
        run.step()
        head = run.centre(run.joe, "head")
        farther_m = max(np.linalg.norm(run.centre(run.joe, hand) - head) for hand in ("hand_l", "hand_r"))
        guarded_s += run.frame_s * (run.joe.behaviour == "fall" and farther_m < 0.35)
    assert run.measures()["descended_m"] > 1
    return guarded_s


def test_in_a_tumble_down_the_stairs_its_hands_come_up_to_guard_its_head():
    assert any(seconds_guarded_on_the_stairs(toward) > 0.5 for toward in range(20, 360, 40))  # some only slide


@pytest.mark.parametrize("without", ["nothing", "leg_l"])
def test_getting_down_to_crawl_is_no_fall(without):
    run = play("crawl", start="stand", without=without, seconds=5)
    assert "fall" not in [event.cause for event in run.events] and run.joe.behaviour in ("crawl", "roll_over")
