"""Reads a level or a character from files that were dropped on the page. It may refer to no other file."""

import json
import posixpath
import re
import warnings
import zlib
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from lzma import LZMAError
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias
from urllib.parse import quote, unquote
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from lodur.content import Document, read_documents
from lodur.content.documents import LARGEST_AVATAR_BYTES, LARGEST_MJCF_BYTES
from lodur.content.mjcf import level_from_mjcf
from lodur_harness.characters import SUFFIXES, character_documents
from lodur_harness.server.protocol.tools import Upload
from lodur_harness.text import printable

MOST_FILES = 256
_FOLDER_ATTRIBUTES = ("meshdir", "texturedir", "assetdir")
_PLAIN_NAME = re.compile(r"[^\x00-\x1f/\\:]*[^\x00-\x1f/\\:. ]")
_MAC_METADATA = re.compile(r"(^|/)(__MACOSX/|\._)")
_MJCF_ROOTS = ("mujoco", "mujocoinclude")

Files: TypeAlias = dict[str, bytes]
"""By name, or by path inside a zip file. Neither is ever used as a path."""


class Uploads:
    """Gathers each tab's files, which arrive in pieces."""

    def __init__(self) -> None:
        self._by_tab: dict[int, dict[str, bytearray]] = {}

    def add(self, tab: int, piece: Upload) -> None:
        if piece.first:
            self._by_tab[tab] = {}
        if (files := self._by_tab.pop(tab, None)) is None:
            raise ValueError("The start of the upload is missing. Drop the files again.")
        files.setdefault(piece.file, bytearray()).extend(piece.content)
        _check_limits([(name, len(each)) for name, each in files.items()])
        self._by_tab[tab] = files

    def take(self, tab: int) -> Files:
        return {name: bytes(content) for name, content in self._by_tab.pop(tab, {}).items()}

    def discard(self, tab: int) -> None:
        self._by_tab.pop(tab, None)


def documents_in(files: Files) -> list[Document]:
    """Returns the documents of a store, or of a level or a character with the files that it names, loose or zipped."""
    only = next(iter(files)) if len(files) == 1 else ""
    if only.lower().endswith((".zip", ".mjz")):
        files = _unzipped(only, files[only])
    with TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        try:
            if only.lower().endswith(".cc"):
                return _from_store(only, files[only], folder)
            return _from_character(files, folder) if _characters(files) else _from_mjcf(files, folder)
        except OSError as error:
            raise ValueError(f"The files cannot be read: {(error.strerror or str(error)).lower()}.") from None
        except ValueError as error:
            raise ValueError(re.sub(rf"{re.escape(str(folder))}[/\\]?", "", str(error))) from None


def _characters(names: Iterable[str]) -> list[str]:
    """Returns the characters among a drop's files. Beside a level's XML there are none: they may be its meshes."""
    endings = {name: posixpath.splitext(name)[1].lower() for name in names}
    is_level = not {".xml", ".mjcf"}.isdisjoint(endings.values())
    return [] if is_level else [name for name, ending in endings.items() if ending in SUFFIXES]


def _check_limits(sizes: list[tuple[str, int]]) -> None:
    """Checks a drop, or a zip file's contents."""
    is_character = _characters(name for name, _ in sizes)
    what, most_bytes = ("character", LARGEST_AVATAR_BYTES) if is_character else ("level", LARGEST_MJCF_BYTES)
    if len(sizes) > MOST_FILES:
        raise ValueError(f"A {what} can have at most {MOST_FILES} files.")
    if sum(size for _, size in sizes) > most_bytes:
        raise ValueError(f"A {what} can have at most {most_bytes >> 20} MB of files.")


def _unzipped(name: str, content: bytes) -> Files:
    try:
        with ZipFile(BytesIO(content)) as archive:
            members = [
                each for each in archive.infolist() if not (each.is_dir() or _MAC_METADATA.search(each.filename))
            ]
            _check_limits([(each.filename, each.file_size) for each in members])
            return {each.filename: archive.open(each).read(each.file_size) for each in members}
    except (BadZipFile, RuntimeError, EOFError, OSError, zlib.error, LZMAError) as error:
        raise ValueError(f"{name} cannot be unzipped: {error}.") from None


def _from_store(name: str, content: bytes, folder: Path) -> list[Document]:
    file = folder / _plain(name)
    file.write_bytes(content)
    documents = read_documents(file)
    if not any(each.KIND == "level" for each in documents):
        raise ValueError(f"The store {name} holds no level.")
    return documents


def _from_character(files: Files, folder: Path) -> list[Document]:
    main, *others = _characters(files)
    if others:
        raise ValueError(f"There are {1 + len(others)} characters here: {', '.join([main, *others]):.200}. Drop one.")
    content = files[main]
    with suppress(json.JSONDecodeError, UnicodeError, RecursionError):  # it is binary, or its reader says what is wrong
        content = json.dumps(json.loads(content, object_hook=lambda each: _beside(each, files, main, folder))).encode()
    (file := folder / _plain(main)).write_bytes(content)
    try:
        return character_documents(file)
    except ValueError as error:
        advice = r"`lodur content import FILE --bone \1=NAME`"
        raise ValueError(
            re.sub(r"bones=\{'(\w+)': NAME\}, or --bone \w+=NAME", advice, printable(str(error)))
        ) from None


