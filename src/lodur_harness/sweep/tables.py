"""Writes a sweep as CSV."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from lodur_harness.sweep.grid import Grid, Trial, Value, format_value
from lodur_harness.sweep.summary import Point, Statistics, measure_names
from lodur_harness.sweep.trial import Outcome
from lodur_harness.trace.files import write_csv
from lodur_harness.trace.table import as_text

Row = list[Value | None]


def write_runs(grid: Grid, outcomes: Mapping[Trial, Outcome], path: Path) -> None:
    """One row for each run, in the grid's order whatever order they finished in."""
    trials = [trial for point in grid.points for trial in grid.trials_at(point)]
    measures = list(dict.fromkeys(name for trial in trials for name in outcomes[trial].measures))
    settings = [name for name, _ in grid.points[0]]
    taken = {*settings, "seed", "status", "message"}
    columns = [f"measure_{name}" if name in taken else name for name in measures]

    def rows() -> Iterator[Row]:
        yield [*settings, "seed", "status", *columns, "message"]
        for trial in trials:
            found, error, warning = outcomes[trial]
            values = [value for _, value in trial.settings]
            yield [*values, trial.seed, "failed" if error else "ok", *map(found.get, measures), error or warning]

    _write(rows(), path)


def write_summary(grid: Grid, points: list[Point], path: Path) -> None:
    """One row for each measure at each grid point."""
    rows: list[Row] = [["measure", *points[0].settings, *Statistics._fields, "runs", "failed"]]
    for name in measure_names(points):
        for point in points:
            figures = point.measures.get(name, (None, None, None, None, 0))
            rows.append([name, *point.settings.values(), *figures, grid.seeds, point.failed])
    _write(rows, path)


def _write(rows: Iterable[Row], path: Path) -> None:
    write_csv((map(_cell, row) for row in rows), path)


def _cell(value: Value | None) -> str:
    if value is None:
        return ""
    return as_text(value) if isinstance(value, str) else format_value(value)
