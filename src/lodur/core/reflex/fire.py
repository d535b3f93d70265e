"""One step of the reflexes."""

from lodur.core.reflex.brace import brace
from lodur.core.reflex.startle import startle
from lodur.core.reflex.withdrawal import withdraw
from lodur.core.state.event_log import LogRow
from lodur.core.state.records import CharacterRow, SpeciesRow
from lodur.jit import large_kernel


@large_kernel
def fire_reflexes(me: CharacterRow, traits: SpeciesRow, log: LogRow) -> None:
    withdraw(me, traits, log)
    startle(me, traits, log)
    brace(me, traits, log)
