"""What the performer did, free of the file's conventions: in the rig's metres, z up, at 60 frames a second."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lodur.motion import dropouts, sense
from lodur.motion.bvh import Bvh
from lodur.motion.placement import place_joints
from lodur.motion.playback import other_origin, played, toes_of
from lodur.motion.rotations import FORWARD, LEFT, UP, Floats, frame_of, length, seen_from, turned, unit
from lodur.motion.sense import Tracks
from lodur.motion.signals import FRAME_RATE, sampled, smoothed, velocity
from lodur.motion.vertical import AXES, part_heights, stands_at_rest, up_axis

_JITTER_S = 1 / 60  # the blur's standard deviation: it halves the power at 8 Hz
_FASTEST_RATE = 240  # faster captures are thinned to about this before they are filtered
_MOST_CALIBRATION_FRAMES = 12
_STEEPEST_FLOOR = 0.05
_LONGEST_GLITCH_FRAMES = 7


@dataclass(frozen=True)
class Performance:
    """By region. A rotation is the file's joint's: it turns with the bone, but its axes may point anywhere."""

    at: Tracks
    rotation: Tracks
    toes: Tracks  # from each ankle, in that joint's own axes; zero if the file does not say
    soles_up: Tracks  # in each ankle's own axes, as the rest pose has it; empty if that pose does not stand

    def between(self, bone: str) -> Floats:
        return (self.at[f"{bone}_l"] + self.at[f"{bone}_r"]) / 2

    @property
    def pace(self) -> Floats:
        """Metres a second over the ground."""
        return length(smoothed(velocity(self.between("thigh")), 10)[:, :2])

    @cached_property
    def floor(self) -> float:
        """Its height, roughly: where the lowest part often is, unless the body at some time goes well below that."""
        lowest = part_heights(self.at, UP).min(axis=1)
        spells = sliding_window_view(lowest, min(_LONGEST_GLITCH_FRAMES + 1, len(lowest)))
        return float(min(np.percentile(lowest, 10), spells.max(axis=1).min() + 0.1))


def performance_of(bvh: Bvh, up: str | None, joints: Mapping[str, str]) -> Performance:
    placed = place_joints(bvh, joints)
    names = {region: repr(bvh.joints[joint].name[:40]) for region, joint in placed.items()}
    stride = max(int(1 / (bvh.frame_time_s * _FASTEST_RATE)), 1)
    frame_time_s, values = bvh.frame_time_s * stride, bvh.values[::stride]
    at, rotation = _played(bvh, placed, values)
    scale = sense.metres_a_unit(at, names)
    at = {region: scale * track for region, track in at.items()}
    first = _first_real_frame(at)
    at, rotation = ({region: track[first:] for region, track in tracks.items()} for tracks in (at, rotation))
    timing = dropouts.Timing(frame_time_s, first * stride, stride)
    is_unposed = np.count_nonzero(values[first:, bvh.rotation_columns], axis=1) == 0
    kept, lost = dropouts.find_dropouts(at, is_unposed, timing)
    at, rotation = (
        {region: dropouts.filled_in(track[kept], lost) for region, track in tracks.items()} for tracks in (at, rotation)
    )
    timing = timing._replace(first_row=(first + kept.start) * stride)

    tips = {foot: toes_of(bvh, placed[foot]) for foot in ("foot_l", "foot_r")}
    own_toes = {foot: scale * tip.offset if tip else np.zeros(3) for foot, tip in tips.items()}
    toes = {foot: turned(rotation[foot], own) for foot, own in own_toes.items()}
    sense.check_build(at, rotation, names)
    sense.check_speed(at["pelvis"], frame_time_s)
    # An end site is only drawn, and some exporters point it anywhere.
    named_toes = {foot: toes[foot] * bool(tip and tip.name) for foot, tip in tips.items()}
    sense.check_handedness(at, named_toes, names, trust_feet="foot_l" in joints)
    rest, _ = _played(bvh, placed, np.zeros((1, values.shape[1])))
    soles_up = {f"foot_{side}": unit(rest[f"shin_{side}"] - rest[f"foot_{side}"])[0] for side in "lr"}
    if up is None:
        origins = np.array([np.zeros(3), scale * other_origin(bvh, placed["pelvis"], values)])
        vertical = up_axis(at, toes, rest, origins, frame_time_s)
    else:
        vertical = AXES[up]
    dropouts.check_no_vertical_teleport(at["pelvis"], vertical, timing)
    upright = frame_of(vertical, FORWARD if vertical[1] else LEFT)

    seconds = (len(at["pelvis"]) - 1) * frame_time_s
    moments = np.arange(int(seconds * FRAME_RATE + 0.01) + 1) / (FRAME_RATE * frame_time_s)

    def retimed(track: Floats) -> Floats:
        return sampled(smoothed(track, _JITTER_S / frame_time_s, keep_slope=True), moments)

    at = {region: seen_from(upright, retimed(track)) for region, track in at.items()}
    level = _floor_frame(at)
    at = {region: seen_from(level, track) for region, track in at.items()}
    travel = _missing_travel(at)
    blurred = {region: (upright @ level).T @ retimed(track) for region, track in rotation.items()}
    return Performance(
        {region: track + travel for region, track in at.items()},
        {region: frame_of(track[..., 2], track[..., 1]) for region, track in blurred.items()},
        own_toes,
        soles_up if stands_at_rest(rest).any() else {},
    )


def _played(bvh: Bvh, placed: dict[str, int], values: Floats) -> tuple[Tracks, Tracks]:
    at, rotation = played(bvh, set(placed.values()), values)
    return (
        {region: at[joint] for region, joint in placed.items()},
        {region: rotation[joint] for region, joint in placed.items()},
    )


def _first_real_frame(at: Tracks) -> int:
    """Converters put a rest pose first, and some blend out of it. It shows as a jump that the motion never matches."""
    window = min(_MOST_CALIBRATION_FRAMES, (len(at["pelvis"]) - 1) // 2)
    if not window:
        return 0
    opening = np.stack([track[: 3 * window + 1] for track in at.values()], axis=1)
    steps = length(np.diff(opening - opening.mean(axis=1, keepdims=True), axis=0)).mean(axis=1)
    usual = np.median(steps[window:])
    jumps = np.flatnonzero(steps[:window] > 3 * usual + 0.02)
    if not len(jumps):
        return 0
    first = int(jumps[-1]) + 1
    while first < window and steps[first] > 1.25 * usual + 0.001:
        first += 1
    return first


def _floor_frame(at: Tracks) -> Floats:
    """A capture's floor often slopes by a degree or so, which is centimetres over a walk."""
    ankles = np.where(at["foot_l"][:, 2:] < at["foot_r"][:, 2:], at["foot_l"], at["foot_r"])
    near_floor = ankles[:, 2] < part_heights(at, UP).min(axis=1) + 0.3
    still = ankles[near_floor & (length(velocity(ankles)) < 0.25)]
    if not len(still):
        return np.eye(3)
    spread = (still - still.mean(axis=0)).T @ (still - still.mean(axis=0)) / len(still)
    # The added variance keeps steps that are close together from suggesting a slope.
    slope = np.linalg.pinv(spread[:2, :2] + 0.1 * np.eye(2)) @ spread[:2, 2]
    return frame_of(np.append(-slope, 1), LEFT) if length(slope) < _STEEPEST_FLOOR else np.eye(3)


def _missing_travel(at: Tracks) -> Floats:
    """A walk on the spot, as games keep them, is given the steady speed at which its lower foot slides back."""
    left, right = at["foot_l"], at["foot_r"]
    belt = np.median(np.where(left[:, 2:] < right[:, 2:], velocity(left), velocity(right)), axis=0) * (1 - UP)
    seconds = np.arange(len(left))[:, None] / FRAME_RATE
    wander = length(np.ptp(at["pelvis"], axis=0) * (1 - UP))
    on_the_spot = length(belt) > 0.25 and wander < min(0.3, 0.3 * length(belt) * seconds[-1, 0])
    return np.asarray(-belt * seconds * on_the_spot)
