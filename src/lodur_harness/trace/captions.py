"""Events in plain words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lodur import Event

REPEAT_S = 0.5  # the same words again within this time are no news
OPENING_S = 0.5
QUIET_KINDS = ("felt", "behaviour")  # frequent, so they give way to the others where space is short

HAPPENINGS = {
    "startle": "is startled",
    "brace": "braces",
    "resolve_broke": "can bear it no longer",
    "arrived": "arrives",
    "gave_up": "gives up",
    "passed_out": "passes out",
    "woke": "wakes up",
    "died": "dies",
}
BEHAVIOURS = {
    "stand": "stands",
    "lie": "lies still",
    "look": "turns to look",
    "hold": "holds still",
    "reach": "reaches out",
    "writhe": "writhes",
    "clutch": "clutches the wound",
    "curl_up": "curls up",
    "roll_over": "rolls over",
    "crawl": "crawls",
    "pass_out": "passes out",
    "dead": "dies",
    "fall": "falls",
    "get_up": "gets up",
    "walk": "walks",
    "limp": "limps",
    "hop": "hops",
    "stagger": "staggers",
    "step_off": "hurries off the heat",
    "back_away": "backs away",
    "sag": "sags",
    "animate": "follows the animation",
}
FEELINGS = {
    "touch": "feels a touch on {part}",
    "impact": "is hit on {part}",
    "heat": "feels heat on {part}",
    "near": "sees something coming at {part}",
    "gunshot": "hears a gunshot",
}
SIDES = {"_l": "left", "_r": "right"}


def describe(event: Event) -> str:
    part = part_in_words(event.region)
    cause = event.cause or ""
    if event.kind == "withdrawal":
        action = f"pulls {part} back"
    elif event.kind == "severed":
        action = f"loses {part.replace('thigh', 'leg').replace('upper arm', 'arm')}"
    elif event.kind == "behaviour":
        action = BEHAVIOURS.get(cause, f"starts to {cause.replace('_', ' ')}")
    elif event.kind == "felt":
        action = FEELINGS[cause].format(part=part) if cause in FEELINGS else f"senses {cause}"
    else:
        action = HAPPENINGS.get(event.kind, event.kind.replace("_", " "))
    return f"{event.who} {action}"


def part_in_words(region: str | None) -> str:
    if not region:
        return "the body"
    side = SIDES.get(region[-2:])
    return f"the {side} {region[:-2]}".replace("_", " ") if side else f"the {region}"


def newsworthy(events: Iterable[Event]) -> list[Event]:
    """The events that an audience needs, without repeats, the opening posture or the end of a reach."""
    news = []
    last_said: dict[str, float] = {}
    for event in events:
        words = describe(event)
        repeated = words in last_said and event.time - last_said[words] < REPEAT_S
        opening = event.kind == "behaviour" and event.cause in ("stand", "lie") and event.time < OPENING_S
        hand_in_place = event.kind == "arrived" and event.cause == "reach"
        last_said[words] = event.time
        if not (repeated or opening or hand_in_place):
            news.append(event)
    return news
