import numpy as np
import pytest

from lodur_harness.scenarios import start


def measured(name, seeds, **settings):
    runs = [start(name, seed, settings).play().measures() for seed in range(1, seeds + 1)]
    return {key: np.array([run[key] for run in runs if key in run]) for key in {key for run in runs for key in run}}


@pytest.mark.parametrize("kilograms", [2, 15])
def test_it_fetches_a_thing_and_carries_it_over_a_kerb(kilograms):
    found = measured("carry", 5, kilograms=kilograms)
    assert found["delivered"].sum() >= 4
    assert not (found["startled"] + found["worst_pain"])[found["stayed_up"] == 1].any()


@pytest.mark.parametrize(("gait", "degrees"), [("stand", 2), ("walk", 5), ("strafe", 5)])
def test_it_keeps_a_pistol_on_its_target(gait, degrees):
    found = measured("aim", 4, gait=gait)
    assert found["mean_error_degrees"].mean() < degrees and not found["startled"].any()


def test_a_wound_spoils_the_aim():
    hurt, whole = (measured("aim", 2, wound=wound)["mean_error_degrees"].mean() for wound in (0.3, 0))
    assert hurt > 3 * whole


def test_a_weak_will_drops_the_hot_pan_and_a_strong_one_is_burnt():
    assert measured("hot-pan", 3, resolve=0.1)["dropped_in_a_second"].all()
    strong = measured("hot-pan", 3, resolve=0.9)
    assert strong["carried_5_m"].all() and strong["burn"].min() > 0.05


def test_it_hangs_from_a_rail_for_longer_with_a_strong_will_and_for_less_when_hurt_or_faint():
    def hung_s(**settings):
        return measured("ledge", 2, rail_m=1.7, **settings)["hung_s"].mean()

    usual = hung_s()
    assert 20 < hung_s(resolve=0) < usual < hung_s(resolve=1) < 90
    assert hung_s(faint_at=5) < hung_s(wound=0.5) < usual


def test_it_backs_away_from_a_shelf_with_a_crate_that_it_takes_at_the_first_try():
    for seed in (3, 13, 17):
        run = start("carry", seed, {"kilograms": 15, "place": "shelf", "seconds": 12}).play()
        story = [each.cause for each in run.events if each.kind == "behaviour"]
        assert story[-3:] == ["take", "line_up", "walk"] and story.count("take") == 1


def test_it_drags_a_friend_of_its_own_weight_and_then_presses_on_the_wound():
    found = measured("rescue", 20)
    assert found["in_time"].mean() >= 0.8 and np.median(found["bleeding_share"]) < 0.5
