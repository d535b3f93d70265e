"""The scene's shapes, copied into a `Geometry`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from lodur.core.maths.vectors import ZERO
from lodur.core.model.anatomy import REGIONS
from lodur.host import Geometry, LevelShape
from lodur.physx.mannequin import Mannequin
from lodur.physx.sapien_import import Pose, physx

Body: TypeAlias = physx.PhysxRigidBaseComponent
Shape: TypeAlias = physx.PhysxCollisionShape

_Z_ALONG_X = Pose(q=(0.5**0.5, 0.0, 0.5**0.5, 0.0))  # PhysX's planes face along x, and its capsules lie along it
_RODS = {physx.PhysxCollisionShapeCapsule: "capsule", physx.PhysxCollisionShapeCylinder: "cylinder"}


def bodies_in(system: physx.PhysxCpuSystem) -> list[Body]:
    return [*system.rigid_static_components, *system.rigid_dynamic_components, *system.articulation_link_components]


def is_solid(shape: Shape) -> bool:
    return any(shape.collision_groups[:2])


class Shapes:
    """Good for as long as the scene holds these bodies. A row is as old as its last `refresh`."""

    def __init__(self, system: physx.PhysxCpuSystem, articulations: Mapping[int, Mannequin], capacity: int) -> None:
        self.bodies = bodies_in(system)
        owned = [(index, shape) for index, body in enumerate(self.bodies) for shape in body.collision_shapes]
        self.all = [shape for _, shape in owned]
        self.row_of = {shape: row for row, shape in enumerate(self.all)}
        self._owners = [self.bodies[index] for index, _ in owned]
        self._frames = []
        self.geometry = world = Geometry.allocate(
            len(owned), len(self.bodies), capacity, system.config.gravity.tolist()
        )
        world.shape_body[:] = [index for index, _ in owned]
        for row, shape in enumerate(self.all):
            kind, size, centre, frame = _form(shape)
            world.set_shape(row, kind, size, is_solid(shape), centre)
            self._frames.append(frame)
        for key, each in articulations.items():
            if key < capacity and each.is_in_scene():
                world.set_puppet(key, [self.row_of[each.shapes[region]] for region in REGIONS])
        ours = {shape for each in articulations.values() for shape in each.shapes.values()}
        self.level = [
            LevelShape(shape, row, owner.entity.name, isinstance(owner, physx.PhysxRigidBodyComponent))
            for row, (shape, owner) in enumerate(zip(self.all, self._owners, strict=True))
            if shape not in ours
        ]
        self.movers = [each.row for each in self.level if each.can_move]
        self.refresh(self.movers)
        self.refresh_speeds(self.movers)

    def owner(self, row: int) -> Body:
        return self._owners[row]

    def frame(self, row: int) -> Pose:
        """A shape's pose in its body's frame, with the axes that the geometry gives it."""
        return self._frames[row]

    def rows_of(self, thing: object) -> list[int]:
        """The game's shapes that are this, or whose entity is this or has it for a name."""
        found = ((each.row, self._owners[each.row].entity) for each in self.level)
        return [row for row, entity in found if thing in (self.all[row], entity, entity.name or entity)]

    def describe(self, row: int) -> list[float]:
        """A shape's position, its axes and whether it is solid, to compare with another frame's."""
        world = self.geometry
        return [*world.shape_position[row].tolist(), *world.shape_axes[row].tolist(), int(world.shape_group[row])]

    def refresh(self, rows: list[int]) -> None:
        """Where these shapes are, and whether they are solid."""
        if rows:
            poses = (self._owners[row].entity_pose * self._frames[row] for row in rows)
            frames, world = np.array([pose.to_transformation_matrix() for pose in poses]), self.geometry
            world.shape_position[rows], world.shape_axes[rows] = frames[:, :3, 3], frames[:, :3, :3].reshape(-1, 9)
            world.shape_group[rows] = [is_solid(self.all[row]) for row in rows]

    def refresh_speeds(self, rows: Iterable[int]) -> None:
        """How the bodies of these shapes are moving."""
        for index in set(self.geometry.shape_body[list(rows)].tolist()):
            if isinstance(body := self.bodies[index], physx.PhysxRigidBodyComponent):
                # Only a free body is traced for hits that the contacts missed: its change of momentum tells all.
                is_free = isinstance(body, physx.PhysxRigidDynamicComponent) and not body.kinematic
                centre = (body.entity_pose * body.cmass_local_pose).p
                self.geometry.set_body(index, body.mass * is_free, centre, body.linear_velocity, body.angular_velocity)


def _form(shape: Shape) -> tuple[Any, Sequence[float], Sequence[float], Pose]:
    """A shape's kind, its size, the centre of its bounds, and its frame in its body's."""
    frame = shape.local_pose
    if isinstance(shape, physx.PhysxCollisionShapeBox):
        return "box", shape.half_size, ZERO, frame
    if isinstance(shape, physx.PhysxCollisionShapeSphere):
        return "sphere", (shape.radius, 0.0, 0.0), ZERO, frame
    if isinstance(shape, physx.PhysxCollisionShapePlane):
        return "plane", ZERO, ZERO, frame * _Z_ALONG_X
    if kind := _RODS.get(type(shape)):
        return kind, (shape.radius, shape.half_length, 0.0), ZERO, frame * _Z_ALONG_X
    points = shape.vertices * shape.scale
    low, high = points.min(axis=0), points.max(axis=0)
    return "mesh", (high - low) / 2, (high + low) / 2, frame
