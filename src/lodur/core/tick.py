"""The tick: layers 1 to 4. Layer 5, the body, follows the targets that it leaves."""

from lodur.core.behaviour.blend import blend_behaviours
from lodur.core.drive.update import update_drive
from lodur.core.model.clock import STEP_S
from lodur.core.perception.contacts import forget_reports
from lodur.core.perception.perceive import perceive
from lodur.core.reflex.fire import fire_reflexes
from lodur.core.state.event_log import Logs
from lodur.core.state.records import Characters, SpeciesRows
from lodur.jit import Record, entry, kernel


@kernel
def step(me: Record, traits: Record, log: Record, report_share: float, report_span: float) -> None:
    perceive(me, traits, log, report_share, report_span)
    fire_reflexes(me, traits, log)  # on the last step's gains, so a reflex never waits for will
    update_drive(me, traits, log)
    blend_behaviours(me, traits, log)


@entry
def tick(
    characters: Characters, species: SpeciesRows, logs: Logs, first_step: int, steps: int, reported_s: float
) -> None:
    """Advance whole steps. The host's reports since the last step cover `reported_s` seconds."""
    for slot in range(len(characters)):
        me, log = characters[slot], logs[slot]
        if me.serial == 0:
            continue
        for done in range(steps):
            log.step = first_step + done + 1
            step(me, species[me.species], log, STEP_S / reported_s, min(reported_s / (steps * STEP_S), 2.0))
        forget_reports(me)
