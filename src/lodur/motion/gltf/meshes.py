"""Reads a glTF file's meshes, with their skin weights and base colours."""

from functools import cache
from typing import Any

import numpy as np

from lodur.motion.avatars.skeleton import Ints, Mesh
from lodur.motion.gltf.document import Document, member, numbers, pick
from lodur.motion.rotations import Floats

MAX_PRIMITIVES = 500
MAX_VERTICES = 1_000_000
MAX_TRIANGLES = 2_000_000

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_MOST_WEIGHT_SETS = 3  # of four joints each


def read_meshes(document: Document, nodes: list[int], bone_of: dict[int, int]) -> tuple[Mesh, ...]:
    """A mesh for each primitive of these nodes that has triangles. `bone_of` has each node's place in the skeleton."""
    model = document.model
    drawn = []
    for node in nodes:
        primitives = pick(model.meshes, model.nodes[node].mesh, "mesh").primitives
        drawn += [(node, each) for each in primitives if each.mode in (_TRIANGLES, _STRIP, _FAN)]
        if len(drawn) > MAX_PRIMITIVES:
            raise ValueError(f"its meshes are over the limit of {MAX_PRIMITIVES} primitives")
    _check_sizes(document, [primitive for _, primitive in drawn])
    image = cache(document.image)
    meshes = []
    for node, primitive in drawn:
        positions = document.floats(primitive.attributes.POSITION, "VEC3")
        triangles = _triangles(document, primitive, len(positions))
        colour, source, uv = _paint(document, primitive)
        meshes.append(
            Mesh(
                triangles,
                uv,
                colour * _attribute(document, primitive, "COLOR_0", 1, "VEC3", "VEC4")[:, :3],
                None if source is None else image(source),
                model.nodes[node].skin is not None,
                positions,
                _attribute(document, primitive, "NORMAL", 0, "VEC3"),
                *_skin(document, node, primitive, bone_of),
            )
        )
    return tuple(mesh for mesh in meshes if len(mesh.triangles))


def _check_sizes(document: Document, primitives: list[Any]) -> None:
    vertices = triangles = 0
    for primitive in primitives:
        count = document.count(primitive.attributes.POSITION)
        if any(each is not None and document.count(each) != count for each in vars(primitive.attributes).values()):
            raise ValueError("the attributes of a mesh differ in their numbers of vertices")
        corners = count if primitive.indices is None else document.count(primitive.indices)
        vertices += count
        triangles += corners // 3 if primitive.mode == _TRIANGLES else corners
    for what, count, most in (("vertices", vertices, MAX_VERTICES), ("triangles", triangles, MAX_TRIANGLES)):
        if count > most:
            raise ValueError(f"its meshes have {count:,} {what}, and the limit is {most:,}")


def _attribute(document: Document, primitive: Any, name: str, default: float, *kinds: str) -> Floats:
    if (accessor := vars(primitive.attributes).get(name)) is None:
        return np.full((document.count(primitive.attributes.POSITION), int(kinds[0][-1])), float(default))
    return document.floats(accessor, *kinds)


def _triangles(document: Document, primitive: Any, vertices: int) -> Ints:
    corners = np.arange(vertices) if primitive.indices is None else document.integers(primitive.indices, "SCALAR")[:, 0]
    if corners.max() >= vertices:
        raise ValueError(f"a triangle uses vertex {corners.max()} of a mesh that has {vertices}")
    if primitive.mode == _TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    first = corners[:-2] if primitive.mode == _STRIP else np.full_like(corners[:-2], corners[0])
    return np.column_stack([first, corners[1:-1], corners[2:]])


def _skin(document: Document, node: int, primitive: Any, bone_of: dict[int, int]) -> tuple[Ints, Floats, Ints, Floats]:
    """Each vertex's joints and weights, and each joint's bone and inverse bind matrix."""
    model, attributes = document.model, vars(primitive.attributes)
    count = document.count(attributes["POSITION"])
    if model.nodes[node].skin is None:
        return np.zeros((count, 1), np.int64), np.ones((count, 1)), np.array([bone_of[node]]), np.eye(4)[None]
    skin = model.skins[model.nodes[node].skin]
    sets = [each for each in range(_MOST_WEIGHT_SETS) if attributes.get(f"JOINTS_{each}") is not None]
    if not sets or any(attributes.get(f"WEIGHTS_{each}") is None for each in sets):
        raise ValueError(f"the mesh of node {node} has a skin, but no joints or no weights")
    joints = np.hstack([document.integers(attributes[f"JOINTS_{each}"], "VEC4") for each in sets])
    weights = np.hstack([document.floats(attributes[f"WEIGHTS_{each}"], "VEC4") for each in sets]).clip(0)
    joints[weights == 0] = 0
    if joints.max() >= len(skin.joints):
        raise ValueError(f"the mesh of node {node} uses joint {joints.max()} of a skin that has {len(skin.joints)}")
    weights[~weights.any(axis=1), 0] = 1
    inverse_binds: Floats = np.tile(np.eye(4), (len(skin.joints), 1, 1))
    if skin.inverseBindMatrices is not None:
        if not len(skin.joints) <= document.count(skin.inverseBindMatrices) <= MAX_VERTICES // MAX_PRIMITIVES:
            raise ValueError(f"the skin of node {node} does not have an inverse bind matrix for each joint")
        stored = document.floats(skin.inverseBindMatrices, "MAT4").reshape(-1, 4, 4).swapaxes(1, 2)
        inverse_binds[:, :3] = stored[: len(skin.joints), :3]
    bones = np.array([bone_of[joint] for joint in skin.joints])
    return joints, weights / weights.sum(axis=1, keepdims=True), bones, inverse_binds


def _paint(document: Document, primitive: Any) -> tuple[Floats, int | None, Floats]:
    """The material's base colour, the index of its image, and each vertex's place in that image."""
    model, factor, texture = document.model, None, None
    if primitive.material is not None:
        material = pick(model.materials, primitive.material, "material")
        if glossy := member(material.extensions, "KHR_materials_pbrSpecularGlossiness"):
            factor, texture = member(glossy, "diffuseFactor"), member(glossy, "diffuseTexture")
        elif rough := material.pbrMetallicRoughness:
            factor, texture = rough.baseColorFactor, rough.baseColorTexture and vars(rough.baseColorTexture)
    colour = numbers(factor, (1, 1, 1, 1), "a material's colour")[:3].clip(0, 1)
    uv = _attribute(document, primitive, f"TEXCOORD_{member(texture, 'texCoord') or 0}", 0, "VEC2")
    if not texture:
        return colour, None, uv
    transform = member(texture, "extensions", "KHR_texture_transform")
    (turn,) = numbers([member(transform, "rotation") or 0], [0], "a texture's rotation")
    uv = uv * numbers(member(transform, "scale"), (1, 1), "a texture's scale")
    uv = uv @ np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    uv += numbers(member(transform, "offset"), (0, 0), "a texture's offset")
    chosen = pick(model.textures, member(texture, "index"), "texture")
    source = member(chosen.extensions, "EXT_texture_webp", "source") if chosen.source is None else chosen.source
    if source is not None:
        pick(model.images, source, "image")
    return colour, source, uv
