"""The types of the core's records, for annotations. A class names its dtype, whose own module may import kernels."""

from typing import TypeAlias

from lodur.jit import Row, Rows


class StimulusRow(Row):
    DTYPE = "lodur.core.perception.fields:STIMULUS"


class ReportRow(Row):
    DTYPE = "lodur.core.perception.fields:REPORT"


class BleedRow(Row):
    DTYPE = "lodur.core.drive.fields:BLEED"


class CharacterRow(Row):
    DTYPE = "lodur.core.state.records:CHARACTER"


class SpeciesRow(Row):
    DTYPE = "lodur.core.state.records:SPECIES"


class EventRow(Row):
    DTYPE = "lodur.core.state.event_log:EVENT"


class LogRow(Row):
    DTYPE = "lodur.core.state.event_log:LOG"


Stimuli: TypeAlias = Rows[StimulusRow]
Characters: TypeAlias = Rows[CharacterRow]
SpeciesRows: TypeAlias = Rows[SpeciesRow]
Logs: TypeAlias = Rows[LogRow]
