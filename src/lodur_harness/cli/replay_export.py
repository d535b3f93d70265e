"""Exports the puppets of a replay."""

from collections.abc import Iterator
from pathlib import Path

from lodur.motion import Avatar, Recorder
from lodur_harness.cli.run import write_export
from lodur_harness.cli.terminal import console
from lodur_harness.sandbox import Sandbox
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.sandbox.view.skins import avatar_of


def exporting(worlds: Iterator[Sandbox], path: Path) -> Iterator[Sandbox]:
    """Passes the worlds on, and at their end writes the last level that was played, less what was scrubbed back."""
    stage = recorder = None
    avatars: dict[str, Avatar] = {}
    for world in worlds:
        if isinstance(world.simulation, PhysicsSimulation):
            if recorder is None or world.simulation.physics.stage is not stage:
                stage = world.simulation.physics.stage
                recorder, avatars = Recorder(stage), {}
            recorder.record()
            infos = world.simulation.physics.state.puppet_info
            avatars |= {name: avatar for name, info in infos.items() if (avatar := avatar_of(info.avatar))}
        yield world
    if recorder is None:
        raise ValueError("The recording has no bodies to export.")
    write_export(recorder, path, avatars)
    console(stderr=True).print(f"Wrote {path}")
