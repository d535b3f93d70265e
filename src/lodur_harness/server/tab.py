"""One browser tab's queues of commands and messages. Both are bounded, and neither ever blocks the simulation."""

from collections import deque
from collections.abc import Callable
from itertools import count
from threading import Lock

from lodur_harness.server.protocol import Command
from lodur_harness.server.protocol.shared import Scrub, SetSpeed
from lodur_harness.server.protocol.tools import Drag, Launch, LoadLevel, Restart, Steer

MAX_WAITING_COMMANDS = 256
MAX_WAITING_NEWS = 4096
MAX_WAITING_BYTES = 128 * 2**20  # room for the largest scene
SUPERSEDING = (Drag, Steer, Scrub, SetSpeed, LoadLevel, Launch, Restart)  # of two in a row, only the second matters

_numbers = count(1)


class Tab:
    """Shared by the network's thread and the simulation's. `wake` is called when there is something to send."""

    def __init__(self, wake: Callable[[], object] = lambda: None) -> None:
        self.number = next(_numbers)
        self.is_closed = False
        self.has_fallen_behind = False
        self._wake = wake
        self._lock = Lock()
        self._commands: deque[Command] = deque()
        self._news: deque[bytes] = deque()
        self._news_bytes = 0
        self._views: dict[type, bytes] = {}

    def queue_command(self, command: Command) -> bool:
        """Queues a command for the world. Returns False if too many are waiting."""
        with self._lock:
            if isinstance(command, SUPERSEDING) and self._commands and type(self._commands[-1]) is type(command):
                self._commands.pop()
            if len(self._commands) >= MAX_WAITING_COMMANDS:
                return False
            self._commands.append(command)
            return True

    def next_command(self) -> Command | None:
        with self._lock:
            return self._commands.popleft() if self._commands else None

    def queue_news(self, news: bytes) -> None:
        """Queues news. It cannot be skipped, so a tab that lets too much pile up must reconnect for a new greeting."""
        with self._lock:
            self._news.append(news)
            self._news_bytes += len(news)
            if len(self._news) > MAX_WAITING_NEWS or self._news_bytes > MAX_WAITING_BYTES:
                self.has_fallen_behind = True
            if self.has_fallen_behind:
                self._news.clear()
        self._alert()

    def queue_view(self, kind: type, view: bytes) -> None:
        """Queues a view, in place of any unsent view of its type."""
        with self._lock:
            self._views[kind] = view
        self._alert()

    def next_message(self) -> bytes | None:
        with self._lock:
            if self._news:
                self._news_bytes -= len(self._news[0])
                return self._news.popleft()
            return self._views.pop(next(iter(self._views))) if self._views else None

    def _alert(self) -> None:
        if not self.is_closed:
            self._wake()
