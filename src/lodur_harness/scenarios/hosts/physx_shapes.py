"""A MuJoCo geom as a PhysX shape."""

from typing import Any

import mujoco
import numpy as np
import sapien
from sapien import Pose, physx

from lodur.host import FRICTION

KIND = mujoco.mjtGeom
BALL_POINTS = 60  # PhysX cooks no hull of more than 64
_UNSCALED = (1.0, 1.0, 1.0)


def along(axis: Any, at: Any = (0.0, 0.0, 0.0)) -> Pose:
    """A frame with this for its x axis, which is PhysX's for a joint, a capsule and a plane."""
    return Pose(at, sapien.math.shortest_rotation((1.0, 0.0, 0.0), axis))


def shape_of(model: mujoco.MjModel, geom: int) -> Any:
    kind, size = KIND(model.geom_type[geom]), model.geom_size[geom]
    material, frame = _material(model, geom), Pose(model.geom_pos[geom], model.geom_quat[geom])
    if kind == KIND.mjGEOM_PLANE:
        shape = physx.PhysxCollisionShapePlane(material)
    elif kind == KIND.mjGEOM_SPHERE:
        shape = physx.PhysxCollisionShapeSphere(size[0], material)
    elif kind == KIND.mjGEOM_CAPSULE:
        shape = physx.PhysxCollisionShapeCapsule(size[0], size[1], material)
    elif kind == KIND.mjGEOM_CYLINDER:
        shape = physx.PhysxCollisionShapeCylinder(size[0], size[1], material)
    elif kind == KIND.mjGEOM_BOX:
        shape = physx.PhysxCollisionShapeBox(size, material)
    elif kind == KIND.mjGEOM_ELLIPSOID:
        shape = physx.PhysxCollisionShapeConvexMesh(_ball() * size, _UNSCALED, material)
    elif kind == KIND.mjGEOM_MESH:
        mesh = model.geom_dataid[geom]
        points = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
        shape = physx.PhysxCollisionShapeConvexMesh(points, _UNSCALED, material)
    else:
        shape = physx.PhysxCollisionShapeTriangleMesh(*_terrain(model, model.geom_dataid[geom]), _UNSCALED, material)
    is_along_z = kind in (KIND.mjGEOM_PLANE, KIND.mjGEOM_CAPSULE, KIND.mjGEOM_CYLINDER)
    shape.local_pose = frame * along((0.0, 0.0, 1.0)) if is_along_z else frame
    return shape


def _material(model: mujoco.MjModel, geom: int) -> Any:
    """A material that grips a puppet as the geom does. MuJoCo takes the greater of two frictions, PhysX their mean."""
    own = model.geom_friction[geom, 0]
    friction = max(2 * (own if model.geom_priority[geom] > 0 else max(own, FRICTION)) - FRICTION, 0.0)
    ratio = model.geom_solref[geom, 1]  # of damping: under 1, the contact is a spring that throws things back
    bounce = np.exp(-np.pi * ratio / np.sqrt(1 - ratio**2)) if 0 < ratio < 1 else 0.0
    return physx.PhysxMaterial(friction, friction, bounce)


def _ball() -> np.ndarray:
    """Points spread over a unit sphere, each a golden angle round from the last."""
    heights, turns = np.linspace(-1, 1, BALL_POINTS), np.arange(BALL_POINTS) * np.pi * (3 - 5**0.5)
    widths = np.sqrt(1 - heights**2)
    return np.c_[widths * np.cos(turns), widths * np.sin(turns), heights]  # type: ignore[no-any-return]


def _terrain(model: mujoco.MjModel, field: int) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = model.hfield_nrow[field], model.hfield_ncol[field]
    half_x, half_y, height, _ = model.hfield_size[field]
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    z = model.hfield_data[model.hfield_adr[field] :][: rows * columns] * height
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
    triangles = corners + np.array([(0, 1, columns + 1), (0, columns + 1, columns)])
    return np.c_[x.ravel(), y.ravel(), z], triangles.reshape(-1, 3).astype(np.uint32)
