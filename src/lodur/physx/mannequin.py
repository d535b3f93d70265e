"""The rig as a PhysX articulation: one revolute link for each muscle."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from lodur.body import Joint, Rig, Segment, Shape
from lodur.core.model.anatomy import PARENT, REGIONS
from lodur.host.limbs import GHOST_SHARE
from lodur.host.settings import FASTEST_PUPPET, LINK_SHARES, PARTING_SPEED
from lodur.host.shapes import SOLID
from lodur.physx.sapien_import import Entity, Pose, physx, sapien
from lodur.physx.state import from_joint_space, raw_state, set_raw_state, to_joint_space

Link: TypeAlias = physx.PhysxArticulationLinkComponent

POSITION_ITERATIONS, VELOCITY_ITERATIONS = 10, 1
FIRST_FAMILY = 0x8000  # SAPIEN's collision ids from here up are Lodur's
_AXES = {"y": (0.0, 1.0, 0.0), "z": (0.0, 0.0, 1.0)}


def _along(axis: Sequence[float], at: Sequence[float] = (0.0, 0.0, 0.0)) -> Pose:
    """A frame with this for its x axis, which is PhysX's for a hinge and for a capsule."""
    return Pose(at, sapien.math.shortest_rotation((1.0, 0.0, 0.0), axis))


def _remove_drag(body: physx.PhysxRigidBodyComponent) -> None:
    """PhysX damps a new body, and holds a link under 10 m/s. Both are forces from nowhere."""
    body.linear_damping = body.angular_damping = 0.0
    body.max_linear_velocity = body.max_angular_velocity = FASTEST_PUPPET


class Mannequin:
    """Some of a rig's segments, joined. The top one hangs free. `key` is its id as an articulation of the stage."""

    def __init__(self, rig: Rig, segments: Sequence[Segment], name: str, key: int, friction: float) -> None:
        self._name, self._family, self._material = (
            name,
            FIRST_FAMILY + key,
            physx.PhysxMaterial(friction, friction, 0.0),
        )
        self._weights: dict[str, list[tuple[Link, float, np.ndarray]]] = {}
        self._entities: list[Entity] = []
        self.links: dict[str, Link] = {}
        self.shapes: dict[str, physx.PhysxCollisionShape] = {}
        self._hinges: dict[str, physx.PhysxArticulationJoint] = {}
        regions = {segment.region for segment in segments}
        top = next(each for each in segments if each.parent not in regions)
        self._centre = top.centre_of_mass
        self._grow(rig, segments, top, None)
        self.articulation = next(iter(self.links.values())).articulation
        self.articulation.name = name
        self.hinges = [self._hinges[joint.muscle] for joint in rig.joints if joint.muscle in self._hinges]
        """In the rig's order, which is not PhysX's."""
        self.dofs = np.zeros(0, np.int64)
        """Where each of them is in the articulation's arrays."""

    def add_to(self, scene: sapien.Scene) -> None:
        for entity in self._entities:
            scene.add_entity(entity)
        self.articulation.solver_position_iterations = POSITION_ITERATIONS
        self.articulation.solver_velocity_iterations = VELOCITY_ITERATIONS
        order = self.articulation.active_joints
        self.dofs = np.array([order.index(hinge) for hinge in self.hinges])

    def get_state(self) -> tuple[np.ndarray, np.ndarray]:
        return to_joint_space(raw_state(self.articulation), self._centre, self.dofs)

    def set_state(self, pose: np.ndarray, speed: np.ndarray) -> None:
        set_raw_state(self.articulation, from_joint_space(pose, speed, self._centre, self.dofs))

    def is_in_scene(self) -> bool:
        return all(entity.scene is not None for entity in self._entities)

    def remove(self) -> None:
        for entity in self._entities:
            if entity.scene is not None:
                entity.remove_from_scene()

    def enter_again(self, scene: sapien.Scene) -> None:
        """So that PhysX forgets its contacts, and the pairs of shapes that it has ruled out for good."""
        state = raw_state(self.articulation)
        self.remove()
        self.add_to(scene)
        set_raw_state(self.articulation, state)

    def set_ghost(self, region: str, is_ghost: bool) -> None:
        """A ghost weighs next to nothing, and touches nothing."""
        share = GHOST_SHARE if is_ghost else 1.0
        for link, mass_kg, inertia in self._weights[region]:
            link.mass, link.inertia = mass_kg * share, inertia * share
        # PhysX keeps a link from touching its parent, but here the parent is mostly a hinge. So a segment and its
        # parent share a bit of the third group, which SAPIEN takes as "ignore" within one family.
        index = REGIONS.index(region)
        joined = sum(1 << each for each in (index, *np.flatnonzero(index == PARENT).tolist()))
        solid = 0 if is_ghost else SOLID
        family = self.shapes[region].collision_groups[3] & ~0xFFFF | self._family
        self.shapes[region].set_collision_groups([solid, solid, joined, family])

    def _grow(self, rig: Rig, segments: Sequence[Segment], segment: Segment, above: Link | None) -> None:
        region, inertia, at = segment.region, np.array(segment.inertia), segment.joint_in_parent
        joints = [joint for joint in rig.joints if joint.region == region and above is not None]
        chain = []
        for joint in joints[:-1]:
            above, at = self._link(joint.muscle, above, joint, at), (0.0, 0.0, 0.0)
            chain.append(above)
        link = self.links[region] = self._link(region, above, joints[-1] if joints else None, at)
        shares = zip([*chain, link], LINK_SHARES[len(chain)], strict=True)
        self._weights[region] = [(each, segment.mass_kg * share, inertia * share) for each, share in shares]
        link.cmass_local_pose = Pose(segment.centre_of_mass)
        self.shapes[region] = _collision_shape(segment.shape, self._material)
        self.set_ghost(region, False)
        link.attach(self.shapes[region])
        for child in segments:
            if child.parent == region:
                self._grow(rig, segments, child, link)

    def _link(self, name: str, above: Link | None, joint: Joint | None, at: Sequence[float]) -> Link:
        link = Link(above)
        entity = Entity().add_component(link)
        entity.name, link.name = f"{self._name}/{name}", name
        self._entities.append(entity)
        _remove_drag(link)
        link.max_depenetration_velocity = PARTING_SPEED
        if joint:
            hinge = self._hinges[joint.muscle] = link.joint
            hinge.type, hinge.name = "revolute_unwrapped", joint.muscle
            hinge.pose_in_parent, hinge.pose_in_child = _along(joint.axis, at), _along(joint.axis)
            hinge.limit, hinge.armature, hinge.friction = joint.range_rad, [joint.armature], 0.0
            hinge.set_drive_properties(0.0, joint.damping)
        return link


def _collision_shape(shape: Shape, material: physx.PhysxMaterial) -> physx.PhysxCollisionShape:
    if shape.kind == "box":
        made = physx.PhysxCollisionShapeBox(shape.size, material)
        made.local_pose = Pose(shape.centre)
    else:
        made = physx.PhysxCollisionShapeCapsule(shape.size[0], shape.size[1], material)
        made.local_pose = _along(_AXES[shape.axis], shape.centre)
    return made
