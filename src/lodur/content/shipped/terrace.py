"""The terrace, a level to steer a puppet through: two flights of stairs, two ramps and a lift all lead up to it."""

from collections.abc import Iterator
from math import cos, pi, radians, sin

from lodur.content.documents import Camera, LevelDocument, PlacedObject, PlacedPuppet
from lodur.content.shipped.objects import LIFT_HALF_M, LIFT_HEIGHT_M, LIFT_THICKNESS_M
from lodur.content.shipped.shapes import (
    AMBER,
    LEAF,
    OAK,
    RED,
    SLATE,
    TEAL,
    TRIM,
    WHITE,
    ball,
    blob,
    box,
    disc,
    rod,
    slab,
    tidy,
    tree,
    turned,
)
from lodur.content.values import Colour, Part

STONE, PALE, PAVING, JOINT, CLAY, LAWN = "#cdb592", "#efe4cd", "#d9d0bd", "#c5bba5", "#c7714f", "#86b062"
TOP_M = LIFT_HEIGHT_M + LIFT_THICKNESS_M  # level with the lift's deck at its upper stop
WEST, EAST, FRONT, BACK = -6.4, 4.0, 5.0, 8.6  # the terrace's edges
LIFT_AT = (EAST + LIFT_HALF_M + 0.02, 6.6)
HALF_WIDTH_M = 1.0  # of each way up
RAIL_M = 0.95


def _terrace() -> Iterator[Part]:
    yield slab((WEST, EAST), (FRONT, BACK), (0, TOP_M), STONE)
    yield slab((WEST - 0.01, EAST + 0.01), (FRONT - 0.002, BACK + 0.01), (TOP_M - 0.1, TOP_M + 0.003), PALE, **TRIM)
    corners = (WEST + 0.1, FRONT + 0.1), (WEST + 0.1, BACK - 0.1), (EAST - 0.1, BACK - 0.1)
    for (x0, y0), (x1, y1), posts in ((corners[0], corners[1], 4), (corners[1], corners[2], 12)):
        yield rod(0.045, (x0, y0, TOP_M + RAIL_M), (x1, y1, TOP_M + RAIL_M), OAK, rounded=True, finish="wood")
        yield rod(0.02, (x0, y0, TOP_M + RAIL_M / 2), (x1, y1, TOP_M + RAIL_M / 2), WHITE)
        for post in range(x0 != x1, posts + 1):
            x, y = x0 + (x1 - x0) * post / posts, y0 + (y1 - y0) * post / posts
            yield disc(0.035, (TOP_M, TOP_M + RAIL_M), WHITE, x, y, **TRIM)
    for x, colour in ((-4.4, RED), (-1.2, AMBER), (2.0, TEAL)):
        yield disc(0.03, (TOP_M, TOP_M + 2.5), WHITE, x, BACK - 0.5)
        yield blob((1.05, 1.05, 0.2), (x, BACK - 0.5, TOP_M + 2.45), colour, **TRIM)
        yield ball(0.06, (x, BACK - 0.5, TOP_M + 2.68), WHITE, **TRIM)


def _stairs(x: float, risers: int, tread: float, nosing: Colour) -> Iterator[Part]:
    across = x - HALF_WIDTH_M, x + HALF_WIDTH_M
    for step in range(risers):
        y, z = FRONT - step * tread, TOP_M * (1 - step / risers)
        if step:
            yield slab(across, (y, y + tread), (0, z), PALE)
        yield slab((across[0] - 0.003, across[1] + 0.003), (y - 0.005, y + 0.05), (z - 0.02, z + 0.005), nosing, **TRIM)


def _ramp(x: float, degrees: float, colour: Colour) -> Iterator[Part]:
    """A wedge: a tilted box, whose lower corners are under the ground and inside the terrace."""
    slope = radians(degrees)
    length = TOP_M / sin(slope)
    rotation = tidy(cos(slope / 2)), tidy(sin(slope / 2)), 0.0, 0.0

    def centre(down_m: float, under_m: float) -> tuple[float, float, float]:
        y = FRONT - down_m * cos(slope) + under_m * sin(slope)
        return x, tidy(y), tidy(TOP_M - down_m * sin(slope) - under_m * cos(slope))

    yield box((HALF_WIDTH_M, tidy(length / 2), TOP_M / 2), centre(length / 2, TOP_M / 2), colour, rotation=rotation)
    for stripe in range(1, round(length)):
        at = centre(stripe * length / round(length), 0.0)
        yield box((HALF_WIDTH_M - 0.15, 0.03, 0.003), at, WHITE, rotation=rotation, **TRIM)


