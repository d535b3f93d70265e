"""Rays and overlaps against the game's meshes. A mesh may be a whole room, so its bounds tell nothing.

PhysX's own rays will not do: they stop at shapes that are not solid, and at links that have not yet been stepped.
"""

import numpy as np

from lodur.host import Geometry, ShapeHit
from lodur.host.settings import ALLOWED_OVERLAP_M
from lodur.host.shapes import capsule_of_shape
from lodur.physx.sapien_import import physx
from lodur.physx.shapes import Shapes


class Mesh:
    def __init__(self, shapes: Shapes, row: int) -> None:
        shape, world, self._row = shapes.all[row], shapes.geometry, row
        points = (shape.vertices * shape.scale) @ world.shape_axes[row].reshape(3, 3).T + world.shape_position[row]
        self._corners = points[shape.triangles]
        self._low, self._high = self._corners.min(axis=1), self._corners.max(axis=1)
        self._middle = points.mean(axis=0) if isinstance(shape, physx.PhysxCollisionShapeConvexMesh) else None

    def meets(self, lines: np.ndarray) -> bool:
        """Each line is its two ends."""
        is_near = ((self._low <= lines.max(axis=(0, 1))) & (lines.min(axis=(0, 1)) <= self._high)).all(axis=1)
        return _crosses(lines, self._corners[is_near]) or self._holds(lines[0, 0])

    def cast_ray(self, origin: np.ndarray, direction: np.ndarray) -> ShapeHit | None:
        """A triangle can be hit from either side."""
        (distances,), (normals,) = _crossings(origin[None], direction[None], self._corners)
        if self._holds(origin) or distances[nearest := distances.argmin()] == np.inf:
            return None
        normal = normals[nearest] / np.linalg.norm(normals[nearest])
        return ShapeHit(float(distances[nearest]), self._row, -normal if normal @ direction > 0 else normal)

    def _holds(self, point: np.ndarray) -> bool:
        """Only a convex mesh has an inside."""
        return self._middle is not None and not _crosses(np.array([(point, self._middle)]), self._corners)


def wires(world: Geometry, slot: int) -> np.ndarray:
    """Lines that stand for a puppet: one along each of its capsules, and three across it at each end."""
    own = world.puppet_shapes[slot]
    tables = world.shape_kind, world.shape_size, world.shape_position, world.shape_axes
    capsules = [capsule_of_shape(*(table[row] for table in tables)) for row in own[world.is_solid()[own]]]
    spines = np.array([ends for *ends, _ in capsules])
    steps = np.array([radius - ALLOWED_OVERLAP_M for *_, radius in capsules])[:, None, None, None] * np.eye(3)
    across = np.stack([spines[:, :, None] - steps, spines[:, :, None] + steps], axis=-2)
    return np.concatenate([spines, across.reshape(-1, 2, 3)])


def _crosses(lines: np.ndarray, triangles: np.ndarray) -> bool:
    return bool((_crossings(lines[:, 0], lines[:, 1] - lines[:, 0], triangles)[0] < 1).any())


def _crossings(starts: np.ndarray, ways: np.ndarray, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each ray and triangle, how many of its `way` the ray goes to cross it, or infinity, and the normal.

    A ray goes through a triangle if it passes all three edges the same way round.
    """
    way = ways[:, None]
    a, b, c = (triangles[None, :, corner] - starts[:, None] for corner in range(3))
    normals = np.cross(b - a, c - a)
    ahead, closing = (normals * a).sum(axis=-1), (normals * way).sum(axis=-1)
    turns = np.array([(np.cross(one, two) * way).sum(axis=-1) for one, two in ((a, b), (b, c), (c, a))])
    is_through = ((turns >= 0).all(axis=0) | (turns <= 0).all(axis=0)) & (ahead * closing > 0)
    return np.divide(ahead, closing, out=np.full(ahead.shape, np.inf), where=is_through), normals
