import numpy as np
from hosts.adapter import Part, World

from lodur.physx import Stage, new_scene
from lodur.physx.sapien_import import Entity, Pose, physx

MATERIAL = physx.PhysxMaterial(0.8, 0.8, 0.0)
THING_MATERIAL = physx.PhysxMaterial(0.8, 0.8, 0.25)  # so that a ball comes off a body, and does not run down it


def add(scene, thing):
    is_fixed = not (thing.kilograms or thing.is_carried)
    body = physx.PhysxRigidStaticComponent() if is_fixed else physx.PhysxRigidDynamicComponent()
    kind = physx.PhysxCollisionShapeBox if np.ndim(thing.size) else physx.PhysxCollisionShapeSphere
    shape = kind(thing.size, THING_MATERIAL if thing.kilograms else MATERIAL)
    shape.set_collision_groups([thing.is_solid, thing.is_solid, 0, 0])
    body.attach(shape)
    if thing.kilograms:
        body.inertia, body.mass = body.inertia * thing.kilograms / body.mass, thing.kilograms
    elif thing.is_carried:
        body.kinematic = True
    entity = Entity().add_component(body)
    entity.name, entity.pose = thing.name, Pose(thing.at)
    scene.add_entity(entity)
    return body


class PhysxWorld(World):
    name, is_quick, rewinds_exactly, rounding = "physx", False, False, 1e-4

    def build(self, things, gravity, capacity, body, simulated):
        self.scene = new_scene(gravity=(0, 0, -gravity))
        self.scene.add_ground(0, render=False, material=MATERIAL).name = "floor"
        self._things = {thing.name: add(self.scene, thing) for thing in things}
        return Stage(self.scene, seed=1, capacity=capacity, body=body, simulated=simulated)

    def step(self, pushes=()):
        for _ in range(self.stage.substeps):
            for body, force, torque in pushes:
                body.add_force_torque(force, torque)
            self.scene.step()
            self.stage.sense()

    def look(self, body):
        pose, kilograms, inertia, hinge = body.entity_pose, body.mass, body.inertia, getattr(body, "parent", None)
        while hinge and not hinge.collision_shapes:  # the links that carry its hinges hold a little of its mass
            kilograms, inertia, hinge = kilograms + hinge.mass, inertia + hinge.inertia, hinge.parent
        axes, centre = pose.to_transformation_matrix()[:3, :3], (pose * body.cmass_local_pose).p
        return Part(pose.p, axes, centre, body.linear_velocity, body.angular_velocity, kilograms, inertia)

    def thing(self, name):
        return self._things[name]

    def throw(self, body, velocity, angular=(0, 0, 0), at=None):
        pose = body.entity_pose if at is None else Pose(at, body.entity_pose.q)
        if chain := getattr(body, "articulation", None):
            chain.root_pose, chain.root_linear_velocity, chain.root_angular_velocity = pose, velocity, angular
        else:
            body.entity_pose, body.linear_velocity, body.angular_velocity = pose, velocity, angular

    def carry(self, name, to):
        self._things[name].kinematic_target = Pose(to)
