"""Detects leaks: steady growth of the process's memory, or of any collection that the world can reach."""

import ctypes
import gc
import sys
from collections import Counter, deque
from collections.abc import Sequence
from itertools import pairwise

import psutil

QUARTERS = 4
LEAK_MB = 3.0  # from each quarter of a run to the next
LEAK_ROWS = 8
# Collections with a limit of their own, which takes longer than a soak to reach. They leak only if they pass it.
CAPPED = {
    "Labels.texts": 10_000,
    "Labels._numbers": 10_000,
    "Performance.keyframes": 2500,  # 40 s
    "History._logged_at": 2000,
    "Recorder._inputs": 200_000,
    "Recorder._checksums": 2**22,
    "Recorder._defined": 1000,
}


def memory_mb() -> float:
    gc.collect()
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)  # glibc keeps freed pages, which would look like a leak
    return float(psutil.Process().memory_info().rss) / 2**20


def table_sizes(root: object) -> Counter[str]:
    """Returns the size of each collection in Lodur's objects, by class and attribute. Bounded deques are skipped."""
    sizes: Counter[str] = Counter()
    seen = set()
    waiting = [("", root)]
    while waiting:
        name, each = waiting.pop()
        if id(each) in seen or (isinstance(each, deque) and each.maxlen):
            continue
        seen.add(id(each))
        if isinstance(each, dict | list | set | deque | bytearray):
            sizes[name] += len(each)
            if not isinstance(each, bytearray):
                waiting += [(f"{name}[]", row) for row in (each.values() if isinstance(each, dict) else each)]
        elif type(each).__module__.startswith("lodur"):
            fields = [*getattr(each, "__dict__", ()), *getattr(each, "__slots__", ())]
            waiting += [(f"{type(each).__name__}.{field}", getattr(each, field, None)) for field in fields]
    return sizes


def only_grows(samples: Sequence[float], least_rise: float) -> bool:
    """Whether the lowest sample of each quarter is at least `least_rise` above that of the quarter before."""
    length = len(samples) // QUARTERS
    samples = samples[len(samples) % QUARTERS :]
    floors = [min(samples[start * length : (start + 1) * length]) for start in range(QUARTERS)] if length else []
    return bool(floors) and all(later - earlier >= least_rise for earlier, later in pairwise(floors))


def leaks(memory: Sequence[float], tables: Sequence[Counter[str]]) -> list[str]:
    found = []
    if only_grows(memory, LEAK_MB):
        found.append(f"Leak: memory rose steadily from {memory[0]:.0f} to {memory[-1]:.0f} MB.")
    for name, rows in tables[-1].items() if tables else ():
        if rows > CAPPED.get(name, 0) and only_grows([each[name] for each in tables], LEAK_ROWS):
            found.append(f"Leak: {name} only grew, from {tables[0][name]} to {rows} rows.")
    return found
