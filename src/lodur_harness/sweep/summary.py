"""Each measure's statistics at each grid point."""

import statistics
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from lodur_harness.sweep.grid import Grid, Trial, Value
from lodur_harness.sweep.trial import Outcome


class Statistics(NamedTuple):
    mean: float
    sd: float | None  # the sample's standard deviation, which one value does not have
    min: float
    max: float
    n: int  # the runs that have this measure


class Point(NamedTuple):
    settings: dict[str, Value]
    failed: int
    measures: dict[str, Statistics]


def summarise(grid: Grid, outcomes: Mapping[Trial, Outcome]) -> list[Point]:
    points = []
    for settings in grid.points:
        here = [outcomes[trial] for trial in grid.trials_at(settings)]
        samples = defaultdict(list)
        for outcome in here:
            for name, value in outcome.measures.items():
                samples[name].append(value)
        measures = {name: _statistics(values) for name, values in samples.items()}
        points.append(Point(dict(settings), sum(bool(each.error) for each in here), measures))
    return points


def measure_names(points: list[Point]) -> list[str]:
    return list(dict.fromkeys(name for point in points for name in point.measures))


def _statistics(values: list[float]) -> Statistics:
    spread = statistics.stdev(values) if len(values) > 1 else None
    return Statistics(statistics.mean(values), spread, min(values), max(values), len(values))
