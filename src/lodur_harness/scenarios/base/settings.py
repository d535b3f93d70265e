"""A scenario's settings, checked as they arrive from a command line or a test."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import lodur

NEVER = -1.0
LOSSES = {"nothing": (), **{limb: (limb,) for limb in lodur.LIMBS}, "legs": ("leg_l", "leg_r")}  # by `without`


class Number(NamedTuple):
    default: float
    low: float
    high: float
    may_be_never: bool = False  # a negative value means never

    def read(self, name: str, value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError):
            number = float("nan")
        if not self.low <= number <= self.high:
            raise ValueError(f"The setting {name} must be a number from {self.low:g} to {self.high:g}, not {value!r}.")
        return number


class Choice(NamedTuple):
    options: tuple[str, ...]

    @property
    def default(self) -> str:
        return self.options[0]

    def read(self, name: str, value: Any) -> str:
        if value not in self.options:
            raise ValueError(f"Unknown {name} {value!r}. Choose from: {', '.join(self.options)}.")
        return str(value)


HEIGHT = Number(1.741, 0.9, 2.5)


def fraction_setting(default: float) -> Number:
    return Number(default, 0, 1)


def time_setting(default: float = NEVER) -> Number:
    """A setting for a time: seconds after the scenario's main event, or -1 for never."""
    return Number(default, NEVER, 3600, may_be_never=True)


def read_settings(declared: Mapping[str, Number | Choice], given: Mapping[str, object]) -> dict[str, Any]:
    for name in given:
        if name not in declared:
            raise ValueError(f"Unknown setting {name!r}. Choose from: {', '.join(declared)}.")
    return {name: setting.read(name, given.get(name, setting.default)) for name, setting in declared.items()}
