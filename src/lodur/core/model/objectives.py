"""Every objective that a character can want. Its checks, its C fields and its C# factory follow from its class."""

from collections.abc import Callable, Sized
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, TypeVar

from lodur.common import checks
from lodur.core.maths.vectors import ZERO, Vector
from lodur.core.model.anatomy import HANDS, NOWHERE, REGIONS


class ObjectiveKind(NamedTuple):
    name: str
    number: int
    python_class: "type[Objective]"
    fields: tuple[str, ...]  # those that it has, of those in `Encoded`
    regions: tuple[str, ...]  # that it accepts
    region_word: str  # what its region is called, in errors and in C#
    label: str  # in a menu
    wish: str  # completes "Joe wants to ...", with {part} for the region, {x} and {y} for the point, and {name}
    is_steering: bool  # given anew in any frame, so it is no goal for a menu or a saved level

    @property
    def name_field(self) -> str | None:
        """The field that names a thing or a character, if it has one."""
        return next((each for each in ("thing", "who") if each in self.fields), None)


class Encoded(NamedTuple):
    """An objective as a record holds it."""

    kind: int = 0
    region: int = NOWHERE
    x: float = 0.0  # with y and z, a point or a velocity
    y: float = 0.0
    z: float = 0.0
    crawling: int = 0
    speed: float = 0.0  # 0 if the pull sets it
    has_facing: int = 0
    facing: float = 0.0
    crouch: float = 0.0
    source: int = 0  # the number of the name


NUMBER_RANGES = {"speed": (0.01, 100.0), "facing": (-checks.LARGEST, checks.LARGEST), "crouch": (0.0, 1.0)}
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
        for name in vars(self).keys() & {"point", "to"}:
            object.__setattr__(self, name, checks.vector(name, vars(self)[name]))
        for name in vars(self).keys() & {"thing", "who"}:
            given = vars(self)[name]
            object.__setattr__(self, name, checks.name(name, getattr(given, "name", given) if name == "who" else given))
        if "velocity" in vars(self):
            object.__setattr__(self, "velocity", _level_velocity(vars(self)["velocity"]))
        for name, (low, high) in NUMBER_RANGES.items():
            if vars(self).get(name) is not None or (name == "crouch" and name in vars(self)):
                checks.number(name, vars(self)[name], low, high)


def _level_velocity(value: Any) -> tuple[float, float]:
    if not (isinstance(value, Sized) and len(value) in (2, 3)):
        raise ValueError(f"velocity must be two numbers (x, y), not {value!r}.")
    x, y, *_ = (checks.number("velocity", each) for each in value)  # type: ignore[attr-defined]
    return x, y


_Class = TypeVar("_Class", bound=type[Objective])


def _declare(
    name: str,
    label: str,
    wish: str,
    regions: tuple[str, ...] = (),
    region_word: str = "region",
    is_steering: bool = False,
) -> Callable[[_Class], _Class]:
    def declare(cls: _Class) -> _Class:
        names = tuple(each.name for each in fields(cls))
        cls._kind = ObjectiveKind(
            name, len(OBJECTIVE_TABLE) + 1, cls, names, regions, region_word, label, wish, is_steering
        )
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
    """Get to a point on the ground: on its feet if it can, unless told to crawl.

    With no `speed` in m/s, the pull sets it.
    """

    point: Vector
    crawling: bool = False
    speed: float | None = None


@_declare("move", "Move", "move as it is steered", is_steering=True)
@dataclass(frozen=True)
class Move(Objective):
    """Move at a velocity over the ground, as from a stick. Give it anew in any frame. It avoids nothing.

    `facing` is in radians, and without it the character faces the way that it goes. `crouch` is 0..1.
    """

    velocity: tuple[float, float]
    facing: float | None = None
    crouch: float = 0.0


@_declare("take", "Take it", "take {name} in {part}", HANDS, "hand")
@dataclass(frozen=True)
class Take(Objective):
    """Go to the host's thing of this name, stoop, and grip it. The other hand helps with a heavy one."""

    region: str
    thing: str


@_declare("drag", "Drag someone", "drag {name} to ({x:.1f}, {y:.1f})")
@dataclass(frozen=True)
class Drag(Objective):
    """Go to a fallen character, take hold of it, and haul it backward to a point on the ground."""

    who: str
    to: Vector


WANT_HOLD = _number_of(Hold)
WANT_REACH = _number_of(Reach)
WANT_GO_TO = _number_of(GoTo)
WANT_MOVE = _number_of(Move)
WANT_TAKE = _number_of(Take)
WANT_DRAG = _number_of(Drag)


def encode(objective: Objective | None, number_of: Callable[[Objective], int]) -> Encoded:
    """`number_of` gives the source of an objective that names something."""
    if objective is None:
        return Encoded()
    if not isinstance(objective, Objective) or objective._kind is None:
        choices = ", ".join(each.python_class.__name__ for each in OBJECTIVE_TABLE)
        raise ValueError(f"Unknown objective {objective!r}. Choose from: {choices}, None.")
    kind, given = objective._kind, vars(objective)
    region = REGIONS.index(given["region"]) if kind.regions else NOWHERE
    x, y, z = (*given["velocity"], 0.0) if "velocity" in given else given.get("point", given.get("to", ZERO))
    facing = given.get("facing")
    numbers = float(given.get("speed") or 0), int(facing is not None), float(facing or 0), float(given.get("crouch", 0))
    source = number_of(objective) if kind.name_field else 0
    return Encoded(kind.number, region, x, y, z, int(given.get("crawling", False)), *numbers, source)


def decode(encoded: Encoded, name: str | None) -> Objective | None:
    if encoded.kind == NO_OBJECTIVE:
        return None
    stored = {
        "region": REGIONS[encoded.region],
        **dict.fromkeys(("point", "to"), (encoded.x, encoded.y, encoded.z)),
        **dict.fromkeys(("thing", "who"), name),
        "velocity": (encoded.x, encoded.y),
        "crawling": bool(encoded.crawling),
        "speed": encoded.speed or None,
        "facing": encoded.facing if encoded.has_facing else None,
        "crouch": encoded.crouch,
    }
    kind = OBJECTIVE_TABLE[encoded.kind - 1]
    return kind.python_class(**{name: stored[name] for name in kind.fields})


def region_masks() -> list[int]:
    """By an objective's number, a bit for each region that it accepts. It is 0 for one that has no region."""
    return [0, *(sum(1 << REGIONS.index(region) for region in each.regions) for each in OBJECTIVE_TABLE)]
