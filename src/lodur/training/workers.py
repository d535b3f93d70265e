"""Runs pure functions in this process, on local processes or on a Ray cluster.

A function must be module-level, and its result must depend on its item alone: a task lost with its worker is
simply run again. Workers are single-threaded and last from call to call, so what they cache lasts too.
"""

from __future__ import annotations

import logging
import os
import pickle
import signal
import socket
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from functools import partial
from importlib.util import find_spec
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

import loky
import psutil
from loky.backend.context import LokyContext
from loky.backend.process import LokyProcess
from loky.process_executor import TerminatedWorkerError

from lodur._extras import needs_extra

Item = TypeVar("Item")
Result = TypeVar("Result")
Completions = Generator[tuple[int, Any], None, None]

MOST_JOBS = 4096
TRIES = 3
ANSWER_WITHIN_S = 5.0
PARENT_POLL_S = 0.5
FILES_PER_WORKER = 8  # an executor's pipes
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)


class WorkerLostError(RuntimeError):
    """A task's worker died each time that the task was run."""

    def __init__(self, message: str = f"The worker died on each of {TRIES} tries.") -> None:
        super().__init__(message)


class Workers:
    """A pool that runs at most `jobs` tasks at once: by default one for each core, here or in the cluster.

    Local workers import the main script, so a script must guard its work with `if __name__ == "__main__"`.
    """

    def __init__(self, jobs: int | None = None, ray_address: str | None = None) -> None:
        if jobs is not None and not 1 <= jobs <= MOST_JOBS:
            raise ValueError(f"The number of jobs must be from 1 to {MOST_JOBS}, not {jobs}.")
        self._pool: _InProcess | _RayPool
        if ray_address is not None:
            self._pool = _RayPool(jobs, ray_address)
        else:
            jobs = jobs or loky.cpu_count()
            self._pool = _InProcess() if jobs == 1 else _LocalPool(jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    @property
    def jobs(self) -> int:
        return self._pool.jobs

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """The results, in the order of the items. What the function raises is raised here."""
        results = {}
        with closing(self.as_completed(function, items)) as completions:
            for index, result in completions:
                if isinstance(result, WorkerLostError):
                    raise result
                results[index] = result
        return [results[index] for index in range(len(results))]

    def as_completed(
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Generator[tuple[int, Result | WorkerLostError], None, None]:
        """Each item's index and result. An item that keeps killing its worker gives an error, and the rest go on."""
        return self._pool.run(function, list(items))

    def on_each_machine(self, function: Callable[[Item], Result], item: Item) -> list[Result]:
        """Call once on each machine: to fill a cache on disk, say, before all its workers would."""
        return self._pool.on_each_machine(function, item)


class _InProcess:
    jobs = 1

    def run(self, function: Callable[[Any], Any], items: list[Any]) -> Completions:
        for index, item in enumerate(items):
            yield index, function(item)

    def on_each_machine(self, function: Callable[[Item], Result], item: Item) -> list[Result]:
        return [function(item)]

    def close(self) -> None:
        pass


class _LocalPool(_InProcess):
    """A loky executor for each worker, because an executor loses all its tasks when one of its workers dies."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        _allow_open_files(FILES_PER_WORKER * jobs + 256)
        # Workers import the main script. loky's own context for that drops `env`, which BLAS reads on import.
        self._context = LokyContext()
        self._context.Process = partial(LokyProcess, init_main_module=True)
        self._executors: list[Any] = []
        self._idle: list[Any] = []

    def run(self, function: Callable[[Any], Any], items: list[Any]) -> Completions:
        waiting = deque((index, 1) for index in range(len(items)))
        running: dict[Future[Any], tuple[Any, int, int]] = {}
        try:
            while waiting or running:
                while waiting and len(running) < self.jobs:
                    index, tries = waiting.popleft()
                    # loky would send a function of the main script by value, and so reset what it has cached.
                    executor, future = self._submit(pickle.dumps((function, items[index])))
                    running[future] = executor, index, tries
                future = next(iter(wait(running, return_when=FIRST_COMPLETED).done))
                executor, index, tries = running.pop(future)
                if not isinstance(future.exception(), TerminatedWorkerError):
                    self._idle.append(executor)
                    yield index, future.result()
                    continue
                self._stop(executor)
                if tries < TRIES:
                    waiting.appendleft((index, tries + 1))
                else:
                    yield index, WorkerLostError()
        finally:
            for executor, *_ in running.values():
                self._stop(executor)

    def _submit(self, task: bytes) -> tuple[Any, Future[Any]]:
        while self._idle:
            executor = self._idle.pop()
            try:
                return executor, executor.submit(_call_pickled, task)
            except loky.BrokenProcessPool:  # its worker died while it was idle
                self._stop(executor)
        executor = loky.ProcessPoolExecutor(
            1, context=self._context, env=ONE_THREAD, initializer=_start_worker, initargs=[os.getpid()]
        )
        self._executors.append(executor)
        return executor, executor.submit(_call_pickled, task)

    def _stop(self, executor: Any) -> None:
        if executor in self._executors:
            self._executors.remove(executor)
            executor.shutdown(kill_workers=True)

    def close(self) -> None:
        self._idle.clear()
        for executor in self._executors.copy():
            self._stop(executor)


def _allow_open_files(count: int) -> None:
    """Raise the soft limit, which at the usual 1,024 is too low for a worker on each of 128 cores."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:  # no limit is -1 on Linux
            resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))


