"""The player's editing tools. Each validates its input before it changes anything, and returns its undo label."""

from itertools import chain
from math import dist

import numpy as np

import lodur
from lodur.content.behaviours import Burns, Fits, Treats
from lodur.content.documents import PlacedPuppet
from lodur_harness.sandbox.objects import fire
from lodur_harness.sandbox.objects.contact import give_remedy
from lodur_harness.sandbox.objects.queries import is_wet
from lodur_harness.sandbox.physics.forces import clamp_length
from lodur_harness.sandbox.physics.holding import free_hand, give, held_objects
from lodur_harness.sandbox.physics.links import attachment_at, world_point
from lodur_harness.sandbox.physics.spawning import add_object, add_puppet, ground_under, is_switched, move_clear, turn
from lodur_harness.sandbox.physics.state import Attachment
from lodur_harness.sandbox.physics.world import LIMB_PREFIX, PhysicsWorld
from lodur_harness.server.protocol.tools import Fetch, Place, Spot

NAMES = ("Joe", "Ada", "Kit", "Max", "Ida", "Sam", "Eve", "Tom", "Una", "Leo", "Zoe", "Ned", "Mia", "Gus", "Fay", "Hal")
MAX_THROW_SPEED = 25.0
THROW_S = 0.08
MAX_ROPE_M = 100.0
SPOT_SLACK_M = 0.05


def attachment_of(physics: PhysicsWorld, spot: Spot) -> Attachment:
    """Returns the attachment for a clicked spot. The page draws slightly late, so the point is clamped to its body."""
    model = physics.model
    data = physics.data
    body = physics.find(spot.name, spot.region)
    point = np.array(spot.point)
    if obj := physics.object_at(body):
        tallest = max(dist(part.at, (0, 0, 0)) + max(part.size) for part in obj.kind.parts)
        point = data.xpos[body] + clamp_length(point - data.xpos[body], max(tallest, 2 * physics.radius(obj)))
    elif body and spot.name not in physics.movers:
        geom = model.body_geomadr[body]
        point = data.geom_xpos[geom] + clamp_length(
            point - data.geom_xpos[geom], model.geom_rbound[geom] + SPOT_SLACK_M
        )
    return attachment_at(data, body, point)


def place(physics: PhysicsWorld, command: Place) -> tuple[str, float]:
    """Places a puppet or an object. Returns its name, and how far it was moved to be clear of others."""
    if command.what == "puppet":
        name = command.name or next(
            each for each in chain(NAMES, [physics.fresh_name("Joe")]) if not physics.is_taken(each)
        )
        add_puppet(physics, PlacedPuppet(name, command.kind, command.at, command.facing, command.posture))
        body = physics.find(name, "pelvis")
    else:
        kind = physics.store.get("object", command.kind)
        name = command.name or physics.fresh_name(kind.name)
        found = (
            command.on
            and Fits() in kind.behaviours
            and physics.puppet_at(physics.find(command.on.name, command.on.region))
        )
        hand = found and free_hand(found[0], found[1].replace("forearm", "hand").replace("upper_arm", "hand"))
        obj = add_object(physics, name, kind, command.at, turn(command.facing))
        if found and hand:
            give(physics, found[0], hand, obj)
            return name, 0.0
        move_clear(physics, obj)
        body = physics.body(obj)
    return name, dist(physics.data.xpos[body, :2], command.at[:2])


def treat_directly(physics: PhysicsWorld, command: Place) -> str | None:
    """Gives a remedy to the puppet that it is placed on. Returns None for any other placing."""
    if command.what != "object" or command.on is None:
        return None
    kind = physics.store.get("object", command.kind)
    treats = next((each for each in kind.behaviours if isinstance(each, Treats)), None)
    found = treats and physics.puppet_at(physics.find(command.on.name, command.on.region))
    if not (treats and found):
        return None
    give_remedy(physics, treats, *found, np.array(command.on.point))
    return f"Use {kind.name} on {command.on.name}"


