"""Plots a trace against time, with its events marked."""

from __future__ import annotations

import math
import warnings
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from lodur_harness.trace.captions import describe, is_frequent, name_with_unit, newsworthy
from lodur_harness.trace.files import atomic_output
from lodur_harness.trace.readings import Trace

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from lodur import Event

Curves = dict[str, list[tuple[float, float]]]  # time and value, by legend entry

DRIVE = "drive"
MAX_LEGEND_ENTRIES = 10
MAX_EVENT_ROWS = 16
MAX_GUIDE_LINES = 40
PANEL_INCHES = 1.5


def write_plot(trace: Trace, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    panels = panels_of(trace)
    events = newsworthy(trace.run.events)
    rows = event_rows(events)
    inches = [0.4 + 0.22 * len(rows), *(PANEL_INCHES * (1.5 if name == DRIVE else 1) for name in panels)]
    # A name is not mathematics, and a letter that the font lacks is not worth a warning.
    with rc_context({"text.parse_math": False, "font.size": 9}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(11, 0.9 + sum(inches)), layout="constrained")
        figure.suptitle(f"{trace.run.name}, seed {trace.run.seed}")
        axes = figure.subplots(len(inches), sharex=True, squeeze=False, height_ratios=inches)[:, 0]
        draw_events(axes[0], rows)
        for panel, (name, curves) in zip(axes[1:], panels.items(), strict=True):
            draw_curves(panel, name, curves)
        guides = [event.time for event in events if not is_frequent(event)][:MAX_GUIDE_LINES]
        for panel in axes:
            panel.spines[["top", "right"]].set_visible(False)
            for time in guides:
                panel.axvline(time, color="0.8", linewidth=0.7, zorder=0)
        axes[-1].set(xlabel="seconds", xlim=(0, trace.run.time or 1))
        with atomic_output(path) as file:
            figure.savefig(file, format="png", dpi=110)


def panels_of(trace: Trace) -> dict[str, Curves]:
    """Fractions share a panel. The heart rate and each probe have their own units, so each gets its own."""
    panels: dict[str, Curves] = defaultdict(lambda: defaultdict(list))
    several = len({vitals.who for frame in trace.frames for vitals in frame.crowd}) > 1
    for frame in trace.frames:
        for vitals in frame.crowd:
            for name, value in vitals.readings.items():
                panel = name if several or name == "heart_bpm" else DRIVE
                panels[panel][vitals.who if several else name].append((frame.time, value))
        for name, value in frame.probes.items():
            panels[name][name].append((frame.time, value if math.isfinite(value) else math.nan))
    return panels


def event_rows(events: list[Event]) -> dict[str, list[Event]]:
    """Groups events into a row for each caption, in order. If there are too many, frequent kinds are dropped first."""
    rows: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        rows[describe(event)].append(event)
    kept = sorted(rows, key=lambda words: is_frequent(rows[words][0]))[:MAX_EVENT_ROWS]
    return {words: row for words, row in rows.items() if words in kept}


def draw_events(panel: Axes, rows: dict[str, list[Event]]) -> None:
    for height, events in enumerate(rows.values()):
        colour = "0.45" if is_frequent(events[0]) else "tab:red"
        times = [event.time for event in events]
        panel.plot(times, [height] * len(times), "o", color=colour, markersize=5, clip_on=False)
    panel.set_yticks(range(len(rows)), [words[:60] for words in rows])
    panel.set_ylim(max(len(rows), 1) - 0.5, -0.5)
    panel.grid(axis="y", color="0.93")


def draw_curves(panel: Axes, name: str, curves: Curves) -> None:
    lines = [panel.plot(*zip(*points, strict=True), linewidth=1.4)[0] for points in curves.values()]
    panel.set_title(name_with_unit(name), loc="left", fontsize=9)
    if name == DRIVE:
        panel.set_ylim(-0.03, 1.03)
    if list(curves) != [name] and len(curves) <= MAX_LEGEND_ENTRIES:
        labels = [name_with_unit(each) if name == DRIVE else each for each in curves]  # elsewhere they name characters
        panel.legend(lines, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
