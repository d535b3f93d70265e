"""Saves the being every few seconds, on a thread of its own, so that a slow disk never holds up a frame."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from lodur.content.being import BeingDocument
from lodur.content.being_file import BeingFile

SAVE_EVERY_S = 2.0  # by the wall's clock


class Keeper:
    def __init__(self, file: BeingFile) -> None:
        self._file = file
        self._writer = ThreadPoolExecutor(1, "saving")
        self._writing: Future[None] | None = None
        self._waiting: BeingDocument | None = None
        self._taken_at = -math.inf
        self.is_behind = False  # set it when the life changes
        self.problem: str | None = None  # why the last save failed

    def take(self, document: Callable[[], BeingDocument], at_once: bool = False) -> None:
        """Take down the life for the next save, if it has changed and one is due."""
        if self.is_behind and (at_once or time.monotonic() - self._taken_at >= SAVE_EVERY_S):
            self._waiting, self._taken_at, self.is_behind = document(), time.monotonic(), False

    def work(self) -> None:
        """On every frame: hear how the last save went, and start the next."""
        if self._writing and self._writing.done():
            failure, self._writing = self._writing.exception(), None
            self.problem = f"The being is not being saved. {failure}" if failure else None
            self.is_behind |= failure is not None
        if self._waiting and not self._writing:
            self._writing, self._waiting = self._writer.submit(self._file.write, self._waiting), None

    def save_now(self, being: BeingDocument, after: BeingDocument | None = None) -> None:
        """Wait until it is on the disk, with the life that it comes `after` archived first."""
        if after:
            self._writer.submit(self._file.archive, after).result()
        self._writer.submit(self._file.write, being).result()
        self._waiting = None

    def close(self) -> None:
        try:
            if self._waiting:
                self.save_now(self._waiting)
            elif self._writing:
                self._writing.result()
        finally:
            self._writer.shutdown()
