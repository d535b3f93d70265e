"""The shipped objects that a puppet can be given."""

from lodur.content.behaviours import Burns, Fits, Heats, Shoots
from lodur.content.documents import ObjectDocument
from lodur.content.shipped.shapes import AMBER, BARK, EMBER, INK, LAMP, OAK, SLATE, STEEL, TRIM, ball, box, disc, rod

GROUP = "In hand"

HANDHELD = (
    ObjectDocument(
        "Pan",
        "70 °C, handle and all. Place it on a puppet, and see whose will holds it.",
        (
            rod(0.014, (-0.06, 0, 0), (0.12, 0, 0), INK, True, active=True),
            disc(0.12, (-0.04, 0.0), SLATE, 0.24, finish="metal", active=True),
            disc(0.105, (-0.03, 0.001), INK, 0.24, **TRIM),
        ),
        1.1, (Fits(), Heats(70.0)), GROUP,
    ),
    ObjectDocument(
        "Torch",
        "Place it on a puppet, and it lights what it is carried to.",
        (
            rod(0.018, (-0.04, 0, -0.1), (0.2, 0, 0.42), OAK, True, finish="wood"),
            rod(0.032, (0.17, 0, 0.355), (0.21, 0, 0.44), BARK),
            ball(0.035, (0.215, 0, 0.46), EMBER, **LAMP),
        ),
        0.6, (Fits(), Burns(lit=True, seconds=None, catch_s=0.3, reach=0.15)), GROUP,
    ),
    ObjectDocument(
        "Pistol",
        "Place it on a puppet, which aims it at the nearest other. Use it, and the puppet fires.",
        (
            box((0.02, 0.014, 0.055), (0, 0, 0), BARK, finish="wood"),
            box((0.1, 0.014, 0.017), (0.07, 0, 0.065), SLATE, finish="metal"),
            rod(0.008, (0.17, 0, 0.068), (0.18, 0, 0.068), STEEL, finish="metal", **TRIM),
            box((0.022, 0.004, 0.003), (0.042, 0, 0.02), INK, **TRIM),
            ball(0.007, (0.16, 0, 0.085), AMBER, **LAMP),
        ),
        1.0, (Fits(), Shoots(muzzle=(0.19, 0.0, 0.068))), GROUP,
    ),
)  # fmt: skip
