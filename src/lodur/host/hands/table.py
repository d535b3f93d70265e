"""The stage's grips, kept right as shapes, puppets and snapshots come and go."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from lodur.api.crowd import Crowd
from lodur.common import checks
from lodur.core.entries.grips import take_grip
from lodur.core.model.anatomy import REGION_COUNT, REGIONS
from lodur.core.reflex.grasp import HOLD_ON_S
from lodur.core.state.ranges import HUGE, check_within
from lodur.host.engine import NOBODY, Engine, Geometry, LevelShape
from lodur.host.hands.records import GRIP, HOLD, NO_ROW
from lodur.host.hands.sense import read_hands
from lodur.host.hands.springs import DAMPING_S, drive_grips, put_in_hand
from lodur.host.meshes import Meshes
from lodur.host.sensing.reports import Reports
from lodur.jit import Array, bind


class GripTable:
    def __init__(self, engine: Engine, crowd: Crowd) -> None:
        self._engine, self._tables = engine, crowd._tables
        self.grips, self.holds = np.zeros(2 * crowd.capacity, GRIP), np.zeros(2 * crowd.capacity, HOLD)
        self.grips["row"] = NO_ROW
        self._offered = np.full((crowd.capacity, 2), NO_ROW)
        self.is_busy = self._is_engine_holding = False
        self._world: Geometry | None = None
        self._level: list[LevelShape] = []

    def take_geometry(self, world: Geometry, shapes: Array, level: list[LevelShape]) -> None:
        """Finds each held shape again, and lets go of one that has left the world."""
        rows = {each.key: each.row for each in level}
        keys: dict[int, Hashable] = {each.row: each.key for each in self._level}
        for index in self._in_use():
            assert self._world is not None
            row = int(self.grips["row"][index])
            if row in keys:
                row = rows.get(keys[row], NO_ROW)
            else:
                slot, region = self._world.shape_slot[row], self._world.shape_region[row]
                row = int(world.puppet_shapes[slot, region]) if slot != NOBODY and slot in world.shape_slot else NO_ROW
            self.grips["row"][index] = row
            if row == NO_ROW:
                self.drop(index)
        self._world, self._shapes, self._level, self._offered[:] = world, shapes, level, NO_ROW
        self._shared = world, shapes, self._tables.characters, self.grips, self.holds
        self._drive = bind(drive_grips, *self._shared, self._offered)

    def bind_reading(self, meshes: Meshes, reports: Reports, level_rows: Array, movers: Array) -> None:
        world, shapes, *tables = self._shared
        rows = self._offered, level_rows, movers, np.zeros_like(level_rows)
        self._read: Callable[..., bool] = bind(read_hands, world, meshes, shapes, reports, *tables, *rows)

    def read(self, slots: Array, dt: float) -> None:
        self.is_busy = self._read(self.is_busy, slots, dt)

    def drive(self, slots: Array, dt: float) -> None:
        """Call this while it `is_busy`, once the core has set its targets."""
        if self._engine.can_grip:
            is_holding = self._drive(slots, dt) > 0
            if is_holding or self._is_engine_holding:
                self._engine.set_grips(self.grips)
            self._is_engine_holding = is_holding

    def attach(self, slot: int, arm: int, row: int) -> None:
        assert self._world is not None
        roots = self._world.body_root[self._world.shape_body]
        for index in self._in_use():
            if index == 2 * slot + arm or roots[self.grips["row"][index]] == roots[row]:
                self.drop(index)
        source, characters = int(self._shapes["thing_source"][row]), self._tables.characters
        take_grip(characters, self._tables.species, slot, arm, 1, source, 0.0, 0.0, 0.0, 0.0)
        position, rotation = put_in_hand(*self._shared, slot, arm, row)
        self._engine.move_thing(
            row, np.array([*position, *rotation]), np.array([*characters["velocity_world"][slot], 0, 0, 0])
        )
        self.is_busy = True

    def regrip(self, slot: int, arm: int, row: int, source: int, saved: Any) -> None:
        """Makes a grip of a saved game again."""
        characters, grip, hold = self._tables.characters, self.grips[2 * slot + arm], self.holds[2 * slot + arm]
        take_grip(characters, self._tables.species, slot, arm, 1, source, saved.kilograms, 0.0, 0.0, 0.0)
        grip["row"], grip["damping_s"], grip["passes_through"] = row, DAMPING_S, saved.kilograms > 0
        for name in ("anchor_in_hand", "anchor_in_shape", "shape_in_hand"):
            grip[name] = getattr(saved, name)
        hold["serial"], hold["is_firm"], hold["source"] = characters["serial"][slot], 1, source
        hold["kilograms"], hold["is_seated"], hold["seat_in_shape"] = (
            saved.kilograms,
            saved.is_seated,
            saved.anchor_in_shape,
        )
        hold["seat_in_hand"] = saved.shape_in_hand if saved.is_seated else (1.0, 0.0, 0.0, 0.0)
        characters["noticed_holding_mask"][slot] |= 1 << arm
        characters["noticed_source"][slot, arm] = source
        if saved.region:
            characters["stand_region"][slot] = REGIONS.index(saved.region)
        if saved.is_caught:
            characters["grasping_mask"][slot] |= 1 << arm
            characters["grasp_left_s"][slot] = HOLD_ON_S
        self.is_busy = True

    def forget_puppet(self, slot: int) -> None:
        """Ends its grips and those on it, and withdraws the offers of either."""
        if self.is_busy and self._world:
            self._offered[slot] = NO_ROW
            self._offered[self._world.shape_slot[self._offered] == slot] = NO_ROW
            for index in self._in_use():
                if slot in (index // 2, self._world.shape_slot[self.grips["row"][index]]):
                    self.drop(index)
        if self._is_engine_holding:
            self._engine.set_grips(self.grips)

    def drop_all(self) -> None:
        for index in self._in_use():
            self.drop(index)

    def drop(self, index: int) -> None:
        slot, arm = divmod(index, 2)
        if self._tables.characters["serial"][slot] == self.holds["serial"][index]:
            self._tables.characters["grip"][slot, arm] = 0.0  # or it would count as a slip
            take_grip(self._tables.characters, self._tables.species, slot, arm, 0, 0, 0.0, 0.0, 0.0, 0.0)
        self.grips[index], self.holds[index] = 0, 0
        self.grips["row"][index] = NO_ROW

    def snapshot(self) -> tuple[dict[str, Any], bytes]:
        """A row is stored as a place in the level, or after those as a slot and a region, since rows can change."""
        places = {int(row): place for place, row in enumerate(self._rows_by_place())} if self.is_busy else {}
        used, offers = self._in_use(), np.argwhere(self._offered != NO_ROW).tolist()
        grips = self.grips[used]
        grips["row"] = [places[row] for row in grips["row"].tolist()]
        offered = [[slot, arm, places[int(self._offered[slot, arm])]] for slot, arm in offers]
        facts = {"used": used, "offered": offered, "is_busy": int(self.is_busy)}
        return facts, grips.tobytes() + self.holds[used].tobytes()

    def checked(self, facts: dict[str, Any], stored: bytes, labels: int, slots: list[int]) -> tuple[Any, ...]:
        """Call this under `refusing_damage`. `slots` are those that the snapshot has puppets in."""
        used = [checks.whole_number("a grip's hand", each, 0, len(self.grips) - 1) for each in facts["used"]]
        grips = np.frombuffer(stored[: len(used) * GRIP.itemsize], GRIP)
        holds = np.frombuffer(stored[len(used) * GRIP.itemsize :], HOLD)
        offered = np.array(facts["offered"], np.int64).reshape(-1, 3)
        if not len(set(used)) == len(used) == len(grips) == len(holds):
            raise ValueError("it has another number of grips")
        places = np.concatenate([grips["row"], offered[:, 2]]) - len(self._level)
        owners = {
            *(each // 2 for each in used),
            *offered[:, 0].tolist(),
            *(places[places >= 0] // REGION_COUNT).tolist(),
        }
        if not owners <= set(slots):
            raise ValueError("a grip belongs to no puppet")
        check_within("a held shape", places, -len(self._level), HUGE)
        check_within("a grip's arm", offered[:, 1], 0, 1)
        check_within("a grip's source", holds["source"], 0, labels - 1)
        for table in (grips, holds):
            for name in table.dtype.names or ():
                largest = HUGE if name == "serial" else checks.LARGEST
                check_within(f"a grip's {name}", table[name], -largest * (table[name].ndim > 1), largest)
        for rotations in (grips["shape_in_hand"], holds["seat_in_hand"][holds["is_seated"] != 0]):
            check_within("the length of a grip's rotation", np.linalg.norm(rotations, axis=1), 0.99, 1.01)
        return used, grips, holds, offered, bool(checks.whole_number("is_busy", facts["is_busy"], 0, 1) or used)

    def clear(self) -> None:
        """Before a restore: the engine lets go of everything, and the crowd is not told."""
        self.grips[:], self.holds[:] = 0, 0
        self.grips["row"], self._offered[:] = NO_ROW, NO_ROW
        if self._is_engine_holding:
            self._engine.set_grips(self.grips)

    def restore(self, used: list[int], grips: Array, holds: Array, offered: Array, is_busy: bool) -> None:
        """Call this once the geometry is that of the snapshot."""
        rows = self._rows_by_place()
        self.grips[used], self.holds[used], self.is_busy = grips, holds, is_busy
        self.grips["row"][used] = rows[grips["row"]]
        self._offered[offered[:, 0], offered[:, 1]] = rows[offered[:, 2]]
        self._is_engine_holding = bool(used)
        if used:
            self._engine.set_grips(self.grips)

    def _rows_by_place(self) -> Array:
        assert self._world is not None
        puppets = np.full((len(self._offered), REGION_COUNT), -2)
        for slot in np.unique(self._world.shape_slot[self._world.shape_slot != NOBODY]).tolist():
            puppets[slot] = self._world.puppet_shapes[slot]
        return np.concatenate([[each.row for each in self._level], puppets.ravel()]).astype(np.int64)

    def _in_use(self) -> list[int]:
        return np.flatnonzero(self.grips["row"] != NO_ROW).tolist()
