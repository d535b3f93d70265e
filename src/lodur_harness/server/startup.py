"""Builds a world on its own thread, so that the page can show how far its kernels have compiled."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Event, Thread

import lodur
from lodur_harness.server.protocol import World


class CancelledStartError(Exception):
    """The server stopped before the world was made."""


class Startup:
    def __init__(self, make: Callable[[], World]) -> None:
        self.world: Future[World] = Future()
        self.compiled: float | None = None
        """The share of the kernels that is done. None unless this start has to compile."""
        self._is_cancelled = False
        self._has_news = Event()
        self.world.set_running_or_notify_cancel()  # so that a tab which stops waiting does not cancel it
        Thread(target=self._run, args=[make], name="lodur startup", daemon=True).start()

    def wait_unless_compiling(self) -> None:
        """Waits until the world is built or compiling has begun. Raises the build's error, if any."""
        while not self._has_news.wait(0.2):  # Windows hears Ctrl-C only between waits
            pass
        if self.world.done():
            self.world.result()

    def cancel(self) -> None:
        """Stop compiling. A world that has nothing left to compile is still made."""
        self._is_cancelled = True

    def _run(self, make: Callable[[], World]) -> None:
        try:
            with lodur.compile_progress(self._note_progress):
                self.world.set_result(make())
        except BaseException as error:
            self.world.set_exception(error)
        self._has_news.set()

    def _note_progress(self, share: float) -> None:
        if self._is_cancelled:
            raise CancelledStartError
        self.compiled = share
        self._has_news.set()
