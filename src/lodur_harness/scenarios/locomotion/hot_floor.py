"""The floor under a standing puppet gets hot."""

from typing import ClassVar

from lodur_harness.scenarios.base.on_foot import OnFootRun
from lodur_harness.scenarios.base.settings import HEIGHT, Number, fraction_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.shove import DIRECTION, facing_for
from lodur_harness.scenarios.base.staged import GLOW, STEEL

HEAT_AT_S = 1.0
THICKNESS_M = 0.01


class HotFloor(OnFootRun):
    name = "hot-floor"
    summary = "The plate that a puppet stands on gets hot. It hurries off."
    declared: ClassVar = {
        "celsius": Number(90, 0, 2000),
        "width_m": Number(1.2, 0.5, 6),
        "bearing_degrees": DIRECTION,
        "resolve": fraction_setting(0.5),
        "height": HEIGHT,
    }

    def set_up(self) -> None:
        settings = self.settings
        half = self.settings["width_m"] / 2
        self.extent = (-half - 1.5, -half - 1.5, half + 1.5, half + 1.5)
        self.build(f'<geom name="plate" type="box" size="{half} {half} {THICKNESS_M}" rgba="{STEEL}"/>')
        at = self.point(0, 0, THICKNESS_M)
        facing = facing_for(settings["bearing_degrees"], self.seed)
        self.measure_gait(
            self.host.spawn("joe", at, facing=facing, resolve=settings["resolve"], height=settings["height"])
        )
        self.seconds = 7.0
        self._last_on_at = 0.0

    def direct(self) -> None:
        if self.cue("heat", HEAT_AT_S):
            self.host.heat(self.prop("plate"), self.settings["celsius"])
            if self.settings["celsius"] > 50:
                self.stage.model.geom(self.prop("plate")).rgba = [float(part) for part in GLOW.split()]

    def observe(self) -> None:
        super().observe()
        if self.stage.model.geom(self.prop("plate")).id in self.stage.data.contact.geom:
            self._last_on_at = self.time

    def probes(self) -> dict[str, float]:
        return {**super().probes(), "foot_celsius": max(self.joe.skin_celsius[f"foot_{side}"] for side in "lr")}

    def measures(self) -> dict[str, float]:
        is_off = self.time > self._last_on_at + 1.0
        found = {"got_off": float(is_off), **super().measures(), "moved_m": self.moved_m()}
        return found | ({"off_after_s": self._last_on_at - HEAT_AT_S} if is_off else {})

    def shot(self) -> Shot:
        return self.view(0.0, 0.0, 0.7, distance=self.settings["width_m"] + 3.8, azimuth=110, elevation=-18)
