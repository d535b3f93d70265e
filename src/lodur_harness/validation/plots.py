"""Plots the model's curves over the published figures, which are in grey."""

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lodur_harness.trace.files import atomic_output
from lodur_harness.validation import published
from lodur_harness.validation.experiments import HEAT_S, Results

BAND = "0.88"
MARK = "0.35"


def _against_loss(panel: Axes, results: Results, reading: str, top: float) -> None:
    is_heart = reading == "heart_bpm"
    for index, stage in enumerate(published.HAEMORRHAGE_CLASSES):
        low, high = stage.beats if is_heart else stage.breaths
        panel.fill_between(stage.lost, low, min(high, top), color=BAND, label=None if index else "ATLS class")
        panel.text(sum(stage.lost) / 2, 0.96 * top, stage.name, ha="center", color=MARK)
    for index, (ml_per_s, curves) in enumerate(results.bleeds.items()):
        awake = curves["conscious"] == 1
        lost = 100 * (1 - curves["blood"][awake])
        values = curves[reading][awake]
        panel.plot(lost, values, color=f"C{index}", label=f"{ml_per_s} ml/s")
        panel.plot(lost[-1], values[-1], "x", color=f"C{index}")
    title = f"{'Beats' if is_heart else 'Breaths'} a minute, until the faint (×)"
    panel.set(title=title, xlabel="blood lost, %", xlim=(0, 50), ylim=(top / 3.6 if is_heart else 10, top))


def _heart(panel: Axes, results: Results) -> None:
    _against_loss(panel, results, "heart_bpm", 180)


def _breath(panel: Axes, results: Results) -> None:
    _against_loss(panel, results, "breaths_per_minute", 50)


def _pain(panel: Axes, results: Results) -> None:
    for label, curves in results.pains.items():
        panel.plot(curves["time"], curves["pain"], label=label)
    panel.axvline(HEAT_S, color="C0", linestyle=":", linewidth=1)
    panel.set(title="Pain in a forearm", xlabel="seconds", xlim=(-2, 120), ylim=(0, 0.5))


def _adrenaline(panel: Axes, results: Results) -> None:
    time = results.fright["time"]
    adrenaline = results.fright["adrenaline"]
    marks = np.arange(0, time[-1] + 1, 30)
    panel.plot(time, adrenaline, label="ours")
    halving = adrenaline.max() * 0.5 ** (marks / published.ADRENALINE_HALF_LIFE_S)
    panel.plot(marks, halving, "o", color=MARK, markersize=4, label="a half-life of 2 minutes")
    panel.set(title="Adrenaline after a gunshot is heard", xlabel="seconds", ylim=(0, 0.8))


def _shock(panel: Axes, results: Results) -> None:
    for ml_per_s, curves in results.bleeds.items():
        alive = curves["alive"] == 1
        panel.plot(curves["time"][alive], curves["shock"][alive], label=f"{ml_per_s} ml/s")
    for index, curves in enumerate(results.bleeds.values()):
        at = (curves["blood"] <= 0.7).argmax()
        label = None if index else "30 % lost: class III"
        panel.plot(curves["time"][at], curves["shock"][at], "o", color=MARK, markersize=4, label=label)
    panel.set(title="Shock by speed of bleeding, until death", xlabel="seconds", xlim=(0, None), ylim=(0, 1.02))


def _burns(panel: Axes, results: Results) -> None:
    for depth, name in enumerate(("second-degree", "through the skin")):
        ours, theirs = ([times[depth] for times in table.values()] for table in (results.scalds, published.SCALD_S))
        panel.semilogy(list(results.scalds), ours, color=f"C{depth}", label=name)
        panel.semilogy(list(published.SCALD_S), theirs, "o", color=f"C{depth}", markersize=4)
    panel.set(title="Seconds to a burn (dots: published)", xlabel="°C")


PLOTS = {
    "pictures/validation-bleeding.png": (_heart, _breath),
    "pictures/validation-pain.png": (_pain, _adrenaline),
    "pictures/validation-shock-burns.png": (_shock, _burns),
}


def write_plots(results: Results, folder: Path) -> None:
    for name, painters in PLOTS.items():
        with rc_context({"font.size": 9, "axes.titlesize": 10, "axes.titlelocation": "left"}):
            figure = Figure(figsize=(9, 3.3), layout="constrained")
            for panel, paint in zip(figure.subplots(1, len(painters)), painters, strict=True):
                paint(panel, results)
                panel.spines[["top", "right"]].set_visible(False)
                panel.legend(frameon=False, loc="lower right" if paint in (_heart, _breath, _shock) else "upper right")
            with atomic_output(folder / name) as file:
                figure.savefig(file, format="png", dpi=100)
