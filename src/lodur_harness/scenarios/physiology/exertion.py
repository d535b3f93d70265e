"""A puppet crawls hard and then rests, to show its heart and breathing rates rise and recover."""

from typing import ClassVar

import lodur
from lodur_harness.scenarios.base.settings import Number
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import StagedRun

START_AT_S = 1.0


class Exertion(StagedRun):
    name = "exertion"
    summary = "A puppet crawls flat out, then rests. Its heart and breath follow the work that its muscles do."
    declared: ClassVar = {"work_s": Number(14, 1, 600), "rest_s": Number(14, 1, 600), "tempo": Number(6, 0.01, 100)}
    extent = (-1.5, -1.5, 7.0, 1.5)

    def set_up(self) -> None:
        self.build()
        self.joe = self.spawn("joe", posture="prone", tempo=self.settings["tempo"])
        self.seconds = START_AT_S + self.settings["work_s"] + self.settings["rest_s"]
        self._resting = self._vitals()
        self._peak = dict(self._resting)

    def direct(self) -> None:
        if self.cue("go", START_AT_S):
            self.joe.want(lodur.GoTo(self.point(1000, 0, 0), crawling=True))
        if self.cue("rest", self.settings["work_s"], START_AT_S):
            self.joe.want(None)

    def observe(self) -> None:
        self._peak = {name: max(value, self._peak[name]) for name, value in self._vitals().items()}

    def _vitals(self) -> dict[str, float]:
        return {"bpm": self.joe.heart_bpm, "breaths": self.joe.breaths_per_minute, "fatigue": self.joe.fatigue}

    def probes(self) -> dict[str, float]:
        joe = self.joe
        return {"breaths": joe.breaths_per_minute, "fatigue": joe.fatigue, "activity": joe.organs.muscle.activity}

    def measures(self) -> dict[str, float]:
        values = {"resting": self._resting, "peak": self._peak, "final": self._vitals()}
        return {f"{phase}_{name}": value for phase, vitals in values.items() for name, value in vitals.items()}

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=2.8, azimuth=125)
