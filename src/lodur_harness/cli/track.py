"""`lodur track`: a puppet follows a BVH or glTF clip."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lodur_harness.cli.avatar import Bones, Character, names_by_region, read_character
from lodur_harness.cli.playing import simulating
from lodur_harness.cli.run import FILM_HELP, Export, Host, Policies, check_outputs, play_and_report

GLTF_SUFFIXES = (".glb", ".gltf", ".vrm", ".vrma")


def track(
    clip: Annotated[Path, Argument(metavar="CLIP", help="A human's motion: .bvh, .glb or .gltf.")],
    up: Annotated[str | None, Option(metavar="AXIS", help="A BVH file's vertical axis, such as y or -z.")] = None,
    joint: Annotated[
        list[str] | None, Option(metavar="REGION=NAME", help="The clip's joint for a region. Repeat it for more.")
    ] = None,
    policies: Policies = None,
    host: Host = "mujoco",
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, not the timeline.")] = False,
    film: Annotated[Path | None, Option(metavar="FILE", help=FILM_HELP)] = None,
    animation: Annotated[str | None, Option(metavar="NAME", help="Which of a glTF file's animations.")] = None,
    character: Character = None,
    bone: Bones = None,
    export: Export = None,
) -> None:
    """Have a puppet follow a clip by its own muscles, and say how well it did."""
    check_outputs(None, None, film, export, inputs=[clip, character])
    joints, bones = names_by_region("--joint", joint), names_by_region("--bone", bone)
    is_gltf = clip.suffix.lower() in GLTF_SUFFIXES
    if up and is_gltf:
        raise ValueError("--up is for BVH files. A glTF file says which way is up.")
    if animation is not None and not is_gltf:
        raise ValueError(f"--animation is for glTF files, whose names end in {' or '.join(GLTF_SUFFIXES)}.")
    if bones and not (character or is_gltf):
        raise ValueError("--bone names a bone of a --character, and none is given. A BVH file's joints take --joint.")

    from lodur.motion import read_bvh, read_gltf
    from lodur_harness.scenarios.locomotion.tracking import Tracking

    avatar = read_character(character, bones)
    if is_gltf:
        motion = read_gltf(clip, animation, bones=(bones if character in (None, clip) else {}) | joints)
    else:
        motion = read_bvh(clip, up=up, joints=joints)
    with simulating():
        playing = Tracking(motion, policies, host)
    play_and_report(playing, as_json, None, None, film, export, avatar)
