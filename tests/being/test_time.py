"""Pausing, stepping, speeding, scrubbing, what-ifs and history."""

import csv
import io
import pickle
import socket

import pytest
from being.keeping import Keeper

import lodur.debug
from lodur_harness.being.playback.time_series import SAMPLES, SERIES, History
from lodur_harness.inspector.history import MOMENTS, MOST_HAPPENINGS
from lodur_harness.server.protocol.being import BeatStages, HistoryFile
from lodur_harness.server.protocol.chat import Conversation, Said
from lodur_harness.voice import Endpoint

DAY_S = 86_400


def test_stepping_a_beat_pauses_and_shows_what_each_of_the_seven_stages_changed(keeper):
    keeper.send("Feed")
    before = keeper.who.organs.brain.glucose
    keeper.send("StepBeat")
    keeper.wait(5)
    stages = {
        stage.name: {each.variable: each for each in stage.changes} for stage in keeper.news(BeatStages)[0].stages
    }
    assert list(stages) == ["terminal", "consume", "stomach", "lung", "heart", "deficit", "rate"]
    assert stages["consume"]["brain.glucose"].before == before > stages["consume"]["brain.glucose"].after
    assert stages["stomach"]["track.0"].after > 0
    assert keeper.view("Clock").time == 0


def test_the_same_life_is_lived_at_any_speed(keeper):
    keeper.send("SetAutonomy", on=True)
    keeper.send("StartTrial", name="sprint")
    keeper.send("Scrub", time=0)
    lives = []
    for speed in (1000, 12.5):
        keeper.send("Pause", paused=False)
        keeper.wait(200, speed)
        lives.append((lodur.debug.variables(keeper.who), keeper.world.reel.life.status, keeper.log))
        keeper.send("Scrub", time=0)
    assert lives[0] == lives[1]
    assert lives[0][1].tick == 200 * 60


def test_scrubbing_only_looks_and_the_present_is_still_the_saved_life(keeper):
    keeper.wait(200)
    present = keeper.being
    keeper.send("Scrub", time=20)
    assert (keeper.being.age_s, keeper.being.hungry, keeper.being.what_if) == (pytest.approx(20, abs=2), False, None)
    keeper.send("Scrub", time=1e6)
    assert keeper.being == present
    keeper.send("Feed")
    assert keeper.being.what_if is None


def save_it_in_a_what_if(keeper):
    keeper.wait(600)
    keeper.send("Scrub", time=200)
    keeper.send("Say", who="Ask", text="Eat something")
    keeper.send("Feed")
    keeper.send("Pause", paused=False)
    keeper.wait(400)
    assert (keeper.being.alive, keeper.being.what_if) == (True, pytest.approx(200, abs=10))
    assert "Ask dies, from starvation" not in keeper.log


def test_a_what_if_leaves_the_saved_life_alone_even_through_a_restart(keeper):
    save_it_in_a_what_if(keeper)
    assert "what-if" in keeper.refusal("NewBeing")
    keeper.restart()
    assert (keeper.being.alive, keeper.being.what_if) == (False, None)


def test_dropping_a_what_if_brings_back_the_saved_life_with_its_log_and_conversation(keeper):
    save_it_in_a_what_if(keeper)
    keeper.send("Scrub", time=100)
    keeper.send("Step")
    keeper.send("EndWhatIf", keep=False)
    assert (keeper.being.alive, keeper.being.what_if, keeper.news(Conversation)[-1].lines) == (False, None, [])
    assert "Ask dies, from starvation" in keeper.log
    assert "not a what-if" in keeper.refusal("EndWhatIf", keep=True)


def test_a_what_if_that_is_kept_replaces_the_saved_life(keeper):
    save_it_in_a_what_if(keeper)
    keeper.send("EndWhatIf", keep=True)
    keeper.restart()
    assert (keeper.being.alive, keeper.being.what_if) == (True, None)


def test_a_late_reply_to_an_abandoned_moment_is_dropped(meadow_folder):
    with socket.create_server(("127.0.0.1", 0)) as model:
        keeper = Keeper(meadow_folder, Endpoint(f"http://127.0.0.1:{model.getsockname()[1]}/v1"))
        keeper.wait(20)
        keeper.send("Say", who="Ask", text="What is on your mind?")
        model.settimeout(30)
        with model.accept()[0] as call:
            call.settimeout(30)
            call.recv(1)
            keeper.send("Scrub", time=5)
            keeper.send("Pause", paused=False)
            while call.recv(4096):  # until the world hangs up, so that no reply can come
                pass
        keeper.wait(5)
        keeper.world.close()
    assert [each.line.speaker for each in keeper.news(Said) if each.line.text] == ["player"]
    assert keeper.who.ledger.glucose.thought == 0


def test_history_is_plotted_and_exported_up_to_the_moment_on_show(keeper):
    keeper.send("WatchHistory", seconds=60)
    keeper.wait(100)
    history = keeper.view("History")
    assert history.times == list(range(41, 101))
    assert history.series["brain.glucose"][-1] == pytest.approx(keeper.who.organs.brain.glucose, abs=1e-4)

    keeper.send("Scrub", time=50)
    keeper.send("ExportHistory")
    rows = list(csv.DictReader(io.StringIO(keeper.news(HistoryFile)[0].csv)))
    assert [int(row["time"]) for row in rows] == list(range(1, 51))
    assert float(rows[-1]["heart_bpm"]) == pytest.approx(keeper.being.heart_bpm, abs=1e-3)


def test_history_reaches_back_a_month_as_means_and_then_grows_no_more():
    history, sizes = History(), []
    for second in range(120, 33 * DAY_S + 1, 120):
        history.add(second, [second / DAY_S] * len(SERIES))
        if second in (31 * DAY_S, 33 * DAY_S):
            sizes.append(len(pickle.dumps(history)))
    times, series = history.window(30 * DAY_S, until=33 * DAY_S)
    assert sizes[0] == sizes[1]
    assert (len(times), times[0]) == (SAMPLES, 3 * DAY_S + 3600)
    assert series["pain"][0] == pytest.approx(3 + 1860 / DAY_S, abs=1e-3)


def test_a_long_life_fills_its_log_and_its_moments_and_can_still_be_scrubbed_to_its_start(keeper):
    keeper.send("SetAutonomy", on=True)
    for _ in range(MOST_HAPPENINGS // 4):
        for _ in range(2):
            keeper.send("SendTo", x=keeper.world.reel.life.status.body.x + 1)
            keeper.wait(1)
    keeper.wait(3000, speed=1000)
    record = keeper.world.reel.record
    assert (len(record.moments), len(record.happenings)) == (MOMENTS, MOST_HAPPENINGS)
    assert len(keeper.being.fruit) <= 7
    for time in (0, 1000, 3400):
        keeper.send("Scrub", time=time)
        assert keeper.being.age_s == pytest.approx(time, abs=60)
