"""The entries by which a game gives one character an objective or a stimulus. Their arguments have been checked.

Python and the native library both call them, so that the two cannot drift apart.
"""

from math import ceil, sqrt

from lodur.core.drive.will import set_gains
from lodur.core.maths.vectors import Vector, load, scale, store
from lodur.core.model.clock import STEP_S
from lodur.core.model.grips import DONE
from lodur.core.model.objectives import NO_OBJECTIVE, WANT_MOVE, WANT_TAKE
from lodur.core.model.stimuli import STIMULUS_LASTS
from lodur.core.perception.stimuli import add_stimulus, importance_of, remove_stimulus
from lodur.core.state.rows import CharacterRow, Characters, SpeciesRow, SpeciesRows, Stimuli, StimulusRow
from lodur.jit import entry, kernel

UNTIL_CANCELLED = 2**62
UNTIMED = -1.0  # in place of seconds: the stimulus lasts as its kind does


@entry
def take_objective(
    characters: Characters, species: SpeciesRows, slot: int, last_serial: int, kind: int, region: int,
    x: float, y: float, z: float, crawling: int, speed: float, has_facing: int, facing: float, crouch: float,
    source: int, pull: float,
) -> int:  # fmt: skip
    me = characters[slot]
    last_serial = want(me, species[me.species], last_serial, kind, region, (x, y, z), crawling, source, pull)
    me.objective_speed, me.objective_crouch = speed, crouch
    me.has_objective_facing, me.objective_facing_rad = has_facing, facing
    return last_serial


@kernel
def want(
    me: CharacterRow,
    params: SpeciesRow,
    last_serial: int,
    kind: int,
    region: int,
    point: Vector,
    crawling: int,
    source: int,
    pull: float,
) -> int:
    """A new objective takes a serial. Returns the last that was taken."""
    is_over = me.gave_up or (me.errand == DONE and me.errand_serial == me.objective_serial and _has_lost(me, kind))
    if is_over or source != me.objective_source or not _already_wants(me, kind, region, point, crawling):
        last_serial += 1
        me.objective, me.objective_region, me.objective_crawling = kind, region, crawling
        me.objective_serial, me.objective_source = last_serial, source
    store(me.objective_world, point)
    me.objective_speed = me.objective_crouch = me.objective_facing_rad = 0.0
    me.has_objective_facing = 0
    me.pull = 0.0 if kind == NO_OBJECTIVE else pull
    set_gains(me, params)  # will acts ahead of time, before the next stimulus arrives
    return last_serial


@kernel
def _has_lost(me: CharacterRow, kind: int) -> bool:
    """Whether it has dropped what it took, so that the same `Take` sends it after that again."""
    return bool(kind == WANT_TAKE and not me.holding_mask & ~me.releasing_mask & me.errand_mask)


@kernel
def _already_wants(me: CharacterRow, kind: int, region: int, point: Vector, crawling: int) -> bool:
    if me.abandoned_serial == me.objective_serial:
        return kind == NO_OBJECTIVE
    # A stick is one objective however it is pushed, so a change in it waits for no reaction time.
    is_same_place = me.objective_region == region and (kind == WANT_MOVE or load(me.objective_world) == point)
    return bool(me.objective == kind and me.objective_crawling == crawling and is_same_place)


@entry
def give_stimulus(characters: Characters, slot: int, stimuli: Stimuli, intensity: float, seconds: float) -> None:
    """`stimuli` holds the one stimulus, and is written over. `intensity` scales its values."""
    give(characters[slot], stimuli[0], intensity, seconds)


@kernel
def give(me: CharacterRow, stimulus: StimulusRow, intensity: float, seconds: float) -> None:
    """Work out how long a stimulus lasts, which way it lies and how much it matters, and hand it over."""
    if seconds != UNTIMED:
        stimulus.steps_left = max(ceil(seconds / STEP_S - 1e-6), 1)
    else:
        stimulus.steps_left = UNTIL_CANCELLED if STIMULUS_LASTS[stimulus.kind] else 1
    x, y, z = load(stimulus.toward_world)
    size = sqrt(x * x + y * y + z * z)
    if size > 0.0:
        store(stimulus.toward_world, (x / size, y / size, z / size))
    store(stimulus.values, scale(load(stimulus.values), intensity))
    stimulus.importance = importance_of(stimulus.kind, load(stimulus.values))
    add_stimulus(me, stimulus)


@entry
def cancel_stimulus(characters: Characters, slot: int, serial: int) -> None:
    me = characters[slot]
    for index in range(me.stimulus_count - 1, -1, -1):
        if me.stimuli[index].serial == serial:
            remove_stimulus(me, index)
