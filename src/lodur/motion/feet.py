"""Where the rig's feet go: flat on the floor and still while they are planted."""

from typing import NamedTuple

import numpy as np

from lodur.core.model.anatomy import ANKLE_HEIGHT_M, LEG_L, LEG_R
from lodur.motion.limbs import Limb, regions_of
from lodur.motion.performance import Performance
from lodur.motion.rotations import (
    FORWARD,
    LEFT,
    UP,
    Floats,
    about,
    across,
    frame_of,
    heading,
    length,
    seen_from,
    turned,
    unit,
)
from lodur.motion.signals import Mask, bridged, envelope, ramp, smoothed, spans, velocity

HEEL_M, TOE_M, HALF_WIDTH_M = -0.071, 0.187, 0.045  # the rig's sole, from the ankle
SOLE = np.array([(x, y, -ANKLE_HEIGHT_M) for x in (HEEL_M, TOE_M) for y in (-HALF_WIDTH_M, HALF_WIDTH_M)])
MOST_SOLE_RISE_M = 0.1  # soles that stay farther than this over the body's lowest part are off the floor
_NAMES = [regions_of(leg)[2] for leg in (LEG_L, LEG_R)]
_BALL_M = 0.14
_PLANTED_BELOW_M = 0.07  # generous, since a capture's floor is seldom level
_PLANTED_BELOW_M_S = 0.3
_SHORTEST_FRAMES = 3
_SWING_CLEARANCE_M = 0.02
_MOST_SLIP_M = 0.08  # a foot that slides farther than this was meant to
_MOST_SWIVEL_RAD = np.radians(8)


class Foot(NamedTuple):
    ankle: Floats
    rotation: Floats
    planted: Mask

    @property
    def grip(self) -> Floats:
        """1 while planted, easing to 0 in the air."""
        return envelope(self.planted.astype(float), 9)

    @property
    def sole_height(self) -> Floats:
        return np.asarray(self.ankle[:, 2] + (self.rotation[:, 2] @ SOLE.T).min(axis=1))


def feet_of(performance: Performance, legs: list[Limb]) -> list[Foot]:
    """The performer's feet with the rig's axes, and when they are planted."""
    lowest_ankle, ever_stands = _lowest_ankle(performance), stands(performance, legs)
    feet = []
    for name, leg in zip(_NAMES, legs, strict=True):
        ankle = performance.at[name]
        rotation = _calibrated(performance, name, leg, ever_stands)
        touches = [ankle + turned(rotation, np.array([x, 0, -ANKLE_HEIGHT_M])) for x in (HEEL_M, _BALL_M)]
        planted = np.zeros(len(ankle), bool)
        for point in touches:
            low = point[:, 2] < lowest_ankle - ANKLE_HEIGHT_M + _PLANTED_BELOW_M
            planted |= low & (length(velocity(point)) < _PLANTED_BELOW_M_S + 0.2 * performance.pace)
        feet.append(_levelled(Foot(ankle, rotation, _steadied(planted & (rotation[:, 2, 2] > 0)))))
    return feet


def stands(performance: Performance, legs: list[Limb]) -> bool:
    """Whether the performer is at any time on a foot, with its shin above it."""
    return any(_is_down(performance, name, leg).any() for name, leg in zip(_NAMES, legs, strict=True))


def _is_down(performance: Performance, name: str, leg: Limb) -> Mask:
    return (performance.at[name][:, 2] < _lowest_ankle(performance) + _PLANTED_BELOW_M) & (leg.lower[:, 2] < -0.6)


def _lowest_ankle(performance: Performance) -> float:
    usual = np.percentile(np.minimum(*(performance.at[name][:, 2] for name in _NAMES)), 10)
    return min(float(usual), performance.floor + ANKLE_HEIGHT_M + MOST_SOLE_RISE_M)


