"""Output files: checked before the work starts, and replaced only once the new one is whole."""

import codecs
import csv
import os
import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from boltons.fileutils import AtomicSaver, atomic_save


def check_output(path: Path, suffixes: Sequence[str]) -> None:
    """Raise ValueError unless `path` has one of `suffixes` and can be written."""
    problem = None
    try:
        target = Path(os.path.realpath(path))
        if path.suffix.lower() not in suffixes:
            problem = f"its name must end in {' or '.join(suffixes)}"
        elif not target.parent.is_dir():
            problem = f"there is no folder {str(path.parent)!r}"
        elif target.exists() and not target.is_file():
            problem = "it is a folder" if target.is_dir() else "it is not a plain file"
        elif target.exists() and not os.access(target, os.W_OK):
            problem = "it is read-only"
        else:
            TemporaryFile(dir=target.parent).close()
    except OSError as error:
        problem = (error.strerror or str(error)).lower()
    if problem:
        raise ValueError(f"Cannot write {str(path)!r}: {problem}.")


def atomic_output(path: Path) -> AtomicSaver:
    """Opens a binary file that replaces `path`, or the target of a link there, if the `with` block succeeds."""
    # The default temporary name would be too long for some paths, and shared by two writers.
    return atomic_save(os.path.realpath(path), part_file=f".lodur-{secrets.token_hex(6)}.part")


def write_csv(rows: Iterable[Iterable[object]], path: Path) -> None:
    with atomic_output(path) as file:
        csv.writer(codecs.getwriter("utf-8")(file)).writerows(rows)
