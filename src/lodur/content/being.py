"""A pixel world's saved being: its document, its file, and the lock that makes one server its only writer."""

from pathlib import Path

from filelock import FileLock, Timeout

from lodur.content.being_document import (
    BeingDocument,
    EarlierLife,
    SavedBody,
    SavedFruit,
    SavedHappening,
    SavedLine,
    SavedSamples,
)
from lodur.content.envelopes import from_envelope, record_address, to_envelope
from lodur.content.store_file import DamagedStoreError, Envelopes, StoreFile

__all__ = [
    "BeingDocument",
    "BeingFile",
    "EarlierLife",
    "SavedBody",
    "SavedFruit",
    "SavedHappening",
    "SavedLine",
    "SavedSamples",
]

_TYPE = record_address(BeingDocument.KIND, "")[0]


class BeingFile:
    """A world folder's `being.cc`. It locks the folder until `close`, or until the process ends in any way."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._file = folder, StoreFile(folder / "being.cc")
        self.repair: str | None = None  # a message for the user, if `read` had to restore the backup
        self._lock = FileLock(folder / "server.lock", timeout=0, thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise ValueError(f"Another server is running the world in {folder}. Use that one, or stop it.") from None
        except FileExistsError:
            raise ValueError(f"{folder} is a file, and a world is a folder.") from None
        except OSError as error:
            raise ValueError(f"Cannot keep a world in {folder}: {(error.strerror or str(error)).lower()}.") from None

    def read(self) -> BeingDocument | None:
        """The being, or None in a new world. A damaged file is set aside, and its backup is read in its place."""
        try:
            return _being_in(self._file.read())
        except DamagedStoreError as damage:
            try:
                kept = self._file.restore_backup()
            except ValueError:
                raise damage from None
        self.repair = f"{self._file.path} was damaged, so the save before it is in use. The damaged file is {kept}."
        return _being_in(self._file.read())

    def write(self, being: BeingDocument) -> None:
        def change(envelopes: Envelopes) -> None:
            for place in [place for place in envelopes if place[0] == _TYPE]:
                del envelopes[place]
            envelopes.update(_as_envelopes(being))

        self._file.rewrite(change)

    def archive(self, being: BeingDocument) -> None:
        """Keep a whole life under `lives/`, numbered from 1. A record that is already there is never replaced."""
        number = len(being.ancestors) + 1
        while (path := self.folder / "lives" / f"{number:04}.cc").exists():
            number += 1
        StoreFile(path).overwrite(_as_envelopes(being))

    def read_earlier(self, life: EarlierLife, number: int) -> BeingDocument:
        """The archived record of the folder's `number`th being, counted from 1, or a `ValueError` that says why not."""
        lives = self.folder / "lives"
        fault = f"{lives / f'{number:04}.cc'} is missing, or is another being's."
        # `archive` skips a number that is taken, so the record may be in a later file.
        for path in sorted(lives.glob("*.cc")):
            if not (path.stem.isdecimal() and int(path.stem) >= number):
                continue
            try:
                being = _being_in(StoreFile(path).read())
            except ValueError as error:
                if int(path.stem) == number:
                    fault = f"{path} is damaged." if isinstance(error, DamagedStoreError) else str(error)
                continue
            if being and len(being.ancestors) + 1 == number:
                if (being.name, being.born, being.died_s or being.time_s) == (life.name, life.born, life.age_s):
                    return being
            elif being and being.born > life.ended:
                break
        raise ValueError(f"The record of {life.name} cannot be opened. {fault}")

    def close(self) -> None:
        self._lock.release()


def _as_envelopes(being: BeingDocument) -> Envelopes:
    return {record_address(being.KIND, being.name): to_envelope(being)}


def _being_in(envelopes: Envelopes) -> BeingDocument | None:
    for (kind, key), envelope in envelopes.items():
        if kind == _TYPE:
            being = from_envelope(envelope, BeingDocument.KIND, key.partition("/")[2])
            assert isinstance(being, BeingDocument)
            return being
    return None
