"""Spawns puppets and objects, clear of what is already in the world."""

from collections.abc import Collection, Iterator
from math import cos, pi, sin

import mujoco
import numpy as np

import lodur
import lodur.debug
from lodur.body import Rig
from lodur.content.behaviours import Burns, Cuts, Explodes, Fits, Shoots, Treats
from lodur.content.documents import AvatarDocument, ObjectDocument, PlacedPuppet, Pose, PuppetDocument
from lodur.content.values import Point, Rotation
from lodur_harness.sandbox.physics.state import Floats, PuppetInfo, SandboxObject, Vector, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld

SEARCH_RADIUS_M = 3.0
ALLOWED_OVERLAP_M = 0.002
OPEN_SKY = (0.0, 0.0, 500.0)  # where a puppet with a saved pose is spawned, to be sure of room
REFERENCE = Rig()
_THIGH = lodur.REGIONS.index("thigh_l")


def info_of(puppet: lodur.Character, sort: PuppetDocument, avatar: AvatarDocument | None = None) -> PuppetInfo:
    radius, usual = (
        rig.segments[_THIGH].shape.size[0] / rig.height for rig in (Rig(puppet.height, puppet.weight), REFERENCE)
    )
    return PuppetInfo(sort, puppet.species, puppet.height, round(radius / usual, 3), avatar)


def add_puppet(physics: PhysicsWorld, placed: PlacedPuppet, loose: Collection[str] = ()) -> lodur.Character:
    """Adds a puppet. Those of its lost limbs that are in `loose` are left in the world, in that order."""
    if len(physics.crowd) == physics.crowd.capacity:
        raise ValueError(f"There is room for {physics.crowd.capacity} puppets here. Delete one first.")
    _refuse_taken(physics, placed.name)
    sort = physics.store.get("puppet", placed.sort)
    traits = physics.store.traits(placed.sort)
    avatar = physics.store.get("avatar", sort.avatar) if sort.avatar else None
    at = OPEN_SKY if placed.pose else placed.at
    puppet = physics.stage.spawn(placed.name, at, placed.posture, placed.facing, **traits)
    physics.state.puppet_info[placed.name] = info_of(puppet, sort, avatar)
    physics.bodies(puppet)
    for limb in sorted(set(placed.lost_limbs).difference(loose)):
        puppet.sever(limb)
        physics.refresh()
        physics.remove_loose_limb(list(physics.loose_limbs())[-1])
    for limb in loose:
        puppet.sever(limb)
        physics.refresh()
    for limb in placed.tourniquets:
        puppet.tourniquet(limb)
    if placed.pose:
        _take_pose(physics, puppet, placed.pose)
    if placed.parameters or placed.resolve is not None:
        puppet.tune(None, resolve=placed.resolve, **placed.parameters)
    if placed.condition or placed.cause_of_death:
        condition = placed.condition or lodur.debug.condition(puppet)
        lodur.debug.set_condition(puppet, condition, placed.cause_of_death)
    if placed.wet_s:
        physics.state.wet_until[placed.name] = physics.time + placed.wet_s
    if placed.objective:
        puppet.want(placed.objective.wanted(), placed.objective.pull)
    return puppet


def pose_of(physics: PhysicsWorld, puppet: lodur.Character) -> Pose:
    root, angles = addresses(physics, puppet)
    x, y, z, *rotation = physics.data.qpos[root].round(5).tolist()
    return Pose(
        (x, y, z), tuple(rotation), dict(zip(lodur.MUSCLES, physics.data.qpos[angles].round(4).tolist(), strict=True))
    )


def is_switched(kind: ObjectDocument) -> bool:
    """Whether this kind of object has a behaviour that can be switched on and off."""
    return any(
        not isinstance(each, Burns | Cuts | Fits | Treats) and not getattr(each, "bursts", False)
        for each in kind.behaviours
    )


