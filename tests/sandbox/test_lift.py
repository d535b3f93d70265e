"""The lift, in the level that ships with it."""

import numpy as np
import pytest
from sandbox.player import SMALL, Player

from lodur.content.shipped.objects import LIFT_HEIGHT_M, LIFT_THICKNESS_M
from lodur.content.shipped.terrace import EAST, LIFT_AT, TOP_M
from lodur_harness.server.protocol.shared import Pause, Scrub, SetSpeed
from lodur_harness.server.protocol.tools import Delete, Drag, Grab, LoadLevel, Release, SaveLevel, Steer, Use

X, Y = LIFT_AT
RISING_S, AT_THE_TOP_S, ROUND_TRIP_S = 6.0, 8.0, 15.6


@pytest.fixture
def player(tmp_path):
    player = Player(tmp_path, "The terrace", SMALL._replace(puppets=1, objects=5))
    player.do(Delete("Pip"))
    return player


def test_a_puppet_rides_up_and_is_steered_off_onto_the_terrace(player):
    rider = player.puppet(X + 0.3, Y + 0.3, LIFT_THICKNESS_M, facing=np.pi)
    player.wait(AT_THE_TOP_S)
    assert player.where("Lift") == pytest.approx((X, Y, LIFT_HEIGHT_M), abs=0.005)
    for _ in range(3):
        player.do(Steer(rider.name, (-1.0, 0.0)))
        player.wait(1)
    x, _, z = player.where(rider.name, "pelvis")
    assert x < EAST - 0.5
    assert z > TOP_M + 0.7
    assert rider.pain < 0.05


def test_it_brings_a_crate_back_down_and_stays_at_a_stop_while_it_is_off(player):
    crate = player.thing("Crate", X + 0.6, Y, LIFT_THICKNESS_M)
    player.wait(RISING_S)
    player.do(Use("Lift"))
    player.wait(ROUND_TRIP_S - RISING_S)
    assert player.where(crate)[2] == pytest.approx(TOP_M, abs=0.01)
    player.do(Use("Lift"))
    player.wait(AT_THE_TOP_S)
    assert player.where(crate) == pytest.approx((X + 0.6, Y, LIFT_THICKNESS_M), abs=0.01)


def test_a_scrub_slow_motion_and_a_save_half_way_up_leave_its_stops_where_they_were(player):
    player.wait(AT_THE_TOP_S)
    player.do(Scrub(RISING_S), Pause(False), SetSpeed(0.05))
    player.wait(1)
    half_way = player.where("Lift")
    assert 0.5 < half_way[2] < 1.0
    player.do(SetSpeed(1.0), SaveLevel("Mine"), LoadLevel("Mine"))
    assert player.where("Lift") == pytest.approx(half_way, abs=0.005)
    player.wait(AT_THE_TOP_S - RISING_S)
    assert player.where("Lift") == pytest.approx((X, Y, LIFT_HEIGHT_M), abs=0.005)


def test_it_works_from_wherever_it_is_dragged(player):
    player.wait(0.1)
    player.do(Pause(True), Grab(player.spot("Lift")), Drag((0.0, -4.0, 0.0)), Release(), Pause(False))
    player.wait(AT_THE_TOP_S)
    assert player.where("Lift") == pytest.approx((0, -4, LIFT_HEIGHT_M), abs=0.03)


def test_it_stops_on_what_is_under_it_and_then_carries_on(player):
    player.wait(AT_THE_TOP_S)
    crate = player.thing("Crate", X, Y)
    player.wait(ROUND_TRIP_S - AT_THE_TOP_S)
    assert player.where("Lift")[2] == pytest.approx(0.5, abs=0.02)
    player.do(Delete(crate))
    player.wait(2)
    assert player.where("Lift") == pytest.approx((X, Y, 0), abs=0.005)
