"""The wharf, a level for hands: a ledge with a rail, things to hold, and a medic."""

from collections.abc import Iterator
from math import pi

from lodur.content.documents import Camera, LevelDocument, PlacedObject, PlacedPuppet
from lodur.content.shipped.shapes import AMBER, OAK, PINE, SLATE, STEEL, TRIM, WHITE, box, disc, rod, slab, tree, turned
from lodur.content.values import Part

BRICK, PAVING = "#b0705a", "#c9c3b4"
DECK_M, RAIL_M, TABLE_M = 3.2, 1.7, 0.85
EDGE_X, FRONT, BACK = -2.6, 1.6, 4.4
RISERS, TREAD_M = 18, 0.29


def _ledge() -> Iterator[Part]:
    yield slab((-6.0, EDGE_X), (FRONT, BACK), (DECK_M - 0.16, DECK_M), PINE, finish="wood")
    yield slab((-6.0, -4.2), (FRONT, BACK), (0, DECK_M - 0.16), BRICK)
    yield slab((EDGE_X - 0.1, EDGE_X + 0.002), (FRONT, BACK), (DECK_M - 0.03, DECK_M + 0.003), AMBER, **TRIM)
    x, z = EDGE_X + 0.5, DECK_M + RAIL_M
    yield rod(0.02, (x, FRONT - 0.3, z), (x, BACK + 0.3, z), STEEL, True, finish="metal")
    for y in (FRONT - 0.3, BACK + 0.3):
        yield disc(0.045, (0, z + 0.05), SLATE, x, y, finish="metal")
    for step in range(1, RISERS):
        y = FRONT - step * TREAD_M
        yield slab((-6.0, -4.7), (y, y + TREAD_M), (0, DECK_M * (1 - step / RISERS)), WHITE)


def _quay() -> Iterator[Part]:
    yield slab((-7.0, 7.0), (-5.0, 6.0), (0, 0.004), PAVING, **TRIM)
    yield slab((2.6, 4.6), (3.0, 3.8), (TABLE_M - 0.05, TABLE_M), OAK, finish="wood")
    for x in (2.7, 4.5):
        yield box((0.04, 0.36, TABLE_M / 2 - 0.025), (x, 3.4, TABLE_M / 2 - 0.025), OAK, finish="wood")
    for x, y, height in ((1.0, 8.5, 5.5), (6.5, 7.5, 4.6), (-9.0, 7.0, 6.0)):
        yield from tree(x, y, height)


WHARF = LevelDocument(
    "The wharf",
    "A ledge with a rail, things to hold, and a medic.",
    hint="Shove Max over the edge. Use the pistol, and watch Ida. With the Goal tool, send someone for the pan.",
    camera=Camera((-0.9, 1.5, 2.5), 12.5, 100.0, -12.0),
    scenery=(*_ledge(), *_quay()),
    puppets=(
        PlacedPuppet("Max", "Ordinary", (EDGE_X - 0.3, 3.0, DECK_M)),
        PlacedPuppet("Ada", "Stoic", (4.0, -0.6, 0.0), pi, holding={"hand_r": "Pistol"}),
        PlacedPuppet("Sam", "Ordinary", (0.6, -0.8, 0.0), -0.6),
        PlacedPuppet("Ida", "Medic", (-0.4, 2.8, 0.0), -pi / 2),
        PlacedPuppet("Kit", "Jumpy", (2.0, 3.6, 0.0), -1.2, holding={"hand_l": "Torch"}),
    ),
    objects=(
        PlacedObject("Pistol", "Pistol", (4.0, 0.0, 1.0)),
        PlacedObject("Torch", "Torch", (2.0, 4.2, 1.0)),
        PlacedObject("Pan", "Pan", (3.6, 3.08, TABLE_M + 0.04), turned(80)),
        PlacedObject("Crate", "Crate", (5.4, 1.8, 0.0), turned(15)),
        PlacedObject("Straw", "Straw bale", (0.6, 5.0, 0.0)),
    ),
    sky="#c6dcec",
    ground="#7fa6a0",
)
