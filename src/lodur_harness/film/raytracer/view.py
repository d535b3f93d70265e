"""The ray tracer's input: geoms, textures, the camera and its culling grids."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]
Floats = NDArray[np.float64]

PLANE, ELLIPSOID, CAPSULE, CYLINDER, BOX, MESH = range(6)

GEOM = np.dtype((np.record, [
    ("form", "i8"),
    ("pos", "f8", 3),
    ("axes", "f8", (3, 3)),      # row i is the geom's own axis i, in the world
    ("half_size", "f8", 3),      # of its bounding box
    ("rgba", "f8", 4),           # linear light
    ("emission", "f8"),
    ("texture", "i8"),           # -1 for none
    ("repeats_per_m", "f8", 2),
    ("first_node", "i8"),        # a mesh's tree, as laid out in meshes.py
    ("first_triangle", "i8"),
    ("leaves", "i8"),
    ("has_corners", "i8"),       # 1 for a mesh that is shaded from the view's `corners`
]))  # fmt: skip

TRIANGLES_PER_LEAF = 4
TILE_PIXELS = 8
SUN: Vector = (0.48, -0.36, 0.8)
SUN_ACROSS: Vector = (0.6, 0.8, 0.0)
SUN_ALONG: Vector = (-0.64, 0.48, 0.6)


class Grid(NamedTuple):
    """The geoms that may cover each cell of a flat view, so that a ray tests only a few."""

    columns: int
    rows: int
    starts: NDArray[np.int64]
    members: NDArray[np.int64]


class View(NamedTuple):
    """Everything that one picture is traced from."""

    geoms: NDArray[Any]
    nodes: Floats
    triangles: Floats
    corners: Floats  # for the first triangles: each corner's normal, linear colour, and place in the texture
    textures: NDArray[np.float32]
    texture_means: Floats
    eye: Vector
    top_left: Vector  # the ray through that corner of the picture
    pixel_right: Vector
    pixel_down: Vector
    haze_m: float
    screen: Grid
    shadows: Grid
    shadow_corner: tuple[float, float]
    shadow_cell_m: float
