"""The entries behind the bulk calls. Each check returns the first bad row, or -1 for none."""

from lodur.common.checks import LARGEST
from lodur.core.entries.commands import UNTIMED, give, want
from lodur.core.entries.reports import ALL_GOOD, is_taken
from lodur.core.maths.vectors import Vector, load, store
from lodur.core.model.anatomy import NOWHERE, REGION_COUNT
from lodur.core.model.objectives import WANT_GO_TO
from lodur.core.state.rows import Characters, SpeciesRows, Stimuli
from lodur.jit import entry, kernel
from lodur.jit.signatures import Floats1, Floats2, Ints1


@entry
def check_named(characters: Characters, slots: Ints1, regions: Ints1, intensities: Floats1, directions: Floats2) -> int:
    for row in range(len(slots)):
        is_place = is_taken(characters, slots[row]) and NOWHERE <= regions[row] < REGION_COUNT
        if not (is_place and 0.0 <= intensities[row] <= 1.0 and _is_finite(load(directions[row]))):
            return row
    return ALL_GOOD


@entry
def take_named(
    characters: Characters, stimuli: Stimuli, slots: Ints1, regions: Ints1, intensities: Floats1, directions: Floats2
) -> None:
    """`stimuli` holds the one stimulus at full intensity, and is written over."""
    stimulus = stimuli[0]
    values = load(stimulus.values)
    for row in range(len(slots)):
        stimulus.region = regions[row]
        store(stimulus.values, values)
        store(stimulus.toward_world, load(directions[row]))
        give(characters[slots[row]], stimulus, intensities[row], UNTIMED)


@entry
def check_goals(characters: Characters, slots: Ints1, points: Floats2, pulls: Floats1) -> int:
    for row in range(len(slots)):
        if not (is_taken(characters, slots[row]) and _is_finite(load(points[row])) and 0.0 <= pulls[row] <= 1.0):
            return row
    return ALL_GOOD


@entry
def take_goals(
    characters: Characters,
    species: SpeciesRows,
    last_serial: int,
    slots: Ints1,
    points: Floats2,
    pulls: Floats1,
    crawling: int,
) -> int:
    """Each new objective takes a serial. Returns the last that was taken."""
    for row in range(len(slots)):
        me, point = characters[slots[row]], load(points[row])
        last_serial = want(me, species[me.species], last_serial, WANT_GO_TO, NOWHERE, point, crawling, 0, pulls[row])
    return last_serial


@kernel
def _is_finite(v: Vector) -> bool:
    return abs(v[0]) <= LARGEST and abs(v[1]) <= LARGEST and abs(v[2]) <= LARGEST  # false for NaN
