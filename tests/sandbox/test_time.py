import numpy as np
import pytest
from sandbox.player import SMALL, Player

from lodur.content import ContentStore
from lodur_harness.sandbox import Sandbox, measure_sandbox
from lodur_harness.server.protocol.shared import Notice, Pause, Scrub, SetSpeed, Step
from lodur_harness.server.protocol.tools import Delete, Pin, Place


def test_time_waits_for_the_first_visitor(tmp_path):
    world = Sandbox(ContentStore(tmp_path), "Open ground", SMALL)
    world.step()
    assert world.simulation.crowd.time == 0
    world.join(7)
    world.step()
    assert world.simulation.crowd.time > 0


def test_the_clock_can_be_paused_stepped_and_slowed(player):
    player.do(Pause(True))
    player.wait(1)
    player.do(Step())
    assert player.clock.time == pytest.approx(1 / 60)
    player.do(SetSpeed(0.1), Pause(False))
    player.wait(1)
    assert player.clock.time == pytest.approx(1 / 60 + 0.1)
    assert "from 0.05 to 2" in player.refusal(SetSpeed(50.0))


def test_a_shove_sends_a_crate_as_far_in_slow_motion(tmp_path):
    distances = []
    for speed in (1.0, 0.1):
        player = Player(tmp_path)
        crate = player.thing("Crate", z=20.0)
        player.do(SetSpeed(speed))
        player.strike("shove", crate)
        player.wait(0.4 / speed)
        distances.append(player.where(crate)[0])
    assert distances[0] < -0.5
    assert distances[1] == pytest.approx(distances[0], rel=0.08)


def test_thirty_seconds_can_be_scrubbed_back_and_playing_on_forgets_the_future(player):
    joe = player.puppet(posture="supine", sort="Dummy")
    player.wait(12)
    player.strike("sever", joe.name, "thigh_l")
    player.wait(30)
    player.do(Scrub(11.0))
    clock = player.clock
    assert (clock.time, clock.latest, clock.paused) == (pytest.approx(11), pytest.approx(42), True)
    assert (joe.lost_limbs, player.frame.limbs) == ((), [])
    player.do(Scrub(42.0))
    assert joe.lost_limbs == ("leg_l",)
    assert player.happened(kind="severed")

    player.do(Scrub(11.0), Pause(False))
    player.wait(2)
    assert player.clock.latest == pytest.approx(13)
    assert (joe.lost_limbs, player.happened(kind="severed")) == ((), [])


def test_fire_ropes_and_blasts_play_out_the_same_again_after_a_scrub(tmp_path):
    player = Player(tmp_path, "The yard")
    player.wait(12)
    story, places = [each.caption for each in player.happened(kind="world")], player.frame.objects
    player.do(Scrub(1.0), Pause(False))
    player.wait(11)
    assert [each.caption for each in player.happened(kind="world")] == story
    assert player.frame.objects == places


def test_a_puppet_that_blows_up_is_stopped_and_set_free_and_the_player_is_told(player):
    joe, ball = player.puppet(), player.thing("Ball", 2.0, z=9.0)
    player.do(Pin(player.spot(joe.name, "hand_l")))
    player.wait(0.5)
    physics = player.world.simulation.physics
    physics.data.xfrc_applied[physics.find(joe.name, "head")] = np.nan
    player.wait(0.5)
    assert player.last(Notice) == Notice("error", "Joe blew up in the physics, and was stopped and set free.")
    assert (player.clock.time, joe.upright, player.frame.links) == (pytest.approx(1), True, [])
    assert player.where(ball)[2] == pytest.approx(9 - 9.81 / 2, abs=0.05)


def test_an_object_that_blows_up_winds_the_world_back_a_moment_and_tells_the_player(player, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    joe, crate = player.puppet(), player.thing("Crate", 2.0)
    player.wait(1)
    physics = player.world.simulation.physics
    physics.data.qvel[physics.model.body_dofadr[physics.find(crate)]] = np.nan
    player.wait(1)
    assert (player.last(Notice).level, "blew up" in player.last(Notice).text) == ("error", True)
    assert player.clock.time > 1.5
    assert joe.upright
    assert player.where(crate) == pytest.approx((2, 0, 0), abs=0.01)
    assert (physics.data.tree_asleep < 0).sum() == 1
    assert not list(tmp_path.glob("*.TXT"))


def test_a_world_that_keeps_blowing_up_pauses_and_can_still_be_mended(player):
    crate = player.thing("Crate", z=50.0)
    player.wait(0.5)
    physics = player.world.simulation.physics
    physics.model.body_mass[physics.find(crate)] = np.nan
    player.wait(1)
    assert player.clock.paused
    player.do(Delete(crate), Place("object", "Ball", (0.0, 0.0, 1.0)), Pause(False))
    player.wait(1)
    assert player.clock.time > 0.9


def test_the_benchmark_counts_the_puppets_and_their_stream():
    cost = measure_sandbox(puppets=2, objects=1, seconds=0.2)
    assert cost.puppets == 2
    assert min(cost.mean_ms, cost.stream_kb_per_s) > 0
