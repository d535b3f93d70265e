"""Prints a finished run, for a person or for a program."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING

from lodur_harness.cli.terminal import console
from lodur_harness.trace.captions import describe, is_frequent

if TYPE_CHECKING:
    from lodur_harness.scenarios import Run


def print_timeline(run: Run) -> None:
    out = console()
    out.print(f"{run.name}, seed {run.seed}, {run.time:.2f} s", style="bold")
    width = max((len(event.kind) for event in run.events), default=0)
    for event in run.events:
        quiet = is_frequent(event)
        # A quiet event's words already give its cause.
        details = ", ".join(filter(None, [None if quiet else event.cause, event.source]))
        words = describe(event) + (f" ({details})" if details else "")
        out.print(f"{event.time:9.3f} s  {event.kind:<{width}}  {words}", style=None if quiet else "yellow")
    if not run.events:
        out.print("  Nothing happened.")
    if measures := run.measures():
        out.print("Measures", style="bold")
        width = max(map(len, measures))
        for name, value in measures.items():
            out.print(f"  {name:<{width}}  {f'{value:.4g}' if math.isfinite(value) else 'none'}")


def print_json(run: Run) -> None:
    report = {
        "scenario": run.name,
        "seed": run.seed,
        "seconds": round(float(run.time), 9),
        "events": [
            {
                "time": round(float(event.time), 9),
                "who": event.who,
                "kind": event.kind,
                "region": event.region,
                "cause": event.cause,
            }
            for event in run.events
        ],
        # JSON has no NaN, and a measure is always a number, so one that has no value is left out.
        "measures": {name: float(value) for name, value in run.measures().items() if math.isfinite(value)},
    }
    print(json.dumps(report, allow_nan=False))