def add_object(
    physics: PhysicsWorld, name: str, kind: ObjectDocument, at: Point, rotation: Rotation, on: bool | None = None
) -> SandboxObject:
    """Adds an object at exactly this pose, whatever it overlaps."""
    if None not in physics.props.bound_kinds:
        raise ValueError(f"There is room for {physics.room.objects} objects. Delete one first.")
    _refuse_taken(physics, name)
    obj = SandboxObject(name, kind, physics.props.bound_kinds.index(None), on=False)
    physics.props.bind(obj.prop, kind)
    pose = physics.props.pose(obj.prop)
    pose[:] = (*at, *rotation)
    mujoco.mju_normalize4(pose[3:])
    mujoco.mj_kinematics(physics.model, physics.data)
    physics.state.objects[name] = obj

    burns = obj.does(Burns)
    if is_switched(kind):
        obj.on = not (obj.does(Explodes) or obj.does(Shoots)) if on is None else on
        obj.fire = float(bool(burns and burns.lit))
    elif burns:
        obj.fire = float(burns.lit if on is None else on)
    return obj


def move_clear(physics: PhysicsWorld, obj: SandboxObject) -> None:
    """Moves an object to the nearest free spot. If there is none, removes it and raises `ValueError`."""
    position = physics.props.pose(obj.prop)[:3]
    start = position.copy()
    for offset in nearby_offsets():
        position[:] = start + offset
        if is_clear(physics, physics.body(obj)):
            break
    else:
        physics.remove_object(obj)
    mujoco.mj_forward(physics.model, physics.data)
    if obj.name not in physics.state.objects:
        raise ValueError(f"There is no room for {obj.kind.name!r} within {SEARCH_RADIUS_M:g} m of there.")


def is_clear(physics: PhysicsWorld, root: int) -> bool:
    """Whether a free body and those that hang from it overlap nothing else, at the present `qpos`."""
    model = physics.model
    data = physics.data
    mujoco.mj_kinematics(model, data)
    mujoco.mj_collision(model, data)
    pairs = data.contact.geom
    sides = ((model.body_rootid[model.geom_bodyid[pairs]] == root) & (pairs >= 0)).sum(axis=1)
    return not (data.contact.dist[sides == 1] < -ALLOWED_OVERLAP_M).any()


def turn(facing: float) -> Rotation:
    return cos(facing / 2), 0.0, 0.0, sin(facing / 2)


def ground_under(physics: PhysicsWorld, puppet: lodur.Character) -> Vector:
    points: Floats = physics.data.xpos[list(physics.regions(puppet).values())]
    return vector(np.array([*physics.data.xpos[physics.find(puppet.name, "pelvis"), :2], points[:, 2].min()]))


def nearby_offsets() -> Iterator[Vector]:
    """Yields where to look for a free spot, nearest first."""
    yield 0.0, 0.0, 0.0
    distance = 0.02
    while distance <= SEARCH_RADIUS_M:
        yield 0.0, 0.0, distance
        for eighth in (0, 4, 2, 6, 1, 5, 3, 7):
            yield distance * cos(eighth * pi / 4), distance * sin(eighth * pi / 4), 0.0
        distance *= 1.3


def _take_pose(physics: PhysicsWorld, puppet: lodur.Character, pose: Pose) -> None:
    root, angles = addresses(physics, puppet)
    qpos = physics.data.qpos
    qpos[root] = (*pose.pelvis_at, *pose.pelvis_rotation)
    mujoco.mju_normalize4(qpos[root][3:])
    qpos[angles] = [pose.angles.get(muscle, 0.0) for muscle in lodur.MUSCLES]
    mujoco.mj_kinematics(physics.model, physics.data)


def addresses(physics: PhysicsWorld, puppet: lodur.Character) -> tuple[slice, list[int]]:
    """Returns the `qpos` addresses of a puppet's pelvis and of each of its muscles."""
    model = physics.model
    pelvis = model.body(physics.find(puppet.name, "pelvis"))
    prefix = pelvis.name.removesuffix("pelvis")
    root = model.jnt_qposadr[pelvis.jntadr[0]]
    return slice(root, root + 7), [model.joint(prefix + muscle).qposadr[0] for muscle in lodur.MUSCLES]


def _refuse_taken(physics: PhysicsWorld, name: str) -> None:
    if physics.is_taken(name):
        raise ValueError(f"The name {name!r} is taken.")
