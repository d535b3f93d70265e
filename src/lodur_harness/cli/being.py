"""`lodur being`: the pixel world, in the browser."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from lodur_harness.cli.chat_options import ChatModel, ChatThinking, ChatTimeout, ChatUrl, chat_endpoint
from lodur_harness.cli.open_worlds import open_pixel_world, open_sandbox
from lodur_harness.cli.serving import DEFAULT_HOST, DEFAULT_PORT, Data, Host, NoBrowser, Port, Token, serve


def being(
    folder: Annotated[
        Path | None,
        Argument(metavar="[WORLD_DIR]", help="Made on the first run. By default, `world` in your data folder."),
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
    """Open the pixel world: one lasting being to watch, feed, question and debug."""
    endpoint = chat_endpoint(chat_url, chat_model, chat_timeout, chat_thinking)
    worlds = {
        "being": lambda: open_pixel_world(folder, data, endpoint),
        "sandbox": lambda: open_sandbox(data, None, endpoint),
    }
    serve(worlds, host, port, token, no_browser)
