"""The entries that only a debugger calls."""

from lodur.core.drive.blood import set_blood, update_bleeding
from lodur.core.drive.consciousness import update_reserve, update_strength
from lodur.core.drive.names import WOUND_KIND_COUNT
from lodur.core.drive.stages import (
    adjust_rate,
    breathe,
    check_terminal,
    consume,
    digest,
    measure_deficit,
    pump,
    set_rate,
)
from lodur.core.drive.wounds import assess_region
from lodur.core.model.anatomy import REGION_COUNT
from lodur.core.state.rows import Characters, Logs, SpeciesRows
from lodur.jit import entry


@entry
def run_stage(characters: Characters, species: SpeciesRows, logs: Logs, slot: int, step: int, stage: int) -> None:
    """One stage of a beat, by its place in `STAGES`."""
    me, log = characters[slot], logs[slot]
    params = species[me.species]
    log.step = step
    if stage == 0:
        check_terminal(me, params, log)
    elif not me.alive:
        return
    elif stage == 1:
        consume(me, params)
    elif stage == 2:
        digest(me, params)
    elif stage == 3:
        breathe(me, params)
    elif stage == 4:
        pump(me, params)
    elif stage == 5:
        measure_deficit(me, params)
    else:
        adjust_rate(me, params)


@entry
def reassess(characters: Characters, species: SpeciesRows, slot: int) -> None:
    """Bring what is worked out from the state into line with a variable that was set."""
    me = characters[slot]
    params = species[me.species]
    for region in range(REGION_COUNT):
        for kind in range(WOUND_KIND_COUNT):
            me.raw[kind, region] = min(me.raw[kind, region], me.wound[kind, region])
        assess_region(me, params, region)
        if me.region_pain[region] > 0.0:
            me.hurting_mask |= 1 << region
    set_blood(me, params, me.blood)
    update_bleeding(me, params, 0.0)
    set_rate(me, params, me.beat_rate if me.alive else 0.0)
    update_reserve(me, params)
    update_strength(me, params)
