"""The loop, its pace and its queues, a frame at a time and on a made-up clock."""

import json

import numpy as np
import pytest

from lodur_harness.server import game_loop as game_loop_module
from lodur_harness.server.connection import COMMANDS_PER_SECOND, CommandReader
from lodur_harness.server.game_loop import GameLoop
from lodur_harness.server.protocol import Post
from lodur_harness.server.protocol.shared import Clock, Step
from lodur_harness.server.protocol.tools import Drag, Release, Use
from lodur_harness.server.tab import MAX_WAITING_COMMANDS, MAX_WAITING_NEWS, Tab


class Bench:
    """A game loop with one tab, whose world takes `step_s` of made-up time for each frame."""

    def __init__(self, world):
        self.now, self.step_s, self.world, self.tab = 0.0, 0.001, world, Tab()
        count_frame = world.step

        def step():
            self.now += self.step_s
            count_frame()

        world.step = step

    def monotonic(self):
        return self.now

    def play(self, seconds):
        """What the tab is sent meanwhile."""
        end, heard = self.now + seconds, []
        while self.now < end:
            rest_s = self.game_loop.frame()
            self.now += rest_s
            heard += map(json.loads, iter(self.tab.next_message, None))
        return heard


@pytest.fixture
def bench(world, monkeypatch):
    bench = Bench(world)
    monkeypatch.setattr(game_loop_module, "time", bench)
    bench.game_loop = GameLoop(world)
    bench.game_loop.add_tab(bench.tab)
    return bench


def each(kind, field, messages):
    return [message[field] for message in messages if message["type"] == kind]


def test_a_world_steps_at_its_own_rate_and_is_shown_thirty_times_a_second(bench, world):
    heard = bench.play(10)
    assert world.frames == pytest.approx(600, abs=1)
    assert len(each("Clock", "time", heard)) == pytest.approx(300, abs=1)
    assert each("Pace", "share", heard) == [1]


def test_a_machine_that_cannot_keep_up_slows_says_so_and_never_races_afterwards(bench, world):
    bench.step_s = 1 / 30
    assert each("Pace", "share", bench.play(5))[-1] == pytest.approx(0.5, abs=0.02)

    bench.step_s, before = 0.001, world.frames
    assert each("Pace", "share", bench.play(5))[-1] == 1
    assert world.frames - before == pytest.approx(300, abs=8)


def test_loading_a_level_is_not_taken_for_a_slow_machine(bench, world):
    def load(tab, command):
        bench.now += 2

    world.handle = load
    bench.tab.queue_command(Step())
    assert each("Pace", "share", bench.play(5)) == [1]


def test_a_fault_in_every_frame_is_reported_once_and_the_tab_still_gets_its_view(bench, world):
    world.step = lambda: 1 / 0
    heard = bench.play(2)
    assert each("Notice", "level", heard) == ["info", "error"]
    assert each("Clock", "time", heard)


def test_a_busy_tab_cannot_keep_another_waiting(bench, world):
    polite = Tab()
    bench.game_loop.add_tab(polite)
    for _ in range(100):
        bench.tab.queue_command(Step())
    polite.queue_command(Use("lamp"))
    bench.play(0.01)
    assert world.commands.index(Use("lamp")) == 1


def test_a_view_for_one_tab_goes_to_no_other_and_may_hold_numpy_numbers(bench, world):
    world.view = lambda: [Post(Clock(np.float32(7), 0, 0, False, 1), bench.tab.number)]
    bench.game_loop.add_tab(other := Tab())
    assert set(each("Clock", "time", bench.play(0.1))) == {7}
    assert not any(b"Clock" in message for message in iter(other.next_message, None))


def test_only_the_last_of_a_run_of_drags_is_obeyed():
    tab = Tab()
    for command in (Drag((1, 0, 0)), Drag((2, 0, 0)), Release(), Drag((3, 0, 0))):
        tab.queue_command(command)
    assert list(iter(tab.next_command, None)) == [Drag((2, 0, 0)), Release(), Drag((3, 0, 0))]


def test_a_tabs_queues_are_bounded():
    tab = Tab()
    assert sum(tab.queue_command(Step()) for _ in range(1000)) == MAX_WAITING_COMMANDS
    for _ in range(MAX_WAITING_NEWS + 10):
        tab.queue_news(b"news")
    assert tab.has_fallen_behind
    assert tab.next_message() is None


def test_a_tab_that_flooded_is_warned_once_and_heard_again_when_it_calms_down():
    tab = Tab()
    reader, drag = CommandReader(tab), b'{"type": "Drag", "to": [0, 0, 0]}'
    assert sum(reader.take(drag, now=0) for _ in range(1000)) == COMMANDS_PER_SECOND
    assert len(list(iter(tab.next_message, None))) == 1
    assert all(reader.take(drag, now=1 + frame / 144) for frame in range(1000))
