"""Builds a physics world from a level document, and a level document from a physics world."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

import mujoco
import numpy as np
from msgspec.structs import replace

import lodur
import lodur.debug
from lodur.content import ContentStore, LevelDocument, PuppetDocument, SpeciesDocument
from lodur.content.behaviours import Burns, Fits
from lodur.content.documents import (
    Anchor,
    Camera,
    Link,
    Objective,
    PlacedLimb,
    PlacedObject,
    PlacedPuppet,
    differences,
)
from lodur.content.values import known
from lodur.mujoco import Stage
from lodur_harness.inspector.commands import limb_of
from lodur_harness.inspector.layers import objective_name
from lodur_harness.sandbox.physics.holding import give, held_objects
from lodur_harness.sandbox.physics.model import Room, level_spec, own_body_count, reserve
from lodur_harness.sandbox.physics.spawning import (
    OPEN_SKY,
    add_object,
    add_puppet,
    ground_under,
    is_switched,
    pose_of,
)
from lodur_harness.sandbox.physics.state import Attachment, PuppetInfo, SandboxObject
from lodur_harness.sandbox.physics.world import PhysicsWorld

SortOf: TypeAlias = Callable[[PuppetInfo], PuppetDocument]
"""Finds the stored sort that a puppet is saved as."""


def open_level(level: LevelDocument, store: ContentStore, room: Room) -> PhysicsWorld:
    spec = level_spec(level)
    reserve(spec, room)
    physics = PhysicsWorld(Stage(spec, seed=1, capacity=room.puppets), room, store)
    _move_joints(physics, level)
    # A limb with no owner is cut from a stand-in, who needs a free slot.
    names = {each.name: _add_ownerless_limb(physics, each) for each in level.limbs if each.owner is None}
    for each in level.objects:
        _add_object(physics, each)
    for puppet in level.puppets:
        names |= _add_puppet(physics, puppet, [each for each in level.limbs if each.owner == puppet.name])
    for puppet in (each for each in level.puppets if each.holding):
        physics.refresh()  # so that the hands are where the saved pose has them
        for hand, name in puppet.holding.items():
            give(physics, physics.crowd[puppet.name], hand, physics.state.objects[name])
    physics.crowd.events()  # drops the events for limbs that were lost before the save
    for link in level.links:
        start, end = (_attachment(physics, each, names) for each in (link.start, link.end))
        if start.body == end.body:
            raise ValueError(f"The level {level.name!r} has a {link.kind} with both ends on one thing.")
        physics.add_link(link.kind, start, end, link.length)
    return physics


def as_level(
    physics: PhysicsWorld, base: LevelDocument, name: str, camera: Camera | None, sort_of: SortOf
) -> LevelDocument:
    """Returns `base` with the world as it stands. What a launcher threw is left out, unless it is tied down."""
    objects = [each for each in physics.state.objects.values() if each.launcher is None or _is_linked(physics, each)]
    links = physics.state.links.values()
    joints = _own_joints(physics.model).items()
    qpos = physics.data.qpos
    is_same = name == base.name
    return replace(
        base,
        name=name,
        description=base.description if is_same else f"Built in {base.name}.",
        hint=base.hint if is_same else "",
        camera=camera or base.camera,
        objects=tuple(_placed_object(physics, each) for each in objects),
        puppets=tuple(_placed_puppet(physics, each, sort_of) for each in physics.crowd),
        limbs=tuple(_placed_limb(physics, *each, sort_of) for each in physics.loose_limbs().items()),
        links=tuple(
            Link(each.kind, _anchor(physics, each.start), _anchor(physics, each.end), each.length) for each in links
        ),
        joints={
            key: tuple(qpos[at].round(5).tolist()) for key, at in joints if (qpos[at] != physics.model.qpos0[at]).any()
        },
    )


def as_sort(character: lodur.Character, sort: PuppetDocument, name: str) -> tuple[SpeciesDocument, PuppetDocument]:
    words = f"Tuned from {sort.name}."
    species = SpeciesDocument.of(character.species.derive(name), words)
    traits = {trait: getattr(character, trait) for trait in ("resolve", "frozen", "tempo")}
    return species, replace(sort, name=name, description=words, species=name, **traits)


def _own_joints(model: mujoco.MjModel) -> dict[str, slice]:
    """Returns where each joint of the level's own MJCF is in `qpos`."""
    count = np.count_nonzero(model.jnt_bodyid < own_body_count(model))
    spans = pairwise([*model.jnt_qposadr.tolist(), model.nq][: count + 1])
    return {model.joint(joint).name or f"#{joint}": slice(*span) for joint, span in enumerate(spans)}


def _move_joints(physics: PhysicsWorld, level: LevelDocument) -> None:
    joints = _own_joints(physics.model)
    known(f"joint of the level {level.name!r}:", level.joints, joints)
    for name, position in level.joints.items():
        qpos = physics.data.qpos[joints[name]]
        if len(position) != len(qpos):
            raise ValueError(f"The joint {name!r} of the level {level.name!r} takes {len(qpos)} numbers.")
        qpos[:] = position
    mujoco.mj_kinematics(physics.model, physics.data)


def _add_object(physics: PhysicsWorld, placed: PlacedObject) -> None:
    kind = physics.store.get("object", placed.kind)
    obj = add_object(physics, placed.name, kind, placed.at, placed.rotation, placed.on)
    obj.burnt = placed.charred
    obj.trip = placed.trip % 1
    if placed.fire is not None:
        obj.fire = placed.fire
    if placed.wet_s:
        obj.wet_until = physics.time + placed.wet_s


