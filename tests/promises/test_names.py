"""Python's names and signatures, the words that they take, and the commands."""

import json
from importlib.util import find_spec

import pytest

from promises import RELEASED
from promises.surface import broken, command_surface, python_surface, word_surface

THEN = json.loads((RELEASED / "surface.json").read_text("utf-8"))
MODULES = sorted({path.partition(":")[0] for path in THEN["python"]})


@pytest.fixture(scope="module")
def python_now():
    names = [path for path in THEN["python"] if path.partition(":")[2].isidentifier()]
    return python_surface([name for name in names if find_spec("sapien") or not name.startswith("lodur.physx")])


@pytest.mark.parametrize("module", MODULES)
def test_a_module_keeps_its_names_and_signatures(module, python_now):
    if module == "lodur.physx" and not find_spec("sapien"):
        pytest.skip("needs SAPIEN")
    then = {path: facts for path, facts in THEN["python"].items() if path.startswith(f"{module}:")}
    assert broken(then, python_now) == []


def test_parameters_readings_settings_and_shipped_content_keep_their_names_and_ranges():
    assert broken(THEN["words"], word_surface()) == []


def test_the_commands_keep_their_arguments_and_flags():
    assert broken(THEN["commands"], command_surface()) == []


def surface_of(source, monkeypatch, tmp_path, name):
    (tmp_path / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    return {path.partition(":")[2]: facts for path, facts in python_surface([f"{name}:Thing"]).items()}


THING = """
from typing import NamedTuple
class Size(NamedTuple):
    metres: float
class Thing:
    def __init__(self, name, pull=1.0, *, frozen=False):
        self.name = name
    def size(self) -> Size: ...
"""
CHANGES = {
    "a new method": ("    def size", "    def grow(self): ...\n    def size", False),
    "a new argument with a default": ("pull=1.0,", "pull=1.0, tempo=1,", False),
    "a keyword that may now be positional": (" *,", "", False),
    "a default for what had none": ("name, pull", "name='joe', pull", False),
    "a private class renamed": ("Size", "Extent", False),
    "a method renamed": ("def size", "def extent", True),
    "an attribute renamed": ("self.name", "self._name", True),
    "an attribute made read-only": ("self.name = name", "pass\n    @property\n    def name(self): ...", True),
    "a method made a property": ("    def size", "    @property\n    def size", True),
    "an argument renamed": ("pull", "urge", True),
    "an argument put before another": ("name, pull", "name, tempo=1, pull", True),
    "an argument made a keyword": ("pull=1.0, *,", "*, pull=1.0,", True),
    "a new argument with no default": ("frozen=False", "frozen=False, tempo", True),
    "a default changed": ("1.0", "0.5", True),
    "a default removed": ("frozen=False", "frozen", True),
    "a result's field renamed": ("metres", "m", True),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_guard_allows_additions_and_notices_breaks(change, monkeypatch, tmp_path):
    old, new, breaks = CHANGES[change]
    name = f"lodur_sample_{list(CHANGES).index(change)}"
    then = surface_of(THING, monkeypatch, tmp_path, f"{name}_then")
    now = surface_of(THING.replace(old, new), monkeypatch, tmp_path, f"{name}_now")
    assert bool(broken(then, now)) == breaks
