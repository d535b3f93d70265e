"""Objects that act at a distance while they are on: launchers, loudspeakers and lures."""

from math import dist
from random import Random

import numpy as np

import lodur
from lodur.content.behaviours import Launches, Lures, Sounds
from lodur_harness.sandbox.objects.queries import is_due, objects_with, puppets_near, sound
from lodur_harness.sandbox.physics.links import world_point
from lodur_harness.sandbox.physics.props import template_of
from lodur_harness.sandbox.physics.spawning import add_object
from lodur_harness.sandbox.physics.state import Attachment, SandboxObject, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld

WARM_UP_S = 0.8
MOVED_M = 0.25  # a lure that moves this far gives a new objective
TRIES_AGAIN_S = 12.0  # a puppet that has snatched its hand back is lured again after this


def act(physics: PhysicsWorld) -> None:
    for obj, launches in objects_with(physics, Launches):
        if obj.on and is_due(physics, obj, Launches, launches.every_s, WARM_UP_S):
            _launch(physics, obj, launches)
    for obj, sounds in objects_with(physics, Sounds):
        if obj.on and is_due(physics, obj, Sounds, sounds.every_s, WARM_UP_S):
            physics.add_effect("sound", physics.centre(obj), sounds.reach)
            sound(physics, sounds.stimulus, physics.centre(obj), sounds.reach, obj.name)
    for obj, lures in objects_with(physics, Lures):
        if obj.on:
            _lure(physics, obj, lures)
        else:
            physics.clear_lure(obj)


def _launch(physics: PhysicsWorld, launcher: SandboxObject, launches: Launches) -> None:
    try:
        kind = physics.store.get("object", launches.kind)
        centre = template_of(kind).centre
    except ValueError:
        launcher.on = False
        physics.log(launcher.name, "jammed", f"stops: it has no usable {launches.kind!r} to throw")
        return
    own = [each for each in physics.state.objects.values() if each.launcher == launcher.name]
    if own and (len(own) >= launches.most or None not in physics.props.bound_kinds):
        physics.remove_object(own[0])
    if None not in physics.props.bound_kinds:
        return

    body = physics.body(launcher)
    rng = Random(f"{launcher.name} {physics.time:.2f}")
    axes = physics.data.xmat[body].reshape(3, 3)
    aim = axes @ launches.direction
    aim = aim / (np.linalg.norm(aim) + 1e-9) + [rng.uniform(-1, 1) * launches.scatter for _ in range(3)]
    muzzle = world_point(physics.data, Attachment(body, launches.muzzle))
    at = vector(muzzle - axes @ centre)
    shot = add_object(physics, physics.fresh_name(kind.name), kind, at, tuple(physics.data.xquat[body]), on=True)
    shot.launcher = launcher.name
    physics.props.velocity(shot.prop)[:3] = aim * launches.speed
    physics.add_effect("launch", muzzle, 0.3, aim)


def _lure(physics: PhysicsWorld, lure: SandboxObject, lures: Lures) -> None:
    at = world_point(physics.data, Attachment(physics.body(lure), lures.point))
    point = vector(at)
    objective = lodur.GoTo(point) if lures.objective == "go_to" else lodur.Reach("hand_r", point)
    in_reach = puppets_near(physics, at, lures.reach)
    tempted = [each for each in in_reach if not lures.only_bleeding or each.bleeding > 0]
    for puppet in physics.crowd:
        given, seen_at = lure.lured.get(puppet.name, (None, -np.inf))
        is_new = given is None or dist(given.point, point) > MOVED_M
        if given is not None and puppet.objective == given:
            lure.lured[puppet.name] = given, physics.time
            if is_new or (lures.objective == "reach" and puppet not in in_reach):
                puppet.want(None)
                del lure.lured[puppet.name]
        is_rested = lures.objective == "reach" and physics.time > seen_at + TRIES_AGAIN_S
        is_free = puppet.objective in (None, physics.state.finished.get(puppet.name))
        if is_free and (is_new or is_rested) and puppet in tempted:
            puppet.want(objective, lures.pull)
            lure.lured[puppet.name] = objective, physics.time
