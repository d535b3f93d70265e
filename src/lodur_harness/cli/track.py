"""`lodur track`: a puppet follows a BVH clip."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lodur_harness.cli.playing import simulating
from lodur_harness.cli.run import FILM_HELP, Host, Policies, check_outputs, play_and_report


def track(
    clip: Annotated[Path, Argument(metavar="CLIP.bvh", help="Motion capture of a human.")],
    policies: Policies = None,
    host: Host = "mujoco",
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, not the timeline.")] = False,
    film: Annotated[Path | None, Option(metavar="FILE", help=FILM_HELP)] = None,
) -> None:
    """Have a puppet follow a clip by its own muscles, and say how well it did."""
    check_outputs(None, None, film)

    from lodur.motion import read_bvh
    from lodur_harness.scenarios.tracking import Tracking

    motion = read_bvh(clip)
    with simulating():
        playing = Tracking(motion, policies, host)
    play_and_report(playing, as_json, None, None, film)
