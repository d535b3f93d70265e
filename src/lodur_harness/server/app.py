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

from lodur_harness.server.access import AccessControl
from lodur_harness.server.connection import TRY_AGAIN_LATER, serve_socket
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
    """Serves the page with fixed media types. Python's come from the Windows registry, which is often wrong."""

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
    """Builds the app. `world` runs for as long as the app does, and `/` leads to it. Each world is at `/NAME/`."""
    first = world if isinstance(world, Startup) else Startup(lambda: world)
    makers = {name: first.world.result, **(others or {})}
    worlds = Worlds(makers, {name: first})
    files = PageFiles(directory=page, html=True)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        starting = worlds.game_loop(name)
        if first.compiled is None:
            await starting
        try:
            yield
        finally:
            await worlds.stop()

    routes: list[BaseRoute] = [
        WebSocketRoute("/ws", partial(_handle_socket, worlds=worlds, name=name)),
        *(WebSocketRoute(f"/{each}/ws", partial(_handle_socket, worlds=worlds, name=each)) for each in makers),
        WebSocketRoute("/{anywhere_else:path}", WebSocket.close),
        *([] if name == AT_THE_ROOT else [_redirect("/", name)]),
        *(_redirect(f"/{each}", each) for each in makers),
        *(Mount(f"/{each}", files) for each in makers),
        Mount("/", files),
    ]
    return AccessControl(Starlette(routes=routes, lifespan=lifespan), token)


def _redirect(path: str, name: str) -> Route:
    return Route(path, lambda request: RedirectResponse(f"/{name}/?{request.url.query}".removesuffix("?")))


async def _handle_socket(socket: WebSocket, worlds: Worlds, name: str) -> None:
    await socket.accept()
    starting = worlds.game_loop(name)
    try:
        while not (await asyncio.wait([starting], timeout=PROGRESS_EVERY_S))[0]:
            if (share := worlds.compiled()) is not None:
                await socket.send_text(encode(Compiling(share)).decode())
    except (WebSocketDisconnect, RuntimeError):  # the tab has gone, or the server is stopping
        return
    try:
        game_loop = starting.result()
    except (ValueError, OSError) as mistake:
        await _report_failed_start(socket, f"This world cannot start. {mistake}")
    else:
        await serve_socket(socket, game_loop)


async def _report_failed_start(socket: WebSocket, why: str) -> None:
    """Tells a tab why its world cannot start. The page reconnects as soon as it is closed, so closing is delayed."""
    with suppress(RuntimeError, OSError):  # it may have gone already
        await socket.send_text(encode(Notice("error", why)).decode())
        try:
            async with asyncio.timeout(RETRY_S):
                while (await socket.receive())["type"] == "websocket.receive":
                    pass
        except TimeoutError:
            await socket.close(TRY_AGAIN_LATER)
