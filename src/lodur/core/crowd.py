"""A crowd: layers 1 to 4 for any number of characters, with no engine."""

import random
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from lodur.core import checks, doors, snapshot
from lodur.core.anatomy import LIMBS, NOWHERE, REFERENCE_HEIGHT_M, REGIONS
from lodur.core.build import checked_build
from lodur.core.bulk import BulkCalls
from lodur.core.character import Character, as_species
from lodur.core.clock import LONGEST_FRAME_S, LONGEST_RUN_S, STEP_S, STEPS_PER_SECOND, whole_steps
from lodur.core.records import FIELDS_BY_WRITER, QUIRK_COUNT
from lodur.core.species import Species
from lodur.core.stimulus_kinds import Meaning
from lodur.core.tables import Tables
from lodur.core.team import Team
from lodur.core.tick import tick
from lodur.core.vocabulary import EVENT_KINDS
from lodur.jit import bind, load_entries

LARGEST_CAPACITY = 100_000
MOST_MEANINGS = 1024
MOST_THREADS = 256
_STEPS_A_CALL = 500_000  # over all characters; Ctrl-C is heard between calls
_SENSED_MOTION = ("has_body", "velocity_world", "airborne_s", "has_leapt", "reported_mask", "mover_s")


@dataclass(frozen=True, slots=True)
class Event:
    time: float
    who: str
    kind: str
    region: str | None
    cause: str | None
    source: str | None


class Dropped(NamedTuple):
    """How much a flood has pushed out of the fixed buffers."""

    stimuli: int
    events: int


class Crowd(BulkCalls):
    """Room for `capacity` characters. The same seed and the same calls give the same run, on any `threads`."""

    def __init__(self, capacity: int = 64, seed: int = 0, *, threads: int = 1) -> None:
        capacity = checks.whole_number("capacity", capacity, 1, LARGEST_CAPACITY)
        seed = checks.whole_number("seed", seed, 0, 2**63 - 1)
        threads = checks.whole_number("threads", threads, 1, MOST_THREADS)
        self._by_name: dict[str, Character] = {}
        self._threads = threads
        self._attach(Tables(capacity, seed))

    def _attach(self, tables: Tables) -> None:
        load_entries()
        super()._attach(tables)
        self._tick = bind(tick) if self._threads == 1 else Team(self._threads).tick

    def __getstate__(self) -> dict[str, Any]:
        """Views of the tables, and compiled kernels, are made anew for a copy."""
        derived = ("_targets", "_strengths", "_serials", "_missing", "_take_poses", "_take_contacts", "_tick")
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._attach(self._tables)

    def __copy__(self) -> Self:
        """Two crowds cannot share their characters, so even a shallow copy has its own."""
        return deepcopy(self)

    @property
    def capacity(self) -> int:
        return len(self._tables.characters)

    @property
    def time(self) -> float:
        """Simulated seconds since the crowd was made."""
        return self._tables.steps / STEPS_PER_SECOND + self._tables.carry_s

    @property
    def dropped(self) -> Dropped:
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
            raise ValueError(f"The crowd is full: its capacity is {self.capacity}. Remove someone, or reserve more.")
        if frozen not in (True, False):
            raise ValueError(f"frozen must be True or False, not {frozen!r}.")
        height, weight = checked_build(height, weight)
        lost = {checks.index_of("limb", limb, LIMBS) for limb in checks.names("without", without)}
        traits = {
            "resolve": checks.number("resolve", resolve, 0, 1),
            "tempo": checks.number("tempo", tempo, 0.01, 100),
            "frozen": frozen,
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
        # Seeded by name, so that who else is in the crowd makes no difference.
        chance = random.Random(f"{tables.seed} {name}")
        me["quirks"] = [chance.random() for _ in range(QUIRK_COUNT)]
        me["serial"] = serial
        me["label"] = tables.logs[slot]["who"] = tables.labels.number(name)
        tables.slots_used = max(tables.slots_used, slot + 1)
        doors.start_character(tables.characters, tables.species, slot, sum(1 << limb for limb in lost))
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
        for name in (*(field[0] for field in FIELDS_BY_WRITER["behaviour"]), *_SENSED_MOTION):
            me[name] = 0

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
