"""What outlives the server."""

import shutil
from pathlib import Path

import pytest
from being.player import BeingPlayer
from msgspec.structs import replace

import lodur.debug
from lodur.content.being import BeingDocument, BeingFile
from lodur.content.envelopes import from_envelope, to_envelope
from lodur.content.store_file import StoreFile
from lodur_harness.being.world import PixelWorld
from lodur_harness.server.protocol.being import Ancestors, HistoryFile, LifeRecord
from lodur_harness.server.protocol.chat import Conversation
from lodur_harness.server.protocol.shared import Notice


def settable(who):
    return {name: each.value for name, each in lodur.debug.variables(who).items() if each.settable}


def test_body_place_age_history_log_and_conversation_survive_a_restart(player):
    player.send("SendTo", x=400)
    player.wait(160)
    player.send("Tune", who="Ask", parameter="digestion_share", value=0.001)
    player.send("Feed")
    player.send("Say", who="Ask", text="Sit down, ☃")
    player.wait(10)
    player.send("WatchHistory", seconds=600)
    before, body, history, log = player.being, settable(player.who), player.view("History"), player.log

    player.restart()
    player.send("WatchHistory", seconds=600)
    for name in ("name", "age_s", "x", "y", "facing", "state", "hungry", "heart_bpm", "track", "fruit"):
        assert getattr(player.being, name) == getattr(before, name)
    assert (settable(player.who), player.view("History"), player.log) == (body, history, log)
    assert player.who.species.values["digestion_share"] == 0.001
    assert player.news(Conversation)[-1].lines[0].text == "Sit down, ☃"


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [("stomach.glucose", 0, "starvation"), ("blood", 0.3, "blood_loss"), ("head.cut", 1, "wound")],
)
def test_death_lasts_with_its_cause(player, variable, value, cause):
    player.send("SetVariable", who="Ask", variable=variable, value=value)
    player.wait(600, speed=1000)
    before = player.being
    player.restart()
    player.wait(10)
    after = player.being
    assert (after.alive, after.cause_of_death, after.heart_bpm) == (False, cause, 0)
    assert (after.age_s, after.frame, after.reason) == (before.age_s, before.frame, before.reason)
    assert after.reason == f"it died of {after.died_of}"  # the banner and the log use the same words


def test_a_restart_does_not_wake_the_unconscious(player):
    player.send("SetVariable", who="Ask", variable="daze", value=1.2)
    player.wait(3)
    player.restart()
    player.wait(1)
    assert player.being.state == "unconscious"
    player.wait(5)
    assert player.being.state == "standing"


def test_a_new_being_keeps_the_whole_record_of_the_old_one(player):
    player.wait(600, speed=1000)
    player.send("Scrub", time=0)
    player.send("NewBeing", name="../Bo")
    player.send("NewBeing")
    player.restart()
    fates = [(each.name, each.fate) for each in player.news(Ancestors)[-1].lives]
    assert fates == [("Ask", "died of starvation"), ("../Bo", "was replaced while alive")]
    assert (player.being.alive, player.log) == (True, ["Lif is born"])
    (envelope,) = StoreFile(player.folder / "lives" / "0001.cc").read().values()
    assert from_envelope(envelope, "being", "Ask").log[-1].caption == "Ask lies dead: it died of starvation"


def test_a_second_world_on_the_same_folder_is_refused_until_the_first_closes(player):
    with pytest.raises(ValueError, match="Another server is running"):
        PixelWorld(player.folder)
    player.restart()


def test_a_damaged_save_gives_way_to_the_one_before_and_with_none_is_left_alone(player):
    save = player.folder / "being.cc"
    for _ in range(2):
        player.wait(10)
        player.restart()
    player.world.close()
    save.write_bytes(save.read_bytes()[:500])
    player.start()
    assert player.being.age_s >= 10
    assert "was damaged" in player.news(Notice)[0].text

    player.world.close()
    save.write_bytes(b"ruined")
    save.with_suffix(".cc.backup").unlink()
    with pytest.raises(ValueError, match="no good backup"):
        player.start()
    assert save.read_bytes() == b"ruined"


def test_a_save_that_fails_is_reported_and_tried_again(player):
    (obstacle := player.folder / "being.cc.draft").mkdir()
    player.wait_by_the_wall(lambda: player.news(Notice))
    assert "not being saved" in player.news(Notice)[0].text
    assert "Cannot save" in player.refusal("NewBeing")
    obstacle.rmdir()
    player.wait_by_the_wall(lambda: "saved again" in player.news(Notice)[-1].text)
    assert player.being.name == "Ask"


