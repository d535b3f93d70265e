"""Hooks for an inspector or an editor: read or set variables by name, and step one beat. A game needs none of them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from lodur.api.character import Character
from lodur.api.readings import READINGS, Reading
from lodur.common import checks
from lodur.core.drive.names import GLUCOSE, INJECTION, ORGANS, OXYGEN, STAGES, STUMP, TRACK_SLOTS, WOUND_KINDS
from lodur.core.drive.stages import SLOWEST_RATE
from lodur.core.entries import probes
from lodur.core.model.anatomy import LIMBS, MUSCLES, REGIONS
from lodur.core.model.behaviours import BEHAVIOUR_TABLE, Behaviour
from lodur.core.model.causes import CAUSE_TABLE, UNNAMED, WORDS, Cause
from lodur.core.model.clock import TEMPO_RANGE
from lodur.core.model.events import EVENT_TABLE, EventKind
from lodur.core.model.objectives import OBJECTIVE_TABLE, ObjectiveKind
from lodur.core.model.stimuli import NAMED_TABLE, STIMULUS_TABLE, NamedStimulus, StimulusKind

__all__ = ["Stage", "Variable", "condition", "declarations", "set_condition", "set_variable", "step_beat", "variables"]


class Variable(NamedTuple):
    """A drive variable's value and limits."""

    value: float
    low: float
    high: float
    settable: bool  # the others are worked out from these


class Stage(NamedTuple):
    """One stage of a beat, and what it changed."""

    name: str
    changes: dict[str, tuple[float, float]]  # before and after, by variable


class Declarations(NamedTuple):
    """Each table by name. A row's fields may change between releases; the names stay."""

    behaviours: dict[str, Behaviour]
    stimuli: dict[str, StimulusKind]
    named_stimuli: dict[str, NamedStimulus]
    objectives: dict[str, ObjectiveKind]
    events: dict[str, EventKind]
    causes: dict[str, Cause]
    readings: dict[str, Reading[Any]]


def declarations() -> Declarations:
    """Every behaviour, stimulus, objective, event kind, cause and reading, with its properties and its words."""
    return Declarations(
        {each.name: each for each in BEHAVIOUR_TABLE},
        {each.name: each for each in STIMULUS_TABLE},
        {each.name: each for each in NAMED_TABLE},
        {each.name: each for each in OBJECTIVE_TABLE},
        {each.name: each for each in EVENT_TABLE},
        {each.name: each for each in CAUSE_TABLE},
        dict(READINGS),
    )


class _Place(NamedTuple):
    field: str
    at: tuple[int, ...] = ()
    low: float = 0.0
    high: float = 1.0
    settable: bool = True
    region: int | None = None
    is_bit: bool = False  # the field is a mask, with a bit for the region


def _places() -> Iterator[tuple[str, _Place]]:
    for name in ("blood", "shock", "adrenaline", "analgesia", "fatigue", "breathlessness", "will_spent", "effort"):
        yield name, _Place(name)
    yield "fear", _Place("fear")
    yield "tempo", _Place("tempo", low=TEMPO_RANGE[0], high=TEMPO_RANGE[1])
    yield "beat_rate", _Place("beat_rate", low=SLOWEST_RATE, high=6)
    for name, high in (("daze", 100), ("food_waiting", 100), ("token_debt", 1e6)):
        yield name, _Place(name, high=high)
    for name in ("oxygen_out_s", "glucose_out_s"):
        yield name, _Place(name, high=1e6)
    yield "breath_phase", _Place("inner_breath_phase")
    yield "wave_phase", _Place("wave_phase")
    for name in (
        *("alive", "conscious", "hungry", "pain", "strain", "vigour", "exertion", "blood_pressure"),
        *("oxygen_deficit", "glucose_deficit"),
    ):
        yield name, _Place(name, settable=False)
    yield "breath_rate", _Place("breath_rate", high=6, settable=False)
    for index, organ in enumerate(ORGANS):
        for level in ("oxygen", "glucose", "activity"):
            yield f"{organ}.{level}", _Place(level, (index,), settable=level != "activity")
    for index in range(TRACK_SLOTS):
        yield f"track.{index}", _Place("track", (index,))
    for index, region in enumerate(REGIONS):
        yield f"{region}.pain", _Place("region_pain", (index,), region=index)
        for kind, name in enumerate(WOUND_KINDS[:STUMP]):
            yield f"{region}.{name}", _Place("wound", (kind, index), region=index)
    for index, muscle in enumerate(MUSCLES):
        yield f"{muscle}.available", _Place("available", (index,), settable=False)


