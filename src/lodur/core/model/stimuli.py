"""Every kind of stimulus that a game can give. Its checks, its C fields and its C# factory follow from its class."""

from collections.abc import Callable
from dataclasses import KW_ONLY, MISSING, dataclass, fields
from typing import Annotated, ClassVar, NamedTuple, TypeVar, get_args, get_origin

import numpy as np

from lodur.common import checks
from lodur.common.checks import LARGEST
from lodur.core.model.anatomy import REGIONS

ZERO_CELSIUS_K = 273.15
HOTTEST_CELSIUS = 10_000.0
MOST_QUANTITIES = 3


class Typical(NamedTuple):
    """The range and the starting value that an inspector offers for a quantity."""

    label: str
    low: float
    high: float
    value: float


class Quantity(NamedTuple):
    """One number of a stimulus."""

    low: float
    high: float
    meaning: str
    typical: Typical | None = None
    default: float | None = None


class StimulusKind(NamedTuple):
    name: str
    number: int
    python_class: "type[Stimulus]"
    quantities: dict[str, Quantity]
    needs_region: bool
    lasts: bool  # until it is cancelled, if it is given no time; the others last for an instant


STIMULUS_TABLE: list[StimulusKind] = []


@dataclass(frozen=True)
class Stimulus:
    """The base of all that `Character.feel` takes.

    `direction` is a world vector from the character toward where the stimulus comes from.
    `source` is any short text, and comes back on the events that the stimulus causes.
    """

    _kind: ClassVar[StimulusKind | None] = None
    _: KW_ONLY
    direction: tuple[float, float, float] | None = None
    source: str | None = None

    def __post_init__(self) -> None:
        if self.direction is not None:
            object.__setattr__(self, "direction", checks.vector("direction", self.direction))
        if self.source is not None:
            checks.name("source", self.source)
        if self._kind is None:
            return
        region = getattr(self, "region", None)
        if region is not None or self._kind.needs_region:
            checks.index_of("region", region, REGIONS)
        for name, quantity in self._kind.quantities.items():
            checks.number(name, getattr(self, name), quantity.low, quantity.high)


_Class = TypeVar("_Class", bound=type[Stimulus])


def _declare(lasts: bool = False) -> Callable[[_Class], _Class]:
    def declare(cls: _Class) -> _Class:
        quantities = {
            each.name: get_args(each.type)[1]._replace(default=None if each.default is MISSING else each.default)
            for each in fields(cls)
            if get_origin(each.type) is Annotated
        }
        assert len(quantities) <= MOST_QUANTITIES
        needs_region = any(each.name == "region" and each.default is MISSING for each in fields(cls))
        cls._kind = StimulusKind(cls.__name__.lower(), len(STIMULUS_TABLE), cls, quantities, needs_region, lasts)
        STIMULUS_TABLE.append(cls._kind)
        return cls

    return declare


def kind_of(stimulus: object) -> StimulusKind:
    if not isinstance(stimulus, Stimulus) or stimulus._kind is None:
        choices = ", ".join(each.python_class.__name__ for each in STIMULUS_TABLE)
        raise ValueError(f"Unknown stimulus {stimulus!r}. Choose from: {choices}.")
    return stimulus._kind


def _number_of(cls: type[Stimulus]) -> int:
    return next(each.number for each in STIMULUS_TABLE if each.python_class is cls)


@_declare()
@dataclass(frozen=True)
class Touch(Stimulus):
    """An unexpected touch, too light to hurt."""

    region: str


@_declare()
@dataclass(frozen=True)
class Impact(Stimulus):
    """A blow. It is felt; any push that goes with it is the host's to apply."""

    region: str
    newton_seconds: Annotated[float, Quantity(0, LARGEST, "How hard", Typical("Impulse, N s", 0, 100, 20))]


@_declare(lasts=True)
@dataclass(frozen=True)
class Heat(Stimulus):
    """Something hot or cold. With `view` below 1 it radiates, filling that share of the skin's view."""

    region: str
    celsius: Annotated[float, Quantity(-ZERO_CELSIUS_K, HOTTEST_CELSIUS, "How hot", Typical("Heat, °C", -40, 600, 120))]
    view: Annotated[float, Quantity(0, 1, "1 for contact, or the share of the skin's view that it fills")] = 1.0


@_declare()
@dataclass(frozen=True)
class Near(Stimulus):
    """Something this far from a region, closing at this speed (negative if it is leaving)."""

    region: str
    metres: Annotated[float, Quantity(0, LARGEST, "How far")]
    speed: Annotated[
        float, Quantity(-LARGEST, LARGEST, "How fast it closes, in m/s", Typical("Speed, m/s", 0, 30, 10))
    ] = 0.0


@_declare()
@dataclass(frozen=True)
class Named(Stimulus):
    """A stimulus that the crowd has defined, or a shipped one such as a gunshot. Its pain needs a region."""

    name: str
    _: KW_ONLY
    region: str | None = None
    intensity: Annotated[float, Quantity(0, 1, "The share of its full effect")] = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.name("A stimulus' name", self.name)


@_declare(lasts=True)
@dataclass(frozen=True)
class Food(Stimulus):
    """Food that the character could get to. If it then chooses `eat`, the game takes it there and feeds it."""


@_declare(lasts=True)
@dataclass(frozen=True)
class Seat(Stimulus):
    """A place where the character could rest. If it then chooses `sit`, the game seats it."""


TOUCH_STIMULUS = _number_of(Touch)
IMPACT_STIMULUS = _number_of(Impact)
HEAT_STIMULUS = _number_of(Heat)
NEAR_STIMULUS = _number_of(Near)
NAMED_STIMULUS = _number_of(Named)
FOOD_STIMULUS = _number_of(Food)
SEAT_STIMULUS = _number_of(Seat)
STIMULUS_LASTS = np.array([each.lasts for each in STIMULUS_TABLE])
STIMULUS_NEEDS_REGION = np.array([each.needs_region for each in STIMULUS_TABLE])


class Meaning(NamedTuple):
    """What a named stimulus does, each 0..1."""

    startle: float
    threat: float
    pain: float


class NamedStimulus(NamedTuple):
    name: str
    meaning: Meaning
    felt: str | None = None  # completes "Joe ..." for its `felt` event
    words: str | None = None  # the stimulus as a noun
    wounded: str | None = None  # completes "Joe ..." for a `wounded` event that it causes


NAMED_TABLE = (
    NamedStimulus("gunshot", Meaning(startle=1.0, threat=0.9, pain=0.0), "hears a gunshot", "a gunshot"),
    NamedStimulus("explosion", Meaning(startle=1.0, threat=1.0, pain=0.0), "hears an explosion", "an explosion"),
    NamedStimulus("scream", Meaning(startle=0.5, threat=0.6, pain=0.0), "hears a scream", "a scream"),
    NamedStimulus(
        "electric_shock", Meaning(startle=0.9, threat=0.7, pain=0.8), "gets an electric shock", "an electric shock"
    ),
    NamedStimulus(
        "cut", Meaning(startle=0.9, threat=0.9, pain=0.8), "feels a cut on {part}", "a cut", "is cut on {part}"
    ),
    NamedStimulus(
        "shot", Meaning(startle=1.0, threat=1.0, pain=0.9), "feels a shot in {part}", "a shot", "is shot in {part}"
    ),
)
SHIPPED_MEANINGS = {each.name: each.meaning for each in NAMED_TABLE}
