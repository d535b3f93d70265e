"""Bushes, grass, boulders and pond life. They are decoration, with no cell type."""

import math

import numpy as np

from lodur_harness.being.land.cells import Cell
from lodur_harness.being.land.scene.canvas import Canvas, X, Y, around, dabs, inks, noise, shade
from lodur_harness.being.land.scene.ground import BANK, SURFACE, TURF, WATER_LEVEL
from lodur_harness.being.land.scene.tree import LEAF_MARKS, LEAVES

BOULDER = inks("4a4a66 686a83 8b8c9d b3b0b4 dad2c6")
BUSHES = [(8, 30), (46, 22), (76, 13), (158, 15), (352, 14), (372, 9), (986, 19), (1018, 28)]  # x, radius
BOULDERS = [(104, 15, 11), (122, 8, 6), (588, 13, 9), (571, 6, 5), (950, 11, 8)]  # x, half width, half height
PETALS = ["fff6e6 ffd04f", "ffb3c4 fff0a8", "ffd95a e08a3c", "b3a6f2 fff6e6"]
TOADSTOOL = "..1111.. .121111. 11111211 00000000 ...33... ...23... ...23..."
LILY = "...3.3... ..23332.. ...222... 011111110"
FISH = "0...111.. 00112222. .01111132 0011111.. 0...0...."


def draw_bushes(back: Canvas) -> None:
    marks = dabs(7, LEAF_MARKS, 3)
    for x, radius in BUSHES:
        y = BANK[x] - radius * 0.4
        window = around(x, y, radius * 1.6, radius * 1.4)
        xs, ys = marks[0][window], marks[1][window]
        u, v = (xs - x) / (radius * 1.25), (ys - y) / radius
        bumps = noise(x, 7, x=xs, y=ys)
        light = 0.36 + 0.12 * u - 0.32 * v + 0.13 * bumps
        back.paint(u * u + v * v + 0.2 * bumps < 1, shade(LEAVES, light), window=window)
    for x, wide, high in BOULDERS:
        back.boulder(x, BANK[x] - high * 0.5, wide, high, BOULDER)


def draw_meadow(back: Canvas) -> None:
    random = np.random.default_rng(8)
    for x in random.integers(len(BANK), size=620):
        _blade(back, x, BANK[x], int(random.integers(2, 8)), random.uniform(-2.5, 2.5), int(random.integers(1, 4)))
    for patch in (30, 140, 325, 410, 530, 555, 968, 1005):
        for x in np.clip(random.normal(patch, 11, 4), 2, 1021).astype(int):
            top = _blade(back, x, BANK[x], int(random.integers(6, 14)), random.uniform(-2, 2), 0)
            back.stamp(top[0], top[1] + 1, ".0. 010 .0.", inks(PETALS[patch % 7 % 4]))
    for x, sink in ((186, 0), (196, 2), (301, 0)):
        back.stamp(x, BANK[x] - 1 + sink, TOADSTOOL, inks("9c2f3f dd4f45 fff1dc cdb59c"), Cell.NONE)


def draw_pond_life(back: Canvas, fore: Canvas) -> None:
    random = np.random.default_rng(4)
    for x in (618, 623, 629, 634, 641, 647, 890, 897, 903, 909, 914, 921, 927):
        for lean in (-7, 6):
            _blade(
                back, x, BANK[x] + 4, int(random.integers(14, 26)), lean * random.random(), int(random.integers(0, 3))
            )
        top = _blade(back, x, BANK[x] + 4, int(random.integers(26, 44)), random.uniform(-4, 4), 0)
        if random.random() < 0.7:
            back.stamp(top[0], top[1] + 6, ".1. .1. 012 012 012 012 011 001 .0.", inks("4d2d33 7a4839 a8703f"))
    weed = inks("2f8a48 62c04e")
    for x in (690, 697, 716, 722, 729, 800, 808, 815, 838, 845):
        height = random.integers(16, max(18, int((SURFACE[x] - WATER_LEVEL) * 0.7)))
        phase = random.uniform(0, 6)
        for up in range(height):
            back.stamp(x + 2.2 * math.sin(up / 4.5 + phase), SURFACE[x] - up, "01" if up % 5 else "1011", weed)
    for x, y in ((718, 419), (736, 414), (822, 418)):
        fore.stamp(x, y, FISH, inks("e0703f f59448 ffdcae 2a3550"))  # the water would grey them; they stay Water
    for x, wide in ((745, 7), (757, 4), (788, 5)):
        back.boulder(x, SURFACE[x] - 1, wide, wide * 0.75, BOULDER)
    for x in (688, 792, 850):
        back.paint((abs(X - x) < 8 - (WATER_LEVEL - Y)) & (Y < WATER_LEVEL) & (Y > WATER_LEVEL - 3), TURF[3])
        back.stamp(x, WATER_LEVEL - 2, LILY, inks("5aa347 88c44f f08fb0 ffe3ea"))


def _blade(back: Canvas, x: float, y: float, height: float, lean: float, ink: int) -> tuple[float, float]:
    """A curved stalk with a lighter tip. Returns the tip."""
    tip = x, y
    for up in range(int(height) + 1):
        tip = x + 0.5 + lean * (up / height) ** 2, y - up
        back.dot(*tip, TURF[ink + (up > height * 0.6)], Cell.NONE)
    return tip
