"""Compiles the kernels that the cache lacks. One process at a time does so, with a worker on each core."""

import itertools
import logging
import secrets
import signal
import sys
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from functools import cached_property
from importlib import import_module
from pathlib import Path
from time import monotonic
from typing import Any

from numba.core.bytecode import FunctionIdentity
from numba.core.dispatcher import Dispatcher

from lodur.jit.cache import cache_folder, cached_names
from lodur.jit.compiler import take_over_process
from lodur.jit.progress import showing_progress
from lodur.jit.signatures import signature_of

MOST_WORKERS = 8  # each takes up to 600 MB, and more would only wait for the tick
POLL_S, SHOWING_S = 0.2, 0.5
WORKER_IDLE_S = 60  # so that the workers of a process that was killed do not stay
# loky would take the compiler's growth for a leak, and replace the worker.
_WORKER_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}

_log = logging.getLogger("lodur")


class Job:
    """One kernel to compile for one signature."""

    def __init__(self, dispatcher: Any, signature: tuple[Any, ...]) -> None:
        self.dispatcher, self._signature = dispatcher, signature

    def is_cached(self) -> bool:
        return self.dispatcher._cache.read(self._signature) is not None

    def load(self) -> bool:
        """Load the kernel from the cache. Returns False if it has to be compiled."""
        if self._signature in self.dispatcher.overloads or self.is_cached():
            self.compile()
            return True
        return False

    def compile(self) -> None:
        self.dispatcher.compile(self._signature)

    @cached_property
    def kernels(self) -> set[Any]:
        """The dispatchers of this kernel and of every kernel that it calls."""
        found, waiting = {self.dispatcher}, [self.dispatcher]
        while waiting:
            function = waiting.pop().py_func
            named = (function.__globals__.get(name) for name in function.__code__.co_names)
            new = {each for each in named if isinstance(each, Dispatcher)} - found
            found |= new
            waiting += new
        return found


def compile_jobs(entries: list[Job], large_kernels: list[Job]) -> None:
    kernels = set().union(*(job.kernels for job in entries))
    jobs = [job for job in large_kernels if job.dispatcher in kernels] + entries
    _log.warning("Lodur is compiling its kernels. This happens once and takes about a minute.")
    with showing_progress() as show, closing(_compile(jobs, entries)) as steps:
        for _ in steps:
            names = cached_names()
            done = {each for each in kernels if each.overloads or each._cache.name in names}
            show(_size(done) / _size(kernels))


def _compile(jobs: list[Job], entries: list[Job]) -> Generator[None, None, None]:
    """Compile the jobs under the cache's lock, yielding whenever there may be progress to show."""
    from filelock import FileLock, Timeout

    yield
    lock = FileLock(cache_folder() / "compiling.lock")
    try:
        while not lock.is_locked:
            try:
                cache_folder().mkdir(parents=True, exist_ok=True)
                lock.acquire(timeout=POLL_S)
            except Timeout:
                yield
            except (OSError, NotImplementedError) as error:
                _log.warning("It cannot keep them (%s), so every start will. Set LODUR_CACHE_DIR to a folder.", error)
                break
        if lock.is_locked:
            yield from _compile_in_workers([job for job in jobs if not job.is_cached()])
        for job in [job for job in jobs if job in entries or not job.is_cached()]:
            job.compile()
            yield
    finally:
        lock.release()


def _compile_in_workers(jobs: list[Job]) -> Iterator[None]:
    """Compile in worker processes, since Numba is serial within one. The caller compiles any job left over."""
    import loky

    count = min(loky.cpu_count(), len(jobs), MOST_WORKERS)
    # In a frozen or embedding program, the executable is the program itself.
    if count < 2 or getattr(sys, "frozen", False) or not Path(sys.executable or "").name.lower().startswith("python"):
        return
    waiting = sorted(jobs, key=lambda job: _size(job.kernels), reverse=True)
    running: dict[Future[None], Job] = {}
    pool, show_at = None, 0.0
    try:
        pool = loky.ProcessPoolExecutor(
            count, timeout=WORKER_IDLE_S, initializer=_start_worker, env=_WORKER_ENVIRONMENT
        )
        while waiting or running:
            undone = {job.dispatcher for job in (*waiting, *running.values())}
            for job in [job for job in waiting if len(job.kernels & undone) == 1][: count - len(running)]:
                waiting.remove(job)
                running[pool.submit(_compile_named, job.dispatcher.py_func.__module__, job.dispatcher.__name__)] = job
            for finished in wait(running, POLL_S, FIRST_COMPLETED).done:
                del running[finished]
                finished.result()
            if monotonic() > show_at:  # finding the progress takes a core from the workers
                show_at = monotonic() + SHOWING_S
                yield
    except Exception:  # such as no right to start a process; a fault in a kernel comes again in the caller
        _log.info("Lodur's workers could not compile its kernels.", exc_info=True)
    finally:
        if pool:
            pool.shutdown(kill_workers=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    take_over_process()
    # Numba tells functions of one name apart by this count, and the workers' code is linked together.
    FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


def _compile_named(module: str, name: str) -> None:
    dispatcher = getattr(import_module(module), name)
    dispatcher.compile(signature_of(dispatcher.py_func))


def _size(kernels: set[Any]) -> int:
    return sum(len(each.py_func.__code__.co_code) for each in kernels)
