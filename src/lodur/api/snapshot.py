"""A crowd's state as bytes, for rewinding."""

import copyreg
from typing import Any

import numpy as np

from lodur.api.species import Species, from_record
from lodur.api.tables import MOST_SPECIES, Tables
from lodur.common import checks
from lodur.common.envelope import layout_of, refusing_damage, seal, unseal
from lodur.core.model.anatomy import NOWHERE, REGION_COUNT
from lodur.core.model.causes import WORDS
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import EVENT_KINDS
from lodur.core.model.stimuli import Meaning
from lodur.core.state.event_log import EVENT, EVENTS_PER_CHARACTER, LOG
from lodur.core.state.ranges import HUGE, MOST_COUNTED, check_characters, check_within
from lodur.core.state.records import CHARACTER, SPECIES
from lodur.jit import Array

LAYOUT = layout_of(CHARACTER.descr, SPECIES.descr, LOG.descr, WORDS, EVENT_KINDS)
_COUNTERS = ("seed", "slots_used", "last_serial", "steps", "carry_s", "reported_s")
_BLOCKS = (CHARACTER, SPECIES, EVENT)
_LOG_FACTS = ("count", "dropped", "who")


def save(tables: Tables) -> bytes:
    logs, labels = tables.logs[: tables.slots_used], tables.labels
    facts = {
        **{name: getattr(tables, name) for name in _COUNTERS},
        "species": [species.name for species in tables.species_by_row],
        "labels": [labels.texts, sorted(labels.kept), labels.added],
        "meanings": tables.meanings,
        "logs": {name: logs[name].tolist() for name in _LOG_FACTS},
    }
    waiting = logs["events"][np.arange(logs["events"].shape[1]) < logs["count"][:, None]]
    blocks = [tables.characters[: tables.slots_used], tables.species, waiting]
    return seal("crowd", LAYOUT, facts, [block.tobytes() for block in blocks])


def restore(tables: Tables, snapshot: bytes) -> None:
    """All of it is checked before anything changes."""
    facts, blocks = unseal("crowd", LAYOUT, snapshot)
    with refusing_damage():
        _check_counters(facts)
        characters, species, waiting = (np.frombuffer(*each) for each in zip(blocks, _BLOCKS, strict=True))
        texts = _checked_labels(*facts["labels"])
        species_by_row = _checked_species(tables, facts["species"], species)
        check_characters(characters, len(species), len(texts))
        _check_people(characters, texts, facts)
        _check_logs(facts["logs"], waiting, len(characters), len(texts))
        meanings = {
            name: Meaning(*(checks.number(name, each, 0, 1) for each in values))
            for name, values in facts["meanings"].items()
        }
    used = len(characters)
    if used > len(tables.characters):
        raise ValueError(f"This snapshot needs a capacity of {used}, and the crowd has {len(tables.characters)}.")
    if species_by_row is not tables.species_by_row:
        tables.species, tables.species_by_row = species.copy(), species_by_row

    for records in (tables.characters, tables.logs):
        records[: tables.slots_used].view(np.uint8)[:] = 0
    tables.characters[:used].view(np.uint8)[:] = characters.view(np.uint8)
    logs = tables.logs[:used]
    for name in _LOG_FACTS:
        logs[name] = facts["logs"][name]
    logs["events"][np.arange(logs["events"].shape[1]) < logs["count"][:, None]] = waiting

    for name in _COUNTERS:
        setattr(tables, name, facts[name])
    tables.labels.load(*facts["labels"])
    tables.meanings = meanings


def _restored(capacity: int, snapshot: bytes) -> Tables:
    restore(tables := Tables(capacity, 0), snapshot)
    return tables


# A copy or a pickle goes through a snapshot, whose checks refuse another release's records.
copyreg.pickle(Tables, lambda tables: (_restored, (len(tables.characters), save(tables))))


def label_count(snapshot: bytes) -> int:
    """How many sources the crowd would know once it was restored."""
    facts, _ = unseal("crowd", LAYOUT, snapshot)
    with refusing_damage():
        return len(facts["labels"][0])


def _check_counters(facts: dict[str, Any]) -> None:
    checks.whole_number("seed", facts["seed"], 0, 2**63 - 1)
    for name in ("slots_used", "last_serial", "steps"):
        checks.whole_number(name, facts[name], 0, MOST_COUNTED // 2)
    checks.number("carry_s", facts["carry_s"], 0, STEP_S)
    checks.number("reported_s", facts["reported_s"], 0, HUGE)


def _checked_labels(texts: list[str | None], kept: list[int], added: int) -> list[str | None]:
    if texts[: len(WORDS)] != list(WORDS) or not set(map(type, texts)) <= {str, type(None)}:
        raise ValueError("its table of names is not one")
    _check_whole_numbers("a kept name's number", kept, len(texts) - 1)
    checks.whole_number("The count of new names", added, 0, MOST_COUNTED)
    return texts


def _checked_species(tables: Tables, names: list[str], records: Array) -> list[Species]:
    if type(names) is not list or not len(names) == len(records) <= MOST_SPECIES:
        raise ValueError("its species do not match their names")
    if records.tobytes() == tables.species.tobytes() and names == [each.name for each in tables.species_by_row]:
        return tables.species_by_row
    check_within("a number of a species", records.view(np.float64), -HUGE, HUGE)
    return list(map(from_record, names, records))


def _check_people(characters: Array, texts: list[str | None], facts: dict[str, Any]) -> None:
    if len(characters) != facts["slots_used"]:
        raise ValueError(f"it has {len(characters)} slots, and says that it has {facts['slots_used']}")
    is_taken = characters["serial"] != 0
    serials = characters["serial"][is_taken].tolist()
    names = {checks.name("A character's name", texts[label]) for label in characters["label"][is_taken].tolist()}
    if not len(names) == len(set(serials)) == len(serials) or max(serials, default=0) > facts["last_serial"]:
        raise ValueError("its characters do not each have a name and a serial of their own")


def _check_logs(logs: dict[str, list[int]], waiting: Array, slots: int, labels: int) -> None:
    for name, most in zip(_LOG_FACTS, (EVENTS_PER_CHARACTER, MOST_COUNTED, labels - 1), strict=True):
        _check_whole_numbers(f"a log's {name}", logs[name], most)
    if any(len(logs[name]) != slots for name in _LOG_FACTS) or sum(logs["count"]) != len(waiting):
        raise ValueError("its events do not match their counts")
    check_within("an event's kind", waiting["kind"], 0, len(EVENT_KINDS) - 1)
    check_within("an event's region", waiting["region"], NOWHERE, REGION_COUNT - 1)
    for name in ("who", "cause", "source"):
        check_within(f"an event's {name}", waiting[name], 0, labels - 1)


def _check_whole_numbers(what: str, values: list[int], most: int) -> None:
    if type(values) is not list or not all(type(each) is int and 0 <= each <= most for each in values):
        raise ValueError(f"{what} is not a whole number from 0 to {most}")
