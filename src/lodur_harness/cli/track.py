"""`lodur track`: a puppet follows a BVH clip."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lodur_harness.cli.playing import simulating
from lodur_harness.cli.run import FILM_HELP, Host, Policies, check_outputs, play_and_report


def track(
    clip: Annotated[Path, Argument(metavar="CLIP.bvh", help="Motion capture of a human.")],
    up: Annotated[str | None, Option(metavar="AXIS", help="The file's vertical axis, such as y or -z.")] = None,
    joint: Annotated[
        list[str] | None, Option(metavar="REGION=NAME", help="The file's joint for a region. Repeat it for more.")
    ] = None,
    policies: Policies = None,
    host: Host = "mujoco",
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, not the timeline.")] = False,
    film: Annotated[Path | None, Option(metavar="FILE", help=FILM_HELP)] = None,
) -> None:
    """Have a puppet follow a clip by its own muscles, and say how well it did."""
    check_outputs(None, None, film)

    from lodur.motion import read_bvh
    from lodur_harness.scenarios.locomotion.tracking import Tracking

    motion = read_bvh(clip, up=up, joints=_joints(joint or []))
    with simulating():
        playing = Tracking(motion, policies, host)
    play_and_report(playing, as_json, None, None, film)


def _joints(pairs: list[str]) -> dict[str, str]:
    joints: dict[str, str] = {}
    for pair in pairs:
        region, _, name = pair.partition("=")
        if not name:
            raise ValueError(f"--joint takes REGION=NAME, such as thigh_l=LeftHip, not {pair!r}.")
        if joints.setdefault(region, name) != name:
            raise ValueError(f"--joint gives two joints for {region}.")
    return joints
