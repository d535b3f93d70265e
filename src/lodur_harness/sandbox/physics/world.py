"""The sandbox's physics world: a stage with its objects, links and mouse joints, looked up by name."""

from collections.abc import Collection
from itertools import count
from typing import Literal, NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

import lodur
from lodur.content import ContentStore
from lodur.mujoco import Stage
from lodur_harness.sandbox.physics.forces import MouseJoints, push_on
from lodur_harness.sandbox.physics.links import LinkPool
from lodur_harness.sandbox.physics.model import Room
from lodur_harness.sandbox.physics.props import PREFIX, PropPool
from lodur_harness.sandbox.physics.sleep import Sleep
from lodur_harness.sandbox.physics.state import ActiveLink, Attachment, Floats, PuppetInfo, SandboxObject, State, vector
from lodur_harness.server.protocol.scene import Effect, EffectKind
from lodur_harness.server.protocol.shared import LogEntry

BRIEF_S = 1 / 60
LIMB_PREFIX = "severed limb "
LIMB_COORDINATES = 10  # a free joint, and three hinges
MAX_NAME_LENGTH = 60


class PhysicsSnapshot(NamedTuple):
    stage: bytes
    state: State


class PhysicsWorld:
    def __init__(self, stage: Stage, room: Room, store: ContentStore) -> None:
        self.stage = stage
        self.crowd = stage.crowd
        self.store = store
        self.room = room
        self.model, self.data = model, data = stage.model, stage.data
        self.props = PropPool(model, data, room.objects)
        self.link_pool = LinkPool(model, data, room.links)
        self.mouse_joints = MouseJoints(model, data)
        self.sleep = Sleep(model, data)
        self.state = State()
        self.movers: dict[str, int] = {}  # the level's own bodies that can move
        self.effects: list[Effect] = []
        self.pending_log: list[LogEntry] = []
        self._bodies_by_slot: dict[int, NDArray[np.int64]] = {}
        self._region_by_body: dict[int, tuple[int, str]] = {}

    @property
    def time(self) -> float:
        return self.crowd.time

    def bodies(self, puppet: lodur.Character) -> NDArray[np.int64]:
        """Returns the MuJoCo body of each region. A slot keeps its bodies, whichever puppet has it."""
        slot = puppet.slot
        if slot not in self._bodies_by_slot:
            by_body = {int(self.stage.body(puppet, region).id): (slot, region) for region in lodur.REGIONS}
            self._bodies_by_slot[slot] = np.array(list(by_body))
            self._region_by_body |= by_body
        return self._bodies_by_slot[slot]

    def regions(self, puppet: lodur.Character) -> dict[str, int]:
        """Returns the MuJoCo body of each region that the puppet has not lost."""
        rows = zip(lodur.REGIONS, self.bodies(puppet).tolist(), self.crowd.missing[puppet.slot].tolist(), strict=True)
        return {region: body for region, body, is_missing in rows if not is_missing}

    def puppet_at(self, body: int) -> tuple[lodur.Character, str] | None:
        slot, region = self._region_by_body.get(body, (-1, ""))
        return next(((each, region) for each in self.crowd if each.slot == slot), None) if region else None

    def object_at(self, body: int) -> SandboxObject | None:
        return next((each for each in self.state.objects.values() if self.body(each) == body), None)

    def body(self, obj: SandboxObject) -> int:
        return self.props.bodies[obj.prop]

    def thing(self, obj: SandboxObject) -> str:
        """Returns the name by which the stage knows an object."""
        return f"{PREFIX}prop{obj.prop}"

    def centre(self, obj: SandboxObject) -> Floats:
        return self.props.centre(obj.prop).copy()

    def radius(self, obj: SandboxObject) -> float:
        return self.props.template(obj.prop).radius

    def loose_limbs(self) -> dict[str, dict[str, int]]:
        """Returns, for each severed limb's name, the body of each of its regions."""
        limbs = ({region: int(body.id) for region, body in limb.items()} for limb in self.stage.loose_limbs())
        return {f"{LIMB_PREFIX}{min(limb.values())}": limb for limb in limbs}

    def limb_span(self, bodies: dict[str, int]) -> slice:
        """Returns where a loose limb is in `qpos`."""
        first = int(self.model.jnt_qposadr[self.model.body_jntadr[min(bodies.values())]])
        return slice(first, first + LIMB_COORDINATES)

    def find(self, name: str | None, region: str | None = None) -> int:
        """Returns the body of a named puppet's region, object or limb. With no name it is the world body."""
        if name is None:
            return 0
        if name in self.state.objects:
            return self.body(self.state.objects[name])
        if name in self.movers:
            return self.movers[name]
        regions = self.regions(self.crowd[name]) if name in self.crowd else self.loose_limbs().get(name)
        if regions is None:
            raise ValueError(f"There is nothing named {name!r} here.")
        if region is None:
            return regions.get("chest", min(regions.values()))
        if region not in regions:
            raise ValueError(f"{name!r} has no {region!r}. Choose from: {', '.join(regions)}.")
        return regions[region]

    def is_taken(self, name: str) -> bool:
        places = (self.crowd, self.state.objects, self.state.links, self.movers)
        return any(name in place for place in places) or name.startswith(LIMB_PREFIX)

    def fresh_name(self, stem: str) -> str:
        stem = stem[: MAX_NAME_LENGTH - 5].replace(LIMB_PREFIX.strip(), "limb")
        return next(name for number in count(1) if not self.is_taken(name := f"{stem} {number}"))

    def add_link(self, kind: Literal["pin", "rope"], start: Attachment, end: Attachment, length: float) -> None:
        free = set(range(self.link_pool.count)) - {each.slot for each in self.state.links.values()}
        if not free:
            raise ValueError(f"There is room for {self.link_pool.count} pins and ropes. Delete one first.")
        link = self.state.links[self.fresh_name(kind)] = ActiveLink(kind, min(free), start, end, length)
        self.link_pool.add_link(link)

    def remove_link(self, name: str) -> None:
        self.link_pool.remove_link(self.state.links.pop(name))

    def detach(self, bodies: Collection[int]) -> None:
        """Removes every link, mouse joint and push that acts on these bodies."""
        for name, link in list(self.state.links.items()):
            if link.start.body in bodies or link.end.body in bodies:
                self.remove_link(name)
        self.mouse_joints.detach(bodies)
        self.state.pushes = [push for push in self.state.pushes if push.body not in bodies]

    def remove_object(self, obj: SandboxObject) -> None:
        self.detach({self.body(obj)})
        self.set_heat(obj, None, None)
        self.props.release(obj.prop)
        del self.state.objects[obj.name]
        self.clear_lure(obj)
        for puppet in self.crowd:  # the pooled body may next be another object
            if isinstance(puppet.objective, lodur.Take) and puppet.objective.thing == self.thing(obj):
                puppet.want(None)
            for hand in [hand for hand, thing in puppet.holding.items() if thing == self.thing(obj)]:
                puppet.release(hand)

    def remove_puppet(self, puppet: lodur.Character) -> None:
        self.detach(self.bodies(puppet).tolist())
        del self.state.puppet_info[puppet.name]
        self.state.wet_until.pop(puppet.name, None)
        self.state.finished.pop(puppet.name, None)
        self.state.tending.pop(puppet.name, None)
        for other in self.crowd:
            if isinstance(other.objective, lodur.Drag) and other.objective.who == puppet.name:
                other.want(None)
        self.crowd.remove(puppet)

    def remove_loose_limb(self, name: str) -> None:
        limbs = self.loose_limbs()
        self.detach(limbs[name].values())
        self.stage.remove_loose_limb(list(limbs).index(name))
        self.state.limbs.pop(min(limbs[name].values()), None)

    def clear_loose_limbs(self) -> None:
        self.detach([body for limb in self.loose_limbs().values() for body in limb.values()])
        self.stage.clear_loose_limbs()
        self.state.limbs.clear()

    def clear_lure(self, lure: SandboxObject) -> None:
        """Clears the objectives that a lure has given to puppets."""
        for name, (objective, _) in lure.lured.items():
            if name in self.crowd and self.crowd[name].objective == objective:
                self.crowd[name].want(None)
        lure.lured.clear()

    def set_heat(self, obj: SandboxObject, parts: float | None, flames: float | None) -> None:
        if obj.celsius != (parts, flames):
            for geom in self.props.active_geoms(obj.prop):
                self.stage.heat(geom, parts)
            self.stage.heat(self.props.flame(obj.prop), flames)
            obj.celsius = parts, flames

    def push(self, body: int, impulse: Floats, point: Floats | None = None, seconds: float = BRIEF_S) -> None:
        if self.model.body_treeid[body] >= 0:
            self.state.pushes.append(push_on(self.data, body, impulse, seconds, point))

    def info(self, name: str) -> PuppetInfo:
        return self.state.puppet_info[name]

    def add_effect(self, kind: EffectKind, at: Floats, size: float, direction: Floats | None = None) -> None:
        self.effects.append(Effect(kind, vector(at), size, None if direction is None else vector(direction)))

    def log(self, who: str, cause: str, words: str, notable: bool = True) -> None:
        self.pending_log.append(LogEntry(self.time, who, "world", None, cause, None, f"{who} {words}", notable))

    def save(self) -> PhysicsSnapshot:
        return PhysicsSnapshot(self.stage.snapshot(), self.state.copy())

    def restore(self, saved: PhysicsSnapshot) -> None:
        self.state = state = saved.state.copy()
        self.props.match({obj.prop: obj.kind for obj in state.objects.values()})
        self.link_pool.match(state.links.values())
        self.stage.restore(saved.stage)
        self.mouse_joints.release_all()
        self.effects.clear()
        self.pending_log.clear()

    def refresh(self) -> None:
        """Updates the stage and the kinematics without stepping, so that an edit shows while paused."""
        self.stage.tick(0.0)
        mujoco.mj_kinematics(self.model, self.data)
