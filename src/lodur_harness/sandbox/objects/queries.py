"""Questions that several behaviours ask."""

from collections.abc import Iterator

import mujoco
import numpy as np

import lodur
from lodur_harness.sandbox.physics.links import world_point
from lodur_harness.sandbox.physics.state import B, Floats, Thing, vector
from lodur_harness.sandbox.physics.world import Arena

_HEAD = lodur.REGIONS.index("head")


def doing(arena: Arena, behaviour: type[B]) -> Iterator[tuple[Thing, B]]:
    """Each object with this behaviour. Objects may be removed along the way."""
    for thing in list(arena.state.things.values()):
        if (found := thing.does(behaviour)) and is_there(arena, thing):
            yield thing, found


def is_there(arena: Arena, thing: Thing) -> bool:
    return arena.state.things.get(thing.name) is thing


def is_wet(arena: Arena, thing: Thing) -> bool:
    return thing.wet_until > arena.time


def is_due(arena: Arena, thing: Thing, behaviour: type, every_s: float, first_s: float = 0.0) -> bool:
    if arena.time < thing.due.setdefault(behaviour, arena.time + first_s) - 1e-9:
        return False
    thing.due[behaviour] = arena.time + every_s
    return True


def things_near(arena: Arena, point: Floats, reach: float) -> list[Thing]:
    """Those whose bounding spheres are in reach."""
    things = list(arena.state.things.values())
    centres = arena.data.geom_xpos[[arena.props.flame(each.prop) for each in things]]
    distances = np.linalg.norm(centres - point, axis=1).tolist()
    return [each for each, distance in zip(things, distances, strict=True) if distance - arena.radius(each) < reach]


def puppets_near(arena: Arena, point: Floats, reach: float) -> list[lodur.Character]:
    """Those with any region in reach."""
    puppets = list(arena.crowd)
    if not puppets:
        return []
    offsets = arena.data.xipos[np.array([arena.bodies(each) for each in puppets])] - point
    nearest = np.linalg.norm(offsets, axis=2).min(axis=1).tolist()
    return [each for each, distance in zip(puppets, nearest, strict=True) if distance < reach]


def ropes_near(arena: Arena, point: Floats, reach: float) -> list[str]:
    found = []
    for name, tie in arena.state.ties.items():
        if tie.kind == "rope":
            start = world_point(arena.data, tie.start)
            along = world_point(arena.data, tie.end) - start
            share = min(max(float((point - start) @ along / (along @ along + 1e-12)), 0.0), 1.0)
            if np.linalg.norm(start + share * along - point) < reach:
                found.append(name)
    return found


def is_within(arena: Arena, geoms: list[int], thing: Thing, gap: float) -> bool:
    """Whether any of these geoms is this close to the object's surface."""
    return any(
        mujoco.mj_geomDistance(arena.model, arena.data, geom, other, gap, None) < gap
        for geom in geoms
        for other in arena.props.solid_geoms(thing.prop)
    )


def sound(arena: Arena, stimulus: str, at: Floats, reach: float, source: str) -> None:
    for puppet in arena.crowd:
        toward = at - arena.data.xipos[arena.bodies(puppet)[_HEAD]]
        loudness = 1 - (float(np.linalg.norm(toward)) / reach) ** 2
        if loudness > 0:
            puppet.feel(lodur.Named(stimulus, intensity=loudness, direction=vector(toward), source=source))
