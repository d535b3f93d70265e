"""Films a replay from its level's camera, with no overlay."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from lodur.motion import Avatar, PuppetPose
from lodur_harness.film import tile
from lodur_harness.film.camera import FRAME_SIZE, render
from lodur_harness.film.editing import SHEET_COLUMNS, VIDEO_FORMATS
from lodur_harness.film.scenery import Scenery
from lodur_harness.film.skins import Painter
from lodur_harness.sandbox import Sandbox
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.sandbox.view.skins import avatar_of, pose_of_limb
from lodur_harness.scenarios import Shot
from lodur_harness.trace.files import atomic_output

SHEET_PICTURES = 12

_painter_of = lru_cache(Painter)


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
    scenery = Scenery(play.physics.model)
    geoms = scenery.geoms(play.physics.data)
    poses: dict[Avatar, list[PuppetPose]] = defaultdict(list)
    for avatar, pose, bodies in _skinned(play.physics):
        poses[avatar].append(pose)
        geoms["rgba"][np.isin(play.physics.model.geom_bodyid, bodies), 3] = 0
    return render(scenery, geoms, shot, skins=[_painter_of(avatar).posed(each) for avatar, each in poses.items()])


def _skinned(physics: PhysicsWorld) -> Iterator[tuple[Avatar, PuppetPose, list[int]]]:
    """Yields each puppet and loose limb that has an avatar, with its pose and its bodies."""
    for puppet in physics.crowd:
        if avatar := avatar_of(physics.info(puppet.name).avatar):
            yield avatar, physics.stage.pose_of(puppet), physics.bodies(puppet).tolist()
    for bodies in physics.loose_limbs().values():
        info = physics.state.limbs.get(min(bodies.values()))
        if avatar := avatar_of(info.avatar if info else None):
            yield avatar, pose_of_limb(physics, bodies), list(bodies.values())
