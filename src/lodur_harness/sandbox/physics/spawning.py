"""Bringing new puppets and objects into an arena, clear of what is already there."""

from collections.abc import Iterator
from math import cos, pi, sin

import mujoco
import numpy as np

import lodur
from lodur.body import Rig
from lodur.content.behaviours import Burns, Cuts, Explodes, Treats
from lodur.content.documents import ObjectDocument, PlacedPuppet, Pose, PuppetDocument
from lodur.content.values import Point, Rotation
from lodur_harness.sandbox.physics.state import Floats, Role, Thing, Vector, vector
from lodur_harness.sandbox.physics.world import Arena

SEARCH_RADIUS_M = 3.0
ALLOWED_OVERLAP_M = 0.002
OPEN_SKY = (0.0, 0.0, 500.0)  # where a puppet with a saved pose is spawned, to be sure of room
REFERENCE = Rig()
_THIGH = lodur.REGIONS.index("thigh_l")


def role_of(puppet: lodur.Character, sort: PuppetDocument) -> Role:
    radius, usual = (
        rig.segments[_THIGH].shape.size[0] / rig.height for rig in (Rig(puppet.height, puppet.weight), REFERENCE)
    )
    return Role(sort, puppet.species, puppet.height, round(radius / usual, 3))


def add_puppet(arena: Arena, placed: PlacedPuppet) -> lodur.Character:
    if len(arena.crowd) == arena.crowd.capacity:
        raise ValueError(f"There is room for {arena.crowd.capacity} puppets here. Delete one first.")
    _refuse_taken(arena, placed.name)
    sort, traits = arena.store.get("puppet", placed.sort), arena.store.traits(placed.sort)
    at = OPEN_SKY if placed.pose else placed.at
    puppet = arena.stage.spawn(placed.name, at, placed.posture, placed.facing, **traits)
    arena.state.roles[placed.name] = role_of(puppet, sort)
    arena.bodies(puppet)
    for limb in placed.lost_limbs:
        puppet.sever(limb)
    for limb in placed.tourniquets:
        puppet.tourniquet(limb)
    if placed.lost_limbs:
        arena.refresh()
        arena.clear_loose_limbs()
    if placed.pose:
        _take_pose(arena, puppet, placed.pose)
    if placed.parameters or placed.resolve is not None:
        puppet.tune(None, resolve=placed.resolve, **placed.parameters)
    if placed.objective:
        puppet.want(placed.objective.wanted(), placed.objective.pull)
    return puppet


def pose_of(arena: Arena, puppet: lodur.Character) -> Pose:
    root, angles = _addresses(arena, puppet)
    x, y, z, *rotation = arena.data.qpos[root].round(5).tolist()
    return Pose(
        (x, y, z), tuple(rotation), dict(zip(lodur.MUSCLES, arena.data.qpos[angles].round(4).tolist(), strict=True))
    )


def is_switched(kind: ObjectDocument) -> bool:
    """Whether it has anything to switch on."""
    return any(
        not isinstance(each, Burns | Cuts | Treats) and not getattr(each, "bursts", False) for each in kind.behaviours
    )


def add_thing(
    arena: Arena, name: str, kind: ObjectDocument, at: Point, rotation: Rotation, on: bool | None = None
) -> Thing:
    """Exactly there, whatever is in the way."""
    if None not in arena.props.worn:
        raise ValueError(f"There is room for {arena.room.objects} objects. Delete one first.")
    _refuse_taken(arena, name)
    thing = Thing(name, kind, arena.props.worn.index(None), on=False)
    arena.props.dress(thing.prop, kind)
    pose = arena.props.pose(thing.prop)
    pose[:] = (*at, *rotation)
    mujoco.mju_normalize4(pose[3:])
    mujoco.mj_kinematics(arena.model, arena.data)
    arena.state.things[name] = thing

    burns = thing.does(Burns)
    if is_switched(kind):
        thing.on = not thing.does(Explodes) if on is None else on
        thing.fire = float(bool(burns and burns.lit))
    elif burns:
        thing.fire = float(burns.lit if on is None else on)
    return thing


def move_clear(arena: Arena, thing: Thing) -> None:
    """To the nearest free spot. If there is none it is removed."""
    model, data, position = arena.model, arena.data, arena.props.pose(thing.prop)[:3]
    start, body = position.copy(), arena.body(thing)
    for offset in _offsets():
        position[:] = start + offset
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        pairs = data.contact.geom
        is_mine = ((model.geom_bodyid[pairs] == body) & (pairs >= 0)).any(axis=1)
        if not (data.contact.dist[is_mine] < -ALLOWED_OVERLAP_M).any():
            break
    else:
        arena.remove_thing(thing)
    mujoco.mj_forward(model, data)
    if thing.name not in arena.state.things:
        raise ValueError(f"There is no room for {thing.kind.name!r} within {SEARCH_RADIUS_M:g} m of there.")


def turn(facing: float) -> Rotation:
    return cos(facing / 2), 0.0, 0.0, sin(facing / 2)


def ground_under(arena: Arena, puppet: lodur.Character) -> Vector:
    points: Floats = arena.data.xpos[list(arena.regions(puppet).values())]
    return vector(np.array([*arena.data.xpos[arena.find(puppet.name, "pelvis"), :2], points[:, 2].min()]))


def _offsets() -> Iterator[Vector]:
    yield 0.0, 0.0, 0.0
    distance = 0.02
    while distance <= SEARCH_RADIUS_M:
        yield 0.0, 0.0, distance
        for eighth in (0, 4, 2, 6, 1, 5, 3, 7):
            yield distance * cos(eighth * pi / 4), distance * sin(eighth * pi / 4), 0.0
        distance *= 1.3


def _take_pose(arena: Arena, puppet: lodur.Character, pose: Pose) -> None:
    root, angles = _addresses(arena, puppet)
    qpos = arena.data.qpos
    qpos[root] = (*pose.pelvis_at, *pose.pelvis_rotation)
    mujoco.mju_normalize4(qpos[root][3:])
    qpos[angles] = [pose.angles.get(muscle, 0.0) for muscle in lodur.MUSCLES]
    mujoco.mj_kinematics(arena.model, arena.data)


def _addresses(arena: Arena, puppet: lodur.Character) -> tuple[slice, list[int]]:
    """In `qpos`: of the pelvis, and of each muscle."""
    model = arena.model
    pelvis = model.body(arena.find(puppet.name, "pelvis"))
    prefix, root = pelvis.name.removesuffix("pelvis"), model.jnt_qposadr[pelvis.jntadr[0]]
    return slice(root, root + 7), [model.joint(prefix + muscle).qposadr[0] for muscle in lodur.MUSCLES]


def _refuse_taken(arena: Arena, name: str) -> None:
    if arena.is_taken(name):
        raise ValueError(f"The name {name!r} is taken.")
