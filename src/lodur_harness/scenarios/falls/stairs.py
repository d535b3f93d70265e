"""A puppet is shoved at the top of a flight of stairs."""

from typing import ClassVar

from lodur_harness.scenarios.base.falling import STATE, FallingRun
from lodur_harness.scenarios.base.settings import Number
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.shove import DIRECTION
from lodur_harness.scenarios.base.staged import WOOD

RISE_M = 0.19
GOING_M = 0.25
HALF_WIDTH_M = 1.2
LANDING_M = 1.0
FRICTION = 0.45  # cloth on varnished wood
SHOVE_AT_S = 0.5


class Stairs(FallingRun):
    name = "stairs"
    summary = "A puppet is shoved down a flight of stairs. It tries to catch itself, then curls and guards its head."
    declared: ClassVar = {
        "newton_seconds": Number(120, 0, 600),
        "state": STATE,
        "toward_degrees": DIRECTION,
        "steps": Number(14, 2, 30),
    }

    def set_up(self) -> None:
        self._steps = steps = round(self.settings["steps"])
        self.extent = (-LANDING_M, -HALF_WIDTH_M, steps * GOING_M + 2.0, HALF_WIDTH_M)
        treads = [_block(step * GOING_M, GOING_M, (steps - 1 - step) * RISE_M) for step in range(steps - 1)]
        self.build(_block(-LANDING_M, LANDING_M, steps * RISE_M) + "".join(treads))
        self.expect_shove(
            self.host.spawn("joe", self.point(-0.25, 0, steps * RISE_M), facing=self.facing()), SHOVE_AT_S
        )
        self.seconds = 6.0 + 0.3 * steps

    def shot(self) -> Shot:
        x, y, z = self.centre(self.joe, "abdomen")
        return self.view(x, y, z, distance=4.0, azimuth=115, elevation=-14)


def _block(from_x: float, length: float, height: float) -> str:
    return (
        f'<geom type="box" size="{length / 2} {HALF_WIDTH_M} {height / 2}" pos="{from_x + length / 2} 0 {height / 2}" '
        f'friction="{FRICTION}" priority="1" rgba="{WOOD}"/>'
    )
