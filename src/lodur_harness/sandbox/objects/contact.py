"""Objects that act by contact: blades, shock pads, remedies and things that burst."""

from typing import NamedTuple

import numpy as np

import lodur
from lodur.content.behaviours import Cuts, Douses, Shocks, Treats
from lodur_harness.inspector.commands import limb_of, treat
from lodur_harness.sandbox.objects import blast, water
from lodur_harness.sandbox.objects.queries import exists, is_due, is_wet, puppets_near, ropes_near
from lodur_harness.sandbox.physics.forces import point_velocity
from lodur_harness.sandbox.physics.state import Floats, SandboxObject, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld

CUTS_FROM = 0.7  # m/s
CUT_EVERY_S = 0.3
BURSTS_FROM = 3.0  # m/s
SHOCK_S = 0.3
WET_SHOCK_M = 3.0


class Contact(NamedTuple):
    is_active: bool  # whether the object's touching part is an active one
    body: int  # the other body
    point: Floats


def act(physics: PhysicsWorld, cvel_before: Floats) -> None:
    objects = [each for each in physics.state.objects.values() if _needs_contacts(each)]
    if not objects:
        return
    bodies = physics.model.geom_bodyid[physics.data.contact.geom]
    in_contact = set(bodies.ravel().tolist())
    for obj in objects:
        object_contacts = _contacts_of(physics, obj, bodies) if physics.body(obj) in in_contact else []
        if (cuts := obj.does(Cuts)) and exists(physics, obj):
            _cut(physics, obj, cuts, object_contacts, cvel_before)
        if (shocks := obj.does(Shocks)) and obj.on and exists(physics, obj):
            _shock(physics, obj, shocks, object_contacts)
        if (treats := obj.does(Treats)) and exists(physics, obj):
            _treat(physics, obj, treats, object_contacts)
        is_struck = (_speed(physics, obj, each, cvel_before) > BURSTS_FROM for each in object_contacts)
        if obj.does(Douses) and exists(physics, obj) and any(is_struck):
            water.burst(physics, obj)


def _needs_contacts(obj: SandboxObject) -> bool:
    return any(isinstance(each, Cuts | Shocks | Treats | Douses) for each in obj.kind.behaviours)


def _contacts_of(physics: PhysicsWorld, obj: SandboxObject, bodies: np.ndarray) -> list[Contact]:
    contacts = physics.data.contact
    active = physics.props.active_geoms(obj.prop)
    return [
        Contact(contacts.geom[row, side] in active, int(bodies[row, 1 - side]), contacts.pos[row].copy())
        for row, side in np.argwhere(bodies == physics.body(obj)).tolist()
    ]


def _speed(physics: PhysicsWorld, obj: SandboxObject, contact: Contact, cvel: Floats) -> float:
    own, other = (
        point_velocity(physics.model, physics.data, cvel, body, contact.point)
        for body in (physics.body(obj), contact.body)
    )
    return float(np.linalg.norm(own - other))


def _cut(physics: PhysicsWorld, blade: SandboxObject, cuts: Cuts, object_contacts: list[Contact], cvel: Floats) -> None:
    if physics.state.links and np.linalg.norm(physics.props.velocity(blade.prop)[:3]) > CUTS_FROM:
        for rope in ropes_near(physics, physics.centre(blade), 0.6 * physics.radius(blade)):
            link = physics.state.links[rope]
            if physics.body(blade) not in (link.start.body, link.end.body):
                physics.remove_link(rope)
                physics.log(rope, "cut", "is cut")
    for contact in object_contacts:
        if contact.body == 0 or not contact.is_active or (speed := _speed(physics, blade, contact, cvel)) < CUTS_FROM:
            continue
        if (other := physics.object_at(contact.body)) is not None:
            water.burst(physics, other)
        elif (found := physics.puppet_at(contact.body)) and is_due(physics, blade, Cuts, CUT_EVERY_S):
            puppet, region = found
            depth = cuts.severity * min(speed / max(cuts.sever_speed, CUTS_FROM), 1.0)
            if speed >= cuts.sever_speed and (limb := limb_of(region)):
                puppet.sever(limb, source=blade.name)
            else:
                puppet.cut(
                    region, depth, direction=vector(contact.point - physics.data.xipos[contact.body]), source=blade.name
                )
            physics.add_effect("blood", contact.point, 0.1 + 0.3 * depth)


def _shock(physics: PhysicsWorld, pad: SandboxObject, shocks: Shocks, object_contacts: list[Contact]) -> None:
    if physics.time < pad.due.get(Shocks, 0.0):
        return
    live = [each for each in object_contacts if each.is_active and each.body]
    victims = {found: each.point for each in live if (found := physics.puppet_at(each.body))}
    if is_wet(physics, pad):
        for puppet in puppets_near(physics, physics.centre(pad), WET_SHOCK_M):
            if physics.state.wet_until.get(puppet.name, -1.0) > physics.time:
                regions = physics.regions(puppet)
                lowest = min(regions, key=lambda region: physics.data.xipos[regions[region], 2])
                victims[puppet, lowest] = physics.data.xipos[regions[lowest]]
    for (puppet, region), point in victims.items():
        jolt = lodur.Named(
            "electric_shock", region=region, intensity=shocks.intensity, direction=(0, 0, -1), source=pad.name
        )
        puppet.feel(jolt, SHOCK_S)
        physics.add_effect("spark", point, 0.4)
    if victims:
        pad.due[Shocks] = physics.time + shocks.every_s
    for contact in live:
        if other := physics.object_at(contact.body):
            blast.set_off(physics, other)


def _treat(physics: PhysicsWorld, remedy: SandboxObject, treats: Treats, object_contacts: list[Contact]) -> None:
    for contact in object_contacts:
        if found := physics.puppet_at(contact.body):
            try:
                give_remedy(physics, treats, *found, contact.point)
            except ValueError:
                continue  # the remedy stays, for a puppet that it can help
            physics.remove_object(remedy)
            return


def give_remedy(physics: PhysicsWorld, treats: Treats, puppet: lodur.Character, region: str, point: Floats) -> None:
    """Raises `ValueError` if the remedy cannot help this puppet."""
    words = treat(puppet, treats.treatment, treats.amount, region, must_help=True)
    physics.add_effect("treat", point, 0.3)
    physics.log(puppet.name, treats.treatment, words)
