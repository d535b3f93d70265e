"""Approximates MuJoCo for the mannequin alone. It is many times faster, since it steps eight worlds at once."""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodur.training.engines import dynamics
from lodur.training.engines.collision import collision_model
from lodur.training.engines.simd import LANES, SimdProgram
from lodur.training.engines.state import INPUT_FIELDS, OUTPUT_FIELDS, PARAMETER_FIELDS, WORLD


class SimdEngine:
    """Steps `worlds` in place. With `soles_only`, only the feet touch the ground, which suits an upright body."""

    def __init__(self, worlds: NDArray[Any], soles_only: bool) -> None:
        self._program, self._worlds = _program(soles_only), worlds.reshape(-1, LANES)
        self._blocks = np.zeros(len(self._worlds), self._program.block)
        self._load(PARAMETER_FIELDS)

    def step(self, steps: int) -> None:
        self._load(INPUT_FIELDS)
        self._program.run(self._blocks, steps)
        for name in ("pose", "speed", *(field[0] for field in OUTPUT_FIELDS)):
            self._worlds[name] = np.moveaxis(self._blocks[name], -1, 1)
        # A contact is solved in one pass, and can pull. A negative load would turn the penalties on it into rewards.
        self._worlds["touch_n"] = np.abs(self._worlds["touch_n"])

    def _load(self, fields: list[Any]) -> None:
        for name, *_ in fields:
            self._blocks[name] = np.moveaxis(self._worlds[name], 1, -1)


@cache
def _program(soles_only: bool) -> SimdProgram:
    collision = collision_model(soles_only)
    with np.errstate(all="ignore"):
        return SimdProgram({name: WORLD[name].shape for name in WORLD.names or ()}, partial(dynamics.step, collision))
