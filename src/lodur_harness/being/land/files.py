"""Reads one file of a world folder, with errors that name the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MEGABYTE = 1024 * 1024
MAX_PNG_BYTES = 32 * MEGABYTE


class WorldError(ValueError):
    """A world folder cannot be used. Each problem names its file and its cause."""

    def __init__(self, *problems: str) -> None:
        super().__init__(" ".join(problems))
        self.problems = problems


@contextmanager
def errors_naming(path: Path) -> Iterator[None]:
    """Turns an error in the block into a `WorldError` that names the file."""
    try:
        yield
    except FileNotFoundError:
        raise WorldError(f"{path.name}: it is missing.") from None
    except OSError as error:
        raise WorldError(f"{path.name}: it cannot be read ({error.strerror}).") from None
    except ValueError as error:
        raise WorldError(f"{path.name}: {error}.") from None


def read_limited(path: Path, limit: int = MAX_PNG_BYTES) -> bytes:
    size = path.stat().st_size
    if not path.is_file():
        raise ValueError("it is not a file")
    if size > limit:
        raise ValueError(f"it is {size:,} bytes, and the limit is {limit // MEGABYTE} MB")
    with path.open("rb") as file:
        return file.read(min(os.fstat(file.fileno()).st_size, limit))  # `read` reserves all that it is asked for
