"""Shoves a puppet's chest, and picks the heading that makes the shove come from a given side."""

from collections.abc import Callable
from math import radians, tau

import numpy as np

import lodur
from lodur_harness.scenarios.base.settings import Number
from lodur_harness.scenarios.base.staged import StagedRun

DIRECTION = Number(-1, -1, 360)  # degrees: 0 is ahead of the puppet and 90 its left; below 0, the seed picks
SHOVE_S = 0.15


def facing_for(degrees: float, seed: int) -> float:
    """Returns a puppet's heading. Shoves and goals are always along x, so that one camera and one site serve."""
    return -(np.random.default_rng(seed).uniform(0, tau) if degrees < 0 else radians(degrees))


class Shove:
    """An external push on a puppet's chest. Until `give` is called, `advance` plays an ordinary frame."""

    def __init__(self, run: StagedRun, character: lodur.Character) -> None:
        self._host = run.host
        self._character = character
        self._push_n = np.zeros(3)
        self._left_s = 0.0

    def give(self, newton_seconds: float, toward: tuple[float, float, float] = (1.0, 0.0, 0.0)) -> None:
        if newton_seconds:
            x, y, z = toward
            self._character.feel(lodur.Touch("chest", direction=(-x, -y, -z), source="shove"))
            self._push_n = np.array(toward) * newton_seconds / SHOVE_S
            self._left_s = SHOVE_S

    def advance(self, frame_s: float, after_each_step: Callable[[], None] | None = None) -> None:
        if not (self._left_s or after_each_step):
            self._host.step(self._host.tick(frame_s))
            return
        # This raises if a player has removed the puppet, so it comes before the tick, whose steps must follow.
        applied = self._host.body(self._character, "chest").xfrc_applied
        step_s = self._host.stage.model.opt.timestep
        for _ in range(self._host.tick(frame_s)):
            pushed_s = min(self._left_s, step_s)
            before = applied.copy()  # a player may be pushing too
            self._left_s -= pushed_s
            applied[:3] += self._push_n * pushed_s / step_s
            self._host.step()
            applied[:] = before
            if after_each_step:
                after_each_step()
