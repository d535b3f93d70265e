"""What each field of a record may hold. Compiled code checks no bounds, so records from outside pass through here.

A float must be finite, and needs no entry. A whole number takes its range from its name, or from how that starts
or ends.
"""

from collections.abc import Iterator
from functools import cache
from math import prod

import numpy as np

from lodur.core.drive.names import MOST_BLEEDS, SITE_COUNT
from lodur.core.model.anatomy import NOWHERE, REFERENCE_HEIGHT_M, REGION_COUNT
from lodur.core.model.behaviours import BEHAVIOUR_COUNT
from lodur.core.model.build import BODY_MASS_INDEX_RANGE, HEIGHT_RANGE_M
from lodur.core.model.clock import TEMPO_RANGE
from lodur.core.model.grips import DONE, NO_ERRAND
from lodur.core.model.objectives import NUMBER_RANGES, OBJECTIVE_TABLE, region_masks
from lodur.core.model.stimuli import STIMULUS_NEEDS_REGION, STIMULUS_TABLE
from lodur.core.model.surroundings import (
    AWAY_FROM_POINT,
    BEARING_COUNT,
    CRAWLING,
    MOST_NEIGHBOURS,
    MOST_WAYPOINTS,
    NO_DESTINATION,
    NO_ROUTE,
    NO_WAY,
    ON_FOOT,
)
from lodur.core.model.targets import GAITS, SUPPORTS
from lodur.core.perception import fields as perception
from lodur.core.state.records import CHARACTER
from lodur.jit import Array

HUGE = 1e18  # far past anything that a run reaches, and far short of overflowing when multiplied
MOST_COUNTED = 2**62
_FLAG, _COUNTER = (0, 1), (0, MOST_COUNTED)
LABEL_RANGE, SPECIES_RANGE = (0, -1), (0, -2)  # their ends differ from crowd to crowd


_BEHAVIOUR, _OBJECTIVE = (0, BEHAVIOUR_COUNT - 1), (0, len(OBJECTIVE_TABLE))
_WHOLE_BY_NAME = {
    **dict.fromkeys(("chosen", "heaviest"), _BEHAVIOUR),
    **dict.fromkeys(("objective", "intent"), _OBJECTIVE),
    **dict.fromkeys(("frozen", "alive", "conscious", "missing", "tourniquet", "airway_blocked", "hungry"), _FLAG),
    **dict.fromkeys(("upright", "looming", "noticed", "arrived", "gave_up", "on_back", "keeps_feet"), _FLAG),
    "species": SPECIES_RANGE,
    "support": (0, len(SUPPORTS) - 1),
    "gait": (0, len(GAITS) - 1),
    "errand": (NO_ERRAND, DONE),
    **{f"{name}_mask": (0, 3) for name in ("aiming", "errand")},  # these two index the arms
    "destination": (NO_DESTINATION, AWAY_FROM_POINT),
    "travel_mode": (ON_FOOT, CRAWLING),
    "route_status": (NO_ROUTE, NO_WAY),
    "waypoint_count": (0, MOST_WAYPOINTS),
    "neighbour_count": (0, MOST_NEIGHBOURS),
    "swept_bearing": (0, BEARING_COUNT - 1),
    "site": (0, SITE_COUNT - 1),
    "kind": (0, len(STIMULUS_TABLE) - 1),
    "bleed_count": (0, MOST_BLEEDS),
    "stimulus_count": (0, perception.STIMULI_PER_CHARACTER),
    "stimuli_dropped": _COUNTER,
    "steps_left": _COUNTER,
    "failed_rises": _COUNTER,
}
_WHOLE_BY_ENDING = {
    **dict.fromkeys(("source", "cause", "label"), LABEL_RANGE),
    "region": (NOWHERE, REGION_COUNT - 1),
    "mask": (0, 2**REGION_COUNT - 1),
    "crawling": _FLAG,
    "arm": _FLAG,
    "waypoint": (0, MOST_WAYPOINTS - 1),
    "serial": _COUNTER,
}
# Those that count the turns of a loop, divide, or go straight to a body.
_FLOATS = {
    "inner_beat_phase": (0.0, 1.0),
    "beat_rate": (0.0, 100.0),
    "tempo": TEMPO_RANGE,
    "resolve": (0.0, 1.0),
    "pull": (0.0, 1.0),
    **{f"objective_{name}": (0.0, NUMBER_RANGES[name][1]) for name in ("speed", "crouch")},
    "size": (HEIGHT_RANGE_M[0] / REFERENCE_HEIGHT_M, HEIGHT_RANGE_M[1] / REFERENCE_HEIGHT_M),
    "mass_kg": (1.0, BODY_MASS_INDEX_RANGE[1] * HEIGHT_RANGE_M[1] ** 2),
}


def whole_range(field: str) -> tuple[int, int] | None:
    if field.startswith(("is_", "has_", "was_")):
        return _FLAG
    return _WHOLE_BY_NAME.get(field) or _WHOLE_BY_ENDING.get(field.rpartition("_")[2])


def words(dtype: np.dtype = CHARACTER) -> Iterator[tuple[str, bool]]:
    """For each 8 bytes of a record, its field's name and whether that is a whole number."""
    for name in dtype.names or ():
        base = dtype[name].base
        yield from (list(words(base)) if base.names else [(name, base.kind == "i")]) * prod(dtype[name].shape)


@cache
def bounds() -> tuple[Array, Array, Array]:
    """For each 8 bytes of a character: its name, whether it is whole, and its least and most."""
    names, is_whole = zip(*words(), strict=True)
    ranges = [
        (whole_range(name) or (-np.inf, np.inf)) if whole else _FLOATS.get(name, (-HUGE, HUGE))
        for name, whole in zip(names, is_whole, strict=True)
    ]
    return np.array(names), np.array(is_whole), np.array(ranges, float).T


def check_characters(characters: Array, species_count: int, label_count: int) -> None:
    names, is_whole, (low, high) = bounds()
    high = np.select([high == LABEL_RANGE[1], high == SPECIES_RANGE[1]], [label_count - 1, species_count - 1], high)
    rows = characters.view(np.int64).reshape(len(characters), len(names))
    for start in range(0, len(rows), 256):  # in batches, so that a great crowd needs no second copy
        batch = rows[start : start + 256]
        values = np.where(is_whole, batch, batch.view(np.float64))
        is_vacant = (characters["serial"][start : start + 256] == 0)[:, None] & (batch == 0)
        if not (is_good := ((low <= values) & (values <= high)) | is_vacant).all():
            row, word = np.argwhere(~is_good)[0]
            raise ValueError(f"the {names[word]} in slot {start + row} is {values[row, word]:g}")
    _check_regions(characters)


def _check_regions(characters: Array) -> None:
    """Only some kinds of thing can do without a region."""
    stimuli = characters["stimuli"]
    if ((stimuli["region"] == NOWHERE) & STIMULUS_NEEDS_REGION[stimuli["kind"]]).any():
        raise ValueError("a stimulus has no region")
    for field in ("objective", "intent"):
        masks, regions = np.array(region_masks())[characters[field]], characters[f"{field}_region"]
        if ((masks != 0) & ((regions == NOWHERE) | (masks >> regions.clip(0) & 1 == 0))).any():
            raise ValueError(f"an {field} has a region that does not suit it")


def check_within(what: str, values: Array, low: float, high: float) -> None:
    if not (is_good := (low <= values) & (values <= high)).all():
        raise ValueError(f"{what} is {values[~is_good].flat[0]:g}")
