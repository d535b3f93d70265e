"""The shipped objects that treat, feed or attract a puppet."""

from lodur.content.behaviours import Douses, Lures, Treatment, Treats
from lodur.content.documents import ObjectDocument
from lodur.content.shipped.shapes import (
    AMBER,
    BARK,
    BLUE,
    INK,
    LAMP,
    LEAF,
    RED,
    SLATE,
    STEEL,
    TRIM,
    WHITE,
    ball,
    blob,
    box,
    disc,
    rod,
)  # fmt: skip
from lodur.content.values import Colour


def _syringe(name: str, description: str, treatment: Treatment, colour: Colour) -> ObjectDocument:
    z = 0.04
    parts = (
        box((0.12, 0.025, 0.025), (0, 0, z - 0.015), colour, finish="glass"),
        rod(0.036, (-0.11, 0, z), (0.12, 0, z), colour, finish="gloss", **TRIM),
        rod(0.005, (0.12, 0, z), (0.25, 0, z), STEEL, finish="metal", **TRIM),
        rod(0.012, (-0.21, 0, z), (-0.11, 0, z), WHITE, **TRIM),
        rod(0.036, (-0.22, 0, z), (-0.21, 0, z), WHITE, **TRIM),
        box((0.008, 0.065, 0.038), (-0.118, 0, z), WHITE, **TRIM),
    )
    return ObjectDocument(name, description, parts, 0.3, (Treats(treatment),), "Care")


SUPPLIES = (
    ObjectDocument(
        "Sprinkler",
        "Wets everything within two metres: it puts out fires and fuses, and cools skin.",
        (
            disc(0.2, (0, 0.06), LEAF, finish="gloss"),
            disc(0.025, (0.06, 0.36), STEEL, finish="metal"),
            rod(0.015, (-0.14, 0, 0.36), (0.14, 0, 0.36), STEEL, True, finish="metal", **TRIM),
            ball(0.05, (0, 0, 0.38), BLUE, **LAMP),
        ),
        12.0, (Douses(2.0),), "Machines",
    ),
    ObjectDocument(
        "Water balloon",
        "Throw it at a fire, or at someone standing by the shock pad.",
        (blob((0.12, 0.12, 0.1), (0, 0, 0.1), BLUE, finish="gloss"), ball(0.022, (0, 0, 0.21), BLUE, **TRIM)),
        1.0, (Douses(1.3, bursts=True),),
    ),
    ObjectDocument(
        "Goal flag",
        "Puppets within six metres want to get to it, and follow it when it is moved.",
        (
            disc(0.14, (0, 0.05), SLATE, finish="metal"),
            disc(0.014, (0.05, 1.5), WHITE, **TRIM),
            ball(0.03, (0, 0, 1.52), AMBER, **LAMP),
            box((0.24, 0.005, 0.15), (0.25, 0, 1.32), RED, **TRIM),
        ),
        15.0, (Lures(reach=6.0),),
    ),
    ObjectDocument(
        "Tourniquet",
        "Put it on a puppet with a bleeding limb or stump.",
        (
            disc(0.1, (0, 0.05), RED),
            disc(0.075, (0.002, 0.052), INK, **TRIM),
            rod(0.012, (0.11, -0.08, 0.03), (0.11, 0.08, 0.03), STEEL, True, finish="metal", **TRIM),
        ),
        0.3, (Treats("tourniquet"),), "Care",
    ),
    ObjectDocument(
        "First-aid kit",
        "Bleeding puppets within five metres make for it, and the first to touch it is made whole.",
        (
            box((0.24, 0.17, 0.09), (0, 0, 0.09), WHITE, finish="gloss"),
            box((0.11, 0.035, 0.002), (0, 0, 0.181), LEAF, **TRIM),
            box((0.035, 0.11, 0.002), (0, 0, 0.181), LEAF, **TRIM),
            box((0.243, 0.173, 0.008), (0, 0, 0.12), LEAF, **LAMP),
            rod(0.012, (-0.07, -0.19, 0.08), (0.07, -0.19, 0.08), SLATE, True, **TRIM),
        ),
        12.0, (Lures(reach=5.0, only_bleeding=True), Treats("heal")), "Care",
    ),
    _syringe("Painkiller", "A syringe. It masks pain within seconds of touching a puppet.", "painkiller", BLUE),
    _syringe("Adrenaline", "A syringe. The heart races, and pain matters less.", "adrenaline", AMBER),
    _syringe("Blood", "A syringe that puts back two litres.", "blood", RED),
    _syringe("Cure-all", "A syringe that mends everything, lost limbs and death included.", "heal", LEAF),
    ObjectDocument(
        "Apple",
        "A helping of food for the puppet that it touches. Watch it move along the stomach.",
        (
            blob((0.075, 0.075, 0.065), (0, 0, 0.065), RED, finish="gloss"),
            rod(0.006, (0, 0, 0.12), (0.01, 0, 0.16), BARK, **TRIM),
            blob((0.03, 0.015, 0.005), (0.035, 0, 0.15), LEAF, **TRIM),
        ),
        0.25, (Treats("food"),), "Care",
    ),
)  # fmt: skip
