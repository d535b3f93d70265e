"""How everything in an arena stands, as one frame for the page."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

import lodur
from lodur_harness.sandbox.objects.queries import is_wet
from lodur_harness.sandbox.physics.links import world_point
from lodur_harness.sandbox.physics.state import Role, Thing, vector
from lodur_harness.sandbox.physics.world import Arena
from lodur_harness.server.protocol.scene import Frame, LimbState, LinkState, ObjectState, PuppetState

FRAMES_A_READING = 3
STALE_S = 0.15
GUSHING_ML_PER_S = 30.0
BLOODLESS = 0.55  # the share of its blood at which a puppet is as pale as it gets
_INDEX = {region: index for index, region in enumerate(lodur.REGIONS)}


class Drawing:
    def __init__(self, arena: Arena) -> None:
        self._arena, self._frames = arena, 0
        self._read: dict[str, tuple[float, PuppetState]] = {}

    def forget(self) -> None:
        """Something has changed from outside, and must show at once."""
        self._read.clear()

    def frame(self, scene: int, undo: str | None) -> Frame:
        arena, state, self._frames = self._arena, self._arena.state, self._frames + 1
        poses = np.concatenate([arena.data.xpos, arena.data.xquat], axis=1, dtype="<f4")
        puppets = [self._puppet(each, poses) for each in arena.crowd]
        limbs = [
            LimbState(name, list(limb), role.sort.colour, role.height, role.girth, poses[[*limb.values()]].tobytes())
            for name, limb in arena.loose_limbs().items()
            if (role := state.limbs.get(min(limb.values())))
        ]
        objects = [_object_state(arena, each, poses[arena.body(each)].tobytes()) for each in state.things.values()]
        movers = poses[list(arena.movers.values())].tobytes()
        return Frame(scene, arena.time, puppets, limbs, objects, movers, _links(arena), undo)

    def _puppet(self, who: lodur.Character, poses: np.ndarray) -> PuppetState:
        """Reading all of a puppet costs as much as its physics, so they take turns. Motion is always fresh."""
        arena, slot, own = self._arena, who.slot, poses[self._arena.bodies(who)].tobytes()
        read_at, before = self._read.get(who.name, (0.0, None))
        if before and (self._frames + slot) % FRAMES_A_READING and arena.time - read_at < STALE_S:
            return replace(
                before, poses=own, beat_phase=round(who.beat_phase, 3), breath_phase=round(who.breath_phase, 3)
            )
        wet = arena.state.wet_until.get(who.name, -1.0) > arena.time
        now = puppet_state(who, arena.role(who.name), own, arena.crowd.missing[slot].tolist(), wet)
        self._read[who.name] = arena.time, now
        return now


def puppet_state(who: lodur.Character, role: Role, poses: bytes, missing: Sequence[int], wet: bool) -> PuppetState:
    marks = np.zeros((len(_INDEX), 5))
    marks[:, 0] = list(who.pain_by_region.values())
    for region, wound in who.wounds.items():
        marks[_INDEX[region], 1:] = wound.bruise, wound.cut, wound.burn, wound.ml_per_s / GUSHING_ML_PER_S
    alive = who.alive
    pallor = max((1 - who.blood) / (1 - BLOODLESS), 0.7 * who.shock, 0.0 if alive else 0.8)
    return PuppetState(
        name=who.name,
        sort=role.sort.name,
        colour=role.sort.colour,
        height=role.height,
        girth=role.girth,
        poses=poses,
        missing=[region for region, is_missing in zip(_INDEX, missing, strict=True) if is_missing],
        marks=np.ceil(marks.clip(0, 1) * 255 - 0.01).astype(np.uint8).tobytes(),
        behaviour=who.behaviour,
        alive=alive,
        conscious=who.conscious,
        pain=round(who.pain, 3),
        strain=round(who.strain, 3),
        adrenaline=round(who.adrenaline, 3),
        pallor=round(min(pallor, 1.0), 3),
        heart_bpm=round(who.heart_bpm, 1),
        beat_phase=round(who.beat_phase, 3),
        breath_phase=round(who.breath_phase, 3),
        breath_depth=round(0.3 + 0.7 * max(who.breathlessness, 0.6 * who.pain), 3) * alive,
        tourniquets=list(who.tourniquets),
        goal=getattr(who.objective, "point", None),
        wet=wet,
    )


def _object_state(arena: Arena, thing: Thing, pose: bytes) -> ObjectState:
    on = thing.on or thing.fire > 0
    return ObjectState(
        thing.name, thing.kind.name, pose, on, round(thing.fire, 2), round(thing.burnt, 2), is_wet(arena, thing)
    )


def _links(arena: Arena) -> list[LinkState]:
    data = arena.data
    ties = [
        LinkState(name, tie.kind, vector(world_point(data, tie.start)), vector(world_point(data, tie.end)), tie.length)
        for name, tie in arena.state.ties.items()
    ]
    hands = [
        LinkState(f"hand {tab}", "hand", vector(world_point(data, grip.end)), vector(grip.target), 0.0)
        for tab, grip in arena.hands.grips.items()
    ]
    return ties + hands
