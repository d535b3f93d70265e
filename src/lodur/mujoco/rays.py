"""Rays against solid geoms. `mj_ray` will not do: it passes through invisible walls, and stops at decoration."""

from collections.abc import Iterator

import mujoco
import numpy as np

_PLANE, _HFIELD, _MESH, _SDF = (
    int(getattr(mujoco.mjtGeom, f"mjGEOM_{name}")) for name in ("PLANE", "HFIELD", "MESH", "SDF")
)
_ENDLESS = np.zeros(3)  # a plane's size is only what is drawn of it


def solid_hits(
    model: mujoco.MjModel, data: mujoco.MjData, geoms: int, origin: np.ndarray, direction: np.ndarray, reach_m: float
) -> Iterator[tuple[float, int, np.ndarray]]:
    """The distance, the geom and the normal of each hit among the first `geoms`, for a unit direction, unsorted."""
    offsets, radii = data.geom_xpos[:geoms] - origin, model.geom_rbound[:geoms]
    nearest = np.outer((offsets @ direction).clip(0.0, reach_m), direction) - offsets
    is_near = ((nearest * nearest).sum(axis=1) <= radii * radii) | (radii == 0)
    is_solid = (model.geom_contype[:geoms] | model.geom_conaffinity[:geoms]) != 0
    for geom in np.flatnonzero(is_near & is_solid).tolist():
        kind, normal = int(model.geom_type[geom]), np.zeros(3)
        if kind == _HFIELD:
            distance = mujoco.mj_rayHfield(model, data, geom, origin, direction, normal)
        elif kind in (_MESH, _SDF):
            distance = mujoco.mj_rayMesh(model, data, geom, origin, direction, normal)
        else:
            frame = data.geom_xpos[geom], data.geom_xmat[geom]
            size = _ENDLESS if kind == _PLANE else model.geom_size[geom]
            distance = mujoco.mju_rayGeom(*frame, size, origin, direction, kind, normal)
        if 0.0 <= distance <= reach_m:
            yield distance, geom, normal
