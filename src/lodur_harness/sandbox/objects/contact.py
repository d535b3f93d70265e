"""Objects that act by contact: blades, shock pads, remedies and things that burst."""

from typing import NamedTuple

import numpy as np

import lodur
from lodur.content.behaviours import Cuts, Douses, Shocks, Treats
from lodur_harness.inspector.commands import limb_of, treat
from lodur_harness.sandbox.objects import blast, water
from lodur_harness.sandbox.objects.queries import is_due, is_there, is_wet, puppets_near, ropes_near
from lodur_harness.sandbox.physics.forces import point_velocity
from lodur_harness.sandbox.physics.state import Floats, Thing, vector
from lodur_harness.sandbox.physics.world import Arena

CUTS_FROM = 0.7  # m/s
CUT_EVERY_S = 0.3
BURSTS_FROM = 3.0  # m/s
SHOCK_S = 0.3
WET_SHOCK_M = 3.0


class Touch(NamedTuple):
    is_active: bool  # the part of the object that touches
    body: int  # that it touches
    point: Floats


def act(arena: Arena, cvel_before: Floats) -> None:
    things = [each for each in arena.state.things.values() if _needs_contacts(each)]
    if not things:
        return
    bodies = arena.model.geom_bodyid[arena.data.contact.geom]
    in_contact = set(bodies.ravel().tolist())
    for thing in things:
        touches = _touches(arena, thing, bodies) if arena.body(thing) in in_contact else []
        if (cuts := thing.does(Cuts)) and is_there(arena, thing):
            _cut(arena, thing, cuts, touches, cvel_before)
        if (shocks := thing.does(Shocks)) and thing.on and is_there(arena, thing):
            _shock(arena, thing, shocks, touches)
        if (treats := thing.does(Treats)) and is_there(arena, thing):
            _treat(arena, thing, treats, touches)
        is_struck = (_speed(arena, thing, each, cvel_before) > BURSTS_FROM for each in touches)
        if thing.does(Douses) and is_there(arena, thing) and any(is_struck):
            water.burst(arena, thing)


def _needs_contacts(thing: Thing) -> bool:
    return any(isinstance(each, Cuts | Shocks | Treats | Douses) for each in thing.kind.behaviours)


def _touches(arena: Arena, thing: Thing, bodies: np.ndarray) -> list[Touch]:
    contacts, active = arena.data.contact, arena.props.active_geoms(thing.prop)
    return [
        Touch(contacts.geom[row, side] in active, int(bodies[row, 1 - side]), contacts.pos[row].copy())
        for row, side in np.argwhere(bodies == arena.body(thing)).tolist()
    ]


def _speed(arena: Arena, thing: Thing, touch: Touch, cvel: Floats) -> float:
    own, other = (
        point_velocity(arena.model, arena.data, cvel, body, touch.point) for body in (arena.body(thing), touch.body)
    )
    return float(np.linalg.norm(own - other))


def _cut(arena: Arena, blade: Thing, cuts: Cuts, touches: list[Touch], cvel: Floats) -> None:
    if arena.state.ties and np.linalg.norm(arena.props.velocity(blade.prop)[:3]) > CUTS_FROM:
        for rope in ropes_near(arena, arena.centre(blade), 0.6 * arena.radius(blade)):
            tie = arena.state.ties[rope]
            if arena.body(blade) not in (tie.start.body, tie.end.body):
                arena.untie(rope)
                arena.note(rope, "cut", "is cut")
    for touch in touches:
        if touch.body == 0 or not touch.is_active or (speed := _speed(arena, blade, touch, cvel)) < CUTS_FROM:
            continue
        if (other := arena.thing_at(touch.body)) is not None:
            water.burst(arena, other)
        elif (found := arena.puppet_at(touch.body)) and is_due(arena, blade, Cuts, CUT_EVERY_S):
            puppet, region = found
            depth = cuts.severity * min(speed / max(cuts.sever_speed, CUTS_FROM), 1.0)
            if speed >= cuts.sever_speed and (limb := limb_of(region)):
                puppet.sever(limb, source=blade.name)
            else:
                puppet.cut(
                    region, depth, direction=vector(touch.point - arena.data.xipos[touch.body]), source=blade.name
                )
            arena.show("blood", touch.point, 0.1 + 0.3 * depth)


def _shock(arena: Arena, pad: Thing, shocks: Shocks, touches: list[Touch]) -> None:
    if arena.time < pad.due.get(Shocks, 0.0):
        return
    live = [each for each in touches if each.is_active and each.body]
    victims = {found: each.point for each in live if (found := arena.puppet_at(each.body))}
    if is_wet(arena, pad):
        for puppet in puppets_near(arena, arena.centre(pad), WET_SHOCK_M):
            if arena.state.wet_until.get(puppet.name, -1.0) > arena.time:
                regions = arena.regions(puppet)
                lowest = min(regions, key=lambda region: arena.data.xipos[regions[region], 2])
                victims[puppet, lowest] = arena.data.xipos[regions[lowest]]
    for (puppet, region), point in victims.items():
        jolt = lodur.Named(
            "electric_shock", region=region, intensity=shocks.intensity, direction=(0, 0, -1), source=pad.name
        )
        puppet.feel(jolt, SHOCK_S)
        arena.show("spark", point, 0.4)
    if victims:
        pad.due[Shocks] = arena.time + shocks.every_s
    for touch in live:
        if other := arena.thing_at(touch.body):
            blast.set_off(arena, other)


def _treat(arena: Arena, remedy: Thing, treats: Treats, touches: list[Touch]) -> None:
    for touch in touches:
        if found := arena.puppet_at(touch.body):
            puppet, region = found
            try:
                words = treat(puppet, treats.treatment, treats.amount, region, must_help=True)
            except ValueError:
                continue  # it stays, for someone whom it can help
            arena.show("treat", touch.point, 0.3)
            arena.note(puppet.name, treats.treatment, words)
            arena.remove_thing(remedy)
            return
