"""The C# binding and the Unity package, built from an export. One file, so that one process builds them."""

import json
import re
import subprocess
from functools import cache
from importlib.util import find_spec

import pytest
from native.tapes import NAMES

from dotnet.figures import write_figures
from dotnet.sdk import HERE, Sdk
from lodur.native.api import RECORDS
from lodur.native.csharp import type_name
from lodur.native.platforms import PLATFORMS

WITHOUT_PHYSICS = ("CrowdChecks", "TrackerChecks", "RigChecks", "StageChecks", "AvatarChecks")


def checks_in(*classes):
    sources = "".join((HERE / "runner" / f"{name}.cs").read_text() for name in classes)
    return re.findall(r"^    public void (\w+)\(\)", sources, re.M)


@pytest.fixture(scope="module")
def sdk(export_folder):
    return Sdk(export_folder)


@pytest.fixture(scope="module")
def built(sdk, tmp_path_factory):
    sdk.build(folder := tmp_path_factory.mktemp("dotnet"))
    write_figures(folder / "bin")
    return folder / "bin"


@pytest.fixture(scope="module")
def failures(sdk, built):
    """Runs classes of C# checks once, and gives what went wrong in each check."""

    @cache
    def of(*classes, server_type=lambda: None):
        found, server, pipes = {}, server_type(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with sdk.start("Lodur.Tests.dll", *classes, cwd=built, **pipes) as runner:
            for line in runner.stdout:
                word, _, rest = line.decode().rstrip().partition(" ")
                if word == "result":
                    name, _, found[name] = rest.partition(" ")
                else:
                    runner.stdin.write(server.answer(word, rest))
                    runner.stdin.flush()
        assert runner.returncode == 0
        return found

    return of


@pytest.fixture(scope="module")
def replayed(sdk, built, tapes):
    files = [each for name in NAMES for each in (tapes[name].file, f"{name}.states", f"{name}.events")]
    sdk.run("Lodur.Tests.dll", "replay", *files, cwd=built)
    return built


@pytest.mark.parametrize("name", NAMES)
def test_a_csharp_program_that_runs_the_policies_gets_the_events_and_the_state_that_python_got(name, tapes, replayed):
    tapes[name].assert_same(replayed / f"{name}.states", replayed / f"{name}.events")


def test_dotnet_lays_the_records_out_as_numpy_does(sdk, built):
    lines = sdk.run("Lodur.Tests.dll", "layout", cwd=built).replace("_", "").splitlines()
    found = {name: [each.lower() for each in rest] for name, *rest in map(str.split, lines)}
    for name, record in RECORDS.items():
        offsets = [f"{field.replace('_', '')}={at}" for field, (_, at) in record.dtype.fields.items()]
        assert found[type_name(name)] == [str(record.dtype.itemsize), *offsets]


def test_the_manuals_example_holds_on_until_it_breaks_and_then_drives_a_body(sdk, built):
    output = sdk.run("game.dll", cwd=built)
    times = {kind: float(time) for time, kind in re.findall(r"([\d.]+) s joe: (\w+) HandR heat stove", output)}
    assert times["Felt"] < 1 < 5 < times["ResolveBroke"] < times["Withdrawal"]
    assert "under the Walk policy" in output


@pytest.mark.parametrize("check", checks_in(*WITHOUT_PHYSICS))
def test_in_csharp(check, failures):
    assert not (failure := failures(*WITHOUT_PHYSICS)[check]), failure.replace(" | ", "\n")


@pytest.mark.skipif(not find_spec("sapien"), reason="needs SAPIEN")
@pytest.mark.parametrize("check", checks_in("PhysXChecks"))
def test_the_unity_package_on_physx(check, failures):
    from dotnet.physx_server import Server

    assert not (failure := failures("PhysXChecks", server_type=Server)[check]), failure.replace(" | ", "\n")


def test_no_assembly_is_the_same_file_as_the_native_library_on_windows(built, export_folder):
    assemblies = [each.name for each in built.glob("*.dll")]
    assemblies += [f"{json.loads(each.read_text())['name']}.dll" for each in export_folder.rglob("*.asmdef")]
    assert PLATFORMS["win-x64"].file.lower() not in map(str.lower, assemblies)


def test_running_the_policies_starts_no_telemetry(sdk, built, tmp_path):
    bare = {"HOME": str(tmp_path), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    assert sdk.start("game.dll", cwd=built, env=bare).wait() == 0
    assert list(tmp_path.iterdir()) == []  # its first act is to store an id there
