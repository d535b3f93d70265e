"""An imitation of MuJoCo for this one body, many times quicker because it steps eight worlds at once."""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodur.training.physics import dynamics
from lodur.training.physics.lanes import LANES, Program
from lodur.training.physics.shapes import outline_of
from lodur.training.physics.worlds import FIXED, FOUND, GIVEN, WORLD


class QuickPhysics:
    """Steps `worlds` in place. With `soles_only`, nothing else meets the ground, which suits a body on its feet."""

    def __init__(self, worlds: NDArray[Any], soles_only: bool) -> None:
        self._program, self._worlds = _program(soles_only), worlds.reshape(-1, LANES)
        self._blocks = np.zeros(len(self._worlds), self._program.block)
        self._load(FIXED)

    def step(self, steps: int) -> None:
        self._load(GIVEN)
        self._program.run(self._blocks, steps)
        for name in ("pose", "speed", *(field[0] for field in FOUND)):
            self._worlds[name] = np.moveaxis(self._blocks[name], -1, 1)

    def _load(self, fields: list[Any]) -> None:
        for name, *_ in fields:
            self._blocks[name] = np.moveaxis(self._worlds[name], 1, -1)


@cache
def _program(soles_only: bool) -> Program:
    outline = outline_of(soles_only)
    with np.errstate(all="ignore"):
        return Program({name: WORLD[name].shape for name in WORLD.names or ()}, partial(dynamics.step, outline))
