"""`lodur replay`: plays a recorded sandbox run again."""

from collections import deque
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lodur_harness.cli.playing import simulating
from lodur_harness.cli.run import FILM_HELP, Export, check_outputs
from lodur_harness.cli.terminal import FailureError, complain, console


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A recording, downloaded from the sandbox's top bar.")],
    film: Annotated[Path | None, Option(metavar="FILE", help=FILM_HELP)] = None,
    export: Export = None,
) -> None:
    """Play a recorded sandbox run again, and say whether it matches."""
    from lodur_harness.sandbox.recording import replay as replaying
    from lodur_harness.sandbox.recording.file import read_recording
    from lodur_harness.text import printable

    check_outputs(None, None, film, export, inputs=[file])
    recording, versions = read_recording(file)
    if caveat := versions.caveat():
        complain(caveat)
    if recording.is_cut_short:
        complain("The run went on past the limits of a recording. This is its first part.")

    outcome = replaying.Outcome()
    with simulating():
        worlds = replaying.replay(recording, outcome, to_the_end=bool(film or export))
        if export:
            from lodur_harness.cli.replay_export import exporting

            worlds = exporting(worlds, export)
        if film:
            from lodur_harness.cli.replay_film import write_film

            write_film(worlds, recording.frames, film)
            console(stderr=True).print(f"Wrote {film}")
        deque(worlds, maxlen=0)

    for each in outcome.errors:
        print(f"Frame {each.frame} ({each.time:.2f} s):", "\n".join(map(printable, each.what.splitlines())))
    if found := outcome.difference:
        raise FailureError(
            f"The replay first differed at frame {found.frame} of {recording.frames} ({found.time:.2f} s), "
            f"in {found.what}."
        )
    print(f"The replay matched: {recording.frames} frames and {len(recording.inputs)} inputs.")
