"""A character's bones and skinned meshes, in its file's units and axes."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodur.motion.filters import Mask
from lodur.motion.rotations import Floats, length, quaternions_of, rotated, rotations_of, unit

Ints = NDArray[np.int64]
NO_BONE = -1
FEWEST_BONES = 15
FILE_TO_WORLD = np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]])  # glTF has y up, and its characters face +z


class Transforms(NamedTuple):
    """A row for each bone, in its parent's space. For a clip, each array has one more axis in front, for the frames."""

    translation: Floats  # in the file's unit
    rotation: Floats  # quaternions as wxyz
    scale: Floats

    def matrices(self) -> Floats:
        """The same transforms as 4 by 4 matrices."""
        matrices = np.zeros((*self.scale.shape[:-1], 4, 4))
        rotations = rotations_of(self.rotation.reshape(-1, 4)).reshape(*self.scale.shape, 3)
        matrices[..., :3, :3] = rotations * self.scale[..., None, :]
        matrices[..., :3, 3], matrices[..., 3, 3] = self.translation, 1
        return matrices


def decomposed(matrices: Floats) -> Transforms:
    """Undoes `Transforms.matrices`. A mirror image gets three negative scales."""
    linear = matrices[:, :3, :3]
    scale = length(linear.swapaxes(1, 2)) * np.where(np.linalg.det(linear) < 0, -1, 1)[:, None]
    return Transforms(matrices[:, :3, 3].copy(), quaternions_of(rotation_part(matrices)), scale)


def rotation_part(matrices: Floats) -> Floats:
    """The nearest rotations. That of a mirror image is its negative's."""
    left, _, right = np.linalg.svd(matrices[..., :3, :3])
    return np.asarray(left @ right * np.sign(np.linalg.det(left @ right))[..., None, None])


def world_matrices(parents: Ints, transforms: Transforms) -> Floats:
    world = transforms.matrices()
    for bone, parent in enumerate(parents.tolist()):
        if parent != NO_BONE:
            world[..., bone, :, :] = world[..., parent, :, :] @ world[..., bone, :, :]
    return world


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles of one material. A mesh that is only parented to a bone is skinned wholly to that bone."""

    triangles: Ints
    uv: Floats
    colours: Floats  # linear RGB for each vertex, which multiplies the texture's
    texture: bytes | None  # the image file of the base colour
    is_skinned: bool
    positions: Floats
    normals: Floats  # zero if the file has none
    joints: Ints  # for each vertex, rows of the last two arrays
    weights: Floats
    bones: Ints
    inverse_binds: Floats

    def posed(self, world: Floats) -> tuple[Floats, Floats]:
        """The vertices and their normals, given every bone's matrix in the world."""
        moves = (world[self.bones] @ self.inverse_binds)[:, :3]
        blended = np.zeros((len(self.positions), 3, 4))
        for joints, weights in zip(self.joints.T, self.weights.T, strict=True):
            blended += weights[:, None, None] * moves[joints]
        linear = blended[..., :3]
        return rotated(linear, self.positions) + blended[..., 3], unit(rotated(linear, self.normals))


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The joints of a file's skins, the nodes above them, and the nodes of the meshes that hang on them."""

    names: tuple[str, ...]
    nodes: Ints  # each bone's index in the file
    parents: Ints  # the roots are first, and any other bone is after its parent
    is_joint: Mask
    rest: Transforms
    meshes: tuple[Mesh, ...]
    mesh_nodes: tuple[int, ...]  # the nodes of the file that those are from

    @cached_property
    def world(self) -> Floats:
        return world_matrices(self.parents, self.rest)

    @cached_property
    def positions(self) -> Floats:
        return self.world[:, :3, 3]

    @cached_property
    def is_under(self) -> Mask:
        """`is_under[top, bone]`: whether the bone is `top` or one of its descendants."""
        table = np.eye(len(self.parents), dtype=bool)
        for bone, parent in enumerate(self.parents.tolist()):
            if parent != NO_BONE:
                table[:, bone] |= table[:, parent]
        return table

    def ancestry(self, bone: int) -> list[int]:
        """A bone, its parent, and so on to its root."""
        return np.flatnonzero(self.is_under[:, bone])[::-1].tolist()  # type: ignore[no-any-return]

    def shared_ancestry(self, one: int, other: int) -> list[int]:
        return [bone for bone in self.ancestry(one) if self.is_under[bone, other]]

    @cached_property
    def _skin_weights(self) -> Floats:
        totals = np.zeros(len(self.parents))
        for mesh in self.meshes:
            totals += np.bincount(mesh.bones[mesh.joints].ravel(), mesh.weights.ravel(), len(totals))
        for bone in np.flatnonzero(~self.is_joint & (self.parents != NO_BONE))[::-1]:
            totals[self.parents[bone]] += totals[bone]
        return np.asarray(totals * self.is_joint)

    @property
    def has_surface(self) -> bool:
        """Whether the meshes cover the skeleton. A file of animations may have none, or only a token one."""
        return int(np.count_nonzero(self._skin_weights)) >= FEWEST_BONES // 2

    @cached_property
    def weights(self) -> Floats:
        """How many vertices each joint moves by itself. With no surface, each counts as moving one."""
        return self._skin_weights if self.has_surface else self.is_joint.astype(float)

    @cached_property
    def deforms(self) -> Mask:
        """Whether each joint moves any vertex, by itself or through a descendant. An animator's handles do not."""
        return np.asarray(self.is_joint & (self.is_under @ self.weights > 0))

    @cached_property
    def surface(self) -> tuple[Floats, Ints]:
        """The body's vertices at rest, and the bone that moves each most. With no surface, they are the joints."""
        if not self.has_surface:
            return self.positions[self.is_joint], np.flatnonzero(self.is_joint)
        owners = [mesh.bones[mesh.joints[range(len(mesh.joints)), mesh.weights.argmax(axis=1)]] for mesh in self.meshes]
        body = [index for index, mesh in enumerate(self.meshes) if mesh.is_skinned]
        # Rigid meshes are weapons and the like, unless the body is built of them.
        if len({bone for index in body for bone in np.unique(owners[index])}) < FEWEST_BONES // 2:
            body = list(range(len(self.meshes)))
        points = [self.meshes[index].posed(self.world)[0] for index in body]
        return np.concatenate(points), np.concatenate([owners[index] for index in body])

    def surface_under(self, bone: int) -> Floats:
        """The vertices of a bone and its descendants, or else the bone's own position."""
        points, owners = self.surface
        return found if len(found := points[self.is_under[bone][owners]]) else self.positions[[bone]]
