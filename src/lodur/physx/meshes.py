"""Whether a puppet's bones would lie in the game's meshes. A mesh may be a whole room, so its bounds tell nothing.

PhysX's rays cannot say: they stop at shapes that are not solid, and at links that have not yet been stepped.
"""

import numpy as np

from lodur.physx.engine import physx
from lodur.physx.shapes import Shapes


class Mesh:
    def __init__(self, shapes: Shapes, row: int) -> None:
        shape, axes = shapes.all[row], shapes.data.geom_xmat[row].reshape(3, 3)
        points = (shape.vertices * shape.scale) @ axes.T + shapes.data.geom_xpos[row]
        self._corners = points[shape.triangles]
        self._low, self._high = self._corners.min(axis=1), self._corners.max(axis=1)
        self._middle = points.mean(axis=0) if isinstance(shape, physx.PhysxCollisionShapeConvexMesh) else None

    def meets(self, lines: np.ndarray) -> bool:
        """Each line is its two ends. Only a convex mesh has an inside."""
        is_near = ((self._low <= lines.max(axis=(0, 1))) & (lines.min(axis=(0, 1)) <= self._high)).all(axis=1)
        return _crosses(lines, self._corners[is_near]) or (self._middle is not None and self._holds(lines[0, 0]))

    def _holds(self, point: np.ndarray) -> bool:
        return not _crosses(np.array([(point, self._middle)]), self._corners)


def wires(rods: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Lines along each rod, and three across it at each end."""
    ends, steps = rods[:, :, None], radii[:, None, None, None] * np.eye(3)
    return np.concatenate([rods, np.stack([ends - steps, ends + steps], axis=-2).reshape(-1, 2, 3)])


def _crosses(lines: np.ndarray, triangles: np.ndarray) -> bool:
    """A line crosses a triangle if its ends are on either side, and it passes all three edges the same way round."""
    start, end = lines[:, None, 0], lines[:, None, 1]
    a, b, c = (triangles[None, :, corner] - start for corner in range(3))
    normal, way = np.cross(b - a, c - a), end - start
    before = (normal * a).sum(axis=-1)
    turns = np.array([(np.cross(one, two) * way).sum(axis=-1) for one, two in ((a, b), (b, c), (c, a))])
    is_through = (turns >= 0).all(axis=0) | (turns <= 0).all(axis=0)
    return bool((is_through & (before * (before - (normal * way).sum(axis=-1)) < 0)).any())
