"""The lines of a chat with one character."""

from collections import deque
from collections.abc import Iterable

from lodur_harness.server.protocol.chat import MAX_LINES, ChatLine


class Transcript:
    def __init__(self, lines: Iterable[ChatLine] = ()) -> None:
        self.lines = deque(lines, maxlen=MAX_LINES)
        self._later: list[ChatLine] = []  # lines after the time that the world is scrubbed back to

    @property
    def next_number(self) -> int:
        return self.lines[-1].number + 1 if self.lines else 1

    @property
    def has_future(self) -> bool:
        return bool(self._later)

    def write(self, line: ChatLine) -> None:
        """Adds a line, or replaces the last one if it has the same number."""
        if self.lines and self.lines[-1].number == line.number:
            self.lines.pop()
        self.lines.append(line)

    def rewind(self, time: float) -> None:
        kept = [line for line in [*self.lines, *self._later] if line.is_finished]
        self.lines = deque((line for line in kept if line.time <= time), maxlen=MAX_LINES)
        self._later = [line for line in kept if line.time > time]

    def forget_future(self) -> None:
        self._later = []
