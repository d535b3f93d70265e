"""Reads an engine's world once for each stretch of physics that the game has stepped, and reports it to the crowd."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np

from lodur.api.character import Character
from lodur.api.crowd import Crowd
from lodur.api.labels import MOST_KEPT
from lodur.common import checks
from lodur.common.envelope import layout_of
from lodur.core.model.anatomy import MUSCLE_COUNT, PELVIS, REGION_COUNT
from lodur.core.model.stimuli import HOTTEST_CELSIUS, ZERO_CELSIUS_K
from lodur.core.perception.fields import NO_HEAT
from lodur.core.state.ranges import HUGE, check_within
from lodur.host import engine_checks
from lodur.host.engine import Contacts, Engine, Geometry
from lodur.host.hands.handholds import gap_to_origin
from lodur.host.hands.table import GripTable
from lodur.host.meshes import MeshBuilder, Meshes
from lodur.host.navigation.planner import Planner
from lodur.host.pool import PuppetPool
from lodur.host.sensing.contacts import read_contacts
from lodur.host.sensing.ground import NEAR, read_ground
from lodur.host.sensing.landings import LANDING, Landings
from lodur.host.sensing.movers import read_movers
from lodur.host.sensing.radiation import read_radiation
from lodur.host.sensing.records import SHAPE
from lodur.host.sensing.reports import Reports
from lodur.host.sensing.surroundings import read_surroundings
from lodur.host.settings import FASTEST_PUPPET
from lodur.host.shapes import PUPPET_RADIUS_M
from lodur.host.torque import find_efforts
from lodur.jit import Array, bind

MOST_NAMED = MOST_KEPT // 2  # of a level's things; the rest of a crowd's names are left to the game
PARTING_N = 50.0  # the most that is felt of such a contact
LOOSE_LIMB = "severed limb"

_NO_CONTACTS = Contacts(np.zeros((0, 2), np.int64), np.zeros((0, 3, 3)), np.zeros(0))


class Sensors:
    def __init__(self, engine: Engine, crowd: Crowd, pool: PuppetPool) -> None:
        self._engine, self._crowd, self._pool = engine, crowd, pool
        self._efforts = np.zeros((crowd.capacity, MUSCLE_COUNT))
        self._find_efforts = bind(find_efforts, pool.limits_nm, self._efforts)
        self._reports: list[Callable[..., None]] = [crowd.report_contacts, crowd.report_heat, crowd.report_movers]
        self._landing_rows = np.zeros(crowd.capacity, LANDING)
        self._sources: dict[str, int] = {}
        self._shapes = np.zeros(0, SHAPE)
        self._rows_by_key: dict[Hashable, int] = {}
        self._watched_for: np.ndarray | None = None  # the active slots for which `_watched` was made
        self._meshes = MeshBuilder()
        self.bystanders = np.zeros(0, np.int64)  # the kinematic characters near a simulated one
        self.parting: list[int] = []  # the slots whose puppets were handed over inside something
        self.planner = Planner(crowd._tables.characters)
        self.hands = GripTable(engine, crowd)
        self._take_geometry(engine.geometry())

    def survey(self) -> Geometry:
        """The engine's geometry. Shapes that have entered or left it are taken in."""
        engine = self._engine
        world = engine.geometry()
        if world is not self._world or not (engine.is_trusted or list(engine.level_shapes()) == self._level):
            self._take_geometry(world)
        return world

    def add_puppet(self, character: Character) -> None:
        world = self.survey()
        if not self._engine.is_trusted:
            self._check_indices()
        slot = character.slot
        self._shapes["source"][world.puppet_shapes[slot]] = self._crowd.source_id(character)
        for table in (self._landing_rows, self._near):
            table[slot : slot + 1].view(np.uint8)[:] = 0  # far quicker than assigning each field

    def heat(self, rows: list[int], celsius: float | None) -> None:
        self.survey()
        self._shapes["celsius"][rows] = NO_HEAT if celsius is None else celsius
        self._find_heated()

    def name_thing(self, name: str) -> list[int]:
        """Marks the shapes of the thing of this name, for the hands. Returns their rows."""
        found = self._engine.find_thing(name)
        self.survey()
        source, shapes = self._crowd.source_id(name), self._shapes
        shapes["thing_source"][shapes["thing_source"] == source] = 0
        for row, position, rotation in found:
            checks.whole_number("The row of a thing's shape", row, 0, len(shapes) - 1)
            shapes["thing_source"][row], shapes["position_in_thing"][row] = (
                source,
                checks.vector("A position", position),
            )
            shapes["rotation_in_thing"][row] = checks.array("A rotation", rotation, (4,))
        return [each.row for each in found]

    def nearest_to_origin(self, rows: list[int]) -> int:
        """Of a named thing's shapes, the one that a hand at its origin holds."""
        return min(rows, key=lambda row: gap_to_origin(self._world, self._shapes, row))

    def level_for_figures(self) -> tuple[Geometry, Meshes, Array, Array, Array, Array]:
        """The level, as the senses of kinematic characters take it."""
        return self.survey(), self._hierarchies, self._shapes, self.level_rows, self._heated, self._movers

    def fixed_level(self) -> tuple[Geometry, Meshes, Array]:
        """With the rows of the shapes that cannot move."""
        return self.survey(), self._hierarchies, self._fixed

    def obstacles(self, slot: int) -> tuple[Geometry, Meshes, Array]:
        """With the rows of the level's shapes and of the puppets near a character that has none, all up to date."""
        world, places, slots = self.survey(), self._crowd._tables.characters["position_world"], self._pool.active_slots
        is_near = np.abs(places[slots, PELVIS] - places[slot, PELVIS]).max(axis=1) < 2 * PUPPET_RADIUS_M
        puppets = world.puppet_shapes[slots[is_near]].ravel()
        self._engine.update_geometry(np.concatenate([self._movers, puppets]))
        return world, self._hierarchies, np.concatenate([self.level_rows, puppets])

    def read(self, dt: float) -> None:
        """Report the `dt` seconds that have just been stepped."""
        engine, slots, world = self._engine, self._pool.active_slots, self.survey()
        self.report_poses(slots)
        movers, heated = self._movers, self._heated
        contacts = engine.read_contacts(dt) or _NO_CONTACTS
        if not engine.is_trusted:
            contacts = engine_checks.checked_contacts(contacts, engine.samples_contacts)
        pairs, vectors, times = contacts
        count = len(pairs)
        if self.parting:
            self._soften(pairs, vectors, dt)
        if len(movers) or len(heated) or self._landings or self.hands.is_busy:
            if self._watched_for is not slots:
                self._watched = np.concatenate([movers, heated, world.puppet_shapes[slots].ravel()])
                self._watched_for = slots
            engine.update_geometry(self._watched)
        if not engine.is_trusted:
            self._check_indices()
        if self._landings:
            self._landings.follow(slots, pairs, vectors, times, dt)

        if (most_rows := 2 * count + len(movers) + len(heated) * len(slots) * (REGION_COUNT + 2)) > self._room:
            self._make_room(2 * most_rows)
        self.hands.read(slots, dt)
        if len(movers):
            self._read_movers(movers, slots, dt)
        self._read_ground(slots)
        is_good = not count or self._read_contacts(pairs, vectors)
        if len(heated):
            self._read_radiation(heated, slots)
        counts = self._counts.tolist()
        self._counts.fill(0)
        if not is_good:
            raise ValueError(f"A contact names shape {pairs.max()}, and the geometry has {len(self._shapes)} shapes.")
        for table, rows in enumerate(counts):
            if rows:
                self._reports[table](*self._first_rows(table, rows))
        everyone = np.concatenate([slots, self.bystanders]) if len(self.bystanders) else slots
        if self._read_surroundings(heated, slots, everyone) or self.planner.is_busy:
            self.planner.plan(slots, self._crowd.time)

    def report_poses(self, slots: np.ndarray) -> None:
        positions, rotations, torques = self._engine.read_regions(slots)
        if not self._engine.is_trusted:
            torques = checks.array("torques", torques, (len(slots), MUSCLE_COUNT))
        self._find_efforts(slots, torques)
        self._crowd.report_poses(slots, positions, rotations, self._efforts[: len(slots)])

    def forget_motion(self) -> None:
        """Take the world as it now stands for one that has been still."""
        world = self.survey()
        self._engine.update_geometry(self._movers)
        self._shapes["position"], self._shapes["velocity"], self._shapes["speed"] = world.shape_position, 0, 0
        self._landing_rows[:] = 0

    def level_digest(self) -> str:
        """Tells a level from one with other shapes."""
        self.survey()
        return self._level_digest

    def snapshot(self) -> list[bytes]:
        self.survey()
        return [self._shapes[self.level_rows].tobytes(), self._landing_rows[self._pool.active_slots].tobytes()]

    def checked(self, saved_shapes: bytes, saved_landings: bytes, labels: int, puppets: int) -> tuple[np.ndarray, ...]:
        """Call this under `refusing_damage`."""
        shapes, landings = np.frombuffer(saved_shapes, SHAPE), np.frombuffer(saved_landings, LANDING)
        if (len(shapes), len(landings)) != (len(self.level_rows), puppets):
            raise ValueError("it senses another number of shapes or puppets")
        check_within("a source", np.r_[shapes["source"], shapes["thing_source"], landings["source"]], 0, labels - 1)
        check_within("the puppet that a shape struck", shapes["struck_slot"], 0, self._crowd.capacity)
        celsius = shapes["celsius"]
        check_within("a shape's temperature", celsius[celsius != NO_HEAT], -ZERO_CELSIUS_K, HOTTEST_CELSIUS)
        check_within("a shape's position", shapes["position"], -HUGE, HUGE)
        for name in ("velocity", "speed", "position_in_thing", "rotation_in_thing", "is_wanted", "is_held"):
            check_within(f"a shape's {name}", shapes[name], -checks.LARGEST, checks.LARGEST)
        for name in LANDING.names or ():
            check_within(f"a landing's {name}", landings[name], -checks.LARGEST, checks.LARGEST)
        check_within("the latest reading of a landing", landings["latest"], 0, 1)
        check_within("the cushioning of a landing", landings["cushioning"], 0, 1)
        check_within("the normal of a landing", landings["normal_world"], -1.001, 1.001)
        check_within("the speed of a landing", landings["approach"], 0, FASTEST_PUPPET * 2)
        return shapes, landings

    def restore(self, shapes: np.ndarray, landings: np.ndarray) -> None:
        """Call this once the crowd, the pool and the engine have been restored."""
        self._sources.clear()
        self.survey()
        self._name_articulations()
        self._shapes[self.level_rows] = shapes
        self._near["frames_left"] = 0
        self._landing_rows[:] = 0
        self._landing_rows[self._pool.active_slots] = landings
        self._find_heated()

    def _soften(self, pairs: Array, vectors: Array, dt: float) -> None:
        """The force with which an engine parts two shapes that overlap is no blow."""
        shapes = self._world.puppet_shapes[self.parting]
        is_theirs = np.isin(pairs, shapes).any(axis=1)
        newtons = np.linalg.norm(vectors[is_theirs, 2], axis=1, keepdims=True) / dt
        vectors[is_theirs, 2] *= PARTING_N / np.maximum(newtons, PARTING_N)

    def _check_indices(self) -> None:
        engine_checks.check_indices(self._world, self._pool.active_slots)
        engine_checks.check_puppets(self._world, self._pool.active_slots, self._crowd.capacity)

    def _take_geometry(self, world: Geometry) -> None:
        engine_checks.check_geometry(world, self._pool.active_slots)
        level, before = list(self._engine.level_shapes()), self._shapes
        if not self._engine.is_trusted:
            engine_checks.check_level(level, world)
        self._level, self.level_rows = level, np.array([each.row for each in level], np.int64)
        self._engine.update_geometry(self.level_rows)
        self._world, self._shapes = world, (shapes := np.zeros(len(world.shape_kind), SHAPE))
        shapes["celsius"], shapes["position"] = NO_HEAT, world.shape_position
        self._name_articulations()
        for key, row, name, _ in level:
            if key in self._rows_by_key:
                shapes[row] = before[self._rows_by_key[key]]
            shapes["source"][row] = self._source_of(name)
        self._rows_by_key = {each.key: each.row for each in level}
        self._level_digest = layout_of([each.name for each in level]).hex()
        self._movers = np.array([each.row for each in level if each.can_move], np.int64)
        self._find_heated()
        is_sampled = self._engine.samples_contacts
        self._landings = Landings(self._crowd, world, shapes, self._landing_rows) if is_sampled else None
        self._bind_ground()
        self.hands.take_geometry(world, shapes, level)
        self._make_room(256)

    def _bind_ground(self) -> None:
        triangles = self._engine.level_triangles()
        for row, corners in triangles.items():
            checks.whole_number("The row of a mesh", row, 0, len(self._shapes) - 1)
            if corners.shape[1:] != (3, 3) or not (len(corners) and np.isfinite(corners).all()):
                raise ValueError(f"The triangles of shape {row} must be finite, with shape (n, 3, 3).")
        meshes = self._hierarchies = self._meshes.build(len(self._shapes), triangles)
        self._near = np.zeros(self._crowd.capacity, NEAR)
        fixed, characters = np.setdiff1d(self.level_rows, self._movers), self._crowd._tables.characters
        self._fixed = fixed
        shared = self._world, meshes, self._shapes, characters, self._near, fixed, self._movers
        self._read_ground = bind(read_ground, *shared)
        scratch = np.zeros_like(self.level_rows), np.zeros((len(self.level_rows), 6))
        self._read_surroundings = bind(read_surroundings, *shared, self.level_rows, *scratch)
        self.planner.take_geometry(self._world, meshes, self._shapes, self.level_rows)

    def _name_articulations(self) -> None:
        """Overwrites the sources of the level's shapes too."""
        sources = self._shapes["source"]
        sources[:] = self._crowd.source_id(LOOSE_LIMB)
        for character in self._crowd:
            if character.slot in self._pool.rigs:
                sources[self._world.puppet_shapes[character.slot]] = self._crowd.source_id(character)

    def _source_of(self, name: str) -> int:
        """A thing whose name cannot be shown is no source."""
        if name not in self._sources and len(self._sources) < MOST_NAMED and name.strip() and name.isprintable():
            self._sources[name] = self._crowd.source_id(name[: checks.LONGEST_NAME])
        return self._sources.get(name, 0)

    def _find_heated(self) -> None:
        self._heated = np.flatnonzero(self._shapes["celsius"] != NO_HEAT)
        self._watched_for = None

    def _make_room(self, room: int) -> None:
        reports = Reports.with_room(room)
        self._room, self._counts, columns = room, reports.counts, reports.columns()
        self._first_rows = lru_cache(256)(lambda table, rows: [column[:rows] for column in columns[table]])
        shared = self._world, reports, self._shapes
        self._read_movers, self._read_contacts = bind(read_movers, *shared), bind(read_contacts, *shared)
        self._read_radiation = bind(read_radiation, *shared, self._hierarchies, self.level_rows)
        self.hands.bind_reading(self._hierarchies, reports, self.level_rows, self._movers)
