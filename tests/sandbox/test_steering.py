"""A tab's stick."""

from math import inf, nan

import numpy as np
import pytest
from sandbox.player import SMALL, TAB, Player

import lodur
from lodur.content.documents import Objective
from lodur_harness.sandbox.recording.file import unpack
from lodur_harness.sandbox.recording.replay import Outcome, replay
from lodur_harness.server.protocol.scene import Download, Scene
from lodur_harness.server.protocol.shared import Pause, Scrub
from lodur_harness.server.protocol.tools import (
    Delete,
    Launch,
    LoadLevel,
    Restart,
    SaveLevel,
    SaveRecording,
    Steer,
    Undo,
    Want,
)

EAST = (1.0, 0.0)
OTHER_TAB = TAB + 1


@pytest.fixture
def player(tmp_path):
    return Player(tmp_path, "The terrace", SMALL._replace(puppets=2, objects=4))


@pytest.fixture
def pip(player):
    return player.world.simulation.crowd["Pip"]


def test_a_stick_walks_a_puppet_and_is_no_edit(player, pip):
    start = player.where("Pip", "pelvis")
    for _ in range(5):
        player.do(Steer("Pip", EAST))
        player.wait(0.5)
    assert player.where("Pip", "pelvis")[0] > start[0] + 1.2
    assert player.frame.undo is None
    assert not player.frame.unsaved
    player.do(Steer("Pip", facing=1.0, crouch=0.5))
    player.wait(0.1)
    assert pip.objective == lodur.Move((0, 0), 1.0, 0.5)


@pytest.mark.parametrize("ending", ["let go", "closed tab", "another puppet"])
def test_a_puppet_that_is_no_longer_steered_wants_nothing(player, pip, ending):
    player.do(Steer("Pip", EAST))
    player.wait(0.1)
    if ending == "closed tab":
        player.world.leave(TAB)
    else:
        player.do(Steer(None if ending == "let go" else player.puppet(-2, -3).name))
    player.wait(0.1)
    assert pip.objective is None


def test_the_stick_of_a_silent_tab_comes_to_rest(player, pip):
    player.do(Steer("Pip", EAST))
    player.wait(1.9)
    assert pip.objective == lodur.Move(EAST)
    player.wait(0.2)
    assert pip.objective == lodur.Move((0, 0))


def test_a_resting_stick_in_another_tab_does_not_hold_a_puppet_back(player, pip):
    player.do(Steer("Pip", EAST))
    player.world.handle(OTHER_TAB, Steer("Pip"))
    player.wait(0.1)
    assert pip.objective == lodur.Move(EAST)


def test_a_scrub_shows_the_walk_and_resumes_with_the_stick_as_it_is_now(player, pip):
    player.do(Steer("Pip", EAST))
    player.wait(1)
    then = player.where("Pip", "pelvis")
    player.wait(0.6)
    player.do(Scrub(1.0), Steer("Pip", (0.0, 1.0)), Steer(None))
    assert player.where("Pip", "pelvis") == pytest.approx(then, abs=0.01)
    assert pip.objective == lodur.Move(EAST)
    assert player.clock.latest == pytest.approx(1.6)
    player.do(Pause(False))
    player.wait(0.1)
    assert pip.objective is None


def test_a_recording_repeats_the_steering(player):
    for command in (Steer("Pip", EAST), Steer("Pip", (0.0, -1.0), 1.5, 1.0), Scrub(0.4), Pause(False)):
        player.do(command)
        player.wait(0.4)
    player.world.leave(TAB)
    player.wait(0.2)
    player.do(SaveRecording())
    outcome = Outcome()
    *_, world = replay(unpack(player.last(Download).content)[0], outcome)
    assert outcome == Outcome()
    assert np.array_equal(world.simulation.physics.data.qpos, player.world.simulation.physics.data.qpos)


def test_a_level_that_is_saved_while_steering_does_not_keep_the_stick(player):
    player.do(Steer("Pip", EAST))
    player.wait(0.1)
    player.do(SaveLevel("Mine"))
    assert player.store.get("level", "Mine").puppets[0].objective is None


def test_a_stick_does_not_outlast_its_level_or_its_puppet(player, pip):
    player.puppet(-2, -3)
    player.do(Steer("Pip", EAST))
    player.wait(0.1)
    player.do(Restart(), Undo())
    player.wait(0.1)
    assert pip.objective is None
    player.do(Steer("Pip", EAST), Delete("Pip"))
    player.wait(0.1)
    namesake = player.puppet(name="Pip")
    player.wait(0.1)
    assert namesake.objective is None


def test_a_bad_stick_is_refused(player, pip):
    assert "Pip" in player.refusal(Steer("Nobody"))
    for bad in ({"velocity": (nan, 0.0)}, {"velocity": (0.0, 11.0)}, {"facing": inf}, {"crouch": 1.5}):
        assert next(iter(bad)) in player.refusal(Steer("Pip", **bad))
    player.wait(0.1)
    assert pip.objective is None


def test_a_player_is_told_why_a_goal_or_a_stick_has_no_effect(player, pip):
    player.do(Steer("Pip"))
    assert "is being steered" in player.refusal(Want("Pip", Objective("go_to")))
    player.do(Steer(None))
    pip.bleed("chest", ml_per_s=500)
    player.wait(5)
    (notice,) = player.tries(Steer("Pip"))
    assert "will not move" in notice.text
    assert player.tries(Steer("Pip", EAST)) == []
    player.do(Launch("starve"), Steer(None))
    assert not player.last(Scene).has_physics
    assert "no physics" in player.refusal(Steer(player.frame.puppets[0].name))
    player.do(LoadLevel("Open ground"))
    assert player.last(Scene).has_physics
