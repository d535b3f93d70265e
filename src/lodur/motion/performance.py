"""What the performer did, free of the file's conventions: in the rig's metres, z up, at 60 frames a second."""

from dataclasses import dataclass

import numpy as np

from lodur.core.anatomy import SHIN_M, THIGH_M
from lodur.motion.bvh import NO_PARENT, Bvh, Joint
from lodur.motion.naming import place_joints
from lodur.motion.rotations import FORWARD, LEFT, UP, Floats, about, dot, frame_of, length, seen_from, turned, unit
from lodur.motion.signals import FRAME_RATE, sampled, smoothed, velocity

_JITTER_S = 1 / 60  # the blur's standard deviation: it halves the power at 8 Hz
_FASTEST_RATE = 240  # faster captures are thinned to about this before they are filtered
_MOST_CALIBRATION_FRAMES = 12
_STEEPEST_FLOOR = 0.05
_BONES = [
    (f"{inner}_{side}", f"{outer}_{side}")
    for side in "lr"
    for inner, outer in (("thigh", "shin"), ("shin", "foot"), ("upper_arm", "forearm"), ("forearm", "hand"))
]


@dataclass(frozen=True)
class Performance:
    """By region. A rotation is the file's joint's: it turns with the bone, but its axes may point anywhere."""

    at: dict[str, Floats]
    rotation: dict[str, Floats]
    toes: dict[str, Floats]  # from each ankle, in that joint's own axes; zero if the file does not say

    def between(self, bone: str) -> Floats:
        return (self.at[f"{bone}_l"] + self.at[f"{bone}_r"]) / 2

    @property
    def pace(self) -> Floats:
        """Metres a second over the ground."""
        return length(smoothed(velocity(self.between("thigh")), 10)[:, :2])


def performance_of(bvh: Bvh) -> Performance:
    placed = place_joints(bvh)
    stride = max(int(1 / (bvh.frame_time_s * _FASTEST_RATE)), 1)
    frame_time_s = bvh.frame_time_s * stride
    at, rotation = _played(bvh, placed, bvh.values[::stride])
    scale = _metres_a_unit(bvh, placed, at)
    at = {region: scale * track for region, track in at.items()}
    first = _first_real_frame(at)
    upright = _upright(bvh, placed, {region: track[first:] for region, track in at.items()})

    seconds = (len(at["pelvis"]) - first - 1) * frame_time_s
    moments = np.arange(int(seconds * FRAME_RATE + 0.01) + 1) / (FRAME_RATE * frame_time_s)

    def retimed(track: Floats) -> Floats:
        return sampled(smoothed(track[first:], _JITTER_S / frame_time_s, keep_slope=True), moments)

    at = {region: seen_from(upright, retimed(track)) for region, track in at.items()}
    level = _floor_frame(at)
    at = {region: seen_from(level, track) for region, track in at.items()}
    travel = _missing_travel(at)
    blurred = {region: (upright @ level).T @ retimed(track) for region, track in rotation.items()}
    return Performance(
        {region: track + travel for region, track in at.items()},
        {region: frame_of(track[..., 2], track[..., 1]) for region, track in blurred.items()},
        {foot: scale * _toes(bvh, placed[foot]) for foot in ("foot_l", "foot_r")},
    )


def _played(bvh: Bvh, placed: dict[str, int], values: Floats) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """Forward kinematics of the placed joints. Others are kept only while a descendant needs them."""
    needed = sorted({ancestor for joint in placed.values() for ancestor in bvh.lineage(joint)})
    last_child = {bvh.joints[index].parent: index for index in needed}
    world = {NO_PARENT: (np.zeros((len(values), 3)), np.broadcast_to(np.eye(3), (len(values), 3, 3)))}
    for index in needed:
        joint = bvh.joints[index]
        origin, rotation = world[joint.parent]
        origin = origin + turned(rotation, _translation(joint, values))
        for channel, column in joint.columns.items():
            if channel >= 3:
                rotation = rotation @ about(np.eye(3)[channel - 3], np.radians(values[:, column]))
        world[index] = origin, rotation
        if last_child[joint.parent] == index and joint.parent not in placed.values():
            del world[joint.parent]
    return (
        {region: world[joint][0] for region, joint in placed.items()},
        {region: world[joint][1] for region, joint in placed.items()},
    )


