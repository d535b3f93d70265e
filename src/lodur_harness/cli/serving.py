"""The options and the server start-up that `lodur sandbox` and `lodur being` share."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lodur_harness.cli.terminal import FailureError, console

if TYPE_CHECKING:
    from lodur_harness.server.protocol import World

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8642

Port = Annotated[int, Option(metavar="N", help="The port to listen on; 0 picks a free one.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Print the address, and open no browser.")]
Host = Annotated[str, Option(metavar="ADDRESS", help="Where to listen. Anything but loopback needs a token.")]
Token = Annotated[str | None, Option(metavar="SECRET", envvar="LODUR_TOKEN", help="Let in only those who know this.")]
Data = Annotated[
    Path | None,
    Option(metavar="DIR", help="Where your content is kept. By default $LODUR_DATA, or your data folder."),
]


def serve(worlds: Mapping[str, Callable[[], World]], host: str, port: int, token: str | None, no_browser: bool) -> None:
    """Print the page's address on stdout once the first world is ready or has begun to compile, and serve until Ctrl-C.

    Each of the others starts on its first visit.
    """
    from lodur_harness.server.app import PAGE, application
    from lodur_harness.server.listener import Listener
    from lodur_harness.server.startup import CancelledStartError, Startup

    with Listener(host, port, token) as listener:
        if not (PAGE / "index.html").is_file():
            raise FailureError("The page has not been built. In the checkout, run: pip install -e .")
        (name, make_first), *others = worlds.items()
        first = Startup(make_first)
        first.wait_unless_compiling()
        first.world.add_done_callback(lambda made: listener.stop() if made.exception() else None)
        app = application(first, token, name=name, others=dict(others))
        print(listener.url, flush=True)
        console(stderr=True).print("Open that address in a browser. Ctrl-C stops the server.", style="dim")
        if not no_browser:
            _open_browser(listener.url)
        listener.serve(app)
        if first.world.done():
            with suppress(CancelledStartError):
                first.world.result()  # a mistake that showed only after the compiling


def _open_browser(url: str) -> None:
    import webbrowser
    from threading import Thread

    # With no screen, Python would start a text browser on top of the server's own terminal.
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        Thread(target=webbrowser.open, args=[url], daemon=True).start()  # some browsers return only when closed
