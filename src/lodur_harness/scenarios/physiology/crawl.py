"""A puppet with any impairment crawls from any fallen pose to a goal in any direction."""

from math import radians
from typing import ClassVar

import lodur
from lodur_harness.scenarios.base.journey import Journey, flag
from lodur_harness.scenarios.base.random_pose import drop_at_random
from lodur_harness.scenarios.base.settings import HEIGHT, LOSSES, Choice, Number
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import WOOD, StagedRun

OBSTACLES = {"none": "", "plank": ".1 1.5 .025", "crate": ".2 .2 .2"}  # half sizes
GO_AT_S = 1.5
UP_TO_SPEED_S = 2.0


class Crawl(StagedRun):
    name = "crawl"
    summary = "A puppet that is unhurt, but for any missing limb, crawls to a goal."
    declared: ClassVar = {
        "without": Choice(tuple(LOSSES)),
        "start": Choice(("fallen", "prone", "supine", "stand")),
        "metres": Number(3, 1, 30),
        "bearing_degrees": Number(0, -180, 180),
        "obstacle": Choice(tuple(OBSTACLES)),
        "height": HEIGHT,
        "seconds": Number(60, 2, 3600),
    }

    def set_up(self) -> None:
        settings = self.settings
        metres = self.settings["metres"]
        self.extent = (-2.0, -2.0, metres + 1, 2.0)
        size = OBSTACLES[settings["obstacle"]]
        obstacle = size and f'<geom type="box" size="{size}" pos="{metres / 2} 0 {size.split()[2]}" rgba="{WOOD}"/>'
        self.build(flag(metres, 0) + obstacle)
        posture = "supine" if settings["start"] == "fallen" else settings["start"]
        facing = -radians(settings["bearing_degrees"])
        build = {"height": settings["height"], "without": LOSSES[settings["without"]]}
        self.joe = self.spawn("joe", posture=posture, facing=facing, frozen=True, **build)
        if settings["start"] == "fallen":
            drop_at_random(self, self.joe)
        self.seconds = settings["seconds"]
        self._journey = Journey((metres, 0))

    def direct(self) -> None:
        if self.cue("go", GO_AT_S):
            self.joe.want(lodur.GoTo(self.point(self.settings["metres"], 0, 0), crawling=True))

    def observe(self) -> None:
        self._journey.record(self.time, self.centre(self.joe, "abdomen"))
        if self.first("arrived"):
            self.end_in(1.0)

    def probes(self) -> dict[str, float]:
        return {"to_go_m": self._journey.left_m, "head_height_m": self.centre(self.joe, "head")[2]}

    def measures(self) -> dict[str, float]:
        arrived = self.first("arrived")
        end_s = arrived.time if arrived else self.time
        found = {"arrived": float(arrived is not None), "speed": self._journey.speed(GO_AT_S + UP_TO_SPEED_S, end_s)}
        return found | ({"took_s": end_s - GO_AT_S} if arrived else {})

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=2.8, azimuth=125)
