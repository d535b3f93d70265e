"""The being's fixed-step loop. It counts simulation ticks, so a life is the same at any playback speed."""

from collections.abc import Callable

from msgspec.structs import replace

from lodur_harness.being.simulation import autonomy, orchard, orders, trials
from lodur_harness.being.simulation.body import TICKS_PER_SECOND
from lodur_harness.being.simulation.life import Life
from lodur_harness.inspector.history import IDLE_BEHAVIOURS, log_entry

POLL_TICKS = 30  # between polls of the core's events
FAST_POLL_TICKS = 3  # between polls of the core's events
FAST_POLL_S = 3  # of fast polling after a command, so that the being responds at once
AFTER_DEATH_S = 5
LOGGED_AS_STATES = ("eat", "sit")  # the body's change of state is logged, with its reason


def run(life: Life, ticks: int, each_second: Callable[[Life], None]) -> None:
    """Advances a life by `ticks`, and calls `each_second` on each whole second."""
    status = life.status
    while ticks and not is_over(life):
        period = FAST_POLL_TICKS if status.tick < status.fast_poll_until else POLL_TICKS
        span = min(ticks, period - status.tick % period)
        life.advance(span)
        ticks -= span
        if status.tick % period:
            continue
        second, part = divmod(status.tick, TICKS_PER_SECOND)
        if not part:
            orchard.grow(status.fruit, life.terrain, second, life.seed)
            trials.step_one_second(life)
        poll(life)
        orders.follow(life)
        if status.autonomy and status.trial is None:
            autonomy.act(life)
            if status.tick % POLL_TICKS == 0:
                autonomy.offer(life, POLL_TICKS / TICKS_PER_SECOND)
        if not part:
            each_second(life)


def poll(life: Life) -> None:
    """Logs the core's events, and synchronises the core and the body."""
    events = life.crowd.events()
    for event in events:
        if not (event.kind == "behaviour" and event.cause in (*IDLE_BEHAVIOURS, *LOGGED_AS_STATES)):
            life.log_entries.append(replace(log_entry(event, event.source), time=life.time))
    life.sync_with_core(events)


def poll_now(life: Life) -> None:
    """Polls the core after a change from outside, so that the change shows even while paused."""
    life.status.fast_poll_until = life.status.tick + FAST_POLL_S * TICKS_PER_SECOND
    poll(life)


def is_over(life: Life) -> bool:
    """Whether the clock has stopped. It stops soon after death, so that the life stays in the plots and history."""
    status = life.status
    if status.died_tick is None or status.tick < status.died_tick + AFTER_DEATH_S * TICKS_PER_SECOND:
        return False
    return not (status.body.is_airborne or any(fruit.is_falling for fruit in status.fruit))
