"""The core alone: its cost compiled and not, its allocations, and its start-up."""

import json
import os
import subprocess
import sys
import time
import tracemalloc
from statistics import median

import numpy as np

import lodur
from lodur_harness.bench.figure import Figure

FRAME_S = 1 / 60
CROWD = 1000
BIG_CROWD = 10_000
UNCOMPILED_CROWD = 16


def busy_crowd(size: int, threads: int = 1) -> lodur.Crowd:
    """A crowd in which equal shares stand, resist heat, reach, flinch, writhe, clutch, crawl and bleed."""
    crowd = lodur.Crowd(capacity=size, seed=1, threads=threads)
    for index in range(size):
        each = crowd.spawn(f"character {index}", resolve=1.0)
        match index % 8:
            case 1:
                each.want(lodur.Hold("hand_r"))
                each.feel(lodur.Heat("hand_r", celsius=52))
            case 2:
                each.want(lodur.Reach("hand_l", (0.4, 0.2, 1.2)))
            case 3:
                each.feel(lodur.Heat("hand_l", celsius=60))
                each.feel(lodur.Near("head", metres=1, speed=8), seconds=600)
            case 4:
                each.feel(lodur.Heat("chest", celsius=200))
            case 5:
                each.cut("forearm_l", 0.5)
            case 6:
                each.sever("leg_l")
                each.want(lodur.GoTo((9, 9, 0)))
            case 7:
                each.bleed("thigh_r", ml_per_s=10)
    return crowd


def microseconds_each(size: int, frames: int) -> float:
    crowd = busy_crowd(size)
    crowd.run(seconds=1)
    costs = []
    for _ in range(frames):
        start = time.thread_time()
        crowd.tick(FRAME_S)
        costs.append(time.thread_time() - start)
    return median(costs) / size * 1e6


def cost() -> list[Figure]:
    # Other work on the machine only ever adds time, so the best of several medians is the truest.
    compiled = min(microseconds_each(CROWD, frames=200) for _ in range(5))
    plain = _in_a_new_process(f"microseconds_each({UNCOMPILED_CROWD}, 10)", NUMBA_DISABLE_JIT="1")
    return [
        Figure("core_us", f"Core, a character a frame, in a busy crowd of {CROWD:,}", compiled, "µs", at_most=2),
        Figure("uncompiled_us", "The same kernels, uncompiled", plain, "µs"),
        Figure("compiled_speedup", "Uncompiled over compiled", plain / compiled, "×"),
    ]


def big_crowd() -> list[Figure]:
    threads = min(max(os.cpu_count() or 1, 2), 8)
    alone, shared = busy_crowd(BIG_CROWD), lodur.Crowd(BIG_CROWD, threads=threads)
    alone.run(seconds=1)
    shared.restore(alone.snapshot())
    times = np.array([[_tick_seconds(alone), _tick_seconds(shared)] for _ in range(40)])
    (own_s, _), (share_s, _) = np.median(times, axis=0)
    (_, alone_s), (_, shared_s) = times.min(axis=0)  # by the wall clock, when the machine was least busy
    return [
        Figure("crowd_frames", f"Core, {BIG_CROWD:,} characters, in frames at 60 Hz", own_s / FRAME_S, "", at_most=1),
        Figure(
            "threads_share", f"The calling thread's share of that work, with {threads} threads", share_s / own_s, ""
        ),
        Figure("threads_speedup", f"Speed with {threads} threads over one, by the wall clock", alone_s / shared_s, "×"),
    ]


def _tick_seconds(crowd: lodur.Crowd) -> tuple[float, float]:
    """The seconds that a tick takes: of this thread's CPU, and by the wall clock."""
    own, wall = time.thread_time(), time.perf_counter()
    crowd.tick(FRAME_S)
    return time.thread_time() - own, time.perf_counter() - wall


def kernel_allocations_gained() -> int:
    """How many more allocations a call of 10,000 steps makes than a call of one. Needs NUMBA_NRT_STATS=1."""
    from numba.core.runtime import rtsys

    crowd, counts = busy_crowd(8), []
    rtsys.initialize(sys.modules["numba"].core.registry.cpu_target.target_context)
    for steps in (1, 10_000):
        before = rtsys.get_allocation_stats().alloc
        crowd.run(seconds=steps * FRAME_S)
        counts.append(rtsys.get_allocation_stats().alloc - before)
    return int(counts[1] - counts[0])


def python_bytes_gained_a_tick(ticks: int = 10_000) -> float:
    crowd = busy_crowd(8)
    crowd.run(seconds=10)
    tracemalloc.start()
    for _ in range(ticks):
        crowd.tick(FRAME_S)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept // ticks


def allocation() -> list[Figure]:
    gained = _in_a_new_process("kernel_allocations_gained()", NUMBA_NRT_STATS="1")
    return [
        Figure("kernel_allocations", "Allocations in 10,000 steps beyond those in one", gained, "", at_most=0),
        Figure("python_bytes", "Python memory kept for each of 10,000 ticks", python_bytes_gained_a_tick(), "B", 0),
    ]


def second_start() -> list[Figure]:
    script = "import mujoco, lodur.mujoco; s = lodur.mujoco.Stage(mujoco.MjSpec()); s.spawn('joe'); s.tick(1 / 60)"
    script += "; import time; print(time.process_time())"
    seconds = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(2))
    return [Figure("second_start_s", "From a new process to a puppet's first tick", seconds, "s", at_most=3)]


def _in_a_new_process(call: str, **environment: str) -> float:
    """Numba reads these settings once, as it is imported."""
    script = f"from {__name__} import *; print({call})"
    result = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | environment, check=True, stdout=subprocess.PIPE
    )
    return float(json.loads(result.stdout))
