"""Parses a chat completion, streamed or whole, into text and a count of tokens."""

import re
from typing import Any

import msgspec
from msgspec import Struct

from lodur_harness.voice.http_errors import error_message
from lodur_harness.voice.speech import Speech

MAX_REPLY_LENGTH = 2000  # characters
MAX_BYTES = 2**20
BYTES_PER_TOKEN = 1000  # on top of that, since a stream wraps each token in an event of its own
MAX_BELIEVABLE_TOKENS = 10**6
CHARACTERS_PER_TOKEN = 4  # the usual figure for English


class ReplyError(Exception):
    """A failed reply. Its message is a sentence for the player."""


class _Message(Struct):
    content: str | list[Any] | dict[str, Any] | None = None
    refusal: str | None = None
    reasoning_content: Any = None
    reasoning: Any = None


class _Choice(Struct):
    delta: _Message | None = None
    message: _Message | None = None
    finish_reason: str | None = None


class _Chunk(Struct):
    choices: list[_Choice] | None = None
    usage: Any = None
    error: Any = None
    message: Any = None  # with no choices, this and `detail` are errors too
    detail: Any = None


class Reply:
    """The answer to one request, which allowed `most_tokens`."""

    def __init__(self, most_tokens: int, may_start_in_thought: bool = False) -> None:
        self.most_tokens = most_tokens
        self.speech = Speech(may_start_in_thought)
        self.pieces = 0
        self.reported_tokens: int | None = None
        self.finish_reason: str | None = None
        self.is_complete = False
        self.is_closed = False  # nothing more will come, not even the usage
        self._generated = 0
        self._unread = b""
        self._bytes = 0

    @property
    def text(self) -> str:
        """The reply without the model's thinking, which is charged for but not shown."""
        return self.speech.text

    @property
    def tokens(self) -> int:
        return self.reported_tokens or max(self.pieces, self._generated // CHARACTERS_PER_TOKEN)

    @property
    def ran_out(self) -> bool:
        return self.finish_reason == "length"

    @property
    def has_thought(self) -> bool:
        """Whether the model thought. Where a server hides that, the only sign is tokens spent on no text."""
        return self.speech.has_thought or (self.ran_out and not self.text)

    def feed_stream(self, data: bytes) -> None:
        """Parses the next bytes of server-sent events, which may be cut anywhere."""
        self._bytes += len(data)
        *lines, self._unread = re.split(rb"[\r\n]", self._unread + data)
        allowed = MAX_BYTES + BYTES_PER_TOKEN * min(self.pieces, self.most_tokens)
        if self._bytes > allowed or len(self._unread) > MAX_BYTES:
            raise ReplyError("The model's server sent too much.")
        for line in lines:
            field, _, value = line.partition(b":")
            if field in (b"data", b"error") and value.strip() and not self.is_closed:
                self._parse_event(value.strip() if field == b"data" else b'{"error":%b}' % value)

    def feed_whole(self, body: bytes) -> None:
        self._parse_event(body)
        self._parse_event(b"[DONE]")

    def _parse_event(self, event: bytes) -> None:
        if event == b"[DONE]":
            self.is_complete = self.is_closed = True
        else:
            self._parse_chunk(event)
        if self.is_complete and not self.ran_out:
            self.speech.end()
        if len(self.text) > MAX_REPLY_LENGTH:
            raise ReplyError(f"The reply was stopped at {MAX_REPLY_LENGTH:,} characters.")

    def _parse_chunk(self, event: bytes) -> None:
        try:
            chunk = msgspec.json.decode(event, type=_Chunk)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise ReplyError("The model's server sent something that is not a chat completion.") from None
        if chunk.error or (not chunk.choices and (chunk.message or chunk.detail)):
            raise ReplyError(f"The model's server reported an error. {error_message(event)}")
        for choice in (chunk.choices or [])[:1]:
            said, thought = _said_and_thought(choice.delta or choice.message or _Message())
            self.speech.has_thought |= bool(thought)
            self.speech.take(said)
            self._generated += len(said) + len(thought)
            self.pieces += bool(said or thought)
            self.finish_reason = choice.finish_reason or self.finish_reason
            self.is_complete |= bool(choice.finish_reason)
        if isinstance(chunk.usage, dict):
            self._parse_usage(chunk.usage)

    def _parse_usage(self, usage: dict[str, Any]) -> None:
        prompt, completion, total = (_count(usage, f"{each}_tokens") for each in ("prompt", "completion", "total"))
        # Some servers leave the thinking out of the completion, and count it only in the total.
        generated = max(completion, total - prompt if prompt else 0)
        self.reported_tokens = generated or self.reported_tokens
        reasoning = _count(usage.get("completion_tokens_details"), "reasoning_tokens")
        self.speech.has_thought |= reasoning > 0 or generated > completion > 0


def _count(usage: Any, name: str) -> int:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if type(count) is int and 0 < count <= MAX_BELIEVABLE_TOKENS else 0


def _said_and_thought(words: _Message) -> tuple[str, str]:
    """Splits a message into speech and thinking. `content` is a string, or typed parts."""
    said = words.refusal or ""
    thought = _text_in(words.reasoning_content or words.reasoning)
    for part in words.content if isinstance(words.content, list) else [words.content]:
        if not isinstance(part, dict) or part.get("type", "text") in ("text", "output_text", "refusal"):
            said += _text_in(part)
        else:
            thought += _text_in(part)
    return said, thought


def _text_in(found: Any) -> str:
    if isinstance(found, dict):
        found = [found.get(name) for name in ("text", "refusal", "thinking", "reasoning", "summary", "content")]
    if isinstance(found, list):
        return "".join(map(_text_in, found))
    return found if isinstance(found, str) else ""
