"""Writes a file whole or not at all."""

import os
import secrets
from os import PathLike
from pathlib import Path

from boltons.fileutils import atomic_save


def checked_suffix(path: str | PathLike[str], *suffixes: str) -> str:
    if (suffix := Path(path).suffix.lower()) not in suffixes:
        raise ValueError(f"Cannot write {str(path)!r}: its name must end in {' or '.join(suffixes)}.")
    return suffix


def save(path: str | PathLike[str], content: bytes) -> None:
    if not Path(path).parent.is_dir():
        raise ValueError(f"Cannot write {str(path)!r}: there is no folder {str(Path(path).parent)!r}.")
    with atomic_save(os.path.realpath(path), part_file=f".lodur-{secrets.token_hex(6)}.part") as file:
        file.write(content)
