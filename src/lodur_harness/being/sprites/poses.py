"""The default sprite's animations, as poses. Points are pixels from between its feet, facing right, with y up."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

Point = tuple[float, float]


@dataclass(frozen=True)
class Pose:
    milliseconds: int = 100
    body: Point = (0, 14)
    head: Point = (1, 33)
    girth: Point = (9, 10)  # the body's radii
    feet: tuple[Point, Point] = ((-5, 2), (4, 2))  # near, then far
    hands: tuple[Point, Point] = ((-8, 11), (11, 11))
    eyes: str = "open"
    mouth: str = "smile"
    look: tuple[int, int] = (0, 0)  # slides the face over the head
    sprout: float = 0.0  # how far the sprout bends forward, in radians
    scarf: tuple[float, float] = (0.25, 0.0)  # how high its end flies (radians from hanging), and its ripple's phase
    fruit: int | None = None  # bites taken
    lying: bool = False
    wilt: int = 0  # 0 alive, 1 pale, 2 withered
    extras: tuple[tuple[str, int, int], ...] = ()  # stamps, each with its bottom centre


def standing() -> list[Pose]:
    out = Pose(420)
    rising = replace(out, milliseconds=200, girth=(9.5, 10.4), sprout=-0.15)
    full = replace(rising, milliseconds=520, head=(1, 34), body=(0, 14.5), hands=((-9, 12), (12, 12)), sprout=0.1)
    sinking = replace(rising, sprout=0.25, scarf=(0.35, 1))
    breath = [out, rising, full, sinking]
    blink = [replace(out, milliseconds=50, eyes="half"), replace(out, milliseconds=100, eyes="shut")]
    glance = [replace(pose, look=(-3, 0)) for pose in breath]  # at whoever is watching
    return [*breath, *breath, *blink, *glance, *blink]


def walking() -> list[Pose]:
    poses = []
    for step in range(8):
        turn = step * math.tau / 8
        swing = math.cos(turn)
        lift = math.sin(turn)
        bob = (0, 0, 1, 1)[step % 4]
        feet = (6 * swing, 2 + 3 * max(-lift, 0)), (2 - 6 * swing, 2 + 3 * max(lift, 0))
        hands = (-5 - 4.5 * swing, 11 + bob + abs(swing)), (7 + 4 * swing, 12 + bob)
        sway = -0.25 + 0.22 * math.cos(2 * turn)
        poses.append(Pose(94, (0, 15 + bob), (2, 34 + bob), feet=feet, hands=hands, sprout=sway, scarf=(0.7, 2 * turn)))
    return [replace(pose, look=(1, 0)) for pose in poses]


def running() -> list[Pose]:
    poses = []
    for step in range(8):
        turn = step * math.tau / 8
        swing = math.cos(turn)
        lift = math.sin(turn)
        bob = (3, 1, 0, 2)[step % 4]
        near, far = (
            (-1 + 10 * side * swing, 2 + 5 * max(-side * lift, 0) + abs(swing) ** 2 * (4.5 - 1.5 * side * swing))
            for side in (1, -1)
        )
        hands = (-2 - 8 * swing, 12 + bob + 2 * max(swing, 0)), (5 + 9 * swing, 16 + bob)
        pose = Pose(60, (1, 15 + bob), (6, 33 + bob), feet=(near, far), hands=hands, mouth="open", look=(2, 0))
        dust = (f"dust{step % 4}", -10 - 4 * (step % 4), 0)
        poses.append(replace(pose, sprout=-1 + 0.2 * math.sin(2 * turn), scarf=(1.45, 2 * turn), extras=(dust,)))
    return poses


SEATED = Pose(700, (-1, 9), (0, 27), (10, 9), ((7, 3), (13, 3)), ((-7, 4), (5, 8)), scarf=(0.45, 0))
CROUCHED = Pose(110, (-1, 12), (2, 30), (9.5, 9), ((-2, 2), (6, 2)), ((-10, 11), (12, 11)), sprout=-0.3)


def sitting_start() -> list[Pose]:
    return [CROUCHED, replace(SEATED, milliseconds=130, head=(0, 25), girth=(11, 8.5), eyes="shut", sprout=0.5)]


def sitting() -> list[Pose]:
    full = replace(SEATED, head=(0, 28), girth=(10.5, 9.4), sprout=0.18)
    content = replace(SEATED, milliseconds=260, eyes="happy")
    tap = replace(content, feet=((7, 5), (13, 3)), head=(1, 27), sprout=0.3)
    tock = replace(content, feet=((7, 3), (13, 5)), sprout=-0.2)
    return [SEATED, full, SEATED, replace(SEATED, milliseconds=110, eyes="shut"), full, tap, tock, tap, tock]


def asleep() -> list[Pose]:
    """The unconscious being sits slumped, with stars circling its head."""
    slumped = replace(SEATED, milliseconds=170, eyes="shut", mouth="small", look=(0, -2), sprout=0.9)
    poses = []
    for step in range(6):
        turns = (step * math.pi / 6, (step + 6) * math.pi / 6)
        stars = tuple(("star", round(3 + 16 * math.cos(turn)), round(36 - 4 * math.sin(turn))) for turn in turns)
        poses.append(replace(slumped, head=(3, 24 + step // 3), extras=stars))
    return poses


def eating() -> list[Pose]:
    holding = Pose(160, hands=((3, 14), (14, 15)), look=(1, -1))
    poses = []
    for bites in range(3):
        raised = replace(holding, milliseconds=150, hands=((6, 19), (17, 20)), fruit=bites, mouth="wide", look=(0, 0))
        crumbs = (("crumbs", 22, 22),)
        bite = replace(raised, milliseconds=110, head=(3, 32), eyes="shut", mouth="small", sprout=0.5, extras=crumbs)
        chew = replace(holding, milliseconds=130, fruit=bites + 1, eyes="happy", mouth="full", look=(0, 0), sprout=-0.2)
        munch = replace(chew, head=(1, 32), mouth="small", sprout=0.2)
        poses += [raised, bite, chew, munch, chew]
    glad = Pose(220, eyes="happy", mouth="open", hands=((-14, 19), (16, 19)))
    return [replace(holding, fruit=0), *poses, replace(glad, milliseconds=420, extras=(("heart", 22, 42),))]


def falling() -> list[Pose]:
    up = Pose(90, (0, 15), (1, 34), (8.5, 10.5), ((-6, 4), (6, 2)), ((-15, 23), (15, 21)), "wide", "wide", sprout=-0.2)
    flail = replace(up, feet=((-5, 2), (7, 5)), hands=((-15, 20), (15, 24)), sprout=0.2)
    return [replace(up, scarf=(2.0, 0)), replace(flail, scarf=(2.1, 3))]


def dead() -> list[Pose]:
    """The death animation starts seated, since the being has nearly always passed out first."""
    slumped = replace(SEATED, milliseconds=420, head=(1, 25), eyes="shut", mouth="sad", look=(0, -2), sprout=1.1)
    tipping = replace(slumped, milliseconds=120, body=(1, 9), head=(-7, 22), look=(-1, 1), sprout=0.8, wilt=1)
    down = Pose(
        200, (7, 8), (-10, 14), (11, 8), ((20, 3), (21, 9)), ((12, 4), (9, 13)), "cross", "small", lying=True, wilt=1
    )
    spirits = [(("spirit", -2 + step % 2, 27 + 7 * step),) for step in range(5)]
    leaving = [replace(down, milliseconds=240, sprout=-0.12 * step, extras=each) for step, each in enumerate(spirits)]
    return [
        slumped,
        replace(slumped, head=(-1, 24), wilt=1),
        tipping,
        down,
        *leaving,
        replace(down, milliseconds=1000, sprout=-0.95, wilt=2),
    ]


def standing_hungry() -> list[Pose]:
    """The hungry being rubs its stomach."""
    low = Pose(300, head=(1, 32), eyes="pleading", mouth="sad", sprout=0.75)
    rubs = [replace(low, hands=(hand, (10, 10))) for hand in ((2, 11), (4, 12), (2, 13), (0, 12))]
    pang = replace(rubs[0], milliseconds=110, eyes="shut", mouth="full", sprout=0.95, extras=(("rumble", 18, 8),))
    return [*rubs, *rubs, *[pang, replace(pang, girth=(9.8, 10), extras=(("rumble", 19, 8),))] * 3]


def sitting_hungry() -> list[Pose]:
    low = replace(SEATED, head=(1, 26), hands=((-2, 6), (5, 8)), eyes="pleading", mouth="sad", sprout=0.75)
    sigh = replace(low, head=(1, 25), eyes="shut", mouth="small", sprout=0.95)
    return [low, replace(low, head=(1, 27), sprout=0.6), low, sigh]


def walking_hungry() -> list[Pose]:
    return [replace(pose, eyes="pleading", mouth="sad", sprout=pose.sprout + 1) for pose in walking()]


def breathless(poses: list[Pose]) -> list[Pose]:
    return [replace(pose, eyes="wide", mouth="full", extras=()) for pose in poses]


BODY_ANIMATIONS: dict[str, Callable[[], list[Pose]]] = {
    "standing": standing,
    "sitting-start": sitting_start,
    "sitting": sitting,
    "walking": walking,
    "running": running,
    "eating": eating,
    "falling": falling,
    "asleep": asleep,
    "dead": dead,
    "standing-hungry": standing_hungry,
    "sitting-hungry": sitting_hungry,
    "walking-hungry": walking_hungry,
    "standing-breathless": lambda: breathless(standing()[:4]),
    "sitting-breathless": lambda: breathless(sitting()[:2]),
    "walking-breathless": lambda: breathless(walking()),
    "running-breathless": lambda: breathless(running()),
}
