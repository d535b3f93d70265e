"""The shipped hazards, and the plain props."""

from math import cos, pi, sin

from lodur.content.behaviours import Burns, Cuts, Explodes, Heats, Launches, Lifts, Lures, Shocks, Sounds
from lodur.content.documents import ObjectDocument
from lodur.content.shipped.shapes import (
    AMBER,
    BARK,
    BLUE,
    EMBER,
    INK,
    LAMP,
    OAK,
    PINE,
    RED,
    SLATE,
    STEEL,
    STRAW,
    TEAL,
    TRIM,
    WHITE,
    ball,
    blob,
    box,
    disc,
    rod,
    slab,
)  # fmt: skip

SIDES = (1, -1)
CORNERS = [(a, b) for a in SIDES for b in SIDES]
RING = [(round(cos(step * pi / 5), 4), round(sin(step * pi / 5), 4)) for step in range(10)]

HOT_PLATE = ObjectDocument(
    "Hot plate",
    "220 °C. Put a puppet on it, or something that burns. Water cools it.",
    (
        slab((-0.42, 0.42), (-0.42, 0.42), (0, 0.04), SLATE, finish="metal"),
        slab((-0.38, 0.38), (-0.38, 0.38), (0.04, 0.06), EMBER, active=True),
        *(slab((-0.38, 0.38), (y / 8 - 0.012, y / 8 + 0.012), (0.06, 0.063), INK, **TRIM) for y in range(-2, 3)),
    ),
    30.0, (Heats(220.0),), "Hazards",
)  # fmt: skip

FIRE = ObjectDocument(
    "Fire",
    "Never burns down. It spreads to wood, straw and fuses, and burns through ropes.",
    (
        disc(0.26, (0, 0.07), INK),
        *(blob((0.09, 0.09, 0.065), (0.32 * x, 0.32 * y, 0.05), "#8b8d90", **TRIM) for x, y in RING),
        *(rod(0.04, (0.24 * x, 0.24 * y, 0.06), (0.02 * x, 0.02 * y, 0.34), BARK, **TRIM) for x, y in RING[::2]),
        blob((0.16, 0.16, 0.14), (0, 0, 0.2), EMBER, **LAMP),
    ),
    25.0, (Burns(lit=True, seconds=None, catch_s=0.3, reach=0.4),), "Hazards",
)  # fmt: skip

PAIN_BOX = ObjectDocument(
    "Pain box",
    "58 °C inside. A puppet at its mouth puts a hand in, and keeps it there for as long as its will lasts.",
    (
        slab((-0.11, 0.1), (-0.14, 0.14), (0.05, 0.99), SLATE),
        slab((-0.28, 0.16), (-0.22, 0.22), (0, 0.05), INK),
        slab((-0.11, -0.09), (-0.14, 0.14), (0.99, 1.29), TEAL, finish="glass"),
        *(box((0.1, 0.006, 0.15), (0, side * 0.14, 1.14), TEAL, finish="glass") for side in SIDES),
        box((0.105, 0.146, 0.008), (-0.005, 0, 1.298), SLATE, finish="metal"),
        box((0.095, 0.13, 0.14), (0.005, 0, 1.14), EMBER, finish="glass", **LAMP),
    ),
    120.0, (Heats(58.0), Lures("reach", 1.0, 0.8, (0.04, 0.0, 1.13))), "Hazards",
)  # fmt: skip

BLADE = ObjectDocument(
    "Blade",
    "Cuts deeper the faster it moves. Thrown hard, it takes off a limb. It cuts ropes too.",
    (
        box((0.33, 0.07, 0.015), (0.12, 0, 0.02), "#dfe5ea", finish="metal", active=True),
        box((0.11, 0.025, 0.02), (-0.34, 0, 0.02), BARK, finish="wood"),
        box((0.012, 0.1, 0.022), (-0.22, 0, 0.022), AMBER, finish="metal", **TRIM),
        ball(0.032, (-0.46, 0, 0.025), AMBER, finish="metal", **TRIM),
    ),
    3.0, (Cuts(),), "Hazards",
)  # fmt: skip

BOMB = ObjectDocument(
    "Bomb",
    "A three-second fuse. Light it by hand or with fire; a shot, a shock or another blast sets it off at once.",
    (
        ball(0.18, (0, 0, 0.19), INK, finish="gloss"),
        disc(0.11, (0, 0.04), INK),
        disc(0.05, (0.35, 0.41), STEEL, finish="metal", **TRIM),
        rod(0.011, (0, 0, 0.41), (0.05, 0, 0.5), STRAW, **TRIM),
        ball(0.025, (0.05, 0, 0.5), AMBER, **LAMP),
    ),
    6.0, (Explodes(),), "Hazards",
)  # fmt: skip

SHOCK_PAD = ObjectDocument(
    "Shock pad",
    "Shocks whoever touches it. When it is wet, it shocks everyone near who is wet too.",
    (
        slab((-0.45, 0.45), (-0.45, 0.45), (0, 0.035), AMBER),
        slab((-0.38, 0.38), (-0.38, 0.38), (0.035, 0.05), BLUE, finish="metal", active=True),
        *(disc(0.025, (0.035, 0.1), STEEL, 0.415 * a, 0.415 * b, finish="metal", **TRIM) for a, b in CORNERS),
    ),
    25.0, (Shocks(0.7, 1.5),), "Hazards",
)  # fmt: skip