def test_a_being_from_a_newer_release_is_refused_and_kept(meadow_folder):
    class Future(BeingDocument, frozen=True):
        VERSION = 2

    envelope = to_envelope(Future("Ask"))
    StoreFile(meadow_folder / "being.cc").overwrite({(envelope.type, envelope.key): envelope})
    before = (meadow_folder / "being.cc").read_bytes()
    with pytest.raises(ValueError, match="newer Lodur"):
        PixelWorld(meadow_folder)
    assert (meadow_folder / "being.cc").read_bytes() == before


def test_variables_that_this_release_lacks_are_passed_over(player):
    player.world.close()
    file = BeingFile(player.folder)
    saved = file.read()
    file.write(replace(saved, body=replace(saved.body, variables={"spleen": 1, "blood": 0.9}, tuning={"luck": 7})))
    file.close()
    player.start()
    assert (player.who.blood, player.who.organs.brain.oxygen) == (0.9, pytest.approx(0.5, abs=0.05))


def test_a_being_saved_in_version_1_still_opens(meadow_folder):
    """Never save this file again: it stands for every being that people already keep."""
    shutil.copy(Path(__file__).with_name("being-v1.cc"), meadow_folder / "being.cc")
    player = BeingPlayer(meadow_folder)
    player.send("WatchHistory", seconds=60)
    being = player.being
    assert (being.name, being.age_s, being.x, being.state, being.autonomy) == ("Embla", 20, 400, "sitting", True)
    assert sum(being.track) > 0.5
    assert (player.who.resolve, player.who.species.values["hungry_below"]) == (0.8, 0.3)
    assert len(player.view("History").series["heart_bpm"]) == 20
    assert "Embla eats: you fed it" in player.log
    assert player.news(Conversation)[-1].lines[0].text == "Sit down"
    assert player.news(Ancestors)[-1].lives[0].fate == "died of starvation"
    player.wait(600, speed=1000)
    assert player.who.conscious
    player.world.close()


@pytest.mark.parametrize(
    ("kind", "fields"), [("Pause", {"paused": True}), ("Step", {}), ("StepBeat", {}), ("Scrub", {"time": 2})]
)
def test_a_world_that_was_paused_is_paused_after_a_restart(player, kind, fields):
    player.wait(5)
    player.restart()
    assert not player.view("Clock").paused
    player.send(kind, **fields)
    player.restart()
    player.wait(5)
    assert player.being.age_s == pytest.approx(5, abs=0.1)
    player.send("Pause", paused=False)
    player.restart()
    assert not player.view("Clock").paused


def test_the_advice_after_a_death_is_only_what_can_be_done(player):
    player.wait(600, speed=1000)
    assert player.refusal("Feed").endswith("Scrub back, or start a new being.")
    player.send("Scrub", time=300)
    player.send("Pause", paused=False)
    player.wait(600, speed=1000)
    assert player.refusal("Feed").endswith("Scrub back, or discard the what-if.")
    assert "Keep or discard" in player.refusal("NewBeing")
    player.restart()
    assert player.refusal("Feed") == "Ask is dead, and death lasts. Start a new being."


def opened(player, number):
    player.send("OpenLife", number=number, seconds=3600)
    return player.news(LifeRecord)[-1]


def test_an_earlier_life_opens_with_its_plots_log_and_conversation(player):
    player.send("Say", who="Ask", text="Hello")
    player.wait(600, speed=1000)
    log = player.log
    player.send("NewBeing", name="Ask")
    player.send("NewBeing")
    player.restart()
    record = opened(player, 1)
    assert (record.series["heart_bpm"][0] > 60, record.series["heart_bpm"][-1]) == (True, 0)
    assert [each.caption for each in record.log] == log
    assert record.conversation[0].text == "Hello"
    assert opened(player, 2).conversation == []
    player.send("ExportHistory", life=1, seconds=3600)
    assert len(player.news(HistoryFile)[-1].csv.splitlines()) == len(record.times) + 1


def test_an_earlier_life_is_found_by_its_contents_or_says_what_is_wrong_with_its_file(player):
    player.send("NewBeing")
    first = player.folder / "lives" / "0001.cc"
    shutil.copy(first, first.with_name("0002.cc"))
    player.send("NewBeing")
    assert opened(player, 2).log[0].caption == "Embla is born"

    first.with_name("0002.cc").unlink()
    first.write_bytes(b"ruined")
    assert opened(player, 1).fault.endswith("0001.cc is damaged.")
    first.unlink()
    assert "0001.cc is missing" in opened(player, 1).fault
    assert "no earlier life 3" in opened(player, 3).fault
