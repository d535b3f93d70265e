"""The entries behind the bulk calls. Each check returns the first bad row, or -1 for none."""

from lodur.core.anatomy import NOWHERE, REGION_COUNT
from lodur.core.checks import LARGEST
from lodur.core.doors import ALL_GOOD, _is_taken
from lodur.core.drive.will import set_gains
from lodur.core.kernel import Array, Record, entry, kernel
from lodur.core.maths import Vector, load, scale, store, unit
from lodur.core.perception.stimuli import add_stimulus
from lodur.core.vocabulary import WANT_GO_TO


@entry
def check_named(characters: Array, slots: Array, regions: Array, intensities: Array, directions: Array) -> int:
    for row in range(len(slots)):
        is_place = _is_taken(characters, slots[row]) and NOWHERE <= regions[row] < REGION_COUNT
        if not (is_place and 0.0 <= intensities[row] <= 1.0 and _is_within_reach(load(directions[row]))):
            return row
    return ALL_GOOD


@entry
def take_named(
    characters: Array, stimuli: Array, slots: Array, regions: Array, intensities: Array, directions: Array
) -> None:
    """`stimuli` holds the one stimulus at full intensity, and is written over."""
    stimulus = stimuli[0]
    values, importance = load(stimulus.values), stimulus.importance
    for row in range(len(slots)):
        stimulus.region, stimulus.importance = regions[row], importance * intensities[row]
        store(stimulus.values, scale(values, intensities[row]))
        store(stimulus.toward_world, unit(load(directions[row])))
        add_stimulus(characters[slots[row]], stimulus)


@entry
def check_goals(characters: Array, slots: Array, points: Array, pulls: Array) -> int:
    for row in range(len(slots)):
        if not (_is_taken(characters, slots[row]) and _is_within_reach(load(points[row])) and 0.0 <= pulls[row] <= 1.0):
            return row
    return ALL_GOOD


@entry
def take_goals(
    characters: Array, species: Array, last_serial: int, slots: Array, points: Array, pulls: Array, crawling: int
) -> int:
    """Each new objective takes a serial. Returns the last that was taken."""
    for row in range(len(slots)):
        me = characters[slots[row]]
        if not _is_bound_for(me, load(points[row]), crawling):
            last_serial += 1
            me.objective, me.objective_region, me.objective_crawling = WANT_GO_TO, NOWHERE, crawling
            me.objective_serial = last_serial
            store(me.objective_world, load(points[row]))
        me.pull = pulls[row]
        set_gains(me, species[me.species])
    return last_serial


@kernel
def _is_bound_for(me: Record, point: Vector, crawling: int) -> bool:
    is_going = me.objective == WANT_GO_TO and me.abandoned_serial != me.objective_serial and not me.gave_up
    return bool(is_going and me.objective_crawling == crawling and load(me.objective_world) == point)


@kernel
def _is_within_reach(v: Vector) -> bool:
    return abs(v[0]) <= LARGEST and abs(v[1]) <= LARGEST and abs(v[2]) <= LARGEST  # false for NaN