def fetch(physics: PhysicsWorld, command: Fetch) -> str:
    puppet, name = physics.crowd[command.who], command.name
    physics.find(name)
    if name in physics.crowd:
        puppet.want(lodur.Drag(name, to=ground_under(physics, puppet)), command.pull)
    elif name in physics.state.objects:
        puppet.want(lodur.Take(free_hand(puppet), physics.thing(physics.state.objects[name])), command.pull)
    else:
        raise ValueError("Only an object or a puppet can be fetched.")
    physics.state.finished.pop(puppet.name, None)
    return f"Send {puppet.name} for {name}"


def grab(physics: PhysicsWorld, tab: int, spot: Spot, is_firm: bool) -> str:
    end = _movable_attachment(physics, spot)
    physics.mouse_joints.grab(tab, end, is_firm)
    if obj := physics.object_at(end.body):  # a lift starts afresh from wherever it is put down
        obj.track = None
        obj.trip = 0.0
    return f"Drag {spot.name}"


def release(physics: PhysicsWorld, tab: int, velocity: tuple[float, float, float] | None) -> None:
    joint = physics.mouse_joints.by_tab.get(tab)
    model = physics.model
    physics.mouse_joints.release(tab)
    if joint and velocity:
        bodies = np.flatnonzero(model.body_rootid == model.body_rootid[joint.end.body])
        masses = model.body_mass[bodies]
        change = (
            clamp_length(np.array(velocity), MAX_THROW_SPEED) - masses @ physics.data.cvel[bodies, 3:] / masses.sum()
        )
        for body, mass in zip(bodies.tolist(), masses, strict=True):
            physics.push(body, change * mass, seconds=THROW_S)


def pin(physics: PhysicsWorld, spot: Spot) -> str:
    end = _movable_attachment(physics, spot)
    physics.add_link("pin", end, attachment_at(physics.data, 0, world_point(physics.data, end)), 0.0)
    return f"Pin {spot.name}"


def rope(physics: PhysicsWorld, start: Spot, end: Spot) -> str:
    ends = attachment_of(physics, start), attachment_of(physics, end)
    if ends[0].body == ends[1].body or all(physics.model.body_treeid[each.body] < 0 for each in ends):
        raise ValueError("A rope needs two different things, and one of them must be able to move.")
    length = dist(*(world_point(physics.data, each) for each in ends))
    if length > MAX_ROPE_M:
        raise ValueError(f"A rope can be at most {MAX_ROPE_M:g} m long, not {length:.0f} m.")
    physics.add_link("rope", *ends, length)
    return f"Rope {start.name or end.name}"


def delete(physics: PhysicsWorld, name: str) -> str:
    if name in physics.state.links:
        physics.remove_link(name)
    elif name in physics.state.objects:
        physics.remove_object(physics.state.objects[name])
    elif name in physics.crowd:
        physics.remove_puppet(physics.crowd[name])
    elif name in physics.movers:
        raise ValueError(f"{name} is a part of the level, and cannot be deleted.")
    else:
        physics.find(name)
        physics.remove_loose_limb(name)
        return f"Delete the {LIMB_PREFIX.strip()}"
    return f"Delete {name}"


def use(physics: PhysicsWorld, name: str) -> str:
    physics.find(name)
    obj = physics.state.objects.get(name)
    if name in physics.crowd:  # what it holds is small, and hard to click
        obj = next(iter(held_objects(physics, physics.crowd[name]).values()), None)
    if obj is None or not (is_switched(obj.kind) or obj.does(Burns)):
        raise ValueError(f"{name} has nothing to switch on or light.")
    if is_switched(obj.kind):
        obj.on = not obj.on
        physics.sleep.wake(physics.body(obj))
    elif obj.fire:
        obj.fire = 0.0
    elif is_wet(physics, obj):
        raise ValueError(f"{name} is too wet to light.")
    else:
        fire.ignite(physics, obj)
    return f"Use {obj.name}"


def _movable_attachment(physics: PhysicsWorld, spot: Spot) -> Attachment:
    end = attachment_of(physics, spot)
    if physics.model.body_treeid[end.body] < 0:
        raise ValueError("That is a fixed part of the level.")
    return end
