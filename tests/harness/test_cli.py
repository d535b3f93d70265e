"""The `lodur` command, as a person or a program meets it."""

import csv
import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import imageio_ffmpeg
import mujoco
import pytest
from PIL import Image

from lodur.mujoco import BlowUpError
from lodur_harness import scenarios
from lodur_harness.cli import main


@pytest.fixture
def lodur(capfd, tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        status = main(arguments)
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return command


@pytest.fixture
def rigged(monkeypatch):
    """Lets a test tamper with each run as it starts, and cuts the run short."""

    def rig(tamper=lambda run: None, seconds=0.1):
        start = scenarios.start

        def start_rigged(*arguments, **options):
            run = start(*arguments, **options)
            monkeypatch.setattr(type(run), "done", property(lambda run: run.time >= seconds), raising=False)
            tamper(run)
            return run

        monkeypatch.setattr(scenarios, "start", start_rigged)

    return rig


def test_help_loads_no_physics_compiler_or_plotting():
    script = (
        "import sys; from lodur_harness.cli import main; main(['--help']); main(['run', '--help']);"
        "sys.exit(', '.join({'numpy', 'numba', 'mujoco', 'matplotlib', 'PIL'} & set(sys.modules)) or None)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert "demo" in result.stdout
    assert "--film" in result.stdout


def test_the_version_is_printed(lodur):
    assert re.fullmatch(r"lodur \d+\.\d+\S*\n", lodur("--version").out)


def test_run_with_no_name_lists_every_scenario_and_its_settings(lodur):
    listing = lodur("run").out
    for name, kind in scenarios.SCENARIOS.items():
        assert name in listing
        assert kind.summary in listing
        assert all(f"{key}=" in listing for key in kind.defaults)
    assert list(json.loads(lodur("run", "--json").out)["scenarios"]) == list(scenarios.SCENARIOS)


def test_the_timeline_tells_what_happened(lodur):
    result = lodur("run", "hot-plate")
    assert result.status == 0
    assert re.search(r"\d\.\d{3} s +withdrawal +\w+ pulls the \w+ hand back", result.out)
    assert "Measures" in result.out


def test_json_is_the_only_output_even_when_every_file_is_written(lodur):
    result = lodur(
        "run", "hot-plate", "--json", "--seed", "7", "--trace", "t.csv", "--plot", "p.png", "--film", "f.png"
    )

    report = json.loads(result.out)
    assert list(report) == ["scenario", "seed", "seconds", "events", "measures"]
    assert (report["scenario"], report["seed"]) == ("hot-plate", 7)
    assert {tuple(event) for event in report["events"]} == {("time", "who", "kind", "region", "cause")}
    assert "Filming" in result.err
    assert sorted(path.name for path in Path().iterdir()) == ["f.png", "p.png", "t.csv"]
    with Path("t.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert float(rows[-1]["time"]) == pytest.approx(report["seconds"])
    assert max(float(row["pain"]) for row in rows) > 0
    with Image.open("f.png") as sheet:
        assert sheet.height > 4 * 360
    assert lodur("run", "hot-plate", "--json", "--seed", "7").out == result.out  # watching changes nothing


def test_a_setting_reaches_the_scenario(lodur):
    report = json.loads(lodur("run", "hot-plate", "--set", "celsius=35", "--json").out)
    assert "withdrawal" not in [event["kind"] for event in report["events"]]


def test_json_leaves_out_a_measure_that_is_not_a_number(lodur, rigged):
    def tamper(run):
        print("a stray print")
        run.measures = lambda: {"never": math.nan, "forever": math.inf, "fine": 2}

    rigged(tamper)
    assert json.loads(lodur("run", "hot-plate", "--json").out)["measures"] == {"fine": 2}


def test_a_name_is_never_read_as_markup(lodur, rigged):
    name = "[/bold] :smile: [red]"
    startle = SimpleNamespace(time=0.0, who=name, kind="startle", region=None, cause="touch", source=name)
    rigged(lambda run: run.events.append(startle))
    assert lodur("run", "hot-plate").out.count(name) == 2


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("fly", "fly"),
        ("run [/red]", "[/red]"),
        ("run hot-plat", "hot-plate"),
        ("run hot-plate poke", "poke"),
        ("run --film f.mp4", "Name a scenario"),
        ("run hot-plate --flim f.mp4", "--flim"),
        ("run hot-plate --film", "--film"),
        ("run hot-plate --seed many", "--seed"),
        ("run hot-plate --seed -1", "seed"),
        ("run hot-plate --set celsius", "KEY=VALUE"),
        ("run hot-plate --set kelvin=400", "celsius"),
        ("run hot-plate --set celsius=warm", "warm"),
        ("run hot-plate --set celsius=nan", "nan"),
        ("run hot-plate --level missing.xml", "missing.xml"),
        ("run hot-plate --level broken.xml", "broken.xml"),
        ("run hot-plate --level folder.png", "folder.png"),
        ("run hot-plate --film f.avi", ".mp4"),
        ("run hot-plate --trace t.xlsx", ".csv"),
        ("run hot-plate --plot p.pdf", ".png"),
        ("run hot-plate --film nowhere/f.mp4", "no folder 'nowhere'"),
        ("run hot-plate --film folder.png", "it is a folder"),
        ("run hot-plate --film same.png --plot ./same.png", "its own file"),
        ("demo --film f.avi", ".mp4"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2_and_writes_nothing(lodur, command, hint):
    Path("broken.xml").write_text("<mujoco>\n<worldbody><geom type='blob'/></worldbody>\n</mujoco>")
    Path("folder.png").mkdir()

    result = lodur(*command.split())

    assert (result.status, result.out) == (2, "")
    assert len(result.err.splitlines()) == 1
    assert hint in result.err
    assert len(list(Path().iterdir())) == 2


def test_a_folder_that_cannot_be_written_is_refused_before_the_run(lodur, rigged):
    Path("locked").mkdir(mode=0o555)
    if os.access("locked", os.W_OK):
        pytest.skip("this user may write anywhere")
    rigged(lambda run: pytest.fail("the run started"))

    result = lodur("run", "hot-plate", "--trace", "locked/t.csv")

    assert (result.status, result.err) == (2, "lodur: Cannot write 'locked/t.csv': permission denied.\n")


def test_filming_a_scenario_with_no_stage_suggests_a_plot(lodur, rigged):
    rigged(lambda run: setattr(run, "stage", None))
    result = lodur("run", "hot-plate", "--film", "f.mp4")
    assert result.status == 2
    assert "--plot" in result.err


def test_a_blow_up_gets_one_line_and_status_1(lodur, rigged):
    def explode():
        mujoco.get_mju_user_warning()("Nan, Inf or huge value in QACC")
        raise BlowUpError("The physics blew up.")

    rigged(lambda run: setattr(run, "step", explode))

    result = lodur("run", "hot-plate", "--json")

    assert (result.status, result.out, result.err) == (1, "", "lodur: The physics blew up.\n")
    assert not list(Path().iterdir())


def test_the_demo_plays_every_physical_scenario_into_one_film(lodur, rigged):
    rigged(lambda run: setattr(run, "measures", dict), seconds=0.06)  # too short to measure
    physical = [name for name, kind in scenarios.SCENARIOS.items() if kind.physical]

    result = lodur("demo")

    assert re.findall(r"^(\S+), seed 1", result.out, re.MULTILINE) == physical
    assert imageio_ffmpeg.count_frames_and_secs("out/lodur.mp4")[0] == 3 * len(physical)
