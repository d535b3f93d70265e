"""Draws a pose of the default sprite: a round seedling with a sprout on its head and a red scarf."""

import math

import numpy as np

from lodur_harness.being.land.png import Pixels
from lodur_harness.being.sprites.cel import Cel, Mask, Tones, X, Y, limb, oval, toward
from lodur_harness.being.sprites.poses import Point, Pose
from lodur_harness.being.sprites.stamps import BLUSH, EXTRAS, EYES, FRUIT, MOUTHS

# Tones for each value of `Pose.wilt`.
SKINS = [("#e6b48e", "#fde7c0", "#fffaea"), ("#cdb39e", "#ecdfca", "#f8f2e6"), ("#a9a2ae", "#d3cfd0", "#e9e6e3")]
LEAVES = [("#3a8546", "#74bd4a", "#c0e06b"), ("#6d8040", "#a3ad52", "#cfd078"), ("#7a553b", "#a67c48", "#c9a468")]
SCARF = ("#a82c40", "#e2453f", "#ff7f5e")
COAT = ("#35508f", "#4a76c2", "#6fa0e0")
BOOTS = ("#6b3d35", "#9a5c3c", "#c4854f")
BUBBLE = ("#d5dcee", "#ffffff", "#ffffff")


def draw_pose(pose: Pose) -> Pixels:
    cel = Cel()
    skin = SKINS[pose.wilt]
    (body_x, body_y), (head_x, head_y) = pose.body, pose.head
    neck = (head_x + 14, 9) if pose.lying else ((body_x + head_x) / 2, head_y - 12)
    seated = body_y < 10

    if not pose.lying:
        _scarf_end(cel, neck, *pose.scarf)
        _arm(cel, (neck[0] + 5, neck[1] - 4), pose.hands[1], _in_shade(COAT), skin)
    cel.part(_leg((body_x + 3, body_y - 5), pose.feet[1], seated), _in_shade(BOOTS))
    if not seated:
        cel.part(_leg((body_x - 2, body_y - 5), pose.feet[0], seated), BOOTS)
    wide, high = pose.girth
    hem = oval((body_x, body_y - 3), wide + 0.5, high / 2, 3)
    cel.part((oval(pose.body, wide, high) | hem) & (seated | (body_y - 7 < Y)), COAT, 2)
    if seated:
        cel.part(_leg((pose.feet[0][0], 4), pose.feet[0], seated), BOOTS)
    elif pose.fruit is None:
        cel.stamp("y . . y", body_x + 4, body_y - 3)
    shoulder = (body_x + 1, body_y) if pose.lying else (neck[0] - 5, neck[1] - 5)
    if pose.fruit is None:
        _arm(cel, shoulder, pose.hands[0], COAT, skin)
    cel.part(oval(neck, 3.5, 8.5) if pose.lying else oval(neck, 10, 4), SCARF)
    _head(cel, pose)
    if pose.fruit is not None:
        cel.stamp(FRUIT[pose.fruit], (pose.hands[0][0] + pose.hands[1][0]) / 2 + 1, pose.hands[0][1] - 1)
        _arm(cel, (shoulder[0], shoulder[1] - 2), pose.hands[0], COAT, skin)
    for name, x, y in pose.extras:
        cel.stamp(EXTRAS[name], x, y)
    return cel.pixels


def draw_hunger() -> list[tuple[Pixels, int]]:
    """Returns the frames of the hungry effect, an apple in a thought bubble, with their milliseconds."""
    frames = []
    for bob, bites in ((0, 0), (1, 0), (0, 0), (1, 1), (0, 2), (1, 3)):
        cel = Cel()
        cel.part(oval((22, 44), 2.05, 2.05), BUBBLE)
        cel.part(oval((25.5, 51.5 + bob), 2.5, 2.5), BUBBLE)
        puffs = [oval((27 + 6 * math.cos(turn), 67 + bob + 4.5 * math.sin(turn)), 5, 5) for turn in np.arange(7) * 0.9]
        cel.part(np.any([*puffs, oval((27, 67), 6, 6)], axis=0), BUBBLE)
        cel.stamp(FRUIT[bites], 27, 62 + bob)
        frames.append((cel.pixels, 380))
    return frames


def _head(cel: Cel, pose: Pose) -> None:
    x, y = pose.head
    if pose.lying:
        _sprout(cel, (x - 10, y + 6), -0.6, pose.sprout, LEAVES[pose.wilt])
        cel.part(oval((x, y - 2), 14.5, 12, 2.25), SKINS[pose.wilt], 2)
        x, y = x - 2, y - 1
    else:
        _sprout(cel, (x, y + 11), 0, pose.sprout, LEAVES[pose.wilt])
        cel.part(oval((x, y), 15, 12, 2.18), SKINS[pose.wilt], 2)
    x, y = x + 3 + pose.look[0], y - 4 + pose.look[1]
    for side in (-1, 1):
        if not pose.wilt:
            cel.stamp(BLUSH, x + min(9 * side, 8 - pose.look[0]), y - 3)
        cel.stamp(EYES[pose.eyes], x + 6 * side - (side > 0) * (pose.look[0] > 0), y)
    cel.stamp(MOUTHS[pose.mouth], x, y - 3 - (pose.mouth in ("open", "wide")))


def _sprout(cel: Cel, root: Point, heading: float, bend: float, tones: Tones) -> None:
    middle = toward(root, heading + bend * 0.4, 3 + abs(bend))
    tip = toward(middle, heading + bend, 3)
    mask = limb(root, middle, 1) | limb(middle, tip, 1)
    for spread, length in ((-1.15, 3.8), (1.0, 4.8)):
        angle = heading + bend * 1.2 + spread * (1 - 0.22 * min(abs(bend), 1))  # bent, they fold together
        centre = toward(tip, angle, length)
        along = (X - centre[0]) * math.sin(angle) + (Y - centre[1]) * math.cos(angle)
        across = (X - centre[0]) * math.cos(angle) - (Y - centre[1]) * math.sin(angle)
        mask |= abs(across) < 0.58 * length * (1 - (along / (length + 0.6)) ** 2)
    cel.part(mask, tones)


def _scarf_end(cel: Cel, neck: Point, lift: float, phase: float) -> None:
    at = (neck[0] - 8, neck[1])
    mask = np.zeros(X.shape, bool)
    for link in range(4):
        to = toward(at, math.pi + lift + 0.3 + 0.35 * min(lift, 1.3) * math.sin(phase - link * 1.3), 2.2 + lift)
        mask = mask | limb(at, to, 2)
        at = to
    cel.part(mask, SCARF)


def _arm(cel: Cel, shoulder: Point, hand: Point, sleeve: Tones, skin: Tones) -> None:
    cel.part(limb(shoulder, hand, 2.3), (sleeve[1], sleeve[2], sleeve[2]), seam="#2c3568")
    cel.part(oval((round(hand[0]) + 0.5, round(hand[1]) + 0.5), 2.5, 2.5), (skin[0], skin[1], skin[1]))


def _in_shade(tones: Tones) -> Tones:
    return tones[0], tones[0], tones[1]


def _leg(hip: Point, foot: Point, toes_up: bool) -> Mask:
    sole = oval((foot[0] + 1, foot[1] + 1.5), 2.6, 4.4) if toes_up else oval((foot[0] + 1, foot[1] + 0.5), 4, 2.3)
    return limb(hip, (foot[0], foot[1] + 1), 2.6) | sole
