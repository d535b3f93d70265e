"""The whole-array calls by which a big game tells and reads its characters, with no call for each."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lodur.core import bulk_doors, checks
from lodur.core.anatomy import NOWHERE, REGION_COUNT
from lodur.core.checks import array
from lodur.core.clock import STEPS_PER_SECOND
from lodur.core.feeling import stimulus_row
from lodur.core.host import HostCalls, refuse
from lodur.core.stimulus_kinds import Named

EVENT_ROW = np.dtype([("time", "f8"), *((name, "i8") for name in ("slot", "who", "kind", "region", "cause", "source"))])
_A_SLOT = "a slot that holds a character"

# For each reading, its field, and what turns that into what a `Character` gives.
_READINGS: dict[str, tuple[str, Any]] = {
    **{name: (name, np.copy) for name in ("pain", "shock", "adrenaline", "strain", "pull", "blood", "blood_pressure")},
    **{name: (name, np.copy) for name in ("vigour", "fatigue", "breathlessness", "beat_phase", "breath_phase")},
    **{name: (name, lambda flags: flags != 0) for name in ("alive", "conscious", "upright", "hungry")},
    "behaviour": ("heaviest", np.copy),
    "bleeding": ("bleeding_ml_s", np.copy),
    "daze": ("daze", lambda daze: np.minimum(daze, 1.0)),
    "heart_bpm": ("beat_rate", lambda rates: 60.0 * rates),
    "breaths_per_minute": ("breath_rate", lambda rates: 60.0 * rates),
    "skin_celsius": ("skin_celsius", np.copy),
    "pain_by_region": ("region_pain", np.copy),
}


class BulkCalls(HostCalls):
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
        refuse(bulk_doors.check_named(tables.characters, *columns), "stimuli", f"{_A_SLOT}, {needs}")
        bulk_doors.take_named(tables.characters, stimulus_row(tables, stimulus), *columns)

    def go_to(self, slots: ArrayLike, points: ArrayLike, pulls: ArrayLike, crawling: bool = False) -> None:
        """`want(GoTo(point, crawling), pull)` for many at once: a point (n, 3) and a pull of 0..1."""
        if crawling not in (True, False):
            raise ValueError(f"crawling must be True or False, not {crawling!r}.")
        tables, rows = self._tables, array("slots", slots, (-1,), np.int64)
        columns = rows, array("points", points, (len(rows), 3)), array("pulls", pulls, (len(rows),))
        bad = bulk_doors.check_goals(tables.characters, *columns)
        refuse(bad, "goals", f"{_A_SLOT}, a finite point and a pull of 0..1")
        tables.last_serial = bulk_doors.take_goals(
            tables.characters, tables.species, tables.last_serial, *columns, int(crawling)
        )

    def read(self, reading: str) -> NDArray[Any]:
        """A `Character`'s reading of this name for every slot, in a new array. An empty slot reads 0.

        A behaviour is an index into `lodur.BEHAVIOURS`, and a reading by region has a column for each.
        """
        checks.index_of("reading", reading, _READINGS)
        field, convert = _READINGS[reading]
        return convert(self._tables.characters[field])  # type: ignore[no-any-return]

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
