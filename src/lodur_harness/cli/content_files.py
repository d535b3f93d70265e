"""Reads a file that a user names as content: a store, an MJCF level or a character."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from lodur_harness.cli.playing import simulating
from lodur_harness.cli.terminal import complain

if TYPE_CHECKING:
    from lodur.content import Document

STORE_SIGNATURE = b"cultcache.store"


def read_file(file: Path, name: str | None = None, bones: dict[str, str] | None = None) -> list[Document]:
    """The documents of a store, the one level of an MJCF file, or a character's sort and avatar."""
    from lodur.content import read_documents
    from lodur_harness.characters import SUFFIXES, character_documents

    if file.suffix.lower() in SUFFIXES:
        return character_documents(file, name, bones)
    if bones:
        raise ValueError(f"--bone is for a character: {', '.join(SUFFIXES)}.")
    if not _is_store(file):
        from lodur.content.mjcf import level_from_mjcf

        with simulating(), warnings.catch_warnings(record=True) as caught:
            level = level_from_mjcf(file, name)
        for warning in dict.fromkeys(str(each.message).partition("\n")[0] for each in caught):
            complain(f"MuJoCo warns: {warning}")
        return [level]
    if name is not None:
        raise ValueError("--name is for an MJCF level or a character. A store's documents keep their names.")
    documents = read_documents(file)
    if not documents:
        raise ValueError(f"The store {file} holds none of Lodur's documents.")
    return documents


def _is_store(file: Path) -> bool:
    try:
        if not file.is_file():
            return False
        with file.open("rb") as opened:
            return file.suffix == ".cc" or STORE_SIGNATURE in opened.read(32)
    except OSError:
        return False  # the level's reader says why
