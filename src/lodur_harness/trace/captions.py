"""Events in plain words."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lodur import Event
    from lodur.debug import Declarations

REPEAT_S = 0.5  # the same words again within this time are no news
OPENING_S = 0.5
SIDES = {"_l": "left", "_r": "right"}


@cache
def declared() -> Declarations:
    """Returns the library's tables. The import is late, so that `lodur --help` does not wait for Numba."""
    import lodur.debug

    return lodur.debug.declarations()


def is_frequent(event: Event) -> bool:
    """Whether the event gives way to others where space is short."""
    kind = declared().events.get(event.kind)
    return kind is not None and kind.frequent


def is_bad(kind: str) -> bool:
    """Whether this kind of event is a setback for its character. A world's own kinds are not."""
    return kind in declared().events and declared().events[kind].outcome == "bad"


def describe(event: Event) -> str:
    tables = declared()
    cause = event.cause or ""
    part = part_in_words(event.region)
    if event.kind == "severed":  # its region is the top of the limb
        part = part.replace("thigh", "leg").replace("upper arm", "arm")
    if event.kind == "behaviour":
        behaviour = tables.behaviours.get(cause)
        action = behaviour.caption if behaviour else f"starts to {cause.replace('_', ' ')}"
    elif event.kind == "felt":
        stimulus = tables.causes.get(cause) or tables.named_stimuli.get(cause)
        action = stimulus.felt.format(part=part) if stimulus and stimulus.felt else f"senses {cause}"
    else:
        kind = tables.events.get(event.kind)
        action = kind.caption.format(part=part) if kind and kind.caption else event.kind.replace("_", " ")
    return f"{event.who} {action}"


def part_in_words(region: str | None) -> str:
    if not region:
        return "the body"
    side = SIDES.get(region[-2:])
    return f"the {side} {region[:-2]}".replace("_", " ") if side else f"the {region}"


def newsworthy(events: Iterable[Event]) -> list[Event]:
    """The events that an audience needs, without repeats, the opening posture or the end of a reach."""
    resting = {name for name, behaviour in declared().behaviours.items() if behaviour.resting}
    news = []
    last_said: dict[str, float] = {}
    for event in events:
        words = describe(event)
        repeated = words in last_said and event.time - last_said[words] < REPEAT_S
        opening = event.kind == "behaviour" and event.cause in resting and event.time < OPENING_S
        hand_in_place = event.kind == "arrived" and event.cause == "reach"
        last_said[words] = event.time
        if not (repeated or opening or hand_in_place):
            news.append(event)
    return news
