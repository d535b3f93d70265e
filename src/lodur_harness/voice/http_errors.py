"""Parses a model server's HTTP error: its message, and its `Retry-After` header."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import msgspec

MAX_WAIT_S = 600.0


def error_message(body: bytes) -> str:
    """Returns the message in a server's JSON error, or an empty string."""
    try:
        return " ".join(_message_in(msgspec.json.decode(body)).split())
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return ""


def _message_in(found: Any) -> str:
    match found:
        case str():
            return found
        case list():
            return "; ".join(filter(None, map(_message_in, found)))
        case {"loc": list(place), "msg": str(message)}:  # Pydantic's, which names the refused field only in `loc`
            return f"{'.'.join(map(str, place))}: {message}"
        case dict():
            known = [_message_in(found.get(name)) for name in ("error", "message", "detail")]
            # A string in `error` may be only the status's name, with the cause in `message`.
            return ": ".join(dict.fromkeys(filter(None, known))) or _message_in(list(found.values()))
    return ""


def retry_after_s(headers: Mapping[str, str]) -> float | None:
    """Returns the seconds that `Retry-After` asks for, or None if it is missing or cannot be read."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value, re.ASCII):
        return min(float(value), MAX_WAIT_S)
    if not (then := _date(value)):
        return None
    now = _date(headers.get("date", "")) or datetime.now(UTC)  # the server's clock may differ from ours
    return min(max((then - now).total_seconds(), 0), MAX_WAIT_S)


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date.replace(tzinfo=date.tzinfo or UTC)
