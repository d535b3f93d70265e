"""Guns. Whoever holds one aims it, and fires it while it is on."""

from math import cos, dist

import numpy as np

import lodur
from lodur.content.behaviours import Shoots
from lodur.host import RayHit
from lodur_harness.sandbox.objects import blast, water
from lodur_harness.sandbox.objects.queries import is_due, objects_near
from lodur_harness.sandbox.physics.holding import held_objects
from lodur_harness.sandbox.physics.links import world_point
from lodur_harness.sandbox.physics.state import Attachment, Floats, SandboxObject, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld

ON_TARGET_RAD = 0.1
RECOIL_NS, RECOIL_S = 2.0, 0.03


def act(physics: PhysicsWorld) -> None:
    aiming = set()
    for puppet in physics.crowd:
        for hand, obj in held_objects(physics, puppet).items():
            if (shoots := obj.does(Shoots)) and _aim(physics, puppet, hand, obj, shoots):
                aiming.add((puppet.name, hand))
    for name, hand in sorted(physics.state.aiming - aiming):
        if name in physics.crowd:
            physics.crowd[name].aim(hand, None)
    physics.state.aiming = aiming


def _aim(physics: PhysicsWorld, puppet: lodur.Character, hand: str, gun: SandboxObject, shoots: Shoots) -> bool:
    """Returns whether there is anyone to aim at: the nearest who is on its feet."""
    body = physics.body(gun)
    muzzle, barrel = world_point(physics.data, Attachment(body, shoots.muzzle)), physics.data.xmat[body, ::3]
    others = [each for each in physics.crowd if each is not puppet and each.conscious and each.upright]
    chests = [physics.data.xipos[physics.find(each.name, "chest")] for each in others]
    target = min(chests, key=lambda chest: dist(chest, muzzle), default=None)
    if target is None or dist(target, muzzle) > shoots.reach:
        return False
    puppet.aim(hand, vector(target))
    is_on_target = barrel @ (target - muzzle) > cos(ON_TARGET_RAD) * dist(target, muzzle)
    if gun.on and is_on_target and is_due(physics, gun, Shoots, shoots.every_s):
        _fire(physics, puppet, gun, shoots)
    return True


def _fire(physics: PhysicsWorld, holder: lodur.Character, gun: SandboxObject, shoots: Shoots) -> None:
    body = physics.body(gun)
    muzzle, barrel = world_point(physics.data, Attachment(body, shoots.muzzle)), physics.data.xmat[body, ::3].copy()
    hit = shoot(physics, muzzle, barrel, shoots.severity, gun.name, holder)
    metres = hit.distance if hit else shoots.reach
    physics.add_effect("shot", muzzle + metres * barrel, metres, barrel)
    physics.push(body, -RECOIL_NS * barrel, muzzle, RECOIL_S)


def shoot(
    physics: PhysicsWorld, muzzle: Floats, way: Floats, severity: float, source: str, by: lodur.Character | None = None
) -> RayHit | None:
    """The stage's shot, with the blood that it draws and what it does to an object."""
    if not (hit := physics.stage.shoot(vector(muzzle), vector(way), severity, by=by, source=source)):
        return None
    point = np.array(hit.point)
    if hit.character:
        physics.add_effect("blood", point, 0.15 + 0.3 * severity, way)
    elif near := objects_near(physics, point, 0.0):
        obj = min(near, key=lambda each: dist(physics.centre(each), point))
        blast.set_off(physics, obj)
        water.burst(physics, obj)
    return hit
