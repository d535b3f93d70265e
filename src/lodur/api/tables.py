"""All the state of one crowd."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lodur.api.labels import Labels
from lodur.api.species import Species, as_record
from lodur.common import checks
from lodur.core.maths.vectors import ZERO
from lodur.core.model.anatomy import NOWHERE, REGIONS
from lodur.core.model.stimuli import MOST_QUANTITIES, SHIPPED_MEANINGS, Named, Stimulus, kind_of
from lodur.core.perception.fields import STIMULUS
from lodur.core.state.event_log import LOG
from lodur.core.state.records import CHARACTER, SPECIES
from lodur.jit import Array

MOST_SPECIES = 1024


class Tables:
    def __init__(self, capacity: int, seed: int) -> None:
        self.characters: Array = np.zeros(capacity, CHARACTER)
        self.logs: Array = np.zeros(capacity, LOG)
        self.species: Array = np.zeros(0, SPECIES)
        self.species_by_row: list[Species] = []
        self.labels = Labels(self._mentioned_labels)
        self.meanings = dict(SHIPPED_MEANINGS)
        self.seed = seed
        self.slots_used = 0  # no character has ever had a higher slot
        self.last_serial = 0  # of characters, objectives, stimuli and wounds alike
        self.steps = 0
        self.carry_s = 0.0  # frame time that is not yet a whole step
        self.reported_s = 0.0  # frame time that the host's waiting reports cover
        self.name_thing: Callable[[str], object] | None = None  # a stage's, which refuses a name that it lacks

    def __getstate__(self) -> dict[str, Any]:
        """A copy of a stage's crowd has no stage."""
        return vars(self) | {"name_thing": None}

    def next_serial(self) -> int:
        self.last_serial += 1
        return self.last_serial

    def species_row(self, species: Species) -> int:
        """The row that holds a species. A new one takes a row that no character uses."""
        for row, known in enumerate(self.species_by_row):
            if known is species or known == species:
                return row
        used = self.characters[: self.slots_used]
        spare = set(range(len(self.species))) - set(used["species"][used["serial"] != 0].tolist())
        if spare:
            row = min(spare)
            self.species[row], self.species_by_row[row] = as_record(species)[0], species
            return row
        if len(self.species) == MOST_SPECIES:
            raise ValueError(f"A crowd can hold at most {MOST_SPECIES} species at once.")
        self.species = np.append(self.species, as_record(species)).view(SPECIES)
        self.species_by_row.append(species)
        return len(self.species) - 1

    def stimulus_row(self, stimulus: Stimulus) -> Array:
        """A stimulus as an array of one record. A named one has its meaning at full intensity."""
        kind = kind_of(stimulus)
        values = [*(getattr(stimulus, name) for name in kind.quantities), *ZERO][:MOST_QUANTITIES]
        name, region = "", getattr(stimulus, "region", None)
        if isinstance(stimulus, Named):
            if stimulus.name not in self.meanings:
                checks.index_of("stimulus", stimulus.name, self.meanings)
            name, values = stimulus.name, list(self.meanings[stimulus.name])
        self.labels.sweep_if_due()
        cause, source = self.labels.number(name), self.labels.number(stimulus.source or "")
        place = NOWHERE if region is None else REGIONS.index(region)
        row = (self.next_serial(), kind.number, place, cause, source, 0, 0, 0.0, values, stimulus.direction or ZERO)
        return np.array([row], STIMULUS)

    def _mentioned_labels(self) -> Iterator[int]:
        for records in (self.characters, self.logs):
            yield from _labels_in(records[: self.slots_used])


def _labels_in(records: Array) -> Iterator[int]:
    for name in records.dtype.names:
        if records[name].dtype.names:
            yield from _labels_in(records[name])
        elif name.endswith(("source", "cause", "label", "who")):
            yield from np.unique(records[name]).tolist()
