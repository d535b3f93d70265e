"""One step of the reflexes."""

from lodur.core.reflex.brace import brace
from lodur.core.reflex.grasp import grasp
from lodur.core.reflex.startle import startle
from lodur.core.reflex.withdrawal import withdraw
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import large_kernel


@large_kernel
def fire_reflexes(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    withdraw(me, params, log)
    startle(me, params, log)
    brace(me, params, log)
    if me.handhold_mask or me.grasping_mask or me.grasp_wait_s > 0.0:
        grasp(me, params)
