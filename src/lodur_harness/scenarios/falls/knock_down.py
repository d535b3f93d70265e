"""A puppet is shoved too hard to recover, from any side, or is dropped from a height."""

from typing import ClassVar

from lodur_harness.scenarios.base.falling import STATE, FallingRun
from lodur_harness.scenarios.base.settings import HEIGHT, Number
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.shove import DIRECTION

SHOVE_AT_S = 0.5


class KnockDown(FallingRun):
    name = "knock-down"
    summary = "A puppet is knocked off its feet. It throws out its hands and keeps its head off the ground."
    declared: ClassVar = {
        "newton_seconds": Number(220, 0, 600),
        "state": STATE,
        "toward_degrees": DIRECTION,
        "drop_m": Number(0, 0, 30),
        "height": HEIGHT,
    }
    extent = (-1.0, -1.2, 3.4, 1.2)

    def set_up(self) -> None:
        self.build()
        drop_m = self.settings["drop_m"]
        joe = self.host.spawn("joe", self.point(0, 0, drop_m), facing=self.facing(), height=self.settings["height"])
        self.expect_shove(joe, 0.0 if drop_m else SHOVE_AT_S)
        self.seconds = 8.0

    def shot(self) -> Shot:
        if self.settings["drop_m"]:
            x, y, z = self.centre(self.joe, "abdomen")
            return self.view(x, y, z, distance=3.6, azimuth=105)
        return self.view(1.3, 0.0, 0.7, distance=3.9, azimuth=100)
