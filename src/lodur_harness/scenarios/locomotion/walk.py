"""A puppet walks to a flag, with an optional mishap on the way."""

from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.on_foot import GO_AT_S, TripRun
from lodur_harness.scenarios.base.settings import HEIGHT, LOSSES, Choice, Number, fraction_setting
from lodur_harness.scenarios.base.shove import DIRECTION

MISHAP_FROM_S = 3.0  # and up to a second more, so that it finds each seed at another point in its stride
BRISK_SPEED = 1.0


class Walk(TripRun):
    name = "walk"
    summary = "A puppet turns and walks to a flag. A mishap on the way may slow it or stop it."
    declared: ClassVar = {
        "metres": Number(10, 1, 100),
        "bearing_degrees": DIRECTION,
        "pull": fraction_setting(1.0),
        "mishap": Choice(("none", "hot_hand", "wound", "bleeding", "shove")),
        "without": Choice(("nothing", "arm_l", "arm_r")),
        "height": HEIGHT,
        "seconds": Number(40, 2, 3600),
    }

    def set_up(self) -> None:
        facing = self.build_site()
        settings = self.settings
        without = LOSSES[settings["without"]]
        self.measure_gait(
            self.spawn("joe", facing=facing, height=settings["height"], without=without, resolve=0.7, tempo=6)
        )
        self._mishap_s = MISHAP_FROM_S + np.random.default_rng([self.seed, 1]).random()

    def direct(self) -> None:
        joe = self.joe
        if self.cue("go", GO_AT_S):
            joe.want(self.goal, self.settings["pull"])
        match self.cue("mishap", self._mishap_s) and self.settings["mishap"]:
            case "hot_hand":
                hand = "hand_l" if "arm_r" in joe.lost_limbs else "hand_r"
                joe.feel(lodur.Heat(hand, celsius=250, source="ember"), seconds=0.25)
            case "wound":
                joe.cut("abdomen", 0.6)
            case "bleeding":
                joe.bleed("abdomen", ml_per_s=50)
            case "shove":
                self.shove.give(50.0, toward=(0.0, 1.0, 0.0))

    def measures(self) -> dict[str, float]:
        found = super().measures()
        is_brisk = found["arrived"] and found["stayed_up"] and found["speed"] >= BRISK_SPEED
        return found | {"walked_briskly": float(is_brisk), "withdrew": float(self.first("withdrawal") is not None)}
