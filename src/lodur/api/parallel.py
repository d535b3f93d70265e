"""The tick, shared out over threads. No character reads another's record, so the sharing changes no result."""

import os
from concurrent.futures import ThreadPoolExecutor, wait

from lodur.core.tick import tick
from lodur.jit import Array

LEAST_SHARE = 128  # steps of one character; less is done before another thread has woken


class ParallelTick:
    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._start_pool()

    def _start_pool(self) -> None:
        self._pool, self._process = ThreadPoolExecutor(self._threads - 1, "lodur"), os.getpid()

    def tick(
        self, characters: Array, species: Array, logs: Array, first_step: int, steps: int, reported_s: float
    ) -> None:
        def advance(start: int) -> None:
            tick(characters[start : start + share], species, logs[start : start + share], first_step, steps, reported_s)

        if self._process != os.getpid():  # a forked child has none of its parent's threads
            self._start_pool()
        share = max(-(-len(characters) // self._threads), LEAST_SHARE // steps, 1)
        jobs = [self._pool.submit(advance, start) for start in range(share, len(characters), share)]
        try:
            advance(0)
        finally:
            wait(jobs)
        for job in jobs:
            job.result()
