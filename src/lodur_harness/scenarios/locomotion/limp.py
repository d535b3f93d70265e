"""A puppet with a cut leg limps to a flag."""

from typing import ClassVar

from lodur_harness.scenarios.base.on_foot import GO_AT_S, TripRun
from lodur_harness.scenarios.base.settings import HEIGHT, Choice, Number, fraction_setting
from lodur_harness.scenarios.base.shove import DIRECTION

LEG = tuple(f"{part}_{side}" for part in ("shin", "thigh", "foot") for side in "lr")


class Limp(TripRun):
    name = "limp"
    summary = "A puppet with a gashed leg limps to a flag. It is slower, and hurries off the leg that hurts."
    declared: ClassVar = {
        "region": Choice(LEG),
        "severity": fraction_setting(0.6),
        "metres": Number(10, 1, 100),
        "bearing_degrees": DIRECTION,
        "pull": fraction_setting(1.0),
        "height": HEIGHT,
        "seconds": Number(60, 2, 3600),
    }

    def set_up(self) -> None:
        facing = self.build_site()
        self.measure_gait(self.spawn("joe", facing=facing, height=self.settings["height"], resolve=0.7))

    def direct(self) -> None:
        if self.cue("go", GO_AT_S):
            if self.settings["severity"]:
                self.joe.cut(self.settings["region"], self.settings["severity"])
            self.joe.want(self.goal, self.settings["pull"])
