"""Reading a chat completion, streamed or whole, into words and a count of tokens."""

import re
from typing import Any

import msgspec
from msgspec import Struct

from lodur_harness.voice.refusal import complaint
from lodur_harness.voice.speech import Speech

LONGEST_REPLY = 2000  # characters
MOST_BYTES = 2**20
BYTES_A_TOKEN = 1000  # on top of that, since a stream wraps each token in an event of its own
MOST_BELIEVABLE_TOKENS = 10**6
CHARACTERS_A_TOKEN = 4  # the usual figure for English


class ReplyError(Exception):
    """Its message is a sentence for the player."""


class _Words(Struct):
    content: str | list[Any] | dict[str, Any] | None = None
    refusal: str | None = None
    reasoning_content: Any = None
    reasoning: Any = None


class _Choice(Struct):
    delta: _Words | None = None
    message: _Words | None = None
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
        self.has_last_word = False
        self.is_closed = False  # nothing more will come, not even the usage
        self._generated = 0
        self._unread, self._bytes = b"", 0

    @property
    def text(self) -> str:
        """Without the model's thinking, which is paid for and not said."""
        return self.speech.text

    @property
    def tokens(self) -> int:
        return self.reported_tokens or max(self.pieces, self._generated // CHARACTERS_A_TOKEN)

    @property
    def ran_out(self) -> bool:
        return self.finish_reason == "length"

    @property
    def has_thought(self) -> bool:
        """Some servers hide the thinking, and then its only sign is tokens spent on no words."""
        return self.speech.has_thought or (self.ran_out and not self.text)

    def take_stream(self, data: bytes) -> None:
        """The next bytes of server-sent events, cut anywhere."""
        self._bytes += len(data)
        *lines, self._unread = re.split(rb"[\r\n]", self._unread + data)
        allowed = MOST_BYTES + BYTES_A_TOKEN * min(self.pieces, self.most_tokens)
        if self._bytes > allowed or len(self._unread) > MOST_BYTES:
            raise ReplyError("The model's server sent too much.")
        for line in lines:
            field, _, value = line.partition(b":")
            if field in (b"data", b"error") and value.strip() and not self.is_closed:
                self._take_event(value.strip() if field == b"data" else b'{"error":%b}' % value)

    def take_whole(self, body: bytes) -> None:
        self._take_event(body)
        self._take_event(b"[DONE]")

    def _take_event(self, event: bytes) -> None:
        if event == b"[DONE]":
            self.has_last_word = self.is_closed = True
        else:
            self._take_chunk(event)
        if self.has_last_word and not self.ran_out:
            self.speech.end()
        if len(self.text) > LONGEST_REPLY:
            raise ReplyError(f"The reply was stopped at {LONGEST_REPLY:,} characters.")

    def _take_chunk(self, event: bytes) -> None:
        try:
            chunk = msgspec.json.decode(event, type=_Chunk)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise ReplyError("The model's server sent something that is not a chat completion.") from None
        if chunk.error or (not chunk.choices and (chunk.message or chunk.detail)):
            raise ReplyError(f"The model's server reported an error. {complaint(event)}")
        for choice in (chunk.choices or [])[:1]:
            said, thought = _said_and_thought(choice.delta or choice.message or _Words())
            self.speech.has_thought |= bool(thought)
            self.speech.take(said)
            self._generated += len(said) + len(thought)
            self.pieces += bool(said or thought)
            self.finish_reason = choice.finish_reason or self.finish_reason
            self.has_last_word |= bool(choice.finish_reason)
        if isinstance(chunk.usage, dict):
            self._take_usage(chunk.usage)

    def _take_usage(self, usage: dict[str, Any]) -> None:
        prompt, completion, total = (_count(usage, f"{each}_tokens") for each in ("prompt", "completion", "total"))
        # Some servers leave the thinking out of the completion, and count it only in the total.
        generated = max(completion, total - prompt if prompt else 0)
        self.reported_tokens = generated or self.reported_tokens
        reasoning = _count(usage.get("completion_tokens_details"), "reasoning_tokens")
        self.speech.has_thought |= reasoning > 0 or generated > completion > 0


def _count(usage: Any, name: str) -> int:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if type(count) is int and 0 < count <= MOST_BELIEVABLE_TOKENS else 0


def _said_and_thought(words: _Words) -> tuple[str, str]:
    """`content` is a string, or typed parts of which only the text is speech."""
    said, thought = words.refusal or "", _text_in(words.reasoning_content or words.reasoning)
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
