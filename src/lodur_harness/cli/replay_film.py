"""Films a replay from its level's camera, with no overlay."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from PIL import Image

from lodur_harness.film import render_frame, tile
from lodur_harness.film.camera import FRAME_SIZE
from lodur_harness.film.editing import SHEET_COLUMNS, VIDEO_FORMATS
from lodur_harness.sandbox import Sandbox
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.scenarios import Shot
from lodur_harness.trace.files import atomic_output

SHEET_PICTURES = 12


def write_film(worlds: Iterator[Sandbox], frames: int, path: Path) -> None:
    """Writes a film or a contact sheet. `worlds` yields the sandbox at the start and after each frame."""
    output = atomic_output(path)
    with output as file:
        if path.suffix.lower() in VIDEO_FORMATS:
            encode, fps = VIDEO_FORMATS[path.suffix.lower()]
            every = round(1 / (Sandbox.frame_s * fps))
            encode(map(_picture, islice(worlds, 0, None, every)), FRAME_SIZE, fps, Path(output.part_path))
            return
        chosen = {round(index * frames / (SHEET_PICTURES - 1)) for index in range(SHEET_PICTURES)}
        pictures = {
            f"Frame {frame}, {world.simulation.crowd.time:.2f} s": _picture(world)
            for frame, world in enumerate(worlds)
            if frame in chosen
        }
        tile(list(pictures.values()), list(pictures), SHEET_COLUMNS).save(file, "PNG")


def _picture(world: Sandbox) -> Image.Image:
    play = world.simulation
    if not isinstance(play, PhysicsSimulation):
        raise ValueError(f"The scenario {play.level.name!r} has no bodies to film.")
    camera = play.level.camera
    shot = Shot(camera.look_at, camera.distance, camera.azimuth, camera.elevation)
    return render_frame(play.physics.model, play.physics.data, shot)
