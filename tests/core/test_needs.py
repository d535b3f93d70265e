"""The choice between eating and sitting."""

import pytest

import lodur
from lodur.debug import set_variable


def being(crowd, hungry, fatigue):
    who = crowd.spawn("ask", species="being")
    for organ in who.organs._fields if hungry else ():
        set_variable(who, f"{organ}.glucose", 0.3)
    set_variable(who, "fatigue", fatigue)
    return who


@pytest.mark.parametrize(
    ("hungry", "fatigue", "offers", "chosen"),
    [
        (False, 0.0, [lodur.Food(), lodur.Seat()], "stand"),
        (True, 0.5, [], "stand"),
        (True, 0.0, [lodur.Food(), lodur.Seat()], "eat"),
        (False, 0.5, [lodur.Food(), lodur.Seat()], "sit"),
        (True, 0.5, [lodur.Food(), lodur.Seat()], "eat"),
        (True, 0.5, [lodur.Seat()], "sit"),
    ],
)
def test_it_meets_a_need_that_it_can_and_hunger_comes_first(hungry, fatigue, offers, chosen):
    crowd = lodur.Crowd()
    who = being(crowd, hungry, fatigue)
    for offer in offers:
        who.feel(offer)
    crowd.run(3)
    assert who.behaviour == chosen


def test_it_eats_until_it_is_fed_and_then_sits_until_it_is_well_rested():
    crowd = lodur.Crowd()
    who = being(crowd, hungry=True, fatigue=0.4)
    food = who.feel(lodur.Food())
    who.feel(lodur.Seat())
    crowd.run(3)
    who.feed()
    crowd.run(1)
    assert who.behaviour == "sit"
    food.cancel()
    while who.behaviour == "sit" and crowd.time < 600:
        crowd.run(1)
    assert who.fatigue == pytest.approx(0.15, abs=0.01)


def test_food_does_not_stop_a_weak_will_on_its_way_there():
    crowd = lodur.Crowd()
    who = being(crowd, hungry=True, fatigue=0.0)
    who.feel(lodur.Food())
    crowd.run(3)
    who.want(lodur.GoTo((5, 0, 0)), pull=0.1)
    crowd.run(1)
    assert who.behaviour == "walk"
