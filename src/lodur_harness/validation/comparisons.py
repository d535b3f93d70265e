"""Compares each measured figure with the range that it should fall in."""

from collections.abc import Iterator
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodur_harness.validation import published
from lodur_harness.validation.experiments import HEAT_S, Curves, Results
from lodur_harness.validation.published import UNBOUNDED

OUR_AIM = "our aim"
UNOPENED = "second-hand"
CHECKED_LOSSES = (10, 25, 35, 43)  # per cent: one in each class
CHECKED_SCALDS = (45, 49, 55, 60)
TYPICAL_ML_S = 15


class Comparison(NamedTuple):
    what: str
    ours: float
    low: float
    high: float
    source: str

    @property
    def fits(self) -> bool:
        return self.low <= self.ours <= self.high

    @property
    def expected(self) -> str:
        if self.high == UNBOUNDED:
            return f"over {self.low:g}"
        return f"under {self.high:g}" if self.low == 0 else f"{self.low:g} to {self.high:g}"


def compare(results: Results) -> list[Comparison]:
    return [*_heart(results), *_bleeding(results), *_feelings(results), *_scalds(results), *_mortal_wounds(results)]


def first(curves: Curves, name: str, when: NDArray[np.bool_]) -> float:
    """Returns a reading at the first sample where `when` is true, or else NaN, which fits no range."""
    return float(curves[name][when.argmax()]) if when.any() else nan


def _heart(results: Results) -> Iterator[Comparison]:
    beats = results.rest["heart_bpm"][-1]
    breaths = results.rest["breaths_per_minute"][-1]
    yield Comparison("Beats a minute at rest", beats, *published.RESTING_BEATS, "MedlinePlus")
    yield Comparison("Breaths a minute at rest", breaths, *published.RESTING_BREATHS, "MedlinePlus")
    yield Comparison("Beats a minute flat out", results.flat_out["heart_bpm"][-1], 170, 200, UNOPENED)


def _bleeding(results: Results) -> Iterator[Comparison]:
    bleed = results.bleeds[TYPICAL_ML_S]
    for lost, stage in zip(CHECKED_LOSSES, published.HAEMORRHAGE_CLASSES, strict=True):
        reached = bleed["blood"] <= 1 - lost / 100
        at = f"a minute at {lost} % blood loss (class {stage.name})"
        yield Comparison(f"Beats {at}", first(bleed, "heart_bpm", reached), *stage.beats, "ATLS")
        yield Comparison(f"Breaths {at}", first(bleed, "breaths_per_minute", reached), *stage.breaths, "ATLS")
    for ml_per_s, curves in results.bleeds.items():
        at_faint = 100 * (1 - first(curves, "blood", curves["conscious"] == 0))
        yield Comparison(f"Per cent lost at the faint, bleeding {ml_per_s} ml/s", at_faint, 35, 50, UNOPENED)
    slower_s = 600.0  # each must come sooner than the one before
    for ml_per_s, curves in results.bleeds.items():
        seconds = first(curves, "time", curves["shock"] >= 0.5)
        yield Comparison(f"Seconds to shock of 0.5, bleeding {ml_per_s} ml/s", seconds, 0, slower_s, OUR_AIM)
        slower_s = float(np.floor(seconds))


def _feelings(results: Results) -> Iterator[Comparison]:
    fright = results.fright
    heat = next(iter(results.pains.values()))
    peak_s = fright["time"][fright["adrenaline"].argmax()]
    peak = fright["adrenaline"].max()
    risen_s = first(fright, "time", fright["adrenaline"] >= 0.9 * peak)
    halved_s = first(fright, "time", (fright["time"] > peak_s) & (fright["adrenaline"] <= peak / 2)) - peak_s
    half_life_s = published.ADRENALINE_HALF_LIFE_S
    yield Comparison("Seconds for adrenaline to reach 90 % of its peak", risen_s, 0, 1, OUR_AIM)
    yield Comparison("Seconds for adrenaline to halve", halved_s, 0.75 * half_life_s, 1.25 * half_life_s, "CE547")
    faded_s = first(heat, "time", (heat["time"] > HEAT_S) & (heat["pain"] <= heat["pain"].max() / 2)) - HEAT_S
    yield Comparison("Seconds for pain to halve once the heat is gone", faded_s, 0, 30, OUR_AIM)


def _scalds(results: Results) -> Iterator[Comparison]:
    for celsius in CHECKED_SCALDS:
        ours = results.scalds[celsius][0]
        theirs = published.SCALD_S[celsius][0]
        what = f"Seconds to a second-degree burn at {celsius} °C (published: {theirs})"
        yield Comparison(what, ours, theirs / 2, theirs * 2, "Antiscald")


def _mortal_wounds(results: Results) -> Iterator[Comparison]:
    shot, furnace = results.head_shot, results.furnace
    yield Comparison(
        "Seconds to death with the brain destroyed", first(shot, "time", shot["alive"] == 0), 0, 1, OUR_AIM
    )
    yield Comparison("Seconds to death at 1,000 °C", first(furnace, "time", furnace["alive"] == 0), 0, 300, OUR_AIM)
    for (share, curves), expected in zip(results.burns.items(), ((0, 20), (60, 100)), strict=True):
        what = f"Shock, in per cent, an hour after a burn of {share} % of the skin"
        yield Comparison(what, 100 * curves["shock"].max(), *expected, OUR_AIM)
