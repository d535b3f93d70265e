"""`lodur sweep`: one scenario, over a grid of settings and seeds."""

from __future__ import annotations

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lodur_harness.cli.run import Host, parse_settings
from lodur_harness.cli.sweep_report import print_json, print_table, report_failures, report_identical_seeds
from lodur_harness.cli.terminal import FailureError, console
from lodur_harness.trace.files import check_output

if TYPE_CHECKING:
    from lodur.training.workers import Workers
    from lodur_harness.sweep import Journal
    from lodur_harness.sweep.trial import Outcome


def sweep(
    scenario: Annotated[str, Argument(metavar="SCENARIO", help="`lodur run` lists them.")],
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=A,B,C", help="The values to try. Repeat for a grid.")
    ] = None,
    seeds: Annotated[int, Option(metavar="N", help="Play each grid point with the seeds from 1 to N.")] = 5,
    host: Host = "mujoco",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write, and to resume from. By default out/sweep-SCENARIO.")
    ] = None,
    jobs: Annotated[int | None, Option(metavar="N", help="Runs at once. By default one for each core.")] = None,
    ray: Annotated[str | None, Option(metavar="HOST:PORT", help="Play on this Ray cluster.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, not the table.")] = False,
) -> None:
    """Play a scenario over a grid of settings and seeds."""
    values = parse_values(assignments or [])

    from lodur.training.workers import Workers
    from lodur_harness.sweep import Grid, Journal, summarise, write_plot, write_runs, write_summary

    grid = Grid(scenario, values, seeds, host)
    folder = out or Path("out", f"sweep-{scenario}" + ("" if host == "mujoco" else f"-{host}"))
    runs, summary, plot = outputs = [folder / name for name in ("runs.csv", "summary.csv", "plot.png")]
    # Ray prints its news on stdout.
    with redirect_stdout(sys.stderr), Workers(jobs, ray) as workers, Journal(folder, grid, outputs) as journal:
        for path in outputs:
            check_output(path, [path.suffix])
        play_with_progress(journal, workers, total=len(grid.points) * seeds)
        points = summarise(grid, journal.outcomes)
        write_runs(grid, journal.outcomes, runs)
        write_summary(grid, points, summary)
        write_plot(grid, points, plot)

    console(stderr=True).print(f"Wrote {runs}, {summary.name} and {plot.name}")
    (print_json if as_json else print_table)(grid, points)
    report_identical_seeds(grid, points)
    report_failures(grid, journal.outcomes)
    if failed := sum(point.failed for point in points):
        raise FailureError(f"{failed} of {len(journal.outcomes)} runs failed, and are not in the figures. See {runs}.")


def parse_values(assignments: list[str]) -> dict[str, list[str]]:
    """Each key's values. A key that is set twice gets the values of both."""
    values: dict[str, list[str]] = {}
    for assignment in assignments:
        [(key, listed)] = parse_settings([assignment]).items()
        values.setdefault(key, []).extend(each.strip() for each in listed.split(","))
    return values


def play_with_progress(journal: Journal, workers: Workers, total: int) -> None:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from lodur_harness.sweep import play_the_rest

    done, failed = total - len(journal.unfinished()), 0
    if done:
        console(stderr=True).print(f"Already in the journal: {done} of {total} runs")
    if done == total:
        return
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(elapsed_when_finished=True))
    with Progress(*columns, console=console(stderr=True), redirect_stdout=False, speed_estimate_period=600) as bar:
        task = bar.add_task("Preparing", total=total, completed=done)

        def show(outcome: Outcome) -> None:
            nonlocal failed
            failed += bool(outcome.error)
            bar.update(task, advance=1, description=f"Playing ({failed} failed)" if failed else "Playing")

        play_the_rest(journal, workers, show)
