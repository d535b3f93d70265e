"""Collects every character's readings on every frame."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lodur import Crowd
    from lodur_harness.scenarios import Run

# The columns of `lodur run --trace`, which other programs read. A scenario adds its own as probes.
READINGS = ("pain", "shock", "adrenaline", "strain", "blood", "heart_bpm")


@dataclass(frozen=True, slots=True)
class Vitals:
    """One character's behaviour and readings in one frame."""

    who: str
    behaviour: str
    readings: dict[str, float]


@dataclass(frozen=True, slots=True)
class Frame:
    time: float
    crowd: list[Vitals]
    probes: dict[str, float]


class Trace:
    """Collects a run's readings. Call `record` after each of its frames."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.frames: list[Frame] = []

    def record(self) -> None:
        self.frames.append(Frame(self.run.time, vitals_of(self.run.crowd), dict(self.run.probes())))

    def reading_names(self) -> list[str]:
        present = {name for frame in self.frames for vitals in frame.crowd for name in vitals.readings}
        return [name for name in READINGS if name in present]

    def probe_names(self) -> list[str]:
        return list(dict.fromkeys(name for frame in self.frames for name in frame.probes))


def vitals_of(crowd: Crowd) -> list[Vitals]:
    return [
        Vitals(
            one.name,
            one.behaviour,
            {name: float(getattr(one, name)) for name in READINGS if hasattr(one, name)},
        )
        for one in crowd
    ]
