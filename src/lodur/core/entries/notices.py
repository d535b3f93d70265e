"""The entry by which a stage adds an event of its own to a character's log."""

from lodur.core.model.anatomy import NOWHERE
from lodur.core.model.causes import UNNAMED
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import Logs
from lodur.jit import entry


@entry
def take_notice(logs: Logs, slot: int, step: int, kind: int) -> None:
    logs[slot].step = step
    log_event(logs[slot], kind, NOWHERE, UNNAMED, UNNAMED)
