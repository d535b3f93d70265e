"""Builds the `Frame` message: the pose and state of everything that moves."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

import lodur
from lodur_harness.sandbox.objects.queries import is_wet
from lodur_harness.sandbox.physics.links import world_point
from lodur_harness.sandbox.physics.state import PuppetInfo, SandboxObject, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.sandbox.view.skins import pose_of_limb, skin_of
from lodur_harness.server.protocol.scene import Frame, LimbState, LinkState, ObjectState, PuppetState

FRAMES_PER_READING = 3
STALE_S = 0.15
GUSHING_ML_PER_S = 30.0
BLOODLESS = 0.55  # the share of its blood at which a puppet is palest
_INDEX = {region: index for index, region in enumerate(lodur.REGIONS)}


class FrameBuilder:
    def __init__(self, physics: PhysicsWorld) -> None:
        self._physics = physics
        self._frame_count = 0
        self._read: dict[str, tuple[float, PuppetState]] = {}

    def invalidate(self) -> None:
        """Drops the cached puppet states, so that an edit shows in the next frame."""
        self._read.clear()

    def frame(self, scene: int, undo: str | None) -> Frame:
        physics = self._physics
        state = physics.state
        self._frame_count += 1
        poses = np.concatenate([physics.data.xpos, physics.data.xquat], axis=1, dtype="<f4")
        puppets = [self._puppet(each, poses) for each in physics.crowd]
        for puppet in puppets:
            if avatar := physics.info(puppet.name).avatar:
                puppet.skin = skin_of(avatar, physics.stage.pose_of(puppet.name))
        limbs = [
            _limb_state(physics, name, limb, info, poses)
            for name, limb in physics.loose_limbs().items()
            if (info := state.limbs.get(min(limb.values())))
        ]
        objects = [_object_state(physics, each, poses[physics.body(each)].tobytes()) for each in state.objects.values()]
        movers = poses[list(physics.movers.values())].tobytes()
        return Frame(scene, physics.time, puppets, limbs, objects, movers, _links(physics), undo)

    def _puppet(self, character: lodur.Character, poses: np.ndarray) -> PuppetState:
        """Returns a puppet's state. Its poses are fresh; the rest costs as much as its physics, so it is cached."""
        physics = self._physics
        slot = character.slot
        own = poses[self._physics.bodies(character)].tobytes()
        read_at, before = self._read.get(character.name, (0.0, None))
        if before and (self._frame_count + slot) % FRAMES_PER_READING and physics.time - read_at < STALE_S:
            return replace(
                before,
                poses=own,
                beat_phase=round(character.beat_phase, 3),
                breath_phase=round(character.breath_phase, 3),
            )
        wet = physics.state.wet_until.get(character.name, -1.0) > physics.time
        now = puppet_state(character, physics.info(character.name), own, physics.crowd.missing[slot].tolist(), wet)
        self._read[character.name] = physics.time, now
        return now


def puppet_state(
    character: lodur.Character, info: PuppetInfo, poses: bytes, missing: Sequence[int], wet: bool
) -> PuppetState:
    marks = np.zeros((len(_INDEX), 5))
    marks[:, 0] = list(character.pain_by_region.values())
    for region, wound in character.wounds.items():
        marks[_INDEX[region], 1:] = wound.bruise, wound.cut, wound.burn, wound.ml_per_s / GUSHING_ML_PER_S
    alive = character.alive
    pallor = max((1 - character.blood) / (1 - BLOODLESS), 0.7 * character.shock, 0.0 if alive else 0.8)
    return PuppetState(
        name=character.name,
        sort=info.sort.name,
        colour=info.sort.colour,
        height=info.height,
        girth=info.girth,
        poses=poses,
        missing=[region for region, is_missing in zip(_INDEX, missing, strict=True) if is_missing],
        marks=np.ceil(marks.clip(0, 1) * 255 - 0.01).astype(np.uint8).tobytes(),
        behaviour=character.behaviour,
        alive=alive,
        conscious=character.conscious,
        pain=round(character.pain, 3),
        strain=round(character.strain, 3),
        adrenaline=round(character.adrenaline, 3),
        pallor=round(min(pallor, 1.0), 3),
        heart_bpm=round(character.heart_bpm, 1),
        beat_phase=round(character.beat_phase, 3),
        breath_phase=round(character.breath_phase, 3),
        breath_depth=round(0.3 + 0.7 * max(character.breathlessness, 0.6 * character.pain), 3) * alive,
        tourniquets=list(character.tourniquets),
        goal=getattr(character.objective, "point", None),
        wet=wet,
        flames={region: round(size, 2) for region, size in character.flames.items() if size},
    )


def _limb_state(
    physics: PhysicsWorld, name: str, bodies: dict[str, int], info: PuppetInfo, poses: np.ndarray
) -> LimbState:
    state = LimbState(
        name, list(bodies), info.sort.colour, info.height, info.girth, poses[[*bodies.values()]].tobytes()
    )
    if info.avatar:
        state.skin = skin_of(info.avatar, pose_of_limb(physics, bodies))
    return state


def _object_state(physics: PhysicsWorld, obj: SandboxObject, pose: bytes) -> ObjectState:
    on = obj.on or obj.fire > 0
    return ObjectState(obj.name, obj.kind.name, pose, on, round(obj.fire, 2), round(obj.burnt, 2), is_wet(physics, obj))


def _links(physics: PhysicsWorld) -> list[LinkState]:
    data = physics.data
    links = [
        LinkState(
            name, link.kind, vector(world_point(data, link.start)), vector(world_point(data, link.end)), link.length
        )
        for name, link in physics.state.links.items()
    ]
    mouse_joints = [
        LinkState(f"hand {tab}", "hand", vector(world_point(data, joint.end)), vector(joint.target), 0.0)
        for tab, joint in physics.mouse_joints.by_tab.items()
    ]
    return links + mouse_joints
