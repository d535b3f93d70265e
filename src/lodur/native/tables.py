"""Write tables.c: the data that is built into the library, as tables.h declares it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import prod

import numpy as np
from numpy.typing import NDArray

from lodur.api.species import SHIPPED, as_record
from lodur.body import Rig
from lodur.body.tracking.record import RAGDOLL, SKILLS, TRACKED, WORKED
from lodur.core.model.anatomy import LIMB_ROOT
from lodur.core.model.objectives import OBJECTIVE_TABLE, region_masks
from lodur.core.model.stimuli import SHIPPED_MEANINGS, STIMULUS_TABLE, StimulusKind
from lodur.core.state import ranges
from lodur.core.state.records import PARAMETERS, SPECIES
from lodur.host.kinematic.records import FIGURE, largest_of
from lodur.native.api import ENUMS
from lodur.native.api.words import NAMED_ENUMS, STATUSES
from lodur.native.files import rig_file

Bound = tuple[bool, float, float]  # whether a word is whole, and its least and most
_OBJECTIVE_FIELDS = (
    "point",
    "crawling",
    "speed",
    "velocity",
    "facing",
    "crouch",
    "to",
    "thing",
    "who",
)  # as in ObjectiveRule
_ANY = (-ranges.HUGE, ranges.HUGE)


def tables_source(observation_limits: Sequence[NDArray[np.float32]]) -> str:
    shipped = b"".join(as_record(species).tobytes() for species in SHIPPED.values())
    limits = (f"(const float[]){_list(each.ravel().tolist())}" for each in map(np.nan_to_num, observation_limits))
    tables = {
        "uint64_t SHIPPED_SPECIES_WORDS[]": _words(shipped),
        "RigWords REFERENCE_RIG": f"{{.words = {_words(rig_file(Rig()))}}}",
        "Meaning SHIPPED_MEANINGS[]": _list(_list([1, _list(each)]) for each in SHIPPED_MEANINGS.values()),
        "StimulusRule STIMULUS_RULES[]": _list(map(_stimulus_rule, STIMULUS_TABLE)),
        "ObjectiveRule OBJECTIVE_RULES[]": _list(_objective_rules()),
        "int32_t LIMB_ROOTS[]": _list(LIMB_ROOT.tolist()),
        "int32_t OBSERVATION_COUNTS[]": _list(each.shape[1] for each in observation_limits),
        "int32_t ACTION_COUNTS[]": _list(map(len, WORKED)),
        "float *const POLICY_INPUTS[]": _list(limits),
        "WordList WORD_LISTS[]": _list(map(_word_list, NAMED_ENUMS)),
        "Bound CHARACTER_BOUNDS[]": _runs(_character_bounds()),
        "Bound SPECIES_BOUNDS[]": _runs(_species_bounds()),
        "Bound FIGURE_BOUNDS[]": _runs(_figure_bounds()),
        "Bound TRACKED_BOUNDS[]": _runs(_tracked_bounds()),
    }
    return '#include "tables.h"\n' + "".join(f"const {name} = {values};\n" for name, values in tables.items())


def _list(items: Iterable[object]) -> str:
    return "{" + ",\n".join(map(str, items)) + "}"


def _words(content: bytes) -> str:
    return _list(f"{word:#x}" for word in np.frombuffer(content, "<u8").tolist())


def _word_list(name: str) -> str:
    enum = ENUMS[name]
    words = STATUSES.values() if name == "Status" else enum.words
    return _list([enum.first, len(enum.words), f"(const char *const[]){_list(map(json.dumps, words))}"])


def _stimulus_rule(kind: StimulusKind) -> str:
    quantities = [
        _list(
            [
                f"offsetof(LodurStimulus, {name})",
                *(repr(float(each.low)), repr(float(each.high))),
                json.dumps(f"{name} must be between {each.low:g} and {each.high:g}."),
            ]
        )
        for name, each in kind.quantities.items()
    ]
    return _list([int(kind.needs_region), len(quantities), _list(quantities or ["{0}"])])


def _objective_rules() -> Iterator[str]:
    yield _list([0, *(0 for _ in _OBJECTIVE_FIELDS), '""'])
    for kind, mask in zip(OBJECTIVE_TABLE, region_masks()[1:], strict=True):
        refusal = json.dumps(f"{kind.name.upper()} needs a {kind.region_word}.")
        yield _list([mask, *(int(name in kind.fields) for name in _OBJECTIVE_FIELDS), refusal])


def _runs(bounds: Iterable[Bound]) -> str:
    runs = [(len(list(run)), int(whole), float(low), float(high)) for (whole, low, high), run in groupby(bounds)]
    return _list(map(_list, [*runs, (0, 0, 0, 0)]))


def _character_bounds() -> Iterator[Bound]:
    # A source is any number of the game's. The count of species is checked apart.
    open_ends = {ranges.LABEL_RANGE[1]: 2**31 - 1, ranges.SPECIES_RANGE[1]: 2**31 - 1}
    _, are_whole, (lows, highs) = ranges.bounds()
    for is_whole, low, high in zip(are_whole.tolist(), lows.tolist(), highs.tolist(), strict=True):
        yield is_whole, low, open_ends.get(high, high)


def _species_bounds() -> Iterator[Bound]:
    for name in SPECIES.names or ():
        low, high = (PARAMETERS[name].low, PARAMETERS[name].high) if name in PARAMETERS else _ANY
        yield from [(False, low, high)] * prod(SPECIES[name].shape)


def _figure_bounds() -> Iterator[Bound]:
    return ((is_whole, -largest_of(name), largest_of(name)) for name, is_whole in ranges.words(FIGURE))


def _tracked_bounds() -> Iterator[Bound]:
    for name, is_whole in ranges.words(TRACKED):
        low, high = (RAGDOLL, len(SKILLS) - 1) if name == "skill" else _ANY
        yield is_whole, low, high
