"""Writes performances as glTF: a copy of an avatar for each performer, and one animation of them all."""

import json
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import asdict, is_dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pygltflib

from lodur.core.model.anatomy import REGION_COUNT
from lodur.motion.avatars.avatar import Avatar
from lodur.motion.avatars.mapper import HIDDEN_SCALE
from lodur.motion.avatars.skeleton import NO_BONE, Ints
from lodur.motion.clip import FRAME_RATE, Clip
from lodur.motion.files import checked_suffix, save
from lodur.motion.filters import Mask
from lodur.motion.gltf.builder import Builder, appended
from lodur.motion.gltf.document import Document, naming, pick
from lodur.motion.gltf.mannequin import mannequin
from lodur.motion.gltf.vrm import REGION_EXTRA
from lodur.motion.rotations import Floats, dot

_IMAGE_TYPES = {b"\x89PNG": "image/png", b"\xff\xd8": "image/jpeg", b"RIFF": "image/webp", b"\xabKTX": "image/ktx2"}
_XYZW = [4, 5, 6, 3]
_COLUMNS = {"translation": [0, 1, 2], "rotation": _XYZW, "scale": [7, 8, 9]}


class Performer(NamedTuple):
    """A puppet or a loose limb, with a row for each frame."""

    name: str
    height: float | None  # None is the avatar's own
    times: Floats
    states: Floats  # as the mapper takes them, for the reference rig
    missing: Ints
    is_present: Mask
    avatar: Avatar | None  # None is the mannequin


def write_gltf(clip: Clip, path: str | PathLike[str], avatar: Avatar | None = None) -> None:
    """Write a .glb or a .gltf of a clip, on the avatar with its materials, or else on a skinned mannequin."""
    checked_suffix(path, ".glb", ".gltf")
    states, frames = np.hstack([clip.root_position, clip.root_rotation, clip.angles]), len(clip.angles)
    whole, always = np.zeros((frames, REGION_COUNT), np.int64), np.ones(frames, bool)
    write_performers(
        [Performer("Character", None, np.arange(frames) / FRAME_RATE, states, whole, always, avatar)], path
    )


def write_avatar(avatar: Avatar, path: str | PathLike[str]) -> None:
    """Write an avatar at rest as one .glb or .gltf, which needs no other file and keeps the match of its bones.

    The file's first nodes are those of `avatar.names`, in that order. Its animations are left out.
    """
    checked_suffix(path, ".glb", ".gltf")
    builder = Builder()
    with naming(f"Cannot write {str(path)!r}"):
        copier = _Copier(avatar, builder)
        builder.model.scenes[0].nodes += copier.add_skeleton()
        copier.add_meshes(0)
    for region, bone in avatar._rows.items():
        builder.model.nodes[bone].extras = {REGION_EXTRA: region}
    _save(builder, path)


def write_performers(performers: Sequence[Performer], path: str | PathLike[str]) -> None:
    """The performers must have the same times."""
    with naming(f"Cannot write {str(path)!r}"):
        export = _Export(Path(path).stem, performers[0].times)
        for performer in performers:
            if not isinstance(performer.avatar, Avatar | None):
                raise ValueError(f"the avatar must come from read_avatar, and {performer.avatar!r:.80} does not")
            export.add(performer)
    _save(export.builder, path)


def _save(builder: Builder, path: str | PathLike[str]) -> None:
    save(path, builder.encoded(is_binary=Path(path).suffix.lower() == ".glb"))


class _Export:
    """Performers of one avatar share its meshes."""

    def __init__(self, title: str, times: Floats) -> None:
        self.builder = Builder()
        self._animation = pygltflib.Animation(name=title)
        self.builder.model.animations = [self._animation]
        self._times = self.builder.add_array(times, with_bounds=True)
        self._copier_of = cache(lambda avatar: _Copier(avatar, self.builder))

    def add(self, performer: Performer) -> None:
        avatar, builder = performer.avatar or mannequin(), self.builder
        copier, first = self._copier_of(avatar), len(builder.model.nodes)
        frames, roots = avatar._mapped(performer.states, performer.missing), copier.add_skeleton()
        for bone, rest in enumerate(avatar._rest):
            for path, columns in _COLUMNS.items():
                if not np.allclose(frames[:, bone, columns], rest[columns], rtol=1e-7, atol=1e-9):
                    self._animate(first + bone, path, frames[:, bone, columns])

        # The unit and the puppet's height go on a node of their own, so the bones' curves fit the original file.
        size = avatar.metres_per_unit * (performer.height or avatar.height) / avatar.height
        top = builder.add_node(is_root=True, name=performer.name, scale=[size] * 3, children=roots)
        if not performer.is_present.all():
            self._animate(top, "scale", np.outer(np.where(performer.is_present, 1, HIDDEN_SCALE), [size] * 3))
        copier.add_meshes(first)

    def _animate(self, node: int, path: str, values: Floats) -> None:
        if path == "rotation":  # q and -q are one rotation, but some tools would spin from one to the other
            values = values * np.cumprod(np.append(1, np.where(dot(values[1:], values[:-1]) < 0, -1, 1)))[:, None]
        interpolation = "STEP" if path == "scale" else "LINEAR"
        sampler = pygltflib.AnimationSampler(
            input=self._times, output=self.builder.add_array(values), interpolation=interpolation
        )
        target = pygltflib.AnimationChannelTarget(node=node, path=path)
        self._animation.channels.append(
            pygltflib.AnimationChannel(sampler=appended(self._animation.samplers, sampler), target=target)
        )


