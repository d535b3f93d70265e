"""A puppet bleeds to death from a wound that its hand cannot close."""

from typing import ClassVar

import lodur
from lodur_harness.scenarios.base.settings import Choice, Number, fraction_setting, time_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import StagedRun

WOUND_AT_S = 1.0


class BleedOut(StagedRun):
    name = "bleed-out"
    summary = "A puppet is shot. It clutches the wound, goes down, passes out and dies."
    declared: ClassVar = {
        "region": Choice(("abdomen", *(each for each in lodur.REGIONS if each != "abdomen"))),
        "severity": fraction_setting(0.3),
        "ml_per_s": Number(30, 0, 1000),
        "tempo": Number(12, 0.01, 100),
        "stop_after_s": time_setting(),
        "seconds": Number(60, 2, 3600),
    }
    extent = (-2.0, -2.0, 2.0, 2.0)

    def set_up(self) -> None:
        self.build()
        self.joe = self.spawn("joe", tempo=self.settings["tempo"])
        self.seconds = self.settings["seconds"]
        self._peak_bpm = 0.0
        self._blood_at_faint: float | None = None

    def direct(self) -> None:
        if self.cue("wound", WOUND_AT_S):
            self.joe.shoot(self.settings["region"], self.settings["severity"], direction=(1, 0, 0))
            self._artery = self.joe.bleed(self.settings["region"], ml_per_s=self.settings["ml_per_s"])
        if self.cue("stop", self.settings["stop_after_s"], WOUND_AT_S):
            self._artery.cancel()

    def observe(self) -> None:
        self._peak_bpm = max(self._peak_bpm, self.joe.heart_bpm)
        if self._blood_at_faint is None and not self.joe.conscious:
            self._blood_at_faint = self.joe.blood
        if not self.joe.alive:
            self.end_in(2.0)

    def probes(self) -> dict[str, float]:
        return {"blood_pressure": self.joe.blood_pressure, "brain_oxygen": self.joe.organs.brain.oxygen}

    def measures(self) -> dict[str, float]:
        found = {"peak_bpm": self._peak_bpm, "blood": self.joe.blood}
        if self._blood_at_faint is not None:
            found["blood_at_faint"] = self._blood_at_faint
        times = {kind: self.first(kind) for kind in ("passed_out", "died")}
        return found | {f"{kind}_after_s": event.time - WOUND_AT_S for kind, event in times.items() if event}

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=2.9, azimuth=150)
