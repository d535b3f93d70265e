"""Times a crowd on the game's own animation, of which a few are simulated."""

import tracemalloc
from collections.abc import Callable
from statistics import mean, median
from time import thread_time

import mujoco
import numpy as np

from lodur.mujoco import Stage
from lodur_harness.bench.figure import Figure
from lodur_harness.bench.scenes import FRAMES_TO_GET_GOING, empty_stage, fill, play, spot
from lodur_harness.scenarios.base.staged import BARE_LEVEL

EVERYONE, SIMULATED, FRAMES, TURNS = 1000, 32, 20, 8


class _Town:
    """The simulated ones walk, as in `fill`, and the rest are given a new pose in each frame."""

    def __init__(self) -> None:
        self.stage = Stage(mujoco.MjSpec.from_string(BARE_LEVEL), seed=1, capacity=EVERYONE, simulated=SIMULATED)
        fill(self.stage, "walking", SIMULATED)
        spots = np.array([spot(index) for index in range(EVERYONE - SIMULATED)]) * (-1, 1, 1) - (9, 0, 0)
        self.extras = [self.stage.spawn(f"extra {index}", tuple(at)) for index, at in enumerate(spots)]
        self._slots, self._places = np.array([each.slot for each in self.extras]), spots + np.array([0, 0, 0.92])
        self._angles = np.tile(self.extras[0].targets, (len(spots), 1))
        self._rotations = np.tile([1.0, 0, 0, 0], (len(spots), 1))

    def play(self) -> None:
        self._places[:, 1] += 0.02
        self.stage.set_poses(self._slots, self._angles, self._places, self._rotations)
        play(self.stage)


def crowd() -> list[Figure]:
    town, few = _Town(), fill(empty_stage(SIMULATED), "walking", SIMULATED)
    turns = []
    for _ in range(TURNS):
        turns.append([_frame_s(town.play), _frame_s(lambda: play(few))])
    whole_s, few_s = np.min(turns, axis=0)
    each_s = (whole_s - few_s) / (EVERYONE - SIMULATED)
    return [
        Figure("kinematic_us", "A kinematic character, a frame", each_s * 1e6, "µs"),
        Figure("kinematic_ratio", "That over a walking puppet", each_s / few_s * SIMULATED, "×", 1 / 20),
        Figure("town_ratio", f"{EVERYONE} over their {SIMULATED} simulated alone", whole_s / few_s, "×", 2.5),
        Figure("kinematic_kb", "Memory, a kinematic character", _kilobytes_each(), "kB", 50),
        *_hitches(town),
    ]


def _hitches(town: _Town) -> list[Figure]:
    stage, ordinary_s, times = town.stage, _frame_s(town.play), {"hand-over": list[float](), "blast": list[float]()}
    for index in range(7):
        for what, extra in zip(times, town.extras[100 * index :: 50], strict=False):
            start = thread_time()
            if what == "blast":
                stage.blast(stage.pose_of(extra).root_position + np.array([1.5, 1.5, -0.6]), 200)
            else:
                stage.simulate(extra)
            town.play()
            times[what].append(thread_time() - start)
            for _ in range(FRAMES_TO_GET_GOING["walking"]):
                town.play()
    return [
        Figure(
            f"{what.replace('-', '')}_ratio",
            f"Frame with a {what} over an ordinary one",
            median(each) / ordinary_s,
            "×",
            2,
        )
        for what, each in times.items()
    ]


def _frame_s(play_one: Callable[[], None]) -> float:
    times = []
    for _ in range(FRAMES + 2):
        start = thread_time()
        play_one()
        times.append(thread_time() - start)
    return mean(times[2:])  # the first get the caches back


def _kilobytes_each() -> float:
    held = []
    for capacity in (2, EVERYONE + 2):
        tracemalloc.start()
        stage = Stage(mujoco.MjSpec.from_string(BARE_LEVEL), capacity=capacity, simulated=1)
        for index in range(capacity):
            stage.spawn(f"extra {index}")
        held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
    return (held[1] - held[0]) / EVERYONE / 1e3
