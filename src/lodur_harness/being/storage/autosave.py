"""Saves the being every few seconds on a background thread, so that a slow disk never delays a frame."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from lodur.content.being import BeingDocument, BeingFile

SAVE_EVERY_S = 2.0  # of wall time


class Autosave:
    def __init__(self, file: BeingFile) -> None:
        self._file = file
        self._writer = ThreadPoolExecutor(1, "saving")
        self._writing: Future[None] | None = None
        self._queued: BeingDocument | None = None
        self._queued_at = -math.inf
        self.is_dirty = False  # the caller sets this when the life changes
        self.problem: str | None = None  # why the last save failed

    def queue(self, document: Callable[[], BeingDocument], at_once: bool = False) -> None:
        """Builds the document for the next save, if the life has changed and a save is due."""
        if self.is_dirty and (at_once or time.monotonic() - self._queued_at >= SAVE_EVERY_S):
            self._queued = document()
            self._queued_at = time.monotonic()
            self.is_dirty = False

    def poll(self) -> None:
        """Collects the result of the last save and starts the next. Call it on every frame."""
        if self._writing and self._writing.done():
            failure = self._writing.exception()
            self._writing = None
            self.problem = f"The being is not being saved. {failure}" if failure else None
            self.is_dirty |= failure is not None
        if self._queued and not self._writing:
            self._writing = self._writer.submit(self._file.write, self._queued)
            self._queued = None

    def save_now(self, being: BeingDocument, after: BeingDocument | None = None) -> None:
        """Writes `being` and waits for the disk. `after` is the previous being, which is archived first."""
        if after:
            self._writer.submit(self._file.archive, after).result()
        self._writer.submit(self._file.write, being).result()
        self._queued = None

    def close(self) -> None:
        try:
            if self._queued:
                self.save_now(self._queued)
            elif self._writing:
                self._writing.result()
        finally:
            self._writer.shutdown()
