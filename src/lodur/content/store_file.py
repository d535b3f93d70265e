"""One CultCache file, kept safely. Everything that `cultcache-py` leaves to its caller is here.

It works on envelopes and never looks inside one, so documents of any other type pass through unchanged.
"""

import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import TypeAlias

from boltons.fileutils import atomic_save
from cultcache_py import CultCacheEnvelope, SingleFileMessagePackBackingStore
from filelock import FileLock, Timeout

from lodur.content.checksums import CHECKSUM_RECORD, first_damaged_key
from lodur.content.envelopes import for_saving

LARGEST_STORE_BYTES = 64 * 2**20
LOCK_TIMEOUT_S = 5.0
STORE_FORMAT = "cultcache.store.v1"
# After the heads of a MessagePack array and a string. Nothing is assumed of what a later format puts behind it.
_HEADER = re.compile(rb".{2,10}?(cultcache\.store\.v([1-9][0-9]*)(?:\.[a-z-]+)*)", re.DOTALL)

Envelopes: TypeAlias = dict[tuple[str, str], CultCacheEnvelope]
"""By type and key."""


class DamagedStoreError(ValueError):
    """A store's file cannot be trusted. Nothing is written to it until it is restored or moved away."""


class StoreFile:
    """A reader sees one whole save or the next. Writers take turns, and each builds on the one before."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.backup = self._beside("backup")
        self._locking_thread: int | None = None

    def read(self) -> Envelopes:
        """The file's envelopes, or none if there is no file."""
        try:
            return _load(self.path)
        except DamagedStoreError as error:
            raise DamagedStoreError(
                f"The store {self.path} cannot be opened: {error}. {self._recovery_advice()}"
            ) from None

    def rewrite(self, change: Callable[[Envelopes], None]) -> None:
        """Let `change` edit the newest contents, then save them. If anything fails, the file stays as it was."""
        with self._saving():
            envelopes = self.read()
            change(envelopes)
            content = self._encode(envelopes)
            if self.path.exists():
                self._write(self.backup, self.path.read_bytes())
            self._write(self.path, content)

    def overwrite(self, envelopes: Envelopes) -> None:
        """Save with no regard for what was there, and no backup: for a file that can be made again."""
        with self._saving():
            self._write(self.path, self._encode(envelopes))

    def restore_backup(self) -> Path | None:
        """Go back to the save before the last. Returns where the replaced file is kept, if there was one."""
        with self._saving():
            _refuse_newer_format(self.path)
            _refuse_newer_format(self.backup)
            if not self._has_good_backup():
                raise ValueError(f"There is no good backup at {self.backup}.")
            kept = None
            if self.path.exists():
                kept = next(path for n in count(1) if not (path := self._beside(f"replaced{n}")).exists())
                self._write(kept, self.path.read_bytes())
            self._write(self.path, self.backup.read_bytes())
            return kept

    def stamp(self) -> tuple[int, ...]:
        """A value that changes whenever the file does."""
        try:
            status = self.path.stat()
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out, in this program and in others. The thread that holds the lock may take it again."""
        if self._locking_thread == threading.get_ident():
            yield
            return
        with ExitStack() as held:
            with self._explaining_failure():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                # The system drops this lock when its holder dies, so a killed writer blocks nobody.
                held.enter_context(FileLock(self._beside("lock"), timeout=LOCK_TIMEOUT_S))
            self._locking_thread = threading.get_ident()
            try:
                yield
            finally:
                self._locking_thread = None

    @contextmanager
    def _saving(self) -> Iterator[None]:
        with self.locked(), self._explaining_failure():
            try:
                self._clear_drafts()
                yield
            finally:
                self._clear_drafts()

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise ValueError(f"Another program is writing {self.path}, so nothing was saved. Try again.") from None
        except OSError as error:
            raise ValueError(f"Cannot save to {self.path}: {_reason(error)}.") from None

    def _encode(self, envelopes: Envelopes) -> bytes:
        """The store's bytes. `cultcache-py` can only encode to a file, so they pass through a scratch one."""
        if not all(kind and key for kind, key in envelopes):
            raise ValueError("A document needs a type and a key.")
        draft = self._beside("draft")
        SingleFileMessagePackBackingStore(draft).push_all([for_saving(each) for each in envelopes.values()])
        if draft.stat().st_size > LARGEST_STORE_BYTES:
            raise ValueError(f"{self.path} would pass {LARGEST_STORE_BYTES >> 20} MB, so nothing was saved.")
        return draft.read_bytes()

    def _write(self, target: Path, content: bytes) -> None:
        """Replace a file durably: a power cut leaves the old file or the new one, and after this returns, the new."""
        with atomic_save(str(target), part_file=self._beside("draft.copy").name) as saved:
            saved.write(content)
        _sync_folder(target.parent)

    def _clear_drafts(self) -> None:
        for ending in ("draft", "draft.tmp", "draft.copy"):
            self._beside(ending).unlink(missing_ok=True)

    def _recovery_advice(self) -> str:
        if self._has_good_backup():
            return f"The save before it is whole, in {self.backup.name}; `lodur content restore` brings that back."
        if header := _newer_format(self.backup):
            return f"Its backup is in the format {header}, which is newer than this Lodur reads."
        return "It has no good backup; move it away to start afresh."

    def _has_good_backup(self) -> bool:
        try:
            _load(self.backup)
        except ValueError:
            return False
        return self.backup.exists()

    def _beside(self, ending: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{ending}")


def _load(path: Path) -> Envelopes:
    try:
        if not path.exists():
            return {}
        if not path.is_file():
            raise DamagedStoreError("it is not a plain file")
        _refuse_newer_format(path)
        size = path.stat().st_size
        if not 0 < size <= LARGEST_STORE_BYTES:
            raise DamagedStoreError(f"it is over {LARGEST_STORE_BYTES >> 20} MB" if size else "it is empty")
        try:
            envelopes = {(each.type, each.key): each for each in SingleFileMessagePackBackingStore(path).pull_all()}
            record = envelopes.pop(CHECKSUM_RECORD, None)
            damaged = first_damaged_key(envelopes.values(), record)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
            raise DamagedStoreError("it is damaged, or is not a CultCache store") from None
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {_reason(error)}.") from None
    if damaged is not None:
        raise DamagedStoreError(f"the document {damaged!r} is damaged")
    return envelopes


def _newer_format(path: Path) -> str | None:
    """The file's header, if that names a later format of CultCache."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            found = _HEADER.match(file.read(100))
    except OSError:
        return None  # loading it says why
    return found[1].decode() if found and found[2] != b"1" else None


def _refuse_newer_format(path: Path) -> None:
    """Raises a plain `ValueError`. A newer file is not damaged, and nothing may roll it back."""
    if header := _newer_format(path):
        raise ValueError(
            f"The store {path} is in the format {header}, and this Lodur reads {STORE_FORMAT}. "
            "It is left as it is. Open it with a newer program, or move it away."
        )


def _sync_folder(path: Path) -> None:
    """Flush a rename to the disk, which `atomic_save` leaves to the system."""
    if os.name == "posix":  # elsewhere a folder cannot be opened
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
