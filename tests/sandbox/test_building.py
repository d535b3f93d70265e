"""Tools land on what they are aimed at, in a paused world too."""

from math import dist

import pytest

from lodur_harness.server.protocol.shared import Pause, Scrub
from lodur_harness.server.protocol.tools import Delete, Drag, Grab, Pin, Place, Release, Rope, Spot, Strike, Undo


def move(player, name, to, region=None):
    player.do(Grab(player.spot(name, region)), Drag(to), Release((9.0, 0.0, 0.0)))


def put_on(player, kind, name, region):
    spot = player.spot(name, region)
    return Place("object", kind, spot.point, on=spot)


def test_a_remedy_placed_on_a_puppet_is_used_at_once_or_says_why_not(player):
    joe = player.puppet(name="Joe")
    player.do(Pause(True))
    assert player.refusal(put_on(player, "Tourniquet", "Joe", "thigh_l")) == "Joe has no bleeding limb to tie off."
    player.strike("cut", "Joe", "thigh_l")
    player.strike("cut", "Joe", "forearm_r")
    player.do(put_on(player, "Tourniquet", "Joe", "shin_l"), put_on(player, "Adrenaline", "Joe", "head"))
    assert joe.tourniquets == ("leg_l",)
    assert joe.adrenaline == 1
    assert player.frame.objects == []
    player.do(Undo())
    assert joe.adrenaline < 1


def test_any_other_object_placed_on_a_puppet_is_put_beside_that_spot(player):
    player.puppet(name="Joe")
    player.do(put_on(player, "Ball", "Joe", "head"))
    assert dist(player.where("Ball 1"), player.where("Joe", "head")) < 0.5


def test_a_paused_drag_moves_an_object_which_then_falls_and_is_one_undo(player):
    crate = player.thing("Crate")
    player.wait(2)
    player.do(Pause(True), Grab(player.spot(crate)), Drag((1.0, 0.0, 1.0)), Drag((2.0, 1.0, 1.5)), Release((9.0, 0, 0)))
    assert player.where(crate) == pytest.approx((2, 1, 1.5), abs=0.01)
    player.do(Scrub(1.0), Scrub(2.0))
    assert player.where(crate) == pytest.approx((2, 1, 1.5), abs=0.01)
    player.do(Pause(False))
    player.wait(1.5)
    assert player.where(crate) == pytest.approx((2, 1, 0), abs=0.05)
    player.do(Undo())
    assert player.where(crate) == pytest.approx((0, 0, 0), abs=0.01)


def test_a_paused_drag_stops_short_of_the_ground_and_of_other_things(player):
    first, second = player.thing("Crate"), player.thing("Crate", 2.0)
    player.wait(2)
    player.do(Pause(True))
    move(player, first, (1.0, 0.0, -0.2))
    assert player.where(first) == pytest.approx((1, 0, 0), abs=0.07)
    move(player, first, (2.0, 0.0, 0.0))
    assert dist(player.where(first), player.where(second)) > 0.3


def test_a_puppet_moved_while_paused_stands_on_unhurt_where_it_is_put(player):
    joe = player.puppet(name="Joe")
    player.wait(1)
    player.do(Pause(True))
    move(player, "Joe", (3.0, 2.0, player.spot("Joe", "pelvis").point[2]), "pelvis")
    player.do(Pause(False))
    player.wait(2)
    assert player.where("Joe", "pelvis")[:2] == pytest.approx((3, 2), abs=0.2)
    assert joe.upright
    assert joe.wounds == {}


def test_a_paused_drag_takes_a_pin_along_and_is_held_by_a_rope(player):
    player.do(Pause(True))
    crate, ball = player.thing("Crate"), player.thing("Ball", 5.0, z=1.0)
    player.do(Pin(player.spot(crate)), Rope(player.spot(ball), Spot((5.0, 0.0, 3.0))))
    move(player, crate, (0.0, 1.0, 2.0))
    move(player, ball, (9.0, 0.0, 3.0))
    assert player.where(ball) == pytest.approx((7, 0, 3), abs=0.02)
    player.do(Pause(False))
    player.wait(0.7)
    assert player.where(crate) == pytest.approx((0, 1, 2), abs=0.05)
    assert dist(player.where(ball), (5, 0, 3)) == pytest.approx(2, abs=0.05)
    assert player.where(ball)[2] < 1.5


def test_each_loose_limb_is_moved_and_deleted_alone(player):
    player.puppet(name="Joe")
    player.do(Pause(True))
    for region in ("hand_l", "hand_r", "foot_l"):
        player.strike("sever", "Joe", region)
    first, second, third = (each.name for each in player.frame.limbs)
    move(player, third, (2.0, 2.0, 1.0), "shin_l")
    player.do(Delete(second))
    assert [each.name for each in player.frame.limbs] == [first, third]
    assert player.where(third, "shin_l") == pytest.approx((2, 2, 1), abs=0.01)
    player.do(Undo())
    assert len(player.frame.limbs) == 3


@pytest.mark.parametrize("tool", ["cut", "burn", "shoot", "sever"])
def test_a_rope_is_parted_by_every_tool_that_harms(player, tool):
    ball = player.thing("Ball", z=1.0)
    player.do(Rope(player.spot(ball), Spot((0.0, 0.0, 3.0))))
    on_the_rope = Spot((0.0, 0.0, 2.0), "rope 1")
    assert "cannot be pushed" in player.refusal(Strike("poke", on_the_rope, (1.0, 0.0, 0.0)))
    player.do(Strike(tool, on_the_rope, (1.0, 0.0, 0.0)))
    assert player.frame.links == []
    assert len(player.happened(who="rope 1")) == 1


def test_a_puppet_that_has_arrived_heeds_a_new_lure_and_one_on_its_way_does_not(player):
    joe = player.puppet(name="Joe")
    player.thing("Goal flag", 1.5)
    player.wait(0.3)
    player.thing("Goal flag", 1.5, 2.0)
    player.wait(0.3)
    assert joe.objective.point == pytest.approx((1.5, 0, 0), abs=0.01)
    player.wait(12)
    assert len(player.happened(kind="arrived")) == 2
    assert joe.objective.point == pytest.approx((1.5, 2, 0), abs=0.1)
