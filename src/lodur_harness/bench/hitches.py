"""Times the calls that could drop a frame, or hold up loading."""

from collections.abc import Callable
from functools import partial
from statistics import median
from time import thread_time

from lodur_harness.bench.core import FRAME_S
from lodur_harness.bench.figure import Figure
from lodur_harness.bench.scenes import empty_stage, fill, play, spot

BUSY = 50
NEWCOMERS = 7


def severing() -> list[Figure]:
    stage = fill(empty_stage(10), "standing", 10)
    standing, ordinary, severed = stage.snapshot(), [], []
    for each in stage.crowd:
        for limb in ("leg_l", "arm_r"):
            stage.restore(standing)
            ordinary.append(median(_seconds(partial(play, stage)) for _ in range(5)))
            severed.append(_seconds(partial(each.sever, limb)) + _seconds(partial(play, stage)))
    ratio = median(severed) / median(ordinary)
    return [Figure("severing_ratio", "Frame with a severing over an ordinary one, 10 puppets", ratio, "×", at_most=2)]


def spawning() -> list[Figure]:
    """Each newcomer has a build of its own, which costs more than one that has been seen."""
    stage = fill(empty_stage(BUSY + NEWCOMERS), "walking", BUSY)
    spawns = []
    for index in range(NEWCOMERS):
        at = spot(2 * BUSY + index)
        spawns.append(_seconds(partial(stage.spawn, f"newcomer {index}", at, height=1.6 + index / 50)))
        play(stage)
    meaning = f"Spawning a new build among {BUSY} that walk, in frames at 60 Hz"
    return [Figure("spawn_frames", meaning, median(spawns) / FRAME_S, "", at_most=1)]


def building() -> list[Figure]:
    few, many = (
        min(_seconds(partial(empty_stage, count)) for _ in range(tries)) for count, tries in ((20, 5), (200, 2))
    )
    return [
        Figure("build_200_s", "Making a stage with room for 200", many, "s"),
        Figure("build_ratio", "That over one with room for 20", many / few, "×", at_most=15),
    ]


def _seconds(call: Callable[[], object]) -> float:
    start = thread_time()
    call()
    return thread_time() - start
