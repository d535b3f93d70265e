"""The server's worlds. Each starts when it is first asked for, and runs until the server stops."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Protocol, runtime_checkable

from lodur_harness.server.game_loop import Simulation
from lodur_harness.server.protocol import World
from lodur_harness.server.startup import Startup


@runtime_checkable
class Closable(Protocol):
    """A world that has something to save or let go of."""

    def close(self) -> None: ...


class Worlds:
    def __init__(self, makers: Mapping[str, Callable[[], World]], begun: Mapping[str, Startup]) -> None:
        self._makers, self._startups = makers, dict(begun)
        self._simulations: dict[str, asyncio.Task[Simulation]] = {}
        self._running = ExitStack()

    def simulation(self, name: str) -> asyncio.Task[Simulation]:
        """Its result is whatever stops the world from being made. The next call then tries again."""
        if name not in self._simulations:
            if name not in self._startups:
                self._startups[name] = Startup(self._makers[name])
            self._simulations[name] = task = asyncio.create_task(self._start(name))
            task.add_done_callback(lambda done: done.cancelled() or done.exception())  # no tab may be waiting
        return self._simulations[name]

    def compiled(self) -> float | None:
        """How far the kernels are, for any world that waits for them."""
        return max((each.compiled for each in self._startups.values() if each.compiled is not None), default=None)

    async def stop(self) -> None:
        for startup in self._startups.values():
            startup.cancel()
        await asyncio.gather(*self._simulations.values(), return_exceptions=True)  # a half-made world must be closed
        try:
            self._running.close()
        except ValueError as failure:  # such as a last save to a full disk
            logging.getLogger(__name__).error("%s", failure)

    async def _start(self, name: str) -> Simulation:
        try:
            world = await asyncio.wrap_future(self._startups[name].world)
        except Exception:
            del self._simulations[name]
            raise
        finally:
            del self._startups[name]
        if isinstance(world, Closable):
            self._running.callback(world.close)
        simulation = Simulation(world)
        self._running.enter_context(simulation.running())
        return simulation
