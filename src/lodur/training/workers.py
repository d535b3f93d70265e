"""Runs pure functions in this process, on local processes or on a Ray cluster.

A function must be module-level, and its result must depend on its item alone: a task lost with its worker is
simply run again. Workers are single-threaded and last from call to call, so what they cache lasts too.
"""

from __future__ import annotations

import logging
import multiprocessing
import os
import pickle
import signal
import socket
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from multiprocessing.connection import Connection, wait
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

from lodur._extras import needs_extra

Item = TypeVar("Item")
Result = TypeVar("Result")
Completions = Generator[tuple[int, Any], None, None]

MOST_JOBS = 4096
TRIES = 3
ANSWER_WITHIN_S = 5.0
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)


class WorkerLostError(RuntimeError):
    def __init__(self, message: str = f"The worker died on each of {TRIES} tries.") -> None:
        super().__init__(message)


class Workers:
    """At most `jobs` tasks at once: by default one for each core, of this machine or of the cluster.

    Local workers import the main script, so a script must guard its work with `if __name__ == "__main__"`.
    """

    def __init__(self, jobs: int | None = None, ray_address: str | None = None) -> None:
        if jobs is not None and not 1 <= jobs <= MOST_JOBS:
            raise ValueError(f"The number of jobs must be from 1 to {MOST_JOBS}, not {jobs}.")
        self._pool: _Here | _Cluster
        if ray_address is not None:
            self._pool = _Cluster(jobs, ray_address)
        else:
            jobs = jobs or _cores()
            self._pool = _Here() if jobs == 1 else _Processes(jobs)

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


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Here:
    jobs = 1

    def run(self, function: Callable[[Any], Any], items: list[Any]) -> Completions:
        for index, item in enumerate(items):
            yield index, function(item)

    def on_each_machine(self, function: Callable[[Item], Result], item: Item) -> list[Result]:
        return [function(item)]

    def close(self) -> None:
        pass


class _Processes(_Here):
    """A pipe to each process. The standard pools hang or lose every task when one worker dies."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._processes: dict[Connection, multiprocessing.process.BaseProcess] = {}
        self._idle: list[Connection] = []

    def run(self, function: Callable[[Any], Any], items: list[Any]) -> Completions:
        waiting = deque((index, 1) for index in range(len(items)))
        busy: dict[Connection, tuple[int, int]] = {}
        try:
            while waiting or busy:
                while waiting and len(busy) < self.jobs:
                    task = pickle.dumps((function, items[waiting[0][0]]))
                    pipe = self._free_worker()
                    busy[pipe] = waiting.popleft()
                    with suppress(OSError):  # a dead worker is noticed below
                        pipe.send_bytes(task)
                ready = wait(list(busy))
                for pipe in [each for each in busy if each in ready]:
                    index, tries = busy[pipe]
                    try:
                        reply = pipe.recv_bytes()
                    except (EOFError, OSError):
                        del busy[pipe]
                        self._stop(pipe)
                        if tries < TRIES:
                            waiting.appendleft((index, tries + 1))
                        else:
                            yield index, WorkerLostError()
                        continue
                    del busy[pipe]
                    self._idle.append(pipe)
                    result, error = pickle.loads(reply)
                    if error is not None:
                        raise error
                    yield index, result
        finally:
            for pipe in busy:  # or their answers would be taken for the next call's
                self._stop(pipe)

    def _free_worker(self) -> Connection:
        while self._idle:
            if self._processes[pipe := self._idle.pop()].is_alive():
                return pipe
            self._stop(pipe)
        context = multiprocessing.get_context("spawn")  # a fork would copy locks that other threads hold
        pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=[theirs], daemon=True)
        with theirs, _environment(ONE_THREAD):  # BLAS reads it on import, before any code of ours runs there
            process.start()
        self._processes[pipe] = process
        return pipe

    def _stop(self, pipe: Connection) -> None:
        if process := self._processes.pop(pipe, None):
            process.kill()
            process.join()
            pipe.close()

    def close(self) -> None:
        self._idle.clear()
        for pipe in list(self._processes):
            self._stop(pipe)


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _answer(task: bytes) -> bytes:
    try:
        function, item = pickle.loads(task)
        return pickle.dumps((function(item), None))
    except Exception as error:
        error.add_note(story := f"In a worker:\n{traceback.format_exc()}")
        try:
            pickle.loads(reply := pickle.dumps((None, error)))
        except Exception:
            return pickle.dumps((None, RuntimeError(story)))
        return reply


class _Cluster:
    def __init__(self, jobs: int | None, address: str) -> None:
        if find_spec("ray") is None:
            raise ValueError(needs_extra("A Ray cluster", "ray"))
        _check_answers(address)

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


def _check_answers(address: str) -> None:
    """Left to itself, Ray tries a dead address for minutes."""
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
