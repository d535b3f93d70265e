"""The ground in cross-section: turf, strata and stones, the pond, and the earth behind them."""

import numpy as np

from lodur_harness.being.land.cells import Cell
from lodur_harness.being.land.scene.canvas import COLUMNS, DITHER, Canvas, X, Y, dabs, inks, noise, shade, smooth, wave

POND_X = 770
POND_HALF = 160
POND_DEPTH = 76
WATER_LEVEL = 403
_HOLLOW = smooth((POND_HALF - abs(COLUMNS - POND_X)) / 128)
_KNOLLS = 13 * np.exp(-(((COLUMNS - 235) / 135) ** 2)) + 9 * np.exp(-(((COLUMNS - 1030) / 60) ** 2))
BANK = np.rint(397 - _KNOLLS + 1.5 * wave(2, 70)).astype(int)  # the ground's top row, were there no pond
SURFACE = np.rint(397 - _KNOLLS + 1.5 * wave(2, 70) + POND_DEPTH * _HOLLOW).astype(int)

EARTH = inks("33222f 412a33 523338 653f3d 7a4d42 8f5e49")
TURF = inks("2c5c45 3d7f45 5aa347 88c44f c0e06b")
SAND = inks("7a5f4c a08560 c4ab78 e0cd96")
STONE = inks("3a2f40 574a59 756672 95868a")
DEEP_STONE = inks("2b1e2c 453645 574655 6a5863")
WATER = inks("1f5f9c84 2a77ae7c 3a92bf74 55b0cf70 7fd0dc74")
GLINT = inks("e9fbf4e6 b4ecee9c")
POND_WALL = inks("1d3c54 244d60 2e626c 3f7d7a 579889")
AMMONITE = """
...11111... ..1222221.. .122000221. 12201110221 12012221021 12012021021 12011021021 .220002102. .12222210.. ..111110...
"""


def draw_earth_behind(back: Canvas) -> None:
    """Draws the background that shows through water, and wherever soil is erased."""
    xs, ys = dabs(3, [".111111. 11111111 11111111 11111111 .111111."], 5)
    back.paint(Y >= BANK, shade(inks("241925 2c1e2a 35242f"), 0.5 + 0.5 * noise(8, 9, x=xs, y=ys)))
    pond = (Y >= BANK) & (Y < SURFACE)
    rays = noise(6, 13, 400, X + Y * 0.45, Y)
    light = 0.98 - (Y - WATER_LEVEL) / 85 + 0.15 * rays + 0.08 * noise(8, 9, x=xs, y=ys) + 0.08 * DITHER
    back.paint(pond, shade(POND_WALL, light))
    back.paint(pond & (Y < WATER_LEVEL), shade(TURF, 0.78 - (Y - BANK) / 9 + 0.15 * noise(4, 2, 4)))


def draw_soil(fore: Canvas) -> None:
    depth = Y - SURFACE
    xs, ys = dabs(1, [".111. 11111 .111.", ".11111. 1111111 .11111.", "111 111"], 3)
    strata = noise(2, 190, 9, xs, ys + 9 * noise(3, 120, x=xs, y=ys))
    light = 0.95 - (ys - BANK) / 135 + 0.13 * strata + 0.07 * noise(4, 3, x=xs, y=ys)
    fore.paint(depth >= 0, shade(EARTH, light), Cell.SOIL)
    random = np.random.default_rng(5)
    for x, y in zip(random.integers(1024, size=120), random.integers(405, 512, 120), strict=True):
        size = 2 + random.random() ** 3 * (y - 385) / 11
        if y - size * 2.6 > SURFACE[x] + 10:
            fore.boulder(x, y, size * 1.4, size, STONE if y < 462 else DEEP_STONE)
    fore.stamp(488, 470, AMMONITE, inks("412a33 9c8672 c9b596"))

    wet = SURFACE > WATER_LEVEL
    bed = 7 + 3 * wave(7, 14)
    fore.paint((depth >= 0) & wet & (depth < bed), shade(SAND, 1 - depth / bed + 0.2 * noise(9, 3, 2)))
    fringe = (9 + 3 * wave(5, 9) + 3 * wave(6, 2.2)) * np.clip((WATER_LEVEL + 9 - SURFACE) / 12, 0, 1)
    fore.paint((depth >= 0) & ~wet & (depth < fringe + 3), EARTH[2])
    fore.paint(
        (depth >= 0) & (depth < fringe), shade(TURF, 0.93 - 0.85 * depth / (fringe + 0.1) + 0.14 * noise(7, 2, 3))
    )


def draw_water(fore: Canvas) -> None:
    water = (Y >= WATER_LEVEL) & (Y < SURFACE)
    depth = Y - WATER_LEVEL
    fore.paint(water, shade(WATER, 1 - depth / 62 + 0.1 * noise(1, 30, 2)), Cell.WATER)
    fore.paint(water & (depth < 12) & (depth % 3 == 0) & (noise(2, 9, 1) > 0.25 + depth / 22), GLINT[1])
    fore.paint(water & (depth == 0), shade(GLINT, 0.4 + noise(3, 12)))
