"""The sandbox's state outside the stage, as plain data that can be copied for a snapshot."""

from copy import copy
from dataclasses import dataclass, field, fields, replace
from typing import Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

import lodur
from lodur.content.behaviours import Behaviour
from lodur.content.documents import AvatarDocument, ObjectDocument, PuppetDocument

Vector: TypeAlias = tuple[float, float, float]
Floats: TypeAlias = NDArray[np.float64]
B = TypeVar("B", bound=Behaviour)


def vector(values: Floats) -> Vector:
    x, y, z = values.tolist()
    return x, y, z


class Track(NamedTuple):
    """The upright line along which a lift travels."""

    lower_stop: Vector
    facing: float  # radians from +x


@dataclass(slots=True)
class SandboxObject:
    """One object in the world."""

    name: str
    kind: ObjectDocument
    prop: int  # its index in the prop pool
    on: bool
    fire: float = 0.0  # 0 none .. 1 ablaze
    kindling_s: float = 0.0  # time spent in another object's flames
    burnt: float = 0.0  # the share that has burnt away
    wet_until: float = -1.0
    celsius: tuple[float | None, float | None] = (None, None)  # of its active parts and its flames, as last set
    due: dict[type, float] = field(default_factory=dict)  # when each timed behaviour next acts
    lured: dict[str, tuple[lodur.GoTo | lodur.Reach, float]] = field(default_factory=dict)  # objective, time last held
    launcher: str | None = None  # the name of the launcher that threw this object
    track: Track | None = None  # a lift's, once it has come to rest
    trip: float = 0.0  # how far a lift is through its round trip, 0..1

    def does(self, behaviour: type[B]) -> B | None:
        for each in self.kind.behaviours:
            if isinstance(each, behaviour):
                return each
        return None


class PuppetInfo(NamedTuple):
    """The sort, species, build and avatar that a puppet was spawned with."""

    sort: PuppetDocument
    species: lodur.Species
    height: float
    girth: float
    avatar: AvatarDocument | None = None


class Attachment(NamedTuple):
    """The point where a link or a mouse joint is attached to a body."""

    body: int  # 0 is the world
    point: Vector  # in that body's frame


class ActiveLink(NamedTuple):
    """A pin or a rope."""

    kind: Literal["pin", "rope"]
    slot: int
    start: Attachment
    end: Attachment
    length: float


class Push(NamedTuple):
    body: int
    wrench: Floats  # force and torque
    seconds: float  # still to act


@dataclass(slots=True)
class State:
    objects: dict[str, SandboxObject] = field(default_factory=dict)
    puppet_info: dict[str, PuppetInfo] = field(default_factory=dict)
    limbs: dict[int, PuppetInfo] = field(default_factory=dict)  # each loose limb's owner, by the limb's top body
    links: dict[str, ActiveLink] = field(default_factory=dict)
    pushes: list[Push] = field(default_factory=list)
    wet_until: dict[str, float] = field(default_factory=dict)  # by puppet
    # By puppet: the journey or errand that it has completed or given up, which it keeps as its objective
    finished: dict[str, lodur.Objective] = field(default_factory=dict)
    tending: dict[str, tuple[lodur.Objective, str]] = field(default_factory=dict)  # by medic, with its patient
    aiming: set[tuple[str, str]] = field(default_factory=set)  # each puppet and hand that a gun has told to aim
    steered: set[str] = field(default_factory=set)  # the puppets that had their objective from a stick last frame
    next_slow_step: float = 0.0  # when the objects' slower behaviours next run

    def copy(self) -> "State":
        objects = {
            name: replace(each, due=dict(each.due), lured=dict(each.lured)) for name, each in self.objects.items()
        }
        rest = {each.name: copy(getattr(self, each.name)) for each in fields(self)}
        rest["objects"] = objects
        return State(**rest)
