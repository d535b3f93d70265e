"""Shows how far compiling has got: as a bar on a terminal, or to the program's own listener."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

BAR_WIDTH = 40

_listener: ContextVar[Callable[[float], object] | None] = ContextVar("listener", default=None)


@contextmanager
def compile_progress(listener: Callable[[float], object]) -> Iterator[None]:
    """If making a crowd or a stage in this block has to compile, `listener` is told the share done, 0..1.

    An exception that it raises stops the compiling. What is finished by then is kept.
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def showing_progress() -> Iterator[Callable[[float], None]]:
    listener, terminal = _listener.get(), sys.stderr if sys.stderr and sys.stderr.isatty() else None

    def show(share: float) -> None:
        if terminal:
            print(f"\r[{'#' * int(share * BAR_WIDTH):{BAR_WIDTH}}] {share:4.0%}", end="", file=terminal, flush=True)
        if listener:
            listener(share)

    try:
        yield show
    finally:
        if terminal:
            print(file=terminal)
