"""Rays against solid geoms. `mj_ray` will not do: it passes through invisible walls, and stops at decoration."""

from collections.abc import Iterator

import mujoco
import numpy as np

from lodur.host import ShapeHit

_PLANE, _HFIELD, _MESH, _SDF = (
    int(getattr(mujoco.mjtGeom, f"mjGEOM_{name}")) for name in ("PLANE", "HFIELD", "MESH", "SDF")
)
_ENDLESS = np.zeros(3)  # a plane's size is only what is drawn of it


def solid_hits(
    model: mujoco.MjModel, data: mujoco.MjData, geoms: np.ndarray, origin: np.ndarray, way: np.ndarray, reach_m: float
) -> Iterator[ShapeHit]:
    """Where a ray of unit direction enters each of these geoms, in no order."""
    offsets, radii = data.geom_xpos[geoms] - origin, model.geom_rbound[geoms]
    nearest = np.outer((offsets @ way).clip(0.0, reach_m), way) - offsets
    is_near = ((nearest * nearest).sum(axis=1) <= radii * radii) | (radii == 0)
    is_solid = (model.geom_contype[geoms] | model.geom_conaffinity[geoms]) != 0
    for geom in geoms[is_near & is_solid].tolist():
        kind, normal = int(model.geom_type[geom]), np.zeros(3)
        if kind == _HFIELD:
            distance = mujoco.mj_rayHfield(model, data, geom, origin, way, normal)
        elif kind in (_MESH, _SDF):
            distance = mujoco.mj_rayMesh(model, data, geom, origin, way, normal)
        else:
            frame = data.geom_xpos[geom], data.geom_xmat[geom]
            size = _ENDLESS if kind == _PLANE else model.geom_size[geom]
            distance = mujoco.mju_rayGeom(*frame, size, origin, way, kind, normal)
        if 0.0 <= distance <= reach_m and normal @ way < 0:
            yield ShapeHit(distance, geom, normal)
