"""Builds a physics world from a level document, and a level document from a physics world."""

from msgspec.structs import replace

import lodur
from lodur.content import ContentStore, LevelDocument, PuppetDocument, SpeciesDocument
from lodur.content.documents import Anchor, Camera, Link, Objective, PlacedObject, PlacedPuppet, differences
from lodur.mujoco import Stage
from lodur_harness.inspector.layers import objective_name
from lodur_harness.sandbox.physics.model import Room, level_spec, reserve
from lodur_harness.sandbox.physics.spawning import add_object, add_puppet, ground_under, is_switched, pose_of
from lodur_harness.sandbox.physics.state import Attachment, SandboxObject
from lodur_harness.sandbox.physics.world import PhysicsWorld


def open_level(level: LevelDocument, store: ContentStore, room: Room) -> PhysicsWorld:
    spec = level_spec(level)
    reserve(spec, room)
    physics = PhysicsWorld(Stage(spec, seed=1, capacity=room.puppets), room, store)
    for each in level.objects:
        add_object(physics, each.name, store.get("object", each.kind), each.at, each.rotation, each.on)
    for puppet in level.puppets:
        add_puppet(physics, puppet)
    physics.crowd.events()  # drops the events for limbs that were lost before the save
    for link in level.links:
        start, end = (Attachment(physics.find(each.name, each.region), each.point) for each in (link.start, link.end))
        if start.body == end.body:
            raise ValueError(f"The level {level.name!r} has a {link.kind} with both ends on one thing.")
        physics.add_link(link.kind, start, end, link.length)
    return physics


def as_level(physics: PhysicsWorld, base: LevelDocument, name: str, camera: Camera | None) -> LevelDocument:
    """Returns `base` with the current objects, puppets and links. Links to what a level cannot name are left out."""
    objects = [each for each in physics.state.objects.values() if each.launcher is None or _is_linked(physics, each)]
    ends = ((link, _anchor(physics, link.start), _anchor(physics, link.end)) for link in physics.state.links.values())
    is_same = name == base.name
    return replace(
        base,
        name=name,
        description=base.description if is_same else f"Built in {base.name}.",
        hint=base.hint if is_same else "",
        camera=camera or base.camera,
        objects=tuple(_placed_object(physics, each) for each in objects),
        puppets=tuple(_placed_puppet(physics, each) for each in physics.crowd),
        links=tuple(Link(link.kind, start, end, link.length) for link, start, end in ends if start and end),
    )


def as_sort(character: lodur.Character, sort: PuppetDocument, name: str) -> tuple[SpeciesDocument, PuppetDocument]:
    words = f"Tuned from {sort.name}."
    species = SpeciesDocument.of(character.species.derive(name), words)
    traits = {trait: getattr(character, trait) for trait in ("resolve", "frozen", "tempo")}
    return species, replace(sort, name=name, description=words, species=name, **traits)


def _is_linked(physics: PhysicsWorld, obj: SandboxObject) -> bool:
    return any(physics.body(obj) in (link.start.body, link.end.body) for link in physics.state.links.values())


def _placed_object(physics: PhysicsWorld, obj: SandboxObject) -> PlacedObject:
    x, y, z, *rotation = physics.props.pose(obj.prop).round(5).tolist()
    on = obj.on if is_switched(obj.kind) else obj.fire > 0
    return PlacedObject(obj.name, obj.kind.name, (x, y, z), tuple(rotation), on)


def _placed_puppet(physics: PhysicsWorld, character: lodur.Character) -> PlacedPuppet:
    info = physics.info(character.name)
    # A lure's objective is not saved: the lure gives it again, and must be able to clear it.
    is_lured = any(
        each.lured.get(character.name, (0,))[0] == character.objective for each in physics.state.objects.values()
    )
    return PlacedPuppet(
        character.name,
        info.sort.name,
        ground_under(physics, character),
        posture="stand" if character.upright else "prone",
        pose=pose_of(physics, character),
        objective=None if is_lured else _objective(character),
        lost_limbs=character.lost_limbs,
        tourniquets=character.tourniquets,
        resolve=None if character.resolve == info.sort.resolve else character.resolve,
        parameters=differences(character.species, info.species),
    )


def _objective(character: lodur.Character) -> Objective | None:
    objective = character.objective
    if objective is None:
        return None
    fields = {name: value for name, value in vars(objective).items() if name in Objective.__struct_fields__}
    return Objective(objective_name(objective), pull=character.pull, **fields)


def _anchor(physics: PhysicsWorld, end: Attachment) -> Anchor | None:
    if obj := physics.object_at(end.body):
        return Anchor(end.point, obj.name)
    if found := physics.puppet_at(end.body):
        return Anchor(end.point, found[0].name, found[1])
    return None if end.body else Anchor(end.point)
