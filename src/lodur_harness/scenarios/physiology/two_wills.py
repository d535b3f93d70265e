"""Two puppets that differ only in resolve get the same wound and the same objective."""

from typing import ClassVar

import lodur
from lodur_harness.scenarios.base.journey import Journey, flag
from lodur_harness.scenarios.base.settings import Number, fraction_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import StagedRun
from lodur_harness.scenarios.physiology.last_crawl import FALL_S, WOUND_AT_S

LANES = {"stoic": 1.1, "timid": -1.1}
METRES = 3.5


class TwoWills(StagedRun):
    name = "two-wills"
    summary = "Two puppets lose the same leg and want the same thing. One crawls, and one gives up."
    declared: ClassVar = {
        "stoic_resolve": fraction_setting(0.9),
        "timid_resolve": fraction_setting(0.1),
        "pull": fraction_setting(1.0),
        "tempo": Number(6, 0.01, 100),
        "seconds": Number(16, 2, 3600),
    }
    puppet_count = 2
    extent = (-1.5, -2.2, METRES + 1, 2.2)

    def set_up(self) -> None:
        self.build("".join(flag(METRES, y) for y in LANES.values()))
        for name, y in LANES.items():
            self.spawn(name, y=y, resolve=self.settings[f"{name}_resolve"], tempo=self.settings["tempo"])
        self.seconds = self.settings["seconds"]
        self._journeys = {name: Journey((METRES, y)) for name, y in LANES.items()}

    def direct(self) -> None:
        if self.cue("wound", WOUND_AT_S):
            for name, y in LANES.items():
                self.blast_off(self.crowd[name], "leg_l")
                self.crowd[name].want(lodur.GoTo(self.point(METRES, y, 0)), self.settings["pull"])

    def observe(self) -> None:
        for name, journey in self._journeys.items():
            journey.record(self.time, self.centre(self.crowd[name], "abdomen"))

    def probes(self) -> dict[str, float]:
        return {f"{name}_to_go_m": journey.left_m for name, journey in self._journeys.items()}

    def measures(self) -> dict[str, float]:
        found = {}
        for name, journey in self._journeys.items():
            found[f"{name}_crawled_m"] = journey.gained_m(WOUND_AT_S + FALL_S, self.time)
            found[f"{name}_gave_up"] = float(self.first("gave_up", name) is not None)
        return found

    def shot(self) -> Shot:
        return self.view(1.5, 0.0, 0.4, distance=4.9, azimuth=140, elevation=-22)
