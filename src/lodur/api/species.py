"""Species: every tunable number of the core, as data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lodur.common import checks
from lodur.core.drive.species import BEING
from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.core.model.behaviours import BEHAVIOUR_TABLE
from lodur.core.model.motions import shipped_motions
from lodur.core.model.parameters import Parameter
from lodur.core.state.records import PARAMETERS, PARAMETERS_BY_LAYER, SPECIES
from lodur.jit import Array

Value: TypeAlias = float | tuple[float, ...]
ParameterValue: TypeAlias = float | Sequence[float] | Mapping[str, float] | NDArray[np.float64]


@dataclass(frozen=True)
class Species:
    """A named set of parameters. Those that are not given keep the human's value.

    A parameter with one number for each region or muscle takes them all in order, one number
    for all, or a mapping from some of the names to numbers.
    """

    name: str
    values: Mapping[str, Any] = field(default_factory=dict, repr=False, hash=False)

    def __post_init__(self) -> None:
        checks.name("A species' name", self.name)
        defaults = {name: parameter.default for name, parameter in PARAMETERS.items()}
        object.__setattr__(self, "values", MappingProxyType(_changed(defaults, self.values)))

    def __reduce__(self) -> tuple[type, tuple[str, dict[str, Any]]]:
        return Species, (self.name, dict(self.values))

    @staticmethod
    def named(name: str) -> "Species":
        """A shipped species: `human` or `being`."""
        checks.index_of("species", name, SHIPPED)
        return SHIPPED[name]

    @staticmethod
    def parameters() -> dict[str, tuple[Parameter, ...]]:
        """Each layer's parameters, with their defaults, limits and meanings."""
        return {layer: tuple(parameters) for layer, parameters in PARAMETERS_BY_LAYER.items()}

    def derive(self, name: str, /, **changes: ParameterValue) -> "Species":
        """A copy under a new name, with some parameters changed."""
        return Species(name, _changed(self.values, changes))


def _changed(values: Mapping[str, Value], changes: Mapping[str, Any]) -> dict[str, Value]:
    result = dict(values)
    for name, change in changes.items():
        if name not in PARAMETERS:
            raise ValueError(f"Unknown parameter {name!r}. Choose from: {', '.join(PARAMETERS)}.")
        result[name] = _checked(PARAMETERS[name], change, result[name])
    return result


def _checked(parameter: Parameter, change: Any, before: Value) -> Value:
    name, labels, low, high = parameter.name, parameter.labels, parameter.low, parameter.high
    if not isinstance(before, tuple):
        return checks.number(name, change, low, high)
    if isinstance(change, Mapping):
        numbers = list(before)
        for label, number in change.items():
            numbers[checks.index_of(f"part of {name}", label, labels)] = number
    elif isinstance(change, list | tuple | np.ndarray):
        numbers = list(change)
    else:
        numbers = [change] * len(before)
    if len(numbers) != len(before):
        raise ValueError(f"{name} takes {len(before)} numbers, not {len(numbers)}.")
    return tuple(checks.number(name, number, low, high) for number in numbers)


def as_record(species: Species) -> Array:
    poses = [species.values[each.added_pose] if each.added_pose else (0.0,) * MUSCLE_COUNT for each in BEHAVIOUR_TABLE]
    return np.array([(*species.values.values(), shipped_motions(), poses)], SPECIES)


def from_record(name: str, record: Array) -> Species:
    return Species(name, {parameter: record[parameter].tolist() for parameter in PARAMETERS})


SHIPPED = {"human": Species("human"), "being": Species("being", BEING)}
