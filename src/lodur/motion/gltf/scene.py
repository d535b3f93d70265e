"""Finds the one skeleton in a glTF file's scene, and its rest pose."""

from dataclasses import replace
from itertools import permutations, product
from typing import Any

import numpy as np

from lodur.motion.avatars.skeleton import FEWEST_BONES, NO_BONE, Skeleton, Transforms, decomposed, rotation_part
from lodur.motion.gltf.document import MAX_MAGNITUDE, Document, numbers, pick
from lodur.motion.gltf.meshes import read_meshes
from lodur.motion.rotations import length, unit

MAX_NODES = 20_000
MAX_SKINS = 500
MAX_BONES = 1_000
MAX_DEPTH = 128

_SIGNED_AXES = [
    np.eye(3)[list(order)] * signs for order in permutations(range(3)) for signs in product((1, -1), repeat=3)
]


def read_skeleton(document: Document, with_meshes: bool = True) -> Skeleton:
    model = document.model
    parents = _scene_parents(model)
    joints = _joints(model, parents)
    mesh_nodes = [node for node in parents if model.nodes[node].mesh is not None]
    rigid = [node for node in mesh_nodes if model.nodes[node].skin is None and joints & {*_ancestry(parents, node)}]
    wanted = {above for node in (*joints, *rigid) for above in _ancestry(parents, node)}
    if len(wanted) > MAX_BONES:
        raise ValueError(f"its skeleton has {len(wanted):,} nodes, and the limit is {MAX_BONES:,}")
    nodes = [node for node in parents if node in wanted]
    bone_of = {node: bone for bone, node in enumerate(nodes)}
    skinned = [
        node for node in mesh_nodes if _skin_joints(model, node) and joints.issuperset(_skin_joints(model, node))
    ]
    skeleton = Skeleton(
        names=tuple(model.nodes[node].name or f"#{node}" for node in nodes),
        nodes=np.array(nodes),
        parents=np.array([bone_of.get(parents[node], NO_BONE) for node in nodes]),
        is_joint=np.array([node in joints for node in nodes]),
        rest=node_transforms(model, nodes),
        meshes=read_meshes(document, [*skinned, *rigid], bone_of) if with_meshes else (),
        mesh_nodes=(*skinned, *rigid),
    )
    if not np.abs(skeleton.world).max() <= MAX_MAGNITUDE:
        raise ValueError(f"its nodes' transforms multiply to more than {MAX_MAGNITUDE:g}")
    return _in_bind_pose(skeleton)


def node_transforms(model: Any, nodes: list[int]) -> Transforms:
    rows = []
    for index in nodes:
        node, what = model.nodes[index], f"of node {index}"
        if node.matrix is not None:
            matrix = numbers(node.matrix, [0] * 16, f"the matrix {what}").reshape(1, 4, 4).swapaxes(1, 2)
            rows.append(np.concatenate([part[0] for part in decomposed(matrix)]))
            continue
        rotation = np.roll(numbers(node.rotation, (0, 0, 0, 1), f"the rotation {what}"), 1)
        if length(rotation) < 0.5:
            raise ValueError(f"the rotation {what} is not a quaternion of length 1")
        translation = numbers(node.translation, (0, 0, 0), f"the translation {what}")
        rows.append(np.concatenate([translation, unit(rotation), numbers(node.scale, (1, 1, 1), f"the scale {what}")]))
    return Transforms(*np.split(np.array(rows), [3, 7], axis=1))


def _scene_parents(model: Any) -> dict[int, int]:
    """The parent of each node of the scene, breadth first."""
    if len(model.nodes) > MAX_NODES or len(model.skins) > MAX_SKINS:
        raise ValueError(f"it is over the limit of {MAX_NODES:,} nodes or {MAX_SKINS} skins")
    children = {child for node in model.nodes for child in node.children}
    roots = pick(model.scenes, model.scene or 0, "scene").nodes if model.scenes else range(len(model.nodes))
    level, parents = [(root, NO_BONE) for root in dict.fromkeys(roots) if root not in children], {}
    for _ in range(MAX_DEPTH + 1):
        for node, parent in level:
            pick(model.nodes, node, "node")
            if node in parents:
                raise ValueError(f"node {node} has two parents")
            parents[node] = parent
        if not (level := [(child, node) for node, _ in level for child in model.nodes[node].children]):
            return parents
    raise ValueError(f"its nodes are nested over the limit of {MAX_DEPTH} deep")


