"""Pausing, stepping, speeding, scrubbing, what-ifs and history."""

import csv
import io
import pickle
import socket

import pytest
from being.player import BeingPlayer

import lodur.debug
from lodur_harness.being.playback.time_series import SAMPLES, SERIES, TimeSeries
from lodur_harness.inspector.history import MAX_LOG_ENTRIES, MAX_SNAPSHOTS
from lodur_harness.server.protocol.being import BeatStages, HistoryFile
from lodur_harness.server.protocol.chat import Conversation, Said
from lodur_harness.voice import Endpoint

DAY_S = 86_400


def test_stepping_a_beat_pauses_and_shows_what_each_of_the_seven_stages_changed(player):
    player.send("Feed")
    before = player.who.organs.brain.glucose
    player.send("StepBeat")
    player.wait(5)
    stages = {
        stage.name: {each.variable: each for each in stage.changes} for stage in player.news(BeatStages)[0].stages
    }
    assert list(stages) == ["terminal", "consume", "stomach", "lung", "heart", "deficit", "rate"]
    assert stages["consume"]["brain.glucose"].before == before > stages["consume"]["brain.glucose"].after
    assert stages["stomach"]["track.0"].after > 0
    assert player.view("Clock").time == 0


def test_the_same_life_is_lived_at_any_speed(player):
    player.send("SetAutonomy", on=True)
    player.send("StartTrial", name="sprint")
    player.send("Scrub", time=0)
    lives = []
    for speed in (1000, 12.5):
        player.send("Pause", paused=False)
        player.wait(200, speed)
        lives.append((lodur.debug.variables(player.who), player.world.playback.life.status, player.log))
        player.send("Scrub", time=0)
    assert lives[0] == lives[1]
    assert lives[0][1].tick == 200 * 60


def test_scrubbing_only_looks_and_the_present_is_still_the_saved_life(player):
    player.wait(200)
    present = player.being
    player.send("Scrub", time=20)
    assert (player.being.age_s, player.being.hungry, player.being.what_if) == (pytest.approx(20, abs=2), False, None)
    player.send("Scrub", time=1e6)
    assert player.being == present
    player.send("Feed")
    assert player.being.what_if is None


def save_it_in_a_what_if(player):
    player.wait(600)
    player.send("Scrub", time=200)
    player.send("Say", who="Ask", text="Eat something")
    player.send("Feed")
    player.send("Pause", paused=False)
    player.wait(400)
    assert (player.being.alive, player.being.what_if) == (True, pytest.approx(200, abs=10))
    assert "Ask dies of starvation" not in player.log


def test_a_what_if_leaves_the_saved_life_alone_even_through_a_restart(player):
    save_it_in_a_what_if(player)
    assert "what-if" in player.refusal("NewBeing")
    player.restart()
    assert (player.being.alive, player.being.what_if) == (False, None)


def test_dropping_a_what_if_brings_back_the_saved_life_with_its_log_and_conversation(player):
    save_it_in_a_what_if(player)
    player.send("Scrub", time=100)
    player.send("Step")
    player.send("EndWhatIf", keep=False)
    assert (player.being.alive, player.being.what_if, player.news(Conversation)[-1].lines) == (False, None, [])
    assert "Ask dies of starvation" in player.log
    assert "not a what-if" in player.refusal("EndWhatIf", keep=True)


def test_a_what_if_that_is_kept_replaces_the_saved_life(player):
    save_it_in_a_what_if(player)
    player.send("EndWhatIf", keep=True)
    player.restart()
    assert (player.being.alive, player.being.what_if) == (True, None)


def test_a_late_reply_to_an_abandoned_moment_is_dropped(meadow_folder):
    with socket.create_server(("127.0.0.1", 0)) as model:
        player = BeingPlayer(meadow_folder, Endpoint(f"http://127.0.0.1:{model.getsockname()[1]}/v1"))
        player.wait(20)
        player.send("Say", who="Ask", text="What is on your mind?")
        model.settimeout(30)
        with model.accept()[0] as call:
            call.settimeout(30)
            call.recv(1)
            player.send("Scrub", time=5)
            player.send("Pause", paused=False)
            while call.recv(4096):  # until the world hangs up, so that no reply can come
                pass
        player.wait(5)
        player.world.close()
    assert [each.line.speaker for each in player.news(Said) if each.line.text] == ["player"]
    assert player.who.ledger.glucose.thought == 0


def test_history_is_plotted_and_exported_up_to_the_moment_on_show(player):
    player.send("WatchHistory", seconds=60)
    player.wait(100)
    history = player.view("History")
    assert history.times == list(range(41, 101))
    assert history.series["brain.glucose"][-1] == pytest.approx(player.who.organs.brain.glucose, abs=1e-4)

    player.send("Scrub", time=50)
    player.send("ExportHistory")
    rows = list(csv.DictReader(io.StringIO(player.news(HistoryFile)[0].csv)))
    assert [int(row["time"]) for row in rows] == list(range(1, 51))
    assert float(rows[-1]["heart_bpm"]) == pytest.approx(player.being.heart_bpm, abs=1e-3)


def test_history_reaches_back_a_month_as_means_and_then_grows_no_more():
    history, sizes = TimeSeries(), []
    for second in range(120, 33 * DAY_S + 1, 120):
        history.add(second, [second / DAY_S] * len(SERIES))
        if second in (31 * DAY_S, 33 * DAY_S):
            sizes.append(len(pickle.dumps(history)))
    times, series = history.window(30 * DAY_S, until=33 * DAY_S)
    assert sizes[0] == sizes[1]
    assert times[: SAMPLES - 1] == list(range(3 * DAY_S + 3600, 33 * DAY_S, 3600))
    assert times[SAMPLES - 1 :] == list(range(33 * DAY_S - 3480, 33 * DAY_S + 1, 120))
    assert series["pain"][0] == pytest.approx(3 + 1860 / DAY_S, abs=1e-3)


def test_a_long_life_fills_its_log_and_its_moments_and_can_still_be_scrubbed_to_its_start(player):
    player.send("SetAutonomy", on=True)
    for _ in range(MAX_LOG_ENTRIES // 4):
        for _ in range(2):
            player.send("SendTo", x=player.world.playback.life.status.body.x + 1)
            player.wait(1)
    player.wait(3000, speed=1000)
    history = player.world.playback.history
    assert (len(history.snapshots), len(history.log_entries)) == (MAX_SNAPSHOTS, MAX_LOG_ENTRIES)
    assert len(player.being.fruit) <= 7
    for time in (0, 1000, 3400):
        player.send("Scrub", time=time)
        assert player.being.age_s == pytest.approx(time, abs=60)


@pytest.mark.parametrize("span", [30, 300, 3600, DAY_S, 30 * DAY_S])
@pytest.mark.parametrize("last", [DAY_S + 3600, DAY_S + 3735])
def test_every_span_ends_on_the_newest_reading_and_exports_what_it_plots(span, last):
    history = TimeSeries()
    for second in (*range(120, last - 240, 120), *range(last - 240, last + 1)):
        history.add(second, [float(second < last - 4)] * len(SERIES))
    times, series = history.window(span, until=last)
    assert (times[-1], series["heart_bpm"][-1]) == (last, 0)
    assert times == sorted(set(times))
    assert len(times) < SAMPLES + 60

    rows = list(csv.DictReader(io.StringIO(history.as_csv(span, until=last))))
    assert [int(row["time"]) for row in rows] == times
    assert [float(row["heart_bpm"]) for row in rows] == pytest.approx(series["heart_bpm"], abs=1e-4)
