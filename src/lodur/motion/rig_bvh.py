"""The rig's own skeleton as BVH: in centimetres, with y up, facing +z. Each muscle has a channel of its own."""

from collections.abc import Iterator
from io import StringIO
from os import PathLike

import numpy as np

from lodur.core.model import anatomy
from lodur.core.model.anatomy import JOINT_IN_PARENT, MUSCLE_AXES, MUSCLE_REGION, PARENT, PELVIS, REGIONS
from lodur.motion.bvh import CHANNELS, Bvh
from lodur.motion.clip import FRAME_RATE, Clip
from lodur.motion.euler_angles import yaw_pitch_roll
from lodur.motion.feet import TOE_M
from lodur.motion.files import checked_suffix, save
from lodur.motion.rotations import Floats, axis_rotations, rotations_of

_LIMB_NAMES = (("Arm", "ForeArm", "Hand"), ("UpLeg", "Leg", "Foot"))
# By region. They are Mixamo's and MotionBuilder's, which retargeting tools know.
JOINT_NAMES = (
    *("Head", "Spine1", "Spine", "Hips"),
    *(side + bone for limb in _LIMB_NAMES for side in ("Left", "Right") for bone in limb),
)
_TIPS_M = {"head": (0, 0, 0.243), "hand": (0, 0, -2 * anatomy.PALM_M), "foot": (TOE_M, 0, -anatomy.ANKLE_HEIGHT_M)}
_TO_FILE = [1, 2, 0]  # which of the rig's axes is the file's x, y and z
_CM = 100
_ROOT_AXES = (2, 1, 0)
_MOST_OVERSHOOT_RAD = np.radians(25)  # a physics engine's joint limits are soft


def _axes(region: int) -> list[int]:
    """The rig's axes that a region turns about: its muscles' in their order, then the others."""
    own = np.abs(MUSCLE_AXES[region == MUSCLE_REGION]).argmax(axis=1).tolist()
    return list(dict.fromkeys([*own, *_ROOT_AXES]))


def _depth_first(region: int) -> Iterator[int]:
    yield region
    for child in np.flatnonzero(region == PARENT).tolist():
        yield from _depth_first(child)


def _offset_cm(region: int) -> Floats:
    return np.asarray(_CM * JOINT_IN_PARENT[region, _TO_FILE] * (region != PELVIS))


def _channels(region: int) -> list[int]:
    return [0, 1, 2] * (region == PELVIS) + [3 + _TO_FILE.index(axis) for axis in _axes(region)]


_ORDER = list(_depth_first(PELVIS))
_CHANNEL_COUNT = 3 + 3 * len(_ORDER)
_MUSCLE_COLUMNS = [
    3 + 3 * _ORDER.index(region) + _axes(region).index(np.abs(axis).argmax())
    for region, axis in zip(MUSCLE_REGION.tolist(), MUSCLE_AXES, strict=True)
]
_MUSCLE_SIGNS = MUSCLE_AXES.sum(axis=1)


def write_bvh(clip: Clip, path: str | PathLike[str]) -> None:
    """Write a clip on the rig's 16 joints, in centimetres with y up."""
    checked_suffix(path, ".bvh")
    values = np.zeros((len(clip.angles), _CHANNEL_COUNT))
    values[:, :3] = _CM * clip.root_position[:, _TO_FILE]
    values[:, 3:6] = np.degrees(np.unwrap(_root_angles(rotations_of(clip.root_rotation)), axis=0))
    values[:, _MUSCLE_COLUMNS] = np.degrees(clip.angles) * _MUSCLE_SIGNS
    header = [
        "HIERARCHY",
        *_joint_lines(PELVIS),
        "MOTION",
        f"Frames: {len(values)}",
        f"Frame Time: {1 / FRAME_RATE:.8f}",
    ]
    np.savetxt(text := StringIO(), values, "%.4f", header="\n".join(header), comments="")
    save(path, text.getvalue().encode())


def rig_motion(bvh: Bvh) -> tuple[Floats, Floats, Floats] | None:
    """The angles, hips and pelvis of a file as `write_bvh` makes them, which needs no retargeting. Otherwise None."""
    joints = [joint for joint in bvh.joints if joint.name]
    found = [(joint.name, list(joint.columns), joint.parent >= 0 and bvh.joints[joint.parent].name) for joint in joints]
    own = [(JOINT_NAMES[each], _channels(each), each != PELVIS and JOINT_NAMES[PARENT[each]]) for each in _ORDER]
    if found != own or bvh.values.shape[1] != _CHANNEL_COUNT or abs(bvh.frame_time_s * FRAME_RATE - 1) > 1e-3:
        return None
    radians = np.radians(bvh.values)
    angles = radians[:, _MUSCLE_COLUMNS] * _MUSCLE_SIGNS
    is_resized = not np.allclose([joint.offset for joint in joints], [_offset_cm(each) for each in _ORDER], atol=0.01)
    is_off_its_hinges = np.abs(np.delete(radians, [*range(6), *_MUSCLE_COLUMNS], axis=1)).max() > 1e-3
    overshoot = np.maximum(anatomy.LOWEST_RAD - angles, angles - anatomy.HIGHEST_RAD).max()
    if is_resized or is_off_its_hinges or overshoot > _MOST_OVERSHOOT_RAD:
        return None
    yaw, pitch, roll = (axis_rotations(np.eye(3)[axis], radians[:, 3 + at]) for at, axis in enumerate(_ROOT_AXES))
    return angles, bvh.values[:, np.argsort(_TO_FILE)] / _CM, yaw @ pitch @ roll


def _root_angles(pelvis: Floats) -> Floats:
    """Yaw, pitch and roll. The roll is whatever the others leave, so that a body lying flat on its face is exact."""
    yaw, pitch, _ = yaw_pitch_roll(pelvis)
    left = (axis_rotations((0, 0, 1), yaw) @ axis_rotations((0, 1, 0), pitch)).swapaxes(1, 2) @ pelvis
    return np.column_stack([yaw, pitch, np.arctan2(left[:, 2, 1], left[:, 2, 2])])


def _joint_lines(region: int) -> list[str]:
    def offset(centimetres: Floats) -> str:
        return "OFFSET " + " ".join(f"{each:.4f}" for each in centimetres)

    channels = [CHANNELS[each].capitalize() for each in _channels(region)]
    inside = [offset(_offset_cm(region)), f"CHANNELS {len(channels)} {' '.join(channels)}"]
    inside += [line for child in np.flatnonzero(region == PARENT).tolist() for line in _joint_lines(child)]
    if tip := _TIPS_M.get(REGIONS[region].partition("_")[0]):
        inside += ["End Site", "{", "\t" + offset(_CM * np.array(tip)[_TO_FILE]), "}"]
    return [f"{'ROOT' if region == PELVIS else 'JOINT'} {JOINT_NAMES[region]}", "{", *(f"\t{n}" for n in inside), "}"]