def _ancestry(parents: dict[int, int], node: int) -> list[int]:
    line = []
    while node != NO_BONE:
        line.append(node)
        node = parents[node]
    return line


def _skin_joints(model: Any, node: int) -> list[int]:
    skin = model.nodes[node].skin
    return [] if skin is None else pick(model.skins, skin, "skin").joints


def _joints(model: Any, parents: dict[int, int]) -> set[int]:
    """The joints of the skins that make up the character. With no skin, any node may be a bone."""
    if any(len(skin.joints) > MAX_BONES for skin in model.skins):
        raise ValueError(f"a skin is over the limit of {MAX_BONES:,} joints")
    skins = [{*skin.joints} for skin in model.skins if skin.joints and parents.keys() >= {*skin.joints}]
    everyone = set().union(*skins)
    # A joint that moves no vertex may be left out of a skin, so each skin takes in what lies between its joints.
    lines = {joint: _ancestry(parents, joint) for joint in everyone}
    lines = {
        joint: line[: max(at for at, node in enumerate(line) if node in everyone) + 1] for joint, line in lines.items()
    }
    skeletons: list[set[int]] = []
    for skin in skins:
        joined = {node for joint in skin for node in lines[joint]}
        joined = joined.union(*(each for each in skeletons if each & joined))
        skeletons = [each for each in skeletons if not each & joined] + [joined]
    whole = [each for each in skeletons if len(each) >= FEWEST_BONES]
    if len(whole) > 1:
        raise ValueError(f"it holds {len(whole)} separate skeletons. Export one character at a time")
    if whole:
        return whole[0]
    if len(parents) < FEWEST_BONES:
        raise ValueError(f"it has no skeleton of a humanoid, which needs {FEWEST_BONES} bones")
    return {*parents}


def _in_bind_pose(skeleton: Skeleton) -> Skeleton:
    """The skeleton as its mesh was bound to it. Many converters leave the nodes in a frame of some animation."""
    mesh = max(
        (each for each in skeleton.meshes if each.is_skinned), key=lambda each: len(each.positions), default=None
    )
    if mesh is None:
        return skeleton
    # The meshes of a body and its clothes may each use only some of the joints.
    alike = [each for each in skeleton.meshes if np.array_equal(each.inverse_binds, mesh.inverse_binds)]
    used = np.unique(np.concatenate([each.joints[each.weights > 0] for each in alike]))
    used = used[np.argsort(mesh.bones[used])]
    bones, inverse_binds = mesh.bones[used], mesh.inverse_binds[used]
    moves = skeleton.world[bones] @ inverse_binds
    size = np.cbrt(np.linalg.det(moves[0, :3, :3]))
    is_bound_so = np.abs(moves[:, :3, :3] - moves[0, :3, :3]).max() < 0.02 * abs(size)
    if is_bound_so or np.linalg.cond(moves).max() > 1e12:
        return skeleton

    # The mesh was modelled along its own axes, so the top joint is taken to be only a little turned from those.
    to_world = np.eye(4)
    to_world[:3, :3] = size * max(
        _SIGNED_AXES, key=lambda axes: (axes * rotation_part(moves[0])).sum() * np.linalg.det(axes)
    )
    bound = to_world @ np.linalg.inv(inverse_binds)
    bound[:, :3, 3] += skeleton.positions[bones[0]] - bound[0, :3, 3]
    given = dict(zip(bones.tolist(), bound, strict=True))
    local, world = skeleton.rest.matrices(), np.tile(np.eye(4), (len(skeleton.parents) + 1, 1, 1))
    for bone, parent in enumerate(skeleton.parents.tolist()):
        if bone in given:
            local[bone] = np.linalg.solve(world[parent], given[bone])
        world[bone] = world[parent] @ local[bone]
    rest = decomposed(local)
    before, after = length(skeleton.rest.translation[bones]), length(rest.translation[bones])
    keeps_its_lengths = np.median(np.abs(after - before) - 0.05 * before) <= 0
    return replace(skeleton, rest=rest) if keeps_its_lengths else skeleton
