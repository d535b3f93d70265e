"""Writes performances as glTF: a copy of an avatar for each performer, and one animation of them all."""

import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict, replace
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


def write_gltf(clip: Clip, path: str | PathLike[str], avatar: Avatar | None = None) -> None:
    """Write a .glb or a .gltf of a clip, on the avatar with its materials, or else on a skinned mannequin."""
    checked_suffix(path, ".glb", ".gltf")
    states, frames = np.hstack([clip.root_position, clip.root_rotation, clip.angles]), len(clip.angles)
    whole, always = np.zeros((frames, REGION_COUNT), np.int64), np.ones(frames, bool)
    write_performers(
        [Performer("Character", None, np.arange(frames) / FRAME_RATE, states, whole, always)], path, avatar
    )


def write_performers(performers: Sequence[Performer], path: str | PathLike[str], avatar: Avatar | None) -> None:
    """The performers must have the same times."""
    with naming(f"Cannot write {str(path)!r}"):
        export = _Export(avatar or mannequin(), Path(path).stem, performers[0].times)
        for performer in performers:
            export.add(performer)
    save(path, export.builder.encoded(is_binary=Path(path).suffix.lower() == ".glb"))


class _Export:
    """The performers share the avatar's meshes, which are copied as they are stored."""

    def __init__(self, avatar: Avatar, title: str, times: Floats) -> None:
        self._avatar, self._source = avatar, avatar._document
        self.builder = Builder()
        self._animation = pygltflib.Animation(name=title)
        self.builder.model.animations = [self._animation]
        self._times = self.builder.add_array(times, with_bounds=True)
        self._view, self._accessor, self._mesh = map(cache, (self._copy_view, self._copy_accessor, self._copy_mesh))
        _copy_materials(self._source, self.builder)

    def add(self, performer: Performer) -> None:
        avatar, builder, skeleton = self._avatar, self.builder, self._avatar._skeleton
        frames, first = avatar._mapped(performer.states, performer.missing), len(builder.model.nodes)
        for bone, (name, rest) in enumerate(zip(skeleton.names, avatar._rest, strict=True)):
            children = (first + np.flatnonzero(skeleton.parents == bone)).tolist()
            fields = {path: rest[columns].tolist() for path, columns in _COLUMNS.items()}
            node = builder.add_node(name=name, children=children, **fields)
            for path, columns in _COLUMNS.items():
                if not np.allclose(frames[:, bone, columns], rest[columns], rtol=1e-7, atol=1e-9):
                    self._animate(node, path, frames[:, bone, columns])

        # The unit and the puppet's height go on a node of their own, so the bones' curves fit the original file.
        size = avatar.metres_per_unit * (performer.height or avatar.height) / avatar.height
        roots = (first + np.flatnonzero(skeleton.parents == NO_BONE)).tolist()
        top = builder.add_node(is_root=True, name=performer.name, scale=[size] * 3, children=roots)
        if not performer.is_present.all():
            self._animate(top, "scale", np.outer(np.where(performer.is_present, 1, HIDDEN_SCALE), [size] * 3))
        self._add_meshes({node: first + bone for bone, node in enumerate(skeleton.nodes.tolist())})

    def _add_meshes(self, copies: dict[int, int]) -> None:
        source, model = self._source.model, self.builder.model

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
                material=each.material,
                targets=[copied(target) for target in each.targets],
            )
            for each in mesh.primitives
        ]
        return appended(self.builder.model.meshes, replace(mesh, primitives=primitives, extensions={}))


def _copy_materials(source: Document, builder: Builder) -> None:
    """All of them, with their textures, so that no index changes. The author's credit goes along."""
    model, original = builder.model, source.model
    model.materials, model.textures, model.samplers = original.materials, original.textures, original.samplers
    model.asset.copyright, model.asset.extras = original.asset.copyright, original.asset.extras
    for index, image in enumerate(original.images):
        content = source.image(index)
        kind = next((kind for start, kind in _IMAGE_TYPES.items() if content.startswith(start)), image.mimeType)
        model.images.append(pygltflib.Image(name=image.name, mimeType=kind, bufferView=builder.add_view(content)))
    kept = json.dumps([asdict(each) for each in (*model.materials, *model.textures, *model.samplers)])
    model.extensionsUsed = [
        each for each in original.extensionsUsed if f'"{each}"' in kept or each == "KHR_mesh_quantization"
    ]
    model.extensionsRequired = [each for each in original.extensionsRequired if each in model.extensionsUsed]