class _Copier:
    """Copies one avatar into a file, any number of times. Its meshes and materials go in once, as they are stored."""

    def __init__(self, avatar: Avatar, builder: Builder) -> None:
        self._avatar, self._source, self.builder = avatar, avatar._document, builder
        self._view, self._accessor, self._mesh = map(cache, (self._copy_view, self._copy_accessor, self._copy_mesh))
        self._first_material = len(builder.model.materials)
        _copy_materials(self._source, builder)

    def add_skeleton(self) -> list[int]:
        """Adds a node for each bone, at rest, and returns the roots."""
        skeleton, first = self._avatar._skeleton, len(self.builder.model.nodes)
        for bone, (name, rest) in enumerate(zip(skeleton.names, self._avatar._rest, strict=True)):
            children = (first + np.flatnonzero(skeleton.parents == bone)).tolist()
            fields = {path: rest[columns].tolist() for path, columns in _COLUMNS.items()}
            self.builder.add_node(name=name, children=children, **fields)
        return (first + np.flatnonzero(skeleton.parents == NO_BONE)).tolist()

    def add_meshes(self, first: int) -> None:
        """`first` is the node at which their copy of the skeleton starts."""
        source, model = self._source.model, self.builder.model
        copies = {node: first + bone for bone, node in enumerate(self._avatar._skeleton.nodes.tolist())}

        @cache
        def copy_skin(index: int) -> int:
            skin = source.skins[index]
            joints, binds = [copies[joint] for joint in skin.joints], self._accessor(skin.inverseBindMatrices)
            return appended(model.skins, pygltflib.Skin(name=skin.name, joints=joints, inverseBindMatrices=binds))

        for index in self._avatar._skeleton.mesh_nodes:
            node = source.nodes[index]
            if node.skin is None:
                model.nodes[copies[index]].mesh = self._mesh(node.mesh)
            else:
                self.builder.add_node(
                    is_root=True, name=node.name, mesh=self._mesh(node.mesh), skin=copy_skin(node.skin)
                )

    def _copy_view(self, index: int | None) -> int | None:
        if index is None:
            return None
        content, view = self._source.view(index), self._source.model.bufferViews[index]
        return self.builder.add_view(content, view.byteStride, view.target)

    def _copy_accessor(self, index: int | None) -> int | None:
        if index is None:
            return None
        accessor = deepcopy(pick(self._source.model.accessors, index, "accessor"))
        accessor.extensions = {}
        for part in filter(
            None, (accessor, *((accessor.sparse.indices, accessor.sparse.values) if accessor.sparse else ()))
        ):
            part.bufferView = self._view(part.bufferView)
        if accessor.bufferView is None:
            accessor.byteOffset = None
        return appended(self.builder.model.accessors, accessor)

    def _copy_mesh(self, index: int) -> int:
        def copied(attributes: Any) -> dict[str, int | None]:
            return {name: self._accessor(accessor) for name, accessor in vars(attributes).items()}

        mesh = self._source.model.meshes[index]
        primitives = [
            pygltflib.Primitive(
                attributes=copied(each.attributes),
                indices=self._accessor(each.indices),
                mode=each.mode,
                material=None if each.material is None else self._first_material + each.material,
                targets=[copied(target) for target in each.targets],
            )
            for each in mesh.primitives
        ]
        return appended(self.builder.model.meshes, replace(mesh, primitives=primitives, extensions={}))


def _copy_materials(source: Document, builder: Builder) -> None:
    """All of them, with their textures, after those that the file has already. The author's credit goes along."""
    model, original = builder.model, source.model
    materials, textures = deepcopy((original.materials, original.textures))
    for fields, key, owner in _indices(materials):
        fields[key] += len(model.textures) * (key == "index" and owner.endswith("Texture"))
    for fields, key, _ in _indices(textures):
        fields[key] += {"source": len(model.images), "sampler": len(model.samplers)}.get(key, 0)
    model.materials += materials
    model.textures += textures
    model.samplers += original.samplers
    if (credit := original.asset.copyright) and credit != model.asset.copyright:
        model.asset.copyright = "; ".join(filter(None, (model.asset.copyright, credit)))
    model.asset.extras = model.asset.extras or original.asset.extras
    for index, image in enumerate(original.images):
        content = source.image(index)
        kind = next((kind for start, kind in _IMAGE_TYPES.items() if content.startswith(start)), image.mimeType)
        model.images.append(pygltflib.Image(name=image.name, mimeType=kind, bufferView=builder.add_view(content)))
    kept = json.dumps([asdict(each) for each in (*materials, *textures, *original.samplers)])
    used = [each for each in original.extensionsUsed if f'"{each}"' in kept or each == "KHR_mesh_quantization"]
    required = [each for each in original.extensionsRequired if each in used]
    model.extensionsUsed = list(dict.fromkeys(model.extensionsUsed + used))
    model.extensionsRequired = list(dict.fromkeys(model.extensionsRequired + required))


def _indices(tree: object, owner: str = "") -> Iterator[tuple[dict[str, Any], str, str]]:
    """Each whole number in a tree, with its extensions: the fields that hold it, its key, and the key of those."""
    fields = vars(tree) if is_dataclass(tree) else tree
    if isinstance(fields, list):
        for each in fields:
            yield from _indices(each, owner)
    elif isinstance(fields, dict):
        for key, each in fields.items():
            if type(each) is int:
                yield fields, key, owner
            elif key != "extras":
                yield from _indices(each, key)
