"""The frames as a picture: a column for each activity, with the cost by layer above and the ratio below."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lodur_harness.bench.figure import Figure
from lodur_harness.bench.frames import FRAMES_AND_PLAYS, MOST_RATIO_BY_COUNT, key
from lodur_harness.bench.scenes import ACTIVITIES
from lodur_harness.bench.timing import LAYERS
from lodur_harness.trace.files import atomic_output

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COUNTS = list(FRAMES_AND_PLAYS)
LABELS = list(map(str, COUNTS))


def write_plot(figures: list[Figure], path: Path) -> None:
    from matplotlib.figure import Figure as Picture

    values = {each.name: each.value for each in figures}
    picture = Picture(figsize=(11, 6.5), layout="constrained")
    picture.suptitle("A whole frame beside bare mj_step")
    costs, ratios = picture.subplots(2, len(ACTIVITIES), sharex=True, sharey="row", height_ratios=(3, 2))
    for activity, above, below in zip(ACTIVITIES, costs, ratios, strict=True):
        _draw_costs(above, activity, values)
        _draw_ratios(below, activity, values)
        for panel in (above, below):
            panel.spines[["top", "right"]].set_visible(False)
    costs[0].set_ylabel("µs, a puppet a frame")
    ratios[0].set_ylabel("Whole frame over bare")
    picture.legend(*costs[0].get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False)
    ratios[-1].legend(frameon=False, handlelength=4)
    with atomic_output(path) as file:
        picture.savefig(file, format="png", dpi=100)


def _draw_costs(panel: Axes, activity: str, values: dict[str, float]) -> None:
    def of(what: str) -> np.ndarray:
        return np.array([values[key(what, activity, count)] for count in COUNTS])

    top = of("physics")
    panel.bar(LABELS, top, color="0.75", label="bare mj_step")
    for layer in LAYERS[:-1]:
        panel.bar(LABELS, of(layer), bottom=top, label=layer)
        top = top + of(layer)
    panel.plot(LABELS, of("p99"), "k_", markersize=14, label="99th percentile of whole frames")
    panel.set_title(activity.title(), loc="left")


def _draw_ratios(panel: Axes, activity: str, values: dict[str, float]) -> None:
    ratios = [values[key("frame", activity, count, "ratio")] for count in COUNTS]
    panel.bar(LABELS, np.subtract(ratios, 1), bottom=1, color="0.75")
    for count, ratio in zip(COUNTS, ratios, strict=True):
        clear_of_target = max(ratio, MOST_RATIO_BY_COUNT.get(count, 1))
        panel.annotate(f"{ratio:.2f}", (str(count), clear_of_target), (0, 4), textcoords="offset points", ha="center")
    targets = list(map(str, MOST_RATIO_BY_COUNT)), list(MOST_RATIO_BY_COUNT.values())
    panel.plot(*targets, "_", color="firebrick", markersize=36, markeredgewidth=2, label="target")
    panel.set_xlabel("Puppets")
    panel.margins(y=0.15)
