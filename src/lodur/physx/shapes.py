"""The scene's shapes, copied into the tables that the sensing kernels read."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from lodur.core.model.anatomy import REGION_COUNT, REGIONS
from lodur.host.sensing.views import BOX, CAPSULE, CYLINDER, MESH, NOBODY, PLANE, SPHERE, DataView, ModelView
from lodur.physx.cast import Cast
from lodur.physx.engine import Pose, physx

Body: TypeAlias = physx.PhysxRigidBaseComponent
Shape: TypeAlias = physx.PhysxCollisionShape

_Z_ALONG_X = Pose(q=(0.5**0.5, 0.0, 0.5**0.5, 0.0))  # PhysX's planes face along x, and its capsules lie along it
_RODS = {physx.PhysxCollisionShapeCapsule: CAPSULE, physx.PhysxCollisionShapeCylinder: CYLINDER}


def bodies_in(system: physx.PhysxCpuSystem) -> list[Body]:
    return [*system.rigid_static_components, *system.rigid_dynamic_components, *system.articulation_link_components]


def is_solid(shape: Shape) -> bool:
    return any(shape.collision_groups[:2])


class Shapes:
    """Good for as long as the scene holds these bodies. A row is as old as its last `refresh`."""

    def __init__(self, system: physx.PhysxCpuSystem, cast: Cast, capacity: int) -> None:
        self.bodies = bodies_in(system)
        owned = [(index, shape) for index, body in enumerate(self.bodies) for shape in body.collision_shapes]
        self.all = [shape for _, shape in owned]
        self.row_of = {shape: row for row, shape in enumerate(self.all)}
        self._owners = [self.bodies[index] for index, _ in owned]
        forms = [_form(shape) for shape in self.all]
        self._frames = [frame for *_, frame in forms]

        rows, bodies = len(owned), len(self.bodies)
        bounds = np.array([each for _, _, each, _ in forms]).reshape(rows, 6)
        solid, mass_kg = np.zeros(rows, np.int32), np.zeros(bodies)
        self.model = model = ModelView(
            geom_bodyid=np.array([index for index, _ in owned], np.int32),
            geom_type=np.array([kind for kind, *_ in forms], np.int32),
            geom_size=np.array([size for _, size, *_ in forms], np.float64).reshape(rows, 3),
            geom_aabb=bounds,
            geom_rbound=np.zeros(rows),
            geom_contype=solid,
            geom_conaffinity=solid,
            body_rootid=np.arange(bodies, dtype=np.int32),
            # Only a free body is traced for hits that the contacts missed: its change of momentum tells all.
            body_treeid=np.full(bodies, -1, np.int32),
            body_dofnum=np.full(bodies, 6, np.int32),
            body_mass=mass_kg,
            body_subtreemass=mass_kg,
            gravity=np.array(system.config.gravity, np.float64),
            puppet_geoms=np.zeros((capacity, REGION_COUNT), np.int64),
            geom_slot=np.full(rows, NOBODY),
            geom_region=np.full(rows, NOBODY),
        )
        is_round = np.isin(model.geom_type, (SPHERE, CAPSULE))
        corners = np.linalg.norm(np.abs(bounds[:, :3]) + bounds[:, 3:], axis=1)
        model.geom_rbound[:] = np.where(is_round, model.geom_size.sum(axis=1), corners)
        self.data = DataView(np.zeros((rows, 3)), np.zeros((rows, 9)), np.zeros((bodies, 6)), np.zeros((bodies, 3)))
        for slot, puppet in cast.puppets.items():
            own = model.puppet_geoms[slot] = [self.row_of[puppet.shapes[region]] for region in REGIONS]
            model.geom_slot[own], model.geom_region[own] = slot, range(REGION_COUNT)
        ours = {self.row_of[shape] for each in cast.everyone() for shape in each.shapes.values()}
        self.games = [row for row in range(rows) if row not in ours]
        """The rows that are not Lodur's."""
        self.movers = [row for row in self.games if isinstance(self._owners[row], physx.PhysxRigidBodyComponent)]
        self.refresh(range(rows))

    def owner(self, row: int) -> Body:
        return self._owners[row]

    def rows_of(self, thing: object) -> list[int]:
        """The game's shapes that are this, or whose entity is this or has it for a name."""
        found = ((row, self._owners[row].entity) for row in self.games)
        return [row for row, entity in found if thing in (self.all[row], entity, entity.name or entity)]

    def refresh(self, rows: Iterable[int]) -> None:
        """Where these shapes are, and whether they are solid."""
        if rows := list(rows):
            frames = np.array(
                [(self._owners[row].entity_pose * self._frames[row]).to_transformation_matrix() for row in rows]
            )
            self.data.geom_xpos[rows], self.data.geom_xmat[rows] = frames[:, :3, 3], frames[:, :3, :3].reshape(-1, 9)
            self.model.geom_contype[rows] = [is_solid(self.all[row]) for row in rows]

    def refresh_speeds(self, rows: Iterable[int]) -> None:
        """How the bodies of these shapes are moving."""
        for index in set(self.model.geom_bodyid[list(rows)].tolist()):
            if isinstance(body := self.bodies[index], physx.PhysxRigidBodyComponent):
                self.data.cvel[index, :3], self.data.cvel[index, 3:] = body.angular_velocity, body.linear_velocity
                self.data.subtree_com[index] = (body.entity_pose * body.cmass_local_pose).p
                is_free = isinstance(body, physx.PhysxRigidDynamicComponent) and not body.kinematic
                self.model.body_mass[index], self.model.body_treeid[index] = body.mass, 0 if is_free else -1


def _form(shape: Shape) -> tuple[int, Iterable[float], Iterable[float], Pose]:
    """Its kind, its size, its bounds, and its frame in its body's."""
    frame = shape.local_pose
    if isinstance(shape, physx.PhysxCollisionShapeBox):
        return BOX, shape.half_size, (0.0, 0.0, 0.0, *shape.half_size), frame
    if isinstance(shape, physx.PhysxCollisionShapeSphere):
        return SPHERE, (shape.radius, 0.0, 0.0), (0.0, 0.0, 0.0, *[shape.radius] * 3), frame
    if isinstance(shape, physx.PhysxCollisionShapePlane):
        return PLANE, (0.0, 0.0, 0.0), (0.0,) * 6, frame * _Z_ALONG_X
    if kind := _RODS.get(type(shape)):
        radius, half_length = shape.radius, shape.half_length
        bounds = (0.0, 0.0, 0.0, radius, radius, half_length + radius * (kind == CAPSULE))
        return kind, (radius, half_length, 0.0), bounds, frame * _Z_ALONG_X
    points = shape.vertices * shape.scale
    low, high = points.min(axis=0), points.max(axis=0)
    return MESH, (high - low) / 2, (*(high + low) / 2, *(high - low) / 2), frame
