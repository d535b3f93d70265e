"""`lodur bench`: what a character costs on this machine."""

from __future__ import annotations

import json
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lodur_harness.cli.playing import simulating
from lodur_harness.cli.terminal import console

if TYPE_CHECKING:
    from lodur_harness.bench import Figure

LEGEND = (
    "In µs, a puppet a frame. Median and p99 are of whole frames, and the layers are Lodur's part of one. Ratio is a"
    " whole frame over bare mj_step. Spread is Lodur's own p99 over its median. A ! marks a missed target."
)


def bench(
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, not the table.")] = False,
    only: Annotated[list[str] | None, Option(metavar="PART", help="Measure just this part. Repeat for more.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE.png", help="Draw the frames' cost, by layer.")] = None,
) -> None:
    """Measure the cost of a character, beside bare physics."""
    from lodur_harness.bench import PARTS
    from lodur_harness.bench.plot import write_plot
    from lodur_harness.trace.files import check_output

    for part in only or []:
        if part not in PARTS:
            raise ValueError(f"Unknown part {part!r}. Choose from: {', '.join(PARTS)}.")
    if plot:
        check_output(plot, [".png"])
        if only and "frame" not in only:
            raise ValueError("The plot is of the part 'frame'. Add --only frame, or leave --only out.")
    figures = []
    with simulating():
        for part in dict.fromkeys(only or PARTS):
            console(stderr=True).print(f"Measuring: {part}", style="dim")
            figures += PARTS[part]()

    if as_json:
        print(json.dumps({each.name: _facts(each) for each in figures}))
    else:
        _print_frames([each for each in figures if each.cell])
        _print_targets([each for each in figures if not each.cell])
    if plot:
        write_plot(figures, plot)


def _facts(figure: Figure) -> dict[str, object]:
    return {name: value for name, value in figure._asdict().items() if name != "cell"} | {"met": bool(figure.is_met)}


def _print_frames(figures: list[Figure]) -> None:
    from rich.table import Column, Table

    if not figures:
        return
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for each in figures:
        row, column = each.cell or ("", "")
        digits = 2 if each.unit == "×" else 1 if each.value < 100 else 0
        rows[row][column] = f"{'' if each.is_met else '!'}{each.value:.{digits}f}"
    table = Table("Puppets", *(Column(name, justify="right") for name in rows[row]), box=None, padding=(0, 1, 0, 0))
    for title, cells in rows.items():
        table.add_row(title, *cells.values())
    console().print(table, LEGEND, "")


def _print_targets(figures: list[Figure]) -> None:
    from rich.table import Column, Table

    table = Table("Figure", Column("Measured", justify="right"), "Target", box=None)
    for each in figures:
        target = "" if each.at_most is None else f"at most {each.at_most:g}: {'met' if each.is_met else 'MISSED'}"
        table.add_row(each.meaning, f"{each.value:,.{0 if each.value >= 100 else 2}f} {each.unit}", target)
    console().print(table)
