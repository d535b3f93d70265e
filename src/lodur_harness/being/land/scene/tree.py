"""The tree. Branches grow out to leaf points, leaves gather round those, and roots spread under the turf."""

import math

import numpy as np

from lodur_harness.being.land.cells import Cell
from lodur_harness.being.land.scene.canvas import Canvas, Field, X, Y, around, dabs, inks, noise, shade
from lodur_harness.being.land.scene.ground import SURFACE

Point = tuple[float, float]

TREE_X = 240
BARK = inks("2f2030 46293a 62393c 82503f a36d48 c8935a")
ROOT = inks("3d2733 7d553f a3764d c29562")
LEAVES = inks("173a40 1e4f45 286846 3a8546 58a347 82bf4c b3d95f dcec86")
BLOSSOM = inks("e8849a ffd3d6 ffe27a")
LEAF_MARKS = ["..111 .1111 1111. 111..", "111.. 1111. .1111 ..111", ".111. 11111 .111. ..1..", ".11. 1111 1111 .11."]
# Each bough's start, Bézier control point and end, and its radius at each end.
BOUGHS = [
    ((240, 392), (256, 320), (238, 262), 21, 15),
    ((240, 280), (222, 236), (172, 214), 13, 7),
    ((172, 214), (136, 200), (104, 206), 7, 3),
    ((190, 222), (160, 180), (158, 136), 6, 3),
    ((244, 296), (272, 244), (326, 226), 12, 7),
    ((326, 226), (364, 216), (396, 216), 7, 3),
    ((296, 240), (330, 196), (336, 146), 6, 3),
    ((238, 266), (234, 216), (256, 176), 13, 8),
    ((256, 176), (272, 140), (266, 100), 8, 3),
    ((246, 196), (216, 160), (212, 112), 6, 3),
]
# x, y, radius. The first ones hang behind the branches, in shade.
SHADED_CLUMPS = [
    (150, 196, 38),
    (212, 190, 42),
    (286, 188, 44),
    (350, 196, 38),
    (250, 146, 50),
    (186, 146, 42),
    (318, 146, 42),
]
CLUMPS = [
    (252, 78, 37), (200, 92, 33), (304, 94, 35), (152, 122, 34), (350, 126, 35), (268, 114, 33), (214, 128, 32),
    (112, 160, 32), (388, 166, 33), (316, 152, 30), (164, 162, 29), (258, 152, 22), (80, 202, 27), (420, 206, 27),
    (122, 200, 25), (372, 204, 25), (102, 228, 16), (398, 234, 16),
]  # fmt: skip
ROOTS = [(-1.35, 120, 8), (-0.75, 100, 8), (-0.15, 88, 8), (0.45, 96, 8), (0.95, 112, 7), (1.4, 135, 7)]


