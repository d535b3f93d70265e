"""The yard, the sandbox's first level. Nothing in it is scripted: its events follow from where its objects are."""

from collections.abc import Iterator

from lodur.content.documents import Anchor, Camera, LevelDocument, Link, Objective, PlacedObject, PlacedPuppet, Pose
from lodur.content.shipped.shapes import (
    AMBER,
    BARK,
    INK,
    LEAF,
    OAK,
    RED,
    TEAL,
    TRIM,
    WHITE,
    ball,
    blob,
    box,
    disc,
    rod,
    slab,
    tree,
    turned,
)
from lodur.content.values import Part

BRICK, COPING, PAVING, PLASTER = "#b9684c", "#e6dcc8", "#d8ccb4", "#efe2c6"
HOOK = (0.2, 2.2, 3.7)  # the point that the wrecking ball hangs from
PEN = (-3.2, 3.3, 0.0)
HANGING = Pose((0.3, 3.25, 1.85), turned(-90), {"shoulder_flex_r": 2.9})


def _walls() -> Iterator[Part]:
    yield slab((-6.5, 6.5), (-3.6, 4.6), (0, 0.004), PAVING, **TRIM)
    for x in map(float, range(-5, 6, 2)):
        yield slab((x - 0.012, x + 0.012), (-3.6, 4.6), (0.004, 0.006), "#c6b99f", **TRIM)
    for y in map(float, range(-2, 5, 2)):
        yield slab((-6.5, 6.5), (y - 0.012, y + 0.012), (0.004, 0.006), "#c6b99f", **TRIM)
    yield slab((-6.8, 6.8), (4.6, 4.9), (0, 1.5), BRICK)
    yield slab((-6.85, 6.85), (4.55, 4.95), (1.5, 1.6), COPING, **TRIM)
    for side in (-6.65, 6.65):
        yield slab((side - 0.15, side + 0.15), (-1.0, 4.6), (0, 0.8), BRICK)
        yield slab((side - 0.2, side + 0.2), (-1.0, 4.6), (0.8, 0.88), COPING, **TRIM)
    for x, y, top in (*((x, 4.7, 1.9) for x in (-6.65, -2.2, 2.2, 6.65)), (-6.65, -1.0, 1.2), (6.65, -1.0, 1.2)):
        yield slab((x - 0.26, x + 0.26), (y - 0.26, y + 0.26), (0, top), PLASTER)
        yield ball(0.17, (x, y, top + 0.15), COPING, **TRIM)


def _garden() -> Iterator[Part]:
    for x, y, height, leaves in (
        (-8.6, 3.0, 4.2, LEAF), (-5.0, 7.0, 5.0, "#4c8a55"), (-0.8, 9.0, 4.4, "#7fae55"),
        (4.2, 7.2, 5.4, LEAF), (8.8, 4.5, 4.4, "#d99a3d"), (-11.0, 10.0, 6.0, "#7fae55"), (11.5, 11.0, 6.0, "#4c8a55"),
    ):  # fmt: skip
        yield from tree(x, y, height, leaves)
    for x in (-5.4, -3.6):
        yield slab((x - 0.6, x + 0.6), (4.1, 4.6), (0, 0.35), OAK, finish="wood")
        yield blob((0.58, 0.28, 0.3), (x, 4.33, 0.48), LEAF, **TRIM)
    # Bunting along the wall
    for index in range(26):
        along = (index % 13 + 0.5) / 13
        x = (-6.65 if index < 13 else 2.2) + 4.45 * along
        colour = (RED, WHITE, TEAL, AMBER)[index % 4]
        yield box((0.09, 0.004, 0.1), (x, 4.5, 1.62 - 1.3 * along * (1 - along)), colour, **TRIM)


def _gantry() -> Iterator[Part]:
    x, y, z = HOOK
    yield slab((x - 0.11, x + 0.11), (4.0, 4.22), (0, z + 0.3), OAK, finish="wood")
    yield slab((x - 0.09, x + 0.09), (y - 0.25, 4.4), (z, z + 0.2), OAK, finish="wood")
    yield rod(0.06, (x, 4.1, z - 1.2), (x, 3.0, z), BARK, finish="wood", **TRIM)
    yield ball(0.06, HOOK, INK, finish="metal", **TRIM)
    yield disc(0.05, (0, 0.2), INK, 3.35, y, finish="metal", **TRIM)