BALL_LAUNCHER = ObjectDocument(
    "Ball launcher",
    "Lobs a ball every few seconds, at head height four metres ahead.",
    (
        slab((-0.35, 0.3), (-0.22, 0.22), (0, 0.3), SLATE),
        rod(0.16, (-0.25, 0, 0.46), (0.38, 0, 0.74), RED, finish="gloss"),
        ball(0.16, (-0.25, 0, 0.46), RED, finish="gloss", **TRIM),
        rod(0.18, (0.33, 0, 0.718), (0.41, 0, 0.753), WHITE, **TRIM),
        rod(0.13, (0.4, 0, 0.749), (0.415, 0, 0.756), INK, **TRIM),
        *(rod(0.24, (0, side * 0.23, 0.24), (0, side * 0.3, 0.24), INK, **TRIM) for side in SIDES),
        *(rod(0.09, (0, side * 0.3, 0.24), (0, side * 0.32, 0.24), AMBER, **TRIM) for side in SIDES),
        ball(0.04, (-0.3, 0, 0.63), AMBER, **LAMP),
    ),
    70.0, (Launches("Ball", 2.5, 8.0, (0.58, 0.0, 0.83), (1.0, 0.0, 0.53), 0.02),), "Machines",
)  # fmt: skip

LOUDSPEAKER = ObjectDocument(
    "Loudspeaker",
    "Plays a gunshot every few seconds. Most puppets get used to it.",
    (
        slab((-0.2, 0.2), (-0.26, 0.26), (0, 0.95), INK),
        *(rod(radius, (0.2, 0, z), (0.212, 0, z), STEEL, **TRIM) for radius, z in ((0.2, 0.3), (0.11, 0.72))),
        *(rod(radius, (0.2, 0, z), (0.216, 0, z), SLATE, **TRIM) for radius, z in ((0.175, 0.3), (0.09, 0.72))),
        blob((0.035, 0.06, 0.06), (0.215, 0, 0.3), AMBER, **LAMP),
    ),
    22.0, (Sounds(),), "Machines",
)  # fmt: skip

LIFT_HALF_M, LIFT_THICKNESS_M, LIFT_HEIGHT_M = 1.0, 0.03, 1.44
LIFT = ObjectDocument(
    "Lift",
    "Goes up and down from where it is put, and waits at each end. Switched off, it stays at its next stop.",
    (
        box((LIFT_HALF_M, LIFT_HALF_M, LIFT_THICKNESS_M / 2), (0, 0, LIFT_THICKNESS_M / 2), AMBER),
        box((0.88, 0.88, 0.002), (0, 0, LIFT_THICKNESS_M), SLATE, **TRIM),
        *(box((0.8, 0.012, 0.002), (0, y / 4, LIFT_THICKNESS_M + 0.002), STEEL, **TRIM) for y in range(-3, 4)),
        *(disc(0.025, (LIFT_THICKNESS_M, 0.5), STEEL, 0.94 * a, 0.94 * b, finish="metal", **TRIM) for a, b in CORNERS),
        *(ball(0.05, (0.94 * a, 0.94 * b, 0.53), AMBER, **LAMP) for a, b in CORNERS),
    ),
    500.0, (Lifts(LIFT_HEIGHT_M),), "Machines",
)  # fmt: skip

CRATE = ObjectDocument(
    "Crate",
    "Stack it, throw it or burn it.",
    (
        box((0.25, 0.25, 0.25), (0, 0, 0.25), PINE, finish="wood"),
        *(box((0.03, 0.03, 0.25), (0.228 * a, 0.228 * b, 0.25), OAK, finish="wood", **TRIM) for a, b in CORNERS),
        *(box((0.2, 0.03, 0.03), (0, 0.226 * a, 0.25 + 0.223 * b), OAK, finish="wood", **TRIM) for a, b in CORNERS),
        *(box((0.03, 0.2, 0.03), (0.226 * a, 0, 0.25 + 0.223 * b), OAK, finish="wood", **TRIM) for a, b in CORNERS),
    ),
    12.0, (Burns(seconds=30.0, catch_s=2.5),),
)  # fmt: skip

STRAW_BALE = ObjectDocument(
    "Straw bale",
    "Catches at once, and is soon gone.",
    (
        box((0.34, 0.19, 0.16), (0, 0, 0.16), STRAW),
        *(box((0.012, 0.194, 0.164), (side * 0.17, 0, 0.16), BARK, **TRIM) for side in SIDES),
    ),
    8.0, (Burns(seconds=14.0, catch_s=1.4),),
)  # fmt: skip

BALL = ObjectDocument(
    "Ball",
    "Light and bouncy. A puppet that sees it coming puts its arms up.",
    (ball(0.11, (0, 0, 0.11), EMBER, finish="gloss"), disc(0.1108, (0.092, 0.128), WHITE, **TRIM)),
    0.4, bounce=0.6,
)  # fmt: skip

WRECKING_BALL = ObjectDocument(
    "Wrecking ball",
    "Sixty kilograms of iron. Hang it from a rope.",
    (ball(0.28, (0, 0, 0.28), SLATE, finish="metal"), disc(0.05, (0.54, 0.62), STEEL, finish="metal", **TRIM)),
    60.0,
)

OBJECTS = (
    *(HOT_PLATE, FIRE, PAIN_BOX, BLADE, BOMB, SHOCK_PAD, BALL_LAUNCHER, LOUDSPEAKER, LIFT),
    *(CRATE, STRAW_BALE, BALL, WRECKING_BALL),
)
