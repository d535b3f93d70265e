"""Cold hurts, and then numbs."""

import pytest
from playing import of_kind, play, stage_with

import lodur


def causes(events, kind):
    return [event.cause for event in of_kind(events, kind)]


@pytest.mark.parametrize(
    ("celsius", "felt", "withdrawals"), [(25, [], []), (15, ["cold"], []), (-20, ["cold"], ["cold"])]
)
def test_cool_is_nothing_cold_is_felt_and_ice_is_pulled_from(celsius, felt, withdrawals):
    crowd = lodur.Crowd()
    joe = crowd.spawn("joe")
    joe.feel(lodur.Heat("hand_r", celsius), seconds=0.7)
    crowd.run(0.7)
    events = crowd.events()
    assert causes(events, "felt") == felt
    assert causes(events, "withdrawal") == withdrawals
    assert (joe.pain > 0.1) == bool(withdrawals)
    assert joe.wounds == {}


def test_a_hand_kept_in_ice_water_hurts_and_then_goes_numb_and_its_feeling_comes_back():
    crowd = lodur.Crowd()
    joe = crowd.spawn("joe")
    ice = joe.feel(lodur.Heat("hand_r", 0))
    crowd.run(10)
    worst = joe.pain
    crowd.run(110)
    assert joe.pain < worst / 2

    def feels_a_touch(region):
        crowd.events()
        joe.feel(lodur.Touch(region))
        crowd.run(0.5)
        return "touch" in causes(crowd.events(), "felt")

    ice.cancel()
    crowd.run(2)
    assert not feels_a_touch("hand_r")
    assert feels_a_touch("hand_l")
    crowd.run(60)
    assert feels_a_touch("hand_r")
    crowd.run(600)
    assert joe.skin_celsius["hand_r"] == 33


def test_a_numb_hand_hardly_feels_a_blow():
    crowd = lodur.Crowd()
    joe = crowd.spawn("joe")
    joe.feel(lodur.Heat("hand_r", 0), seconds=120)
    crowd.run(122)
    before = joe.why().urges
    for hand in ("hand_l", "hand_r"):
        joe.feel(lodur.Impact(hand, 8))
    crowd.tick(1 / 60)
    urges = joe.why().urges
    assert before["hand_r"] == 0
    assert urges["hand_r"] < urges["hand_l"] / 4


@pytest.mark.parametrize("order", [1, -1])
def test_ice_is_not_hidden_by_something_warm_or_by_a_flood(order):
    crowd = lodur.Crowd()
    joe = crowd.spawn("joe")
    for celsius in (-20, 36)[::order]:
        joe.feel(lodur.Heat("hand_r", celsius))
    for _ in range(100):
        joe.feel(lodur.Touch("chest"), seconds=1)
    crowd.run(1)
    assert "cold" in causes(crowd.events(), "withdrawal")


def test_a_puppet_steps_off_a_freezing_plate():
    stage = stage_with('<geom name="ice" type="box" size=".4 .4 .002" pos="0 0 .002"/>')
    joe = stage.spawn("joe", at=(0, 0, 0.004))
    stage.heat("ice", celsius=-40)
    events = play(stage, 4)
    assert {event.source for event in events if event.cause == "cold"} >= {"ice"}
    assert "step_off" in causes(events, "behaviour")
    assert abs(stage.body(joe, "pelvis").xpos[:2]).max() > 0.5


def test_a_cut_hurts_less_in_a_numb_hand():
    crowd = lodur.Crowd()
    joe = crowd.spawn("joe")
    joe.feel(lodur.Heat("hand_r", 0), seconds=120)
    crowd.run(121)
    before = joe.pain_by_region["hand_r"]
    for hand in ("hand_l", "hand_r"):
        joe.cut(hand)
    crowd.run(1)
    assert joe.pain_by_region["hand_r"] - before < joe.pain_by_region["hand_l"] / 3
