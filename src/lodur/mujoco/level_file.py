"""Reads a level from an MJCF file."""

import math
from os import PathLike
from pathlib import Path

import charset_normalizer
import mujoco
from charset_normalizer.utils import any_specified_encoding

from lodur.mujoco.references import References

LARGEST_LEVEL_BYTES = 32 * 2**20


def load_level(path: str | PathLike[str]) -> mujoco.MjSpec:
    """Read an MJCF file. Whatever is wrong with it is a one-line `ValueError`."""
    file = Path(path)
    try:
        if not file.is_file():
            raise ValueError("it is a folder" if file.is_dir() else "there is no such file")
        if file.stat().st_size > LARGEST_LEVEL_BYTES:
            raise ValueError(f"it is over {LARGEST_LEVEL_BYTES >> 20} MB")
        spec = _parsed(file.resolve())
        References(spec, copy := spec.copy()).check_without_puppets()
        copy.compile()
    except (OSError, ValueError, mujoco.FatalError) as error:
        raise ValueError(f"The level {file} cannot be used: {' '.join(str(error).split())}") from None
    return spec


def _parsed(file: Path) -> mujoco.MjSpec:
    if file.suffix == ".mjz":
        return mujoco.MjSpec.from_file(str(file))
    # MuJoCo picks its parser by the suffix, and finds includes and assets beside the name that it is given.
    name = str(file if file.suffix in (".xml", ".urdf") else file.with_name(f"{file.name}.xml"))
    return mujoco.MjSpec.from_file(name, include={name: _as_utf_8(file.read_bytes())})


def _as_utf_8(content: bytes) -> bytes:
    """MuJoCo reads UTF-8 whatever a file declares, so valid UTF-8 keeps the names that it has in plain MuJoCo."""
    if content.decode(errors="ignore").encode() == content and b"\0" not in content:
        return content
    # Markup is no prose to judge an encoding by, so with these settings a BOM or the declaration decides, and then
    # the first encoding that is valid for the whole file.
    encodings = ["utf_8", "utf_16", "cp1252", any_specified_encoding(content) or "latin_1"]
    text = charset_normalizer.from_bytes(content, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=encodings)
    return str(text.best()).encode()
