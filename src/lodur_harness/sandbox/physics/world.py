"""A stage with objects, links and hands on it: who is where, and how things come and go."""

from collections.abc import Collection
from itertools import count
from typing import Literal, NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

import lodur
from lodur.content import ContentStore
from lodur.mujoco import Stage
from lodur_harness.sandbox.physics.forces import Hands, push_on
from lodur_harness.sandbox.physics.links import Links
from lodur_harness.sandbox.physics.model import Room
from lodur_harness.sandbox.physics.props import Props
from lodur_harness.sandbox.physics.sleep import Sleep
from lodur_harness.sandbox.physics.state import End, Floats, Role, State, Thing, Tie, vector
from lodur_harness.server.protocol.scene import Effect, EffectKind
from lodur_harness.server.protocol.shared import Happening

BRIEF_S = 1 / 60
LIMB_PREFIX = "severed limb "
LONGEST_NAME = 60


class Saved(NamedTuple):
    stage: bytes
    state: State


class Arena:
    def __init__(self, stage: Stage, room: Room, store: ContentStore) -> None:
        self.stage, self.crowd, self.store, self.room = stage, stage.crowd, store, room
        self.model, self.data = model, data = stage.model, stage.data
        self.props, self.links = Props(model, data, room.objects), Links(model, data, room.links)
        self.hands, self.sleep = Hands(model, data), Sleep(model, data)
        self.state = State()
        self.movers: dict[str, int] = {}  # the level's own bodies that can move
        self.effects: list[Effect] = []
        self.notes: list[Happening] = []
        self._bodies_by_slot: dict[int, NDArray[np.int64]] = {}
        self._region_by_body: dict[int, tuple[int, str]] = {}

    @property
    def time(self) -> float:
        return self.crowd.time

    def bodies(self, puppet: lodur.Character) -> NDArray[np.int64]:
        """Of each region. A slot keeps its bodies, whoever wears it."""
        slot = puppet.slot
        if slot not in self._bodies_by_slot:
            by_body = {int(self.stage.body(puppet, region).id): (slot, region) for region in lodur.REGIONS}
            self._bodies_by_slot[slot] = np.array(list(by_body))
            self._region_by_body |= by_body
        return self._bodies_by_slot[slot]

    def regions(self, puppet: lodur.Character) -> dict[str, int]:
        """The bodies of the regions that it still has."""
        rows = zip(lodur.REGIONS, self.bodies(puppet).tolist(), self.crowd.missing[puppet.slot].tolist(), strict=True)
        return {region: body for region, body, is_missing in rows if not is_missing}

    def puppet_at(self, body: int) -> tuple[lodur.Character, str] | None:
        slot, region = self._region_by_body.get(body, (-1, ""))
        return next(((each, region) for each in self.crowd if each.slot == slot), None) if region else None

    def thing_at(self, body: int) -> Thing | None:
        return next((each for each in self.state.things.values() if self.body(each) == body), None)

    def body(self, thing: Thing) -> int:
        return self.props.bodies[thing.prop]

    def centre(self, thing: Thing) -> Floats:
        return self.props.centre(thing.prop).copy()

    def radius(self, thing: Thing) -> float:
        return self.props.pattern(thing.prop).radius

    def loose_limbs(self) -> dict[str, dict[str, int]]:
        """By name, the bodies of each severed limb's regions."""
        limbs = ({region: int(body.id) for region, body in limb.items()} for limb in self.stage.loose_limbs())
        return {f"{LIMB_PREFIX}{min(limb.values())}": limb for limb in limbs}

    def find(self, name: str | None, region: str | None = None) -> int:
        """The body that a name and a region mean. No name is the world."""
        if name is None:
            return 0
        if name in self.state.things:
            return self.body(self.state.things[name])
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
        places = (self.crowd, self.state.things, self.state.ties, self.movers)
        return any(name in place for place in places) or name.startswith(LIMB_PREFIX)

    def fresh_name(self, stem: str) -> str:
        stem = stem[: LONGEST_NAME - 5].replace(LIMB_PREFIX.strip(), "limb")
        return next(name for number in count(1) if not self.is_taken(name := f"{stem} {number}"))

    def tie(self, kind: Literal["pin", "rope"], start: End, end: End, length: float) -> None:
        free = set(range(self.links.count)) - {each.slot for each in self.state.ties.values()}
        if not free:
            raise ValueError(f"There is room for {self.links.count} pins and ropes. Delete one first.")
        tie = self.state.ties[self.fresh_name(kind)] = Tie(kind, min(free), start, end, length)
        self.links.tie(tie)

    def untie(self, name: str) -> None:
        self.links.untie(self.state.ties.pop(name))

    def let_go_of(self, bodies: Collection[int]) -> None:
        """End all that holds or pushes these bodies."""
        for name, tie in list(self.state.ties.items()):
            if tie.start.body in bodies or tie.end.body in bodies:
                self.untie(name)
        self.hands.let_go_of(bodies)
        self.state.pushes = [push for push in self.state.pushes if push.body not in bodies]

    def remove_thing(self, thing: Thing) -> None:
        self.let_go_of({self.body(thing)})
        self.set_heat(thing, None, None)
        self.props.park(thing.prop)
        del self.state.things[thing.name]
        self.call_off(thing)

    def remove_puppet(self, puppet: lodur.Character) -> None:
        self.let_go_of(self.bodies(puppet).tolist())
        del self.state.roles[puppet.name]
        self.state.wet_until.pop(puppet.name, None)
        self.crowd.remove(puppet)

    def clear_loose_limbs(self) -> None:
        self.let_go_of([body for limb in self.loose_limbs().values() for body in limb.values()])
        self.stage.clear_loose_limbs()
        self.state.limbs.clear()

    def call_off(self, lure: Thing) -> None:
        """Those who wanted it no longer do."""
        for name, (objective, _) in lure.lured.items():
            if name in self.crowd and self.crowd[name].objective == objective:
                self.crowd[name].want(None)
        lure.lured.clear()

    def set_heat(self, thing: Thing, parts: float | None, flames: float | None) -> None:
        if thing.celsius != (parts, flames):
            for geom in self.props.active_geoms(thing.prop):
                self.stage.heat(geom, parts)
            self.stage.heat(self.props.flame(thing.prop), flames)
            thing.celsius = parts, flames

    def push(self, body: int, impulse: Floats, point: Floats | None = None, seconds: float = BRIEF_S) -> None:
        if self.model.body_treeid[body] >= 0:
            self.state.pushes.append(push_on(self.data, body, impulse, seconds, point))

    def role(self, name: str) -> Role:
        return self.state.roles[name]

    def show(self, kind: EffectKind, at: Floats, size: float, direction: Floats | None = None) -> None:
        self.effects.append(Effect(kind, vector(at), size, None if direction is None else vector(direction)))

    def note(self, who: str, cause: str, words: str, notable: bool = True) -> None:
        self.notes.append(Happening(self.time, who, "world", None, cause, None, f"{who} {words}", notable))

    def save(self) -> Saved:
        return Saved(self.stage.snapshot(), self.state.copy())

    def restore(self, saved: Saved) -> None:
        self.state = state = saved.state.copy()
        self.props.match({thing.prop: thing.kind for thing in state.things.values()})
        self.links.match(state.ties.values())
        self.stage.restore(saved.stage)
        self.hands.release_all()
        self.effects.clear()
        self.notes.clear()

    def refresh(self) -> None:
        """Make a change show at once, though time stands still."""
        self.stage.tick(0.0)
        mujoco.mj_kinematics(self.model, self.data)
