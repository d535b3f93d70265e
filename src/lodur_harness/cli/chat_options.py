"""The options that give a world's characters a language model."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from lodur_harness.voice import Endpoint

DEFAULT_CHAT_TIMEOUT = 30.0

ChatUrl = Annotated[
    str | None,
    Option(
        metavar="URL",
        envvar="LODUR_CHAT_URL",
        help="An OpenAI-compatible endpoint to speak through. Its key, if any, is read from $LODUR_CHAT_KEY.",
    ),
]
ChatModel = Annotated[str | None, Option(metavar="NAME", envvar="LODUR_CHAT_MODEL", help="The endpoint's model.")]
ChatTimeout = Annotated[
    float | None,
    Option(metavar="SECONDS", envvar="LODUR_CHAT_TIMEOUT", help="How long to wait for the model's next words."),
]
ChatThinking = Annotated[
    int | None,
    Option(metavar="TOKENS", envvar="LODUR_CHAT_THINKING", help="How much a model may think before each reply."),
]


def chat_endpoint(
    chat_url: str | None, chat_model: str | None, chat_timeout: float | None, chat_thinking: int | None = None
) -> Endpoint | None:
    """Returns the endpoint, or None for the built-in voice. The key has no flag, which `ps` would show."""
    from lodur_harness.voice import Endpoint

    if not chat_url:
        if chat_model:
            raise ValueError("A chat model needs an address too: give --chat-url, or set $LODUR_CHAT_URL.")
        return None
    timeout = DEFAULT_CHAT_TIMEOUT if chat_timeout is None else chat_timeout
    thinking = Endpoint.thinking_tokens if chat_thinking is None else chat_thinking
    key = os.environ.get("LODUR_CHAT_KEY", "").strip()
    return Endpoint(chat_url.strip(), chat_model or None, key or None, timeout, thinking)
