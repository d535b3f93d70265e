"""Keeps the levels and sorts that were deleted, replaced or left unsaved, each in a store file of its own."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast, get_args

from lodur.content import Document, read_documents, write_documents
from lodur_harness.server.protocol.scene import ContentKind, TrashEntry, TrashReason

MOST_KEPT = 20  # for each reason, so that saving often never pushes a deleted level out
_FILE_NAME = re.compile(rf"([0-9]{{1,9}})-({'|'.join(get_args(TrashReason))})\.cc")


class Trash:
    """A file holds one level or sort, with the user's documents that it needs. Write only under the store's lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._entries: dict[tuple[Path, float], TrashEntry] = {}

    def entries(self) -> list[TrashEntry]:
        """Returns what can be restored, newest first."""
        entries = {}
        for number, (file, reason) in self._files().items():
            with suppress(OSError, ValueError):  # a file that is damaged, or has just gone, cannot be restored
                time = file.stat().st_mtime
                key = file, time
                if (entry := self._entries.get(key)) is None:
                    subject = _subject_first(read_documents(file))[0]
                    entry = TrashEntry(number, cast(ContentKind, subject.KIND), subject.name, reason, time)
                entries[key] = entry
        self._entries = entries
        return list(entries.values())

    def add(self, documents: Sequence[Document], reason: TrashReason) -> int:
        number = max(self._files(), default=0) + 1
        write_documents(self._folder / f"{number:04}-{reason}.cc", documents)
        return number

    def read(self, number: int) -> list[Document]:
        """Returns the level or the sort, and then what it needs."""
        if number not in (files := self._files()):
            raise ValueError("That is no longer in the trash.")
        return _subject_first(read_documents(files[number][0]))

    def remove(self, number: int) -> None:
        for file in self._folder.glob(f"{number:04}-*"):  # with its lock
            file.unlink(missing_ok=True)

    def prune(self) -> None:
        files = self._files()
        for reason in get_args(TrashReason):
            for number in [number for number, (_, its) in files.items() if its == reason][MOST_KEPT:]:
                self.remove(number)

    def _files(self) -> dict[int, tuple[Path, TrashReason]]:
        matches = ((file, _FILE_NAME.fullmatch(file.name)) for file in self._folder.glob("*.cc"))
        found = {int(match[1]): (file, cast(TrashReason, match[2])) for file, match in matches if match}
        return dict(sorted(found.items(), reverse=True))


def _subject_first(documents: list[Document]) -> list[Document]:
    documents = sorted(documents, key=lambda each: (each.KIND != "level", each.KIND != "puppet"))
    if not documents or documents[0].KIND not in get_args(ContentKind):
        raise ValueError("That file of the trash holds no level or sort.")
    return documents
