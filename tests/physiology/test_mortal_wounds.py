import pytest

import lodur
from lodur import debug


def test_a_destroyed_brain_or_heart_kills_within_a_second(crowd):
    joe, ann = crowd.spawn("joe"), crowd.spawn("ann")
    joe.shoot("head", 1.0)
    for _ in range(2):
        ann.shoot("chest", 0.95)
    crowd.run(1)
    assert (joe.cause_of_death, ann.cause_of_death) == ("wound", "wound")
    assert joe.heart_bpm == ann.heart_bpm == 0


def test_kill_ends_a_life_once_and_heal_gives_it_back(crowd):
    joe = crowd.spawn("joe")
    joe.kill()
    joe.kill()
    crowd.run(0.1)
    assert [each.cause for each in crowd.events() if each.kind == "died"] == ["killed"]
    assert joe.behaviour == "dead"
    joe.heal()
    crowd.run(5)
    assert joe.conscious
    assert joe.heart_bpm > 50


def test_nobody_lives_for_ten_minutes_in_a_furnace(crowd):
    joe = crowd.spawn("joe")
    for region in lodur.REGIONS:
        joe.feel(lodur.Heat(region, celsius=1000))
    crowd.run(600)
    assert joe.cause_of_death == "burn"


def test_a_hand_in_a_furnace_does_not_kill(crowd):
    joe = crowd.spawn("joe")
    joe.feel(lodur.Heat("hand_r", celsius=1000))
    crowd.run(1800)
    assert joe.conscious


def test_a_crushed_belly_bleeds_inside_where_nothing_shows(crowd):
    joe = crowd.spawn("joe")
    joe.feel(lodur.Impact("abdomen", newton_seconds=700))
    crowd.run(60)
    assert joe.bleeding == 0
    assert joe.internal_bleeding > 1
    assert joe.blood < 0.99
    crowd.run(3600)
    assert joe.cause_of_death == "blood_loss"


def test_one_heavy_blow_breaks_a_shin_and_many_light_ones_do_not(crowd):
    joe, ann = crowd.spawn("joe"), crowd.spawn("ann")
    joe.feel(lodur.Impact("shin_l", newton_seconds=160))
    for _ in range(8):
        ann.feel(lodur.Impact("shin_l", newton_seconds=25))
        crowd.run(3)
    assert (joe.fractures, ann.fractures) == (("shin_l",), ())
    assert [(each.who, each.region) for each in crowd.events() if each.cause == "fracture"] == [("joe", "shin_l")]
    assert joe.strengths[lodur.MUSCLES.index("knee_l")] < 0.15
    joe.heal()
    assert joe.fractures == ()


def test_a_saved_condition_keeps_fractures_bleeding_inside_and_fear(crowd):
    joe, twin = crowd.spawn("joe"), crowd.spawn("twin")
    healthy = debug.condition(twin)
    joe.feel(lodur.Impact("shin_l", newton_seconds=160))
    joe.feel(lodur.Impact("abdomen", newton_seconds=700))
    joe.feel(lodur.Named("explosion"))
    crowd.run(2)
    debug.set_condition(twin, debug.condition(joe))
    crowd.run(1)
    assert twin.fractures == ("shin_l",)
    assert twin.internal_bleeding == pytest.approx(joe.internal_bleeding, rel=0.02)
    assert twin.fear == pytest.approx(joe.fear, abs=0.1)
    assert twin.fear > 0.3
    debug.set_condition(twin, healthy)
    crowd.run(1)
    assert (twin.fractures, twin.internal_bleeding, twin.fear) == ((), 0, 0)
