"""The rig as a skinned glTF character, for an export that has no avatar of the user's."""

from functools import cache
from pathlib import Path

import numpy as np
import pygltflib

from lodur.core.model.anatomy import JOINT_IN_PARENT, MUSCLE_COUNT, PARENT, PELVIS, REFERENCE_HEIGHT_M, REGIONS
from lodur.motion.avatars.avatar import Avatar
from lodur.motion.avatars.skeleton import FILE_TO_WORLD, Ints
from lodur.motion.gltf.builder import Builder, appended
from lodur.motion.gltf.document import Document
from lodur.motion.grounding import bounding_spheres
from lodur.motion.kinematics import forward_kinematics
from lodur.motion.rig_bvh import JOINT_NAMES
from lodur.motion.rotations import Floats, unit

_SKIN, _CLOTH, _TROUSERS, _DARK = (0.73, 0.48, 0.27), (0.03, 0.19, 0.34), (0.04, 0.06, 0.09), (0.01, 0.01, 0.013)
_COLOURS = {"chest": _CLOTH, "abdomen": _CLOTH, "upper_arm": _CLOTH, "foot": _DARK}
_COLOURS |= dict.fromkeys(("pelvis", "thigh", "shin"), _TROUSERS)
# For looks alone: a region, a radius, centres and a colour. The eyes show where it looks.
_TRIMMINGS = [
    ("head", 0.042, [(0, 0, -0.02), (0, 0, 0.06)], _SKIN),
    *(("head", 0.011, [(0.083, y, 0.149)], _DARK) for y in (-0.032, 0.032)),
    ("chest", 0.052, [(0, -0.175, 0.168), (0, 0.175, 0.168)], _CLOTH),
    ("abdomen", 0.103, [(0, y, z) for y in (-0.032, 0.032) for z in (0.06, 0.24)], _CLOTH),
]
_RINGS, _SEGMENTS = 10, 16
_BEVEL_M = 0.006


@cache
def mannequin() -> Avatar:
    builder = Builder()
    joints = forward_kinematics(np.zeros((1, MUSCLE_COUNT)), JOINT_IN_PARENT[PELVIS], np.eye(3))[0][0]
    for region, name in enumerate(JOINT_NAMES):
        children = np.flatnonzero(region == PARENT).tolist()
        builder.add_node(name=name, translation=(JOINT_IN_PARENT[region] @ FILE_TO_WORLD).tolist(), children=children)
    builder.add_node(is_root=True, name="Armature", children=[PELVIS])
    inverse_binds = np.tile(np.eye(4), (len(REGIONS), 1, 1))
    inverse_binds[:, 3, :3] = -joints @ FILE_TO_WORLD  # glTF stores columns first
    builder.model.skins = [
        pygltflib.Skin(inverseBindMatrices=builder.add_array(inverse_binds), joints=[*range(len(REGIONS))])
    ]

    parts = [
        (name, *bounding_spheres(region), _COLOURS.get(name.removesuffix("_l").removesuffix("_r"), _SKIN))
        for region, name in enumerate(REGIONS)
    ]
    directions, faces = _sphere()
    primitives = []
    for colour in (_SKIN, _CLOTH, _TROUSERS, _DARK):
        own = [
            (REGIONS.index(name), radius, np.array(centres))
            for name, radius, centres, paint in (*parts, *_TRIMMINGS)
            if paint == colour
        ]
        points = np.vstack([joints[region] + _rounded(directions, radius, centres) for region, radius, centres in own])
        regions = np.repeat([region for region, _, _ in own], len(directions))
        attributes = {
            "POSITION": points @ FILE_TO_WORLD,
            "NORMAL": np.tile(directions, (len(own), 1)) @ FILE_TO_WORLD,
            "JOINTS_0": np.outer(regions, (1, 0, 0, 0)),
            "WEIGHTS_0": np.tile((1.0, 0, 0, 0), (len(points), 1)),
        }
        accessors = {
            name: builder.add_array(rows, pygltflib.ARRAY_BUFFER, name == "POSITION")
            for name, rows in attributes.items()
        }
        corners = np.concatenate([faces.ravel() + part * len(directions) for part in range(len(own))])
        paint = pygltflib.PbrMetallicRoughness(baseColorFactor=[*colour, 1.0], metallicFactor=0.0, roughnessFactor=0.7)
        primitives.append(
            pygltflib.Primitive(
                attributes=pygltflib.Attributes(**accessors),
                indices=builder.add_array(corners, pygltflib.ELEMENT_ARRAY_BUFFER),
                material=appended(builder.model.materials, pygltflib.Material(pbrMetallicRoughness=paint)),
            )
        )
    builder.model.meshes = [pygltflib.Mesh(name="Mannequin", primitives=primitives)]
    builder.add_node(is_root=True, name="Mannequin", mesh=0, skin=0)
    return Avatar(
        Document(builder.finished(), Path()), dict(zip(REGIONS, JOINT_NAMES, strict=True)), REFERENCE_HEIGHT_M, True
    )


def _sphere() -> tuple[Floats, Ints]:
    """Directions in rings from pole to pole, and the triangles between them. None lies in a plane of the axes."""
    tilt, turn = np.meshgrid(
        np.linspace(0.02, np.pi - 0.02, _RINGS), (np.arange(_SEGMENTS) + 0.5) * 2 * np.pi / _SEGMENTS, indexing="ij"
    )
    directions = np.stack([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)], axis=-1)
    here = np.arange(_RINGS * _SEGMENTS).reshape(_RINGS, _SEGMENTS)
    beside = np.roll(here, -1, axis=1)
    bands = [
        np.stack(corners, axis=-1).reshape(-1, 3)
        for corners in ((here[:-1], here[1:], beside[1:]), (here[:-1], beside[1:], beside[:-1]))
    ]
    caps = [np.column_stack([ring[[0] * (_SEGMENTS - 2)], ring[1:-1], ring[2:]]) for ring in (here[0], here[-1, ::-1])]
    return unit(directions.reshape(-1, 3)), np.vstack([*bands, *caps])


def _rounded(directions: Floats, radius: float, centres: Floats) -> Floats:
    """The surface of the hull of equal spheres. A box, whose spheres have no radius, gets a bevel."""
    if not radius:
        radius, centres = _BEVEL_M, centres - _BEVEL_M * np.sign(centres - centres.mean(axis=0))
    return np.asarray(centres[(directions @ centres.T).argmax(axis=1)] + radius * directions)
