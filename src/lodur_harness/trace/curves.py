"""A training run's learning curves, as a table and a picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from lodur_harness.trace.files import atomic_output, write_csv

LABELS = {
    "reward": "reward a decision",
    "falls_a_minute": "falls a minute",
    "shove_ns": "hardest shove, N·s",
    "curriculum": "curriculum of steps or of speed, 0..1",
    "got_up": "share that got up",
    "drift": "KL divergence",
}


def write_curves(points: Sequence[Mapping[str, float]], table: Path, picture: Path) -> None:
    columns = list(points[-1])  # a resumed run may have gained a curve
    write_csv([columns, *([round(point.get(name, 0.0), 5) for name in columns] for point in points)], table)
    names = [name for name in columns if name != "steps"]
    figure = Figure(figsize=(8, 1.9 * len(names)), layout="constrained")
    for axes, name in zip(figure.subplots(len(names), sharex=True), names, strict=True):
        axes.plot([point["steps"] / 1e6 for point in points], [point.get(name, 0.0) for point in points], linewidth=1)
        axes.set_ylabel(LABELS[name])
        axes.grid(alpha=0.3)
    axes.set_xlabel("millions of decisions")
    with atomic_output(picture) as file:
        figure.savefig(file, format="png", dpi=100)
