"""Each character's fixed buffer of events."""

import numpy as np

from lodur.core.model.events import EVENT_IMPORTANCE
from lodur.core.state.rows import LogRow
from lodur.jit import kernel

EVENTS_PER_CHARACTER = 128

EVENT = np.dtype(
    (np.record, [("step", "i8"), ("kind", "i2"), ("region", "i2"), ("who", "i4"), ("cause", "i4"), ("source", "i4")])
)
# A log stays with its slot, so the events of a removed character can still be drained.
LOG = np.dtype(
    (
        np.record,
        [
            ("count", "i8"),
            ("dropped", "i8"),
            ("step", "i8"),  # stamped on what is logged next
            ("who", "i8"),
            ("events", EVENT, (EVENTS_PER_CHARACTER,)),
        ],
    )
)


@kernel
def log_event(log: LogRow, kind: int, region: int, cause: int, source: int) -> None:
    if log.count == EVENTS_PER_CHARACTER and not _make_room(log, kind):
        return
    event = log.events[log.count]
    event.step, event.who = log.step, log.who
    event.kind, event.region, event.cause, event.source = kind, region, cause, source
    log.count += 1


@kernel
def _make_room(log: LogRow, kind: int) -> bool:
    """Drop the oldest of the least important events, unless the new one matters less."""
    log.dropped += 1
    least = 0
    for index in range(log.count):
        if EVENT_IMPORTANCE[log.events[index].kind] < EVENT_IMPORTANCE[log.events[least].kind]:
            least = index
    if EVENT_IMPORTANCE[kind] < EVENT_IMPORTANCE[log.events[least].kind]:
        return False
    log.count -= 1
    for index in range(least, log.count):
        log.events[index] = log.events[index + 1]
    return True