def _lift_frame() -> Iterator[Part]:
    x, y = LIFT_AT
    top = TOP_M + 2.5
    reach = LIFT_HALF_M + 0.09
    for side in (y - reach, y + reach):
        for post in (x - LIFT_HALF_M + 0.06, x + reach):
            yield box((0.05, 0.05, top / 2), (post, side, top / 2), SLATE, finish="metal")
    yield slab((x - reach - 0.1, x + reach + 0.2), (y - reach - 0.2, y + reach + 0.2), (top, top + 0.1), TEAL, **TRIM)
    yield slab((x - 0.8, x + 0.8), (4.0, y - LIFT_HALF_M), (0.004, 0.008), CLAY, **TRIM)


def _square() -> Iterator[Part]:
    xs, ys = (-8.0, 10.0), (-7.0, 9.0)
    yield slab(xs, ys, (0, 0.004), PAVING, **TRIM)
    for x in map(float, range(-6, 10, 2)):
        yield slab((x - 0.012, x + 0.012), ys, (0.004, 0.006), JOINT, **TRIM)
    for y in map(float, range(-5, 9, 2)):
        yield slab(xs, (y - 0.012, y + 0.012), (0.004, 0.006), JOINT, **TRIM)
    # Two kerbs, of 12 and 25 cm
    for across, height, colour in (((3.5, 6.0), 0.12, CLAY), ((6.0, 9.0), 0.25, LAWN)):
        yield slab(across, (-4.0, -0.5), (0, height), PALE)
        yield slab((across[0] + 0.15, across[1] - 0.15), (-3.85, -0.65), (height, height + 0.004), colour, **TRIM)
    for x, y, height, leaves in (
        (-10.0, 2.0, 4.6, LEAF), (-9.0, 9.5, 5.6, "#4c8a55"), (-4.0, 12.0, 6.4, "#7fae55"), (1.0, 12.5, 5.6, "#e59bb0"),
        (6.5, 11.5, 6.2, LEAF), (11.5, 7.0, 5.0, "#d99a3d"), (12.5, 0.5, 4.4, "#4c8a55"),
    ):  # fmt: skip
        yield from tree(x, y, height, leaves)
    for x, y, half in ((-22.0, 34.0, 16), (6.0, 42.0, 20), (32.0, 28.0, 14)):
        yield blob((half, 0.6 * half, 0.22 * half), (x, y, 0), "#7aa562", **TRIM)


TERRACE = LevelDocument(
    "The terrace",
    "Stairs, ramps, kerbs and a lift, and a puppet to steer over them.",
    hint="Press G, or Start on a gamepad, to steer Pip. There are five ways up to the terrace.",
    camera=Camera((0.3, 1.5, 1.0), 13.5, 98.0, -20.0),
    scenery=(
        *_terrace(),
        *_ramp(-5.2, 10, TEAL),
        *_stairs(-2.55, 12, 0.35, TEAL),
        *_stairs(0.1, 8, 0.28, CLAY),
        *_ramp(2.75, 20, CLAY),
        *_lift_frame(),
        *_square(),
    ),
    puppets=(PlacedPuppet("Pip", "Ordinary", (0.1, -2.0, 0.0), pi / 2),),
    objects=(
        PlacedObject("Lift", "Lift", (*LIFT_AT, 0.0)),
        PlacedObject("Ball", "Ball", (1.8, -1.0, 0.0)),
        PlacedObject("Crate 1", "Crate", (8.2, -1.3, 0.25), turned(12)),
        PlacedObject("Crate 2", "Crate", (-5.6, 7.7, TOP_M), turned(-8)),
    ),
    sky="#bfdcf0",
    ground="#8fb36a",
)
