"""The recording's format: a fixed header, the software's versions as JSON, and the run as compressed MessagePack."""

import hashlib
import platform
import struct
import zlib
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta, Struct

from lodur.content import describe_error
from lodur.content.documents import MOST_LINKS, MOST_OBJECTS, MOST_PUPPETS
from lodur_harness.sandbox.recording.inputs import Defined, Input
from lodur_harness.server.protocol.tools import Launch, LoadLevel
from lodur_harness.text import printable

FORMAT_VERSION = 1
SUFFIX = ".replay"
MAX_FRAMES = 2 * 3600 * 60
MAX_INPUTS = 200_000
MAX_DEFINITIONS = 1000
MAX_BYTES = 32 * 2**20  # of the file, and of the run once it is unpacked
MAX_VERSIONS_BYTES = 1024
CHECKSUM = struct.Struct("<I")
_SIGNATURE = b"LODURRUN"
_HEADER = struct.Struct("<8sH32sH")  # signature, version, checksum of the rest, length of the versions

_Word: TypeAlias = Annotated[str, Meta(pattern=r"^[ -~]{1,60}\Z")]  # it will be printed to a terminal


class Versions(Struct):
    """The software that made a recording. A run repeats exactly only where these are all the same."""

    lodur: _Word
    mujoco: _Word
    numba: _Word
    platform: _Word

    @staticmethod
    def current() -> "Versions":
        lodur, mujoco, numba = map(metadata.version, ("lodur", "mujoco", "numba"))
        return Versions(lodur, mujoco, numba, f"{platform.system()} {platform.machine()}")

    def caveat(self) -> str | None:
        titles = ("Lodur ", "MuJoCo ", "Numba ", "")
        rows = zip(titles, msgspec.structs.astuple(self), msgspec.structs.astuple(Versions.current()), strict=True)
        found = [f"{title}{then} (this is {now})" for title, then, now in rows if then != now]
        return f"It was recorded on {' and '.join(found)}, so it may not replay exactly." if found else None


class Start(Struct):
    opening: LoadLevel | Launch
    content: Defined
    speed: Annotated[float, Meta(ge=0.05, le=2)]
    puppets: Annotated[int, Meta(ge=1, le=MOST_PUPPETS)]  # these three are the capacity
    objects: Annotated[int, Meta(ge=0, le=MOST_OBJECTS)]
    links: Annotated[int, Meta(ge=0, le=MOST_LINKS)]


class Recording(Struct):
    start: Start
    frames: Annotated[int, Meta(ge=0, le=MAX_FRAMES)]
    # Each input follows the number of frames before it.
    inputs: Annotated[list[tuple[int, Input]], Meta(max_length=MAX_INPUTS)] = msgspec.field(name="deeds")
    checksums: bytes  # of the world at the start, and then after each frame and each input in turn
    is_cut_short: bool

    def __post_init__(self) -> None:
        times = [0, *(frame for frame, _ in self.inputs), self.frames]
        if times != sorted(times):
            raise ValueError("its commands are out of order")
        if len(self.checksums) != CHECKSUM.size * (1 + self.frames + len(self.inputs)):
            raise ValueError("its checksums do not match its length")
        if sum(isinstance(recorded_input, Defined) for _, recorded_input in self.inputs) > MAX_DEFINITIONS:
            raise ValueError(f"its content changes over {MAX_DEFINITIONS} times")


def pack(recording: Any, versions: Versions | None = None) -> bytes:
    versions_json = msgspec.json.encode(versions or Versions.current())
    rest = versions_json + zlib.compress(msgspec.msgpack.encode(recording), 3)
    return _HEADER.pack(_SIGNATURE, FORMAT_VERSION, hashlib.sha256(rest).digest(), len(versions_json)) + rest


def read_recording(path: Path) -> tuple[Recording, Versions]:
    """Reads a recording, or raises a one-line `ValueError` that says what is wrong with the file."""
    try:
        if not path.is_file():
            raise ValueError("It is not a plain file." if path.exists() else "There is no such file.")
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"It is over {MAX_BYTES >> 20} MB.")
        return unpack(path.read_bytes())
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from None
    except ValueError as error:
        raise ValueError(f"Cannot replay {path}. {error}") from None


def unpack(content: bytes) -> tuple[Recording, Versions]:
    if len(content) < _HEADER.size or not content.startswith(_SIGNATURE):
        raise ValueError("It is not a recording of Lodur's sandbox, or its start is damaged.")
    _, version, checksum, maker_length = _HEADER.unpack_from(content)
    if version != FORMAT_VERSION:
        raise ValueError(
            f"It is in format {version}, and this Lodur reads {FORMAT_VERSION}: it is damaged, or from a newer release."
        )
    rest = memoryview(content)[_HEADER.size :]
    if hashlib.sha256(rest).digest() != checksum:
        raise ValueError("It is damaged or cut short: it does not match its checksum.")
    versions = None
    try:
        versions = msgspec.json.decode(rest[: min(maker_length, MAX_VERSIONS_BYTES)], type=Versions)
        unpacker = zlib.decompressobj()
        body = unpacker.decompress(rest[maker_length:], MAX_BYTES + 1)
        if len(body) > MAX_BYTES:
            raise ValueError(f"it unpacks to over {MAX_BYTES >> 20} MB")
        return msgspec.msgpack.decode(body, type=Recording), versions
    except (ValueError, msgspec.MsgspecError, zlib.error, RecursionError) as error:
        if versions and versions.lodur != Versions.current().lodur:
            raise ValueError(
                f"This release cannot read it. Replay it with Lodur {versions.lodur}, which made it."
            ) from None
        raise ValueError(f"It is damaged: {printable(describe_error(error)):.300}") from None
