"""The wrapping of a snapshot: what it is, which layout it has, and a checksum."""

import hashlib
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

FORMAT_VERSION = 1
LARGEST_INDEX_BYTES = 64 * 2**20  # names and counters; the records lie outside it
_HEAD = struct.Struct("<8sH16s32sI")  # kind, version, layout, checksum, length of the index


def layout_of(*descriptions: object) -> bytes:
    return hashlib.sha256(repr(descriptions).encode()).digest()[:16]


def seal(kind: str, layout: bytes, facts: dict[str, Any], blocks: list[bytes]) -> bytes:
    index = json.dumps({"facts": facts, "blocks": [len(block) for block in blocks]}).encode()
    body = b"".join([index, *blocks])
    return _HEAD.pack(_tag(kind), FORMAT_VERSION, layout, hashlib.sha256(body).digest(), len(index)) + body


def unseal(kind: str, layout: bytes, snapshot: object) -> tuple[dict[str, Any], list[bytes]]:
    if not isinstance(snapshot, bytes | bytearray | memoryview):
        raise ValueError(f"A snapshot is bytes, not {type(snapshot).__name__}.")
    sealed = bytes(snapshot)
    if len(sealed) < _HEAD.size or not sealed.startswith(_tag(kind)):
        raise ValueError(f"This is not a snapshot of a {kind}, or its start is damaged.")
    _, version, found_layout, checksum, index_length = _HEAD.unpack_from(sealed)
    if version != FORMAT_VERSION or found_layout != layout:
        raise ValueError(
            f"This snapshot has another layout (format {version}, {found_layout.hex()[:8]}) than this {kind} "
            f"(format {FORMAT_VERSION}, {layout.hex()[:8]}). It is damaged, or from another level or release."
        )
    if index_length > LARGEST_INDEX_BYTES:
        raise ValueError(f"This snapshot is damaged, or has over {LARGEST_INDEX_BYTES >> 20} MB of names.")
    if hashlib.sha256(memoryview(sealed)[_HEAD.size :]).digest() != checksum:
        raise ValueError("This snapshot is damaged: it does not match its checksum.")
    with refusing_damage():
        blocks, start = [], _HEAD.size + index_length
        index = json.loads(sealed[_HEAD.size : start])
        if min(index["blocks"]) < 0 or start + sum(index["blocks"]) != len(sealed):
            raise ValueError("its parts do not add up to its length")
        for length in index["blocks"]:
            blocks.append(sealed[start : start + length])
            start += length
        return index["facts"], blocks


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Around the reading of a snapshot whose checksum is right, which does not make its contents so."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"This snapshot is damaged: {str(error).rstrip('.'):.200}.") from None
    except (TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise ValueError("This snapshot is damaged: a part is missing, or is the wrong kind of thing.") from None


def _tag(kind: str) -> bytes:
    return f"LDR{kind}".upper().encode()[:8].ljust(8)
