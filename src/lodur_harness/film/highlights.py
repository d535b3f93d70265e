"""Chooses the frames of a run's contact sheet."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from lodur_harness.trace.captions import declared, describe

if TYPE_CHECKING:
    from lodur import Event

SHEET_FRAMES = 12
_KINDS = sorted(declared().events.values(), key=lambda kind: -kind.importance)
FLINCHES = [kind.name for kind in _KINDS if kind.sudden]
TURNING_POINTS = [kind.name for kind in _KINDS if not (kind.sudden or kind.frequent)]
AROUND_FLINCH_S = (-0.05, 0.1, 0.25, 0.5)
FLINCH_S = 0.6
TOGETHER_S = 0.1
SAME_MOMENT_S = 0.04


def highlights(events: Sequence[Event], start: float, end: float) -> dict[float, str]:
    """Returns up to twelve times in order, each with the reason that it was chosen, if any."""
    wanted = [
        (event.time + offset, f"{'just before' if offset < 0 else f'{offset:g} s after'} {describe(event)}")
        for event in key_flinches(events)
        for offset in AROUND_FLINCH_S
    ]
    wanted += [(start, ""), (end, "")]
    for kind in TURNING_POINTS:
        wanted += [(event.time, describe(event)) for event in events if event.kind == kind][:1]

    chosen: dict[float, str] = {}
    for time, reason in wanted:
        is_new = all(abs(time - other) >= SAME_MOMENT_S for other in chosen)
        if start <= time <= end and is_new and len(chosen) < SHEET_FRAMES:
            chosen[time] = reason
    return dict(sorted((chosen | dict.fromkeys(fillers(sorted(chosen)), "")).items()))


def key_flinches(events: Sequence[Event]) -> list[Event]:
    """Returns the first flinch of the most important kind, and the last separate one for comparison."""
    flinches = [event for event in events if event.kind in FLINCHES]
    if not flinches:
        return []
    first = min(flinches, key=lambda event: (FLINCHES.index(event.kind), event.time))
    others = [event for event in flinches if abs(event.time - first.time) > FLINCH_S]
    last = sorted(others, key=lambda event: (FLINCHES.index(event.kind), -event.time))[:1]
    return [onset(flinch, flinches) for flinch in (first, *last)]


def onset(flinch: Event, flinches: Sequence[Event]) -> Event:
    """Returns the reflex that set the body moving: a brace, say, when the blow that follows causes a withdrawal."""
    return next((other for other in flinches if TOGETHER_S < flinch.time - other.time <= FLINCH_S), flinch)


def fillers(times: list[float]) -> list[float]:
    """Spread the frames that are left evenly through the longest gaps."""
    pieces = dict.fromkeys(pairwise(times), 1)
    for _ in range(SHEET_FRAMES - len(times) if pieces else 0):
        begin, end = gap = max(pieces, key=lambda gap: (gap[1] - gap[0]) / pieces[gap])
        if (end - begin) / (pieces[gap] + 1) >= SAME_MOMENT_S:
            pieces[gap] += 1
    return [begin + (end - begin) * step / count for (begin, end), count in pieces.items() for step in range(1, count)]
