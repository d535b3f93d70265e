"""Where the C, C# and Unity sources are: beside this file in a wheel, or at the top of a checkout."""

import shutil
from pathlib import Path

_PACKED = Path(__file__).with_name("bindings")
BINDINGS = _PACKED if _PACKED.is_dir() else Path(__file__).parents[3] / "bindings"


def copy_folder(source: Path, destination: Path) -> None:
    """Copy what there is, if anything, and leave behind the modes of an install that is read-only."""
    for file in filter(Path.is_file, source.rglob("*")):
        copy_file(file, destination / file.relative_to(source))


def copy_file(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)
