"""Measures a puppet's steps: their number and symmetry, and how much planted feet slide."""

from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

import lodur
from lodur_harness.scenarios.base.staged import StagedRun

MIN_SWING_S = 0.08  # a foot that is off the ground for less has only rocked
SOLE_CORNERS = np.array([(x, y, -1.0) for x in (-1, 1) for y in (-1, 1)])
STARTING_STEPS = 3  # left out of the rhythm, at either end


class Landing(NamedTuple):
    time: float
    side: str
    planted_s: dict[str, float]  # each foot's total stance time so far


class Footfalls:
    def __init__(self, run: StagedRun, character: lodur.Character) -> None:
        self._run = run
        sides = [side for side in "lr" if f"leg_{side}" not in character.lost_limbs]
        self._geoms = {side: run.geom_of(character, f"foot_{side}") for side in sides}
        self._touched_at = dict.fromkeys(sides, run.time)
        self._corners: dict[str, np.ndarray] = {}
        self._landings: list[Landing] = []
        self._slid_m = 0.0
        self._planted_s = dict.fromkeys(sides, 0.0)

    @property
    def planted(self) -> int:
        """How many feet touched something in the last frame."""
        return len(self._corners)

    def record(self) -> None:
        run = self._run
        data = run.stage.data
        touching = set(data.contact.geom.flat)
        for side, geom in self._geoms.items():
            before = self._corners.pop(side, None)
            if geom not in touching:
                continue
            if run.time > self._touched_at[side] + MIN_SWING_S + run.frame_s:
                self._landings.append(Landing(run.time, side, dict(self._planted_s)))
            axes = data.geom_xmat[geom].reshape(3, 3)[:2] * run.stage.model.geom_size[geom]
            self._corners[side] = data.geom_xpos[geom, :2] + SOLE_CORNERS @ axes.T
            self._touched_at[side] = run.time
            if before is not None:
                # A foot that rolls or pivots has a corner that keeps still.
                self._slid_m += float(np.hypot(*(self._corners[side] - before).T).min())
                self._planted_s[side] += run.frame_s

    def measures(self) -> dict[str, float]:
        planted_s = max(sum(self._planted_s.values()), 1e-9)
        found = {"steps": float(len(self._landings)), "slide_m_s": self._slid_m / planted_s}
        steady = self._landings[STARTING_STEPS:-STARTING_STEPS]
        left, right = ([end.time - start.time for start, end in pairwise(steady) if end.side == side] for side in "lr")
        if left and right:
            found["steps_a_minute"] = 60 / fmean(left + right)
            found["unevenness"] = abs(fmean(left) - fmean(right)) / fmean(left + right)
            last = next(each for each in reversed(steady) if each.side == steady[0].side)  # spans whole strides
            on_left, on_right = (last.planted_s[side] - steady[0].planted_s[side] for side in "lr")
            found["stance_unevenness"] = 2 * abs(on_left - on_right) / max(on_left + on_right, 1e-9)
        return found
