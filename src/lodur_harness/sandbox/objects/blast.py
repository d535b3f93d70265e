"""Fuses and explosions."""

import mujoco
import numpy as np

import lodur
from lodur.content.behaviours import Explodes
from lodur_harness.inspector.commands import limb_of
from lodur_harness.sandbox.objects import fire, water
from lodur_harness.sandbox.objects.queries import doing, puppets_near, sound, things_near
from lodur_harness.sandbox.physics.state import Floats, Thing, vector
from lodur_harness.sandbox.physics.world import Arena

CHAIN_S = 0.15  # so that a chain of blasts can be seen as one after another
PUPPET_M2_PER_KG = 0.0095  # the side that a body shows to a blast
FASTEST = 14.0  # m/s that a blast adds
LIFT = 0.5  # the ground throws part of a blast upward
THROW_S = 0.05
HEARD_REACHES = 6.0
# In N s on each square metre, where the blast arrives
LIGHTS_FROM, WOUNDS_FROM, SEVERS_FROM = 250.0, 330.0, 560.0
FLASH_CELSIUS, FLASH_S = 400.0, 0.1


def act(arena: Arena) -> None:
    for thing, explodes in doing(arena, Explodes):
        if not thing.on:
            thing.due.pop(Explodes, None)
        elif Explodes not in thing.due:
            thing.due[Explodes] = arena.time + explodes.fuse_s
            arena.note(thing.name, "fuse", "starts to fizz")
        elif arena.time >= thing.due[Explodes] - 1e-9:
            _explode(arena, thing, explodes)


def set_off(arena: Arena, thing: Thing) -> None:
    """If it is the sort of thing that explodes. Being wet does not stop this."""
    if thing.does(Explodes):
        thing.on = True
        thing.due[Explodes] = min(thing.due.get(Explodes, np.inf), arena.time + CHAIN_S)


def _explode(arena: Arena, bomb: Thing, explodes: Explodes) -> None:
    centre = arena.centre(bomb)
    arena.remove_thing(bomb)
    arena.show("blast", centre, explodes.reach)
    arena.note(bomb.name, "exploded", "explodes")
    sound(arena, "explosion", centre, HEARD_REACHES * explodes.reach, bomb.name)

    model = arena.model
    for puppet in puppets_near(arena, centre, explodes.reach):
        regions = arena.regions(puppet)
        felt = {each: _throw(arena, body, centre, explodes) for each, body in regions.items()}
        _wound(arena, puppet, felt, centre, bomb.name)
    for body in [*arena.movers.values(), *(body for limb in arena.loose_limbs().values() for body in limb.values())]:
        _throw(arena, body, centre, explodes)
    for thing in things_near(arena, centre, explodes.reach):
        body, (x, y, z) = arena.body(thing), arena.props.pattern(thing.prop).half
        side_m2 = 4 * (x * y + y * z + z * x) / 3
        strength = _throw(arena, body, centre, explodes, side_m2 / model.body_mass[body])
        if strength > LIGHTS_FROM:
            fire.ignite(arena, thing)
            set_off(arena, thing)
            water.burst(arena, thing)


def _throw(arena: Arena, body: int, centre: Floats, explodes: Explodes, m2_per_kg: float = PUPPET_M2_PER_KG) -> float:
    """Returns the strength of the blast there."""
    offset = arena.data.xipos[body] - centre
    distance = float(np.linalg.norm(offset)) + 1e-9
    if distance >= explodes.reach or _is_sheltered(arena, centre, offset):
        return 0.0
    strength = explodes.impulse * (1 - distance / explodes.reach)
    direction = offset / distance + (0, 0, LIFT)
    speed = min(strength * m2_per_kg, FASTEST)
    impulse = direction / np.linalg.norm(direction) * speed * arena.model.body_mass[body]
    # It strikes a little below the middle, so things tumble.
    arena.push(body, impulse, arena.data.xipos[body] - (0, 0, 0.01), THROW_S)
    return strength


def _is_sheltered(arena: Arena, centre: Floats, offset: Floats) -> bool:
    """Whether the first thing in the way is fixed scenery."""
    geom = np.zeros(1, np.int32)
    share = mujoco.mj_ray(
        arena.model, arena.data, centre, offset, np.array([1, 1, 1, 0, 0, 0], np.uint8), True, -1, geom
    )
    return bool(0 <= share < 1 and arena.model.body_weldid[arena.model.geom_bodyid[geom[0]]] == 0)


def _wound(arena: Arena, puppet: lodur.Character, felt: dict[str, float], centre: Floats, source: str) -> None:
    worst = sorted(felt, key=felt.__getitem__, reverse=True)
    for region in worst[:3]:
        body, strength = arena.find(puppet.name, region), felt[region]
        toward = vector(centre - arena.data.xipos[body])
        if strength > 0:
            puppet.feel(lodur.Impact(region, strength * 0.04, direction=toward, source=source))
        if strength > WOUNDS_FROM:
            severity = min((strength - WOUNDS_FROM) / WOUNDS_FROM + 0.15, 1.0)
            puppet.cut(region, severity, direction=toward, source=source)
            puppet.feel(lodur.Heat(region, FLASH_CELSIUS, direction=toward, source=source), FLASH_S)
            arena.show("blood", arena.data.xipos[body], 0.3 * severity)
    if felt[worst[0]] > SEVERS_FROM and (limb := limb_of(worst[0])):
        puppet.sever(limb, source=source)
