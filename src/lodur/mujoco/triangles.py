"""The triangles that MuJoCo collides with: a mesh's convex hull, and the surface of a height field."""

from math import ceil, sqrt

import mujoco
import numpy as np

MOST_CELLS = 512 * 512  # a finer height field is sampled at every second point or fewer


def level_triangles(model: mujoco.MjModel) -> dict[int, np.ndarray]:
    """By geom, in its own frame. Geoms of one asset share an array."""
    makers = {int(mujoco.mjtGeom.mjGEOM_MESH): _hull, int(mujoco.mjtGeom.mjGEOM_HFIELD): _surface}
    made: dict[tuple[int, int], np.ndarray] = {}
    found = {}
    for geom in np.flatnonzero(np.isin(model.geom_type, list(makers))).tolist():
        kind, asset = key = int(model.geom_type[geom]), int(model.geom_dataid[geom])
        if key not in made:
            made[key] = makers[kind](model, asset)
        if len(made[key]):
            found[geom] = made[key]
    return found


def _hull(model: mujoco.MjModel, mesh: int) -> np.ndarray:
    """MuJoCo makes no hull for a mesh that is only drawn."""
    if model.mesh_graphadr[mesh] < 0:
        return np.zeros((0, 3, 3))
    graph = model.mesh_graph[model.mesh_graphadr[mesh] :]
    vertices, faces = graph[:2].tolist()
    corners = graph[2 + 3 * vertices + 3 * faces :][: 3 * faces].reshape(-1, 3)
    return np.array(model.mesh_vert[model.mesh_vertadr[mesh] + corners], float)


def _surface(model: mujoco.MjModel, field: int) -> np.ndarray:
    rows, columns = int(model.hfield_nrow[field]), int(model.hfield_ncol[field])
    half_x, half_y, top, _ = model.hfield_size[field]
    heights = model.hfield_data[model.hfield_adr[field] :][: rows * columns].reshape(rows, columns) * top
    points = np.dstack(
        [*np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows)), heights]
    )
    stride = ceil(sqrt((rows - 1) * (columns - 1) / MOST_CELLS))
    points = points[np.ix_(*(np.unique([*range(0, count, stride), count - 1]) for count in (rows, columns)))]
    a, b, c, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    return np.stack([np.stack([a, b, c], axis=-2), np.stack([a, c, d], axis=-2)]).reshape(-1, 3, 3)
