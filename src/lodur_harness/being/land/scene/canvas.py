"""A layer that is being drawn (its picture and cell types), and pixel-art drawing helpers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from lodur_harness.being.land.cells import Cell
from lodur_harness.being.land.layers import HEIGHT, WIDTH
from lodur_harness.being.land.png import Pixels

Field = NDArray[Any]  # a number for each pixel, or for each column
Window = tuple[slice, slice]

Y, X = np.indices((HEIGHT, WIDTH), np.int32)
COLUMNS = np.arange(WIDTH)
WHOLE: Window = (slice(None), slice(None))
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
DITHER = ((_BAYER + 0.5) / 16 - 0.5)[Y % 4, X % 4]


def inks(colours: str) -> Pixels:
    """Parses hex colours, dark to light, into rows of RGBA."""
    return np.array([ImageColor.getcolor(f"#{each}", "RGBA") for each in colours.split()], np.uint8)


def shade(ramp: Pixels, light: Field) -> Pixels:
    """Picks a colour of the ramp for each light level in 0..1, without blending."""
    return np.asarray(ramp[np.clip((light * len(ramp)).astype(int), 0, len(ramp) - 1)])


def around(x: float, y: float, reach_x: float, reach_y: float) -> Window:
    rows = slice(max(int(y - reach_y), 0), max(int(y + reach_y) + 2, 0))
    return rows, slice(max(int(x - reach_x), 0), max(int(x + reach_x) + 2, 0))


def noise(seed: int, across: float, down: float | None = None, x: Field = X, y: Field = Y) -> Field:
    """Smooth noise in -1..1, whose features are about `across` by `down` pixels."""
    lattice = np.random.default_rng(seed).uniform(-1, 1, 64 * 256).astype(np.float32)
    u, v = (x / across).astype(np.float32), (y / (down or across)).astype(np.float32)
    left, top = np.floor(u), np.floor(v)
    u, v = smooth(u - left), smooth(v - top)
    at = left.astype(np.int32) + 211 * top.astype(np.int32)
    a, b, c, d = (lattice[(at + step) & (len(lattice) - 1)] for step in (0, 1, 211, 212))
    return np.asarray((a + (b - a) * u) * (1 - v) + (c + (d - c) * u) * v)


def wave(seed: int, across: float) -> Field:
    """Noise along the columns."""
    return noise(seed, across, x=COLUMNS, y=0 * COLUMNS)


def smooth(share: Field) -> Field:
    share = np.clip(share, 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def dabs(seed: int, shapes: list[str], spacing: int) -> tuple[Field, Field]:
    """Cover the canvas with overlapping brush marks, and give each pixel the x and y of its mark.

    A shape or a light that is worked out at those places gets leafy edges in place of smooth ones.
    """
    random = np.random.default_rng(seed)
    xs, ys = (grid[::spacing, ::spacing].ravel() for grid in (X, Y))
    xs, ys = xs + random.integers(spacing, size=len(xs)), ys + random.integers(spacing, size=len(ys))
    kinds = random.integers(len(shapes), size=len(xs))
    ranks = random.permutation(len(xs))
    top = np.full((HEIGHT, WIDTH), -1)
    for kind, shape in enumerate(shapes):
        mark = np.array([list(row) for row in shape.split()]) != "."
        mine = kinds == kind
        for dy, dx in np.argwhere(mark) - np.array(mark.shape) // 2:
            np.maximum.at(
                top, (np.clip(ys[mine] + dy, 0, HEIGHT - 1), np.clip(xs[mine] + dx, 0, WIDTH - 1)), ranks[mine]
            )
    owner = np.argsort(ranks)[top]
    return np.where(top < 0, X, xs[owner]), np.where(top < 0, Y, ys[owner])


class Canvas:
    def __init__(self) -> None:
        self.pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
        self.cells = np.zeros((HEIGHT, WIDTH), np.uint8)

    def paint(self, mask: Field, ink: Pixels, cell: Cell | None = None, window: Window = WHOLE) -> None:
        """Fills a mask with one colour, or with one for each pixel. With no `cell`, cell types are unchanged."""
        np.copyto(self.pixels[window], ink, where=mask[..., None])
        if cell is not None:
            self.cells[window][mask] = cell

    def dot(self, x: float, y: float, ink: Pixels, cell: Cell | None = None) -> None:
        if 0 <= x < WIDTH and 0 <= y < HEIGHT:
            self.pixels[int(y), int(x)] = ink
            if cell is not None:
                self.cells[int(y), int(x)] = cell

    def stamp(self, x: float, y: float, art: str, ramp: Pixels, cell: Cell | None = None) -> None:
        """Draws rows of digits, each an index into the ramp, with (x, y) at the bottom centre."""
        rows = art.split()
        for down, row in enumerate(rows, 1 - len(rows)):
            for across, mark in enumerate(row, -(len(row) // 2)):
                if mark != ".":
                    self.dot(x + across, y + down, ramp[int(mark)], cell)

    def boulder(self, x: float, y: float, wide: float, high: float, ramp: Pixels) -> None:
        """A squarish stone, lit from the upper right."""
        window = around(x, y, wide + 2, high + 2)
        u, v = (X[window] - x) / wide, (Y[window] - y) / high
        bumps = noise(int(x), max(wide * 0.7, 3), x=X[window], y=Y[window])
        reach = abs(u) ** 2.4 + abs(v + 0.15 * u) ** 2.4 + 0.22 * bumps
        light = 0.52 + 0.2 * u - 0.36 * v + 0.14 * bumps - 0.3 * ((reach > 0.68) & (v > u * 0.6))
        self.paint(reach < 1, shade(ramp, light), window=window)
