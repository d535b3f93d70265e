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

MOST_TROUBLES = 5


def print_table(grid: Grid, points: list[Point]) -> None:
    from lodur_harness.sweep.grid import in_words
    from lodur_harness.sweep.summary import Statistics, measure_names

    any_failed = any(point.failed for point in points)
    rows = [["measure", *grid.axes, *Statistics._fields, *["failed"] * any_failed]]
    for name in measure_names(points):
        for point in points:
            *figures, count = point.measures.get(name, (None, None, None, None, 0))
            rows.append(
                [
                    name if point is points[0] else "",
                    *(in_words(point.settings[key]) for key in grid.axes),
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


def report_idle_seeds(grid: Grid, points: list[Point]) -> None:
    """A hundred copies of one run are no success rate."""
    idle = sum(bool(point.measures) and all(each.sd == 0 for each in point.measures.values()) for point in points)
    if idle:
        console(stderr=True).print(f"At {idle} of {len(points)} grid points, every seed gave the same measures.")


def report_trouble(grid: Grid, outcomes: Mapping[Trial, Outcome]) -> None:
    """The first few failures and warnings, each with the command that plays it again."""
    troubled = [(trial, each) for trial in grid.trials() if (each := outcomes[trial]).error or each.warning]
    troubled.sort(key=lambda pair: not pair[1].error)
    for trial, outcome in troubled[:MOST_TROUBLES]:
        complain(f"`lodur run {grid.describe(trial)}`: {outcome.error or f'MuJoCo warns: {outcome.warning}'}")
