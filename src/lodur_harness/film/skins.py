"""Turns an avatar in any poses into meshes for the ray tracer."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lodur_harness.film.meshes import box_tree, leaf_order
from lodur_harness.film.raytracer.view import GEOM, MESH, TRIANGLES_PER_LEAF, Floats
from lodur_harness.film.scenery import TEXTURE_PIXELS, Geoms, linear_texels

if TYPE_CHECKING:
    from lodur.motion import Avatar, Pose, Transforms


class Surfaces(NamedTuple):
    """The fields of a `View` that say what there is to see."""

    geoms: Geoms
    nodes: Floats
    triangles: Floats
    corners: Floats
    textures: NDArray[np.float32]


class Painter:
    """An avatar's textures and the order of its triangles, prepared once. Each pose only refits the trees' boxes."""

    def __init__(self, avatar: Avatar) -> None:
        self.avatar = avatar
        pictures = {file: _picture(file) for file in {mesh.texture for mesh in avatar.meshes} if file}
        files = [file for file, picture in pictures.items() if picture]
        self.textures = linear_texels([picture for picture in pictures.values() if picture])
        self.texture_of = [files.index(mesh.texture) if mesh.texture in files else -1 for mesh in avatar.meshes]
        at_rest = list(zip(avatar.meshes, avatar.vertices(avatar.rest), strict=True))
        self.triangles = [mesh.triangles[leaf_order(points[mesh.triangles])] for mesh, (points, _) in at_rest]
        self.is_smooth = [
            _normals_fit(points[mesh.triangles], normals[mesh.triangles]) for mesh, (points, normals) in at_rest
        ]

    def posed(self, poses: Sequence[Pose]) -> Skins:
        return Skins(self, [self.avatar.transforms(pose) for pose in poses])


class Skins(NamedTuple):
    """Copies of an avatar, each with its own transforms."""

    painter: Painter
    copies: Sequence[Transforms]

    def added_to(self, level: Surfaces) -> Surfaces:
        """The avatars' triangles go first, so that `corners` needs no rows for the level's."""
        painter, avatar = self.painter, self.painter.avatar
        geoms = np.zeros(len(self.copies) * len(avatar.meshes), GEOM).view(np.recarray)
        geoms.form, geoms.axes, geoms.rgba, geoms.has_corners = MESH, np.eye(3), 1.0, 1
        nodes, triangles, corners, leaves = [], [], [], 0
        shapes = (each for transforms in self.copies for each in enumerate(avatar.vertices(transforms)))
        for geom, (index, (points, normals)) in zip(geoms, shapes, strict=True):
            mesh, order, texture = avatar.meshes[index], painter.triangles[index], painter.texture_of[index]
            geom.pos, geom.half_size = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0) / 2
            geom.texture = len(level.textures) + texture if texture >= 0 else -1
            geom.first_node, geom.first_triangle = 2 * leaves, TRIANGLES_PER_LEAF * leaves
            geom.leaves = len(order) // TRIANGLES_PER_LEAF
            leaves += geom.leaves
            placed = (points - geom.pos)[order]
            nodes.append(box_tree(placed))
            placed[:, 1:] -= placed[:, :1]
            triangles.append(placed)
            corners.append(np.hstack([normals * painter.is_smooth[index], mesh.colours, mesh.uv])[order])
        moved = level.geoms.copy()
        moved["first_node"] += 2 * leaves
        moved["first_triangle"] += TRIANGLES_PER_LEAF * leaves
        return Surfaces(
            np.concatenate([moved, np.asarray(geoms)]).astype(GEOM),
            np.concatenate([*nodes, level.nodes]),
            np.concatenate([*triangles, level.triangles]),
            np.concatenate([*corners, level.corners]),
            np.concatenate([level.textures, painter.textures]),
        )


def _normals_fit(corners: Floats, normals: Floats) -> bool:
    """Some exporters turn a mesh to y up, and not its normals. Such a mesh looks better flat shaded."""
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return bool(np.abs((faces * normals.mean(axis=1)).sum(axis=1)).sum() > 0.7 * np.linalg.norm(faces, axis=1).sum())


def _picture(file: bytes) -> Image.Image | None:
    """None for an image that Pillow cannot read, such as KTX2, or that is too large. Its mesh is then plain."""
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            picture = Image.open(BytesIO(file), formats=("PNG", "JPEG", "WEBP")).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError, Image.DecompressionBombWarning):
        return None
    return picture.resize((TEXTURE_PIXELS, TEXTURE_PIXELS), Image.Resampling.BOX)
