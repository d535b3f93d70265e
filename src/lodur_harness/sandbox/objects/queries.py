"""Queries that several object behaviours share: what is nearby, what is due, and who hears a sound."""

from collections.abc import Iterator

import mujoco
import numpy as np

import lodur
from lodur_harness.sandbox.physics.links import world_point
from lodur_harness.sandbox.physics.state import B, Floats, SandboxObject, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld

_HEAD = lodur.REGIONS.index("head")


def objects_with(physics: PhysicsWorld, behaviour: type[B]) -> Iterator[tuple[SandboxObject, B]]:
    """Yields each object that has this behaviour. The caller may remove objects while iterating."""
    for obj in list(physics.state.objects.values()):
        if (found := obj.does(behaviour)) and exists(physics, obj):
            yield obj, found


def exists(physics: PhysicsWorld, obj: SandboxObject) -> bool:
    return physics.state.objects.get(obj.name) is obj


def is_wet(physics: PhysicsWorld, obj: SandboxObject) -> bool:
    return obj.wet_until > physics.time


def is_due(physics: PhysicsWorld, obj: SandboxObject, behaviour: type, every_s: float, first_s: float = 0.0) -> bool:
    if physics.time < obj.due.setdefault(behaviour, physics.time + first_s) - 1e-9:
        return False
    obj.due[behaviour] = physics.time + every_s
    return True


def objects_near(physics: PhysicsWorld, point: Floats, reach: float) -> list[SandboxObject]:
    """Returns the objects whose bounding spheres are within reach."""
    objects = list(physics.state.objects.values())
    centres = physics.data.geom_xpos[[physics.props.flame(each.prop) for each in objects]]
    distances = np.linalg.norm(centres - point, axis=1).tolist()
    return [each for each, distance in zip(objects, distances, strict=True) if distance - physics.radius(each) < reach]


def puppets_near(physics: PhysicsWorld, point: Floats, reach: float) -> list[lodur.Character]:
    """Returns the puppets that have any region within reach."""
    puppets = list(physics.crowd)
    if not puppets:
        return []
    offsets = physics.data.xipos[np.array([physics.bodies(each) for each in puppets])] - point
    nearest = np.linalg.norm(offsets, axis=2).min(axis=1).tolist()
    return [each for each, distance in zip(puppets, nearest, strict=True) if distance < reach]


def ropes_near(physics: PhysicsWorld, point: Floats, reach: float) -> list[str]:
    found = []
    for name, link in physics.state.links.items():
        if link.kind == "rope":
            start = world_point(physics.data, link.start)
            along = world_point(physics.data, link.end) - start
            share = min(max(float((point - start) @ along / (along @ along + 1e-12)), 0.0), 1.0)
            if np.linalg.norm(start + share * along - point) < reach:
                found.append(name)
    return found


def is_within(physics: PhysicsWorld, geoms: list[int], obj: SandboxObject, gap: float) -> bool:
    """Whether any of these geoms is this close to the object's surface."""
    return any(
        mujoco.mj_geomDistance(physics.model, physics.data, geom, other, gap, None) < gap
        for geom in geoms
        for other in physics.props.solid_geoms(obj.prop)
    )


def sound(physics: PhysicsWorld, stimulus: str, at: Floats, reach: float, source: str) -> None:
    for puppet in physics.crowd:
        toward = at - physics.data.xipos[physics.bodies(puppet)[_HEAD]]
        loudness = 1 - (float(np.linalg.norm(toward)) / reach) ** 2
        if loudness > 0:
            puppet.feel(lodur.Named(stimulus, intensity=loudness, direction=vector(toward), source=source))
