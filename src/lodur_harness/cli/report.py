"""Prints a finished run, for a person or for a program."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING

from lodur_harness.cli.terminal import console
from lodur_harness.trace.captions import bursts, describe, in_words, is_echo, is_frequent, measure_in_words

if TYPE_CHECKING:
    from lodur_harness.scenarios import Run


def print_timeline(run: Run) -> None:
    out = console()
    out.print(f"{run.name}, seed {run.seed}, {run.time:.2f} s", style="bold")
    width = max((len(event.kind) for event in run.events), default=0)
    for burst in bursts(event for event in run.events if not is_echo(event)):
        event = burst[0]
        names = (each.source.removeprefix("prop/") for each in burst if each.source)
        sources = ", ".join(dict.fromkeys(map(in_words, names)))
        words = describe(*burst) + (f" ({sources})" if sources else "")
        style = None if is_frequent(event) else "yellow"
        out.print(f"{event.time:9.3f} s  {in_words(event.kind):<{width}}  {words}", style=style)
    if not run.events:
        out.print("  Nothing happened.")
    if measures := run.measures():
        out.print("Measures", style="bold")
        rows = [measure_in_words(name, value) for name, value in measures.items()]
        width = max(len(label) for label, _ in rows)
        for label, value in rows:
            out.print(f"  {label:<{width}}  {value}")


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
