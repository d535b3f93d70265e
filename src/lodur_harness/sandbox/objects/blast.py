"""Fuses and explosions."""

import mujoco
import numpy as np

import lodur
from lodur.content.behaviours import Explodes
from lodur_harness.inspector.commands import limb_of
from lodur_harness.sandbox.objects import fire, water
from lodur_harness.sandbox.objects.queries import objects_near, objects_with, puppets_near, sound
from lodur_harness.sandbox.physics.state import Floats, SandboxObject, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld

CHAIN_S = 0.15  # so that a chain of blasts can be seen as one after another
PUPPET_M2_PER_KG = 0.0095  # the side that a body shows to a blast
MAX_ADDED_SPEED = 14.0  # m/s that a blast adds
LIFT = 0.5  # the ground throws part of a blast upward
THROW_S = 0.05
HEARD_REACHES = 6.0
# In N s on each square metre, where the blast arrives
LIGHTS_FROM = 250.0
WOUNDS_FROM = 330.0
SEVERS_FROM = 560.0
FLASH_CELSIUS = 400.0
FLASH_S = 0.1


def act(physics: PhysicsWorld) -> None:
    for obj, explodes in objects_with(physics, Explodes):
        if not obj.on:
            obj.due.pop(Explodes, None)
        elif Explodes not in obj.due:
            obj.due[Explodes] = physics.time + explodes.fuse_s
            physics.log(obj.name, "fuse", "starts to fizz")
        elif physics.time >= obj.due[Explodes] - 1e-9:
            _explode(physics, obj, explodes)


def set_off(physics: PhysicsWorld, obj: SandboxObject) -> None:
    """Lights the object's fuse for a chain reaction, if it can explode. Being wet does not prevent this."""
    if obj.does(Explodes):
        obj.on = True
        obj.due[Explodes] = min(obj.due.get(Explodes, np.inf), physics.time + CHAIN_S)


def _explode(physics: PhysicsWorld, bomb: SandboxObject, explodes: Explodes) -> None:
    centre = physics.centre(bomb)
    physics.remove_object(bomb)
    physics.add_effect("blast", centre, explodes.reach)
    physics.log(bomb.name, "exploded", "explodes")
    sound(physics, "explosion", centre, HEARD_REACHES * explodes.reach, bomb.name)

    model = physics.model
    for puppet in puppets_near(physics, centre, explodes.reach):
        regions = physics.regions(puppet)
        felt = {each: _throw(physics, body, centre, explodes) for each, body in regions.items()}
        _wound(physics, puppet, felt, centre, bomb.name)
    for body in [
        *physics.movers.values(),
        *(body for limb in physics.loose_limbs().values() for body in limb.values()),
    ]:
        _throw(physics, body, centre, explodes)
    for obj in objects_near(physics, centre, explodes.reach):
        body, (x, y, z) = physics.body(obj), physics.props.template(obj.prop).half
        side_m2 = 4 * (x * y + y * z + z * x) / 3
        strength = _throw(physics, body, centre, explodes, side_m2 / model.body_mass[body])
        if strength > LIGHTS_FROM:
            fire.ignite(physics, obj)
            set_off(physics, obj)
            water.burst(physics, obj)


def _throw(
    physics: PhysicsWorld, body: int, centre: Floats, explodes: Explodes, m2_per_kg: float = PUPPET_M2_PER_KG
) -> float:
    """Pushes a body away from a blast, and returns the blast's strength there."""
    offset = physics.data.xipos[body] - centre
    distance = float(np.linalg.norm(offset)) + 1e-9
    if distance >= explodes.reach or _is_sheltered(physics, centre, offset):
        return 0.0
    strength = explodes.impulse * (1 - distance / explodes.reach)
    direction = offset / distance + (0, 0, LIFT)
    speed = min(strength * m2_per_kg, MAX_ADDED_SPEED)
    impulse = direction / np.linalg.norm(direction) * speed * physics.model.body_mass[body]
    # The push acts a little below the centre of mass, so that bodies tumble.
    physics.push(body, impulse, physics.data.xipos[body] - (0, 0, 0.01), THROW_S)
    return strength


def _is_sheltered(physics: PhysicsWorld, centre: Floats, offset: Floats) -> bool:
    """Whether the first thing between the blast and `centre + offset` is fixed scenery."""
    geom = np.zeros(1, np.int32)
    share = mujoco.mj_ray(
        physics.model, physics.data, centre, offset, np.array([1, 1, 1, 0, 0, 0], np.uint8), True, -1, geom
    )
    return bool(0 <= share < 1 and physics.model.body_weldid[physics.model.geom_bodyid[geom[0]]] == 0)


def _wound(physics: PhysicsWorld, puppet: lodur.Character, felt: dict[str, float], centre: Floats, source: str) -> None:
    worst = sorted(felt, key=felt.__getitem__, reverse=True)
    for region in worst[:3]:
        body = physics.find(puppet.name, region)
        strength = felt[region]
        toward = vector(centre - physics.data.xipos[body])
        if strength > 0:
            puppet.feel(lodur.Impact(region, strength * 0.04, direction=toward, source=source))
        if strength > WOUNDS_FROM:
            severity = min((strength - WOUNDS_FROM) / WOUNDS_FROM + 0.15, 1.0)
            puppet.cut(region, severity, direction=toward, source=source)
            puppet.feel(lodur.Heat(region, FLASH_CELSIUS, direction=toward, source=source), FLASH_S)
            physics.add_effect("blood", physics.data.xipos[body], 0.3 * severity)
    if felt[worst[0]] > SEVERS_FROM and (limb := limb_of(worst[0])):
        puppet.sever(limb, source=source)
