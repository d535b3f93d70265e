"""The performer's motion, free of the file's conventions: in the rig's metres, z up, at 60 frames a second."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lodur.motion import dropouts, validation
from lodur.motion.bvh import Bvh
from lodur.motion.bvh_kinematics import joint_transforms, other_origin, toe_joint
from lodur.motion.filters import FRAME_RATE, sampled, smoothed, velocity
from lodur.motion.joint_mapping import map_joints
from lodur.motion.rotations import FORWARD, LEFT, UP, Floats, frame_of, length, rotated, unit, unrotated
from lodur.motion.up_axis import AXES, part_heights, stands_at_rest, up_axis
from lodur.motion.validation import Tracks

_JITTER_S = 1 / 60  # the blur's standard deviation: it halves the power at 8 Hz
_FASTEST_RATE = 240  # faster captures are thinned to about this before they are filtered
_MOST_CALIBRATION_FRAMES = 12
_STEEPEST_FLOOR = 0.05
_STANCE_M = 0.04
_LONGEST_GLITCH_FRAMES = 7


@dataclass(frozen=True)
class SourceMotion:
    """Tracks by region. A rotation is the file's joint's: it turns with the bone, but has arbitrary axes."""

    positions: Tracks
    rotation: Tracks
    toes: Tracks  # from each ankle, in that joint's own axes; zero if the file does not say
    soles_up: Tracks  # in each ankle's own axes, as the rest pose has it; empty if that pose does not stand
    known_up: Tracks = field(default_factory=dict)  # in each joint's own axes, if a skin shows how the body stands

    def between(self, bone: str) -> Floats:
        return (self.positions[f"{bone}_l"] + self.positions[f"{bone}_r"]) / 2

    @property
    def ground_speed(self) -> Floats:
        """Metres a second over the ground."""
        return length(smoothed(velocity(self.between("thigh")), 10)[:, :2])

    @cached_property
    def floor(self) -> float:
        """The floor's rough height: where the lowest part often is, unless the body at times goes well below that."""
        lowest = part_heights(self.positions, UP).min(axis=1)
        spells = sliding_window_view(lowest, min(_LONGEST_GLITCH_FRAMES + 1, len(lowest)))
        return float(min(np.percentile(lowest, 10), spells.max(axis=1).min() + 0.1))


def read_source_motion(bvh: Bvh, up: str | None, joints: Mapping[str, str]) -> SourceMotion:
    mapping = map_joints(bvh, joints)
    names = {region: repr(bvh.joints[joint].name[:40]) for region, joint in mapping.items()}
    stride = max(int(1 / (bvh.frame_time_s * _FASTEST_RATE)), 1)
    frame_time_s, values = bvh.frame_time_s * stride, bvh.values[::stride]
    positions, rotation = _region_transforms(bvh, mapping, values)
    scale = validation.metres_per_unit(positions, names)
    positions = {region: scale * track for region, track in positions.items()}
    first = _first_frame_after_calibration(positions)
    positions, rotation = (
        {region: track[first:] for region, track in tracks.items()} for tracks in (positions, rotation)
    )
    timing = dropouts.Timing(frame_time_s, first * stride, stride)
    is_unposed = np.count_nonzero(values[first:, bvh.rotation_columns], axis=1) == 0
    kept, lost = dropouts.find_dropouts(positions, is_unposed, timing)
    positions, rotation = (
        {region: dropouts.filled_in(track[kept], lost) for region, track in tracks.items()}
        for tracks in (positions, rotation)
    )
    timing = timing._replace(first_row=(first + kept.start) * stride)

    tips = {foot: toe_joint(bvh, mapping[foot]) for foot in ("foot_l", "foot_r")}
    local_toes = {foot: scale * tip.offset if tip else np.zeros(3) for foot, tip in tips.items()}
    toes = {foot: rotated(rotation[foot], own) for foot, own in local_toes.items()}
    validation.check_proportions(positions, rotation, names)
    validation.check_speed(positions["pelvis"], frame_time_s)
    # An end site is only drawn, and some exporters point it anywhere.
    named_toes = {foot: toes[foot] * bool(tip and tip.name) for foot, tip in tips.items()}
    validation.check_handedness(positions, named_toes, names, trust_feet="foot_l" in joints)
    rest, _ = _region_transforms(bvh, mapping, np.zeros((1, values.shape[1])))
    soles_up = {f"foot_{side}": unit(rest[f"shin_{side}"] - rest[f"foot_{side}"])[0] for side in "lr"}
    if up is None:
        origins = np.array([np.zeros(3), scale * other_origin(bvh, mapping["pelvis"], values)])
        vertical = up_axis(positions, toes, rest, origins, frame_time_s)
    else:
        vertical = AXES[up]
    dropouts.check_no_vertical_teleport(positions["pelvis"], vertical, timing)
    performer = SourceMotion(positions, rotation, local_toes, soles_up if stands_at_rest(rest).any() else {})
    return standardised(performer, frame_of(vertical, FORWARD if vertical[1] else LEFT), frame_time_s)


