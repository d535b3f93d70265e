"""Every number that can be read of a character. `Crowd.read` and the C and C# state follow from this table."""

from collections.abc import Callable
from math import inf
from typing import Any, Generic, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from lodur.core.model.anatomy import REFERENCE_HEIGHT_M, REGIONS

T = TypeVar("T")


class Reading(Generic[T]):
    """A read-only attribute of a character: `min(field * scale, most)` of its record."""

    def __init__(
        self, kind: Literal["flag", "number", "by_region"], field: str, meaning: str, convert: Callable[[Any], T],
        scale: float = 1.0, most: float = inf, unit: str = "", vital: bool = False,
    ) -> None:  # fmt: skip
        self.kind, self.field, self.meaning = kind, field, meaning
        self.scale, self.most = scale, most
        self.unit = unit  # a number with none is a share, 0..1
        self.vital = vital  # an inspector shows it as a meter, and plots it
        self._convert = convert
        self.__doc__ = f"{meaning}."

    def of_all(self, characters: NDArray[Any]) -> NDArray[Any]:
        values: NDArray[Any] = characters[self.field]
        return np.asarray(values != 0 if self.kind == "flag" else np.minimum(values * self.scale, self.most))

    def __get__(self, character: Any, owner: type) -> T:
        return self if character is None else self._convert(character._me[self.field])  # type: ignore[return-value]

    def __set__(self, character: Any, value: object) -> None:
        raise AttributeError("A character's state is read-only: only its own layers write it.")


def _flag(field: str, meaning: str) -> Reading[bool]:
    return Reading("flag", field, meaning, bool)


def _number(
    field: str, meaning: str, scale: float = 1.0, most: float = inf, unit: str = "", vital: bool = False
) -> Reading[float]:
    convert = float if (scale, most) == (1.0, inf) else lambda value: min(float(value) * scale, most)
    return Reading("number", field, meaning, convert, scale, most, unit, vital)


def _by_region(field: str, meaning: str, unit: str = "") -> Reading[dict[str, float]]:
    return Reading("by_region", field, meaning, lambda row: dict(zip(REGIONS, row.tolist(), strict=True)), unit=unit)


class Readings:
    """The readings of a `Character`. C keeps them in this order, so a released one may not move past another."""

    __slots__ = ()

    alive = _flag("alive", "Whether it lives. Death is a state: the character stays in its crowd")
    conscious = _flag("conscious", "Whether it senses and moves")
    upright = _flag("upright", "Whether it senses that it is on its feet")
    hungry = _flag("hungry", "Whether its organs are low on glucose")
    frozen = _flag("frozen", "Whether its drive stands still. Its reflexes work either way")
    airway_blocked = _flag("airway_blocked", "Whether its breaths bring no oxygen")
    resolve = _number("resolve", "Its strength of will, 0..1")
    pull = _number("pull", "How badly it wants its objective, 0..1")
    pain = _number("pain", "Its pain as felt, 0..1", vital=True)
    shock = _number("shock", "How deep in shock it is, 0..1", vital=True)
    adrenaline = _number("adrenaline", "Its adrenaline, 0..1", vital=True)
    strain = _number("strain", "The effort of holding a reflex down: 0 none .. 1 the breaking point", vital=True)
    daze = _number("daze", "Its daze from blows to the head: 0 clear .. 1 knocked out", most=1.0)
    vigour = _number("vigour", "What the whole body has left, 0..1. It sets the pace of a crawl")
    fatigue = _number("fatigue", "Its fatigue: 0 fresh .. 1 spent", vital=True)
    breathlessness = _number("breathlessness", "How far it is out of breath: 0 at ease .. 1 gasping")
    blood = _number("blood", "Its blood, as a share of the full volume", vital=True)
    blood_pressure = _number("blood_pressure", "Its blood pressure, as a share of the normal")
    bleeding = _number("bleeding_ml_s", "What all its wounds bleed, in ml a second before tempo", unit="ml/s")
    heart_bpm = _number(
        "beat_rate", "Its heartbeats a minute. Tempo never scales them", scale=60.0, unit="/min", vital=True
    )
    breaths_per_minute = _number(
        "breath_rate", "Its breaths a minute. Tempo never scales them", 60.0, unit="/min", vital=True
    )
    beat_phase = _number("beat_phase", "Runs from 0 to 1 between heartbeats, for animation")
    breath_phase = _number("breath_phase", "Runs from 0 to 1 between breaths, for animation")
    tempo = _number("tempo", "How much faster than life its slow physiology runs", unit="×")
    height = _number("size", "Its height in metres", scale=REFERENCE_HEIGHT_M, unit="m")
    weight = _number("mass_kg", "Its weight in kilograms, with all its limbs", unit="kg")
    fear = _number("fear", "Its fear, 0..1", vital=True)
    screaming = _number("screaming", "How loudly it screams, 0..1")
    internal_bleeding = _number("inner_ml_s", "What it bleeds inside and its burns leak, in ml a second", unit="ml/s")
    skin_celsius = _by_region("skin_celsius", "Its skin's temperature, by region", unit="°C")
    pain_by_region = _by_region("region_pain", "Its pain by region, 0..1, before anything masks it")
    flames = _by_region("flames", "How fiercely each region is on fire, 0..1")


READINGS: dict[str, Reading[Any]] = {name: each for name, each in vars(Readings).items() if isinstance(each, Reading)}
