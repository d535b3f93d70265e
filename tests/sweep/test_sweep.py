"""`lodur sweep`, as a person or a program meets it."""

import csv
import json
import math
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from PIL import Image

import lodur_harness.sweep
from lodur_harness import scenarios
from lodur_harness.cli import main
from lodur_harness.sweep import Grid, Journal, journal, playing
from sweep.launching import progress, sweeping

SMALL = "starve --set seconds=1 --set tempo=1,2 --seeds 2"


@pytest.fixture
def sweep(capfd, tmp_path, monkeypatch):
    """Sweeps into `here`, in this process, and notes which runs were played."""
    monkeypatch.chdir(tmp_path)
    played, play = [], playing.play
    monkeypatch.setattr(playing, "play", lambda trial: played.append(trial) or play(trial))

    def command(arguments, plot=False):
        played.clear()
        with monkeypatch.context() as patch:
            if not plot:  # it takes longer than the runs
                patch.setattr(lodur_harness.sweep, "write_plot", lambda *_: None)
            status = main(["sweep", "--jobs", "1", "--out", "here", *arguments.split()])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, played=len(played))

    return command


def rows(path="here/runs.csv"):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def contents():
    return {path: path.read_bytes() for path in Path("here").iterdir()}


def assert_refused(sweep, arguments, cause):
    before, result = contents(), sweep(arguments)
    assert (result.status, result.out, result.err.count("\n"), result.played) == (2, "", 1, 0)
    assert cause in result.err and contents() == before


def test_every_run_is_the_one_that_lodur_run_plays(sweep):
    result = sweep("hot-plate --set celsius=60,200 --set side=left,below --seeds 1", plot=True)
    assert (result.status, len(rows())) == (0, 4)
    last, alone = rows()[-1], scenarios.start("hot-plate", 1, {"celsius": 200}).play().measures()
    assert (last["celsius"], last["side"], last["seed"], last["status"]) == ("200", "below", "1", "ok")
    assert {name: float(last[name]) for name in alone} == alone
    assert result.out.split()[:8] == ["measure", "celsius", "side", "mean", "sd", "min", "max", "n"]
    with Image.open("here/plot.png") as plot:
        assert len(plot.getcolors(10**6)) > 20


def test_the_plot_names_measures_and_settings_in_words(sweep, monkeypatch):
    figures = []
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, *_, **__: figures.append(figure))
    monkeypatch.setattr(scenarios.Starve, "measures", lambda _: {"head_hit_m_s": 2, "lost_ml_per_s": 1})
    sweep("starve --set seconds=1 --set feed_after_s=1,2 --set feed_every_s=1,2 --seeds 1", plot=True)
    [figure] = figures
    assert [each.get_title("left") for each in figure.axes] == ["head hit, m/s", "lost ml per s"]
    assert figure.axes[0].get_xlabel() == "feed after, s"
    assert [each.get_text() for each in figure.legends[0].texts] == ["feed every: 1 s", "feed every: 2 s"]


def test_the_summary_gives_rates_spreads_and_counts(sweep, monkeypatch):
    def measures(run):
        return {"won": run.seed > 1, "rare": 7 if run.seed == 2 else math.nan, "=evil": -1, "seed": 0}

    monkeypatch.setattr(scenarios.Starve, "measures", measures)
    [point] = json.loads(sweep("starve --set seconds=1 --seeds 4 --json", plot=True).out)["points"]
    assert point["measures"]["won"] == {"mean": 0.75, "sd": 0.5, "min": 0, "max": 1, "n": 4}
    assert point["measures"]["rare"] == {"mean": 7, "sd": None, "min": 7, "max": 7, "n": 1}
    table = [line.split() for line in sweep("starve --set seconds=1 --seeds 4").out.splitlines()]
    assert ["won", "1", "0.75", "0.5", "0", "1", "4/4"] in table and ["rare", "1", "7", "-", "7", "7", "1/4"] in table
    assert [rows()[0][name] for name in ("'=evil", "seed", "measure_seed", "rare")] == ["-1", "1", "0", ""]
    assert [row["measure"] for row in rows("here/summary.csv")] == ["won", "'=evil", "seed", "rare"]


def test_seeds_that_change_nothing_are_pointed_out(sweep, monkeypatch):
    monkeypatch.setattr(scenarios.Starve, "measures", lambda run: {"x": run.seed * (run.settings["tempo"] - 1)})
    assert "At 1 of 2 grid points, every seed gave the same" in sweep(SMALL).err


def test_a_wider_grid_or_more_seeds_plays_only_what_is_new(sweep):
    assert sweep(SMALL).played == 4
    assert sweep("starve --set tempo=2.0,1,1e0 --set seconds=1 --seeds 2").played == 0
    assert sweep(f"{SMALL} --set tempo=3 --seeds 3").played == 5
    assert sweep(f"{SMALL} --set tempo=3 --seeds 3 --set feed_after_s=-1,0").played == 9
    sweep(f"{SMALL} --set tempo=3 --seeds 3 --set feed_after_s=-1,0 --out fresh")
    assert rows() == rows("fresh/runs.csv")


