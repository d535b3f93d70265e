"""The shipped documents are declared in code, and reach a game as a store like any other."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from lodur.content.envelopes import address, seal
from lodur.content.shipped import shipped_documents
from lodur.content.store_file import DamagedStoreError, Envelopes, StoreFile


def shipped_through(folder: Path) -> Envelopes:
    """Read from a store in the folder, which is written again whenever it differs from the declarations."""
    try:
        return _through(StoreFile(folder / "shipped.cc"))
    except ValueError:  # a game's folder may be read-only, or hold a store in a newer format
        with TemporaryDirectory() as scratch:
            return _through(StoreFile(Path(scratch) / "shipped.cc"))


def _through(file: StoreFile) -> Envelopes:
    declared = _declared()
    try:
        stored = file.read()
    except DamagedStoreError:
        stored = {}
    if _contents(stored) != _contents(declared):
        file.overwrite(declared)
        stored = file.read()
    if _contents(stored) != _contents(declared):
        raise ValueError(f"Another release of Lodur is writing {file.path}.")
    return {place: stored[place] for place in declared}


def _contents(envelopes: Envelopes) -> dict[tuple[str, str], object]:
    return {place: (each.payload, each.catalog_entry) for place, each in envelopes.items()}


@cache
def _declared() -> Envelopes:
    return {address(each.KIND, each.name): seal(each) for each in shipped_documents()}
