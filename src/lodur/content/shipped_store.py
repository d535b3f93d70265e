"""The shipped documents are declared in code, and reach a game as a store like any other."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from lodur.content.envelopes import record_address, to_envelope
from lodur.content.shipped import shipped_documents
from lodur.content.store_file import DamagedStoreError, Envelopes, StoreFile


def load_shipped(folder: Path) -> Envelopes:
    """The shipped documents, from the folder's `shipped.cc`, which is rewritten if it differs from the code."""
    try:
        return _synced(StoreFile(folder / "shipped.cc"))
    except ValueError:  # a game's folder may be read-only, or hold a store in a newer format
        with TemporaryDirectory() as scratch:
            return _synced(StoreFile(Path(scratch) / "shipped.cc"))


def _synced(file: StoreFile) -> Envelopes:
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
    return {record_address(each.KIND, each.name): to_envelope(each) for each in shipped_documents()}
