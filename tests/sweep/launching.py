"""A sweep in a process of its own, whose progress bar is read as a person would read it."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

PATHS = {"PYTHONPATH": os.pathsep.join(str(Path(__file__).parents[2] / each) for each in ("src", "tests"))}


@contextmanager
def sweeping(*arguments, environment=None):
    script = "import sys; from lodur_harness.cli import main; sys.exit(main())"
    terminal = {"TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1", "TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(
        [sys.executable, "-c", script, "sweep", *map(str, arguments)],
        env=(environment or os.environ) | PATHS | terminal,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",  # and a carriage return ends a line
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def progress(process):
    """How many runs are done, each time that the bar is drawn."""
    said = []
    for line in process.stderr:
        said.append(line)
        if found := re.search(r"m *(\d+)/\d+\x1b", line):
            yield int(found[1])
    raise AssertionError(f"The sweep ended too soon: {''.join(said[-20:])}")
