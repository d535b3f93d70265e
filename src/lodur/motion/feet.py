"""Detects foot plants, and gives the rig's feet their goals: flat on the floor and still while planted."""

from typing import NamedTuple

import numpy as np

from lodur.core.model.anatomy import ANKLE_HEIGHT_M, LEG_L, LEG_R
from lodur.motion.filters import Mask, interpolated_gaps, smoothed, smoothstep, spans, upper_envelope, velocity
from lodur.motion.limbs import Limb, regions_of
from lodur.motion.rotations import (
    FORWARD,
    LEFT,
    UP,
    Floats,
    axis_rotations,
    frame_of,
    heading,
    length,
    perpendicular_part,
    rotated,
    unit,
    unrotated,
)
from lodur.motion.source_motion import SourceMotion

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
    def plant_weight(self) -> Floats:
        """1 while planted, easing to 0 in the air."""
        return upper_envelope(self.planted.astype(float), 9)

    @property
    def sole_height(self) -> Floats:
        return np.asarray(self.ankle[:, 2] + (self.rotation[:, 2] @ SOLE.T).min(axis=1))


def feet_of(source: SourceMotion, legs: list[Limb]) -> list[Foot]:
    """The performer's feet with the rig's axes, and when they are planted."""
    lowest_ankle, ever_stands = _lowest_ankle(source), stands(source, legs)
    feet = []
    for name, leg in zip(_NAMES, legs, strict=True):
        ankle = source.positions[name]
        rotation = _calibrated(source, name, leg, ever_stands)
        touches = [ankle + rotated(rotation, np.array([x, 0, -ANKLE_HEIGHT_M])) for x in (HEEL_M, _BALL_M)]
        planted = np.zeros(len(ankle), bool)
        for point in touches:
            low = point[:, 2] < lowest_ankle - ANKLE_HEIGHT_M + _PLANTED_BELOW_M
            planted |= low & (length(velocity(point)) < _PLANTED_BELOW_M_S + 0.2 * source.ground_speed)
        feet.append(_levelled(Foot(ankle, rotation, _debounced(planted & (rotation[:, 2, 2] > 0)))))
    return feet


def stands(source: SourceMotion, legs: list[Limb]) -> bool:
    """Whether the performer is at any time on a foot, with its shin above it."""
    return any(_is_down(source, name, leg).any() for name, leg in zip(_NAMES, legs, strict=True))


def _is_down(source: SourceMotion, name: str, leg: Limb) -> Mask:
    return (source.positions[name][:, 2] < _lowest_ankle(source) + _PLANTED_BELOW_M) & (leg.lower[:, 2] < -0.6)


def _lowest_ankle(source: SourceMotion) -> float:
    usual = np.percentile(np.minimum(*(source.positions[name][:, 2] for name in _NAMES)), 10)
    return min(float(usual), source.floor + ANKLE_HEIGHT_M + MOST_SOLE_RISE_M)


def _calibrated(source: SourceMotion, name: str, leg: Limb, ever_stands: bool) -> Floats:
    """The foot's rotation in the rig's axes. Its sole is taken to be level when the foot is low and turns least.

    A foot that is never down is square to the shin on average. The feet of a body that kneels or lies throughout are
    mostly pointed, so there it is square in the rest pose. A skin's soles need no guess.
    """
    joint, down = source.rotation[name], _is_down(source, name, leg)
    motion = length(velocity(joint).reshape(-1, 9)) + 4 * np.abs(velocity(source.positions[name])[:, 2])
    if source.known_up:
        local_up = source.known_up[name]
    elif down.any():
        flat = down & (motion <= max(np.percentile(motion[down], 35), 0.3))
        local_up = unit(np.median(joint[flat, 2], axis=0))
    elif not ever_stands and source.soles_up:
        local_up = source.soles_up[name]
    else:
        local_up = unit(unrotated(joint, -leg.lower).mean(axis=0))
    toes = perpendicular_part(source.toes[name], local_up)
    local_left = np.cross(local_up, toes) if length(toes) > 0.03 else unrotated(joint, leg.left).mean(axis=0)
    return joint @ frame_of(local_up, local_left)


def _debounced(planted: Mask) -> Mask:
    """The foot plants, without the briefest lifts and touches."""
    for state in (False, True):
        for span in spans(planted == state):
            if span.stop - span.start < min(_SHORTEST_FRAMES, len(planted)):
                planted[span] = not state
    return planted


def _levelled(foot: Foot) -> Foot:
    """Removes a planted foot's roll, swivel and slight pitch, since a real foot flexes and the rig's is rigid."""
    heights = foot.rotation[:, 2]
    pitch, roll = np.arctan2(-heights[:, 0], heights[:, 2]), np.arcsin(np.clip(heights[:, 1], -1, 1))
    plant_weight = foot.plant_weight
    slight = np.radians(5)
    pitch = pitch - plant_weight * np.clip(pitch, -slight, slight) * smoothstep(np.abs(pitch), 6 * slight, slight)
    yaw = np.unwrap(heading(foot.rotation))
    yaw += smoothed(_pinning_offset(yaw, foot.planted, _MOST_SWIVEL_RAD), 1)
    rotation = (
        axis_rotations(UP, yaw) @ axis_rotations(FORWARD, roll * (1 - plant_weight)) @ axis_rotations(LEFT, pitch)
    )
    return foot._replace(rotation=rotation)


def grounded(foot: Foot, floor: float) -> Foot:
    """The foot with its lowest corner at z = 0 while it is planted, and clear of the floor as it swings."""
    height = foot.sole_height
    lift = -interpolated_gaps(height, foot.planted) if foot.planted.any() else np.full(len(height), -floor)
    aloft = smoothstep(smoothed(foot.planted.astype(float), 2), 0.5, 0)
    clearance = _SWING_CLEARANCE_M * aloft * smoothstep(length(velocity(foot.ankle)), 0.5, 1.5)
    lift += aloft * upper_envelope(np.maximum(clearance - height - lift, 0), 6)
    lift = np.maximum(lift, -height)
    return foot._replace(ankle=foot.ankle + lift[:, None] * UP)


def pinned(foot: Foot) -> Foot:
    """The foot with no skating: while it is planted, the part of the sole on the floor does not move."""
    toes_down = np.clip(-foot.rotation[:, 2, 0] / np.radians(1), -1, 1)
    along = (HEEL_M + TOE_M) / 2 + (toes_down[1:] + toes_down[:-1]) / 2 * (TOE_M - HEEL_M) / 2
    pivot = along[:, None] * FORWARD - ANKLE_HEIGHT_M * UP
    steps = np.diff(foot.ankle, axis=0) + rotated(np.diff(foot.rotation, axis=0), pivot)
    slip = np.cumsum(np.vstack([np.zeros(3), steps]), axis=0)
    shift = [_pinning_offset(slip[:, axis], foot.planted, _MOST_SLIP_M) for axis in range(2)]
    return foot._replace(ankle=foot.ankle + np.column_stack([*shift, np.zeros(len(slip))]))


def _pinning_offset(values: Floats, planted: Mask, most: float) -> Floats:
    """What to add to keep a value at its mean through each step."""
    change = np.zeros(len(values))
    for span in spans(planted):
        change[span] = values[span].mean() - values[span]
    return interpolated_gaps(np.clip(change, -most, most), planted)
