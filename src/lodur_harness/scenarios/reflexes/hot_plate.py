"""A puppet touches hot metal, to show the withdrawal reflex."""

from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.settings import Choice, Number, fraction_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import GLOW, STEEL, WOOD, StagedRun

HOVER = np.array([0.47, -0.2, 1.1])  # where the hand waits
# For each side: which way the plate lies, the hand's half size that way, and the gap that it has to cross.
SIDES = {
    "below": ((0, 0, -1), 0.02, 0.07),
    "above": ((0, 0, 1), 0.02, 0.17),
    "left": ((0, 1, 0), 0.04, 0.07),
    "right": ((0, -1, 0), 0.04, 0.07),
    "ahead": ((1, 0, 0), 0.08, 0.07),
}
PRESS_AT_S = 1.7
CLEAR_BY_S = 0.5


class HotPlate(StagedRun):
    name = "hot-plate"
    summary = "A puppet puts a hand on hot metal, and snatches it back."
    declared: ClassVar = {
        "celsius": Number(200, 0, 2000),
        "side": Choice(tuple(SIDES)),
        "resolve": fraction_setting(0.5),
        "pull": fraction_setting(0.1),
    }

    def set_up(self) -> None:
        toward, half_hand, self._gap_m = SIDES[self.settings["side"]]
        self._toward = np.array(toward)
        x, y, z = HOVER + self._toward * (half_hand + self._gap_m + 0.012) + (0.04, 0, 0) * (1 - np.abs(self._toward))
        size = " ".join("0.012" if along else "0.1" for along in toward)
        rgba = GLOW if self.settings["celsius"] > 50 else STEEL
        top = z - 0.012 if self.settings["side"] == "below" else 0.88
        bracket = "".join(
            f'<geom type="capsule" size=".01" fromto="{ends} .78 {y} {z}" rgba="{STEEL}"/>'
            for ends in (f"{x + 0.02 + 0.08 * (toward[0] == 0)} {y} {z}", f".78 {y} {top}")
        )
        self.build(
            f'<geom name="plate" type="box" size="{size}" pos="{x} {y} {z}" rgba="{rgba}"/>'
            f'<geom name="counter" type="box" size=".2 .32 {top / 2}" pos=".6 -.2 {top / 2}" rgba="{WOOD}"/>'
            + (bracket if self.settings["side"] != "below" else "")
        )
        self.host.heat(self.prop("plate"), self.settings["celsius"])
        self.joe = self.spawn("joe", resolve=self.settings["resolve"])
        self.seconds = 8.0
        self._touched_at: float | None = None
        self._clear_m: float | None = None

    def direct(self) -> None:
        for cue, at_s, depth in (("hover", 0.1, 0.0), ("press", PRESS_AT_S, self._gap_m + 0.03)):
            if self.cue(cue, at_s) and not self.first("withdrawal"):
                self.joe.want(lodur.Reach("hand_r", self.point(*HOVER + self._toward * depth)), self.settings["pull"])

    def observe(self) -> None:
        gap = self.gap(self.joe, "hand_r", "plate")
        if self._touched_at is None and gap <= 0:
            self._touched_at = self.time
        if self._touched_at is not None and self.cue("clear", CLEAR_BY_S, self._touched_at):
            self._clear_m = gap
        if self.first("withdrawal"):
            self.end_in(2.5)

    def probes(self) -> dict[str, float]:
        return {"hand_celsius": self.joe.skin_celsius["hand_r"], "hand_gap_m": self.gap(self.joe, "hand_r", "plate")}

    def measures(self) -> dict[str, float]:
        found = {"stayed_up": float(self.joe.upright)}
        if self._touched_at is not None:
            found["contact_s"] = self._touched_at
            if withdrawal := self.first("withdrawal"):
                found["withdrawal_latency_s"] = withdrawal.time - self._touched_at
        if self._clear_m is not None:
            found["clear_after_half_second_m"] = self._clear_m
        return found

    def shot(self) -> Shot:
        return self.view(0.22, -0.1, 1.15, distance=2.3, azimuth=118)
