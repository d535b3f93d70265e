"""Decodes PNG files to exact RGBA, and encodes them. Pillow decompresses; bit depth and transparency are handled here.

`Image.convert` clips 16-bit grey and misreads a transparent colour, and Pillow accepts some damaged files.
"""

import io
import struct
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]

MAX_PIXELS = 2048 * 2048
SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY = 0
RGB = 2
PALETTE = 3
GREY_ALPHA = 4
RGBA = 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {GREY: (1, 2, 4, 8, 16), RGB: (8, 16), PALETTE: (1, 2, 4, 8), GREY_ALPHA: (8, 16), RGBA: (8, 16)}
ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
MAX_CHUNKS = 100_000
HALF_WRITTEN = "it may be half written"


class Header(NamedTuple):
    width: int
    height: int
    depth: int
    colour: int
    compression: int
    filtering: int
    interlace: int


def decode_png(data: bytes, *, size: tuple[int, int] | None = None, numbers: bool = False) -> Pixels:
    """Returns RGBA rows as stored, with no gamma or colour profile. Raises `ValueError` for a damaged file.

    With `numbers`, a 16-bit grey file whose values all fit in a byte holds those values, not near-black.
    """
    header = _read_header(data)
    if size is not None and header[:2] != size:
        raise ValueError(f"it is {header.width}×{header.height} pixels, and must be {size[0]}×{size[1]}")
    if header.width * header.height > MAX_PIXELS:
        raise ValueError(f"it is {header.width}×{header.height} pixels, and the limit is {MAX_PIXELS:,} in all")
    chunks = _read_chunks(data)
    samples = _read_samples(header, chunks)
    if header.colour == PALETTE:
        return _look_up(samples[..., 0], chunks.get(b"PLTE", b""), chunks.get(b"tRNS", b""))

    unscaled = numbers and header.colour == GREY and samples.max() < 256
    levels = samples >> 8 if samples.dtype == np.uint16 and not unscaled else samples
    pixels = np.full((header.height, header.width, 4), 255, np.uint8)
    pixels[..., :3] = levels[..., :3] if levels.shape[2] >= 3 else levels[..., :1]
    if header.colour in (GREY_ALPHA, RGBA):
        pixels[..., 3] = levels[..., -1]
    elif len(chunks.get(b"tRNS", b"")) == 2 * CHANNELS[header.colour]:
        pixels[_is_transparent_colour(header, chunks, samples), 3] = 0
    return pixels


def encode_png(pixels: Pixels) -> bytes:
    """Returns an 8-bit PNG with no chunk that could change a colour."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=3)
    return file.getvalue()


def without_hidden_colour(pixels: Pixels) -> Pixels:
    """Blackens fully transparent pixels, so that equal pictures have equal bytes whatever the editor."""
    return np.where(pixels[..., 3:] == 0, np.uint8(0), pixels)


def _read_header(data: bytes) -> Header:
    if not data.startswith(SIGNATURE[: len(data)]):
        raise ValueError("it is not a PNG file; export it as PNG")
    if len(data) < 33:
        raise ValueError(f"it ends after {len(data)} bytes; {HALF_WRITTEN}")
    header = Header(*struct.unpack_from(">IIBBBBB", data, 16))
    known = header.depth in DEPTHS.get(header.colour, ()) and header[4:] in ((0, 0, 0), (0, 0, 1))
    if data[8:16] != b"\0\0\0\x0dIHDR" or not known or 0 in header[:2]:
        raise ValueError("its PNG header is damaged")
    return header


def _read_chunks(data: bytes) -> dict[bytes, bytes]:
    """Returns the chunks that define the pixels. Profiles, gamma and text are skipped."""
    found: dict[bytes, list[bytes]] = {b"IHDR": [], b"PLTE": [], b"tRNS": [], b"IDAT": []}
    at = len(SIGNATURE)
    for _ in range(MAX_CHUNKS):
        kind = data[at + 4 : at + 8]
        end = at + 12 + int.from_bytes(data[at : at + 4])
        if end > len(data):
            raise ValueError(f"it ends early, after {len(data):,} bytes; {HALF_WRITTEN}")
        if not kind.isalpha() or (
            kind in found and zlib.crc32(data[at + 4 : end - 4]).to_bytes(4) != data[end - 4 : end]
        ):
            raise ValueError(f"it is damaged in the chunk at byte {at:,}; {HALF_WRITTEN}")
        if kind == b"IEND":
            return {name: b"".join(parts) for name, parts in found.items() if parts}
        if kind in found:
            found[kind].append(data[at + 8 : end - 4])
        at = end
    raise ValueError(f"it has more than {MAX_CHUNKS:,} chunks")


def _read_samples(
    header: Header, chunks: dict[bytes, bytes], *, low_bytes: bool = False
) -> NDArray[np.uint8 | np.uint16]:
    """Returns (rows, columns, channels). Pillow keeps 16 bits only for grey, and widens shallow grey to 8."""
    try:
        wanted = _raw_length(header)
        if len(zlib.decompressobj().decompress(chunks.get(b"IDAT", b""), wanted)) < wanted:
            raise ValueError(f"some of its rows are missing; {HALF_WRITTEN}")
        parts = [(b"IHDR", struct.pack(">IIBBBBB", *header)), (b"IDAT", chunks[b"IDAT"]), (b"IEND", b"")]
        bare = SIGNATURE + b"".join(len(b).to_bytes(4) + k + b + zlib.crc32(k + b).to_bytes(4) for k, b in parts)
        with Image.open(io.BytesIO(bare), formats=["PNG"]) as image:
            if low_bytes:  # read as little-endian, each sample's "high" byte is its low one
                image.tile = [tile._replace(args="RGB;16L") for tile in image.tile]
            samples = np.asarray(image.convert("L") if image.mode == "1" else image)
    except (OSError, SyntaxError, zlib.error) as error:
        raise ValueError(f"its pixels are damaged ({error})") from None
    return samples.reshape(header.height, header.width, -1)


def _raw_length(header: Header) -> int:
    bits = header.depth * CHANNELS[header.colour]
    passes = ADAM7 if header.interlace else ((0, 0, 1, 1),)
    shapes = [(len(range(x, header.width, dx)), len(range(y, header.height, dy))) for x, y, dx, dy in passes]
    return sum(rows * (1 + (columns * bits + 7) // 8) for columns, rows in shapes if columns)


def _is_transparent_colour(
    header: Header, chunks: dict[bytes, bytes], samples: NDArray[np.uint8 | np.uint16]
) -> NDArray[np.bool_]:
    """The one transparent colour is named at the file's own depth, so it is compared there."""
    top = 2**header.depth - 1
    key = (np.frombuffer(chunks[b"tRNS"], ">u2") & top) * max(255 // top, 1)
    if header.colour == RGB and header.depth == 16:
        samples = samples.astype(np.uint16) * 256 + _read_samples(header, chunks, low_bytes=True)
    return np.asarray(np.all(samples == key, axis=2))


def _look_up(indices: NDArray[np.uint8 | np.uint16], colours: bytes, alphas: bytes) -> Pixels:
    count = min(len(colours) // 3, 256)
    if indices.max() >= count:
        y, x = np.argwhere(indices >= count)[0]
        raise ValueError(f"pixel ({x}, {y}) uses entry {indices[y, x]} of a palette of {count} colours")
    palette = np.empty((count, 4), np.uint8)
    palette[:, :3] = np.frombuffer(colours[: 3 * count], np.uint8).reshape(-1, 3)
    palette[:, 3] = np.frombuffer(alphas.ljust(count, b"\xff")[:count], np.uint8)
    return palette[indices]
