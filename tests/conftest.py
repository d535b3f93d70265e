import os

import pytest
from filelock import FileLock

# Each test process takes a whole file at a time. With the long ones first, neither is left to finish one alone.
LONGEST_FIRST = [
    "test_training.py",
    "test_wound_scenarios.py",
    "test_wheel.py",
    "test_on_foot.py",
    "test_ray.py",
    "test_csharp.py",
    "test_film.py",
    "test_sweep.py",
    "test_invariants.py",
    "test_uncompiled.py",
]


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


def made_once(tmp_path_factory, name, make):
    """A folder that the first test process to need it fills for all of them."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root
    with FileLock(root / f"{name}.lock"):
        if not (root / name).exists():
            make(draft := tmp_path_factory.mktemp("draft"))
            draft.rename(root / name)
    return root / name


@pytest.fixture(scope="session")
def export_folder(tmp_path_factory):
    from lodur_harness.cli import main

    def export(folder):
        assert main(["export", str(folder), "--platform", "here", "--rig", "child=1.2,25"]) == 0

    return made_once(tmp_path_factory, "export", export)


@pytest.fixture(scope="session")
def tapes(tmp_path_factory):
    from native.recording import record_tapes
    from native.tapes import NAMES, Tape

    folder = made_once(tmp_path_factory, "tapes", record_tapes)
    return {name: Tape(folder, name) for name in NAMES}
