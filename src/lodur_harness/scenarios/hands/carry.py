"""A puppet fetches a thing, and carries it over a kerb."""

from math import cos, degrees, pi, sin, tau
from typing import ClassVar

import numpy as np

from lodur_harness.scenarios.base.journey import flag
from lodur_harness.scenarios.base.settings import Choice, Number
from lodur_harness.scenarios.base.staged import STEEL, WOOD
from lodur_harness.scenarios.hands.errand import THING, ErrandRun

CARRIED_M, CRATE_FROM_KG = 10.0, 8.0
SHELF_DEPTH_M = 0.5


class Carry(ErrandRun):
    name = "carry"
    summary = "A puppet takes a thing from the floor or a shelf, and carries it 10 m, over a kerb."
    declared: ClassVar = {
        "kilograms": Number(2, 0.05, 40),
        "place": Choice(("any", "floor", "shelf")),
        "seconds": Number(45, 2, 3600),
    }

    def set_up(self) -> None:
        random, kilograms = np.random.default_rng([self.seed, 18]), self.settings["kilograms"]
        is_crate, is_on_shelf = kilograms >= CRATE_FROM_KG, random.random() < 0.5
        is_on_shelf = {"any": is_on_shelf, "floor": False, "shelf": True}[self.settings["place"]]
        half = random.uniform(0.15, 0.22, 3) if is_crate else random.uniform(0.03, 0.1, 3)
        z = random.uniform(0.4, 1.0 if is_crate else 1.45) * is_on_shelf
        bearing, metres = random.uniform(0.35 * pi, 1.65 * pi), random.uniform(1.0, 5.0)
        opening = degrees(bearing + random.uniform(-1.2, 1.2))
        kerb_x, kerb_m = random.uniform(3.5, 7.0), random.uniform(0.1, 0.18)
        self.extent, self.seconds = (-6.0, -6.0, CARRIED_M + 2.0, 6.0), self.settings["seconds"]
        shelf = (
            f'<body euler="0 0 {opening}">'
            f'<geom type="box" size="{SHELF_DEPTH_M / 2} .6 .015" pos="{random.uniform(-0.1, 0.0)} 0 {z - 0.015}" '
            f'rgba="{WOOD}"/><geom type="box" size=".02 .6 .9" pos="{-SHELF_DEPTH_M / 2 - 0.12} 0 .9" rgba="{WOOD}"/>'
            "</body>"
        )
        self.build(
            f'<body name="{THING}" pos="0 0 {z + half[2]}" euler="0 0 {random.uniform(0, 360)}"><freejoint/>'
            f'<geom type="box" size="{" ".join(map(str, half))}" mass="{kilograms}" rgba=".75 .5 .2 1"/></body>'
            f'<geom type="box" size="4 5 {kerb_m / 2}" pos="{kerb_x + 4} 0 {kerb_m / 2}" rgba="{STEEL}"/>'
            + flag(CARRIED_M + 0.3, 0, kerb_m)
            + shelf * is_on_shelf
        )
        joe = self.spawn(
            "joe", metres * cos(bearing), metres * sin(bearing), facing=random.uniform(0, tau),
            height=random.uniform(1.5, 2.0),
        )  # fmt: skip
        self.begin(joe, str(random.choice(["hand_l", "hand_r"])), (CARRIED_M + 0.3, 0, kerb_m), pull=0.6)
