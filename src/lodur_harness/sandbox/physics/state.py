"""All that the sandbox knows beyond the stage, as plain data that can be copied for a rewind."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

import lodur
from lodur.content.behaviours import Behaviour
from lodur.content.documents import ObjectDocument, PuppetDocument

Vector: TypeAlias = tuple[float, float, float]
Floats: TypeAlias = NDArray[np.float64]
B = TypeVar("B", bound=Behaviour)


def vector(values: Floats) -> Vector:
    x, y, z = values.tolist()
    return x, y, z


@dataclass(slots=True)
class Thing:
    """One object in the world."""

    name: str
    kind: ObjectDocument
    prop: int  # which of the reserved bodies it wears
    on: bool
    fire: float = 0.0  # 0 none .. 1 ablaze
    kindling_s: float = 0.0  # spent in another's flames
    burnt: float = 0.0  # the share of it that is gone
    wet_until: float = -1.0
    celsius: tuple[float | None, float | None] = (None, None)  # of its active parts and its flames, as last set
    due: dict[type, float] = field(default_factory=dict)  # when each timed behaviour next acts
    lured: dict[str, tuple[lodur.GoTo | lodur.Reach, float]] = field(default_factory=dict)  # and when last seen at it
    launcher: str | None = None  # that threw it

    def does(self, behaviour: type[B]) -> B | None:
        for each in self.kind.behaviours:
            if isinstance(each, behaviour):
                return each
        return None


class Role(NamedTuple):
    """What a puppet was made as."""

    sort: PuppetDocument
    species: lodur.Species
    height: float
    girth: float


class End(NamedTuple):
    body: int  # 0 is the world
    point: Vector  # in that body's frame


class Tie(NamedTuple):
    """A pin or a rope."""

    kind: Literal["pin", "rope"]
    slot: int
    start: End
    end: End
    length: float


class Push(NamedTuple):
    body: int
    wrench: Floats  # force and torque
    seconds: float  # left


@dataclass(slots=True)
class State:
    things: dict[str, Thing] = field(default_factory=dict)
    roles: dict[str, Role] = field(default_factory=dict)
    limbs: dict[int, Role] = field(default_factory=dict)  # whose each loose limb was, by its top body
    ties: dict[str, Tie] = field(default_factory=dict)
    pushes: list[Push] = field(default_factory=list)
    wet_until: dict[str, float] = field(default_factory=dict)  # by puppet
    next_round: float = 0.0  # of the objects' slower behaviours

    def copy(self) -> "State":
        things = {name: replace(each, due=dict(each.due), lured=dict(each.lured)) for name, each in self.things.items()}
        rest = {name: copy(getattr(self, name)) for name in ("roles", "limbs", "ties", "pushes", "wet_until")}
        return replace(self, things=things, **rest)
