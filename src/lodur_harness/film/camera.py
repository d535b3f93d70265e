"""Turns geoms and a shot into a picture."""

import itertools
import math
from collections.abc import Sequence

import mujoco
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lodur_harness.film.raytracer.pixels import trace
from lodur_harness.film.raytracer.view import PLANE, SUN_ACROSS, SUN_ALONG, TILE_PIXELS, Floats, Grid, Vector, View
from lodur_harness.film.scenery import Geoms, Scenery
from lodur_harness.film.skins import Skins, Surfaces
from lodur_harness.scenarios.base.shot import Shot

FRAME_SIZE = (640, 360)
FIELD_OF_VIEW_DEG = 45.0  # vertical; the same in every level, so that a shot always frames the same things
SHADOW_CELLS = 96
CORNER_SIGNS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))


def render_frame(
    model: mujoco.MjModel, data: mujoco.MjData, shot: Shot, size: tuple[int, int] = FRAME_SIZE
) -> Image.Image:
    """A picture of a simulation as it is now."""
    scenery = Scenery(model)
    return render(scenery, scenery.geoms(data), shot, size)


def render(
    scenery: Scenery, geoms: Geoms, shot: Shot, size: tuple[int, int] = FRAME_SIZE, skins: Sequence[Skins] = ()
) -> Image.Image:
    """Renders geoms that `scenery` gave at any earlier time, and any avatars among them."""
    width, height = size
    surfaces = Surfaces(geoms, scenery.meshes.nodes, scenery.meshes.triangles, np.empty((0, 3, 8)), scenery.textures)
    for each in skins:
        surfaces = each.added_to(surfaces)
    geoms = surfaces.geoms
    geoms = geoms[(geoms["rgba"][:, 3] > 0) & np.isfinite(geoms["pos"]).all(axis=1)]
    corners = geoms["pos"][:, None] + (CORNER_SIGNS * geoms["half_size"][:, None]) @ geoms["axes"]
    axes = right, down, forward = camera_axes(shot)
    eye = np.array(shot.look_at) - shot.distance * forward
    pixel = 2 * math.tan(math.radians(FIELD_OF_VIEW_DEG) / 2) / height

    sun_axes = np.array([SUN_ACROSS, SUN_ALONG]).T
    shadow_cell_m = 3.0 * max(shot.distance, 0.1) / SHADOW_CELLS
    shadow_corner = np.array(shot.look_at) @ sun_axes - shadow_cell_m * SHADOW_CELLS / 2
    shadow_outlines = (corners @ sun_axes - shadow_corner) / shadow_cell_m

    view = View(
        geoms=geoms,
        nodes=surfaces.nodes,
        triangles=surfaces.triangles,
        corners=surfaces.corners,
        textures=surfaces.textures,
        texture_means=scenery.texture_means,
        eye=as_vector(eye),
        top_left=as_vector(forward - pixel * (right * width + down * height) / 2),
        pixel_right=as_vector(pixel * right),
        pixel_down=as_vector(pixel * down),
        haze_m=20.0 + 3.0 * shot.distance,
        screen=screen_grid((corners - eye) @ np.array(axes).T, pixel, size),
        shadows=grid_of(shadow_outlines, geoms["form"] != PLANE, SHADOW_CELLS, SHADOW_CELLS),
        shadow_corner=(float(shadow_corner[0]), float(shadow_corner[1])),
        shadow_cell_m=shadow_cell_m,
    )
    draft, pixels = np.empty((2, height, width, 3), np.uint8)
    trace(view, draft, pixels)
    return Image.fromarray(pixels)


def camera_axes(shot: Shot) -> tuple[Floats, Floats, Floats]:
    """Returns the camera's right, down and forward axes in the world."""
    turn = math.radians(shot.azimuth)
    tilt = math.radians(shot.elevation)
    forward = np.array([math.cos(tilt) * math.cos(turn), math.cos(tilt) * math.sin(turn), math.sin(tilt)])
    right = np.array([math.sin(turn), -math.cos(turn), 0.0])
    return right, np.cross(forward, right), forward


def project(points: Floats, shot: Shot, size: tuple[int, int]) -> Floats:
    """The pixel at which each point of the world is drawn."""
    axes = np.array(camera_axes(shot))
    seen = (points - shot.look_at + shot.distance * axes[2]) @ axes.T
    pixel = 2 * math.tan(math.radians(FIELD_OF_VIEW_DEG) / 2) / size[1]
    return np.asarray(seen[:, :2] / (pixel * seen[:, 2:]) + np.array(size) / 2)


def screen_grid(corners_camera: Floats, pixel: float, size: tuple[int, int]) -> Grid:
    columns, rows = (math.ceil(side / TILE_PIXELS) for side in size)
    depth = corners_camera[:, :, 2:]
    outlines = (corners_camera[:, :, :2] / (pixel * depth.clip(1e-6)) + np.array(size) / 2) / TILE_PIXELS
    ahead = depth[:, :, 0] > 1e-6
    # A box that reaches behind the camera has no outline, and may cover any tile.
    outlines[~ahead.all(axis=1), :2] = [(0, 0), (columns, rows)]
    on_screen = ((outlines.max(axis=1) >= 0) & (outlines.min(axis=1) <= (columns, rows))).all(axis=1)
    return grid_of(outlines, ahead.any(axis=1) & on_screen, columns, rows)


def grid_of(outlines: Floats, included: NDArray[np.bool_], columns: int, rows: int) -> Grid:
    """List each geom in the cells that its outline spans. The outer cells also take whatever lies beyond."""
    cells = outlines.clip(0, (columns - 1, rows - 1)).astype(np.int64)
    first, last = cells.min(axis=1), cells.max(axis=1)
    column, row = np.arange(columns)[:, None], np.arange(rows)[:, None]
    in_column = (first[:, 0] <= column) & (column <= last[:, 0]) & included
    in_row = (first[:, 1] <= row) & (row <= last[:, 1])
    cell, members = np.divmod(np.flatnonzero(in_row[:, None] & in_column), max(len(outlines), 1))
    return Grid(columns, rows, np.searchsorted(cell, np.arange(columns * rows + 1)), members)


def as_vector(values: Floats) -> Vector:
    return float(values[0]), float(values[1]), float(values[2])
