"""A user's skinned character, which takes the rig's poses."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np

from lodur.common import checks
from lodur.core.model.anatomy import LIMB_ROOT, MUSCLE_COUNT, PELVIS, REFERENCE_HEIGHT_M, REGION_COUNT, REGIONS
from lodur.core.model.build import HEIGHT_RANGE_M
from lodur.jit import bind
from lodur.motion.avatars.fitting import fitted
from lodur.motion.avatars.mapper import HIDDEN_SCALE, STATE_SIZE, to_pose, to_transforms, work_rows
from lodur.motion.avatars.matching import checked_choices, match_bones
from lodur.motion.avatars.skeleton import FILE_TO_WORLD, Ints, Mesh, Transforms, world_matrices
from lodur.motion.clip import Clip, Pose
from lodur.motion.gltf.document import Document, naming
from lodur.motion.gltf.scene import read_skeleton
from lodur.motion.gltf.vrm import declared_bones
from lodur.motion.puppet_pose import PuppetPose, puppet_pose
from lodur.motion.rotations import Floats, length

__all__ = ["Avatar", "Transforms", "read_avatar"]

_LEEWAY = 1.15
_WHOLE = np.zeros((1, REGION_COUNT), np.int64)


def read_avatar(
    path: str | PathLike[str], *, bones: Mapping[str, str] | None = None, height: float | None = None
) -> "Avatar":
    """Read a skinned humanoid from a .glb, .gltf or .vrm file. Any fault in it raises `ValueError`.

    `bones` gives the file's name for the bone at which a region starts, such as `{"hand_l": "Bone.012"}`. The rest are
    still worked out. `height` is in metres, for a file whose unit is in doubt.
    """
    chosen = checked_choices(bones)
    height = None if height is None else checks.number("height", height, *HEIGHT_RANGE_M)
    with naming(path):
        return Avatar(Document.open(Path(path)), chosen, height)


class Avatar:
    """A skinned character, from `read_avatar`.

    Its transforms are in its file's unit and in glTF's axes, where (x, y, z) is the stage's (y, z, x).
    """

    height: float
    """In metres, from its soles to the top of its skinned meshes."""
    metres_per_unit: float
    """The scale at which the file's model is that tall."""
    bones: dict[str, str]
    """The name of each region's node. A back of one bone has no `abdomen`."""
    names: tuple[str, ...]
    """The node for each row of its transforms, parents first. One with no name is `#` and its index in the file."""
    meshes: tuple[Mesh, ...]
    """For a renderer: each has `triangles`, `uv`, linear `colours`, and the image file of its `texture` or None."""

    def __init__(
        self, document: Document, chosen: Mapping[str, str], height: float | None, is_mannequin: bool = False
    ) -> None:
        skeleton = read_skeleton(document)
        if not skeleton.has_surface:
            raise ValueError("it has no mesh that is skinned to its bones")
        match = match_bones(skeleton, declared_bones(document.model, skeleton), chosen)
        units = float(np.ptp(skeleton.surface[0] @ match.upright[:, 2]))
        if not units > 1e-9:
            raise ValueError("its meshes have no height")
        self.height = height or _likely_height(units)
        self.metres_per_unit = self.height / units
        self.bones = {region: skeleton.names[bone] for region, bone in match.bones.items()}
        self.names, self.meshes = skeleton.names, skeleton.meshes
        self._document, self._skeleton, self._rows = document, skeleton, match.bones
        self._tables = fitted(skeleton, match, REFERENCE_HEIGHT_M / units, is_mannequin)
        self._rest = np.ascontiguousarray(np.hstack(skeleton.rest))
        self._work_shape = work_rows(len(self.names), len(self._tables.driven)), 7
        self._to_transforms = bind(to_transforms, *self._tables, self._rest)
        self._to_pose = bind(to_pose, *self._tables)

    @property
    def rest(self) -> Transforms:
        """The pose in which its meshes were bound."""
        return _split(self._rest.copy())

    def transforms(self, pose: Pose | Clip) -> Transforms:
        """A local transform for each of `names`, for one pose or for every frame of a clip.

        For a stage's pose the avatar is scaled to the puppet, and lacks the limbs that it lacks. A clip's pose is of
        the reference rig: the avatar keeps its own height, and the path is scaled to it.
        """
        if isinstance(pose, Clip):
            states = np.hstack([pose.root_position, pose.root_rotation, pose.angles])
            return _split(self._mapped(states, _WHOLE.repeat(len(states), axis=0)))
        if not isinstance(pose, Pose):
            raise ValueError(f"pose must be a lodur.motion.Pose or a Clip, not {type(pose).__name__}.")
        position = checks.array("root_position", pose.root_position, (3,))
        rotation = checks.array("root_rotation", pose.root_rotation, (4,))
        states = np.concatenate((position, rotation, checks.array("angles", pose.angles, (MUSCLE_COUNT,))))[None]
        if not isinstance(pose, PuppetPose):
            return _split(self._mapped(states, _WHOLE)[0])
        height = checks.number("height", pose.height, *HEIGHT_RANGE_M)
        missing = checks.array("missing", pose.missing, (REGION_COUNT,), np.int64)[None]
        return _split(self._mapped(states, missing, height / REFERENCE_HEIGHT_M, height / self.height)[0])

    def pose_of(self, transforms: Transforms) -> PuppetPose:
        """The rig's pose for one frame of this skeleton, such as from the game's own animation. It undoes `transforms`.

        The pose is of a puppet as tall as the avatar is drawn. Its angles are not held to the muscles' ranges.
        """
        rows = self._checked(transforms)
        scales = length(rows[:, 7:]) / length(self._rest[:, 7:]).clip(1e-30)
        missing = np.zeros(REGION_COUNT, np.int64)
        for root in LIMB_ROOT:
            missing[root : root + 3] = scales[self._rows[REGIONS[root]]] < 10 * HIDDEN_SCALE
        size = float(scales[self._skeleton.ancestry(self._rows[REGIONS[PELVIS]])[-1]])
        height = checks.number(
            "The height that these transforms give the avatar", round(size * self.height, 9), *HEIGHT_RANGE_M
        )
        state = np.empty(STATE_SIZE)
        self._to_pose(rows, size, missing, np.empty(self._work_shape), state)
        state[:3] *= height / REFERENCE_HEIGHT_M
        return puppet_pose(state, height, missing)

    def joint_positions(self, transforms: Transforms) -> dict[str, Floats]:
        """Where the bone of each region starts, in the stage's metres and axes."""
        world = self._world(transforms)
        return {region: world[bone, :3, 3] for region, bone in self._rows.items()}

    def vertices(self, transforms: Transforms) -> list[tuple[Floats, Floats]]:
        """For each of `meshes`, its skinned vertices and their normals, in the stage's metres and axes."""
        world = self._world(transforms)
        return [mesh.posed(world) for mesh in self.meshes]

    def _mapped(self, states: Floats, missing: Ints, rig_size: float = 1.0, avatar_size: float = 1.0) -> Floats:
        """The arrays must be contiguous, and as `mapper.to_transforms` takes them."""
        out = np.empty((len(states), *self._rest.shape))
        if not self._to_transforms(states, missing, rig_size, avatar_size, np.empty(self._work_shape), out):
            raise ValueError("A pose must hold only finite numbers, and its root_rotation must not be zero.")
        return out

    def _checked(self, transforms: Transforms) -> Floats:
        parts = zip(Transforms._fields, transforms, (3, 4, 3), strict=True)
        rows = np.hstack([checks.array(name, part, (len(self.names), width)) for name, part, width in parts])
        if not np.isfinite(rows).all():
            raise ValueError("Transforms must hold only finite numbers.")
        return rows

    def _world(self, transforms: Transforms) -> Floats:
        to_stage = np.eye(4)
        to_stage[:3, :3] = self.metres_per_unit * FILE_TO_WORLD
        return to_stage @ world_matrices(self._skeleton.parents, _split(self._checked(transforms)))


def _split(rows: Floats) -> Transforms:
    return Transforms(rows[..., :3], rows[..., 3:7], rows[..., 7:])


def _likely_height(units: float) -> float:
    """The height in metres, if a power of ten makes it about one that a puppet can have. Otherwise the reference."""
    shortest, tallest = HEIGHT_RANGE_M
    height = float(units * 10.0 ** np.floor(np.log10(_LEEWAY * tallest / units)))
    return min(max(height, shortest), tallest) if _LEEWAY * height >= shortest else REFERENCE_HEIGHT_M
