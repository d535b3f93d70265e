"""The web application: one page, and a socket to each of its worlds."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket, WebSocketDisconnect

from lodur_harness.server.access import Door
from lodur_harness.server.connection import TRY_AGAIN_LATER, converse
from lodur_harness.server.game_loop import encode
from lodur_harness.server.protocol import World
from lodur_harness.server.protocol.shared import Compiling, Notice
from lodur_harness.server.startup import Startup
from lodur_harness.server.worlds import Worlds

PAGE = Path(__file__).parent / "page"
AT_THE_ROOT = "sandbox"  # the world that the page shows when its path names none
RETRY_S = 10.0
PROGRESS_EVERY_S = 0.25
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}


class PageFiles(StaticFiles):
    """Python takes media types from the Windows registry, where other programs often set a script's to plain text."""

    def file_response(self, full_path: str | PathLike[str], *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        if media_type := MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["content-type"] = media_type
        return response


def application(
    world: World | Startup,
    token: str | None = None,
    page: Path = PAGE,
    name: str = AT_THE_ROOT,
    others: Mapping[str, Callable[[], World]] | None = None,
) -> ASGIApp:
    """`world` runs for as long as the application does, and `/` leads to it. Every world is also at `/NAME/`."""
    first = world if isinstance(world, Startup) else Startup(lambda: world)
    makers = {name: first.world.result, **(others or {})}
    worlds, files = Worlds(makers, {name: first}), PageFiles(directory=page, html=True)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        starting = worlds.simulation(name)
        if first.compiled is None:
            await starting
        try:
            yield
        finally:
            await worlds.stop()

    routes: list[BaseRoute] = [
        WebSocketRoute("/ws", partial(_visit, worlds=worlds, name=name)),
        *(WebSocketRoute(f"/{each}/ws", partial(_visit, worlds=worlds, name=each)) for each in makers),
        WebSocketRoute("/{anywhere_else:path}", WebSocket.close),
        *([] if name == AT_THE_ROOT else [_redirect("/", name)]),
        *(_redirect(f"/{each}", each) for each in makers),
        *(Mount(f"/{each}", files) for each in makers),
        Mount("/", files),
    ]
    return Door(Starlette(routes=routes, lifespan=lifespan), token)


def _redirect(path: str, name: str) -> Route:
    return Route(path, lambda request: RedirectResponse(f"/{name}/?{request.url.query}".removesuffix("?")))


async def _visit(socket: WebSocket, worlds: Worlds, name: str) -> None:
    await socket.accept()
    starting = worlds.simulation(name)
    try:
        while not (await asyncio.wait([starting], timeout=PROGRESS_EVERY_S))[0]:
            if (share := worlds.compiled()) is not None:
                await socket.send_text(encode(Compiling(share)).decode())
    except (WebSocketDisconnect, RuntimeError):  # the tab has gone, or the server is stopping
        return
    try:
        simulation = starting.result()
    except (ValueError, OSError) as mistake:
        await _turn_away(socket, f"This world cannot start. {mistake}")
    else:
        await converse(socket, simulation)


async def _turn_away(socket: WebSocket, why: str) -> None:
    """The page comes back at once when it is closed, so it is first kept waiting."""
    with suppress(RuntimeError, OSError):  # it may have gone already
        await socket.send_text(encode(Notice("error", why)).decode())
        try:
            async with asyncio.timeout(RETRY_S):
                while (await socket.receive())["type"] == "websocket.receive":
                    pass
        except TimeoutError:
            await socket.close(TRY_AGAIN_LATER)
