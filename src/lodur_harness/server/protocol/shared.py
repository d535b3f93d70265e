"""What every world has: a clock that can be wound back, a timeline and notices."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct


class Wire(Struct, tag=True, forbid_unknown_fields=True):
    """A command or a message. Its `type` is its class's name."""


class Pause(Wire):
    """Playing on after a scrub forgets what had happened later."""

    paused: bool


class Step(Wire):
    """Pause, and advance one frame."""


class SetSpeed(Wire):
    """Simulated seconds a second. A world refuses what it cannot do: the sandbox takes 0.05 to 2."""

    speed: Annotated[float, Meta(gt=0, le=1000)]


class Scrub(Wire):
    """Pause at the kept moment nearest to this, between the clock's `earliest` and `latest`."""

    time: Annotated[float, Meta(ge=0, le=1e12)]


class Clock(Wire):
    """A view."""

    time: float
    earliest: float
    latest: float  # beyond `time` only while scrubbed back
    paused: bool
    speed: float


class Pace(Wire):
    """From the server's loop: the share of real time that the machine manages. 1 is keeping up."""

    share: float


class Compiling(Wire):
    """Before the greeting, on a first start: the share of the kernels that is done."""

    share: float


class Notice(Wire):
    level: Literal["info", "warning", "error"]
    text: str


class Happening(Struct):
    time: float
    who: str  # a character, or an object
    kind: str  # one of lodur.EVENT_KINDS, or "world" for what an object did
    region: str | None
    cause: str | None
    source: str | None
    caption: str  # in plain words
    notable: bool  # worth showing to an audience


class Timeline(Wire):
    """News, oldest first. With `replaces`, forget all earlier ones: a level was loaded or the past rewritten."""

    happenings: list[Happening]
    replaces: bool = False


SharedCommand: TypeAlias = Pause | Step | SetSpeed | Scrub
SharedMessage: TypeAlias = Clock | Pace | Compiling | Notice | Timeline
