"""Workers on this machine."""

import os
import signal
import socket
import subprocess
import sys
from threading import Thread

import psutil
import pytest

from lodur.training import workers as module
from lodur.training.workers import WorkerLostError, Workers
from sweep import tasks
from sweep.launching import PATHS

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals")


@pytest.fixture(scope="module")
def workers():
    with Workers(jobs=2) as pair:
        yield pair


def test_one_job_runs_here_with_no_pickling():
    item = object()
    with Workers(jobs=1) as alone:
        assert alone.map(lambda each: (os.getpid(), each), [item]) == [(os.getpid(), item)]


def test_workers_are_single_threaded_and_last_from_call_to_call(workers):
    before = dict(os.environ)
    first, second = (sorted(workers.map(tasks.introduce, range(2))) for _ in range(2))
    assert second == [(pid, calls + 1, "1", "1") for pid, calls, *_ in first]
    assert len({os.getpid(), first[0][0], first[1][0]}) == 3 and os.environ == before


def test_results_come_in_order_whichever_finishes_first(workers):
    assert workers.map(tasks.nap, [0.2, 0, 0.01]) == [0.2, 0, 0.01]
    assert workers.map(tasks.nap, []) == []


def test_an_error_is_raised_here_and_leaves_no_stale_answer(workers):
    with pytest.raises(ValueError, match="non-negative"):
        workers.map(tasks.nap, [60, -1])
    assert workers.map(abs, [-1, -2, -3]) == [1, 2, 3]


def test_an_error_that_cannot_be_pickled_still_names_its_cause(workers):
    with pytest.raises(RuntimeError, match="OddError: true cause"):
        workers.map(tasks.raise_an_odd_error, [0])


def test_a_task_whose_worker_is_killed_is_run_again(workers, tmp_path):
    assert workers.map(tasks.die_once, [tmp_path / "a", tmp_path]) == ["a", tmp_path.name]


def test_a_task_that_always_kills_its_worker_loses_only_itself(workers, monkeypatch):
    results = dict(workers.as_completed(tasks.die_of_zero, [1, 0, 2, 3]))
    assert isinstance(results.pop(1), WorkerLostError) and results == {0: 1, 2: 2, 3: 3}
    monkeypatch.setattr(module, "TRIES", 1)
    with pytest.raises(WorkerLostError):
        workers.map(tasks.die_of_zero, [0])


def test_a_worker_that_dies_while_idle_is_replaced(workers):
    [(pid, *_)] = workers.map(tasks.introduce, [0])
    os.kill(pid, signal.SIGKILL)
    assert workers.map(abs, [-1, -2]) == [1, 2]


MAIN_SCRIPT = """
import time, typing
from lodur.training.workers import Workers

SEEN = []

class Count(typing.NamedTuple):
    calls: int

def count(item):
    SEEN.append(item)
    return Count(len(SEEN))

if __name__ == "__main__":
    with Workers(2) as workers:
        results = [workers.map(count, [0])[0] for _ in range(3)]
        print([each.calls for each in results if type(each) is Count], flush=True)
        workers.map(time.sleep, [600, 600])
"""


def test_a_main_script_s_function_keeps_its_cache_and_workers_end_with_a_killed_parent(tmp_path):
    (script := tmp_path / "script.py").write_text(MAIN_SCRIPT)
    with subprocess.Popen([sys.executable, script], env=os.environ | PATHS, stdout=subprocess.PIPE) as parent:
        counts = parent.stdout.readline()
        parent.kill()
        parent.communicate(timeout=60)  # which returns once no orphan holds its output open
    assert counts.strip() == b"[1, 2, 3]"


def test_leaving_ends_the_workers():
    with Workers(jobs=2) as pair:
        [(pid, *_)] = pair.map(tasks.introduce, [0])
    assert not psutil.pid_exists(pid)


def test_nothing_heavy_is_imported_until_it_is_asked_for():
    script = "import sys, lodur.training.workers as w; w.Workers(2)\n"
    script += "sys.exit(', '.join({'ray', 'torch', 'lodur_harness'} & set(sys.modules)) or None)"
    assert subprocess.run([sys.executable, "-c", script], env=os.environ | PATHS).returncode == 0


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(ValueError, match="`ray` extra"):
        Workers(ray_address="127.0.0.1")


@pytest.mark.parametrize("address", ["", "local", "127.0.0.1", "127.0.0.1:99999", "ray://127.0.0.1:0", "[::1"])
def test_an_address_needs_a_host_and_a_port(address):
    with pytest.raises(ValueError, match="HOST:PORT"):
        Workers(ray_address=address)


def test_an_address_where_ray_does_not_answer_is_refused_at_once(monkeypatch):
    def answer_as_a_web_server():
        with ours.accept()[0] as caller:
            caller.recv(99)
            caller.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(ValueError, match=f"No Ray cluster answers at {address}: connection refused"):
            Workers(ray_address=address)
        ours.listen()
        Thread(target=answer_as_a_web_server, daemon=True).start()
        with pytest.raises(ValueError, match="something else"):
            Workers(ray_address=address)
        monkeypatch.setattr(module, "ANSWER_WITHIN_S", 0.05)
        with pytest.raises(ValueError, match="timed out"):
            Workers(ray_address=address)
