"""What a game can make a character feel.

`direction` is a world vector from the character toward where the stimulus comes from.
`source` is any short text, and comes back on the events that the stimulus causes.
"""

from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from lodur.common import checks
from lodur.core.entries.reports import HOTTEST_CELSIUS
from lodur.core.model.anatomy import REGIONS
from lodur.core.perception.heat import ZERO_CELSIUS_K


@dataclass(frozen=True)
class Stimulus:
    _: KW_ONLY
    direction: tuple[float, float, float] | None = None
    source: str | None = None

    def __post_init__(self) -> None:
        if self.direction is not None:
            object.__setattr__(self, "direction", checks.vector("direction", self.direction))
        if self.source is not None:
            checks.name("source", self.source)


@dataclass(frozen=True)
class _OnRegion(Stimulus):
    region: str

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.index_of("region", self.region, REGIONS)


@dataclass(frozen=True)
class Touch(_OnRegion):
    """An unexpected touch, too light to hurt."""


@dataclass(frozen=True)
class Impact(_OnRegion):
    """A blow. It is felt; any push that goes with it is the host's to apply."""

    newton_seconds: float

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.number("newton_seconds", self.newton_seconds, low=0)


@dataclass(frozen=True)
class Heat(_OnRegion):
    """Something hot or cold. With `view` below 1 it radiates, filling that share of the skin's view."""

    celsius: float
    view: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.number("celsius", self.celsius, -ZERO_CELSIUS_K, HOTTEST_CELSIUS)
        checks.number("view", self.view, 0, 1)


@dataclass(frozen=True)
class Near(_OnRegion):
    """Something this far from a region, closing at this speed (negative if it is leaving)."""

    metres: float
    speed: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.number("metres", self.metres, low=0)
        checks.number("speed", self.speed)


@dataclass(frozen=True)
class Named(Stimulus):
    """A stimulus from `Crowd.define`, or a shipped one. Its pain needs a region to land on."""

    name: str
    _: KW_ONLY
    region: str | None = None
    intensity: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.name("A stimulus' name", self.name)
        checks.number("intensity", self.intensity, 0, 1)
        if self.region is not None:
            checks.index_of("region", self.region, REGIONS)


class Meaning(NamedTuple):
    """What a named stimulus does, each 0..1."""

    startle: float
    threat: float
    pain: float


SHIPPED_MEANINGS = {
    "gunshot": Meaning(startle=1.0, threat=0.9, pain=0.0),
    "explosion": Meaning(startle=1.0, threat=1.0, pain=0.0),
    "scream": Meaning(startle=0.5, threat=0.6, pain=0.0),
    "electric_shock": Meaning(startle=0.9, threat=0.7, pain=0.8),
    "cut": Meaning(startle=0.9, threat=0.9, pain=0.8),
    "shot": Meaning(startle=1.0, threat=1.0, pain=0.9),
}