def _pen() -> Iterator[Part]:
    """Its one gate faces the front, and is as wide as a hot plate."""
    x, y, _ = PEN
    yield slab((x - 0.9, x + 0.9), (y + 0.6, y + 0.7), (0, 0.7), OAK, finish="wood")
    for near, far in ((x - 0.9, x - 0.8), (x + 0.8, x + 0.9)):
        yield slab((near, far), (y - 1.1, y + 0.6), (0, 0.7), OAK, finish="wood")
    for near, far in ((x - 0.9, x - 0.5), (x + 0.5, x + 0.9)):
        yield slab((near, far), (y - 1.2, y - 1.1), (0, 0.7), OAK, finish="wood")


YARD = LevelDocument(
    "The yard",
    "A quiet afternoon, with a fire left too close to the straw.",
    hint="Drag someone by the hand, or click a puppet to see what it feels. The sprinkler could still save Max.",
    camera=Camera((0.3, 0.3, 1.0), 8.2, 88.0, -16.0),
    scenery=(*_walls(), *_garden(), *_gantry(), *_pen()),
    puppets=(
        PlacedPuppet("Kit", "Jumpy", (-4.3, 1.0, 0.0), -0.24),
        PlacedPuppet("Ada", "Stoic", (-1.7, -2.0, 0.0), 0.0),
        PlacedPuppet("Dummy", "Dummy", (-0.45, 2.2, 0.0), -0.5),
        PlacedPuppet("Max", "Ordinary", (3.2, 0.2, 0.0), -2.0, resolve=0.95),
        PlacedPuppet("Sam", "Frail", (4.55, 2.62, 0.0), -0.5, posture="supine"),
        PlacedPuppet("Pip", "Ordinary", pose=HANGING, resolve=0.9),
        PlacedPuppet("Lou", "Frail", (3.95, 0.75, 0.0), 0.0, parameters={"base_courage": 1.0}, condition={"tempo": 10}),
        PlacedPuppet("Eve", "Stoic", (-7.6, 2.5, 0.0), -1.0, objective=Objective("go_to", PEN)),
    ),
    objects=(
        PlacedObject("Launcher", "Ball launcher", (-0.42, 0.05, 0.0), turned(166.2)),
        PlacedObject("Pain box", "Pain box", (-1.1, -2.2, 0.0), turned(180)),
        PlacedObject("Hot plate", "Hot plate", (PEN[0], PEN[1] - 1.2, 0.0)),
        PlacedObject("Wrecking ball", "Wrecking ball", (2.3, 2.2, 1.9)),
        PlacedObject("Fire", "Fire", (2.2, 3.3, 0.0)),
        PlacedObject("Straw 1", "Straw bale", (2.95, 3.1, 0.0), turned(-20)),
        PlacedObject("Straw 2", "Straw bale", (3.5, 2.5, 0.0), turned(-60)),
        PlacedObject("Straw 3", "Straw bale", (4.2, 2.15, 0.0), turned(-10)),
        PlacedObject("Straw 4", "Straw bale", (4.7, 1.5, 0.0), turned(-85)),
        PlacedObject("Bomb", "Bomb", (4.5, 0.8, 0.0)),
        PlacedObject("Crate 1", "Crate", (5.3, 0.5, 0.0), turned(8)),
        PlacedObject("Crate 2", "Crate", (5.2, -0.1, 0.0)),
        PlacedObject("Crate 3", "Crate", (5.25, 0.2, 0.5), turned(20)),
        PlacedObject("Sprinkler", "Sprinkler", (2.9, 1.3, 0.0), on=False),
        PlacedObject("First-aid kit", "First-aid kit", (3.1, -1.6, 0.0), turned(20)),
    ),
    links=(
        Link("rope", Anchor((0.0, 0.0, 0.6), "Wrecking ball"), Anchor(HOOK), 2.42),
        Link("rope", Anchor((0.0, 0.0, 0.0), "Wrecking ball"), Anchor((3.35, 2.2, 0.2)), 2.0),
        Link("rope", Anchor((0.0, 0.0, 0.0), "Pip", "hand_r"), Anchor((0.2, 3.2, HOOK[2])), 0.8),
    ),
    sky="#bcd9ee",
    ground="#8fb36a",
)
