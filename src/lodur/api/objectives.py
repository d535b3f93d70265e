"""What a character can want."""

from dataclasses import dataclass
from typing import TypeAlias

from lodur.common import checks
from lodur.core.maths.vectors import ZERO, Vector
from lodur.core.model.anatomy import HANDS, NOWHERE, REGIONS
from lodur.core.model.vocabulary import NO_OBJECTIVE, WANT_GO_TO, WANT_HOLD, WANT_REACH


@dataclass(frozen=True)
class Hold:
    """Keep a region where it is now, whatever it feels."""

    region: str

    def __post_init__(self) -> None:
        checks.index_of("region", self.region, REGIONS)


@dataclass(frozen=True)
class Reach:
    """Put the middle of a hand at a point in the world, and keep it there."""

    region: str
    point: Vector

    def __post_init__(self) -> None:
        checks.index_of("hand", self.region, HANDS)
        object.__setattr__(self, "point", checks.vector("point", self.point))


@dataclass(frozen=True)
class GoTo:
    """Get to a point on the ground: on its feet if it can, unless told to crawl."""

    point: Vector
    crawling: bool = False

    def __post_init__(self) -> None:
        if self.crawling not in (True, False):
            raise ValueError(f"crawling must be True or False, not {self.crawling!r}.")
        object.__setattr__(self, "point", checks.vector("point", self.point))


Objective: TypeAlias = Hold | Reach | GoTo


def encode(objective: Objective | None) -> tuple[int, int, Vector]:
    """The kind, region and point that a record holds."""
    match objective:
        case None:
            return NO_OBJECTIVE, NOWHERE, ZERO
        case Hold(region):
            return WANT_HOLD, REGIONS.index(region), ZERO
        case Reach(region, point):
            return WANT_REACH, REGIONS.index(region), point
        case GoTo(point):
            return WANT_GO_TO, NOWHERE, point
    raise ValueError(f"Unknown objective {objective!r}. Choose from: Hold, Reach, GoTo, None.")


def decode(kind: int, region: int, point: Vector, crawling: bool) -> Objective | None:
    if kind == WANT_HOLD:
        return Hold(REGIONS[region])
    if kind == WANT_REACH:
        return Reach(REGIONS[region], point)
    return GoTo(point, crawling) if kind == WANT_GO_TO else None