def standardised(performer: SourceMotion, upright: Floats, frame_time_s: float) -> SourceMotion:
    """Takes a motion that is in metres, but in its file's axes and frames. `upright` has the vertical as its up."""
    positions, rotation = performer.positions, performer.rotation
    seconds = (len(positions["pelvis"]) - 1) * frame_time_s
    moments = np.arange(int(seconds * FRAME_RATE + 0.01) + 1) / (FRAME_RATE * frame_time_s)

    def retimed(track: Floats) -> Floats:
        return sampled(smoothed(track, _JITTER_S / frame_time_s, keep_slope=True), moments)

    positions = {region: unrotated(upright, retimed(track)) for region, track in positions.items()}
    level = _floor_frame(positions)
    positions = {region: unrotated(level, track) for region, track in positions.items()}
    travel = _missing_travel(positions)
    blurred = {region: (upright @ level).T @ retimed(track) for region, track in rotation.items()}
    return SourceMotion(
        {region: track + travel for region, track in positions.items()},
        {region: frame_of(track[..., 2], track[..., 1]) for region, track in blurred.items()},
        performer.toes,
        performer.soles_up,
        performer.known_up,
    )


def _region_transforms(bvh: Bvh, mapping: dict[str, int], values: Floats) -> tuple[Tracks, Tracks]:
    positions, rotation = joint_transforms(bvh, set(mapping.values()), values)
    return (
        {region: positions[joint] for region, joint in mapping.items()},
        {region: rotation[joint] for region, joint in mapping.items()},
    )


def _first_frame_after_calibration(positions: Tracks) -> int:
    """Skips the rest pose that converters put first, and any blend out of it. It shows as an outsize jump."""
    window = min(_MOST_CALIBRATION_FRAMES, (len(positions["pelvis"]) - 1) // 2)
    if not window:
        return 0
    opening = np.stack([track[: 3 * window + 1] for track in positions.values()], axis=1)
    steps = length(np.diff(opening - opening.mean(axis=1, keepdims=True), axis=0)).mean(axis=1)
    usual = np.median(steps[window:])
    jumps = np.flatnonzero(steps[:window] > 3 * usual + 0.02)
    if not len(jumps):
        return 0
    first = int(jumps[-1]) + 1
    while first < window and steps[first] > 1.25 * usual + 0.001:
        first += 1
    return first


def _floor_frame(positions: Tracks) -> Floats:
    """The floor's tilt. A capture's often slopes by a degree or so, which is centimetres over a walk."""
    ankles = np.where(positions["foot_l"][:, 2:] < positions["foot_r"][:, 2:], positions["foot_l"], positions["foot_r"])
    near_floor = ankles[:, 2] < part_heights(positions, UP).min(axis=1) + 0.3
    still = ankles[near_floor & (length(velocity(ankles)) < 0.25)]
    if not len(still):
        return np.eye(3)
    spread = (still - still.mean(axis=0)).T @ (still - still.mean(axis=0)) / len(still)
    # The added variance keeps steps that are close together from suggesting a slope.
    slope = np.linalg.pinv(spread[:2, :2] + 0.1 * np.eye(2)) @ spread[:2, 2]
    return frame_of(np.append(-slope, 1), LEFT) if length(slope) < _STEEPEST_FLOOR else np.eye(3)


def _missing_travel(positions: Tracks) -> Floats:
    """Root motion for a walk on the spot: the steady speed at which its lower foot slides back."""
    left, right = positions["foot_l"], positions["foot_r"]
    lower_foot = np.where(left[:, 2:] < right[:, 2:], velocity(left), velocity(right))
    slide = np.median(lower_foot, axis=0) * (1 - UP)
    seconds = np.arange(len(left))[:, None] / FRAME_RATE
    wander = length(np.ptp(positions["pelvis"], axis=0) * (1 - UP))
    on_the_spot = length(slide) > 0.25 and wander < min(0.3, 0.3 * length(slide) * seconds[-1, 0])
    heights = np.minimum(left[:, 2], right[:, 2])
    in_stance = np.median(lower_foot[heights < np.percentile(heights, 10) + _STANCE_M], axis=0) * (1 - UP)
    is_running = length(in_stance) > 1.3 * length(slide)  # its lower foot is then mostly in the air
    return np.asarray(-(in_stance if is_running else slide) * seconds * on_the_spot)
