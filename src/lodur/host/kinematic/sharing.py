"""Shares an engine's few puppets, and a body's few rows, among many characters.

The stage goes on calling a puppet by its character's slot. The engine and the body know it by its own, from 0 up.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from lodur.api.crowd import Crowd
from lodur.body import Body, JointDrives, Rig, Targets
from lodur.common import checks
from lodur.core.maths.vectors import Vector
from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.host.body_calls import BodyCalls
from lodur.host.engine import NOBODY, Contacts, Engine, Geometry, LevelShape, ShapeHit, ThingShape
from lodur.host.hands.records import NO_ROW
from lodur.host.settings import DEFAULT_CAPACITY, LARGEST_CAPACITY, MOST_CHARACTERS


def shared_room(capacity: int | None, simulated: int | None) -> tuple[int | None, int | None]:
    """From a binding's arguments: the engine's capacity, and the stage's if that is larger."""
    if simulated is None:
        return capacity, None
    characters = checks.whole_number("capacity", DEFAULT_CAPACITY if capacity is None else capacity, 1, MOST_CHARACTERS)
    return checks.whole_number("simulated", simulated, 1, min(characters, LARGEST_CAPACITY)), characters


class SharedEngine(Engine):
    def __init__(self, engine: Engine, capacity: int) -> None:
        super().__init__(engine.capacity)
        self.capacity, self.inner = capacity, engine
        self.how_to_step, self.samples_contacts = engine.how_to_step, engine.samples_contacts
        self.is_trusted, self.can_grip = engine.is_trusted, engine.can_grip
        self.owners = np.full(engine.capacity, NOBODY)  # by puppet, its character's slot
        self.puppets = np.full(capacity, NOBODY)  # and the other way
        self._wanted: dict[int, int] = {}  # by slot, the puppet that a snapshot has
        self._seen: Geometry | None = None

    def keep_for(self, state: dict[str, Any]) -> list[int]:
        """Before a restore. Returns the slots that have another puppet than in the snapshot, and must give it up."""
        self._wanted = {slot: puppet for puppet, slot in enumerate(state["owners"]) if slot != NOBODY}
        return [
            slot
            for puppet, slot in enumerate(self.owners.tolist())
            if slot != NOBODY and self._wanted.get(slot) != puppet
        ]

    def _own(self, articulation: int) -> int:
        is_limb = articulation >= self.capacity
        return articulation - self.capacity + self.inner.capacity if is_limb else int(self.puppets[articulation])

    def _ours(self, articulations: Iterable[int]) -> list[int]:
        count = self.inner.capacity
        return [each - count + self.capacity if each >= count else int(self.owners[each]) for each in articulations]

    def add_puppet(self, slot: int, rig: Rig, missing: np.ndarray) -> None:
        puppet = self._wanted.pop(slot, int(np.argmin(self.owners)))
        self.inner.add_puppet(puppet, rig, missing)
        self.owners[puppet], self.puppets[slot] = slot, puppet
        self.geometry()  # the new puppet's shapes may be in new tables
        self._mark_owners()

    def add_loose_limb(self, limb_id: int, rig: Rig, regions: tuple[str, ...], slot: int | None) -> None:
        self.inner.add_loose_limb(self._own(limb_id), rig, regions, None if slot is None else self._own(slot))

    def remove(self, articulation: int) -> None:
        self.inner.remove(self._own(articulation))
        if articulation < self.capacity:
            self.owners[self.puppets[articulation]], self.puppets[articulation] = NOBODY, NOBODY
            self._mark_owners()  # in the tables as last seen, since an engine may be slow to make new ones

    def set_missing(self, slot: int, missing: np.ndarray) -> None:
        self.inner.set_missing(self._own(slot), missing)

    def set_state(self, articulation: int, pose: np.ndarray, speed: np.ndarray) -> None:
        self.inner.set_state(self._own(articulation), pose, speed)

    def drive(self, drives: JointDrives, may_sleep: np.ndarray, dt: float) -> None:
        self.inner.drive(JointDrives._make(each[self.owners] for each in drives), may_sleep[self.owners], dt)

    def set_grips(self, grips: np.ndarray) -> None:
        own = grips.reshape(-1, 2)[self.owners]
        own["row"][self.owners == NOBODY] = NO_ROW
        self.inner.set_grips(own.ravel())

    def move_thing(self, row: int, pose: np.ndarray, speed: np.ndarray) -> None:
        self.inner.move_thing(row, pose, speed)

    def push(self, rows: np.ndarray, impulses: np.ndarray, points: np.ndarray) -> None:
        self.inner.push(rows, impulses, points)

    def get_things(self) -> dict[str, list[float]]:
        return self.inner.get_things()

    def set_things(self, things: dict[str, list[float]]) -> None:
        self.inner.set_things(things)

    def step_s(self) -> float:
        return self.inner.step_s()

    def reserved_slots(self) -> int:
        return self.inner.reserved_slots()

    def take_stepped_s(self) -> float:
        return self.inner.take_stepped_s()

    def get_state(self, articulation: int) -> tuple[np.ndarray, np.ndarray]:
        return self.inner.get_state(self._own(articulation))

    def read_states(self, slots: np.ndarray, poses: np.ndarray, speeds: np.ndarray) -> None:
        own, count = self.puppets[slots], self.inner.capacity
        own_poses, own_speeds = np.zeros((count, poses.shape[1])), np.zeros((count, speeds.shape[1]))
        self.inner.read_states(own, own_poses, own_speeds)
        poses[slots], speeds[slots] = own_poses[own], own_speeds[own]

    def read_regions(self, slots: np.ndarray) -> Any:
        return self.inner.read_regions(self.puppets[slots])

    def read_contacts(self, dt: float) -> Contacts | None:
        return self.inner.read_contacts(dt)

    def geometry(self) -> Geometry:
        if (world := self.inner.geometry()) is not self._seen:
            own_shapes = np.zeros((self.capacity, REGION_COUNT), np.int64)
            self._seen, self._world = (
                world,
                world._replace(shape_slot=world.shape_slot.copy(), puppet_shapes=own_shapes),
            )
            self._mark_owners()
        return self._world

    def _mark_owners(self) -> None:
        world, in_use = self._world, np.flatnonzero(self.owners != NOBODY)
        assert self._seen is not None
        world.shape_slot[:] = np.append(self.owners, NOBODY)[self._seen.shape_slot]
        world.puppet_shapes[self.owners[in_use]] = self._seen.puppet_shapes[in_use]

    def level_shapes(self) -> Sequence[LevelShape]:
        return self.inner.level_shapes()

    def level_triangles(self) -> dict[int, np.ndarray]:
        return self.inner.level_triangles()

    def update_geometry(self, rows: np.ndarray) -> None:
        self.inner.update_geometry(rows)

    def body(self, articulation: int, region: str) -> Any:
        return self.inner.body(self._own(articulation), region)

    def removed(self) -> Iterable[int]:
        return self._ours(self.inner.removed())

    def take_reset(self) -> bool:
        return self.inner.take_reset()

    def follow_edits(self) -> None:
        self.inner.follow_edits()

    def find_shapes(self, thing: object) -> list[int]:
        return self.inner.find_shapes(thing)

    def find_thing(self, name: str) -> list[ThingShape]:
        return self.inner.find_thing(name)

    def cast_ray(self, origin: np.ndarray, direction: np.ndarray, reach_m: float, rows: np.ndarray) -> ShapeHit | None:
        return self.inner.cast_ray(origin, direction, reach_m, rows)

    def ground_height(self, point: np.ndarray, rows: np.ndarray) -> float | None:
        return self.inner.ground_height(point, rows)

    def move_clear(self, slot: int, offsets: Iterable[Vector]) -> bool:
        return self.inner.move_clear(self._own(slot), offsets)

    def contain(
        self, articulations: Iterable[int], substeps: int, on_stopped: Callable[[list[int]], None]
    ) -> list[int]:
        own = map(self._own, articulations)
        return self._ours(self.inner.contain(own, substeps, lambda stopped: on_stopped(self._ours(stopped))))

    def snapshot_layout(self) -> object:
        return type(self.inner).__name__, self.inner.capacity, self.inner.snapshot_layout()

    def snapshot(self) -> dict[str, Any]:
        return self.inner.snapshot() | {"owners": self.owners.tolist()}

    def check_snapshot(self, state: dict[str, Any], articulations: list[int]) -> None:
        owners, slots = state.get("owners"), [each for each in articulations if each < self.capacity]
        if not (isinstance(owners, list) and len(owners) == self.inner.capacity):
            raise ValueError("This snapshot is damaged: it does not say who has each puppet.")
        if (
            sorted(checks.whole_number("An owner", each, 0, self.capacity) for each in owners if each != NOBODY)
            != slots
        ):
            raise ValueError("This snapshot is damaged: a puppet has the wrong owner.")
        limbs = [self._own(each) for each in articulations if each >= self.capacity]
        self.inner.check_snapshot(state, [*sorted(map(owners.index, slots)), *limbs])

    def restore(self, state: dict[str, Any]) -> None:
        self._wanted = {}
        self.inner.restore(state)


