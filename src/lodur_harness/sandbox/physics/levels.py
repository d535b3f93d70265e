"""From a level to an arena, and back."""

from msgspec.structs import replace

import lodur
from lodur.content import ContentStore, LevelDocument, PuppetDocument, SpeciesDocument
from lodur.content.documents import Anchor, Camera, Link, Objective, PlacedObject, PlacedPuppet, differences
from lodur.mujoco import Stage
from lodur_harness.sandbox.physics.model import Room, level_spec, reserve
from lodur_harness.sandbox.physics.spawning import add_puppet, add_thing, ground_under, is_switched, pose_of
from lodur_harness.sandbox.physics.state import End, Thing
from lodur_harness.sandbox.physics.world import Arena


def open_level(level: LevelDocument, store: ContentStore, room: Room) -> Arena:
    spec = level_spec(level)
    reserve(spec, room)
    arena = Arena(Stage(spec, seed=1, capacity=room.puppets), room, store)
    for each in level.objects:
        add_thing(arena, each.name, store.get("object", each.kind), each.at, each.rotation, each.on)
    for puppet in level.puppets:
        add_puppet(arena, puppet)
    arena.crowd.events()  # limbs that were lost before the save are no news
    for link in level.links:
        start, end = (End(arena.find(each.name, each.region), each.point) for each in (link.start, link.end))
        if start.body == end.body:
            raise ValueError(f"The level {level.name!r} has a {link.kind} with both ends on one thing.")
        arena.tie(link.kind, start, end, link.length)
    return arena


def as_level(arena: Arena, base: LevelDocument, name: str, camera: Camera | None) -> LevelDocument:
    """The scenery of `base`, with all that now stands in it. Links to what a level cannot name are left out."""
    things = [each for each in arena.state.things.values() if each.launcher is None or _is_tied(arena, each)]
    ends = ((tie, _anchor(arena, tie.start), _anchor(arena, tie.end)) for tie in arena.state.ties.values())
    is_same = name == base.name
    return replace(
        base,
        name=name,
        description=base.description if is_same else f"Built in {base.name}.",
        hint=base.hint if is_same else "",
        camera=camera or base.camera,
        objects=tuple(_placed_object(arena, each) for each in things),
        puppets=tuple(_placed_puppet(arena, each) for each in arena.crowd),
        links=tuple(Link(tie.kind, start, end, tie.length) for tie, start, end in ends if start and end),
    )


def as_sort(who: lodur.Character, sort: PuppetDocument, name: str) -> tuple[SpeciesDocument, PuppetDocument]:
    words = f"Tuned from {sort.name}."
    species = SpeciesDocument.of(who.species.derive(name), words)
    traits = {trait: getattr(who, trait) for trait in ("resolve", "frozen", "tempo")}
    return species, replace(sort, name=name, description=words, species=name, **traits)


def _is_tied(arena: Arena, thing: Thing) -> bool:
    return any(arena.body(thing) in (tie.start.body, tie.end.body) for tie in arena.state.ties.values())


def _placed_object(arena: Arena, thing: Thing) -> PlacedObject:
    x, y, z, *rotation = arena.props.pose(thing.prop).round(5).tolist()
    on = thing.on if is_switched(thing.kind) else thing.fire > 0
    return PlacedObject(thing.name, thing.kind.name, (x, y, z), tuple(rotation), on)


def _placed_puppet(arena: Arena, who: lodur.Character) -> PlacedPuppet:
    role = arena.role(who.name)
    # An object that lures it will do so again, and must be able to call it off.
    is_lured = any(each.lured.get(who.name, (0,))[0] == who.objective for each in arena.state.things.values())
    return PlacedPuppet(
        who.name,
        role.sort.name,
        ground_under(arena, who),
        posture="stand" if who.upright else "prone",
        pose=pose_of(arena, who),
        objective=None if is_lured else _objective(who),
        lost_limbs=who.lost_limbs,
        tourniquets=who.tourniquets,
        resolve=None if who.resolve == role.sort.resolve else who.resolve,
        parameters=differences(who.species, role.species),
    )


def _objective(who: lodur.Character) -> Objective | None:
    match who.objective:
        case lodur.GoTo(point):
            return Objective("go_to", point, pull=who.pull)
        case lodur.Reach(region, point):
            return Objective("reach", point, region, who.pull)
        case lodur.Hold(region):
            return Objective("hold", region=region, pull=who.pull)
    return None


def _anchor(arena: Arena, end: End) -> Anchor | None:
    if thing := arena.thing_at(end.body):
        return Anchor(end.point, thing.name)
    if found := arena.puppet_at(end.body):
        return Anchor(end.point, found[0].name, found[1])
    return None if end.body else Anchor(end.point)
