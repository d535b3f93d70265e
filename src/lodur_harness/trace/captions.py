"""Events and measures in plain words."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from lodur import Event
    from lodur.debug import Declarations

REPEAT_S = 0.5  # the same words again within this time are no news
BURST_S = 2.0  # from the first of a burst to its last
OPENING_S = 0.5
MAX_PARTS_NAMED = 4
SIDES = {"_l": "left", "_r": "right"}
INJURIES = ("wounded", "severed")
TRUNK = {"chest", "abdomen", "pelvis"}
# The endings of a measure's name. The first that fits gives its unit.
UNITS = {"_m_s": "m/s", "_speed": "m/s", "_s": "s", "_m": "m", "_degrees": "degrees", "_bpm": "beats a minute"}
YES_OR_NO = (
    *("crossed", "arrived", "came_out", "conscious", "followed_to_end", "gave_up", "got_off", "hit_the_head_first"),
    *("hopped_there", "stayed_up", "up_promptly", "walked_briskly", "withdrew"),
)


class Told(Protocol):
    """What an event and a world's log entry have in common."""

    @property
    def time(self) -> float: ...
    @property
    def who(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def region(self) -> str | None: ...
    @property
    def cause(self) -> str | None: ...


T = TypeVar("T", bound=Told)


@cache
def declared() -> Declarations:
    """Returns the library's tables. The import is late, so that `lodur --help` does not wait for Numba."""
    import lodur.debug

    return lodur.debug.declarations()


def is_frequent(event: Told) -> bool:
    """Whether the event gives way to others where space is short."""
    kind = declared().events.get(event.kind)
    return kind is not None and kind.frequent


def is_bad(kind: str) -> bool:
    """Whether this kind of event is a setback for its character. A world's own kinds are not."""
    return kind in declared().events and declared().events[kind].outcome == "bad"


def describe(*burst: Told) -> str:
    """Returns the caption of one event, or of a whole burst: "Joe is burnt on both feet"."""
    event = burst[0]
    cause = event.cause or ""
    tables = declared()
    kind = tables.events.get(event.kind)
    stimulus = tables.causes.get(cause) or tables.named_stimuli.get(cause)
    if event.kind == "behaviour":
        behaviour = tables.behaviours.get(cause)
        return f"{event.who} {behaviour.caption if behaviour else f'starts to {in_words(cause)}'}"
    if event.kind == "felt":
        action = (stimulus and stimulus.felt) or "senses {cause}"
    elif event.kind == "wounded":
        action = (stimulus and stimulus.wounded) or "is wounded in {part}"
    elif kind and kind.caption:
        action = f"{kind.caption} {kind.because}" if kind.because and cause else kind.caption
    else:
        return f"{event.who} {in_words(event.kind)}"
    regions = list(dict.fromkeys(_limb(each.region) if each.kind == "severed" else each.region for each in burst))
    if event.kind == "withdrawal" and TRUNK.issuperset(regions):
        action = action.replace("pulls {part} back", "recoils")
    times = f", {len(burst)} times" if event.kind == "wounded" and len(regions) == 1 < len(burst) else ""
    return f"{event.who} {action.format(part=_parts_in_words(regions), cause=cause_in_words(cause))}{times}"


def continues(first: Told, event: Told) -> bool:
    """Whether an event belongs to the burst that `first` began. A change of state never does: its order matters."""
    if (first.who, first.kind, first.cause) != (event.who, event.kind, event.cause):
        return False
    kind = declared().events.get(event.kind)
    repeats = kind is not None and (kind.layer in ("perception", "reflex") or kind.name in INJURIES)
    return repeats and event.time - first.time < BURST_S


def bursts(events: Iterable[T]) -> list[list[T]]:
    """Groups the events that one caption can tell, in the order of their first."""
    found: list[list[T]] = []
    latest: dict[tuple[str, str, str | None], list[T]] = {}
    for event in events:
        key = event.who, event.kind, event.cause
        if key in latest and continues(latest[key][0], event):
            latest[key].append(event)
        else:
            latest[key] = [event]
            found.append(latest[key])
    return found


def is_echo(event: Told) -> bool:
    """Whether it is the behaviour of passing out or of death, which an event of its own has just told."""
    behaviour = declared().behaviours.get(event.cause or "")
    return event.kind == "behaviour" and behaviour is not None and behaviour.slack


def newsworthy(events: Iterable[Event]) -> list[Event]:
    """The events that an audience needs, without repeats, the opening posture or the end of a reach."""
    resting = {name for name, behaviour in declared().behaviours.items() if behaviour.resting}
    news = []
    last_said: dict[str, float] = {}
    for event in events:
        words = describe(event)
        repeated = words in last_said and event.time - last_said[words] < REPEAT_S and event.kind not in INJURIES
        opening = event.kind == "behaviour" and event.cause in resting and event.time < OPENING_S
        hand_in_place = event.kind == "arrived" and event.cause == "reach"
        last_said[words] = event.time
        if not (repeated or opening or hand_in_place or is_echo(event)):
            news.append(event)
    return news


def in_words(name: str) -> str:
    return name.replace("_", " ")


def cause_in_words(cause: str) -> str:
    known = declared().causes.get(cause) or declared().named_stimuli.get(cause)
    return (known and known.words) or in_words(cause)


def part_in_words(region: str | None) -> str:
    if not region:
        return "the body"
    side = SIDES.get(region[-2:])
    return in_words(f"the {side} {region[:-2]}" if side else f"the {region}")


def label_and_unit(name: str) -> tuple[str, str]:
    """`head_hit_m_s` gives "head hit" and "m/s". The unit is empty if the name has none."""
    if name.endswith("_per_s"):  # a rate, not a time
        return in_words(name), ""
    ending = next((each for each in UNITS if f"_{name}".endswith(each)), "")
    stem = {"_speed": name, "_bpm": name.replace("heart_bpm", "bpm").replace("bpm", "heart rate")}.get(ending)
    return in_words(stem or name.removesuffix(ending)), UNITS.get(ending, "")


def name_with_unit(name: str) -> str:
    """`head_hit_m_s` gives "head hit, m/s", for a plot's title or axis."""
    return ", ".join(filter(None, label_and_unit(name)))


def measure_in_words(name: str, value: float) -> tuple[str, str]:
    """Returns a measure's label and its value: `head_hit_m_s` at 2 gives "head hit" and "2 m/s"."""
    label, unit = label_and_unit(name)
    if not math.isfinite(value):
        return label, "none"
    if name.endswith(YES_OR_NO):
        return label, "yes" if value else "no"
    return label, f"{value:.4g} {unit}".strip()


def _limb(region: str | None) -> str | None:
    """A `severed` event's region is the top of the limb."""
    return region and region.replace("thigh", "leg").replace("upper_arm", "arm")


def _parts_in_words(regions: Sequence[str | None]) -> str:
    def named(region: str | None) -> str:
        if region and all(region[:-2] + side in regions for side in SIDES):
            return f"both {in_words(region[:-2])}s".replace("foots", "feet")
        return part_in_words(region)

    if len(regions) > MAX_PARTS_NAMED:
        return f"{part_in_words(regions[0])} and {len(regions) - 1} more parts"
    *others, last = dict.fromkeys(map(named, regions))
    return f"{', '.join(others)} and {last}" if others else last
