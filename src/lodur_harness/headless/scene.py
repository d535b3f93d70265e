"""A read-only copy of a world folder's land and sprites, which many lives can share."""

from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from lodur_harness.being.land import WorldError, read_land
from lodur_harness.being.land.files import errors_naming, read_limited
from lodur_harness.being.land.folder import WATCHED, create_world
from lodur_harness.being.land.layers import PICTURE_FILES
from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.being.sprites import read_sprites
from lodur_harness.headless.surroundings import Paths

Files = tuple[tuple[str, bytes], ...]  # names and contents


class Scene:
    def __init__(self, files: Files) -> None:
        with TemporaryDirectory(prefix="lodur-") as scratch:
            folder = Path(scratch)
            write_files(files, folder)
            create_world(folder)
            self.files = _read_files(folder)
            self.land = read_land(folder)
            self.sprites = read_sprites(folder)
        self.terrain = terrain = Terrain(self.land)
        self.paths = Paths(terrain)
        start = terrain.spawn_point()
        places = terrain.reachable(*start, 0).items()
        self.birthplaces = [place for place in sorted(places) if not self.land.water[place[1] - 1, place[0]]] or [start]


def load_scene(folder: Path | None) -> Scene:
    """Reads the folder as it is now. Any file that it lacks is the default, as under `lodur being`."""
    if folder is None:
        return _scene_of(())
    if not folder.is_dir():
        raise WorldError(f"There is no folder at {folder}.")
    files = _read_files(folder)
    if not any(name in PICTURE_FILES.values() for name, _ in files):
        raise WorldError(f"{folder} is not a world: it holds none of {', '.join(PICTURE_FILES.values())}.")
    return _scene_of(files)


def write_files(files: Files, folder: Path) -> None:
    for name, data in files:
        (folder / name).write_bytes(data)


def _read_files(folder: Path) -> Files:
    files = []
    for path in (folder / name for name in WATCHED):
        with errors_naming(path):
            if path.exists() or path.is_symlink():
                files.append((path.name, read_limited(path)))
    return tuple(files)


_scene_of = lru_cache(maxsize=4)(Scene)
