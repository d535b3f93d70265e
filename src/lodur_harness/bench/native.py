"""Times the exported library's tick beside Python's, on the same crowd."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodur.native import NativeCrowd, export
from lodur_harness.bench.core import CROWD, FRAME_S, busy_crowd
from lodur_harness.bench.figure import Figure

TURNS = 60

record = NativeCrowd.record
_heat = partial(record, "Stimulus", kind="heat", view=1)
# What `busy_crowd` tells each of its eight sorts.
_TOLD: tuple[list[NDArray[Any]], ...] = (
    [],
    [record("Objective", kind="hold", region="hand_r", pull=1), _heat(region="hand_r", celsius=52)],
    [record("Objective", kind="reach", region="hand_l", point=(0.4, 0.2, 1.2), pull=1)],
    [
        _heat(region="hand_l", celsius=60),
        record("Stimulus", kind="near", region="head", metres=1, speed=8, seconds=600),
    ],
    [_heat(region="chest", celsius=200)],
    [record("Care", kind="cut", region="forearm_l", amount=0.5)],
    [record("Care", kind="sever", limb="leg_l"), record("Objective", kind="go_to", point=(9, 9, 0), pull=1)],
    [record("Care", kind="bleed", region="thigh_r", amount=10)],
)


def beside_python() -> list[Figure]:
    with TemporaryDirectory(prefix="lodur-", ignore_cleanup_errors=True) as folder:
        try:
            export(folder, ["here"])
        except ValueError:
            return []  # there is no C compiler, and the other figures need none
        return figures_of(next(each for each in Path(folder).glob("lib/*/*") if each.suffix != ".lib"), CROWD)


def figures_of(library: Path, size: int) -> list[Figure]:
    (native_s, python_s), (one_native_s, one_python_s) = (_tick_seconds(library, each) for each in (size, 1))
    return [
        Figure(
            "native_us", f"Native library, a character a frame, in a crowd of {size:,}", native_s / size * 1e6, "µs"
        ),
        Figure("native_ratio", "That over the Python call", native_s / python_s, "×", at_most=1),
        Figure("native_one_ratio", "The same for one character", one_native_s / one_python_s, "×", at_most=1),
    ]


def _tick_seconds(library: Path, size: int) -> tuple[float, float]:
    """Times the library's tick and Python's. They take turns over the same frames, so both meet the same noise."""
    natively, in_python = _busy_native_crowd(library, size), busy_crowd(size)
    ticks = partial(natively.library.tick, natively.address), in_python.tick
    frames = max(5, 20 // size)
    times = np.array([[_timed(tick, frames) for tick in ticks] for _ in range(TURNS)])
    for twin in in_python:
        natively.call("state", twin.slot, state := record("State"))
        if abs(state["pain"] - twin.pain) + abs(state["blood"] - twin.blood) > 1e-6:
            raise RuntimeError("The library did not repeat Python's run, so their times cannot be compared.")
    native_s, python_s = np.median(times, axis=0)
    return float(native_s), float(python_s)


def _timed(tick: Callable[[float], object], frames: int) -> float:
    tick(FRAME_S)  # which gets the caches back
    start = time.thread_time()
    for _ in range(frames):
        tick(FRAME_S)
    return (time.thread_time() - start) / frames


def _busy_native_crowd(library: Path, size: int) -> NativeCrowd:
    crowd = NativeCrowd(library, size, seed=1)
    for index in range(size):
        slot = crowd.spawn(f"character {index}", resolve=1.0)
        for told in _TOLD[index % len(_TOLD)]:
            crowd.tell(slot, told)
    return crowd
