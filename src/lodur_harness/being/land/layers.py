"""Reads the three layers of a world folder into cell types for the simulation and pictures for the page."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lodur_harness.being.land.cells import OCCUPIED_ALPHA, Cell, read_cells
from lodur_harness.being.land.files import WorldError, errors_naming, read_limited
from lodur_harness.being.land.png import Pixels, decode_png, encode_png, without_hidden_colour

WIDTH, HEIGHT = 1024, 512
PICTURE_FILES = {"far": "far.png", "background": "background.png", "foreground": "foreground.png"}  # back to front
MAP_FILES = {"background": "background-cells.png", "foreground": "foreground-cells.png"}


@dataclass(frozen=True, eq=False)
class Land:
    """The validated layers of a world folder. Arrays are [y, x], with y down."""

    foreground: Pixels  # a Cell for each pixel, reconciled with the picture's alpha
    background: Pixels
    pictures: dict[str, bytes]  # "far", "background", "foreground": plain 8-bit PNG
    notes: tuple[str, ...] = ()  # where picture and map disagree; not errors

    @cached_property
    def solid(self) -> NDArray[np.bool_]:
        return np.asarray(self.foreground == Cell.SOIL)

    @cached_property
    def water(self) -> NDArray[np.bool_]:
        return np.asarray(self.foreground == Cell.WATER)

    @cached_property
    def digest(self) -> str:
        """A hash that is equal for equal worlds, however their files were encoded."""
        parts = [self.foreground.tobytes(), self.background.tobytes(), *self.pictures.values()]
        return hashlib.sha256(b"".join(parts)).hexdigest()[:16]

    def cells_at(self, x: int, y: int) -> tuple[Cell, Cell]:
        """Returns the foreground's and the background's cell type at a pixel."""
        if not (0 <= x < WIDTH and 0 <= y < HEIGHT):
            raise ValueError(f"Pixel ({x}, {y}) is outside the world, which is {WIDTH}×{HEIGHT}.")
        return Cell(self.foreground[y, x]), Cell(self.background[y, x])


def read_land(folder: Path) -> Land:
    """Reads a world folder's layers, or raises a `WorldError` with one problem for each wrong file."""
    pictures = {}
    alphas = {}
    maps = {}
    problems = list[str]()
    for layer, name in [*PICTURE_FILES.items(), *MAP_FILES.items()]:
        try:
            with errors_naming(folder / name):
                data = read_limited(folder / name)
                if name == PICTURE_FILES[layer]:
                    pictures[layer], alphas[layer] = _read_picture(data, layer)
                else:
                    maps[layer] = _read_map(data, layer)
        except WorldError as error:
            problems += error.problems
    if problems:
        raise WorldError(*problems)
    if alphas["foreground"].min() == 255 and not maps["foreground"].all():  # this would bury the being
        raise WorldError(
            "foreground.png: it has no transparent pixel, so it may have been flattened. Save it with alpha."
        )
    foreground, background = (_reconcile(layer, maps[layer], alphas[layer]) for layer in ("foreground", "background"))
    notes = _disagreements("foreground", maps["foreground"], foreground)
    return Land(foreground, background, pictures, notes + _disagreements("background", maps["background"], background))


@lru_cache(maxsize=4)  # a save changes one file, so the others need no second decoding
def _read_picture(data: bytes, layer: str) -> tuple[bytes, Pixels]:
    pixels = without_hidden_colour(decode_png(data, size=(WIDTH, HEIGHT)))
    alpha = pixels[..., 3].copy()
    if layer == "far":  # the far layer is composited onto black
        pixels = (pixels[..., :3].astype(np.uint16) * alpha[..., None] // 255).astype(np.uint8)
    return encode_png(pixels), alpha


@lru_cache(maxsize=3)
def _read_map(data: bytes, layer: str) -> Pixels:
    return read_cells(decode_png(data, size=(WIDTH, HEIGHT), numbers=True), layer)


def _reconcile(layer: str, painted: Pixels, alpha: Pixels) -> Pixels:
    """Returns a layer's cells. The picture's alpha says whether a pixel is occupied, and the map gives its type."""
    occupied = (alpha >= OCCUPIED_ALPHA) | ((painted == Cell.WATER) & (alpha > 0))  # water is painted see-through
    cells = np.where(occupied, painted, np.uint8(Cell.NONE))
    if layer == "foreground":
        cells[occupied & (painted == Cell.NONE)] = Cell.SOIL
    cells.flags.writeable = False
    return cells


def _disagreements(layer: str, painted: Pixels, reconciled: Pixels) -> tuple[str, ...]:
    picture = PICTURE_FILES[layer]
    cell_map = MAP_FILES[layer]
    notes = []
    for where, what in [
        (reconciled < painted, f"has a cell type where {picture} is clear, so nothing is there"),
        (reconciled > painted, f"has no cell type where {picture} is painted, so it is Soil"),
    ]:
        if len(found := np.argwhere(where)):
            others = f" ({len(found):,} such pixels)" if len(found) > 1 else ""
            notes.append(f"{cell_map}: pixel ({found[0][1]}, {found[0][0]}) {what}{others}.")
    return tuple(notes)
