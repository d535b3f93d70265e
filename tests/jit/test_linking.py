"""Kernels that one process has cached are linked into the entries of another."""

import os
import subprocess
import sys

import lodur
from lodur.core.tick import tick
from lodur.jit.jobs import Job

HELPER = """
import numpy as np
from lodur.jit import entry, kernel
TABLE = np.full({size}, {value})
@kernel
def helper(index): return TABLE[index]
@entry
def look_up(index): return helper(index)
"""
BOTH = """
import one, other
from lodur.jit import entry
first, second = one.helper, other.helper
@entry
def total(index): return first(index) + second(index)
"""


def run(script, folder):
    """The toy modules are given a digest, as Lodur's own have, so that they are cached."""
    script = f"import lodur.jit.cache as cache; cache.source_digest = lambda module: 'toy'; {script}"
    environment = os.environ | {"LODUR_CACHE_DIR": str(folder / "cache")}
    result = subprocess.run([sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return float(result.stdout)


def write_modules(folder, size):
    (folder / "one.py").write_text(HELPER.format(size=size, value=2.0))
    (folder / "other.py").write_text(HELPER.format(size=size, value=3.0))
    (folder / "both.py").write_text(BOTH)


def test_two_kernels_of_one_name_from_two_processes_are_kept_apart(tmp_path):
    write_modules(tmp_path, 4)
    assert [run(f"import {name}; print({name}.look_up(1))", tmp_path) for name in ("one", "other")] == [2, 3]
    assert [run("import both; print(both.total(1))", tmp_path) for _ in range(2)] == [5, 5]
    assert len(list(tmp_path.rglob("*.kernel"))) == 5


def test_code_that_holds_the_address_of_a_large_array_is_not_cached(tmp_path):
    write_modules(tmp_path, 200_000)
    assert run("import both; print(both.total(1))", tmp_path) == 5
    assert list(tmp_path.rglob("*.kernel")) == []


def test_the_tick_is_cached():
    lodur.Crowd()
    assert Job(tick, tick.signatures[0]).is_cached()
