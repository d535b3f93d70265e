"""A puppet loses a leg, and crawls toward its objective until it passes out."""

from typing import ClassVar

import lodur
from lodur_harness.scenarios.base.journey import Journey, flag
from lodur_harness.scenarios.base.settings import Choice, Number, fraction_setting, time_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import StagedRun

WOUND_AT_S = 1.0
FALL_S = 3.0  # from the wound until the puppet is down and crawling
WINDOW_S = 4.0  # over which the early and the late speed are taken
AFTERMATH_S = 3.5


class LastCrawl(StagedRun):
    name = "last-crawl"
    summary = "A puppet loses a leg and crawls for its objective, until blood loss puts it out."
    declared: ClassVar = {
        "limb": Choice(("leg_l", "leg_r", "arm_l", "arm_r")),
        "resolve": fraction_setting(0.9),
        "pull": fraction_setting(1.0),
        "tempo": Number(6, 0.01, 100),
        "metres": Number(6.5, 1, 30),
        "tourniquet_after_s": time_setting(),
        "transfuse_after_s": time_setting(),
        "transfuse_ml": Number(1500, 0, 5000),
        "new_pull_after_s": time_setting(),
        "new_pull": fraction_setting(0.1),
        "seconds": Number(45, 2, 3600),
    }

    def set_up(self) -> None:
        metres = self.settings["metres"]
        self.extent = (-1.5, -1.5, metres + 1, 1.5)
        self.build(flag(metres, 0))
        self.joe = self.spawn("joe", resolve=self.settings["resolve"], tempo=self.settings["tempo"])
        self.seconds = self.settings["seconds"]
        self._goal = lodur.GoTo(self.point(metres, 0, 0))
        self._journey = Journey((metres, 0))

    def direct(self) -> None:
        settings = self.settings
        joe = self.joe
        if self.cue("wound", WOUND_AT_S):
            self.blast_off(joe, settings["limb"])
            joe.want(self._goal, settings["pull"])
        if self.cue("tourniquet", settings["tourniquet_after_s"], WOUND_AT_S):
            joe.tourniquet(settings["limb"])
        if self.cue("transfuse", settings["transfuse_after_s"], WOUND_AT_S):
            joe.transfuse(settings["transfuse_ml"])
        if self.cue("new pull", settings["new_pull_after_s"], WOUND_AT_S):
            joe.want(self._goal, settings["new_pull"])

    def observe(self) -> None:
        self._journey.record(self.time, self.centre(self.joe, "abdomen"))
        if self.first("passed_out") or self.first("arrived"):
            self.end_in(AFTERMATH_S)

    def probes(self) -> dict[str, float]:
        return {
            "to_go_m": self._journey.left_m,
            "vigour": self.joe.vigour,
            "brain_oxygen": self.joe.organs.brain.oxygen,
        }

    def measures(self) -> dict[str, float]:
        down_s = WOUND_AT_S + FALL_S
        passed_out = self.first("passed_out")
        found = {
            "crawled_m": self._journey.gained_m(down_s, self.time),
            "early_speed": self._journey.speed(down_s, down_s + WINDOW_S),
            "arrived": float(self.first("arrived") is not None),
            "blood": self.joe.blood,
        }
        if passed_out:
            found["late_speed"] = self._journey.speed(passed_out.time - WINDOW_S, passed_out.time)
            found["passed_out_after_s"] = passed_out.time - WOUND_AT_S
        return found

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=3.0, azimuth=125)
