"""`lodur sandbox`: the 3D playground, in the browser."""

from typing import Annotated

from typer import Option

from lodur_harness.cli.chat_options import ChatModel, ChatThinking, ChatTimeout, ChatUrl, chat_endpoint
from lodur_harness.cli.open_worlds import open_pixel_world, open_sandbox
from lodur_harness.cli.serving import DEFAULT_HOST, DEFAULT_PORT, Data, Host, NoBrowser, Port, Token, serve


def sandbox(
    level: Annotated[
        str | None, Option(metavar="FILE", help="Start in an MJCF file, a store file, or a saved level by its name.")
    ] = None,
    port: Port = DEFAULT_PORT,
    no_browser: NoBrowser = False,
    host: Host = DEFAULT_HOST,
    token: Token = None,
    data: Data = None,
    chat_url: ChatUrl = None,
    chat_model: ChatModel = None,
    chat_timeout: ChatTimeout = None,
    chat_thinking: ChatThinking = None,
) -> None:
    """Open the sandbox: place puppets and things, and see what happens."""
    endpoint = chat_endpoint(chat_url, chat_model, chat_timeout, chat_thinking)
    worlds = {
        "sandbox": lambda: open_sandbox(data, level, endpoint),
        "being": lambda: open_pixel_world(None, data, endpoint),
    }
    serve(worlds, host, port, token, no_browser)