class SharedBody:
    def __init__(self, body: Body, engine: SharedEngine, crowd: Crowd) -> None:
        self._body, self._engine = body, engine
        self._calls = calls = BodyCalls(body, crowd, engine.owners)
        self._targets = Targets._make(np.zeros_like(each[engine.owners]) for each in crowd.body_targets)
        self._drives = JointDrives._make(np.zeros((len(JointDrives._fields), engine.capacity, MUSCLE_COUNT)))
        if calls.restore:
            self.snapshot, self.restore = calls.snapshot, calls.restore
        if sense := calls.sense:
            self.sense = lambda poses, speeds, time: sense(poses[engine.owners], speeds[engine.owners], time)

    def fit(self, slot: int, rig: Rig) -> None:
        self._body.fit(int(self._engine.puppets[slot]), rig)

    def track(self, targets: Targets) -> JointDrives:
        owners = self._engine.owners
        in_use = owners != NOBODY
        for own, every in zip(self._targets, targets, strict=True):
            own[:] = every[owners]
        self._targets.support[~in_use] = self._targets.strengths[~in_use] = 0
        drives = self._calls.track(self._targets)
        if drives is not self._calls.known_good:
            self._calls.check(drives)
        slots = owners[in_use]
        for every, own in zip(self._drives, drives, strict=True):
            every[slots] = own[in_use]
        return self._drives

    def follow(self, targets: np.ndarray, strengths: np.ndarray) -> JointDrives:
        raise NotImplementedError("A stage calls track.")