class Wood:
    """Limbs as a height field, so that they join smoothly and can be lit as one."""

    def __init__(self) -> None:
        self.height = np.zeros(X.shape)
        self.light = np.zeros(X.shape)
        self.joints: list[Point] = []

    def limb(self, start: Point, bend: Point, end: Point, thick: float, thin: float) -> None:
        for t in np.linspace(0, 1, int(math.dist(start, end) * 1.2) + 2):
            x, y = (
                (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t * t * c for a, b, c in zip(start, bend, end, strict=True)
            )
            radius = thick + (thin - thick) * t
            window = around(x, y, radius, radius)
            dx, dy = X[window] - x, Y[window] - y
            height = np.sqrt(np.maximum(radius**2 - dx**2 - dy**2, 0))
            np.copyto(self.light[window], (0.8 * dx - 0.6 * dy) / radius, where=height > self.height[window])
            np.maximum(self.height[window], height, out=self.height[window])
            self.joints.append((x, y))


def draw_tree(back: Canvas) -> None:
    random = np.random.default_rng(3)
    wood = Wood()
    for bough in BOUGHS:
        wood.limb(*bough)
    for side in (-1, 1):  # the trunk flares into its roots
        wood.limb((247 + 5 * side, 335), (245 + 12 * side, 380), (243 + 48 * side, 388), 13, 5)
    joints = list(wood.joints)
    for x, y, _ in CLUMPS:
        start = min(joints, key=lambda joint: math.dist(joint, (x * 0.85 + TREE_X * 0.15, y + 20)))
        wood.limb(start, (x, start[1]), (x, y), 2.8, 1.2)

    marks = dabs(2, LEAF_MARKS, 3)
    for x, y, radius in SHADED_CLUMPS:
        _clump(back, marks, x, y, radius, 0.15, 0.75)
    grain = noise(1, 2.6, 20, X + 5 * noise(2, 30), Y)
    light = 0.5 + 0.42 * wood.light + 0.19 * grain - 0.3 * np.clip((275 - Y) / 60, 0, 1)
    back.paint((wood.height > 0) & (Y < SURFACE), shade(BARK, light), Cell.TREE_BRANCH)
    hollow = np.hypot((X - 247) / 5.5, (Y - 322) / 8.5)
    back.paint(hollow < 1.35, shade(BARK, 0.62 + (Y - 322) / 45 - (X - 247) / 40))
    back.paint(hollow < 1, BARK[0])
    for x, y, radius in CLUMPS:
        _clump(back, marks, x, y, radius, 0.52 + (x - TREE_X) / 1300 - (y - 150) / 620, 1)
    for x, y, radius in CLUMPS:  # each leaf point is in blossom, so that it can be found
        for angle in random.uniform(0, math.tau) + np.arange(radius // 10) * 2.3:
            reach = radius * random.uniform(0.3, 0.8)
            spot = x + reach * math.cos(angle), y + 0.7 * reach * math.sin(angle)
            back.stamp(*spot, ".11. 1211 0110 .00.", BLOSSOM, Cell.LEAF_POINT)


def draw_roots(back: Canvas, fore: Canvas) -> None:
    """Draws the roots as background cells, and paints them on the soil too, which would otherwise hide them."""
    random = np.random.default_rng(11)
    wood = Wood()

    def grow(start: Point, heading: float, length: float, radius: float) -> None:
        turn = heading + random.uniform(-0.55, 0.55)
        bend = start[0] + math.sin(turn) * length / 2, start[1] + math.cos(turn) * length / 2
        end = start[0] + math.sin(heading) * length, start[1] + math.cos(heading) * length
        wood.limb(start, bend, end, radius, max(radius * 0.52, 0.75))
        if radius > 1.5:
            grow(end, heading * 0.9 + random.uniform(-0.25, 0.25), length * 0.72, radius * 0.52)
            grow(end, np.clip(heading + random.choice([-0.8, 0.8]), -1.4, 1.4), length * 0.5, radius * 0.36)

    for heading, length, radius in ROOTS:
        grow((TREE_X + heading * 17, 390), heading * 0.85, length * 0.45, radius)
    roots: Field = (wood.height > 0) & (Y >= SURFACE)
    ink = shade(ROOT, 0.58 + 0.36 * wood.light + 0.12 * noise(3, 3, 6) - (Y - 400) / 420)
    back.paint(roots, ink, Cell.TREE_ROOT)
    under_turf = fore.pixels[..., 0] > fore.pixels[..., 1]
    fore.paint(np.roll(roots, (2, -1), (0, 1)) & under_turf, ROOT[0])
    fore.paint(roots & under_turf, ink)


def _clump(back: Canvas, marks: tuple[Field, Field], x: int, y: int, radius: int, base: float, contrast: float) -> None:
    """Draws a clump of leaves as smaller tufts, with the low ones in front."""
    random = np.random.default_rng(x * y)
    window = around(x, y, radius * 1.9, radius * 1.5)
    xs, ys = marks[0][window], marks[1][window]
    mound = 0.15 * (xs - x) / radius - 0.3 * (ys - y) / radius + 0.07 * noise(x, 2, x=xs, y=ys)
    angles = random.uniform(0, math.tau) + np.arange(8) * math.tau / 8
    tufts = [(y + 0.52 * radius * math.sin(angle), x + 0.82 * radius * math.cos(angle), 0.42) for angle in angles]
    for at_y, at_x, share in [(y, x, 0.85), *sorted([*tufts, (y - 2, x + 3, 0.5)], reverse=True)]:
        size = radius * share * random.uniform(0.85, 1.15)
        u, v = (xs - at_x) / (size * 1.15), (ys - at_y) / (size * 0.88)
        light = base + contrast * (mound + 0.07 * u - 0.15 * v)
        back.paint(u * u + v * v < 1, shade(LEAVES, light), Cell.LEAF, window)
