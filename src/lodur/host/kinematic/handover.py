"""Passes characters between the game's poses and the physics."""

from functools import lru_cache
from typing import Any

import numpy as np

from lodur.api.character import Character
from lodur.api.crowd import Crowd
from lodur.body import Body, Rig
from lodur.common import checks
from lodur.core.model.anatomy import REGION_COUNT
from lodur.core.model.clock import STEP_S
from lodur.core.state.ranges import HUGE, check_within
from lodur.host.engine import Engine
from lodur.host.kinematic import clearance, needs, passing, posing, senses
from lodur.host.kinematic.records import FIGURE, URGENT_NEED, largest_of
from lodur.host.pool import PuppetPool
from lodur.host.sensing.sensors import Sensors
from lodur.host.shapes import BOX, CAPSULE, KINDS
from lodur.jit import Array, bind

LONGEST_WAITING_PUSH_S, PARTING_S, RETRY_S = 1.0, 0.7, 0.5
_SHAPE_FIELDS = ("shape_kind", "shape_size", "shape_centre", "is_along_y")


class Handover:
    def __init__(self, engine: Engine, crowd: Crowd, pool: PuppetPool, sensors: Sensors, body: Body, most: int) -> None:
        self._engine, self._crowd, self._pool = engine, crowd, pool
        self._sensors, self._body, self._most = sensors, body, most
        self._tables, self.is_shared = crowd._tables, most < crowd.capacity
        self.figures = np.zeros(crowd.capacity, FIGURE)
        self._is_kinematic, self._serials, self._is_posed = (
            self.figures[name] for name in ("is_kinematic", "serial", "is_posed")
        )
        self.is_busy = False  # some character is or has been kinematic
        self._is_stale = False  # a pose has been given, and the regions are not yet there
        self._frame_s = STEP_S
        self._waiting_pushes: dict[int, tuple[float, list[tuple[int, Array]]]] = {}  # by slot: when, and each region's
        self._places, self._slots = np.zeros((crowd.capacity, 3)), np.zeros((3, crowd.capacity), np.int64)
        self._take_poses = bind(posing.take_game_poses, self.figures, self._tables.characters)
        self._shows_given = bind(posing.shows_given_pose, self.figures)

    def has_room(self) -> bool:
        return len(self._pool.rigs) < self._most

    def is_kinematic(self, slot: int) -> bool:
        return bool(self._is_kinematic[slot]) and self.knows(slot)

    def is_posed(self, slot: int) -> bool:
        return bool(self._is_posed[slot])

    def knows(self, slot: int) -> bool:
        return bool(self._serials[slot] == self._crowd.serials[slot])

    def enrol(self, character: Character) -> None:
        slot = character.slot
        self.figures[slot : slot + 1].view(np.uint8)[:] = 0
        self._serials[slot], figure = self._crowd.serials[slot], self.figures[slot]
        for name, values in zip(_SHAPE_FIELDS, _shapes_of(character.height, character.weight), strict=True):
            figure[name] = values
        self._waiting_pushes.pop(slot, None)

    def put(self, slot: int, pose: Array, ground_z: float | None = None) -> None:
        """Gives a character that has no puppet this pose until the game's next, with its lowest point at `ground_z`."""
        figure, self.is_busy = self.figures[slot], True
        if not figure["is_kinematic"]:
            passing.become_kinematic(self.figures, self._tables.characters, slot)
        figure["shown"], figure["speed"], figure["steady_s"] = pose, 0.0, needs.STEADY_S
        figure["is_fresh"] = figure["is_continuous"] = figure["fade_left_s"] = 0
        figure["given"] = pose
        figure["is_following"] = figure["is_posed"] and self._tables.characters["conscious"][slot]
        posing.pose_fresh(self.figures[slot : slot + 1], self._tables.characters[slot : slot + 1])
        if ground_z is not None:
            pose[2] += ground_z - senses.lowest_of(self.figures, self._tables.characters, slot)
            self.put(slot, pose)

    def set_poses(self, slots: Array, angles: Array, positions: Array, rotations: Array) -> int:
        """Returns the first bad row, or -1."""
        if (bad := self._take_poses(slots, angles, positions, rotations)) < 0:
            self.is_busy = self._is_stale = True
            if not (self._is_posed[slots[0]] if len(slots) == 1 else self._is_posed[slots].all()):
                for slot in slots[self._is_posed[slots] == 0].tolist():
                    self._follow_from_now(slot)
        return int(bad)

    def _follow_from_now(self, slot: int) -> None:
        """The unconscious follow no poses until they are resumed."""
        figure, me = self.figures[slot], self._tables.characters[slot]
        figure["is_posed"] = 1
        if me["conscious"]:
            if not figure["is_kinematic"]:
                self._take_body(slot)
            figure["is_following"], figure["is_continuous"] = 1, 0

    def pose(self, slot: int) -> Array:
        return self.figures["given" if self._shows_given(slot) else "shown"][slot].copy()

    def refresh(self) -> None:
        if self._is_stale:
            posing.pose_fresh(self._used(), self._tables.characters)
            self._is_stale = False

    def first_hit(self, start: Array, way: Array, ignored: int) -> tuple[float, int, int, Array]:
        self.refresh()
        normal = np.zeros(3)
        return *senses.first_figure_hit(self._used(), self._tables.characters, start, way, ignored, normal), normal

    def _used(self) -> Array:
        return self.figures[: self._tables.slots_used]

    # Each tick

    def sense(self) -> None:
        figures, tables = self._used(), self._tables
        posing.advance_poses(figures, tables.characters)
        scratch, nearby, _ = self._slots
        count = senses.sense_figures(
            figures, tables.characters, tables.species, self._places, scratch, *self._sensors.level_for_figures(),
            self._pool.active_slots, nearby,
        )  # fmt: skip
        self._sensors.bystanders, self._is_stale = nearby[:count].copy(), False

    def hand_over(self, dt: float) -> None:
        """Call this once the core has ticked."""
        figures, tables, needy, self._frame_s = self._used(), self._tables, self._slots[2], dt
        count = needs.assess(figures, tables.characters, tables.logs, self._pool.active_slots, needy, dt)
        for slot in needy[:count].tolist():
            if not (self._lend(slot) or self.figures["wedged_s"][slot]):
                break
        posing.show_poses(figures, tables.characters, dt)
        if self._sensors.parting:
            self._find_parting()

    def _find_parting(self) -> None:
        self._sensors.parting = [each for each in self._pool.rigs if self.figures["parting_s"][each]]

    # Passing to the physics

    def simulate(self, slot: int, may_move: bool = True) -> None:
        if self.is_kinematic(slot):
            self._lend(slot, is_forced=True, may_move=may_move)

    def move_clear(self, slot: int, obstacles: clearance.Obstacles, allowed_m: float) -> tuple[float, float]:
        """Takes a kinematic character out of these shapes. Returns how far it moved, and how deep it still is."""
        characters, scratch = self._tables.characters, np.empty_like(obstacles[2])
        moved_m, left_m = clearance.move_clear(self.figures, characters, slot, *obstacles, scratch, allowed_m)
        self.figures["parting_s"][slot] = PARTING_S * (left_m > 0)
        return moved_m, left_m

    def strike(self, slot: int) -> bool:
        """Returns whether a character that has been hit has a body. If not, it has the next that comes free."""
        if self.is_kinematic(slot):
            self.figures["need"][slot] = URGENT_NEED
            return self._lend(slot)
        self.figures["steady_s"][slot], self.figures["has_recovered"][slot] = 0.0, 0
        self.figures["importance"][slot] = max(self.figures["importance"][slot], passing.JUST_HIT_IMPORTANCE)
        return True

    def push_later(self, slot: int, pushes: list[tuple[int, Array]]) -> None:
        self._waiting_pushes[slot] = self._crowd.time, self._waiting_pushes.get(slot, (0.0, []))[1] + pushes

    def _lend(self, slot: int, is_forced: bool = False, may_move: bool = True) -> bool:
        """Takes a body from a less important character, if none is free. One that is wedged in must be forced."""
        figure, me, pool = self.figures[slot], self._tables.characters[slot], self._pool
        is_full = not self.has_room()
        if is_full and (lender := passing.choose_lender(self.figures, pool.active_slots, slot, is_forced)) < 0:
            return False
        before = self.figures[slot : slot + 1].tobytes()
        posing.find_start(self.figures, slot, self._frame_s)
        left_m = self.move_clear(slot, self._sensors.obstacles(slot), clearance.HARMLESS_M)[1] if may_move else 0.0
        if left_m > clearance.WEDGED_M and not is_forced:
            self.figures[slot : slot + 1] = np.frombuffer(before, FIGURE)
            figure["wedged_s"] = RETRY_S
            posing.pose_fresh(self.figures[slot : slot + 1], self._tables.characters[slot : slot + 1])
            return False
        if is_full:
            self.give_up_body(lender)
        character = self._crowd._character_in(slot)
        pool.bind(slot, int(me["serial"]), rig := rig_of(character.height, character.weight), figure["missing"])
        self._sensors.add_puppet(character)
        self._engine.set_state(slot, figure["shown"].copy(), figure["speed"].copy())
        self._body.fit(slot, rig)
        self._sensors.report_poses(np.array([slot]))
        passing.become_simulated(self.figures, self._tables.characters, self._tables.logs, slot, self._tables.steps)
        pool.match_limbs()
        if figure["parting_s"]:
            self._find_parting()
        time, pushes = self._waiting_pushes.pop(slot, (-np.inf, []))
        pushes = [each for each in pushes if not me["missing"][each[0]]]  # a lost limb has no mass to take one
        if pushes and self._crowd.time - time <= LONGEST_WAITING_PUSH_S:
            rows = self._sensors.survey().puppet_shapes[slot, [region for region, _ in pushes]]
            self._engine.update_geometry(rows)
            self._engine.push(rows, np.array([each for _, each in pushes]), self._sensors.survey().shape_position[rows])
        return True

    # Passing back

    def give_up_body(self, slot: int) -> None:
        self._take_body(slot)
        passing.settle_lender(self.figures, self._tables.characters, slot)

    def resume(self, slot: int) -> None:
        if not self._is_kinematic[slot]:
            self._take_body(slot)
        passing.fade_to_game(self.figures, slot)

    def _take_body(self, slot: int) -> None:
        figure, self.is_busy = self.figures[slot], True
        figure["shown"], figure["speed"] = self._engine.get_state(slot)
        self._pool.remove(slot)
        passing.become_kinematic(self.figures, self._tables.characters, slot)

    # Snapshots

    def snapshot(self) -> tuple[dict[str, Any], bytes]:
        pushes = [
            [slot, time, [[region, *each.tolist()] for region, each in pushes]]
            for slot, (time, pushes) in self._waiting_pushes.items()
        ]
        facts = {"is_busy": int(self.is_busy), "frame_s": self._frame_s, "pushes": pushes}
        return facts | {"bystanders": self._sensors.bystanders.tolist()}, self._used().tobytes()

    def checked(self, facts: dict[str, Any], stored: bytes, simulated: list[int]) -> tuple[Any, ...]:
        """Call this under `refusing_damage`."""
        figures, last = np.frombuffer(stored, FIGURE), self._crowd.capacity - 1
        if (
            len(figures) > self._crowd.capacity
            or max(simulated, default=-1) >= len(figures)
            or figures["is_kinematic"][simulated].any()
        ):
            raise ValueError("it has the wrong kinematic characters")
        for name in FIGURE.names or ():
            check_within(f"a character's {name}", figures[name], -largest_of(name), largest_of(name))
        if (
            not np.isin(figures["shape_kind"], (0, BOX, CAPSULE)).all()
            or (figures["fade_left_s"] > figures["fade_s"]).any()
        ):
            raise ValueError("a kinematic character is out of range")
        pushes = {
            checks.whole_number("slot", slot, 0, last): (
                checks.number("time", time, 0, HUGE),
                [
                    (checks.whole_number("region", region, 0, REGION_COUNT - 1), np.array(checks.vector("push", push)))
                    for region, *push in each
                ],
            )
            for slot, time, each in facts["pushes"]
        }
        bystanders = np.array([checks.whole_number("slot", each, 0, last) for each in facts["bystanders"]], np.int64)
        is_busy = bool(checks.whole_number("is_busy", facts["is_busy"], 0, 1))
        return figures, is_busy, checks.number("frame_s", facts["frame_s"], 1e-9, 1), pushes, bystanders

    def restore(self, figures: Array, is_busy: bool, frame_s: float, pushes: Any, bystanders: Array) -> None:
        self.figures[len(figures) : max(self._serials.nonzero()[0], default=0) + 1].view(np.uint8)[:] = 0
        self.figures[: len(figures)], self.is_busy, self._frame_s = figures, is_busy, frame_s
        self._waiting_pushes, self._sensors.bystanders, self._is_stale = pushes, bystanders, is_busy
        self._find_parting()


@lru_cache(maxsize=256)
def rig_of(height: float, weight: float) -> Rig:
    """A rig works out its segments and joints once."""
    return Rig(height, weight)


@lru_cache(maxsize=256)
def _shapes_of(height: float, weight: float) -> tuple[list[Any], ...]:
    shapes = [segment.shape for segment in rig_of(height, weight).segments]
    return tuple(
        map(list, zip(*((KINDS[each.kind], each.size, each.centre, each.axis == "y") for each in shapes), strict=True))
    )
