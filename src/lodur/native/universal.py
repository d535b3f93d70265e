"""Join macOS libraries for several processors into one universal file, as Apple's `lipo` does."""

import struct
from collections.abc import Sequence

_MAGIC = 0xCAFEBABE
_PAGE_BITS = 14  # Apple silicon maps a library in pages of 16 KB


def universal(libraries: Sequence[bytes]) -> bytes:
    """Each library is copied unchanged, so its signature still holds."""
    page = 2**_PAGE_BITS
    header, body = struct.pack(">II", _MAGIC, len(libraries)), b""
    for library in libraries:
        body += bytes(-len(body) % page)
        processor, variant = struct.unpack_from("<II", library, 4)
        header += struct.pack(">5I", processor, variant, page + len(body), len(library), _PAGE_BITS)
        body += library
    return header.ljust(page, b"\0") + body
