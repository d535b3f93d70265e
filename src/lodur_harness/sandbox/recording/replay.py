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
from lodur_harness.sandbox.recording.inputs import Commanded, Deed, Defined
from lodur_harness.sandbox.recording.recorder import checksum
from lodur_harness.sandbox.world import Sandbox
from lodur_harness.server.protocol.shared import Notice, SetSpeed

MOST_TROUBLES = 20


@dataclass(frozen=True)
class Point:
    frame: int
    time: float  # on the sandbox's clock, which a scrub or an undo turns back
    what: str


@dataclass
class Outcome:
    difference: Point | None = None  # the first
    troubles: list[Point] = field(default_factory=list)  # blow-ups, and the tracebacks of bugs


def replay(recording: Recording, outcome: Outcome, to_the_end: bool = False) -> Iterator[Sandbox]:
    """Fills in `outcome`, and yields the world at the start and after each frame. The user's content is not touched."""
    start = recording.start
    with TemporaryDirectory() as folder:
        store = ContentStore(folder)
        _define(store, start.content)
        world = Sandbox(store, start.opening, Room(start.puppets, start.objects, start.links))
        world.join(0)
        world.handle(0, SetSpeed(start.speed))
        for index, (frame, deed) in enumerate(_steps(recording)):
            troubles = []
            if isinstance(deed, Defined):
                _define(store, deed)
            elif index:
                troubles = _troubles_of(world, world.step if deed is None else partial(world.redo, deed))
            time = world.play.crowd.time
            outcome.troubles += [Point(frame, time, each) for each in troubles][: MOST_TROUBLES - len(outcome.troubles)]
            recorded = recording.checksums[index * CHECKSUM.size : (index + 1) * CHECKSUM.size]
            if outcome.difference is None and checksum(world.play) != recorded:
                outcome.difference = Point(frame, time, _in_words(deed) if index else "the start")
                if not to_the_end:
                    return
            if deed is None:
                yield world


def _steps(recording: Recording) -> Iterator[tuple[int, Deed | None]]:
    """None is the start, and then each frame."""
    done = 0
    yield 0, None
    for frame, deed in [*recording.deeds, (recording.frames, None)]:
        yield from ((each, None) for each in range(done + 1, frame + 1))
        done = frame
        if deed is not None:
            yield frame, deed


def _troubles_of(world: Sandbox, act: Callable[[], None]) -> list[str]:
    """The server plays on after a bug, so a replay does as well."""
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


def _in_words(deed: Deed | None) -> str:
    if deed is None:
        return "the frame itself"
    return f"the command {type(deed.command).__name__}" if isinstance(deed, Commanded) else f"{type(deed).__name__}"
