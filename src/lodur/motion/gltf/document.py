"""Opens a glTF file, and reads its arrays. pygltflib checks nothing, so every index, size and path is checked here."""

import base64
import json
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar
from urllib.parse import unquote

import msgspec
import numpy as np
import pygltflib
from numpy.typing import NDArray

from lodur.motion.rotations import Floats

MAX_BYTES = 256 * 2**20  # with the files that it names
MAX_JSON_BYTES = 64 * 2**20  # which may hold its buffers as text
MAX_JSON_VALUES = 2_000_000
MAX_ELEMENTS = 6_000_000  # in one accessor
MAX_MAGNITUDE = 1e9

DRACO = "KHR_draco_mesh_compression"
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
# These change no skeleton, and no shape in a way that is not read.
_HARMLESS = ("KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_mesh_quantization", "KHR_lights_", "VRM")

Item = TypeVar("Item")


@contextmanager
def naming(path: str | PathLike[str]) -> Iterator[None]:
    """Puts the file's name before any fault in it."""
    try:
        with np.errstate(all="ignore"):
            yield
    except ValueError as error:
        raise ValueError(f"{path}: {str(error).rstrip('.')}.") from error


def pick(items: Sequence[Item], index: object, what: str) -> Item:
    if type(index) is not int or not 0 <= index < len(items):
        raise ValueError(f"it refers to {what} {index!r:.40}, which it does not have")
    return items[index]


def member(tree: object, *keys: str) -> Any:
    """A value from an extension's free-form JSON, or None."""
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def numbers(values: object, default: Sequence[float], what: str) -> Floats:
    """A list from the JSON, which must be as long as its default."""
    if values is None:
        return np.array(default, float)
    is_sound = isinstance(values, list) and len(values) == len(default)
    if not (is_sound and all(type(each) in (int, float) and abs(each) <= MAX_MAGNITUDE for each in values)):  # type: ignore[attr-defined]
        raise ValueError(f"{what} must be {len(default)} numbers within ±{MAX_MAGNITUDE:g}")
    return np.array(values, float)


class _Model(pygltflib.GLTF2):  # type: ignore[misc]
    @classmethod
    def from_json(cls, text: str, **_: object) -> Any:
        """Fills the library's classes through msgspec, which checks types, and is a hundred times as fast."""
        if len(text) > MAX_JSON_BYTES or text.count(",") > MAX_JSON_VALUES:
            raise ValueError(
                f"its JSON is over the limit of {MAX_JSON_BYTES // 2**20} MiB or {MAX_JSON_VALUES:,} values"
            )
        try:
            tree = json.loads(text.strip("\ufeff\0 "), object_hook=_without_oddities, parse_constant=lambda _: None)
            if not str(version := member(tree, "asset", "version")).startswith("2."):
                raise ValueError(f"only glTF 2 is read, and its asset's version is {version!r:.20}")
            return msgspec.convert(tree, pygltflib.GLTF2, strict=False, dec_hook=_attributes)
        except (json.JSONDecodeError, msgspec.ValidationError, UnicodeError, RecursionError) as error:
            raise ValueError(f"it is not valid glTF ({error!s:.200})") from None


def _without_oddities(fields: dict[str, Any]) -> dict[str, Any]:
    """Some exporters write nulls, and `extras` may be of any type."""
    return {key: each for key, each in fields.items() if each is not None and (key != "extras" or type(each) is dict)}


def _attributes(_: type, accessors: object) -> Any:
    attributes = pygltflib.Attributes()
    vars(attributes).update(msgspec.convert(accessors, dict[str, int]))
    return attributes


