"""A puppet holds its hand in a hot box until its resolve breaks."""

from typing import ClassVar

import lodur
from lodur_harness.scenarios.base.settings import Number, fraction_setting, time_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import WOOD, StagedRun

X, Y, Z = 0.55, -0.2, 1.13  # the middle of the box
HALF_DEPTH = 0.1
HALF_SIDE = 0.14
HOLD_AT_S = 2.0
HEAT_AT_S = 2.5
GLASS = ".25 .6 .45 .3"


def box_walls() -> str:
    walls: list[tuple[float, ...]] = [(0.01, HALF_SIDE, HALF_SIDE, HALF_DEPTH, 0, 0)]
    walls += [(HALF_DEPTH, 0.006, HALF_SIDE, 0, side * HALF_SIDE, 0) for side in (1, -1)]
    walls += [(HALF_DEPTH, HALF_SIDE, 0.006, 0, 0, side * HALF_SIDE) for side in (1, -1)]
    return "".join(
        f'<geom type="box" size="{a} {b} {c}" pos="{X + x} {Y + y} {Z + z}" rgba="{GLASS}"/>'
        for a, b, c, x, y, z in walls
    )


class PainBox(StagedRun):
    name = "pain-box"
    summary = "A puppet holds its hand in a box at 60 °C until its resolve breaks."
    declared: ClassVar = {
        "celsius": Number(60, 0, 2000),
        "resolve": fraction_setting(0.9),
        "pull": fraction_setting(1.0),
        "cool_after_s": time_setting(),
        "drop_pull_after_s": time_setting(),
        "seconds": Number(65, 3, 3600),
    }

    def set_up(self) -> None:
        plinth = (Z - HALF_SIDE) / 2
        self.build(
            f'{box_walls()}<geom type="box" size=".1 .14 {plinth}" pos="{X} {Y} {plinth}" rgba="{WOOD}"/>'
            f'<geom name="box" type="box" size="{HALF_DEPTH} .13 .13" pos="{X} {Y} {Z}" '
            'contype="0" conaffinity="0" rgba="1 .3 .05 0"/>'
        )
        self.joe = self.spawn("joe", resolve=self.settings["resolve"])
        self.seconds = self.settings["seconds"]
        self._out_at: float | None = None
        self._peak_pain = self._peak_strain = 0.0

    def direct(self) -> None:
        if self.cue("reach", 0.1):
            self.joe.want(lodur.Reach("hand_r", self.point(X - 0.05, Y, Z)), self.settings["pull"])
        if self.cue("hold", HOLD_AT_S):
            self.joe.want(lodur.Hold("hand_r"), self.settings["pull"])
        if self.cue("heat", HEAT_AT_S):
            self._set_box(self.settings["celsius"])
        if self.cue("cool", self.settings["cool_after_s"], HEAT_AT_S):
            self._set_box(20.0)
        if self.cue("drop pull", self.settings["drop_pull_after_s"], HEAT_AT_S):
            self.joe.want(self.joe.objective, pull=0.0)

    def _set_box(self, celsius: float) -> None:
        self.host.heat(self.prop("box"), celsius)
        self.stage.model.geom(self.prop("box")).rgba[3] = 0.3 * (celsius > 40)

    def observe(self) -> None:
        self._peak_pain = max(self._peak_pain, self.joe.pain)
        self._peak_strain = max(self._peak_strain, self.joe.strain)
        if self._out_at is None and self.time > HEAT_AT_S and self._is_out():
            self._out_at = self.time
            self.end_in(2.5)

    def _is_out(self) -> bool:
        return bool(self.centre(self.joe, "hand_r")[0] < X - HALF_DEPTH and self.gap(self.joe, "hand_r", "box") > 0)

    def probes(self) -> dict[str, float]:
        return {"hand_celsius": self.joe.skin_celsius["hand_r"], "hand_height_m": self.centre(self.joe, "hand_r")[2]}

    def measures(self) -> dict[str, float]:
        return {
            "held_s": (self._out_at or self.time) - HEAT_AT_S,
            "came_out": float(self._out_at is not None),
            "peak_pain": self._peak_pain,
            "peak_strain": self._peak_strain,
            "stayed_up": float(self.joe.upright),
        }

    def shot(self) -> Shot:
        return self.view(0.22, -0.1, 1.15, distance=2.3, azimuth=112)
