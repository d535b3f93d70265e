"""A sweep and a training run on a real cluster of two nodes."""

import filecmp
import subprocess
import sys

import pytest

from lodur_harness.cli import main
from sweep.cluster import is_working, kill, two_nodes
from sweep.launching import progress, sweeping

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Ray makes clusters on Linux only")

GRID, RUNS = ["pain-box", "--set", "celsius=50,60", "--set", "seconds=5", "--seeds", "8"], 16
TRAIN = ["train", "walk", "--steps", "3000", "--pupils", "64"]
WORKERS_LAST_AND_TRAIN = """
import sys
from lodur.training.workers import Workers
from lodur_harness.cli import main
from sweep import tasks

with Workers(jobs=1, ray_address=sys.argv[1]) as workers:
    first, second = (workers.map(tasks.introduce, [0])[0] for _ in range(2))
    assert second == (first[0], first[1] + 1, "1", "1"), (first, second)
sys.exit(main(sys.argv[2:]))
"""


def test_a_cluster_that_loses_a_node_midway_gives_the_same_results_as_this_machine(tmp_path):
    with two_nodes() as (address, environment, second_node):
        with sweeping(*GRID, "--ray", address, "--out", tmp_path / "there", environment=environment) as sweep:
            done = next(done for done in progress(sweep) if done >= 2 and is_working(second_node))
            kill(second_node)
            out, err = sweep.communicate(timeout=120)
        assert done < RUNS
        assert (sweep.returncode, out.split()[0].endswith("measure")) == (0, True), err[-2000:]
        train = [*TRAIN, "--ray", address, "--out", tmp_path / "there"]
        with subprocess.Popen(
            [sys.executable, "-c", WORKERS_LAST_AND_TRAIN, address, *train], env=environment
        ) as check:
            assert main(["sweep", *GRID, "--jobs", "1", "--out", str(tmp_path / "here")]) == 0
            assert main([*TRAIN, "--jobs", "1", "--out", str(tmp_path / "here")]) == 0
        assert check.returncode == 0
    assert filecmp.cmp(tmp_path / "there" / "walk.onnx", tmp_path / "here" / "walk.onnx", shallow=False)

    for name in ("runs.csv", "summary.csv"):
        assert (tmp_path / "there" / name).read_text() == (tmp_path / "here" / name).read_text()
    rows = (tmp_path / "there" / "runs.csv").read_text().splitlines()[1:]
    assert len(rows) == RUNS and len({row.partition(",ok,")[2] for row in rows}) > 2  # the seeds mattered
