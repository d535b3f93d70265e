"""One frame of a sprite that is being drawn, and the shapes that its parts are made from."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from lodur_harness.being.land.png import Pixels
from lodur_harness.being.sprites.poses import Point
from lodur_harness.being.sprites.stamps import INKS

Mask = NDArray[Any]
Tones = tuple[str, str, str]  # shadow, base, light

FRAME_WIDTH, FRAME_HEIGHT = 80, 80
_ROWS, _COLUMNS = np.indices((FRAME_HEIGHT, FRAME_WIDTH))
X, Y = _COLUMNS + 0.5 - FRAME_WIDTH / 2, FRAME_HEIGHT - 0.5 - _ROWS  # pixel centres, from the feet, y up


class Cel:
    """One frame of the sprite. Each part is outlined and shaded, and covers the parts before it."""

    def __init__(self) -> None:
        self.pixels = np.zeros((FRAME_HEIGHT, FRAME_WIDTH, 4), np.uint8)

    def part(self, mask: Mask, tones: Tones, depth: int = 1, seam: str = INKS["k"]) -> None:
        """Draws a part from its mask. `seam` is the outline's colour where the part overlaps another."""
        mask = mask & (Y > 1)  # clipped at the ground, leaving a row for the outline
        edge = np.any([_moved(mask, *step) for step in ((1, 0), (-1, 0), (0, 1), (0, -1))], axis=0) & ~mask
        outline = _rgba(INKS["k"])
        over = (self.pixels[..., 3] > 0) & (self.pixels != outline).any(axis=2)
        self.pixels[edge] = outline
        self.pixels[edge & over] = _rgba(seam)
        self.pixels[mask] = _rgba(tones[1])
        self.pixels[mask & ~_moved(mask, -(depth // 2), -depth)] = _rgba(tones[2])
        self.pixels[mask & ~_moved(mask, depth // 2, depth)] = _rgba(tones[0])

    def stamp(self, art: str, x: float, y: float) -> None:
        """Draws character art with its bottom centre at (x, y)."""
        rows = art.split()
        for up, row in enumerate(reversed(rows), round(y)):
            for across, ink in enumerate(row, round(x) - len(row) // 2):
                if ink != ".":
                    self.pixels[FRAME_HEIGHT - 1 - up, FRAME_WIDTH // 2 + across] = _rgba(INKS[ink])


def oval(centre: Point, wide: float, high: float, squareness: float = 2) -> Mask:
    return np.asarray(abs((X - centre[0]) / wide) ** squareness + abs((Y - centre[1]) / high) ** squareness < 1)


def limb(start: Point, end: Point, radius: float) -> Mask:
    dx, dy = end[0] - start[0], end[1] - start[1]
    share = np.clip(((X - start[0]) * dx + (Y - start[1]) * dy) / (dx * dx + dy * dy + 1e-9), 0, 1)
    return np.asarray(np.hypot(X - start[0] - share * dx, Y - start[1] - share * dy) < radius)


def toward(start: Point, from_up: float, length: float) -> Point:
    return start[0] + length * math.sin(from_up), start[1] + length * math.cos(from_up)


def _moved(mask: Mask, right: int, up: int) -> Mask:
    return np.roll(mask, (-up, right), (0, 1))


def _rgba(colour: str) -> Pixels:
    return np.array(ImageColor.getcolor(colour, "RGBA"), np.uint8)
