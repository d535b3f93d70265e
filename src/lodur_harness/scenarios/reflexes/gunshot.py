"""Shots ring out beside three puppets."""

from math import atan2, degrees
from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.settings import Number
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import STEEL, StagedRun

GUN = np.array([1.0, 2.2, 1.4])
FIRST_SHOT_S = 1.0
FLASH_S = 0.15


class Gunshot(StagedRun):
    name = "gunshot"
    summary = "A shot startles three puppets, who turn to look. The one with a job to do moves least."
    declared: ClassVar = {"shots": Number(1, 1, 100), "every_s": Number(3, 0.5, 120)}
    puppet_count = 3
    extent = (-1.0, -1.6, 1.2, 2.4)

    def set_up(self) -> None:
        x, y, z = GUN
        self.build(
            f'<geom type="cylinder" size=".02 {z / 2}" pos="{x} {y} {z / 2}" rgba="{STEEL}"/>'
            f'<geom name="gun" type="capsule" size=".03" fromto="{x} {y} {z} {x + 0.2} {y} {z + 0.1}" rgba="{STEEL}"/>'
            f'<geom name="flash" size=".13" pos="{x + 0.33} {y} {z + 0.17}" '
            'contype="0" conaffinity="0" rgba="1 .8 .2 0"/>'
        )
        self.spawn("joe", y=1.0)
        self.spawn("kit", y=0.0, height=1.55, resolve=0.2)
        sentry = self.spawn("sentry", y=-1.0, height=1.9, resolve=1.0)
        sentry.want(lodur.Reach("hand_r", self.point(0.5, -1.15, 1.4)), pull=1.0)
        self._shots = 0
        self._fired_at = -np.inf
        self.seconds = FIRST_SHOT_S + round(self.settings["shots"]) * self.settings["every_s"] + 1
        self._peak_turn = 0.0

    def direct(self) -> None:
        is_loaded = self._shots < round(self.settings["shots"])
        if is_loaded and self.cue(f"shot {self._shots}", self._shots * self.settings["every_s"], FIRST_SHOT_S):
            self._shots = self._shots + 1
            self._fired_at = self.time
            for each in self.crowd:
                x, y, z = GUN - self.centre(each, "head")
                each.feel(lodur.Named("gunshot", direction=(x, y, z), source="gun"))
        self.stage.model.geom(self.prop("flash")).rgba[3] = 0.8 * (self.time < self._fired_at + FLASH_S)

    def observe(self) -> None:
        self._peak_turn = max(self._peak_turn, self.probes()["head_turn_degrees"])

    def probes(self) -> dict[str, float]:
        axes = self.host.body(self.crowd["joe"], "head").xmat
        return {"head_turn_degrees": degrees(atan2(axes[3], axes[0]))}

    def measures(self) -> dict[str, float]:
        found = {"head_turn_degrees": self._peak_turn, "stayed_up": float(all(each.upright for each in self.crowd))}
        if startle := self.first("startle", "joe"):
            found["startle_latency_s"] = startle.time - FIRST_SHOT_S
        if look := self.first("behaviour", "joe"):
            found["look_latency_s"] = look.time - FIRST_SHOT_S
        return found | {"adrenaline": self.crowd["joe"].adrenaline}

    def shot(self) -> Shot:
        return self.view(0.2, 0.7, 1.3, distance=4.8, azimuth=188)
