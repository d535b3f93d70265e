"""Plays a recording again, with no page, and compares the world with it at every step."""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from tempfile import TemporaryDirectory

import msgspec

from lodur.content import ContentStore
from lodur_harness.sandbox.physics.model import Room
from lodur_harness.sandbox.recording.file import CHECKSUM, Recording
from lodur_harness.sandbox.recording.inputs import Commanded, Defined, Input
from lodur_harness.sandbox.recording.recorder import checksum
from lodur_harness.sandbox.world import Sandbox
from lodur_harness.server.protocol.shared import Notice, SetSpeed

MAX_ERRORS = 20


@dataclass(frozen=True)
class Point:
    frame: int
    time: float  # on the sandbox's clock, which a scrub or an undo turns back
    what: str


@dataclass
class Outcome:
    difference: Point | None = None  # the first frame that differs from the recording
    errors: list[Point] = field(default_factory=list)  # blow-ups, and the tracebacks of bugs


def replay(recording: Recording, outcome: Outcome, to_the_end: bool = False) -> Iterator[Sandbox]:
    """Fills in `outcome`, and yields the world at the start and after each frame. The user's content is not touched."""
    start = recording.start
    with TemporaryDirectory() as folder:
        store = ContentStore(folder)
        _define(store, start.content)
        world = Sandbox(store, start.opening, Room(start.puppets, start.objects, start.links))
        world.join(0)
        world.handle(0, SetSpeed(start.speed))
        for index, (frame, recorded_input) in enumerate(_steps(recording)):
            errors = []
            if isinstance(recorded_input, Defined):
                _define(store, recorded_input)
            elif index:
                errors = _errors_of(
                    world, world.step if recorded_input is None else partial(world.redo, recorded_input)
                )
            time = world.simulation.crowd.time
            outcome.errors += [Point(frame, time, each) for each in errors][: MAX_ERRORS - len(outcome.errors)]
            recorded = recording.checksums[index * CHECKSUM.size : (index + 1) * CHECKSUM.size]
            if outcome.difference is None and checksum(world.simulation) != recorded:
                outcome.difference = Point(frame, time, _in_words(recorded_input) if index else "the start")
                if not to_the_end:
                    return
            if recorded_input is None:
                yield world


def _steps(recording: Recording) -> Iterator[tuple[int, Input | None]]:
    """Yields each step with its frame number: an input, or None for the start and for each frame."""
    done = 0
    yield 0, None
    for frame, recorded_input in [*recording.inputs, (recording.frames, None)]:
        yield from ((each, None) for each in range(done + 1, frame + 1))
        done = frame
        if recorded_input is not None:
            yield frame, recorded_input


def _errors_of(world: Sandbox, act: Callable[[], None]) -> list[str]:
    """Runs a step, and returns its errors and any traceback. The server plays on after a bug, so a replay does."""
    try:
        act()
        notices = [post.message for post in world.news() if isinstance(post.message, Notice)]
    except Exception:
        return [traceback.format_exc().rstrip()]
    return [each.text for each in notices if each.level == "error"]


def _define(store: ContentStore, content: Defined) -> None:
    try:
        store.put(*(each.document() for each in content.documents))
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(f"The recording's content cannot be used: {error!s:.300}") from None


def _in_words(recorded_input: Input | None) -> str:
    if recorded_input is None:
        return "the frame itself"
    return (
        f"the command {type(recorded_input.command).__name__}"
        if isinstance(recorded_input, Commanded)
        else f"{type(recorded_input).__name__}"
    )
