"""A crowd: layers 1 to 4 for any number of characters, with no engine."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lodur.api import snapshot
from lodur.api.character import Character, as_species
from lodur.api.parallel import ParallelTick
from lodur.api.readings import READINGS
from lodur.api.species import Species
from lodur.api.tables import Tables
from lodur.common import checks
from lodur.common.checks import array
from lodur.common.errors import CrowdFullError
from lodur.core.entries import batch, grips, reports
from lodur.core.entries.quirks import draw_quirks
from lodur.core.maths.vectors import ZERO, Vector
from lodur.core.model.anatomy import HANDS, LIMBS, MUSCLE_COUNT, NOWHERE, REFERENCE_HEIGHT_M, REGION_COUNT, REGIONS
from lodur.core.model.build import checked_build
from lodur.core.model.clock import LONGEST_FRAME_S, LONGEST_RUN_S, STEP_S, STEPS_PER_SECOND, TEMPO_RANGE, whole_steps
from lodur.core.model.events import EVENT_KINDS
from lodur.core.model.stimuli import Meaning, Named
from lodur.core.model.targets import TARGET_FIELDS, Targets
from lodur.core.state.records import FIELDS_BY_WRITER, LARGEST_CAPACITY
from lodur.core.tick import tick
from lodur.jit import bind, load_entries

MOST_MEANINGS = 1024
MOST_THREADS = 256
_STEPS_A_CALL = 500_000  # over all characters; Ctrl-C is heard between calls
_A_PLACE = f"a slot that holds a character, a region from 0 to {REGION_COUNT - 1}"
_A_CONTACT = f"{_A_PLACE}, a finite impulse, a speed of 0 or more and a known source"
EVENT_ROW = np.dtype([("time", "f8"), *((name, "i8") for name in ("slot", "who", "kind", "region", "cause", "source"))])
_A_SLOT = "a slot that holds a character"
READING_NAMES = ("behaviour", *READINGS)


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to a character. `kind` is one of `EVENT_KINDS`, and `who` is its name."""

    time: float
    who: str
    kind: str
    region: str | None
    cause: str | None
    source: str | None


class Traits(TypedDict, total=False):
    """The keywords of `Crowd.spawn`, for a stage's `spawn` to pass on."""

    species: str | Species
    resolve: float
    frozen: bool
    tempo: float
    height: float
    weight: float | None
    without: Iterable[str]


class Dropped(NamedTuple):
    """How much a flood has pushed out of the fixed buffers."""

    stimuli: int
    events: int


