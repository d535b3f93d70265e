"""Binds the port before a world is built, so that a mistake shows at once, and then serves it until Ctrl-C."""

import errno
import logging
import os
import re
import secrets
import socket
from contextlib import suppress
from typing import Self

import uvicorn
from starlette.types import ASGIApp

from lodur_harness.server.access import is_loopback
from lodur_harness.server.connection import MAX_MESSAGE_BYTES
from lodur_harness.server.oversize import OversizeNoticeProtocol

SHUTDOWN_TIMEOUT_S = 2


class Listener:
    def __init__(self, host: str, port: int, token: str | None = None) -> None:
        if token is None and not is_loopback(host):
            raise ValueError(
                f"Listening on {host!r} lets other machines in, so it needs a token, "
                f"such as: --token {secrets.token_hex(12)}"
            )
        if token is not None and not re.fullmatch(r"[A-Za-z0-9._~-]{8,200}", token):
            raise ValueError("A token is 8 to 200 letters, digits, dots, dashes or underscores.")
        if not 0 <= port <= 65535:
            raise ValueError(f"A port is a number from 0 to 65535, not {port}.")
        try:
            self._socket = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, UnicodeError, TypeError) as error:
            number = getattr(error, "errno", None) or 0
            if number == errno.EADDRINUSE:
                raise ValueError(f"Port {port} is in use. Choose another with --port, or 0 for any.") from None
            reason = os.strerror(number).lower() if number > 0 else "there is no such host"
            raise ValueError(f"Cannot listen on {host!r}, port {port}: {reason}.") from None
        address, port = self._socket.getsockname()[:2]
        address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        query = f"?token={token}" if token else ""
        self.url = f"http://{f'[{address}]' if ':' in address else address}:{port}/{query}"
        self._server: uvicorn.Server | None = None
        self._is_stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def serve(self, app: ASGIApp) -> None:
        """Serves the app, and returns after Ctrl-C or `stop`."""
        config = uvicorn.Config(
            app,
            lifespan="on",
            ws=OversizeNoticeProtocol,
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,  # compression would cost the simulation's core more than it saves
            log_level="error",
            access_log=False,  # an address may hold the token
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_S,
        )
        # A stalled tab never answers the close handshake, which is no error.
        logging.getLogger("uvicorn.error").addFilter(lambda record: "graceful shutdown" not in str(record.msg))
        self._server = uvicorn.Server(config)
        self._server.should_exit = self._is_stopped
        with suppress(KeyboardInterrupt):
            self._server.run([self._socket])

    def stop(self) -> None:
        self._is_stopped = True
        if self._server:
            self._server.should_exit = True
