"""A jet of flame burns a puppet's back."""

from typing import ClassVar

from lodur_harness.scenarios.base.settings import Number, fraction_setting, time_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import STEEL, StagedRun

LIT_AT_S = 1.0


class Burn(StagedRun):
    name = "burn"
    summary = "A jet of flame catches a puppet's back. It recoils, drops and writhes, and the burn goes on aching."
    declared: ClassVar = {
        "celsius": Number(600, 0, 2000),
        "lit_s": Number(1.2, 0.05, 600),
        "resolve": fraction_setting(0.5),
        "painkiller_after_s": time_setting(),
        "seconds": Number(12, 2, 3600),
    }
    extent = (-1.5, -1.5, 2.2, 1.5)

    def set_up(self) -> None:
        self.build(
            f'<geom type="cylinder" size=".03 .62" pos="-1.2 0 .62" rgba="{STEEL}"/>'
            f'<geom type="capsule" size=".05" fromto="-1.25 0 1.25 -1 0 1.25" rgba="{STEEL}"/>'
            '<geom name="flame" type="ellipsoid" size=".55 .13 .13" pos="-.42 0 1.25" contype="0" conaffinity="0" '
            'rgba="1 .45 .05 0"/>'
        )
        self.joe = self.spawn("joe", resolve=self.settings["resolve"])
        self.seconds = self.settings["seconds"]
        self._peak_pain = 0.0

    def direct(self) -> None:
        for cue, after_s, celsius in (
            ("light", 0.0, self.settings["celsius"]),
            ("douse", self.settings["lit_s"], None),
        ):
            if self.cue(cue, after_s, LIT_AT_S):
                self.host.heat(self.prop("flame"), celsius)
                self.stage.model.geom(self.prop("flame")).rgba[3] = 0.0 if celsius is None else 0.7
        if self.cue("painkiller", self.settings["painkiller_after_s"], LIT_AT_S):
            self.joe.painkiller()

    def observe(self) -> None:
        self._peak_pain = max(self._peak_pain, self.joe.pain)

    def probes(self) -> dict[str, float]:
        return {"chest_celsius": self.joe.skin_celsius["chest"]}

    def measures(self) -> dict[str, float]:
        found = {"peak_pain": self._peak_pain, "final_pain": self.joe.pain}
        if withdrawal := self.first("withdrawal"):
            found["withdrawal_latency_s"] = withdrawal.time - LIT_AT_S
        return found | {"worst_burn": max((wound.burn for wound in self.joe.wounds.values()), default=0.0)}

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=3.1, azimuth=110)
