"""The entries that only a debugger calls."""

from lodur.core.drive.blood import flow, set_blood
from lodur.core.drive.consciousness import share_strength, weigh_reserve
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
from lodur.core.state.event_log import Logs
from lodur.core.state.records import Characters, SpeciesRows
from lodur.jit import entry


@entry
def run_stage(characters: Characters, species: SpeciesRows, logs: Logs, slot: int, step: int, stage: int) -> None:
    """One stage of a beat, by its place in `STAGES`."""
    me, log = characters[slot], logs[slot]
    traits = species[me.species]
    log.step = step
    if stage == 0:
        check_terminal(me, traits, log)
    elif not me.alive:
        return
    elif stage == 1:
        consume(me, traits)
    elif stage == 2:
        digest(me, traits)
    elif stage == 3:
        breathe(me, traits)
    elif stage == 4:
        pump(me, traits)
    elif stage == 5:
        measure_deficit(me, traits)
    else:
        adjust_rate(me, traits)


@entry
def reassess(characters: Characters, species: SpeciesRows, slot: int) -> None:
    """Bring what is worked out from the state into line with a variable that was set."""
    me = characters[slot]
    traits = species[me.species]
    for region in range(REGION_COUNT):
        for kind in range(WOUND_KIND_COUNT):
            me.raw[kind, region] = min(me.raw[kind, region], me.wound[kind, region])
        assess_region(me, traits, region)
        if me.region_pain[region] > 0.0:
            me.hurting_mask |= 1 << region
    set_blood(me, traits, me.blood)
    flow(me, traits, 0.0)
    set_rate(me, traits, me.beat_rate if me.alive else 0.0)
    weigh_reserve(me, traits)
    share_strength(me, traits)
