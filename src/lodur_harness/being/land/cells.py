"""Cell types, their colours in a cell map, and palette files for image editors."""

import struct
from enum import IntEnum

import numpy as np

from lodur_harness.being.land.png import Pixels

OCCUPIED_ALPHA = 128


class Cell(IntEnum):
    NONE = 0
    SOIL = 1
    WATER = 2
    TREE_BRANCH = 128
    TREE_ROOT = 129
    LEAF_POINT = 130
    LEAF = 131

    @property
    def label(self) -> str:
        return self.name.title().replace("_", "")


LAYER_CELLS = {
    "foreground": (Cell.NONE, Cell.SOIL, Cell.WATER),
    "background": (Cell.NONE, Cell.TREE_BRANCH, Cell.TREE_ROOT, Cell.LEAF_POINT, Cell.LEAF),
}
COLOURS = {
    Cell.NONE: (0, 0, 0),
    Cell.SOIL: (153, 102, 51),
    Cell.WATER: (51, 153, 255),
    Cell.TREE_BRANCH: (204, 102, 0),
    Cell.TREE_ROOT: (153, 51, 153),
    Cell.LEAF_POINT: (255, 255, 0),
    Cell.LEAF: (51, 204, 51),
}
UNKNOWN = 255


def read_cells(pixels: Pixels, layer: str) -> Pixels:
    """Returns a cell map's types. A colour that is only close to a type's is refused, since a soft brush made it."""
    colours = pixels[..., :3].astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    cells = np.full(colours.shape, UNKNOWN, np.uint8)
    for cell in LAYER_CELLS[layer]:
        cells[np.isin(colours, _rgb_values(cell))] = cell
    cells[pixels[..., 3] < OCCUPIED_ALPHA] = Cell.NONE
    unknown = np.argwhere(cells == UNKNOWN)
    if len(unknown):
        y, x = unknown[0]
        raise ValueError(f"pixel ({x}, {y}) {_describe_unknown(int(colours[y, x]), layer, len(unknown))}")
    return cells


def paint_cells(cells: Pixels) -> Pixels:
    """Returns cell types as an RGBA map in the palette's colours, transparent where there is no cell."""
    palette = np.zeros((256, 4), np.uint8)
    for cell, colour in COLOURS.items():
        palette[cell] = (*colour, 255 if cell else 0)
    return palette[cells]


def gimp_palette() -> bytes:
    """Returns the palette as a .gpl file, for GIMP, Aseprite and Krita."""
    rows = [f"{r:3} {g:3} {b:3}\t{cell.label} {cell.value}\n" for cell, (r, g, b) in COLOURS.items()]
    return f"GIMP Palette\nName: Lodur cell types\nColumns: 7\n#\n{''.join(rows)}".encode()


def photoshop_swatches() -> bytes:
    """Returns the palette as an .aco file, which lists its colours twice: without names, then with them."""
    bare = struct.pack(">HH", 1, len(COLOURS))
    named = struct.pack(">HH", 2, len(COLOURS))
    for cell, colour in COLOURS.items():
        swatch = struct.pack(">5H", 0, *(257 * level for level in colour), 0)
        name = f"{cell.label} {cell.value}\0"
        bare += swatch
        named += swatch + struct.pack(">I", len(name)) + name.encode("utf-16-be")
    return bare + named


def _rgb_values(cell: Cell) -> list[int]:
    """Returns the RGB values that mean a cell type: its colour, its number as a grey, and its Rec. 601 luma."""
    red, green, blue = COLOURS[cell]
    luma = round(0.299 * red + 0.587 * green + 0.114 * blue)
    return [red << 16 | green << 8 | blue, cell * 0x010101, luma * 0x010101]


def _describe_unknown(colour: int, layer: str, count: int) -> str:
    shown = f"grey {colour & 255}" if colour == (colour & 255) * 0x010101 else f"#{colour:06x}"
    strays = [cell for cell in Cell if colour in _rgb_values(cell)[:2]]
    cause = f"{strays[0].label}, which does not belong in the {layer}" if strays else "no cell type"
    others = f" ({count:,} pixels are wrong)" if count > 1 else ""
    choices = ", ".join(f"{cell.label} #{_rgb_values(cell)[0]:06x} or grey {cell.value}" for cell in LAYER_CELLS[layer])
    return f"is {shown}, {cause}{others}. Paint with a hard pencil, and choose from: {choices}"