def _start_worker(parent_pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_exit_with_parent, args=[parent_pid], daemon=True).start()


def _exit_with_parent(pid: int) -> None:
    """loky's workers would outlive a parent that is killed."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(PARENT_POLL_S)
    os._exit(1)


def _call_pickled(task: bytes) -> Any:
    function, item = pickle.loads(task)
    try:
        return function(item)
    except Exception as error:
        report = traceback.format_exc()
        try:
            pickle.loads(pickle.dumps(error))
        except Exception:  # the parent would report only that it could not unpickle the error
            raise RuntimeError(report) from None
        raise


class _RayPool:
    def __init__(self, jobs: int | None, address: str) -> None:
        if find_spec("ray") is None:
            raise ValueError(needs_extra("A Ray cluster", "ray"))
        _check_ray_answers(address)

        import ray

        self._ray, self._jobs = ray, jobs
        try:
            ray.init(address, runtime_env={"env_vars": ONE_THREAD}, logging_level=logging.ERROR, log_to_driver=False)
        except Exception as error:
            raise ValueError(f"Cannot join the Ray cluster at {address}: {error}") from error
        # Ray runs a task again when its worker or node dies, but not when it raises.
        self._call = ray.remote(num_cpus=1, max_retries=TRIES - 1)(_call)
        errors = ray.exceptions
        self._losses = errors.WorkerCrashedError, errors.NodeDiedError, errors.ObjectLostError, errors.OutOfMemoryError

    @property
    def jobs(self) -> int:
        return self._jobs or max(1, int(self._ray.cluster_resources().get("CPU", 0)))

    def run(self, function: Callable[[Any], Any], items: list[Any]) -> Completions:
        waiting = deque(range(len(items)))
        busy: dict[Any, int] = {}
        try:
            while waiting or busy:
                # A queue keeps the workers fed, and is what makes an autoscaling cluster grow.
                room = self._jobs or 2 * self.jobs
                while waiting and len(busy) < room:
                    index = waiting.popleft()
                    busy[self._call.remote(function, items[index])] = index
                [task], _ = self._ray.wait(list(busy))
                yield busy.pop(task), self._result(task)
        finally:
            if self._ray.is_initialized():
                for task in busy:
                    self._ray.cancel(task, force=True)

    def on_each_machine(self, function: Callable[[Item], Result], item: Item) -> list[Result]:
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        working = [node for node in self._ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
        machines = {node["NodeManagerAddress"]: node["NodeID"] for node in working}
        places = [NodeAffinitySchedulingStrategy(node, soft=True) for node in machines.values()]
        tasks = [self._call.options(scheduling_strategy=place).remote(function, item) for place in places or [None]]
        results = [self._result(task) for task in tasks]
        for result in results:
            if isinstance(result, WorkerLostError):
                raise result
        return results

    def _result(self, task: Any) -> Any:
        try:
            return self._ray.get(task)
        except self._losses:
            return WorkerLostError()

    def close(self) -> None:
        self._ray.shutdown()  # which leaves the cluster running


def _call(function: Callable[[Item], Result], item: Item) -> Result:
    return function(item)


def _check_ray_answers(address: str) -> None:
    """Refuses an address where no Ray head answers. Ray itself would keep trying it for minutes."""
    host = port = None
    with suppress(ValueError):
        parts = urlsplit(f"//{address}")
        if parts.netloc == address:
            host, port = parts.hostname, parts.port
    if not (host and port):
        raise ValueError(f"A Ray address is HOST:PORT, as `ray start --head` prints it, not {address!r}.")
    try:
        with socket.create_connection((host, port), ANSWER_WITHIN_S) as link:
            if os.environ.get("RAY_USE_TLS", "0").lower() in ("1", "true"):
                return
            # Ray speaks gRPC, whose servers answer HTTP/2's greeting with a frame of type 4.
            link.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
            if link.recv(9)[3:4] == b"\4":
                return
            problem = "something else is listening there"
    except (OSError, UnicodeError) as error:
        problem = str(getattr(error, "strerror", None) or error).lower()
    raise ValueError(f"No Ray cluster answers at {address}: {problem}.")
