"""The grid of settings and seeds that a sweep plays."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lodur_harness.scenarios import scenario_named
from lodur_harness.scenarios.base.settings import read_settings
from lodur_harness.scenarios.hosts import DEFAULT_HOST

Value = float | str
Settings = tuple[tuple[str, Value], ...]  # all of them, so that a default is the same point named or not

MOST_POINTS = 1_000
MOST_RUNS = 100_000


class Trial(NamedTuple):
    scenario: str
    settings: Settings
    seed: int
    host: str = DEFAULT_HOST


class Grid:
    """Every combination of the values, each with the seeds from 1 to `seeds`."""

    def __init__(
        self, scenario: str, values: Mapping[str, Sequence[object]], seeds: int, host: str = DEFAULT_HOST
    ) -> None:
        self.scenario, self.seeds, self.host = scenario, seeds, host
        scenario_named(scenario).check_options(host=host)
        self._declared = declared = scenario_named(scenario).declared
        self.axes: dict[str, list[Value]] = {
            name: list(dict.fromkeys(read_settings(declared, {name: each})[name] for each in given))
            for name, given in values.items()
        }
        points = math.prod(map(len, self.axes.values()))
        if seeds < 1:
            raise ValueError(f"A sweep needs at least one seed, not {seeds}.")
        if points > MOST_POINTS or points * seeds > MOST_RUNS:
            raise ValueError(
                f"That is {points:,} grid points and {points * seeds:,} runs. "
                f"A sweep holds at most {MOST_POINTS:,} points and {MOST_RUNS:,} runs."
            )
        self.points: list[Settings] = [
            tuple(read_settings(declared, dict(zip(self.axes, chosen, strict=True))).items())
            for chosen in itertools.product(*self.axes.values())
        ]

    def trials(self) -> list[Trial]:
        """Every run, seed by seed, so that the estimate of the time left is fair from the start."""
        return [
            Trial(self.scenario, point, seed, self.host) for seed in range(1, self.seeds + 1) for point in self.points
        ]

    def trials_at(self, point: Settings) -> list[Trial]:
        return [Trial(self.scenario, point, seed, self.host) for seed in range(1, self.seeds + 1)]

    def varied(self) -> list[str]:
        return [name for name, values in self.axes.items() if len(values) > 1]

    def describe(self, trial: Trial) -> str:
        """The arguments with which `lodur run` plays a trial."""
        changed = [(name, value) for name, value in trial.settings if value != self._declared[name].default]
        words = [trial.scenario, *(f"--set {k}={format_value(v)}" for k, v in changed), f"--seed {trial.seed}"]
        return " ".join(words + [f"--host {trial.host}"] * (trial.host != DEFAULT_HOST))


def format_value(value: Value) -> str:
    """A value as text, in full precision, so that two values never look alike."""
    return value if isinstance(value, str) else repr(value).removesuffix(".0")
