"""Builds a bounding volume hierarchy for each of a model's meshes and height fields."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from lodur_harness.film.raytracer.view import TRIANGLES_PER_LEAF, Floats


class Meshes:
    """The meshes, then the height fields. Each tree is a heap: node n has children 2n and 2n + 1."""

    def __init__(self, model: mujoco.MjModel) -> None:
        surfaces = [mesh_corners(model, index) for index in range(model.nmesh)]
        surfaces += [height_field_corners(model, index) for index in range(model.nhfield)]
        ordered = [corners[leaf_order(corners)] for corners in surfaces]
        self.leaves = np.array([len(corners) // TRIANGLES_PER_LEAF for corners in ordered], np.int64)
        leaves_before = np.cumsum(self.leaves) - self.leaves
        self.first_node = 2 * leaves_before
        self.first_triangle = TRIANGLES_PER_LEAF * leaves_before
        self.half_size = np.array([np.abs(corners).max(axis=(0, 1)) for corners in ordered]).reshape(-1, 3)
        self.nodes = np.concatenate([np.empty((0, 2, 3)), *map(box_tree, ordered)])
        self.triangles = np.concatenate([np.empty((0, 3, 3)), *ordered])
        self.triangles[:, 1:] -= self.triangles[:, :1]  # one corner and two sides


def mesh_corners(model: mujoco.MjModel, index: int) -> Floats:
    faces = model.mesh_face[model.mesh_faceadr[index] :][: model.mesh_facenum[index]]
    return np.array(model.mesh_vert[model.mesh_vertadr[index] + faces], np.float64)


def height_field_corners(model: mujoco.MjModel, index: int) -> Floats:
    rows, columns = model.hfield_nrow[index], model.hfield_ncol[index]
    half_x, half_y, top, base = model.hfield_size[index]
    heights = model.hfield_data[model.hfield_adr[index] :][: rows * columns].reshape(rows, columns) * top
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    # A border straight below the rim gives the field its sides.
    points = np.dstack([np.pad(x, 1, "edge"), np.pad(y, 1, "edge"), np.pad(heights, 1, constant_values=-base)])
    a, b, c, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    return np.array([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)], np.float64).reshape(-1, 3, 3)


def leaf_order(corners: Floats) -> NDArray[np.int64]:
    """The triangles' indices, repeated to fill a whole tree, and sorted so that each node splits its longest side."""
    depth = (max(len(corners) - 1, 0) // TRIANGLES_PER_LEAF).bit_length()
    centres = corners.mean(axis=1)
    order = np.arange(TRIANGLES_PER_LEAF << depth) % len(corners)
    for level in range(depth):
        groups = order.reshape(1 << level, -1)
        longest = np.ptp(centres[groups], axis=1).argmax(axis=1)
        order = np.take_along_axis(groups, centres[groups, longest[:, None]].argsort(axis=1), axis=1).ravel()
    return order


def box_tree(corners: Floats) -> Floats:
    """Returns the centre and half size of each node of the hierarchy."""
    leaves = corners.reshape(-1, 3 * TRIANGLES_PER_LEAF, 3)
    low, high = np.zeros((2, 2 * len(leaves), 3))
    count = len(leaves)
    low[count:] = leaves.min(axis=1)
    high[count:] = leaves.max(axis=1)
    while count := count // 2:
        low[count : 2 * count] = low[2 * count : 4 * count].reshape(-1, 2, 3).min(axis=1)
        high[count : 2 * count] = high[2 * count : 4 * count].reshape(-1, 2, 3).max(axis=1)
    return np.stack([(low + high) / 2, (high - low) / 2 + 1e-9], axis=1)
