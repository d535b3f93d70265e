"""A shove to the chest, and which way it comes from."""

from collections.abc import Callable
from math import radians, tau

import numpy as np

import lodur
from lodur_harness.scenarios.base.settings import Number
from lodur_harness.scenarios.base.staged import StagedRun

DIRECTION = Number(-1, -1, 360)  # in degrees: 0 is ahead of it and 90 its left; below 0, the seed picks
SHOVE_S = 0.15


def facing_for(degrees: float, seed: int) -> float:
    """A shove or a goal is always along x and the puppet is turned, so that one camera and one site serve."""
    return -(np.random.default_rng(seed).uniform(0, tau) if degrees < 0 else radians(degrees))


class Shove:
    """The world's push on a puppet. Until `give`, `step` only steps the physics."""

    def __init__(self, run: StagedRun, character: lodur.Character) -> None:
        self._host, self._character = run.host, character
        self._push_n, self._left_s = np.zeros(3), 0.0

    def give(self, newton_seconds: float, toward: tuple[float, float, float] = (1.0, 0.0, 0.0)) -> None:
        if newton_seconds:
            x, y, z = toward
            self._character.feel(lodur.Touch("chest", direction=(-x, -y, -z), source="shove"))
            self._push_n, self._left_s = np.array(toward) * newton_seconds / SHOVE_S, SHOVE_S

    def step(self, steps: int, after_each_step: Callable[[], None] | None = None) -> None:
        step_s = self._host.stage.model.opt.timestep
        if not (self._left_s or after_each_step):
            self._host.step(steps)
            return
        applied = self._host.body(self._character, "chest").xfrc_applied
        for _ in range(steps):
            pushed_s, before = min(self._left_s, step_s), applied.copy()  # a player may be pushing too
            self._left_s -= pushed_s
            applied[:3] += self._push_n * pushed_s / step_s
            self._host.step()
            applied[:] = before
            if after_each_step:
                after_each_step()