class Document:
    """A file's JSON as pygltflib's `model`, and its buffers and images. It holds no file open."""

    def __init__(self, model: Any, folder: Path, spent_bytes: int = 0) -> None:
        self.model = model
        self._folder, self._spent_bytes = folder, spent_bytes
        self._named: dict[str, bytes] = {}
        for each in (*model.buffers, *model.images):
            if each.uri is not None and not each.uri.startswith("data:"):
                self._path_of(each.uri)

    @classmethod
    def open(cls, path: Path, tolerated: Sequence[str] = ()) -> "Document":
        """`tolerated` are the required extensions that the caller can do without."""
        content = _read(path, MAX_BYTES, "it")
        model = _parsed(content)
        for extension in model.extensionsRequired:
            if not extension.startswith(_HARMLESS) and extension not in tolerated:
                remedy = "without compression" if "compression" in extension else "without it"
                raise ValueError(f"it needs the extension {extension[:60]!r}, which is not read. Export it {remedy}")
        return cls(model, path.parent.resolve(), len(content))

    def view(self, index: object) -> memoryview:
        view = pick(self.model.bufferViews, index, "buffer view")
        uri = pick(self.model.buffers, view.buffer, "buffer").uri
        content = (self.model.binary_blob() or b"") if uri is None else self._content_of(uri)
        if not 0 <= view.byteOffset <= view.byteOffset + (view.byteLength or 0) <= len(content):
            raise ValueError(f"buffer view {index} runs past the end of its buffer, which may have been cut short")
        return memoryview(content)[view.byteOffset :][: view.byteLength or 0]

    def image(self, index: object) -> bytes:
        image = pick(self.model.images, index, "image")
        return bytes(self.view(image.bufferView)) if image.uri is None else self._content_of(image.uri)

    def count(self, index: object) -> int:
        """An accessor's number of elements, which is known without reading them."""
        count = pick(self.model.accessors, index, "accessor").count
        if count is None or not 0 < count <= MAX_ELEMENTS:
            raise ValueError(f"accessor {index} must have from 1 to {MAX_ELEMENTS:,} elements, not {count!s:.20}")
        return int(count)

    def integers(self, index: object, kind: str) -> NDArray[np.int64]:
        if (values := self._elements(index, [kind])).dtype.kind != "u":
            raise ValueError(f"accessor {index} must hold whole numbers with no sign")
        return values.astype(np.int64)

    def floats(self, index: object, *kinds: str) -> Floats:
        """A row for each element of an accessor, which must be of one of these types."""
        stored = self._elements(index, kinds)
        values = stored.astype(float)
        if stored.dtype.kind != "f" and self.model.accessors[index].normalized:
            values = np.maximum(values / np.iinfo(stored.dtype).max, -1)
        if not np.abs(values).max() <= MAX_MAGNITUDE:
            raise ValueError(f"accessor {index} holds a number that is not within ±{MAX_MAGNITUDE:g}")
        return values

    def _elements(self, index: object, kinds: Sequence[str]) -> NDArray[Any]:
        count, accessor = self.count(index), self.model.accessors[index]
        if accessor.type not in kinds:
            raise ValueError(f"accessor {index} must be of the type {' or '.join(kinds)}, not {accessor.type!r:.20}")
        component, width = accessor.componentType, WIDTHS[accessor.type]
        if accessor.bufferView is None:
            values = np.zeros((count, width), _dtype(component))
        else:
            values = self._strided(accessor, component, count, width)
        if sparse := accessor.sparse:
            if not (sparse.indices and sparse.values and 0 < (sparse.count or 0) <= count):
                raise ValueError(f"the sparse part of accessor {index} is incomplete")
            rows = self._strided(sparse.indices, sparse.indices.componentType, sparse.count, 1)[:, 0]
            if rows.dtype.kind != "u" or rows.max() >= count:
                raise ValueError(f"the sparse part of accessor {index} has an index out of range")
            values = values.copy()
            values[rows] = self._strided(sparse.values, component, sparse.count, width)
        return values

    def _strided(self, source: Any, component: int, count: int, width: int) -> NDArray[Any]:
        content, dtype = self.view(source.bufferView), _dtype(component)
        size = width * dtype.itemsize
        stride = self.model.bufferViews[source.bufferView].byteStride or size
        fits = 0 <= source.byteOffset <= len(content) - (count - 1) * stride - size
        if not (fits and size <= stride <= 255):
            raise ValueError(f"an accessor does not fit in buffer view {source.bufferView}")
        return np.ndarray((count, width), dtype, content, source.byteOffset, (stride, dtype.itemsize))

    def _content_of(self, uri: str) -> bytes:
        if uri not in self._named:
            if uri.startswith("data:"):
                try:
                    self._named[uri] = base64.b64decode(uri.partition(",")[2])
                except ValueError:
                    raise ValueError("one of its data URIs is not valid base64") from None
            else:
                self._named[uri] = _read(self._path_of(uri), MAX_BYTES - self._spent_bytes, f"its file {uri[:80]!r}")
                self._spent_bytes += len(self._named[uri])
        return self._named[uri]

    def _path_of(self, uri: str) -> Path:
        name = unquote(uri).replace("\\", "/")
        is_relative = name.isprintable() and ":" not in name and not PureWindowsPath(name).anchor
        try:
            if is_relative and (path := (self._folder / name).resolve()).is_relative_to(self._folder):
                return path
        except (OSError, RuntimeError):  # a loop of links
            pass
        raise ValueError(f"it names {uri[:80]!r}. A file may name only files in its own folder, and no URL")


def _read(path: Path, most_bytes: int, subject: str) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise ValueError(f"{subject} is not a file")
        if (size := path.stat().st_size) > most_bytes:
            raise ValueError(f"{subject} is over the limit of {MAX_BYTES // 2**20} MiB in all")
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise ValueError(f"{subject} cannot be read ({error.strerror})") from error


def _parsed(content: bytes) -> Any:
    if not content.startswith(b"glTF"):
        if not content[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
            raise ValueError("it is not a glTF file. Export it as glTF 2.0: .glb, .gltf or .vrm")
        return _Model.from_json(content.decode(errors="replace"))
    if (promised := int.from_bytes(content[8:12], "little")) > len(content):
        raise ValueError(f"it is cut short, at {len(content):,} of its {promised:,} bytes")
    try:
        with warnings.catch_warnings(action="error"):  # the library only warns of a wrong version or chunk
            model = _Model.load_from_bytes(content)
    except (struct.error, AttributeError, UnicodeDecodeError, UserWarning):
        model = None
    if model is None:
        raise ValueError("its binary container is damaged, or is not of version 2")
    return model


def _dtype(component: int) -> np.dtype[Any]:
    if component not in COMPONENTS:
        raise ValueError(f"an accessor has the unknown component type {component!s:.20}")
    return np.dtype(COMPONENTS[component])