def _calibrated(performance: Performance, name: str, leg: Limb, ever_stands: bool) -> Floats:
    """The sole is level when the foot is low and turns least.

    A foot that is never down is square to the shin on average. The feet of a body that kneels or lies throughout are
    mostly pointed, so there it is square in the rest pose.
    """
    joint, down = performance.rotation[name], _is_down(performance, name, leg)
    spin = length(velocity(joint).reshape(-1, 9)) + 4 * np.abs(velocity(performance.at[name])[:, 2])
    if down.any():
        flat = down & (spin <= max(np.percentile(spin[down], 35), 0.3))
        own_up = unit(np.median(joint[flat, 2], axis=0))
    elif not ever_stands and performance.soles_up:
        own_up = performance.soles_up[name]
    else:
        own_up = unit(seen_from(joint, -leg.lower).mean(axis=0))
    toes = across(performance.toes[name], own_up)
    own_left = np.cross(own_up, toes) if length(toes) > 0.03 else seen_from(joint, leg.left).mean(axis=0)
    return joint @ frame_of(own_up, own_left)


def _steadied(planted: Mask) -> Mask:
    """Without the briefest lifts and touches."""
    for state in (False, True):
        for span in spans(planted == state):
            if span.stop - span.start < min(_SHORTEST_FRAMES, len(planted)):
                planted[span] = not state
    return planted


def _levelled(foot: Foot) -> Foot:
    """A real foot flexes and the rig's is a plank, so a planted one loses its roll, swivel and any slight pitch."""
    heights = foot.rotation[:, 2]
    pitch, roll = np.arctan2(-heights[:, 0], heights[:, 2]), np.arcsin(np.clip(heights[:, 1], -1, 1))
    grip = foot.grip
    slight = np.radians(5)
    pitch = pitch - grip * np.clip(pitch, -slight, slight) * ramp(np.abs(pitch), 6 * slight, slight)
    yaw = np.unwrap(heading(foot.rotation))
    yaw += smoothed(_held_still(yaw, foot.planted, _MOST_SWIVEL_RAD), 1)
    rotation = about(UP, yaw) @ about(FORWARD, roll * (1 - grip)) @ about(LEFT, pitch)
    return foot._replace(rotation=rotation)


def grounded(foot: Foot, floor: float) -> Foot:
    """With its lowest corner at z = 0 while it is planted, and clear of the floor as it swings."""
    height = foot.sole_height
    lift = -bridged(height, foot.planted) if foot.planted.any() else np.full(len(height), -floor)
    aloft = ramp(smoothed(foot.planted.astype(float), 2), 0.5, 0)
    clearance = _SWING_CLEARANCE_M * aloft * ramp(length(velocity(foot.ankle)), 0.5, 1.5)
    lift += aloft * envelope(np.maximum(clearance - height - lift, 0), 6)
    lift = np.maximum(lift, -height)
    return foot._replace(ankle=foot.ankle + lift[:, None] * UP)


def pinned(foot: Foot) -> Foot:
    """While it is planted, the part of the sole that bears on the floor does not move."""
    toes_down = np.clip(-foot.rotation[:, 2, 0] / np.radians(1), -1, 1)
    along = (HEEL_M + TOE_M) / 2 + (toes_down[1:] + toes_down[:-1]) / 2 * (TOE_M - HEEL_M) / 2
    pivot = along[:, None] * FORWARD - ANKLE_HEIGHT_M * UP
    steps = np.diff(foot.ankle, axis=0) + turned(np.diff(foot.rotation, axis=0), pivot)
    slip = np.cumsum(np.vstack([np.zeros(3), steps]), axis=0)
    shift = [_held_still(slip[:, axis], foot.planted, _MOST_SLIP_M) for axis in range(2)]
    return foot._replace(ankle=foot.ankle + np.column_stack([*shift, np.zeros(len(slip))]))


def _held_still(values: Floats, planted: Mask, most: float) -> Floats:
    """What to add to keep a value at its mean through each step."""
    change = np.zeros(len(values))
    for span in spans(planted):
        change[span] = values[span].mean() - values[span]
    return bridged(np.clip(change, -most, most), planted)
