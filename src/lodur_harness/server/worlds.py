"""The server's worlds. Each starts when it is first asked for, and runs until the server stops."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Protocol, runtime_checkable

from lodur_harness.server.game_loop import GameLoop
from lodur_harness.server.protocol import World
from lodur_harness.server.startup import Startup


@runtime_checkable
class Closable(Protocol):
    """A world that has state to save or resources to release."""

    def close(self) -> None: ...


class Worlds:
    def __init__(self, makers: Mapping[str, Callable[[], World]], begun: Mapping[str, Startup]) -> None:
        self._makers = makers
        self._startups = dict(begun)
        self._game_loops: dict[str, asyncio.Task[GameLoop]] = {}
        self._running = ExitStack()

    def game_loop(self, name: str) -> asyncio.Task[GameLoop]:
        """Returns the task that starts a world's loop. If the start fails, the next call tries again."""
        if name not in self._game_loops:
            if name not in self._startups:
                self._startups[name] = Startup(self._makers[name])
            self._game_loops[name] = task = asyncio.create_task(self._start(name))
            task.add_done_callback(lambda done: done.cancelled() or done.exception())  # no tab may be waiting
        return self._game_loops[name]

    def compiled(self) -> float | None:
        """Returns the share of the kernels that is compiled, if any world is waiting for them."""
        return max((each.compiled for each in self._startups.values() if each.compiled is not None), default=None)

    async def stop(self) -> None:
        for startup in self._startups.values():
            startup.cancel()
        await asyncio.gather(*self._game_loops.values(), return_exceptions=True)  # a half-made world must be closed
        try:
            self._running.close()
        except ValueError as failure:  # such as a last save to a full disk
            logging.getLogger(__name__).error("%s", failure)

    async def _start(self, name: str) -> GameLoop:
        try:
            world = await asyncio.wrap_future(self._startups[name].world)
        except Exception:
            del self._game_loops[name]
            raise
        finally:
            del self._startups[name]
        if isinstance(world, Closable):
            self._running.callback(world.close)
        game_loop = GameLoop(world)
        self._running.enter_context(game_loop.running())
        return game_loop
