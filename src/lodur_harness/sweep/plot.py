"""Plots each measure against the first setting that varies, with a line for each combination of the others."""

from __future__ import annotations

import math
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from lodur_harness.sweep.grid import Grid, Value, format_value
from lodur_harness.sweep.summary import Point, Statistics, measure_names
from lodur_harness.trace.captions import in_words, label_and_unit, name_with_unit
from lodur_harness.trace.files import atomic_output

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS = 3
MOST_NAMED_LINES = 10  # as many as there are colours
NO_STATISTICS = Statistics(math.nan, None, math.nan, math.nan, 0)


def write_plot(grid: Grid, points: list[Point], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    across, *others = grid.varied() or [""]
    lines = defaultdict(list)
    for point in points:
        lines[", ".join(_setting_in_words(name, point.settings[name]) for name in others)].append(point)
    names = measure_names(points)
    columns = min(COLUMNS, len(names)) or 1
    rows = math.ceil(len(names) / columns) or 1
    with rc_context({"text.parse_math": False, "font.size": 9}):
        figure = Figure(figsize=(max(3.8 * columns, 7), 1.0 + 2.5 * rows), layout="constrained")
        figure.suptitle(_title(grid, points, len(lines)))
        for place, name in enumerate(names, 1):
            panel = figure.add_subplot(rows, columns, place)
            _draw(panel, name, across, grid.axes.get(across, [""]), lines)
        if names and 1 < len(lines) <= MOST_NAMED_LINES:
            figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=columns, frameon=False)
        with atomic_output(path) as file:
            figure.savefig(file, format="png", dpi=110)


def _title(grid: Grid, points: list[Point], lines: int) -> str:
    title = f"{grid.scenario}: mean and standard deviation over {grid.seeds} seed{'s' * (grid.seeds > 1)}"
    if failed := sum(point.failed for point in points):
        title += f"\nFailed runs, left out: {failed}"
    if lines > MOST_NAMED_LINES:
        title += f"\n{lines} lines, too many to name: see summary.csv"
    return title


def _setting_in_words(name: str, value: Value) -> str:
    label, unit = label_and_unit(name)
    return f"{label}: {_value_in_words(value)} {unit}".strip()


def _value_in_words(value: Value) -> str:
    return in_words(format_value(value))


def _draw(panel: Axes, name: str, across: str, values: list[Value], lines: dict[str, list[Point]]) -> None:
    scale = not isinstance(values[0], str)
    places = {value: index if isinstance(value, str) else value for index, value in enumerate(values)}
    for label, line in lines.items():
        along = sorted(
            (places[point.settings.get(across, "")], point.measures.get(name, NO_STATISTICS)) for point in line
        )
        panel.errorbar(
            [place for place, _ in along],
            [float(f"{each.mean:.6g}") for _, each in along],  # or the axis would zoom in on rounding error
            [round(each.sd or 0.0, 9) for _, each in along],
            label=label,
            marker="o",
            markersize=4,
            linestyle="-" if scale else "none",  # nothing lies between two choices
            elinewidth=0.8,
            capsize=2,
        )
    if not scale:
        panel.set_xticks(
            range(len(values)), map(_value_in_words, values), rotation=30, ha="right", rotation_mode="anchor"
        )
    # The same span in every panel, even where a measure is missing at one end.
    low, high = min(places.values()), max(places.values())
    margin = 0.05 * (high - low) if scale else 0.5
    panel.set(xlabel=name_with_unit(across), xlim=(low - margin, high + margin))
    panel.set_title(name_with_unit(name), loc="left", fontsize=9)
    panel.ticklabel_format(axis="y", useOffset=False)
    panel.spines[["top", "right"]].set_visible(False)
