"""The content store: a user's documents, which override the shipped ones."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias, overload

from cultcache_py import CultCacheEnvelope
from msgspec.structs import replace
from platformdirs import user_data_path

from lodur.common import checks
from lodur.content.documents import (
    KINDS,
    AvatarDocument,
    Document,
    LevelDocument,
    ObjectDocument,
    PuppetDocument,
    SpeciesDocument,
    checked,
)
from lodur.content.envelopes import document_key, from_envelope, record_address, refuse_newer, to_envelope
from lodur.content.fields import edited
from lodur.content.index import DocumentIndex, Key
from lodur.content.references import check_self_contained, dependencies
from lodur.content.shipped_store import load_shipped
from lodur.content.store_file import Envelopes, StoreFile
from lodur.core.model.build import checked_build

Folder: TypeAlias = str | PathLike[str] | None


class ContentStore:
    """The documents in `folder`, which by default is `$LODUR_DATA`, or else the user's own data folder.

    It sees other programs' saves as they happen. `borrowed` documents override the rest, and are not saved
    until something that needs them is. A name is the same name whether its accents are composed or not.
    """

    def __init__(self, folder: Folder = None, borrowed: Iterable[Document] = ()) -> None:
        self._file = _own_file(folder)
        self.folder = self._file.path.parent
        self._borrowed = DocumentIndex({(each.KIND, each.name): _validated(each) for each in borrowed})
        self._stamp: tuple[int, ...] | None = self._file.stamp()
        self._decoder = _CachingDecoder()
        self._own = self._decoder.decode(self._file.read())
        self._damage: list[str] = []
        self._shipped = _CachingDecoder().decode(load_shipped(self.folder))
        self._all = self._shipped | self._own | self._borrowed

    def names(self, kind: str) -> list[str]:
        """The names of the usable documents: the shipped ones in their own order, then the user's."""
        checks.index_of("kind of content", kind, KINDS)
        return [each.name for each in self._current().documents() if kind == each.KIND]

    def has(self, kind: str, name: str) -> bool:
        """Whether `get` would give a document."""
        checks.index_of("kind of content", kind, KINDS)
        return isinstance(self._current().find(kind, name), Document)

    @overload
    def get(self, kind: Literal["species"], name: str) -> SpeciesDocument: ...
    @overload
    def get(self, kind: Literal["puppet"], name: str) -> PuppetDocument: ...
    @overload
    def get(self, kind: Literal["object"], name: str) -> ObjectDocument: ...
    @overload
    def get(self, kind: Literal["level"], name: str) -> LevelDocument: ...
    @overload
    def get(self, kind: Literal["avatar"], name: str) -> AvatarDocument: ...
    @overload
    def get(self, kind: str, name: str) -> Document: ...
    def get(self, kind: str, name: str) -> Document:
        checks.index_of("kind of content", kind, KINDS)
        return self._current().require(kind, name)

    def traits(self, puppet: str) -> dict[str, Any]:
        """A sort of puppet, ready for `stage.spawn(name, **traits)` or `crowd.spawn`."""
        sort = self.get("puppet", puppet)
        build = {trait: getattr(sort, trait) for trait in ("resolve", "frozen", "tempo", "height", "weight")}
        return {"species": self.get("species", sort.species).species(), **build}

    def origin(self, kind: str, name: str) -> Literal["shipped", "changed", "own"]:
        """Where a document comes from. `changed` is the user's document in place of a shipped one."""
        key = kind, self.get(kind, name).name
        if key not in self._shipped:
            return "own"
        return "changed" if key in self._own or key in self._borrowed else "shipped"

    def problems(self) -> list[str]:
        """Why each document that `names` leaves out cannot be used, and any damage since the store was opened."""
        return self._current().problems() + self._damage

    def stamp(self) -> object:
        """A value that changes whenever any program saves. It is cheap enough to poll."""
        return self._file.stamp()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers waiting, so that what is read in the block is still so when the block saves."""
        with self._file.locked():
            self._stamp = None  # a coarse file clock may not tell the last save from the one before
            yield

    def put(self, *documents: Document) -> None:
        """Save all of them or none, each in place of any with its kind and name."""
        given = {(each.KIND, each.name): _validated(each) for each in documents}

        def change(envelopes: Envelopes) -> None:
            index = self._shipped | self._decoder.decode(envelopes)
            new = _with_stored_spellings(index, given)
            index |= DocumentIndex(new)
            waiting = list(new.values())
            while waiting:
                document = waiting.pop()
                for need in dependencies(document):
                    if index.find(*need) is None and self._borrowed.find(*need):
                        borrowed = self._borrowed.require(*need)
                        index[borrowed.KIND, borrowed.name] = borrowed
                        waiting.append(borrowed)
                    index.require(*need)
                place = record_address(document.KIND, document.name)
                if place in envelopes:
                    refuse_newer(envelopes[place], document.KIND, document.name)
                envelopes[place] = to_envelope(document)

        self._save(change)
        self._borrowed = self._borrowed.without({self._borrowed.spelling(*key) for key in given})
        self._stamp = None

    def delete(self, kind: str, name: str) -> None:
        """Delete one of the user's documents. A shipped one that it overrode is then in use again."""
        checks.index_of("kind of content", kind, KINDS)
        borrowed = self._borrowed.spelling(kind, name)

        def change(envelopes: Envelopes) -> None:
            own = self._decoder.decode(envelopes)
            if (key := own.spelling(kind, name)) not in own:
                if borrowed in self._borrowed:
                    return
                (self._shipped | own).require(kind, name)
                raise ValueError(f"The {kind} {name!r} ships with Lodur. It can be changed, but not deleted.")
            left = own.without({key})
            users = [
                each for each in left.documents() if any(own.spelling(*need) == key for need in dependencies(each))
            ]
            if users and key not in self._shipped:
                raise ValueError(f"The {users[0].KIND} {users[0].name!r} needs the {kind} {name!r}. Change that first.")
            for place in [place for place, each in envelopes.items() if document_key(each) == key]:
                del envelopes[place]

        self._save(change)
        self._borrowed = self._borrowed.without({borrowed})
        self._stamp = None

    @staticmethod
    def restore_backup(folder: Folder = None) -> Path | None:
        """Go back to the save before the last. Returns where the replaced file is kept, if there was one."""
        return _own_file(folder).restore_backup()

    def _save(self, change: Callable[[Envelopes], None]) -> None:
        with self.locked():
            self._file.rewrite(change)

    def _current(self) -> DocumentIndex:
        if (stamp := self._file.stamp()) != self._stamp:
            try:
                self._own, self._damage = self._decoder.decode(self._file.read()), []
            except ValueError as error:  # a running game plays on with what it last read, and cannot save
                self._damage = [str(error)]
            self._all, self._stamp = self._shipped | self._own | self._borrowed, stamp
        return self._all


