"""Reads and edits a document by field name, whatever slots it is stored in."""

import base64
import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from lodur.common import checks
from lodur.content.documents import Document

D = TypeVar("D", bound=Document)


def as_fields(value: Any) -> Any:
    """A document as plain dicts and lists that JSON can hold, with every default spelt out."""
    match value:
        case msgspec.Struct():
            config = value.__struct_config__
            tag = {config.tag_field: config.tag} if config.tag_field else {}
            return tag | as_fields(msgspec.structs.asdict(value))
        case dict():
            return {key: as_fields(each) for key, each in value.items()}
        case tuple() | list():
            return [as_fields(each) for each in value]
        case bytes():
            return base64.b64encode(value).decode()
    return value


def edited(document: D, changes: Mapping[str, Any]) -> D:
    """A changed and checked copy. A key is a path such as `parts.0.colour`; the index past a list's end appends."""
    fields, kind = as_fields(document), type(document)
    for path, value in changes.items():
        _assign(fields, path.split("."), value)
    try:
        _refuse_unknown_fields(fields, dict.fromkeys(kind.__struct_fields__))
        result = msgspec.convert(list(fields.values()), kind)
        _refuse_unknown_fields(fields, as_fields(result))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"That is not a valid {kind.KIND}: {describe_error(error, kind)}") from None
    return result


def describe_error(error: Exception, kind: type[Document] | None = None) -> str:
    """msgspec's validation error, with its patterns in words and its paths as `edited` takes them."""
    message, _, path = str(error).partition(" - at `$")
    if message.startswith("Expected `str` matching regex"):
        is_colour = "'^#" in message
        message = (
            'Expected a colour such as "#3f8fb0"'
            if is_colour
            else "Expected a name on one line, with no space at either end"
        )
    steps = re.findall(r"[^.\[\]`]+", path)
    if kind and steps and steps[0].isdigit():
        steps[0] = kind.__struct_fields__[int(steps[0])]
    message = message.replace("`", "").rstrip(".")
    return f"{'.'.join(steps)}: {message}." if steps else f"{message}."


def _assign(holder: Any, path: list[str], value: Any) -> None:
    step: Any = path[0]
    if isinstance(holder, list):
        step = checks.index_of("index", step, map(str, range(len(holder) + 1)))
        holder += [{}] * (step == len(holder))
    elif not isinstance(holder, dict):
        raise ValueError(f"{holder!r:.60} is one value, so it has no {step!r}.")
    elif holder.get(step) is None:
        holder[step] = {}
    if path[1:]:
        _assign(holder[step], path[1:], value)
    else:
        holder[step] = value


def _refuse_unknown_fields(given: Any, kept: Any) -> None:
    """Decoding ignores an unknown field, which would hide a misspelt name."""
    if isinstance(given, dict) and isinstance(kept, dict):
        for key, value in given.items():
            if key not in kept:
                checks.index_of("field", key, kept)
            _refuse_unknown_fields(value, kept[key])
    elif isinstance(given, list) and isinstance(kept, list):
        for pair in zip(given, kept, strict=True):
            _refuse_unknown_fields(*pair)