def test_a_run_that_blows_up_is_recorded_and_the_rest_go_on(sweep, monkeypatch):
    def direct(run):
        run.end_in(0.1)
        if run.seed == 2:
            run.stage.data.qvel[:] = math.nan

    with monkeypatch.context() as patch:
        patch.setattr(scenarios.HotPlate, "direct", direct)
        result = sweep("hot-plate --set celsius=90 --seeds 3")
    assert (result.status, [row["status"] for row in rows()]) == (1, ["ok", "failed", "ok"])
    assert "BlowUpError" in rows()[1]["message"] and "2/3" in result.out
    assert "lodur run hot-plate --set celsius=90 --seed 2" in result.err and "1 of 3 runs failed" in result.err
    assert list(Path().iterdir()) == [Path("here")]  # and no log of MuJoCo's
    again = sweep("hot-plate --set celsius=90 --seeds 3")
    assert (again.status, again.played) == (0, 1)


def test_a_sweep_in_which_every_run_fails_still_reports(sweep, monkeypatch):
    monkeypatch.setattr(scenarios.Starve, "set_up", lambda run: 1 / 0)
    result = sweep(SMALL, plot=True)
    assert (result.status, "4 of 4 runs failed" in result.err, len(rows())) == (1, True, 4)


@pytest.mark.skipif(os.name != "posix", reason="uses signals")
def test_a_sweep_survives_a_killed_worker_and_resumes_after_being_killed(sweep):
    grid = "starve --set seconds=200 --set tempo=1,2 --seeds 25"
    whole = sweep(f"{grid} --out whole")
    with sweeping(*grid.split(), "--jobs", 2, "--out", "here") as process:
        bar = progress(process)
        before = next(done for done in bar if done)
        workers = [each for each in psutil.Process(process.pid).children() if "popen_loky" in "".join(each.cmdline())]
        workers[0].kill()
        seen = next(done for done in bar if done > before + 2)
        orphans = psutil.Process(process.pid).children()
        process.kill()
        process.communicate(timeout=60)  # which returns once no orphan holds its output open
    resumed = sweep(grid)
    assert len(orphans) >= 2 and 0 < resumed.played <= 50 - seen
    assert (resumed.status, resumed.out, rows()) == (0, whole.out, rows("whole/runs.csv"))


def test_the_folder_of_a_different_sweep_is_refused_and_left_alone(sweep, monkeypatch):
    sweep(SMALL)
    assert_refused(sweep, "poke", "a sweep of 'starve'")
    assert_refused(sweep, f"{SMALL} --seeds 1", "--seed 2")
    assert_refused(sweep, "starve --set seconds=2 --set tempo=1,2 --seeds 2", "leaves out (starve --set seconds=1")
    monkeypatch.setattr(journal, "fingerprint", lambda host: "another")
    assert_refused(sweep, SMALL, "different Lodur")


def test_a_journal_that_cannot_be_trusted_is_refused_and_left_alone(sweep):
    sweep(SMALL)
    path = Path("here/journal.sqlite")
    for change, cause in [
        ("UPDATE runs SET outcome = '[1'", "damaged"),
        ("PRAGMA user_version = 2", "version 2"),
        ("PRAGMA application_id = 0", "not a sweep's"),
    ]:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.execute(change)
        assert_refused(sweep, SMALL, cause)
    path.write_text("Not a database at all, but a few words.")
    assert_refused(sweep, SMALL, "damaged")
    path.unlink()
    assert_refused(sweep, SMALL, "runs.csv but no journal")


def test_two_sweeps_cannot_share_a_folder(sweep):
    with Journal(Path("here"), Grid("starve", {}, 1)):
        assert_refused(sweep, SMALL, "another sweep is running")


def test_machines_with_other_code_are_refused(sweep, monkeypatch):
    monkeypatch.setattr(playing, "warm_up", lambda scenario: "another")
    result = sweep(SMALL)
    assert (result.status, result.played, "Install the same on each" in result.err) == (2, 0, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("famine", "Choose from"),
        ("starve --set speed=1,2", "Unknown setting"),
        ("starve --set tempo", "KEY=VALUE"),
        ("starve --set tempo=1,,2", "must be a number"),
        ("starve --set tempo=1,nan", "must be a number"),
        ("starve --seeds 0", "at least one seed"),
        ("starve --seeds 99999999999", "100,000 runs"),
        ("starve --set tempo={many} --set seconds={many}", "1,000 points"),
        ("starve --jobs 0", "number of jobs"),
        ("starve --ray nowhere", "HOST:PORT"),
        ("starve --out file", "not a folder"),
        ("starve --out file/below", "not a directory"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(sweep, arguments, cause):
    Path("file").touch()
    result = sweep(arguments.format(many=",".join(map(str, range(1, 50)))))
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err and list(Path().iterdir()) == [Path("file")]
