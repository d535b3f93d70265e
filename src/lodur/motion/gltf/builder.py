"""Assembles a glTF file in memory, with one buffer."""

import base64
from typing import Any

import pygltflib
from numpy.typing import NDArray

from lodur.motion.gltf.document import COMPONENTS, MAX_BYTES, WIDTHS


def appended(items: list[Any], item: Any) -> int:
    items.append(item)
    return len(items) - 1


class Builder:
    def __init__(self) -> None:
        self.model = pygltflib.GLTF2(asset=pygltflib.Asset(generator="Lodur"), scene=0, scenes=[pygltflib.Scene()])
        self._content = bytearray()

    def add_view(self, content: bytes | memoryview, stride: int | None = None, target: int | None = None) -> int:
        if len(self._content) + len(content) > 8 * MAX_BYTES:
            raise ValueError(f"the export is over the limit of {8 * MAX_BYTES // 2**30} GiB")
        view = pygltflib.BufferView(
            buffer=0, byteOffset=len(self._content), byteLength=len(content), byteStride=stride, target=target
        )
        self._content += bytes(content) + bytes(-len(content) % 4)
        return appended(self.model.bufferViews, view)

    def add_array(self, rows: NDArray[Any], target: int | None = None, with_bounds: bool = False) -> int:
        """An accessor with an element for each row: 32-bit floats, or 16-bit whole numbers."""
        component = pygltflib.FLOAT if rows.dtype.kind == "f" else pygltflib.UNSIGNED_SHORT
        stored = rows.reshape(len(rows), -1).astype(COMPONENTS[component])
        accessor = pygltflib.Accessor(
            bufferView=self.add_view(stored.tobytes(), target=target),
            componentType=component,
            count=len(stored),
            type=next(kind for kind, width in WIDTHS.items() if width == stored.shape[1]),
        )
        if with_bounds:
            accessor.min, accessor.max = stored.min(axis=0).tolist(), stored.max(axis=0).tolist()
        return appended(self.model.accessors, accessor)

    def add_node(self, is_root: bool = False, **fields: Any) -> int:
        node = appended(self.model.nodes, pygltflib.Node(**fields))
        if is_root:
            self.model.scenes[0].nodes.append(node)
        return node

    def finished(self) -> Any:
        self.model.buffers = [pygltflib.Buffer(byteLength=len(self._content))]
        self.model.set_binary_blob(bytes(self._content))
        return self.model

    def encoded(self, is_binary: bool) -> bytes:
        """A .glb, or a .gltf with its buffer inside."""
        model = self.finished()
        if is_binary:
            return b"".join(model.save_to_bytes())
        model.buffers[0].uri = pygltflib.DATA_URI_HEADER + base64.b64encode(self._content).decode()
        return str(model.gltf_to_json()).encode()
