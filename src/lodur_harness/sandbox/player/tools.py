"""The player's tools. Each checks what it is given before it changes anything, and says what it did."""

from itertools import chain
from math import dist

import numpy as np

from lodur.content.behaviours import Burns
from lodur.content.documents import PlacedPuppet
from lodur_harness.sandbox.objects import fire
from lodur_harness.sandbox.objects.queries import is_wet
from lodur_harness.sandbox.physics.forces import at_most
from lodur_harness.sandbox.physics.links import end_at, world_point
from lodur_harness.sandbox.physics.spawning import add_puppet, add_thing, is_switched, move_clear, turn
from lodur_harness.sandbox.physics.state import End
from lodur_harness.sandbox.physics.world import LIMB_PREFIX, Arena
from lodur_harness.server.protocol.tools import Place, Spot

NAMES = ("Joe", "Ada", "Kit", "Max", "Ida", "Sam", "Eve", "Tom", "Una", "Leo", "Zoe", "Ned", "Mia", "Gus", "Fay", "Hal")
FASTEST_THROW = 25.0
THROW_S = 0.08
LONGEST_ROPE_M = 100.0
SPOT_SLACK_M = 0.05


def end_of(arena: Arena, spot: Spot) -> End:
    """The page draws a moment behind, so a point that has slipped off its body is brought back to it."""
    model, data, body = arena.model, arena.data, arena.find(spot.name, spot.region)
    point = np.array(spot.point)
    if thing := arena.thing_at(body):
        tallest = max(dist(part.at, (0, 0, 0)) + max(part.size) for part in thing.kind.parts)
        point = data.xpos[body] + at_most(point - data.xpos[body], max(tallest, 2 * arena.radius(thing)))
    elif body and spot.name not in arena.movers:
        geom = model.body_geomadr[body]
        point = data.geom_xpos[geom] + at_most(point - data.geom_xpos[geom], model.geom_rbound[geom] + SPOT_SLACK_M)
    return end_at(data, body, point)


def place(arena: Arena, command: Place) -> tuple[str, float]:
    """Returns its name, and how far aside it had to be moved."""
    if command.what == "puppet":
        name = command.name or next(
            each for each in chain(NAMES, [arena.fresh_name("Joe")]) if not arena.is_taken(each)
        )
        add_puppet(arena, PlacedPuppet(name, command.kind, command.at, command.facing, command.posture))
        body = arena.find(name, "pelvis")
    else:
        kind = arena.store.get("object", command.kind)
        name = command.name or arena.fresh_name(kind.name)
        thing = add_thing(arena, name, kind, command.at, turn(command.facing))
        move_clear(arena, thing)
        body = arena.body(thing)
    return name, dist(arena.data.xpos[body, :2], command.at[:2])


def grab(arena: Arena, tab: int, spot: Spot) -> str:
    arena.hands.grab(tab, _movable_end(arena, spot))
    return f"Drag {spot.name}"


def release(arena: Arena, tab: int, velocity: tuple[float, float, float] | None) -> None:
    grip, model = arena.hands.grips.get(tab), arena.model
    arena.hands.release(tab)
    if grip and velocity:
        bodies = np.flatnonzero(model.body_rootid == model.body_rootid[grip.end.body])
        masses = model.body_mass[bodies]
        change = at_most(np.array(velocity), FASTEST_THROW) - masses @ arena.data.cvel[bodies, 3:] / masses.sum()
        for body, mass in zip(bodies.tolist(), masses, strict=True):
            arena.push(body, change * mass, seconds=THROW_S)


def pin(arena: Arena, spot: Spot) -> str:
    end = _movable_end(arena, spot)
    arena.tie("pin", end, end_at(arena.data, 0, world_point(arena.data, end)), 0.0)
    return f"Pin {spot.name}"


def rope(arena: Arena, start: Spot, end: Spot) -> str:
    ends = end_of(arena, start), end_of(arena, end)
    if ends[0].body == ends[1].body or all(arena.model.body_treeid[each.body] < 0 for each in ends):
        raise ValueError("A rope needs two different things, and one of them must be able to move.")
    length = dist(*(world_point(arena.data, each) for each in ends))
    if length > LONGEST_ROPE_M:
        raise ValueError(f"A rope can be at most {LONGEST_ROPE_M:g} m long, not {length:.0f} m.")
    arena.tie("rope", *ends, length)
    return f"Rope {start.name or end.name}"


def delete(arena: Arena, name: str) -> str:
    if name in arena.state.ties:
        arena.untie(name)
    elif name in arena.state.things:
        arena.remove_thing(arena.state.things[name])
    elif name in arena.crowd:
        arena.remove_puppet(arena.crowd[name])
    elif name in arena.movers:
        raise ValueError(f"{name} is a part of the level, and cannot be deleted.")
    else:
        arena.find(name)
        arena.clear_loose_limbs()
        return f"Delete the {LIMB_PREFIX.strip()}s"
    return f"Delete {name}"


def use(arena: Arena, name: str) -> str:
    arena.find(name)
    thing = arena.state.things.get(name)
    if thing is None or not (is_switched(thing.kind) or thing.does(Burns)):
        raise ValueError(f"{name} has nothing to switch on or light.")
    if is_switched(thing.kind):
        thing.on = not thing.on
        arena.sleep.wake(arena.body(thing))
    elif thing.fire:
        thing.fire = 0.0
    elif is_wet(arena, thing):
        raise ValueError(f"{name} is too wet to light.")
    else:
        fire.ignite(arena, thing)
    return f"Use {name}"


def _movable_end(arena: Arena, spot: Spot) -> End:
    end = end_of(arena, spot)
    if arena.model.body_treeid[end.body] < 0:
        raise ValueError("That is a fixed part of the level.")
    return end
