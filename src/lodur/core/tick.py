"""The tick: layers 1 to 4. Layer 5, the body, follows the targets that it leaves."""

from lodur.core.behaviour.blend import blend_behaviours
from lodur.core.drive.update import update_drive
from lodur.core.model.clock import STEP_S
from lodur.core.perception.contacts import forget_reports
from lodur.core.perception.perceive import perceive
from lodur.core.reflex.fire import fire_reflexes
from lodur.core.state.rows import CharacterRow, Characters, LogRow, Logs, SpeciesRow, SpeciesRows
from lodur.jit import entry, kernel


@kernel
def step(me: CharacterRow, params: SpeciesRow, log: LogRow, report_share: float, report_span: float) -> None:
    perceive(me, params, log, report_share, report_span)
    fire_reflexes(me, params, log)  # on the last step's gains, so a reflex never waits for will
    update_drive(me, params, log)
    blend_behaviours(me, params, log)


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
