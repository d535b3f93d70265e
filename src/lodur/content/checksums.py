"""Finds damage to a record, with nothing in the store that another CultCache program would refuse.

A store has no room for a checksum, and other programs refuse a record of a type that they do not know. So a record's
checksum is the fraction of a second in its date. It then travels with the file, outlives another program's changes to
other records, and ends when that program dates the record anew.
"""

import re
import zlib
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

import msgspec
from cultcache_py import CultCacheEnvelope

CHECKSUM_RECORD = ("lodur.checksums", "checksums")
"""The type and key of the record in which the first release listed checksums. It is checked, but not written."""

# Nine digits are the most that CultCache allows. The offset is RFC 3339's third way to write UTC, and marks them.
_CHECKED_DATE = re.compile(r"(.{19})\.[0-9]{9}-00:00")


def with_checksum(envelope: CultCacheEnvelope) -> CultCacheEnvelope:
    try:
        when = datetime.fromisoformat(envelope.stored_at).astimezone(UTC)
    except (ValueError, TypeError, OverflowError):
        when = datetime.now(UTC)
    return replace(envelope, stored_at=_date_with_checksum(envelope, when.isoformat()[:19]))


def first_damaged_key(envelopes: Iterable[CultCacheEnvelope], record: CultCacheEnvelope | None) -> str | None:
    """The key of a record that fails its own checksum, or the one that the checksum `record` lists for it."""
    rows = msgspec.msgpack.decode(record.payload, type=list[tuple[str, str, str, int]]) if record else []
    listed = {(kind, key, stored_at): checksum for kind, key, stored_at, checksum in rows}
    for each in envelopes:
        checksum = listed.get((each.type, each.key, each.stored_at))
        if (checksum is not None and checksum != zlib.crc32(each.payload)) or _fails_own_checksum(each):
            return each.key
    return None


def _fails_own_checksum(envelope: CultCacheEnvelope) -> bool:
    # The C# runtime encodes every record again when it saves, and keeps the dates, but under schema ids of its own.
    if not (envelope.schema_id or "").startswith("lodur."):
        return False
    found = _CHECKED_DATE.fullmatch(envelope.stored_at)
    return found is not None and envelope.stored_at != _date_with_checksum(envelope, found[1])


def _date_with_checksum(envelope: CultCacheEnvelope, second: str) -> str:
    checksum = zlib.crc32(envelope.payload, zlib.crc32(f"{envelope.type}\n{envelope.key}\n{second}\n".encode()))
    return f"{second}.{checksum % 10**9:09}-00:00"
