"""A puppet gets up from the floor and walks to a flag."""

from typing import ClassVar

import lodur
from lodur_harness.scenarios.base.on_foot import GO_AT_S, TripRun
from lodur_harness.scenarios.base.random_pose import drop_at_random
from lodur_harness.scenarios.base.settings import HEIGHT, LOSSES, Choice, Number
from lodur_harness.scenarios.base.shove import DIRECTION

SETTLING_S = 1.5
PROMPT_S = 8.0
ON_FOOT = ("walk", "limp", "stand")


class GetUp(TripRun):
    name = "get-up"
    summary = "A puppet lies where it fell. It gets up by its own muscles, and walks to a flag."
    declared: ClassVar = {
        "start": Choice(("fallen", "prone", "supine")),
        "without": Choice(("nothing", "arm_l", "arm_r")),
        "metres": Number(3, 1, 100),
        "bearing_degrees": DIRECTION,
        "height": HEIGHT,
        "seconds": Number(25, 2, 3600),
    }

    def set_up(self) -> None:
        facing = self.build_site()
        settings = self.settings
        without = LOSSES[settings["without"]]
        posture = "prone" if settings["start"] == "prone" else "supine"
        self.measure_gait(self.spawn("joe", posture=posture, facing=facing, height=settings["height"], without=without))
        if settings["start"] == "fallen":
            drop_at_random(self, self.joe)
            self._settle()
        self._up_at: float | None = None

    def _settle(self) -> None:
        """Lets the body come to rest before the run starts, so that the drop cannot stun the puppet."""
        self.host.settle(round(SETTLING_S / self.stage.model.opt.timestep))
        # Report the new pose, or the core would take the change for speed and start to fall.
        parts = [self.host.body(self.joe, region) for region in lodur.REGIONS]
        pose = [[part.xpos for part in parts]], [[part.xquat for part in parts]]
        self.crowd.report_poses([self.joe.slot], *pose, [[0.0] * len(lodur.MUSCLES)])

    def direct(self) -> None:
        if self.cue("go", GO_AT_S):
            self.joe.want(self.goal)

    def observe(self) -> None:
        super().observe()
        # The puppet counts as up only if it stays up.
        if not self.joe.upright:
            self._up_at = None
        elif self._up_at is None and self.joe.behaviour in ON_FOOT:
            self._up_at = self.time

    def measures(self) -> dict[str, float]:
        arrived = float(self.first("arrived") is not None)
        if self._up_at is None:
            return {"arrived": arrived, "up_promptly": 0.0}
        took_s = self._up_at - GO_AT_S
        return {"arrived": arrived, "up_promptly": float(took_s <= PROMPT_S), "up_after_s": took_s}
