"""A compiled MuJoCo level, built again as a PhysX scene."""

from typing import Any

import mujoco
import numpy as np
from sapien import Entity, Pose, physx

from lodur.physx import new_scene
from lodur_harness.scenarios.hosts.physx_shapes import along, shape_of

HINGE_SHARE = 1e-3  # of a body's mass, for a link that only carries one of its joints
FASTEST = 1e4  # m/s or rad/s; PhysX's own caps are low enough to act as drag, which MuJoCo's level does not have
_FREE, _BALL, _SLIDE = (int(getattr(mujoco.mjtJoint, f"mjJNT_{name}")) for name in ("FREE", "BALL", "SLIDE"))


class PhysxLevel:
    """Actuators and tendons are left out, and a mocap body stays where it is."""

    def __init__(self, model: mujoco.MjModel, timestep: float) -> None:
        lacking = {
            "ball joints": (model.jnt_type == _BALL).any(),
            "equality constraints": model.eq_active0.any(),
            "flexes": model.nflex,
            "SDF geoms": (model.geom_type == int(mujoco.mjtGeom.mjGEOM_SDF)).any(),
        }
        if found := [name for name, is_there in lacking.items() if is_there]:
            raise ValueError(f"The level has {' and '.join(found)}, which cannot be played on PhysX.")
        self._model, self._data = model, mujoco.MjData(model)
        mujoco.mj_kinematics(model, self._data)
        self.scene = new_scene(tuple(model.opt.gravity))
        self.scene.timestep = timestep
        self.shapes: dict[int, Any] = {}  # by geom
        self.links: dict[int, Any] = {}  # by body, of those that move
        self.trees: list[tuple[Any, int, dict[Any, int]]] = []  # as a `Mirror` takes them
        self._entities: list[Entity] = []
        for body in range(model.nbody):
            if model.body_treeid[body] >= 0:
                self._add_moving(body)
                continue
            for geom in self._geoms(body):
                self._attach(self._named(physx.PhysxRigidStaticComponent(), self._name(body, geom), body), geom)
        for entity in self._entities:
            self.scene.add_entity(entity)

    def _add_moving(self, body: int) -> None:
        model, parent = self._model, int(self._model.body_parentid[body])
        joints = list(range(model.body_jntadr[body], model.body_jntadr[body] + model.body_jntnum[body]))
        name = model.body(body).name or self._name(body, next(iter(self._geoms(body)), None))
        is_top = parent not in self.links
        if is_top and model.jnt_type[joints[0]] == _FREE:
            is_alone = body not in model.body_parentid
            link = physx.PhysxRigidDynamicComponent() if is_alone else physx.PhysxArticulationLinkComponent()
            self.trees.append((self._named(link, name, body), body, {}))
        else:
            if is_top:
                link = self._named(physx.PhysxArticulationLinkComponent(), name, parent)
                link.joint.type = "fixed"
                self.trees.append((link, body, {}))
            else:
                link = self.links[parent]
            frame = Pose(model.body_pos[body], model.body_quat[body])
            for joint in joints or (None,):
                link = self._named(physx.PhysxArticulationLinkComponent(link), name, body)
                self._weigh(link, body, HINGE_SHARE)
                self._join(link.joint, frame, joint)
                frame = Pose()
        self._weigh(link, body, 1.0)
        self.links[body] = link
        for geom in self._geoms(body):
            self._attach(link, geom)

    def _join(self, made: Any, frame: Pose, joint: int | None) -> None:
        if joint is None:
            made.type, made.pose_in_parent = "fixed", frame
            return
        model, dof, place = self._model, self._model.jnt_dofadr[joint], self._model.jnt_qposadr[joint]
        is_limited, rest = model.jnt_limited[joint], model.qpos0[place]
        hinge = "revolute_unwrapped" if is_limited else "revolute"
        made.type = "prismatic" if model.jnt_type[joint] == _SLIDE else hinge
        made.pose_in_child = along(model.jnt_axis[joint], model.jnt_pos[joint])
        made.pose_in_parent = frame * made.pose_in_child
        made.limit = model.jnt_range[joint] - rest if is_limited else (-np.inf, np.inf)
        made.armature, made.friction = [model.dof_armature[dof]], 0.0
        made.set_drive_properties(model.jnt_stiffness[joint], model.dof_damping[dof])
        made.set_drive_target(float(model.qpos_spring[place] - rest))
        self.trees[-1][2][made] = joint

    def _weigh(self, link: Any, body: int, share: float) -> None:
        model = self._model
        link.mass, link.inertia = (
            max(model.body_mass[body] * share, 1e-9),
            (model.body_inertia[body] * share).clip(1e-12),
        )
        link.cmass_local_pose = Pose(model.body_ipos[body], model.body_iquat[body])
        link.linear_damping = link.angular_damping = 0.0
        link.max_linear_velocity = link.max_angular_velocity = FASTEST

    def _attach(self, component: Any, geom: int) -> None:
        model = self._model
        body, shape = model.geom_bodyid[geom], shape_of(model, geom)
        # As in MuJoCo, a body does not touch its parent.
        joined = sum({1 << int(each) % 32 for each in (body, model.body_parentid[body])})
        tree = int(model.body_treeid[body]) + 1
        bits = [int(each[geom]) & 0xFFFFFFFF for each in (model.geom_contype, model.geom_conaffinity)]
        shape.set_collision_groups([*bits, joined if tree else 0, tree])
        component.attach(shape)
        self.shapes[geom] = shape

    def _named(self, component: Any, name: str, body: int) -> Any:
        entity = Entity()
        entity.name, entity.pose = name, Pose(self._data.xpos[body], self._data.xquat[body])
        self._entities.append(entity.add_component(component))
        return component

    def _geoms(self, body: int) -> list[int]:
        """A body's geoms that PhysX needs. A geom that is not solid matters only if it has a name to be heated by."""
        model = self._model
        own = np.flatnonzero(model.geom_bodyid == body).tolist()
        return [
            each for each in own if model.geom_contype[each] or model.geom_conaffinity[each] or model.geom(each).name
        ]

    def _name(self, body: int, geom: int | None) -> str:
        return str((geom is not None and self._model.geom(geom).name) or self._model.body(body).name)