def _translation(joint: Joint, values: Floats) -> Floats:
    """Some exporters' position channels replace the offset and others' add to it. Their size tells which."""
    moved = np.zeros((len(values), 3))
    driven = [axis for axis in range(3) if axis in joint.columns]
    if not driven:
        return moved + joint.offset
    moved[:, driven] = values[:, [joint.columns[axis] for axis in driven]]
    usual, offset = np.median(moved[:, driven], axis=0), joint.offset[driven]
    if length(usual - offset) < length(usual):
        moved[:, driven] -= offset
    return moved + joint.offset


def _toes(bvh: Bvh, foot: int) -> Floats:
    """The foot's farthest child, since a heel may be among them."""
    offsets = [joint.offset for joint in bvh.joints if joint.parent == foot]
    return max(offsets, key=lambda offset: float(length(offset)), default=np.zeros(3))


def _metres_a_unit(bvh: Bvh, placed: dict[str, int], at: dict[str, Floats]) -> float:
    lengths = {bone: float(np.median(length(at[bone[1]] - at[bone[0]]))) for bone in _BONES}
    for (inner, outer), size in lengths.items():
        if size <= max(0.02 * max(lengths.values()), 1e-9):
            first, second = (bvh.joints[placed[region]].name[:40] for region in (inner, outer))
            raise ValueError(f"the bone from {first!r} to {second!r} has next to no length")
    legs = sum(size for (inner, _), size in lengths.items() if inner.startswith(("thigh", "shin")))
    return 2 * (THIGH_M + SHIN_M) / legs


def _first_real_frame(at: dict[str, Floats]) -> int:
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


def _upright(bvh: Bvh, placed: dict[str, int], at: dict[str, Floats]) -> Floats:
    """The file's axes as forward, left and up.

    Up is where the body points. For one that lies down, a floor at zero and the rest pose together outvote that.
    """
    axes = np.vstack([np.eye(3), -np.eye(3)])
    pointing = unit(at["upper_arm_l"] + at["upper_arm_r"] - at["foot_l"] - at["foot_r"]).mean(axis=0)
    rest, _ = _played(bvh, placed, np.zeros((1, bvh.values.shape[1])))
    resting = unit(rest["upper_arm_l"] + rest["upper_arm_r"] - rest["foot_l"] - rest["foot_r"])[0]
    lowest = np.percentile(np.min([track @ axes.T for track in at.values()], axis=0), (10, 75), axis=0)
    has_floor = (lowest[0] > -0.03) & (lowest[1] < 0.2) & (np.median(at["pelvis"] @ axes.T, axis=0) > 0.05)
    up = axes[np.argmax(dot(axes, pointing) + 0.7 * has_floor + 0.4 * dot(axes, resting))]
    return frame_of(up, FORWARD if up[1] else LEFT)


def _floor_frame(at: dict[str, Floats]) -> Floats:
    """A capture's floor often slopes by a degree or so, which is centimetres over a walk."""
    ankles = np.where(at["foot_l"][:, 2:] < at["foot_r"][:, 2:], at["foot_l"], at["foot_r"])
    still = ankles[length(velocity(ankles)) < 0.25]
    if not len(still):
        return np.eye(3)
    spread = (still - still.mean(axis=0)).T @ (still - still.mean(axis=0)) / len(still)
    # The added variance keeps steps that are close together from suggesting a slope.
    slope = np.linalg.pinv(spread[:2, :2] + 0.1 * np.eye(2)) @ spread[:2, 2]
    return frame_of(np.append(-slope, 1), LEFT) if length(slope) < _STEEPEST_FLOOR else np.eye(3)


def _missing_travel(at: dict[str, Floats]) -> Floats:
    """A walk on the spot, as games keep them, is given the steady speed at which its lower foot slides back."""
    left, right = at["foot_l"], at["foot_r"]
    belt = np.median(np.where(left[:, 2:] < right[:, 2:], velocity(left), velocity(right)), axis=0) * (1 - UP)
    seconds = np.arange(len(left))[:, None] / FRAME_RATE
    wander = length(np.ptp(at["pelvis"], axis=0) * (1 - UP))
    on_the_spot = length(belt) > 0.25 and wander < min(0.3, 0.3 * length(belt) * seconds[-1, 0])
    return np.asarray(-belt * seconds * on_the_spot)
