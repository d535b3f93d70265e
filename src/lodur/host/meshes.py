"""Rays against the triangles of a level's meshes and height fields, through a bounding volume hierarchy."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

import numpy as np

from lodur.core.maths.vectors import TINY, Vector, cross, dot, load, subtract
from lodur.jit import kernel
from lodur.jit.signatures import Floats3, Ints2

LEAF_TRIANGLES = 4


class Meshes(NamedTuple):
    """Each mesh's hierarchy is a complete binary tree in an array, whose node n has the children 2n and 2n + 1."""

    of_shape: Ints2  # for each shape: its mesh's node 0, its first triangle, and its count of leaves, or 0
    boxes: Floats3  # each node's least and greatest corner
    triangles: Floats3


class MeshBuilder:
    """Keeps the last hierarchies, since an engine's rows can change many times while its meshes do not."""

    def __init__(self) -> None:
        self._given: dict[int, np.ndarray] = {}  # by `id`
        self._places: dict[int, tuple[int, int, int]] = {}
        self._tables = np.zeros((0, 2, 3)), np.zeros((0, 3, 3))

    def build(self, shape_count: int, triangles_by_row: Mapping[int, np.ndarray]) -> Meshes:
        """Rows that give the same array share its hierarchy."""
        given = {id(corners): corners for corners in triangles_by_row.values()}
        if not given.keys() <= self._given.keys():
            boxes, triangles = zip(*map(_hierarchy, given.values()), strict=True)
            first_nodes, first_triangles = (np.cumsum([0, *map(len, each)]).tolist() for each in (boxes, triangles))
            self._places = {
                key: (first_nodes[at], first_triangles[at], len(boxes[at]) // 2) for at, key in enumerate(given)
            }
            self._given, self._tables = given, (np.concatenate(boxes), np.concatenate(triangles, dtype=float))
        of_shape = np.zeros((shape_count, 3), np.int64)
        for row, corners in triangles_by_row.items():
            of_shape[row] = self._places[id(corners)]
        return Meshes(of_shape, *self._tables)


def _hierarchy(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Triangles that are near along a Morton curve are near in space, so runs of them make good nodes."""
    centres = corners.mean(axis=1)
    cells = ((centres - centres.min(axis=0)) * (1023 / (np.ptp(centres, axis=0).max() + TINY))).astype(np.int64)
    codes = sum(((cells >> bit) & 1) << (3 * bit + np.arange(3)) for bit in range(10))
    leaves = 1 << (-(-len(corners) // LEAF_TRIANGLES) - 1).bit_length()
    order = np.argsort(np.sum(codes, axis=1), kind="stable")
    ordered = corners[order[np.arange(leaves * LEAF_TRIANGLES) * len(corners) // (leaves * LEAF_TRIANGLES)]]
    boxes, points = np.zeros((2 * leaves, 2, 3)), ordered.reshape(leaves, -1, 3)
    while True:
        boxes[len(points) : 2 * len(points)] = np.stack([points.min(axis=1), points.max(axis=1)], axis=1)
        if len(points) == 1:
            return boxes, ordered
        points = boxes[len(points) : 2 * len(points)].reshape(-1, 4, 3)


@kernel
def mesh_hit(meshes: Meshes, row: int, start: Vector, way: Vector, reach: float) -> tuple[float, bool]:
    """How far a ray in the shape's own frame goes to its nearest triangle, and whether it meets that from behind.

    The distance is infinite past `reach`.
    """
    first_node, first_triangle, leaves = meshes.of_shape[row, 0], meshes.of_shape[row, 1], meshes.of_shape[row, 2]
    inverse = 1.0 / (way[0] or TINY), 1.0 / (way[1] or TINY), 1.0 / (way[2] or TINY)
    nearest, node, is_back = inf, 1, False
    while node:
        enters, leaves_at = 0.0, min(nearest, reach)
        for axis in range(3):
            low = (meshes.boxes[first_node + node, 0, axis] - start[axis]) * inverse[axis]
            high = (meshes.boxes[first_node + node, 1, axis] - start[axis]) * inverse[axis]
            enters, leaves_at = max(enters, min(low, high)), min(leaves_at, max(low, high))
        is_hit = enters <= leaves_at + TINY
        if is_hit and node < leaves:
            node *= 2
            continue
        for index in range(LEAF_TRIANGLES if is_hit else 0):
            triangle = first_triangle + (node - leaves) * LEAF_TRIANGLES + index
            a, b, c = (
                load(meshes.triangles[triangle, 0]),
                load(meshes.triangles[triangle, 1]),
                load(meshes.triangles[triangle, 2]),
            )
            distance = _triangle_distance(a, b, c, start, way)
            if distance < nearest:
                nearest, is_back = distance, dot(cross(subtract(b, a), subtract(c, a)), way) > 0.0
        while node & 1:  # climb past right children, and then step to the sibling
            node >>= 1
        node += node > 0
    return (nearest, is_back) if nearest <= reach else (inf, False)


@kernel
def _triangle_distance(a: Vector, b: Vector, c: Vector, start: Vector, way: Vector) -> float:
    """After Möller and Trumbore. The allowance keeps a ray from slipping between two triangles."""
    one, other, offset = subtract(b, a), subtract(c, a), subtract(start, a)
    across, turned = cross(way, other), cross(offset, one)
    area = dot(one, across)
    if abs(area) < 1e-14:
        return inf
    u, v, distance = dot(offset, across) / area, dot(way, turned) / area, dot(other, turned) / area
    return distance if u >= -1e-9 and v >= -1e-9 and u + v <= 1.0 + 1e-9 and distance >= 0.0 else inf
