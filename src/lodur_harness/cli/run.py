"""`lodur run`: one scenario, with no screen."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lodur_harness.cli.avatar import Bones, Character, names_by_region, read_character
from lodur_harness.cli.playing import film_with_progress, play, simulating
from lodur_harness.cli.report import print_json, print_timeline
from lodur_harness.cli.terminal import complain, console
from lodur_harness.trace import Trace, write_plot, write_table
from lodur_harness.trace.files import check_output

if TYPE_CHECKING:
    from lodur.motion import Avatar, Recorder
    from lodur_harness.scenarios import Run

FILM_HELP = "Write a film: .mp4, .gif, or .png for a contact sheet."
Export = Annotated[Path | None, Option(metavar="FILE", help="Write the performance: .glb, .gltf or .bvh.")]
Policies = Annotated[Path | None, Option(metavar="DIR", help="Use the policies that `lodur train` wrote there.")]
Host = Annotated[str, Option(metavar="NAME", help="The physics to play on: mujoco or physx.")]


def run(
    scenario: Annotated[str | None, Argument(metavar="SCENARIO", help="Leave it out to list them.")] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same run.")] = 1,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting. Repeat for more.")
    ] = None,
    level: Annotated[Path | None, Option(metavar="FILE.xml", help="Play in your own MuJoCo level.")] = None,
    policies: Policies = None,
    host: Host = "mujoco",
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, not the timeline.")] = False,
    trace: Annotated[Path | None, Option(metavar="FILE.csv", help="Write every frame's readings.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE.png", help="Plot the readings and events.")] = None,
    film: Annotated[Path | None, Option(metavar="FILE", help=FILM_HELP)] = None,
    character: Character = None,
    bone: Bones = None,
    export: Export = None,
) -> None:
    """Play a scenario and print its timeline."""
    if scenario is None:
        options = (assignments, level, policies, host != "mujoco", trace, plot, film, character, bone, export)
        list_scenarios(as_json, meant_to_play=any(options))
        return
    settings = parse_settings(assignments or [])
    check_outputs(trace, plot, film, export, inputs=[character])
    if bone and not character:
        raise ValueError("--bone names a bone of a --character, and none is given.")

    from lodur_harness.scenarios import scenario_named, start

    kind = scenario_named(scenario)
    if (character or export) and not kind.physical:
        raise ValueError(f"The scenario {scenario} has no bodies, so it takes no --character and no --export.")
    avatar = read_character(character, names_by_region("--bone", bone))
    if avatar and "height" in kind.declared:
        settings.setdefault("height", str(avatar.height))
    with simulating():
        playing = start(scenario, seed=seed, settings=settings, level=level, policies=policies, host=host)
    play_and_report(playing, as_json, trace, plot, film, export, avatar)


def play_and_report(
    playing: "Run",
    as_json: bool,
    trace: Path | None,
    plot: Path | None,
    film: Path | None,
    export: Path | None,
    avatar: "Avatar | None",
) -> None:
    with simulating():
        readings = Trace(playing)
        recorders = [readings.record] if trace or plot else []
        if film:
            from lodur_harness.film import Recording

            recording = Recording(playing, avatar)
            recorders.append(recording.record)
        if export and playing.stage:
            from lodur.motion import Recorder

            performance = Recorder(playing.stage)
            recorders.append(lambda: performance.record(playing.time))
        play(playing, recorders)

    if not as_json:
        print_timeline(playing)
    if trace:
        write_table(readings, trace)
    if plot:
        write_plot(readings, plot)
    if export:
        write_export(performance, export, avatar)
    if film:
        film_with_progress([recording], film)
    for path in filter(None, (trace, plot, export, film)):
        console(stderr=True).print(f"Wrote {path}")
    # Last, so that a program which reads the object can count on the files.
    if as_json:
        print_json(playing)


def write_export(recorder: "Recorder", path: Path, avatar: "Avatar | dict[str, Avatar] | None" = None) -> None:
    recorder.write(path, avatar)
    if path.suffix.lower() == ".bvh" and len(recorder.names) > 1:
        complain(f"A .bvh holds one character, so {path} has only {recorder.names[0]!r}. A .glb holds them all.")


def parse_settings(assignments: list[str]) -> dict[str, str]:
    settings = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not (key.strip() and equals):
            raise ValueError(f"--set takes KEY=VALUE, not {assignment!r}.")
        settings[key.strip()] = value.strip()
    return settings


def check_outputs(
    trace: Path | None, plot: Path | None, film: Path | None, export: Path | None, inputs: Sequence[Path | None] = ()
) -> None:
    if export:
        check_output(export, [".glb", ".gltf", ".bvh"])
        if os.path.realpath(export) in [os.path.realpath(each) for each in inputs if each]:
            raise ValueError(f"--export would overwrite {str(export)!r}, which is being read. Give it another name.")
    if trace:
        check_output(trace, [".csv"])
    if plot:
        check_output(plot, [".png"])
    if film:
        from lodur_harness.film import FILM_SUFFIXES

        check_output(film, FILM_SUFFIXES)
    if plot and film and os.path.realpath(plot) == os.path.realpath(film):
        raise ValueError(f"--plot and --film both name {str(film)!r}. Give each its own file.")


def list_scenarios(as_json: bool, meant_to_play: bool) -> None:
    from lodur_harness.scenarios import SCENARIOS

    if meant_to_play:
        raise ValueError(f"Name a scenario to play. Choose from: {', '.join(SCENARIOS)}.")
    if as_json:
        listing = {name: {"summary": kind.summary, "settings": kind.defaults} for name, kind in SCENARIOS.items()}
        print(json.dumps({"scenarios": listing}))
        return
    out = console()
    for name, kind in SCENARIOS.items():
        out.print(name, style="bold")
        out.print(f"  {kind.summary}")
        settings = [
            f"{key}={value if isinstance(value, str) else f'{value:g}'}" for key, value in kind.defaults.items()
        ]
        if settings:
            out.print(f"  Settings: {' '.join(settings)}", style="dim")
    out.print("\nPlay one with: lodur run SCENARIO [--set KEY=VALUE] [--film FILE.mp4]")
