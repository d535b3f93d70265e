"""Shows a program's being on the page. The page plays a recording, so watching never slows or changes the life."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace

from lodur.content import ContentStore
from lodur_harness.being.simulation import loop
from lodur_harness.being.simulation.life import Life, Snapshot, Status
from lodur_harness.being.world import PixelWorld
from lodur_harness.headless.scene import Scene, write_files
from lodur_harness.server.app import PAGE, application
from lodur_harness.server.listener import Listener
from lodur_harness.server.protocol import Command, Message, World
from lodur_harness.server.protocol.being import ExportHistory, Habitat, WatchHistory
from lodur_harness.server.protocol.inspector import Watch
from lodur_harness.server.protocol.shared import LogEntry, Notice, Pause, Scrub, SetSpeed, Step

ONLY_LOOKING = (Pause, Step, SetSpeed, Scrub, Watch, WatchHistory, ExportHistory)
RULES = "A program is living this life. You can pause it, scrub it and inspect it, but not change it."


class Segment(NamedTuple):
    """One call of `advance`. It starts from a snapshot, so it shows whatever the program did to the character."""

    start: int  # ticks
    end: int
    core: bytes  # compressed
    status: Status
    log_entries: list[LogEntry]  # since the segment before


class Recording:
    """The program's thread appends, and the server's reads."""

    def __init__(self, life: Life) -> None:
        self.seed = life.seed
        self._segments: list[Segment] = []
        self.add(life, 0)

    def add(self, life: Life, ticks: int) -> None:
        core, status = life.save()
        segment = Segment(status.tick, status.tick + ticks, zlib.compress(core, 1), status, list(life.log_entries))
        self._segments.append(segment)

    @property
    def first(self) -> Segment:
        return self._segments[0]

    def at(self, tick: int) -> Segment:
        """The last segment that starts at or before this tick."""
        return self._segments[bisect_right(self._segments, tick, key=attrgetter("start")) - 1]


class ReplayWorld(PixelWorld):
    """Plays a recording from when the first tab opens, and waits whenever it has caught up with the program."""

    def __init__(self, scratch: Path, scene: Scene, recording: Recording) -> None:
        write_files(scene.files, scratch)
        super().__init__(scratch)
        self._recording = recording
        self._has_been_seen = False
        self.playback.life.seed = recording.seed
        self.playback.history.snapshots.clear()
        self._begin(recording.first)
        self.playback.history.add_snapshot(self.playback.life.time, self.playback.life.save())

    def join(self, tab: int) -> list[Message]:
        self._has_been_seen = True
        return [replace(each, is_replay=True) if isinstance(each, Habitat) else each for each in super().join(tab)]

    def _apply(self, tab: int, command: Command) -> None:
        if not isinstance(command, ONLY_LOOKING):
            raise ValueError(RULES)
        super()._apply(tab, command)

    def _advance(self, ticks: int) -> None:
        playback = self.playback
        life = playback.life
        if not (ticks and self._has_been_seen):
            return
        if not playback.is_on_saved_life:  # after a scrub the same life plays again, which is no what-if
            playback.keep_what_if()
            playback.outbox[:] = [each for each in playback.outbox if not isinstance(each, Notice)]
        while ticks and not loop.is_over(life):
            segment = self._recording.at(life.status.tick)
            if segment.start == life.status.tick < segment.end:
                self._begin(segment)
            # A program stops at the death, and the fall to the ground is still to be seen.
            span = min(ticks, segment.end - life.status.tick) if life.character.alive else ticks
            if span <= 0:
                return
            playback.advance(span)
            ticks -= span

    def _begin(self, segment: Segment) -> None:
        life = self.playback.life
        life.restore(Snapshot(zlib.decompress(segment.core), segment.status))
        life.log_entries += segment.log_entries


@contextmanager
def served(scene: Scene, recording: Recording, port: int) -> Iterator[str]:
    """Serves the page on loopback from another thread, and yields its address."""
    if not (PAGE / "index.html").is_file():
        raise ValueError("The page has not been built. In the checkout, run: pip install -e .")
    with ExitStack() as resources:
        listener = resources.enter_context(Listener("127.0.0.1", port))
        scratch = Path(resources.enter_context(TemporaryDirectory(prefix="lodur-")))
        world = resources.enter_context(closing(ReplayWorld(scratch, scene, recording)))
        app = application(world, name="being", others={"sandbox": _open_sandbox})
        serving = resources.enter_context(ThreadPoolExecutor(1, "page")).submit(listener.serve, app)
        try:
            yield listener.url
        finally:
            listener.stop()
            serving.result()


def _open_sandbox() -> World:
    """The page links to it."""
    from lodur_harness.sandbox import Sandbox

    return Sandbox(ContentStore(), None)
