"""What is installed for playing, what is left to the extras, and which Pythons are turned away."""

import os
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from playing import REPOSITORY, program

from lodur_harness.cli import main

PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]
complaint = runpy.run_path(REPOSITORY / "check_python.py")["complaint"]

IMPORT_ALL = """
import importlib, pathlib, sys
source = pathlib.Path(sys.argv[1])
sys.modules.update(dict.fromkeys(set(sys.argv[2:]) - set(sys.modules)))
for file in source.rglob("*.py"):
    name = ".".join(file.relative_to(source).with_suffix("").parts).removesuffix(".__init__")
    if not any(word in name for word in ("physx", "lodur.training.", "lodur_harness.gym", "__main__")):
        importlib.import_module(name)
import lodur.training.workers
"""


def installed_with(requirements):
    needed = [each for each in map(Requirement, requirements) if not each.marker or each.marker.evaluate({"extra": ""})]
    names = {canonicalize_name(each.name) for each in needed}
    return names.union(*(installed_with(metadata.requires(name) or []) for name in names))


def test_playing_imports_nothing_that_only_an_extra_installs():
    for_playing = installed_with(PROJECT["dependencies"]) | {"lodur"}
    assert not for_playing & {"torch", "ray", "sapien", "playwright"}
    owners = metadata.packages_distributions()
    absent = [module for module in owners if not for_playing & set(map(canonicalize_name, owners[module]))]
    subprocess.run([sys.executable, "-c", IMPORT_ALL, REPOSITORY / "src", *absent], check=True)


@pytest.mark.parametrize(
    ("extra", "module", "command"),
    [
        ("physx", "sapien", "run poke --host physx"),
        ("train", "torch", "train walk"),
        ("search", "cma", "search-motions motions.json"),
        ("ray", "ray", "sweep poke --ray 127.0.0.1:6379"),
        ("export", "ziglang", "export out --platform win-x64"),
    ],
)
def test_a_missing_extra_gets_one_line_that_installs_it_here(extra, module, command, monkeypatch, capsys, tmp_path):
    for name in [name for name in sys.modules if name.startswith("lodur") and "physx" in name]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    monkeypatch.chdir(tmp_path)

    assert main(command.split()) == 2

    (line,) = capsys.readouterr().err.splitlines()
    python, *words = shlex.split(line.partition(f"`{extra}` extra: ")[2])
    assert [python, *words[:3]] == [sys.executable, "-m", "pip", "install"]
    assert set(map(Requirement, words[3:])) == set(map(Requirement, PROJECT["optional-dependencies"][extra]))


@pytest.mark.parametrize("minor", range(8, 18))
def test_make_takes_the_pythons_that_pip_takes(minor):
    said = complaint((3, minor), "Linux", "aarch64")
    assert (said == "") == SpecifierSet(PROJECT["requires-python"]).contains(f"3.{minor}")
    assert not said or f"is 3.{minor}. Name another" in said


def test_an_intel_mac_is_told_that_mujoco_has_no_wheel():
    assert "MuJoCo has no wheel" in complaint((3, 12), "Darwin", "x86_64")


def test_make_installs_for_playing_then_adds_the_rest_and_repeats_neither(tmp_path):
    for name in ("Makefile", "pyproject.toml", "hatch_build.py", "web/package.json", "web/build.mjs"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy2(REPOSITORY / name, tmp_path / name)
    (tmp_path / "web" / "src").mkdir()
    (tmp_path / ".venv" / "bin").mkdir(parents=True)
    for name in ("python", "pip", "lodur", "ruff"):
        (tmp_path / ".venv" / "bin" / name).symlink_to(program("true"))

    def installs(target):
        said = subprocess.check_output([program("make"), target], cwd=tmp_path, env={"PATH": os.defpath}, text=True)
        return [shlex.split(line)[-1] for line in said.splitlines() if "--editable" in line]

    assert [installs(each) for each in ("run", "run", "format", "run", "format")] == [["."], [], [".[dev]"], [], []]
    (tmp_path / ".venv" / "installed").unlink()
    (tmp_path / ".venv" / "installed-dev").unlink()
    assert [installs(each) for each in ("format", "run")] == [[".[dev]"], []]
