"""A puppet that lost a leg long ago hops to a flag."""

from typing import ClassVar

from lodur_harness.scenarios.base.on_foot import GO_AT_S, TripRun
from lodur_harness.scenarios.base.settings import HEIGHT, Choice, Number, time_setting
from lodur_harness.scenarios.base.shove import DIRECTION

TOPPLING_NS = 120.0


class Hop(TripRun):
    name = "hop"
    summary = "A puppet with one leg hops to a flag. If it falls, it crawls on."
    declared: ClassVar = {
        "without": Choice(("leg_l", "leg_r")),
        "metres": Number(3, 1, 100),
        "bearing_degrees": DIRECTION,
        "shove_after_s": time_setting(),
        "height": HEIGHT,
        "seconds": Number(45, 2, 3600),
    }

    def set_up(self) -> None:
        facing = self.build_site()
        self.measure_gait(
            self.spawn("joe", facing=facing, height=self.settings["height"], without=[self.settings["without"]])
        )

    def direct(self) -> None:
        if self.cue("go", GO_AT_S):
            self.joe.want(self.goal)
        if self.cue("shove", self.settings["shove_after_s"], GO_AT_S):
            self.shove.give(TOPPLING_NS, toward=(0.0, 1.0, 0.0))

    def measures(self) -> dict[str, float]:
        arrived = self.first("arrived")
        has_hopped = arrived is not None and (self.fell_at is None or self.fell_at > arrived.time)
        return {"hopped_there": float(has_hopped), **super().measures()}
