"""A standing puppet is shoved, and steps to keep its balance."""

from typing import ClassVar

from lodur_harness.scenarios.base.on_foot import OnFootRun
from lodur_harness.scenarios.base.settings import HEIGHT, Number
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.shove import DIRECTION, facing_for

SHOVE_AT_S = 1.0


class ShoveScenario(OnFootRun):
    name = "shove"
    summary = "A standing puppet is shoved in the chest, from any side. It staggers, and steps to keep its feet."
    declared: ClassVar = {
        "newton_seconds": Number(100, 0, 600),
        "toward_degrees": DIRECTION,
        "height": HEIGHT,
        "seconds": Number(5, 2, 3600),
    }
    extent = (-1.0, -1.2, 3.0, 1.2)

    def set_up(self) -> None:
        self.build()
        facing = facing_for(self.settings["toward_degrees"], self.seed)
        self.measure_gait(self.spawn("joe", facing=facing, height=self.settings["height"]))
        self.seconds = self.settings["seconds"]

    def direct(self) -> None:
        if self.cue("shove", SHOVE_AT_S):
            self.shove.give(self.settings["newton_seconds"])

    def measures(self) -> dict[str, float]:
        return {**super().measures(), "moved_m": self.moved_m()}

    def shot(self) -> Shot:
        return self.view(0.7, 0.0, 0.9, distance=3.7, azimuth=100)
