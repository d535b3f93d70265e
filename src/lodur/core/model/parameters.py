"""How a layer declares the tunable numbers that it reads from the species record."""

from collections.abc import Callable
from math import radians
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodur.common import checks
from lodur.core.model.anatomy import MUSCLES, REGIONS


class Parameter(NamedTuple):
    """One tunable number, or one for each of `labels`. The default is the human's."""

    name: str
    default: float | tuple[float, ...]
    low: float
    high: float
    meaning: str
    labels: tuple[str, ...] = ()


def _spread(names: tuple[str, ...], values: dict[str, float], rest: float) -> tuple[float, ...]:
    """A value for each name, where a key with no side stands for both sides."""

    def sideless(name: str) -> str:
        return name.removesuffix("_l").removesuffix("_r")

    for key in values:
        checks.index_of("name", key, dict.fromkeys([*map(sideless, names), *names]))
    return tuple(float(values.get(name, values.get(sideless(name), rest))) for name in names)


def _per(names: tuple[str, ...]) -> Callable[..., Parameter]:
    def declare(name: str, rest: float, low: float, high: float, meaning: str, **values: float) -> Parameter:
        return Parameter(name, _spread(names, values, rest), low, high, meaning, names)

    return declare


per_region = _per(REGIONS)
per_muscle = _per(MUSCLES)


def pose(name: str, meaning: str, **degrees: float) -> Parameter:
    return per_muscle(name, 0, -3.2, 3.2, meaning, **{key: radians(value) for key, value in degrees.items()})


def fixed_pose(**degrees: float) -> NDArray[np.float64]:
    """A pose that no species tunes, in radians by muscle."""
    return np.array(pose("", "", **degrees).default)
