"""Two shipped levels: a temple to fall from, and open ground."""

from collections.abc import Iterator
from math import pi

from lodur.content.documents import Anchor, Camera, LevelDocument, Link, PlacedObject, PlacedPuppet
from lodur.content.shipped.shapes import AMBER, BARK, TEAL, TRIM, ball, blob, box, disc, rod, slab, tipped, turned
from lodur.content.values import Part

SANDSTONE, PALE, OCHRE, DUNE, PALM = "#d9a86c", "#ecd0a0", "#b9744a", "#e0b983", "#6c9a4e"
STEPS, RISE_M, TREAD_M = 12, 0.21, 0.23
TOP_M = STEPS * RISE_M
BEAM_M = TOP_M + 3.0


def _temple() -> Iterator[Part]:
    for tier, colour in enumerate((OCHRE, SANDSTONE, PALE)):
        spread = 0.55 * (2 - tier)
        yield slab(
            (-5.0 - spread, -1.0), (-2.0 - spread, 2.0 + spread), (tier * TOP_M / 3, (tier + 1) * TOP_M / 3), colour
        )
    yield slab((-5.01, -0.99), (-2.01, 2.01), (TOP_M - 0.3, TOP_M - 0.18), TEAL, **TRIM)
    for step in range(1, STEPS):
        x = -1.0 + step * TREAD_M
        yield slab((x - TREAD_M, x), (-1.1, 1.1), (0, TOP_M - step * RISE_M), PALE if step % 2 else SANDSTONE)
    for x in (-4.5, -1.5):
        for y in (-1.6, 1.6):
            yield disc(0.17, (TOP_M, BEAM_M), PALE, x, y)
            yield box((0.25, 0.25, 0.08), (x, y, TOP_M + 0.08), OCHRE, **TRIM)
            yield box((0.25, 0.25, 0.06), (x, y, BEAM_M - 0.06), TEAL, **TRIM)
        yield slab((x - 0.25, x + 0.25), (-2.0, 2.0), (BEAM_M, BEAM_M + 0.3), SANDSTONE)
    yield slab((-4.9, -1.1), (-0.15, 0.15), (BEAM_M + 0.3, BEAM_M + 0.5), OCHRE)
    # A slide down the far side of the steps
    yield box((1.78, 0.45, 0.05), (0.23, 1.56, TOP_M / 2 - 0.04), TEAL, rotation=tipped(45), finish="gloss")


def _desert() -> Iterator[Part]:
    yield slab((1.5, 8.0), (-1.3, 1.3), (0, 0.005), PALE, **TRIM)
    for x in (3.4, 6.4):
        yield slab((x - 0.2, x + 0.2), (2.2, 2.6), (0, 2.0), SANDSTONE)
        yield ball(0.2, (x, 2.4, 2.18), AMBER, finish="metal", **TRIM)
    for x, y, half in ((-16.0, 22.0, 13), (8.0, 28.0, 15), (28.0, 16.0, 11), (-30.0, 2.0, 10)):
        yield blob((half, 0.6 * half, 0.2 * half), (x, y, 0), DUNE, **TRIM)
    for x, y, height in ((1.5, 6.0, 4.6), (3.2, 7.2, 3.6), (-8.5, 3.5, 4.4), (10.0, 5.0, 4.0)):
        yield rod(0.12, (x, y, 0), (x + 0.3, y, height), BARK, finish="wood")
        for degrees in (0, 45, 90, 135):
            yield blob((1.4, 0.24, 0.1), (x + 0.3, y, height + degrees / 900), PALM, rotation=turned(degrees), **TRIM)


TEMPLE = LevelDocument(
    "The temple steps",
    "Twelve steps, and an iron ball on a rope.",
    hint="Shove someone down the steps in slow motion. Then switch on the flag, and see who can still reach it.",
    camera=Camera((0.2, 0.0, 2.3), 10.5, 118.0, -12.0),
    scenery=(*_temple(), *_desert()),
    puppets=(
        PlacedPuppet("Max", "Ordinary", (-1.3, 0.0, TOP_M)),
        PlacedPuppet("Kit", "Jumpy", (-1.35, -0.95, TOP_M), -0.3),
        PlacedPuppet("Hugo", "Giant", (4.1, 1.2, 0.0), pi + 0.3),
    ),
    objects=(
        PlacedObject("Wrecking ball", "Wrecking ball", (-3.9, 0.0, BEAM_M - 1.1)),
        PlacedObject("Crate 1", "Crate", (2.9, -0.3, 0.0)),
        PlacedObject("Crate 2", "Crate", (2.9, 0.3, 0.0), turned(6)),
        PlacedObject("Crate 3", "Crate", (2.9, 0.0, 0.5), turned(-12)),
        PlacedObject("Fire", "Fire", (-1.5, -2.85, TOP_M / 3)),
        PlacedObject("Bomb", "Bomb", (-3.2, -1.3, TOP_M)),
        PlacedObject("Goal flag", "Goal flag", (5.0, -0.6, 0.0), on=False),
    ),
    links=(Link("rope", Anchor((0.0, 0.0, 0.6), "Wrecking ball"), Anchor((-2.1, 0.0, BEAM_M + 0.3)), 1.97),),
    sky="#f3d2b0",
    ground="#e6c592",
)

OPEN_GROUND = LevelDocument(
    "Open ground",
    "Nothing but a floor.",
    hint="Pick a puppet and click the ground to place it.",
)
