"""Prints a finished sweep, for a person or for a program."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from lodur_harness.cli.terminal import complain, console

if TYPE_CHECKING:
    from lodur_harness.sweep import Grid, Point
    from lodur_harness.sweep.grid import Trial
    from lodur_harness.sweep.trial import Outcome

MOST_FAILURES_SHOWN = 5


def print_table(grid: Grid, points: list[Point]) -> None:
    from lodur_harness.sweep.grid import format_value
    from lodur_harness.sweep.summary import Statistics, measure_names

    any_failed = any(point.failed for point in points)
    rows = [["measure", *grid.axes, *Statistics._fields, *["failed"] * any_failed]]
    for name in measure_names(points):
        for point in points:
            *figures, count = point.measures.get(name, (None, None, None, None, 0))
            rows.append(
                [
                    name if point is points[0] else "",
                    *(format_value(point.settings[key]) for key in grid.axes),
                    *("-" if each is None else f"{each:.4g}" for each in figures),
                    f"{count}/{grid.seeds}",
                    *[str(point.failed)] * any_failed,
                ]
            )
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    out = console()
    for row in rows:
        line = "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)])
        out.print(line, style="bold" if row is rows[0] else None)


def print_json(grid: Grid, points: list[Point]) -> None:
    listed = [
        point._asdict() | {"measures": {name: each._asdict() for name, each in point.measures.items()}}
        for point in points
    ]
    print(json.dumps({"scenario": grid.scenario, "seeds": grid.seeds, "points": listed}, allow_nan=False))


def report_identical_seeds(grid: Grid, points: list[Point]) -> None:
    """Warns of grid points where every seed gave the same measures, since a rate there rests on one run."""
    identical = sum(bool(point.measures) and all(each.sd == 0 for each in point.measures.values()) for point in points)
    if identical:
        console(stderr=True).print(f"At {identical} of {len(points)} grid points, every seed gave the same measures.")


def report_failures(grid: Grid, outcomes: Mapping[Trial, Outcome]) -> None:
    """Prints the first few failures and warnings, each with the command that plays it again."""
    failures = [(trial, each) for trial in grid.trials() if (each := outcomes[trial]).error or each.warning]
    failures.sort(key=lambda pair: not pair[1].error)
    for trial, outcome in failures[:MOST_FAILURES_SHOWN]:
        complain(f"`lodur run {grid.describe(trial)}`: {outcome.error or f'MuJoCo warns: {outcome.warning}'}")