def _condition_places() -> Iterator[tuple[str, _Place]]:
    """The settable variables, and the rest of what a drive needs to carry on as it was."""
    yield from ((name, place) for name, place in _places() if place.settable and name != "effort")
    for name in ("conscious", "hungry", "pain", "vigour", "exertion", "fright", "analgesia_due"):
        yield name, _Place(name)
    yield "torn_ml_s", _Place("torn_ml_s", high=1e6)
    yield "overheat_celsius", _Place("overheat_celsius", high=1e6)
    for index, organ in enumerate(ORGANS):
        yield f"{organ}.activity", _Place("activity", (index,))
    for index, region in enumerate(REGIONS):
        yield f"{region}.broken", _Place("broken_mask", region=index, is_bit=True)
        yield f"{region}.stump", _Place("wound", (STUMP, index), region=index)
        for kind, name in enumerate(WOUND_KINDS):
            yield f"{region}.fresh_{name}", _Place("raw", (kind, index), region=index)
    for index, site in enumerate((*REGIONS, *LIMBS)):
        yield (
            f"{site}.opening_ml_s",
            _Place("opening_ml_s", (index,), high=1e6, region=index if site in REGIONS else None),
        )


_PLACES = dict(_places())
_CONDITION = dict(_condition_places())
# The fields whose zeros a condition leaves out
_INJURIES = ("region_pain", "wound", "raw", "opening_ml_s", "broken_mask", "torn_ml_s", "overheat_celsius", "fear")


def variables(character: Character) -> dict[str, Variable]:
    """Every variable of the drive, with its limits: `blood`, `brain.oxygen`, `track.0`, `hand_r.burn`..."""
    me = character._me
    return {
        name: Variable(float(me[each.field][each.at]), each.low, each.high, each.settable)
        for name, each in _PLACES.items()
    }


def set_variable(character: Character, name: str, value: float) -> None:
    """Set one now. The model carries on from there, and the ledger books any difference as an injection.

    `effort` stands until a host next reports a pose, so it can exert a character that has no body.
    """
    checks.index_of("variable", name, _PLACES)
    place = _PLACES[name]
    if not place.settable:
        raise ValueError(f"{name} is worked out from other variables, so it cannot be set.")
    _refuse_severed(character, name, place)
    _write(character, [(place, checks.number(name, value, place.low, place.high))])


def condition(character: Character) -> dict[str, float]:
    """Its wounds, blood, organs and pain, as named numbers that every later release's `set_condition` takes.

    Lost limbs, tourniquets and `cause_of_death` are the character's own properties, and are not repeated here.
    """
    me = character._me.copy()
    for bleed in me["bleeds"][: me["bleed_count"]]:
        me["opening_ml_s"][bleed["site"]] += bleed["ml_s"]
    values = {name: _read(me, each) for name, each in _CONDITION.items()}
    return {
        name: min(max(values[name], each.low), each.high)
        for name, each in _CONDITION.items()
        if values[name] or each.field not in _INJURIES
    }


def set_condition(character: Character, values: Mapping[str, float], cause_of_death: str | None = None) -> None:
    """Put a character in a saved `condition`, with no event. A wound that `values` leaves out is gone."""
    check_condition(values, cause_of_death)
    for name in values:
        _refuse_severed(character, name, _CONDITION[name])
    me = character._me
    for field in (*_INJURIES, "bleed_count", "hurting_mask", "inner_ml_s", "burnt_share"):
        me[field] = 0
    me["alive"] = cause_of_death is None
    me["death_cause"] = WORDS.index(cause_of_death) if cause_of_death else UNNAMED
    if cause_of_death:
        values = {**values, "conscious": 0.0}
    _write(character, [(_CONDITION[name], value) for name, value in values.items()])


def check_condition(values: Mapping[str, float], cause_of_death: str | None) -> None:
    for name, value in values.items():
        checks.index_of("part of a condition", name, _CONDITION)
        checks.number(name, value, _CONDITION[name].low, _CONDITION[name].high)
    if cause_of_death is not None:
        checks.index_of("cause of death", cause_of_death, [each.name for each in CAUSE_TABLE])


def _refuse_severed(character: Character, name: str, place: _Place) -> None:
    if place.region is not None and character._me["missing"][place.region]:
        raise ValueError(f"{name} cannot be set: that part has been severed.")


def _read(me: Any, place: _Place) -> float:
    value = me[place.field][place.at]
    return float(value >> place.region & 1 if place.is_bit else value)


def _write(character: Character, values: list[tuple[_Place, float]]) -> None:
    me, tables, before = character._me, character._tables, character.ledger
    for place, value in values:
        if place.is_bit:
            me[place.field] |= (value > 0.0) << (place.region or 0)
        else:
            tables.characters[place.field][(character.slot, *place.at)] = value
    for substance, was, now in zip((OXYGEN, GLUCOSE), before, character.ledger, strict=True):
        me["ledger"][substance, INJECTION] += now.stored - was.stored
    probes.reassess(tables.characters, tables.species, character.slot)


def step_beat(character: Character) -> list[Stage]:
    """Run one extra beat with the clock stopped, and say what each of its seven stages changed."""
    if character.frozen:
        raise ValueError(f"{character.name!r} is frozen, so it has no beat to step.")
    tables, stages, before = character._tables, [], variables(character)
    for index, stage in enumerate(STAGES):
        probes.run_stage(tables.characters, tables.species, tables.logs, character.slot, tables.steps, index)
        after = variables(character)
        changed = (name for name in after if abs(after[name].value - before[name].value) > 1e-15)  # not rounding
        stages.append(Stage(stage, {name: (before[name].value, after[name].value) for name in changed}))
        before = after
    return stages
