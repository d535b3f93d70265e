"""The commands and messages that every world has: a clock that can be scrubbed, an event log and notices."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct


class Wire(Struct, tag=True, forbid_unknown_fields=True):
    """A command or a message. Its `type` is its class's name."""


class Pause(Wire):
    """Pause or resume. Resuming after a scrub drops the history after that time."""

    paused: bool


class Step(Wire):
    """Pause, and advance one frame."""


class SetSpeed(Wire):
    """Set the simulated seconds a second. A world refuses what it cannot do: the sandbox takes 0.05 to 2."""

    speed: Annotated[float, Meta(gt=0, le=1000)]


class Scrub(Wire):
    """Pause at the snapshot nearest to this time, between the clock's `earliest` and `latest`."""

    time: Annotated[float, Meta(ge=0, le=1e12)]


class Clock(Wire):
    """A view of the world's time, and of the span that can be scrubbed."""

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


class LogEntry(Struct):
    """One entry of a world's event log."""

    time: float
    who: str  # a character, or an object
    kind: str  # one of lodur.EVENT_KINDS, or "world" for what an object did
    region: str | None
    cause: str | None
    source: str | None
    caption: str  # in plain words
    notable: bool  # worth showing to an audience
    # If it repeats the last entry with this who, kind and cause: one caption for their whole burst so far.
    burst_caption: str | None = None


Happening = LogEntry  # its name in the first release, where `voice.Situation` holds it


class Timeline(Wire):
    """News: log entries, oldest first. `replaces` drops all earlier ones, after a load or a rewrite of the history."""

    happenings: list[LogEntry]
    replaces: bool = False


SharedCommand: TypeAlias = Pause | Step | SetSpeed | Scrub
SharedMessage: TypeAlias = Clock | Pace | Compiling | Notice | Timeline
