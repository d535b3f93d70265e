"""Writes a trace as CSV."""

import math
from pathlib import Path

from lodur_harness.trace.files import write_csv
from lodur_harness.trace.readings import Trace

FORMULA_SIGNS = ("=", "+", "-", "@")


def write_table(trace: Trace, path: Path) -> None:
    """Writes a trace as CSV, with one row for each character on each frame."""
    readings = trace.reading_names()
    probes = trace.probe_names()
    own_columns = ["time", "who", "behaviour", *readings]
    probe_columns = [f"probe_{name}" if name in own_columns else as_text(name) for name in probes]
    rows = [own_columns + probe_columns]
    for frame in trace.frames:
        probed = [as_number(frame.probes.get(name)) for name in probes]
        for vitals in frame.crowd:
            read = [as_number(vitals.readings.get(name)) for name in readings]
            rows.append([as_number(frame.time), as_text(vitals.who), vitals.behaviour, *read, *probed])
    write_csv(rows, path)


def as_text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(FORMULA_SIGNS)
    return f"'{text}" if risky else text


def as_number(value: float | None) -> str:
    return f"{value:.9g}" if value is not None and math.isfinite(value) else ""
