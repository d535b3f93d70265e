"""Objects that act at a distance while they are on: launchers, loudspeakers and lures."""

from math import dist
from random import Random

import numpy as np

import lodur
from lodur.content.behaviours import Launches, Lures, Sounds
from lodur_harness.sandbox.objects.queries import doing, is_due, puppets_near, sound
from lodur_harness.sandbox.physics.links import world_point
from lodur_harness.sandbox.physics.props import pattern_of
from lodur_harness.sandbox.physics.spawning import add_thing
from lodur_harness.sandbox.physics.state import End, Thing, vector
from lodur_harness.sandbox.physics.world import Arena

WARM_UP_S = 0.8
MOVED_M = 0.25  # a lure that has moved this far is somewhere new
TRIES_AGAIN_S = 12.0  # after a hand has been snatched back


def act(arena: Arena) -> None:
    for thing, launches in doing(arena, Launches):
        if thing.on and is_due(arena, thing, Launches, launches.every_s, WARM_UP_S):
            _launch(arena, thing, launches)
    for thing, sounds in doing(arena, Sounds):
        if thing.on and is_due(arena, thing, Sounds, sounds.every_s, WARM_UP_S):
            arena.show("sound", arena.centre(thing), sounds.reach)
            sound(arena, sounds.stimulus, arena.centre(thing), sounds.reach, thing.name)
    for thing, lures in doing(arena, Lures):
        if thing.on:
            _lure(arena, thing, lures)
        else:
            arena.call_off(thing)


def _launch(arena: Arena, launcher: Thing, launches: Launches) -> None:
    try:
        kind = arena.store.get("object", launches.kind)
        centre = pattern_of(kind).centre
    except ValueError:
        launcher.on = False
        arena.note(launcher.name, "jammed", f"stops: it has no usable {launches.kind!r} to throw")
        return
    own = [each for each in arena.state.things.values() if each.launcher == launcher.name]
    if own and (len(own) >= launches.most or None not in arena.props.worn):
        arena.remove_thing(own[0])
    if None not in arena.props.worn:
        return

    body, chance = arena.body(launcher), Random(f"{launcher.name} {arena.time:.2f}")
    axes = arena.data.xmat[body].reshape(3, 3)
    aim = axes @ launches.direction
    aim = aim / (np.linalg.norm(aim) + 1e-9) + [chance.uniform(-1, 1) * launches.scatter for _ in range(3)]
    muzzle = world_point(arena.data, End(body, launches.muzzle))
    at = vector(muzzle - axes @ centre)
    shot = add_thing(arena, arena.fresh_name(kind.name), kind, at, tuple(arena.data.xquat[body]), on=True)
    shot.launcher = launcher.name
    arena.props.velocity(shot.prop)[:3] = aim * launches.speed
    arena.show("launch", muzzle, 0.3, aim)


def _lure(arena: Arena, lure: Thing, lures: Lures) -> None:
    at = world_point(arena.data, End(arena.body(lure), lures.point))
    point = vector(at)
    objective = lodur.GoTo(point) if lures.objective == "go_to" else lodur.Reach("hand_r", point)
    in_reach = puppets_near(arena, at, lures.reach)
    tempted = [each for each in in_reach if not lures.only_bleeding or each.bleeding > 0]
    for puppet in arena.crowd:
        given, seen_at = lure.lured.get(puppet.name, (None, -np.inf))
        is_new = given is None or dist(given.point, point) > MOVED_M
        if given is not None and puppet.objective == given:
            lure.lured[puppet.name] = given, arena.time
            if is_new or (lures.objective == "reach" and puppet not in in_reach):
                puppet.want(None)
                del lure.lured[puppet.name]
        is_rested = lures.objective == "reach" and arena.time > seen_at + TRIES_AGAIN_S
        if puppet.objective is None and (is_new or is_rested) and puppet in tempted:
            puppet.want(objective, lures.pull)
            lure.lured[puppet.name] = objective, arena.time
