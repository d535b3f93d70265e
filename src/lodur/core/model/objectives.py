"""Every objective that a character can want. Its checks, its C fields and its C# factory follow from its class."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import ClassVar, NamedTuple, TypeVar

from lodur.common import checks
from lodur.core.maths.vectors import ZERO, Vector
from lodur.core.model.anatomy import HANDS, NOWHERE, REGIONS


class ObjectiveKind(NamedTuple):
    name: str
    number: int
    python_class: "type[Objective]"
    fields: tuple[str, ...]  # those that it has, of region, point and crawling
    regions: tuple[str, ...]  # that it accepts
    region_word: str  # what its region is called, in errors and in C#
    label: str  # in a menu
    wish: str  # completes "Joe wants to ...", with {part} for the region and {x} and {y} for the point


NO_OBJECTIVE = 0
OBJECTIVE_TABLE: list[ObjectiveKind] = []


@dataclass(frozen=True)
class Objective:
    """The base of all that `Character.want` takes."""

    _kind: ClassVar[ObjectiveKind | None] = None

    def __post_init__(self) -> None:
        if self._kind and self._kind.regions:
            checks.index_of(self._kind.region_word, vars(self)["region"], self._kind.regions)
        checks.flag("crawling", vars(self).get("crawling", False))
        if "point" in vars(self):
            object.__setattr__(self, "point", checks.vector("point", vars(self)["point"]))


_Class = TypeVar("_Class", bound=type[Objective])


def _declare(
    name: str, label: str, wish: str, regions: tuple[str, ...] = (), region_word: str = "region"
) -> Callable[[_Class], _Class]:
    def declare(cls: _Class) -> _Class:
        names = tuple(each.name for each in fields(cls))
        cls._kind = ObjectiveKind(name, len(OBJECTIVE_TABLE) + 1, cls, names, regions, region_word, label, wish)
        OBJECTIVE_TABLE.append(cls._kind)
        return cls

    return declare


def _number_of(cls: type[Objective]) -> int:
    return next(each.number for each in OBJECTIVE_TABLE if each.python_class is cls)


@_declare("hold", "Hold a part still", "hold {part} still", REGIONS)
@dataclass(frozen=True)
class Hold(Objective):
    """Keep a region where it is now, whatever it feels."""

    region: str


@_declare("reach", "Reach for it", "reach out with {part}", HANDS, "hand")
@dataclass(frozen=True)
class Reach(Objective):
    """Put the middle of a hand at a point in the world, and keep it there."""

    region: str
    point: Vector


@_declare("go_to", "Go there", "get to ({x:.1f}, {y:.1f})")
@dataclass(frozen=True)
class GoTo(Objective):
    """Get to a point on the ground: on its feet if it can, unless told to crawl."""

    point: Vector
    crawling: bool = False


WANT_HOLD = _number_of(Hold)
WANT_REACH = _number_of(Reach)
WANT_GO_TO = _number_of(GoTo)


def encode(objective: Objective | None) -> tuple[int, int, float, float, float, int]:
    """The kind, region, point and crawling flag that a record holds."""
    if objective is None:
        return NO_OBJECTIVE, NOWHERE, *ZERO, 0
    if not isinstance(objective, Objective) or objective._kind is None:
        choices = ", ".join(each.python_class.__name__ for each in OBJECTIVE_TABLE)
        raise ValueError(f"Unknown objective {objective!r}. Choose from: {choices}, None.")
    kind, given = objective._kind, vars(objective)
    region = REGIONS.index(given["region"]) if kind.regions else NOWHERE
    x, y, z = given.get("point", ZERO)
    return kind.number, region, x, y, z, int(given.get("crawling", False))


def decode(number: int, region: int, point: Vector, crawling: bool) -> Objective | None:
    if number == NO_OBJECTIVE:
        return None
    kind, stored = OBJECTIVE_TABLE[number - 1], {"region": REGIONS[region], "point": point, "crawling": crawling}
    return kind.python_class(**{name: stored[name] for name in kind.fields})


def region_masks() -> list[int]:
    """By an objective's number, a bit for each region that it accepts. It is 0 for one that has no region."""
    return [0, *(sum(1 << REGIONS.index(region) for region in each.regions) for each in OBJECTIVE_TABLE)]
