"""Fuses and explosions."""

import mujoco
import numpy as np

import lodur
from lodur.content.behaviours import Explodes
from lodur_harness.sandbox.objects import fire, water
from lodur_harness.sandbox.objects.queries import objects_near, objects_with, puppets_near
from lodur_harness.sandbox.physics.state import Floats, SandboxObject, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld

CHAIN_S = 0.15  # so that a chain of blasts can be seen as one after another
BODY_M2 = 0.69  # the side that a body shows to a blast
LIGHTS_FROM = 250.0  # N s on each square metre, where the blast arrives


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
    cuts = {each.name: _cuts(each) for each in puppets_near(physics, centre, explodes.reach)}
    physics.stage.blast(vector(centre), explodes.impulse * BODY_M2, explodes.reach, source=bomb.name)
    for name, before in cuts.items():
        for region, depth in _cuts(physics.crowd[name]).items():
            if depth > before.get(region, 0.0) and region in physics.regions(physics.crowd[name]):
                physics.add_effect("blood", physics.data.xipos[physics.find(name, region)], 0.3 * depth)
    for obj in objects_near(physics, centre, explodes.reach):
        offset = physics.data.xipos[physics.body(obj)] - centre
        strength = explodes.impulse * (1 - np.linalg.norm(offset) / explodes.reach)
        if strength > LIGHTS_FROM and not _is_sheltered(physics, centre, offset):
            fire.ignite(physics, obj)
            set_off(physics, obj)
            water.burst(physics, obj)


def _cuts(puppet: lodur.Character) -> dict[str, float]:
    return {region: wound.cut for region, wound in puppet.wounds.items()}


def _is_sheltered(physics: PhysicsWorld, centre: Floats, offset: Floats) -> bool:
    """Whether the first thing between the blast and `centre + offset` is fixed scenery."""
    geom = np.zeros(1, np.int32)
    share = mujoco.mj_ray(
        physics.model, physics.data, centre, offset, np.array([1, 1, 1, 0, 0, 0], np.uint8), True, -1, geom
    )
    return bool(0 <= share < 1 and physics.model.body_weldid[physics.model.geom_bodyid[geom[0]]] == 0)
