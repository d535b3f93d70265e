"""Creates a world folder on the first run, and watches it for changes while the world runs.

create_world(folder)
with WorldFolder(folder) as world:      # a WorldError if it is wrong from the start
    world.now.land, world.now.sprites
    if reading := world.poll(): ...     # on every frame; never blocks
"""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from boltons.fileutils import atomic_save

from lodur_harness.being.land.cells import gimp_palette, paint_cells, photoshop_swatches
from lodur_harness.being.land.files import WorldError
from lodur_harness.being.land.layers import HEIGHT, MAP_FILES, PICTURE_FILES, WIDTH, Land, read_land
from lodur_harness.being.land.png import encode_png
from lodur_harness.being.land.scene import draw_scene
from lodur_harness.being.sprites.export import draw_sheet
from lodur_harness.being.sprites.sheet import FRAMES_FILE, SHEET_FILE, Sprites, read_sprites

WATCHED = (*PICTURE_FILES.values(), *MAP_FILES.values(), SHEET_FILE, FRAMES_FILE)
POLL_EVERY_S = 0.15
POLLS_PER_RETRY = 20


@dataclass(frozen=True)
class FolderContents:
    """The last good land and sprites (the same objects until they change), and what is wrong with the files now."""

    land: Land
    sprites: Sprites
    problems: tuple[str, ...] = ()


def create_world(folder: Path) -> list[str]:
    """Draws the files that the folder lacks, and returns their names. Existing files are never changed."""
    if folder.exists() and not folder.is_dir():
        raise WorldError(f"{folder} is a file, and a world is a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    files = {"cell-types.gpl": gimp_palette(), "cell-types.aco": photoshop_swatches()}
    lacking = [layer for layer, name in PICTURE_FILES.items() if not _exists(folder / name)]
    scene = draw_scene() if lacking else {}
    for layer, name in MAP_FILES.items():  # the default cell map would not fit a user's own picture
        if not _exists(folder / name):
            cells = scene[layer].cells if layer in lacking else np.zeros((HEIGHT, WIDTH), np.uint8)
            files[name] = encode_png(paint_cells(cells))
    for layer in lacking:  # after the maps, so that a first run cut short is finished by the next
        files[PICTURE_FILES[layer]] = encode_png(scene[layer].pixels[..., : 3 if layer == "far" else 4])
    if not (_exists(folder / SHEET_FILE) and _exists(folder / FRAMES_FILE)):
        sheet = dict(zip((SHEET_FILE, FRAMES_FILE), draw_sheet(), strict=True))
        if all(not _exists(folder / name) or (folder / name).read_bytes() == sheet[name] for name in sheet):
            files |= sheet
    return [name for name, data in files.items() if _write_new(folder / name, data)]


class WorldFolder:
    """Reads the folder at once, and again on its own thread whenever a file is saved."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._stamps = self._stamp()
        self.now = self._newest = FolderContents(read_land(folder), read_sprites(folder))
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="world folder", daemon=True)
        self._thread.start()

    def poll(self) -> FolderContents | None:
        """Returns the folder's contents if they have changed since the last call, and makes them `now`."""
        newest = self._newest
        if newest is self.now:
            return None
        self.now = newest
        return newest

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _watch(self) -> None:
        # Seven stat calls see every way of saving, on network drives too, where change events are not sent.
        before = self._stamps
        polls = 0
        while not self._closing.wait(POLL_EVERY_S):
            stamps = self._stamp()
            polls = polls + 1
            retry = (
                bool(self._newest.problems) and polls % POLLS_PER_RETRY == 0
            )  # releasing a file lock changes no stat field
            if stamps == before and (stamps != self._stamps or retry):  # waits until a file has stopped growing
                self._stamps = stamps
                if (contents := self._read_again(self._newest)) != self._newest:
                    self._newest = contents
            before = stamps

    def _read_again(self, last: FolderContents) -> FolderContents:
        land = last.land
        sprites = last.sprites
        problems = list[str]()
        try:
            read = read_land(self.folder)
            land = read if (read.digest, read.notes) != (land.digest, land.notes) else land
        except WorldError as error:
            problems += error.problems
        try:
            sprites = new if (new := read_sprites(self.folder)).digest != sprites.digest else sprites
        except WorldError as error:
            problems += error.problems
        return FolderContents(land, sprites, tuple(problems))

    def _stamp(self) -> list[tuple[int, ...]]:
        stamps: list[tuple[int, ...]] = []
        for name in WATCHED:
            try:
                status = (self.folder / name).stat()
                stamps.append((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
            except OSError:
                stamps.append(())
        return stamps


def _exists(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _write_new(path: Path, data: bytes) -> bool:
    if _exists(path):
        return False
    with atomic_save(str(path), overwrite_part=True) as file:  # so that a kill leaves no half-written layer
        file.write(data)
    return True
