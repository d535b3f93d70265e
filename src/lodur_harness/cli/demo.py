"""`lodur demo`: every physical scenario, in one film."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from lodur_harness.cli.playing import film_with_progress, play, simulating
from lodur_harness.cli.report import print_timeline
from lodur_harness.cli.run import FILM_HELP
from lodur_harness.cli.terminal import console
from lodur_harness.trace.files import check_output

DEFAULT_FILM = Path("out/lodur.mp4")


def demo(film: Annotated[Path, Option(metavar="FILE", help=FILM_HELP)] = DEFAULT_FILM) -> None:
    """Play every scenario that has a stage, and film them all."""
    from lodur_harness.film import FILM_SUFFIXES, Recording
    from lodur_harness.scenarios import SCENARIOS, start

    # Any other missing folder is more likely a slip of the fingers.
    if film.parent == DEFAULT_FILM.parent:
        with suppress(OSError):  # the check below says what is wrong
            film.parent.mkdir(exist_ok=True)
    check_output(film, FILM_SUFFIXES)

    recordings = []
    for name in (name for name, kind in SCENARIOS.items() if kind.physical):
        with simulating():
            recording = Recording(run := start(name))
            play(run, [recording.record])
        print_timeline(run)
        print()
        recordings.append(recording)
    film_with_progress(recordings, film)
    console(stderr=True).print(f"Wrote {film}")
