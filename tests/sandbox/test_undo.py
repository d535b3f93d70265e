"""No command loses an edit for good."""

import pytest
from sandbox.player import Player

from lodur_harness.sandbox.recording.file import unpack
from lodur_harness.sandbox.recording.replay import Outcome, replay
from lodur_harness.server.protocol.inspector import Tune, Tuning, Vocabulary, Watch
from lodur_harness.server.protocol.scene import Catalogue, Download, Scene
from lodur_harness.server.protocol.shared import Notice, Pause, Scrub, SetSpeed
from lodur_harness.server.protocol.tools import (
    Launch,
    LoadLevel,
    Redo,
    Restart,
    RestoreContent,
    SaveLevel,
    SaveRecording,
    Undo,
)


def things(player):
    return [each.name for each in player.frame.objects]


def test_redo_brings_back_each_undone_change_with_its_events_until_another_is_made(player):
    joe = player.puppet()
    player.wait(0.3)
    player.strike("sever", joe.name, "hand_l")
    player.wait(0.3)
    frame, timeline = player.frame, player.timeline
    player.do(Undo(), Undo())
    player.wait(1)
    assert player.frame.redo == "Place Joe"
    player.do(Redo(), Redo())
    assert (player.frame.time, len(player.frame.limbs), player.timeline) == (frame.time, 1, timeline)
    player.do(Undo())
    assert player.frame.limbs == []
    player.thing("Crate", 2.0)
    assert player.refusal(Redo()) == "There is nothing to redo."


@pytest.mark.parametrize(("gestures", "gap_s", "left"), [((7, 8), 0, 0.3), ((0, 0), 1.1, 0.3), ((7, 7), 1.1, None)])
def test_two_changes_to_a_slider_are_undone_apart_unless_they_are_one_drag(player, gestures, gap_s, left):
    joe = player.puppet(sort="Dummy", posture="supine")
    usual = joe.species.values["reaction_s"]
    player.do(Tune(joe.name, "reaction_s", 0.3, gesture=gestures[0]))
    player.wait(gap_s)
    player.do(Tune(joe.name, "reaction_s", 0.4, gesture=gestures[1]), Undo())
    assert joe.species.values["reaction_s"] == (left or usual)


def test_the_widest_parameters_take_both_ends_of_their_ranges_and_can_be_reset(player):
    joe = player.puppet()
    player.do(Watch(joe.name))
    usual = player.last(Tuning).usual
    for each in sorted(player.last(Vocabulary).parameters, key=lambda each: each.high)[-10:]:
        reset = usual[each.name] if each.labels else usual[each.name][0]
        player.do(*(Tune(joe.name, each.name, value) for value in (each.low, each.high, reset)))
    assert player.last(Tuning).changed == []


def test_going_on_from_a_scrub_says_what_it_took_back_and_redo_returns_it(player):
    for x in (0.0, 2.0):
        player.wait(0.5)
        player.thing("Crate", x)
    player.do(Scrub(0.0), Pause(False))
    player.wait(0.1)
    assert "Redo brings back: 2 changes" in player.last(Notice).text
    assert (things(player), player.frame.unsaved) == ([], False)
    player.do(Redo())
    assert (len(things(player)), player.frame.unsaved) == (2, True)


@pytest.mark.parametrize("leave", [Restart(), LoadLevel("The clinic"), Launch("starve")])
def test_leaving_an_unsaved_level_can_be_undone_and_redone(player, leave):
    crate = player.thing("Crate")
    player.do(leave, Restart())
    opened = player.last(Scene).name
    assert (player.frame.unsaved, player.frame.undo) == (False, "Discard the changes to Open ground")
    player.do(Undo())
    assert (things(player), player.frame.unsaved, player.last(Scene).name) == ([crate], True, "Open ground")
    player.do(Redo())
    assert (crate in things(player), player.last(Scene).name) == (False, opened)


def test_a_change_to_a_level_that_undo_brought_back_is_what_redo_repeats(player):
    crate = player.thing("Crate")
    player.do(Restart(), Undo())
    ball = player.thing("Ball", x=2)
    player.do(Undo())
    assert player.frame.redo == f"Place {ball}"
    player.do(Redo())
    assert set(things(player)) == {crate, ball}
    assert player.frame.redo is None


def test_a_run_that_was_undone_redone_left_and_brought_back_replays_exactly(player):
    player.thing("Ball", z=2.0)
    player.wait(0.2)
    player.do(Undo(), Redo(), Restart(), SetSpeed(0.5), Undo())
    player.wait(0.2)
    player.do(SaveRecording())
    outcome = Outcome()
    worlds = list(replay(unpack(player.last(Download).content)[0], outcome))
    assert (len(worlds), outcome) == (25, Outcome())


def test_a_level_saved_under_a_new_name_is_the_one_that_starts_again(player):
    crate = player.thing("Crate")
    player.do(SaveLevel("Mine"))
    assert (player.last(Scene).name, player.frame.unsaved) == ("Mine", False)
    player.do(Undo())
    assert player.frame.unsaved
    player.do(Restart())
    assert things(player) == [crate]


def test_a_scenario_starts_again_with_its_settings_and_its_seed(player):
    player.do(Launch("hot-plate", {"celsius": 300}, seed=5), Restart(), SaveRecording())
    assert unpack(player.last(Download).content)[0].start.opening == Launch("hot-plate", {"celsius": 300}, seed=5)


def test_stopping_the_server_keeps_an_unsaved_level_in_the_trash(player, tmp_path):
    crate = player.thing("Crate")
    player.world.close()
    again = Player(tmp_path)
    again.world.close()
    (kept,) = again.last(Catalogue).trash
    again.do(RestoreContent(kept.number), LoadLevel("Open ground (unsaved)"))
    assert things(again) == [crate]
