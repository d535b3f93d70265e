"""A life's routine. It keeps to the life's own ticks, so the same life is lived at any speed."""

from collections.abc import Callable

from msgspec.structs import replace

from lodur_harness.being.simulation import autonomy, orchard, trials
from lodur_harness.being.simulation.body import TICKS_A_SECOND
from lodur_harness.being.simulation.life import Life
from lodur_harness.inspector.history import IDLE_BEHAVIOURS, happening

CALM_TICKS, ALERT_TICKS = 30, 3  # between looks at the core
ALERT_S = 3  # after the player has done something, so that it answers at once
LAST_RITES_S = 5
TOLD_WITH_CAUSE = ("passed_out", "died")


def live(life: Life, ticks: int, each_second: Callable[[Life], None]) -> None:
    status = life.status
    while ticks and not is_over(life):
        period = ALERT_TICKS if status.tick < status.alert_until else CALM_TICKS
        span = min(ticks, period - status.tick % period)
        life.advance(span)
        ticks -= span
        if status.tick % period:
            continue
        second, part = divmod(status.tick, TICKS_A_SECOND)
        if not part:
            orchard.grow(status.fruit, life.terrain, second)
            trials.continue_for_a_second(life)
        look(life)
        if status.autonomy and status.trial is None:
            autonomy.act(life)
        if not part:
            each_second(life)


def look(life: Life) -> None:
    """Log what the core has to tell, and bring core and body into line."""
    events = life.crowd.events()
    for event in events:
        if not (event.kind == "behaviour" and event.cause in IDLE_BEHAVIOURS):
            found = happening(event, event.source)
            why = event.cause if event.kind in TOLD_WITH_CAUSE else None
            caption = f"{found.caption}, from {why.replace('_', ' ')}" if why else found.caption
            life.happenings.append(replace(found, time=life.time, caption=caption))
    life.sense(events)


def rouse(life: Life) -> None:
    """After a change from outside, so that it shows even while paused."""
    life.status.alert_until = life.status.tick + ALERT_S * TICKS_A_SECOND
    look(life)


def is_over(life: Life) -> bool:
    """The clock stops soon after death, so that the life stays in the plots and within reach of a scrub."""
    status = life.status
    if status.died_tick is None or status.tick < status.died_tick + LAST_RITES_S * TICKS_A_SECOND:
        return False
    return not (status.body.is_airborne or any(fruit.is_falling for fruit in status.fruit))
