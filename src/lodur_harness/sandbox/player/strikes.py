"""The tools that hurt. Each pushes the body that it hits, and gives a puppet the matching stimulus or wound."""

import numpy as np

import lodur
from lodur_harness.inspector.commands import limb_of
from lodur_harness.inspector.stimuli import SOURCE
from lodur_harness.sandbox.objects import fire, guns, water
from lodur_harness.sandbox.physics.links import world_point
from lodur_harness.sandbox.physics.state import Floats, SandboxObject, Vector, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.sandbox.player.tools import attachment_of
from lodur_harness.server.protocol.tools import Strike

# At full strength: N s, the seconds over which they act, and the most m/s that they add to the whole thing
PUSHES = {"poke": (4.0, 0.08, 1.5), "shove": (160.0, 0.15, 7.0)}
MAX_NEWTONS_PER_KG = 300.0  # limits the force on a light part, which would move away before taking more
TRACER_M = 3.0
MUZZLE_GAPS_M = (0.02, 0.06, 0.15, 0.4, 1.0)
BURN_CELSIUS = (80.0, 400.0)
BURN_S = 0.6
# The cause and the words that the log gives a rope, by tool
PARTINGS = {
    "cut": ("cut", "is cut"),
    "sever": ("cut", "is cut"),
    "shoot": ("cut", "is shot through"),
    "burn": ("burnt", "burns through"),
}


def strike(physics: PhysicsWorld, command: Strike) -> str:
    tool = command.tool
    name = command.spot.name
    direction = np.array(command.direction)
    if np.linalg.norm(direction) < 1e-9:
        raise ValueError("A blow needs a direction.")
    direction /= np.linalg.norm(direction)
    if name is not None and name in physics.state.links:
        return _part(physics, name, command, direction)
    end = attachment_of(physics, command.spot)
    point = world_point(physics.data, end)
    found = physics.puppet_at(end.body)
    if tool == "sever" and not (found and limb_of(found[1])):
        raise ValueError("Only an arm or a leg can be severed.")

    label = f"{tool.capitalize()} {name or 'the scenery'}"
    if tool == "shoot":
        _shoot(physics, _muzzle_for(physics, end.body, point, direction), point, direction, command)
        return label
    if tool in PUSHES:
        _push(physics, end.body, point, direction, command)
        physics.add_effect("poke", point, 0.1 if tool == "poke" else 0.3, direction)
    elif tool == "burn":
        physics.add_effect("spark", point, 0.2)
    if found:
        _hurt(*found, command, vector(-direction))
        if tool in ("cut", "sever"):
            physics.add_effect("blood", point, 0.15 + 0.3 * command.strength, direction)
    elif obj := physics.object_at(end.body):
        _damage(physics, obj, tool)
    return label


def _part(physics: PhysicsWorld, link: str, command: Strike, direction: Floats) -> str:
    if command.tool not in PARTINGS:
        raise ValueError("A rope or a pin cannot be pushed. Cut, burn or delete it.")
    point = np.array(command.spot.point)
    if command.tool == "shoot":
        _shoot(physics, point, point, direction, command)
    elif command.tool == "burn":
        physics.add_effect("spark", point, 0.2)
    physics.remove_link(link)
    physics.log(link, *PARTINGS[command.tool])
    return f"{command.tool.capitalize()} {link}"


def _muzzle_for(physics: PhysicsWorld, body: int, point: Floats, direction: Floats) -> Floats:
    """Where a shot must start to hit what was clicked, which may have moved since the page drew it."""
    wanted = physics.puppet_at(body) or (None, None)
    for aim in (point, physics.data.xipos[body]) if body else (point,):
        for gap_m in MUZZLE_GAPS_M:
            muzzle = aim - gap_m * direction
            hit = physics.stage.ray(vector(muzzle), vector(direction), 2 * gap_m)
            if hit and (hit.character, hit.region) == wanted:
                return muzzle
    return point


def _shoot(physics: PhysicsWorld, muzzle: Floats, point: Floats, direction: Floats, command: Strike) -> None:
    physics.add_effect("shot", point, TRACER_M, direction)
    guns.shoot(physics, muzzle, direction, 0.4 + 0.6 * command.strength, SOURCE)


def _push(physics: PhysicsWorld, body: int, point: Floats, direction: Floats, command: Strike) -> None:
    model, (impulse, seconds, speed) = physics.model, PUSHES[command.tool]
    impulse = min(impulse, speed * model.body_subtreemass[model.body_rootid[body]]) * command.strength
    impulse = min(impulse, MAX_NEWTONS_PER_KG * model.body_mass[body] * seconds)
    physics.push(body, direction * impulse, point, seconds)


def _hurt(puppet: lodur.Character, region: str, command: Strike, toward: Vector) -> None:
    strength = command.strength
    match command.tool:
        case "poke":
            puppet.feel(lodur.Touch(region, direction=toward, source=SOURCE))
        case "shove":
            puppet.feel(lodur.Impact(region, 12.0 * strength, direction=toward, source=SOURCE))
        case "cut":
            puppet.cut(region, strength, direction=toward, source=SOURCE)
        case "sever":
            puppet.sever(limb_of(region) or region, source=SOURCE)
        case "burn":
            celsius = float(np.interp(strength, (0, 1), BURN_CELSIUS))
            puppet.feel(lodur.Heat(region, celsius, direction=toward, source=SOURCE), BURN_S)


def _damage(physics: PhysicsWorld, obj: SandboxObject, tool: str) -> None:
    if tool == "burn":
        fire.ignite(physics, obj)
    if tool in ("cut", "burn"):
        water.burst(physics, obj)