def _add_puppet(physics: PhysicsWorld, placed: PlacedPuppet, limbs: list[PlacedLimb]) -> dict[str, str]:
    """Adds a puppet with its loose limbs. Returns each limb's name in the world, by its name in the level."""
    add_puppet(physics, placed, [each.limb for each in limbs])
    newest = list(physics.loose_limbs().items())[-len(limbs) :] if limbs else []
    names = {}
    for limb, (name, bodies) in zip(limbs, newest, strict=True):
        names[limb.name] = name
        physics.state.limbs[min(bodies.values())] = physics.info(placed.name)
        qpos = physics.data.qpos[physics.limb_span(bodies)]
        qpos[:] = (*limb.at, *limb.rotation, *limb.angles)
        mujoco.mju_normalize4(qpos[3:7])
    mujoco.mj_kinematics(physics.model, physics.data)
    return names


def _add_ownerless_limb(physics: PhysicsWorld, limb: PlacedLimb) -> str:
    stand_in = PlacedPuppet("stand-in", limb.sort, OPEN_SKY, lost_limbs=(limb.limb,))
    names = _add_puppet(physics, stand_in, [limb])
    physics.remove_puppet(physics.crowd[stand_in.name])
    return names[limb.name]


def _attachment(physics: PhysicsWorld, anchor: Anchor, limb_names: dict[str, str]) -> Attachment:
    if anchor.name is not None:
        return Attachment(physics.find(limb_names.get(anchor.name, anchor.name), anchor.region), anchor.point)
    if anchor.body >= own_body_count(physics.model):
        raise ValueError(f"A pin or a rope is on body {anchor.body}, which the level's MJCF does not have.")
    return Attachment(anchor.body, anchor.point)


def _is_linked(physics: PhysicsWorld, obj: SandboxObject) -> bool:
    return any(physics.body(obj) in (link.start.body, link.end.body) for link in physics.state.links.values())


def _placed_object(physics: PhysicsWorld, obj: SandboxObject) -> PlacedObject:
    x, y, z, *rotation = physics.props.pose(obj.prop).round(5).tolist()
    on = obj.on if is_switched(obj.kind) else obj.fire > 0
    is_implied = not obj.does(Burns) or (obj.fire == float(on) and not is_switched(obj.kind))
    fire = None if is_implied else round(obj.fire, 4)
    charred = round(min(obj.burnt, 1.0), 4)
    wet_s = _wet_s(physics, obj.wet_until)
    return PlacedObject(obj.name, obj.kind.name, (x, y, z), tuple(rotation), on, fire, charred, wet_s, obj.trip)


def _wet_s(physics: PhysicsWorld, until: float) -> float:
    return round(max(until - physics.time, 0.0), 2)


def _placed_limb(physics: PhysicsWorld, name: str, bodies: dict[str, int], sort_of: SortOf) -> PlacedLimb:
    info = physics.state.limbs[min(bodies.values())]
    limb = limb_of(next(iter(bodies)))
    assert limb
    owner = next((each for each, its in physics.state.puppet_info.items() if its is info), None)
    x, y, z, *rotation, first, second, third = physics.data.qpos[physics.limb_span(bodies)].round(5).tolist()
    return PlacedLimb(name, limb, sort_of(info).name, (x, y, z), tuple(rotation), (first, second, third), owner)


def _placed_puppet(physics: PhysicsWorld, character: lodur.Character, sort_of: SortOf) -> PlacedPuppet:
    sort = sort_of(physics.info(character.name))
    condition = lodur.debug.condition(character)
    if character.tempo == sort.tempo:
        del condition["tempo"]  # so that it follows later changes to its sort
    # A lure's objective is not saved: the lure gives it again, and must be able to clear it.
    is_lured = any(
        each.lured.get(character.name, (0,))[0] == character.objective for each in physics.state.objects.values()
    )
    is_lured |= physics.state.tending.get(character.name, (0,))[0] == character.objective
    held = held_objects(physics, character).items()
    return PlacedPuppet(
        character.name,
        sort.name,
        ground_under(physics, character),
        posture="stand" if character.upright else "prone",
        pose=pose_of(physics, character),
        objective=None if is_lured else _objective(character),
        lost_limbs=character.lost_limbs,
        tourniquets=character.tourniquets,
        resolve=None if character.resolve == sort.resolve else character.resolve,
        parameters=differences(character.species, physics.store.get("species", sort.species).species()),
        condition=condition,
        cause_of_death=character.cause_of_death,
        wet_s=_wet_s(physics, physics.state.wet_until.get(character.name, -1.0)),
        holding={hand: obj.name for hand, obj in held if obj.does(Fits) and obj.launcher is None},
    )


def _objective(character: lodur.Character) -> Objective | None:
    objective = character.objective
    if objective is None or isinstance(objective, lodur.Move | lodur.Take | lodur.Drag):
        return None
    fields = {name: value for name, value in vars(objective).items() if name in Objective.__struct_fields__}
    return Objective(objective_name(objective), pull=character.pull, **fields)


def _anchor(physics: PhysicsWorld, end: Attachment) -> Anchor:
    if obj := physics.object_at(end.body):
        return Anchor(end.point, obj.name)
    if found := physics.puppet_at(end.body):
        return Anchor(end.point, found[0].name, found[1])
    for name, limb in physics.loose_limbs().items():
        for region, body in limb.items():
            if body == end.body:
                return Anchor(end.point, name, region)
    return Anchor(end.point, body=end.body)