def _beside(fields: dict[str, object], files: Files, main: str, folder: Path) -> dict[str, object]:
    """If these fields of a .gltf name a dropped file, writes that into the folder, and returns them naming it there."""
    uri = fields.get("uri")
    if not isinstance(uri, str) or ":" in uri:  # its reader decodes a data URI, and refuses any other
        return fields
    source = _find(files, unquote(uri).replace("\\", "/"), main, "character")
    if not (file := folder / _plain(source)).exists():
        file.write_bytes(files[source])
    return fields | {"uri": quote(file.name)}


def _from_mjcf(files: Files, folder: Path) -> list[Document]:
    """Writes the level into one folder, with every reference rewritten to a file there, and imports that."""
    main = _main_file(files)
    written: dict[str, tuple[str, bool]] = {}  # by its name in the folder: its source, and whether it is MJCF
    spellings: dict[tuple[str, str], str] = {}

    def write(source: str, is_mjcf: bool) -> str:
        name = _plain(source)
        if name.casefold() in written:
            if written[name.casefold()] != (source, is_mjcf):
                raise ValueError(f"The level has two files named {name}. Rename one of them.")
            return name
        written[name.casefold()] = source, is_mjcf
        (folder / name).write_bytes(rewritten(source) if is_mjcf else files[source])
        return name

    def rewritten(source: str) -> bytes:
        root = _parsed(source, files[source])
        _require_mjcf(source, root)
        for element in root.iter():
            for attribute, value in list(element.items()):
                if attribute in _FOLDER_ATTRIBUTES:
                    del element.attrib[attribute]
                elif attribute.startswith("file") and value:
                    path = posixpath.normpath(value.replace("\\", "/"))
                    found = _find(files, path, source)
                    if spellings.setdefault((source, found), path) != path:
                        raise ValueError(f"The level has two files named {_plain(path)}. Rename one of them.")
                    element.set(attribute, write(found, element.tag in ("include", "model")))
        return _on_same_lines(ElementTree.tostring(root, encoding="unicode"), files[source]).encode()

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # MuJoCo's warnings are for a terminal
        return [level_from_mjcf(folder / write(main, True))]


def _on_same_lines(xml: str, original: bytes) -> str:
    """Moves each element down to its line in the original, so that MuJoCo's errors give the lines that a user sees."""
    lines: list[int] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda *_: lines.append(parser.CurrentLineNumber)
    parser.Parse(original, True)
    pieces = []
    line = 1
    for wanted, piece in zip(lines, re.split(r"(?=<[^/])", xml)[1:], strict=True):
        pieces.append("\n" * (wanted - line) + piece)
        line += pieces[-1].count("\n")
    return "".join(pieces)


def _main_file(files: Files) -> str:
    """Returns the one MJCF file that no other includes. Other XML, such as a ROS package's, may lie beside it."""
    every = {name: _parsed(name, files[name]) for name in files if name.lower().endswith((".xml", ".mjcf"))}
    roots = {name: root for name, root in every.items() if root.tag in _MJCF_ROOTS}
    if every and not roots:
        _require_mjcf(*next(iter(every.items())))
    named = (each.get("file", "") for root in roots.values() for tag in ("include", "model") for each in root.iter(tag))
    included = {posixpath.basename(each.replace("\\", "/")).casefold() for each in named}
    found = [name for name in roots if posixpath.basename(name).casefold() not in included]
    if not found:
        raise ValueError(
            "There is no level here, and no character. Drop an MJCF .xml file with its assets, a .zip of them, a .cc "
            "store, or a character that is exported as .glb, .gltf or .vrm."
        )
    if found[1:]:
        raise ValueError(f"There are {len(found)} levels here: {', '.join(found):.200}. Drop one at a time.")
    return found[0]


def _parsed(name: str, content: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"{name} is not valid XML: {error}.") from None


def _require_mjcf(name: str, root: ElementTree.Element) -> None:
    if root.tag not in _MJCF_ROOTS:
        raise ValueError(f"{name} is not MJCF: it starts with <{root.tag:.40}>, not <mujoco>.")


def _find(files: Files, path: str, named_by: str, what: str = "level") -> str:
    """Returns the dropped file that a path means. A drop has no folders, so the file's own name is enough."""
    wanted = posixpath.basename(path)
    found = [name for name in files if posixpath.basename(name).casefold() == wanted.casefold()]
    if not found:
        raise ValueError(
            f"{named_by} needs {printable(wanted):.100}. Drop all of the {what}'s files together, or a .zip of them."
        )
    if found[1:]:
        raise ValueError(f"The {what} has two files named {wanted}. Rename one of them.")
    return found[0]


def _plain(source: str) -> str:
    name = posixpath.basename(source)
    if not _PLAIN_NAME.fullmatch(name):
        raise ValueError(f"{name!r} cannot be used as a file's name.")
    return name
