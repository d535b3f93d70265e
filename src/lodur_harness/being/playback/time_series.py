"""The being's readings over the last month, in bounded memory: older samples are coarser."""

import csv
import io
from collections import deque
from collections.abc import Sequence
from itertools import islice
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

import lodur
from lodur.content.being import SavedSamples
from lodur_harness.inspector.history import VITALS
from lodur_harness.trace.captions import declared

PERIODS_S = (1, 10, 120, 3600)  # each a multiple of the last
SAMPLES = 720  # for each period: 12 minutes, 2 hours, a day and 30 days
ORGANS = ("brain", "heart", "lung", "stomach", "muscle")
ORGAN_SERIES = tuple(f"{organ}.{level}" for organ in ORGANS for level in ("oxygen", "glucose", "activity"))
# The exported CSV file keeps the columns of the first release in their order. Any newer vital comes after them.
_FIRST_COLUMNS = ("heart_bpm", "breaths_per_minute", "pain", "strain", "adrenaline", "shock", "blood", "fatigue")
SERIES = tuple(dict.fromkeys((*_FIRST_COLUMNS, "food", *ORGAN_SERIES, *VITALS)))
UNITS = {name: declared().readings[name].unit for name in VITALS} | {"food": "helpings"}
_VALUE = "<f4"

Sample: TypeAlias = tuple[int, bytes]  # the second at which the sample ends, and a value for each series


def readings(character: lodur.Character) -> list[float]:
    organs = character.organs
    levels = [level for organ in organs for level in (organ.oxygen, organ.glucose, organ.activity)]
    others = dict(zip(ORGAN_SERIES, levels, strict=True), food=sum(organs.stomach.track) + organs.stomach.waiting)
    return [others[name] if name in others else getattr(character, name) for name in SERIES]


class TimeSeries:
    def __init__(self) -> None:
        self._tiers: dict[int, deque[Sample]] = {period: deque(maxlen=SAMPLES) for period in PERIODS_S}

    def add(self, second: int, values: Sequence[float]) -> None:
        finer = self._tiers[PERIODS_S[0]]
        finer.append((second, np.array(values, _VALUE).tobytes()))
        for period, finer_period in zip(PERIODS_S[1:], PERIODS_S, strict=False):
            if second % period:
                break
            parts = [each for each in islice(reversed(finer), period // finer_period) if each[0] > second - period]
            finer = self._tiers[period]
            finer.append((second, _table(parts).mean(axis=0).astype(_VALUE).tobytes()))

    def window(self, seconds: float, until: float) -> tuple[list[float], dict[str, list[float]]]:
        """Returns times and series for a plot."""
        samples = self._plotted(seconds, until)
        columns = _table(samples).T.astype(float).round(4).tolist()
        return [second for second, _ in samples], dict(zip(SERIES, columns, strict=True))

    def as_csv(self, seconds: float | None, until: float) -> str:
        """Returns the samples that `window` plots. With no span, it returns every one, as fine as it is kept."""
        samples = self._plotted(seconds, until) if seconds else self._between(0, until, PERIODS_S[0])
        text = io.StringIO()
        table = csv.writer(text)
        table.writerow(["time", *SERIES])
        for (second, _), values in zip(samples, _table(samples).tolist(), strict=True):
            table.writerow([second, *(f"{value:.6g}" for value in values)])
        return text.getvalue()

    def until(self, time: float) -> "TimeSeries":
        """Returns a copy without the samples after `time`."""
        copy = TimeSeries()
        for period, tier in self._tiers.items():
            copy._tiers[period] += (sample for sample in tier if sample[0] <= time)
        return copy

    def saved(self) -> list[SavedSamples]:
        return [
            SavedSamples(
                period, list(SERIES), np.array([at for at, _ in tier], "<i8").tobytes(), _table(tier).tobytes()
            )
            for period, tier in self._tiers.items()
        ]

    @classmethod
    def loaded(cls, saved: list[SavedSamples]) -> Self:
        """Reads saved samples. Series are matched by name, and one that the save lacks is NaN."""
        loaded = cls()
        for each in (each for each in saved if each.period_s in PERIODS_S):
            times = np.frombuffer(each.times, "<i8").tolist()
            values = np.frombuffer(each.values, _VALUE).reshape(len(times), len(each.series))
            columns = dict(zip(each.series, values.T, strict=True))
            rows = np.array([columns.get(name, np.full(len(times), np.nan)) for name in SERIES], _VALUE).T
            loaded._tiers[each.period_s] += zip(times, (row.tobytes() for row in rows), strict=True)
        return loaded

    def _plotted(self, seconds: float, until: float) -> list[Sample]:
        """Returns a span at the finest period that fits in `SAMPLES`, and then finer samples up to the newest."""
        period = next((each for each in PERIODS_S if each * SAMPLES >= min(seconds, until)), PERIODS_S[-1])
        start = until - seconds
        found = self._between(start, until, period)
        for finer in reversed(PERIODS_S[: PERIODS_S.index(period)]):
            samples = [sample for sample in self._tiers[finer] if start < sample[0] <= until]
            if found and samples and found[-1][0] == samples[-1][0]:
                found.pop()  # a plot ends on a reading, and not on a mean
            found += [sample for sample in samples if not found or sample[0] > found[-1][0]]
        return found

    def _between(self, start: float, end: float, finest: int) -> list[Sample]:
        """Returns the samples in a span, using coarser tiers for the times that finer ones have dropped."""
        found: list[Sample] = []
        for period in PERIODS_S[PERIODS_S.index(finest) :]:
            last = found[0][0] - 1 if found else end
            found = [sample for sample in self._tiers[period] if start < sample[0] <= last] + found
        return found


def _table(samples: Sequence[Sample]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(values for _, values in samples), _VALUE).reshape(-1, len(SERIES))
