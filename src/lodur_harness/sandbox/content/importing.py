"""Reads a level from files that were dropped on the page. It may refer to those files, and to no other."""

import posixpath
import re
import warnings
import zlib
from io import BytesIO
from lzma import LZMAError
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from lodur.content import Document, read_documents
from lodur.content.documents import LARGEST_MJCF_BYTES
from lodur.content.mjcf import level_from_mjcf
from lodur_harness.server.protocol.tools import Upload

MOST_BYTES = LARGEST_MJCF_BYTES  # of one drop, and of a zip file's contents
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
        _check_limits([len(each) for each in files.values()])
        self._by_tab[tab] = files

    def take(self, tab: int) -> Files:
        return {name: bytes(content) for name, content in self._by_tab.pop(tab, {}).items()}

    def discard(self, tab: int) -> None:
        self._by_tab.pop(tab, None)


def documents_in(files: Files) -> list[Document]:
    """Returns the level of an MJCF file with the files that it names, loose or zipped, or the documents of a store."""
    only = next(iter(files)) if len(files) == 1 else ""
    if only.lower().endswith((".zip", ".mjz")):
        files = _unzipped(only, files[only])
    with TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        try:
            return _from_store(only, files[only], folder) if only.lower().endswith(".cc") else _from_mjcf(files, folder)
        except OSError as error:
            raise ValueError(f"The files cannot be read: {(error.strerror or str(error)).lower()}.") from None
        except ValueError as error:
            raise ValueError(re.sub(rf"{re.escape(str(folder))}[/\\]?", "", str(error))) from None


def _check_limits(sizes: list[int]) -> None:
    if len(sizes) > MOST_FILES:
        raise ValueError(f"A level can have at most {MOST_FILES} files.")
    if sum(sizes) > MOST_BYTES:
        raise ValueError(f"A level can have at most {MOST_BYTES >> 20} MB of files.")


def _unzipped(name: str, content: bytes) -> Files:
    try:
        with ZipFile(BytesIO(content)) as archive:
            members = [
                each for each in archive.infolist() if not (each.is_dir() or _MAC_METADATA.search(each.filename))
            ]
            _check_limits([each.file_size for each in members])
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
            "There is no level here. Drop an MJCF .xml file with its assets, a .zip of them, or a .cc store."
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


def _find(files: Files, path: str, named_by: str) -> str:
    """Returns the dropped file that a path means. A drop has no folders, so the file's own name is enough."""
    wanted = posixpath.basename(path)
    found = [name for name in files if posixpath.basename(name).casefold() == wanted.casefold()]
    if not found:
        raise ValueError(f"{named_by} needs {wanted:.100}. Drop all of the level's files together, or a .zip of them.")
    if found[1:]:
        raise ValueError(f"The level has two files named {wanted}. Rename one of them.")
    return found[0]


def _plain(source: str) -> str:
    name = posixpath.basename(source)
    if not _PLAIN_NAME.fullmatch(name):
        raise ValueError(f"{name!r} cannot be used as a file's name.")
    return name
