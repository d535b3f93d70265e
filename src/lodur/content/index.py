"""Documents in memory, found by kind and name in constant time."""

from collections.abc import Container, Mapping
from typing import TypeAlias

from lodur.common import checks
from lodur.content.documents import Document
from lodur.content.values import composed

Key: TypeAlias = tuple[str, str]
"""A kind and a name."""


class DocumentIndex:
    """Maps a key to its document, or to the reason why that cannot be used.

    A name is kept as it was saved, and is also found by any spelling that Unicode holds equal. A store may hold two
    such spellings side by side, so an exact match comes first.
    """

    def __init__(self, entries: Mapping[Key, Document | str]) -> None:
        self._entries: dict[Key, Document | str] = {}
        self._spellings: dict[Key, Key] = {}
        for key, entry in entries.items():
            self[key] = entry

    def __setitem__(self, key: Key, entry: Document | str) -> None:
        self._entries[key] = entry
        self._spellings.setdefault((key[0], composed(key[1])), key)

    def __contains__(self, key: Key) -> bool:
        """Whether a document has exactly this spelling."""
        return key in self._entries

    def __or__(self, over: "DocumentIndex") -> "DocumentIndex":
        return DocumentIndex(self._entries | over._entries)

    def without(self, keys: Container[Key]) -> "DocumentIndex":
        return DocumentIndex({key: entry for key, entry in self._entries.items() if key not in keys})

    def spelling(self, kind: str, name: str) -> Key:
        """The key under which a document of this name is stored, or else the key as it is given."""
        if not isinstance(name, str):
            return kind, ""  # which is no document's name
        key = kind, name
        return key if key in self._entries else self._spellings.get((kind, composed(name)), key)

    def find(self, kind: str, name: str) -> Document | str | None:
        return self._entries.get(self.spelling(kind, name))

    def require(self, kind: str, name: str) -> Document:
        """The document, or a `ValueError` that lists the choices or says why it is unusable."""
        found = self.find(kind, name)
        if found is None:
            checks.index_of(kind, name, (each for its, each in self._entries if its == kind))
        if not isinstance(found, Document):
            raise ValueError(found)
        return found

    def documents(self) -> list[Document]:
        return [each for each in self._entries.values() if isinstance(each, Document)]

    def problems(self) -> list[str]:
        return [each for each in self._entries.values() if isinstance(each, str)]
