"""Steps the stand-in's Unity scene on PhysX, reading each component as Unity's scripting reference describes it.

The numbers go in as they are, left-handed and with y up: PhysX has no handedness of its own.
"""

import base64
import json
import struct
from math import radians

import numpy as np

from lodur.physx.sapien_import import Entity, Pose, physx, sapien
from lodur.physx.scene import new_scene


class Server:
    def answer(self, word, text):
        if word == "scene":
            self._build(**json.loads(text))
            return b""
        numbers = np.array(self._step(np.frombuffer(base64.b64decode(text), np.float32)), np.float32).tobytes()
        return struct.pack("<i", len(numbers)) + numbers

    def _build(self, bodies, colliders, ignored):
        self._scene, self._links = new_scene(gravity=(0, -9.81, 0)), []
        for body in bodies:
            self._links.append(_link(body, self._links[body["above"]] if body["above"] >= 0 else None))
        still = physx.PhysxRigidStaticComponent()
        self._shapes = {}
        assert len(ignored) <= 32, "SAPIEN ignores a pair of shapes that share a bit"
        for index, collider in enumerate(colliders):
            shape, bits = _shape(collider), sum(1 << bit for bit, pair in enumerate(ignored) if index in pair)
            shape.set_collision_groups([1, 1, bits, 0])
            (self._links[collider["body"]] if collider["body"] >= 0 else still).attach(shape)
            self._shapes[shape] = index
        for entity in [Entity().add_component(each) for each in (still, *self._links)]:
            self._scene.add_entity(entity)
        self._bodies = dict(zip(self._links, bodies, strict=True))
        self._hinged = {
            link.articulation: [joint.child_link for joint in link.articulation.active_joints]
            for link in self._links
            if link.is_root
        }
        for whole, hinged in self._hinged.items():
            _set_going(whole, self._bodies[whole.root], [self._bodies[link] for link in hinged])
        self._drives = [None] * len(bodies)

    def _step(self, given):
        drives = given[1:].reshape(-1, 4).tolist()
        for link, drive, before in zip(self._links, drives, self._drives, strict=True):
            if drive != before and not link.is_root:
                link.joint.set_drive_properties(*drive[:3])
                link.joint.set_drive_target(radians(drive[3]))
        self._drives, self._scene.timestep = drives, given[0]
        self._scene.step()

        joints, numbers = {}, []
        for whole, hinged in self._hinged.items():
            if hinged:
                joints.update(zip(hinged, zip(whole.qpos.tolist(), whole.qvel.tolist(), strict=True), strict=True))
        for link in self._links:
            pose = link.entity_pose
            numbers += [pose.p, pose.q, link.linear_velocity, link.angular_velocity, joints.get(link, (0, 0))]
        contacts = {tuple(self._shapes[it] for it in each.shapes): each for each in self._scene.get_contacts()}
        for pair, contact in sorted(contacts.items()):
            numbers.append((*pair, len(points := contact.points)))
            for point in points:
                numbers += [point.position, point.normal, point.impulse, (point.separation,)]
        return np.concatenate(numbers)


def _pose(numbers):
    return Pose(numbers[:3], numbers[3:])


def _link(body, above):
    link = physx.PhysxArticulationLinkComponent(above)
    link.mass, link.inertia, link.cmass_local_pose = body["mass"], body["inertia"], Pose(body["centre"])
    link.linear_damping, link.angular_damping = body["linearDamping"], body["angularDamping"]
    link.max_linear_velocity, link.max_angular_velocity = body["maxLinearVelocity"], body["maxAngularVelocity"]
    link.max_depenetration_velocity = body["maxDepenetrationVelocity"]
    if above:
        joint = link.joint
        joint.type = "revolute_unwrapped"
        joint.pose_in_parent, joint.pose_in_child = _pose(body["parentAnchor"]), _pose(body["anchor"])
        joint.limit = radians(body["lowerLimit"]), radians(body["upperLimit"])
        joint.armature, joint.friction = [0.0], body["jointFriction"]
    return link


def _shape(collider):
    material = physx.PhysxMaterial(collider["friction"], collider["friction"], 0.0)
    if collider["capsule"]:
        radius, height, direction = collider["capsule"]
        shape = physx.PhysxCollisionShapeCapsule(radius, height / 2 - radius, material)
        shape.local_pose = Pose(collider["centre"], sapien.math.shortest_rotation((1, 0, 0), np.eye(3)[direction]))
    else:
        shape = physx.PhysxCollisionShapeBox(collider["halfSize"], material)
        shape.local_pose = Pose(collider["centre"])
    return shape


def _set_going(whole, root, hinged):
    whole.solver_position_iterations = root["solverIterations"]
    whole.solver_velocity_iterations = root["solverVelocityIterations"]
    whole.sleep_threshold, whole.root_pose = root["sleepThreshold"], _pose(root["pose"])
    whole.root_linear_velocity, whole.root_angular_velocity = root["velocity"], root["spin"]
    if hinged:
        whole.qpos, whole.qvel = [each["angle"] for each in hinged], [each["speed"] for each in hinged]