class _CachingDecoder:
    """Remembers the records that it last read, so that a save to a large store decodes only what has changed."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], Document | str] = {}

    def decode(self, envelopes: Envelopes) -> DocumentIndex:
        index = DocumentIndex({})
        known: dict[tuple[object, ...], Document | str] = {}
        for each in envelopes.values():
            if key := document_key(each):
                record = (each.type, each.key, each.catalog_entry and each.catalog_entry.schema_version, each.payload)
                index[key] = known[record] = self._known.get(record) or _decoded(each, key)
        self._known = known
        return index


def read_documents(file: str | PathLike[str]) -> list[Document]:
    """Lodur's documents in any CultCache file, which is only read."""
    if not Path(file).exists():
        raise ValueError(f"There is no file {file}.")
    index = _CachingDecoder().decode(StoreFile(Path(file)).read())
    if problems := index.problems():
        raise ValueError(problems[0])
    return index.documents()


def write_documents(file: str | PathLike[str], documents: Iterable[Document]) -> None:
    """Write a CultCache file that holds just these documents, in place of any that is there."""
    StoreFile(Path(file)).overwrite(
        {record_address(each.KIND, each.name): to_envelope(_validated(each)) for each in documents}
    )


def data_folder(folder: Folder = None) -> Path:
    """`folder`, or else `$LODUR_DATA`, or else the user's own data folder."""
    path = Path(folder or os.environ.get("LODUR_DATA") or user_data_path("lodur", appauthor=False))
    path = path.expanduser().absolute()
    if path.exists() and not path.is_dir():
        raise ValueError(f"The data folder {path} is a file.")
    return path


def _own_file(folder: Folder) -> StoreFile:
    return StoreFile(data_folder(folder) / "content.cc")


def _validated(document: Document) -> Document:
    try:
        document = checked(document)
    except ValueError:
        edited(document, {})  # raises the same error, with the field's name in place of its slot
        raise
    check_self_contained(document)
    if isinstance(document, PuppetDocument):
        try:
            checked_build(document.height, document.weight)
        except ValueError as error:
            raise ValueError(f"The puppet {document.name!r} is not valid: {error}") from None
    return document


def _decoded(envelope: CultCacheEnvelope, key: Key) -> Document | str:
    try:
        return _validated(from_envelope(envelope, *key))
    except ValueError as error:
        return str(error)


def _with_stored_spellings(index: DocumentIndex, documents: dict[Key, Document]) -> dict[Key, Document]:
    """Gives each document the spelling of the stored one that it replaces, unless another of them has that."""
    spelt: dict[Key, Document] = {}
    for key, document in documents.items():
        theirs = index.spelling(*key)
        if theirs in documents or theirs in spelt:
            spelt[key] = document
        else:
            spelt[theirs] = replace(document, name=theirs[1])
    return spelt
