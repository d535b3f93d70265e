import os
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest
from filelock import FileLock
from packaging.requirements import Requirement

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

collect_ignore = [] if find_spec("sapien") else ["hosts/test_physx.py"]


def sapien_has_a_wheel():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (sapien,) = (each for each in map(Requirement, project["optional-dependencies"]["dev"]) if each.name == "sapien")
    return sapien.marker.evaluate()


def pytest_configure():
    if os.environ.get("CI") and not find_spec("sapien") and sapien_has_a_wheel():
        raise pytest.UsageError("SAPIEN has a wheel for this platform and is not installed. CI must test PhysX.")


def pytest_terminal_summary(terminalreporter):
    if not find_spec("sapien"):
        why = "is not installed" if sapien_has_a_wheel() else "has no wheel for this platform"
        terminalreporter.write_line(f"No test was run on PhysX: SAPIEN {why}.", yellow=True)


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
