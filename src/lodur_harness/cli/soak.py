"""`lodur soak`: a long spell of random play, watched for faults."""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Option

from lodur_harness.cli.playing import simulating
from lodur_harness.cli.terminal import FailureError, console

MAX_MINUTES = 24 * 60


def soak(
    minutes: Annotated[float, Option(metavar="N", help="Of simulated play.")] = 60,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same play.")] = 1,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Play the sandbox at random, and fail on a NaN, a crash, a leak or a silent reset of the physics."""
    if not 0 < minutes <= MAX_MINUTES:
        raise ValueError(f"--minutes must be above 0 and at most {MAX_MINUTES}, not {minutes:g}.")

    from rich.progress import Progress

    from lodur_harness import soak as soaking

    errors = console(stderr=True)
    with Progress(console=errors, transient=True, redirect_stdout=False, disable=not errors.is_terminal) as bar:
        task = bar.add_task("Soaking", total=minutes)
        with simulating():
            report = soaking.soak(minutes, seed, lambda done: bar.update(task, completed=done))

    if as_json:
        print(json.dumps({"passed": not report.faults, **asdict(report)}))
    else:
        commands = ", ".join(f"{count} {name}" for name, count in sorted(report.commands.items()))
        print(f"Played {report.minutes:.1f} minutes ({report.frames} frames) in {report.cpu_s:.0f} s of CPU time.")
        print(f"Obeyed: {commands}. Refused: {report.refused}.")
        print(f"Blasts: {report.blasts}. Limbs lost: {report.severings}. Blow-ups reported: {len(report.blow_ups)}.")
        print(f"Memory, MB: {' '.join(f'{each:.0f}' for each in report.memory_mb)}")
        print(*report.blow_ups, *report.faults or ["No NaN, crash, leak or silent reset."], sep="\n")
    if report.faults:
        raise FailureError(f"The soak failed. To see it again: lodur soak --minutes {minutes:g} --seed {seed}")