class Crowd:
    """Room for `capacity` characters. The same seed and the same calls give the same run, on any `threads`.

    A game's physics drives it with whole arrays. Each frame the game reports, calls `tick`, and reads `targets` and
    `strengths`. Vectors are in the world frame. A slot is `Character.slot`, a region is an index into
    `lodur.REGIONS`, and a source comes from `source_id`. One bad row refuses the whole call.
    """

    def __init__(self, capacity: int = 64, seed: int = 0, *, threads: int = 1) -> None:
        capacity = checks.whole_number("capacity", capacity, 1, LARGEST_CAPACITY)
        seed = checks.whole_number("seed", seed, 0, 2**63 - 1)
        threads = checks.whole_number("threads", threads, 1, MOST_THREADS)
        self._by_name: dict[str, Character] = {}
        self._threads = threads
        self._attach(Tables(capacity, seed))

    def _attach(self, tables: Tables) -> None:
        load_entries()
        self._tables = tables
        self._targets = Targets(**{name: _read_only(tables.characters[field]) for name, field in TARGET_FIELDS.items()})
        self._serials, self._missing = _read_only(tables.characters["serial"]), _read_only(tables.characters["missing"])
        self._take_poses, self._take_contacts = bind(reports.take_poses), bind(reports.take_contacts)
        self._tick = bind(tick) if self._threads == 1 else ParallelTick(self._threads).tick

    def __getstate__(self) -> dict[str, Any]:
        """Views of the tables, and compiled kernels, are made anew for a copy."""
        derived = ("_targets", "_serials", "_missing", "_take_poses", "_take_contacts", "_tick")
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._attach(self._tables)

    def __copy__(self) -> Self:
        """Two crowds cannot share their characters, so even a shallow copy has its own."""
        return deepcopy(self)

    @property
    def capacity(self) -> int:
        """The most characters at once."""
        return len(self._tables.characters)

    @property
    def time(self) -> float:
        """Simulated seconds since the crowd was made."""
        return self._tables.steps / STEPS_PER_SECOND + self._tables.carry_s

    @property
    def dropped(self) -> Dropped:
        """How many stimuli and events have overflowed the fixed buffers."""
        characters, logs = self._tables.characters, self._tables.logs
        return Dropped(int(characters["stimuli_dropped"].sum()), int(logs["dropped"].sum()))

    def spawn(
        self,
        name: str,
        species: str | Species = "human",
        resolve: float = 0.5,
        *,
        frozen: bool = False,
        tempo: float = 1.0,
        height: float = REFERENCE_HEIGHT_M,
        weight: float | None = None,
        without: Iterable[str] = (),
    ) -> Character:
        """Add a character. Height is in metres; weight is in kilograms, and by default suits the height.

        `without` names limbs that it lost long ago, and that neither hurt nor bleed.
        """
        tables = self._tables
        if checks.name("A character's name", name) in self._by_name:
            raise ValueError(f"There is already a character named {name!r}.")
        if len(self._by_name) == self.capacity:
            raise CrowdFullError(
                f"The crowd is full: its capacity is {self.capacity}. Remove someone, or start with a larger capacity."
            )
        height, weight = checked_build(height, weight)
        lost = {checks.index_of("limb", limb, LIMBS) for limb in checks.names("without", without)}
        traits = {
            "resolve": checks.number("resolve", resolve, 0, 1),
            "tempo": checks.number("tempo", tempo, *TEMPO_RANGE),
            "frozen": checks.flag("frozen", frozen),
            "size": height / REFERENCE_HEIGHT_M,
            "mass_kg": weight,
            "species": tables.species_row(as_species(species)),
        }

        tables.labels.sweep_if_due()
        has_gap = len(self._by_name) < tables.slots_used
        slot = int(np.argmin(self._serials[: tables.slots_used])) if has_gap else tables.slots_used
        me, serial = tables.characters[slot], tables.next_serial()
        for field, value in traits.items():
            me[field] = value
        draw_quirks(tables.characters, slot, tables.seed, np.frombuffer(name.encode(), np.uint8))
        me["serial"] = serial
        me["label"] = tables.logs[slot]["who"] = tables.labels.number(name)
        tables.slots_used = max(tables.slots_used, slot + 1)
        reports.start_character(tables.characters, tables.species, slot, sum(1 << limb for limb in lost))
        self._by_name[name] = Character(tables, slot)
        return self._by_name[name]

    def remove(self, character: Character | str) -> None:
        """Free its name and its slot. Its waiting events can still be drained."""
        leaver = self[character]
        self._tables.characters[leaver.slot : leaver.slot + 1].view(np.uint8)[:] = 0
        del self._by_name[leaver.name]

    def define(self, name: str, *, startle: float = 0.0, threat: float = 0.0, pain: float = 0.0) -> None:
        """Give a meaning to `Named(name)`: how much it startles, threatens and hurts, each 0..1."""
        meanings = self._tables.meanings
        if checks.name("A stimulus' name", name) not in meanings and len(meanings) >= MOST_MEANINGS:
            raise ValueError(f"A crowd can define at most {MOST_MEANINGS} stimuli.")
        amounts = {"startle": startle, "threat": threat, "pain": pain}
        meanings[name] = Meaning(*(checks.number(what, amount, 0, 1) for what, amount in amounts.items()))

    def tick(self, dt: float) -> None:
        """Advance by one frame of the host, of up to a second."""
        self._advance(checked_frame(dt))

    def run(self, seconds: float) -> None:
        """Advance by a long span, of up to 40 days."""
        self._advance(checks.number("seconds", seconds, 0, LONGEST_RUN_S))

    def events(self) -> list[Event]:
        """Drain what has happened since the last call, oldest first."""
        logs, texts = self._tables.logs[: self._tables.slots_used], self._tables.labels.texts
        counts, rows = logs["count"], []
        for slot in counts.nonzero()[0]:
            rows += logs["events"][slot, : counts[slot]].tolist()
            logs["events"][slot, : counts[slot]] = counts[slot] = 0
        rows.sort(key=lambda row: row[0])
        return [
            Event(
                time=step / STEPS_PER_SECOND,
                who=texts[who],
                kind=EVENT_KINDS[kind],
                region=None if region == NOWHERE else REGIONS[region],
                cause=texts[cause] or None,
                source=texts[source] or None,
            )
            for step, kind, region, who, cause, source in rows
        ]

    def snapshot(self) -> bytes:
        """The whole state, for `restore` in the same release."""
        return snapshot.save(self._tables)

    def restore(self, state: bytes) -> None:
        """Rewind. Handles to characters that were there at the time work again."""
        snapshot.restore(self._tables, state)
        kept = {each.slot: each for each in self._by_name.values() if each._is_current()}
        slots = self._serials[: self._tables.slots_used].nonzero()[0].tolist()
        present = [kept.get(slot) or Character(self._tables, slot) for slot in slots]
        self._by_name = {each.name: each for each in sorted(present, key=lambda each: each._serial)}

    @property
    def targets(self) -> NDArray[np.float64]:
        """A live, read-only (capacity, muscles) array of angles from the rest pose."""
        return self._targets.angles

    @property
    def strengths(self) -> NDArray[np.float64]:
        """A live, read-only (capacity, muscles) array: 0 slack .. 1 the human limit."""
        return self._targets.strengths

    @property
    def body_targets(self) -> Targets:
        """All that behaviour asks of each body: angles and strengths, the support, and the pelvis's motion."""
        return self._targets

    @property
    def serials(self) -> NDArray[np.int64]:
        """A live, read-only number for each slot: 0 if empty, and new for each character that takes it."""
        return self._serials

    @property
    def missing(self) -> NDArray[np.int64]:
        """A live, read-only (capacity, regions) array: 1 where a region has been severed."""
        return self._missing

    def source_id(self, source: str | Character) -> int:
        """The number by which reports name a source. 0 is none; a character's lasts until it is removed."""
        if isinstance(source, Character):
            return self._tables.labels.number(source.name)
        return self._tables.labels.keep(checks.name("A source's name", source))

    def animate(self, slots: ArrayLike, poses: ArrayLike) -> None:
        """`Character.animate` for many at once: an angle for each muscle (n, muscles)."""
        rows = array("slots", slots, (-1,), np.int64)
        angles = array("poses", poses, (len(rows), MUSCLE_COUNT))
        bad = reports.take_animation(self._tables.characters, self._tables.species, rows, angles)
        _refuse(bad, "poses", "a slot that holds a character, and finite angles")

    def report_poses(self, slots: ArrayLike, positions: ArrayLike, rotations: ArrayLike, efforts: ArrayLike) -> None:
        """Report each region's joint position (n, 16, 3) and quaternion w x y z (n, 16, 4), and each
        muscle's torque as a share of its limit (n, muscles). They hold until the next report.

        Report a lost limb as if it still hung from the body, and not where it lies.
        """
        rows = array("slots", slots, (-1,), np.int64)
        count = len(rows)
        bad = self._take_poses(
            self._tables.characters,
            self._tables.species,
            self._tables.carry_s,
            rows,
            array("positions", positions, (count, REGION_COUNT, 3)),
            array("rotations", rotations, (count, REGION_COUNT, 4)),
            array("efforts", efforts, (count, MUSCLE_COUNT)),
        )
        _refuse(bad, "poses", "a slot that holds a character, finite numbers and unit quaternions")

    def report_contacts(
        self, slots: ArrayLike, regions: ArrayLike, impulses: ArrayLike, speeds: ArrayLike,
        sources: ArrayLike | None = None,
    ) -> None:  # fmt: skip
        """Report each contact of the last frame, the ground's too: its impulse on the body in N s (n, 3),
        and the speed of the other thing, which tells a poke from bumping into scenery."""
        rows = array("slots", slots, (-1,), np.int64)
        count = len(rows)
        bad = self._take_contacts(
            self._tables.characters,
            self._tables.species,
            len(self._tables.labels.texts),
            rows,
            array("regions", regions, (count,), np.int64),
            array("impulses", impulses, (count, 3)),
            array("speeds", speeds, (count,)),
            _sources(sources, count),
        )
        _refuse(bad, "contacts", _A_CONTACT)

    def report_heat(
        self, slots: ArrayLike, regions: ArrayLike, celsius: ArrayLike, views: ArrayLike, directions: ArrayLike,
        sources: ArrayLike | None = None,
    ) -> None:  # fmt: skip
        """Report each hot or cold thing that reaches a region in this frame, as in `lodur.Heat`: a view of 1
        is contact, and a direction (n, 3) points toward the thing, or is zero."""
        rows = array("slots", slots, (-1,), np.int64)
        count = len(rows)
        bad = reports.take_heat(
            *self._shared(),
            rows,
            array("regions", regions, (count,), np.int64),
            array("celsius", celsius, (count,)),
            array("views", views, (count,)),
            array("directions", directions, (count, 3)),
            _sources(sources, count),
        )
        _refuse(bad, "heat", f"{_A_PLACE}, a real temperature, a view of 0..1, a finite direction and a known source")

    def report_movers(
        self, positions: ArrayLike, velocities: ArrayLike, radii: ArrayLike, sources: ArrayLike | None = None
    ) -> None:
        """Report the world's fast things in this frame. Each character picks out those that it sees coming."""
        rows = array("positions", positions, (-1, 3))
        count = len(rows)
        bad = reports.take_movers(
            *self._shared(),
            rows,
            array("velocities", velocities, (count, 3)),
            array("radii", radii, (count,)),
            _sources(sources, count),
        )
        _refuse(bad, "movers", "finite numbers, a radius of 0 or more and a known source")

    def report_grip(
        self, character: Character | str, hand: str, source: int | None, kilograms: float = 0.0, force: Vector = ZERO
    ) -> None:
        """Report what a hand holds, or with None that it is empty. This stands until the next report.

        `kilograms` is 0 for a fixed thing, and `force` is what the grip puts on the hand.
        """
        slot, arm = self[character].slot, checks.index_of("hand", hand, HANDS)
        numbers = (
            self._checked_source(source or 0),
            checks.number("kilograms", kilograms, 0),
            *checks.vector("force", force),
        )
        grips.take_grip(self._tables.characters, self._tables.species, slot, arm, int(source is not None), *numbers)

    def report_handhold(
        self, character: Character | str, hand: str, source: int, point: Vector, normal: Vector = ZERO,
        kilograms: float = 0.0, is_flat: bool = False,
    ) -> None:  # fmt: skip
        """Offer a hand a place to take hold, for this frame: on what its objective names, or on a fixed thing that it
        could catch. A flat one is only leant on."""
        slot, arm = self[character].slot, checks.index_of("hand", hand, HANDS)
        numbers = (
            self._checked_source(source),
            checks.number("kilograms", kilograms, 0),
            int(checks.flag("is_flat", is_flat)),
        )
        place = *checks.vector("point", point), *checks.vector("normal", normal)
        grips.take_handhold(self._tables.characters, slot, arm, *numbers, *place)

    def _checked_source(self, source: int) -> int:
        return checks.whole_number("source", source, 0, len(self._tables.labels.texts) - 1)

    def _shared(self) -> tuple[Any, Any, int]:
        tables = self._tables
        return tables.characters[: tables.slots_used], tables.species, len(tables.labels.texts)

    def report_named(
        self, name: str, slots: ArrayLike, intensities: ArrayLike, directions: ArrayLike,
        regions: ArrayLike | None = None, source: str | None = None,
    ) -> None:  # fmt: skip
        """`feel(Named(name))` for many at once: an intensity of 0..1, a direction (n, 3) toward it or zero,
        and a region or -1."""
        tables, stimulus = self._tables, Named(name, source=source)
        checks.index_of("stimulus", name, tables.meanings)
        rows = array("slots", slots, (-1,), np.int64)
        count = len(rows)
        columns = (
            rows,
            np.full(count, NOWHERE) if regions is None else array("regions", regions, (count,), np.int64),
            array("intensities", intensities, (count,)),
            array("directions", directions, (count, 3)),
        )
        needs = f"a region from -1 to {REGION_COUNT - 1}, an intensity of 0..1 and a finite direction"
        _refuse(batch.check_named(tables.characters, *columns), "stimuli", f"{_A_SLOT}, {needs}")
        batch.take_named(tables.characters, tables.stimulus_row(stimulus), *columns)

    def go_to(self, slots: ArrayLike, points: ArrayLike, pulls: ArrayLike, crawling: bool = False) -> None:
        """`want(GoTo(point, crawling), pull)` for many at once: a point (n, 3) and a pull of 0..1."""
        checks.flag("crawling", crawling)
        tables, rows = self._tables, array("slots", slots, (-1,), np.int64)
        columns = rows, array("points", points, (len(rows), 3)), array("pulls", pulls, (len(rows),))
        bad = batch.check_goals(tables.characters, *columns)
        _refuse(bad, "goals", f"{_A_SLOT}, a finite point and a pull of 0..1")
        tables.last_serial = batch.take_goals(
            tables.characters, tables.species, tables.last_serial, *columns, int(crawling)
        )

    def read(self, reading: str) -> NDArray[Any]:
        """A `Character`'s reading of this name for every slot, in a new array. An empty slot reads 0.

        A behaviour is an index into `lodur.BEHAVIOURS`, and a reading by region has a column for each.
        """
        checks.index_of("reading", reading, READING_NAMES)
        characters = self._tables.characters
        return np.array(characters["heaviest"]) if reading == "behaviour" else READINGS[reading].of_all(characters)

    def event_rows(self) -> NDArray[Any]:
        """Drain what `events` would, as one array with the fields time, slot, who, kind, region, cause and source.

        A kind indexes `lodur.EVENT_KINDS`, and a region `lodur.REGIONS` or is -1. The rest are as from `source_id`.
        """
        logs = self._tables.logs[: self._tables.slots_used]
        counts = logs["count"].copy()
        slots = np.repeat(np.arange(len(counts)), counts)
        places = np.arange(len(slots)) - (np.cumsum(counts) - counts)[slots]
        events = logs["events"][slots, places]
        logs["events"][slots, places] = logs["count"][slots] = 0

        rows = np.empty(len(events), EVENT_ROW)
        rows["time"], rows["slot"] = events["step"] / STEPS_PER_SECOND, slots
        for field in ("who", "kind", "region", "cause", "source"):
            rows[field] = events[field]
        return rows[np.argsort(events["step"], kind="stable")]

    def __getitem__(self, name: str | Character) -> Character:
        if isinstance(name, Character):
            if name not in self:
                raise ValueError(f"The character {name.name!r} has been removed, or belongs to another crowd.")
            return name
        if not isinstance(name, str) or name not in self._by_name:
            checks.index_of("character", name, self._by_name)
        return self._by_name[name]

    def __contains__(self, character: object) -> bool:
        if isinstance(character, Character):
            return character._tables is self._tables and character._is_current()
        return isinstance(character, str) and character in self._by_name

    def __iter__(self) -> Iterator[Character]:
        return iter(list(self._by_name.values()))

    def __len__(self) -> int:
        return len(self._by_name)

    def _restart_body(self, slot: int) -> None:
        """The host has put a body back as it was spawned. Its next pose is its first, and behaviour begins from it."""
        me = self._tables.characters[slot]
        for name in (*(field[0] for field in FIELDS_BY_WRITER["behaviour"]), "route_request_serial"):
            me[name] = 0
        reports.restart_motion(self._tables.characters, slot)

    def _character_in(self, slot: int) -> Character:
        return self._by_name[str(self._tables.labels.texts[self._tables.characters["label"][slot]])]

    def _adopt(self, old: Character | None, new: Character) -> None:
        """Points a handle that a game still has at the character that has replaced its own."""
        if old is not None:
            old.__setstate__(new.__getstate__())
            self._by_name[new.name] = old

    def _advance(self, seconds: float) -> None:
        tables = self._tables
        tables.reported_s += seconds
        steps, tables.carry_s = whole_steps(tables.carry_s + seconds, STEP_S)
        characters = tables.characters[: tables.slots_used]
        while steps:
            now = min(steps, max(_STEPS_A_CALL // (len(characters) + 1), STEPS_PER_SECOND + 1))
            self._tick(characters, tables.species, tables.logs, tables.steps, now, tables.reported_s or STEP_S)
            tables.steps, tables.reported_s, steps = tables.steps + now, 0.0, steps - now


def checked_frame(dt: float) -> float:
    if type(dt) is float and 0.0 <= dt <= LONGEST_FRAME_S:
        return dt
    if checks.number("dt", dt, 0, np.inf) > LONGEST_FRAME_S:
        raise ValueError(f"dt must be at most {LONGEST_FRAME_S:g} s, not {dt}. Crowd.run takes long spans.")
    return float(dt)


def _read_only(view: NDArray[Any]) -> NDArray[Any]:
    view.flags.writeable = False
    return view


def _sources(sources: ArrayLike | None, count: int) -> NDArray[np.int64]:
    return np.zeros(count, np.int64) if sources is None else array("sources", sources, (count,), np.int64)


def _refuse(bad_row: int, what: str, needs: str) -> None:
    if bad_row != reports.ALL_GOOD:
        raise ValueError(f"Row {bad_row} of the {what} is refused. Each row needs {needs}.")
