"""Access control. Any web page that the user has open can send requests to a local port, so each one is checked."""

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # so that an upgraded server never meets an old page
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class AccessControl:
    """ASGI middleware. With no token, only requests addressed to this machine pass. With one, they must give it."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = None if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # closing a socket before accepting it sends a 403
        else:
            await (answer or self._app)(scope, receive, send_with_headers)

    def _answer(self, request: HTTPConnection) -> Response | None:
        """Returns a refusal or a redirect, or None to let the request through."""
        host = request.headers.get("host", "").lower()
        origin = request.headers.get("origin")
        try:
            address = urlsplit(f"//{host}")
            name = address.hostname or ""
            port = address.port
        except ValueError:
            return _refusal("That is not a host name.")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return _refusal("Only Lodur's own page may talk to this server.")
        if self._token is None:
            # A stranger's name that resolves to this machine would make their page the same origin.
            return None if is_loopback(name) else _refusal("Open this server as localhost or 127.0.0.1.")

        cookie = f"lodur-{port}"  # browsers share cookies between ports
        if self._is_token(request.query_params.get("token")):
            if request.scope["type"] == "websocket":
                return None
            # The token moves to a cookie, so that it is not on show in the address bar.
            rest = request.url.remove_query_params("token").query
            redirect = RedirectResponse(f"/?{rest}" if rest else "/", status_code=303)
            redirect.set_cookie(cookie, self._token, httponly=True, samesite="lax")
            return redirect
        if self._is_token(request.cookies.get(cookie)):
            return None
        return _refusal("This server needs a token. Open the address that it printed, which ends in ?token=...")

    def _is_token(self, offered: str | None) -> bool:
        return bool(offered and self._token and secrets.compare_digest(offered.encode(), self._token.encode()))


def _refusal(why: str) -> Response:
    return PlainTextResponse(why, status_code=403)
