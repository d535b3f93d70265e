"""A puppet is caught in heat that no flinch can get it out of."""

from math import cos, sin, tau
from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.random_pose import drop_at_random, settle
from lodur_harness.scenarios.base.settings import LOSSES, Choice, Number, fraction_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import GLOW, StagedRun

HEAT_AT_S = 0.5
HALF_PLATE_M, FLAME_RADIUS_M, FLAME_M = 0.4, 0.2, 1.2
FLAME = 'rgba="1 .55 .1 .45" contype="0" conaffinity="0"'
OFF_WITHIN_S = {"plate": 4.0, "flame": 1.5, "blaze": 1.5}
CELSIUS = {"plate": 200.0, "flame": 600.0, "blaze": 1000.0}
BLAZE_S = 1.6
CLEAR_M = 0.005


class Escape(StagedRun):
    name = "escape"
    summary = "A puppet lies on a hot plate, stands in a flame, or catches fire in a blaze. It gets clear."
    declared: ClassVar = {
        "danger": Choice(tuple(CELSIUS)),
        "without": Choice(tuple(LOSSES)),
        "resolve": fraction_setting(0.5),
        "seconds": Number(10, 2, 3600),
    }

    def set_up(self) -> None:
        random, danger = np.random.default_rng([self.seed, 6]), self.settings["danger"]
        self.extent, self.seconds = (-3.0, -3.0, 3.0, 3.0), self.settings["seconds"]
        bearing, z = random.uniform(0, tau), random.uniform(0.6, 1.4)
        x, y = random.uniform(-0.25, 0.25, 2)
        jet = " ".join(f"{metres * cos(bearing)} {metres * sin(bearing)} {z}" for metres in (0.15, FLAME_M))
        shapes = {
            "plate": f'type="box" size="{HALF_PLATE_M} {HALF_PLATE_M} .005" pos="{x} {y} .005" rgba="{GLOW}"',
            "flame": f'type="capsule" size="{FLAME_RADIUS_M}" fromto="{jet}" {FLAME}',
            "blaze": f'type="cylinder" size="1.6 .7" pos="{x} {y} .7" {FLAME}',
        }
        self.build(f'<geom name="danger" {shapes[danger]}/>')
        self.joe = self.spawn(
            "joe", posture="supine" if danger == "plate" else "stand", height=random.uniform(1.5, 2.0),
            without=LOSSES[self.settings["without"]], resolve=self.settings["resolve"],
        )  # fmt: skip
        if danger == "plate":
            drop_at_random(self, self.joe)
            settle(self, self.joe)
        self._in_at = self._aflame_at = HEAT_AT_S
        self._caught_fire = False

    def direct(self) -> None:
        if self.cue("heat", HEAT_AT_S):
            self.host.heat(self.prop("danger"), CELSIUS[self.settings["danger"]])
        if self.settings["danger"] == "blaze" and self.cue("out", BLAZE_S, HEAT_AT_S):
            self.host.heat(self.prop("danger"), None)
            self.stage.model.geom(self.prop("danger")).rgba[3] = 0.0

    def observe(self) -> None:
        is_hot = self.settings["danger"] != "blaze" or self.time < HEAT_AT_S + BLAZE_S
        regions = [
            name for name, is_lost in zip(lodur.REGIONS, self.crowd.missing[self.joe.slot], strict=True) if not is_lost
        ]
        if is_hot and any(self.gap(self.joe, region, "danger") < CLEAR_M for region in regions):
            self._in_at = max(self.time, HEAT_AT_S)
        if any(self.joe.flames.values()):
            self._aflame_at, self._caught_fire = self.time, True

    def measures(self) -> dict[str, float]:
        """It counts as out only if it stays out."""
        after_s = self._in_at - HEAT_AT_S
        found = {"out_after_s": after_s, "out_in_time": float(after_s <= OFF_WITHIN_S[self.settings["danger"]])}
        found |= {"caught_fire": float(self._caught_fire), "upright": float(self.joe.upright)}
        return found | ({"on_fire_until_s": self._aflame_at - HEAT_AT_S} if self._caught_fire else {})

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=3.8, azimuth=110)
