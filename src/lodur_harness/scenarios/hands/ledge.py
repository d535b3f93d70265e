"""A puppet is shoved over an edge, and catches a rail."""

from math import tau
from typing import ClassVar

import numpy as np

from lodur_harness.scenarios.base.on_foot import OnFootRun
from lodur_harness.scenarios.base.settings import Number, fraction_setting, time_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import STEEL

SHOVE_AT_S, CAUGHT_AFTER_S, DECK_M = 1.0, 4.0, 4.0
SHOVE_SPEED = (1.0, 1.8)  # the impulse over its mass


class Ledge(OnFootRun):
    name = "ledge"
    summary = "A puppet is shoved over an edge with a rail in reach. It catches it, hangs, and in the end lets go."
    declared: ClassVar = {
        "rail_m": Number(-1, -1, 2.5),  # over the deck; below 0, the seed picks
        "resolve": fraction_setting(0.5),
        "wound": fraction_setting(0.0),
        "faint_at": time_setting(),
        "seconds": Number(120, 2, 3600),
    }

    def set_up(self) -> None:
        random, rail_m = np.random.default_rng([self.seed, 21]), self.settings["rail_m"]
        self.extent, self.seconds, height = (-3.0, -2.0, 4.0, 2.0), self.settings["seconds"], random.uniform(1.5, 2.0)
        picked_m, x = random.uniform(0.5, 1.12) * height, random.uniform(0.3, 0.9)
        z, skew = DECK_M + (picked_m if rail_m < 0 else rail_m), random.uniform(-0.3, 0.3)
        rods = [
            (x - skew, -2, z, x + skew, 2, z),
            *((x + side * skew, 2 * side, 0, x + side * skew, 2 * side, z) for side in (-1, 1)),
        ]
        self.build(
            f'<geom name="deck" type="box" size="1.5 2 .1" pos="-1.5 0 {DECK_M - 0.1}" rgba=".6 .58 .54 1"/>'
            f'<geom type="box" size=".2 .2 {DECK_M / 2 - 0.1}" pos="-2 0 {DECK_M / 2 - 0.1}" rgba=".6 .58 .54 1"/>'
            + "".join(
                f'<geom name="{name}" type="capsule" size=".02" fromto="{" ".join(map(str, ends))}" rgba="{STEEL}"/>'
                for name, ends in zip(("rail", "post 1", "post 2"), rods, strict=True)
            )
        )
        at = self.point(-random.uniform(0.2, 0.45), 0, DECK_M)
        joe = self.host.spawn("joe", at, facing=random.uniform(0, tau), height=height, resolve=self.settings["resolve"])
        self.measure_gait(joe)
        self._newton_seconds = random.uniform(*SHOVE_SPEED) * joe.weight
        self._dropped_at: float | None = None
        self._hung_s = 0.0

    def direct(self) -> None:
        if self.cue("shove", SHOVE_AT_S):
            self.shove.give(self._newton_seconds)
        if self.settings["wound"] and self.cue("wound", CAUGHT_AFTER_S, SHOVE_AT_S):
            self.joe.cut("abdomen", self.settings["wound"])
        if self.cue("faint", self.settings["faint_at"], SHOVE_AT_S):
            self.joe.bleed("chest", 5000)

    def observe(self) -> None:
        self._hung_s += self.frame_s * (self.joe.behaviour == "hang")
        if self._dropped_at is None and self.centre(self.joe, "head")[2] < 0.45 * DECK_M and not self.joe.holding:
            self._dropped_at = self.time
            self.end_in(2.0)
        elif (
            self.time > SHOVE_AT_S + CAUGHT_AFTER_S
            and not self.joe.holding
            and self.centre(self.joe, "foot_l")[2] > DECK_M
        ):
            self.end_in(2.0)

    def measures(self) -> dict[str, float]:
        """One that is back on the deck, or never left it, has `stayed_on`, and is left out of `caught`."""
        has_held = self._dropped_at is None or self._dropped_at > SHOVE_AT_S + CAUGHT_AFTER_S
        has_stayed = self._dropped_at is None and not self.joe.holding
        found = {"stayed_on": float(has_stayed), "gripped": float(self.first("gripped") is not None)}
        if not has_stayed:
            found["caught"] = float(has_held)
        return found | ({"hung_s": self._hung_s} if has_held and not has_stayed else {})

    def shot(self) -> Shot:
        return self.view(0.3, 0, min(self.centre(self.joe, "abdomen")[2], DECK_M + 0.6), 4.4, azimuth=70, elevation=-5)
