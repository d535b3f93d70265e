"""A character's pose and visible state in a few bytes, for a network client to draw."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lodur.api.character import Character
from lodur.core.model.anatomy import LIMB_ROOT, LIMBS, MUSCLE_COUNT, REGION_COUNT, REGIONS
from lodur.core.model.behaviours import BEHAVIOURS
from lodur.host.limbs import LIMB_BODIES

if TYPE_CHECKING:
    from lodur.motion.puppet_pose import PuppetPose

VERSION = 1
PER_RADIAN, PER_UNIT, FULL_ML_S = 8192, 32767, 25.5
PACKED = np.dtype(
    [
        ("version", "u1"),
        ("flags", "u1"),  # bits 0 to 3 are the lost limbs, then come conscious and alive
        ("behaviour", "u1"),
        ("levels", "u1", 3),
        ("height_mm", "<u2"),
        ("position", "<f4", 3),
        ("rotation", "<i2", 4),
        ("angles", "<i2", MUSCLE_COUNT),
        ("regions", "u1", (5, REGION_COUNT)),
    ]
)
_CONSCIOUS, _ALIVE = 1 << len(LIMBS), 2 << len(LIMBS)


class Appearance(NamedTuple):
    """What `unpack` gives. The levels are 0..1, and each dictionary has only the regions that are not 0."""

    pose: "PuppetPose"
    behaviour: str
    conscious: bool
    alive: bool
    pain: float
    blood: float
    fear: float
    bruises: dict[str, float]
    cuts: dict[str, float]
    burns: dict[str, float]
    flames: dict[str, float]
    ml_per_s: dict[str, float]


def pack(character: Character, pose: "PuppetPose") -> bytes:
    regions = np.zeros((5, REGION_COUNT))
    for region, wound in character.wounds.items():
        regions[(0, 1, 2, 4), REGIONS.index(region)] = wound.bruise, wound.cut, wound.burn, wound.ml_per_s / FULL_ML_S
    regions[3] = list(character.flames.values())
    flags = sum(1 << LIMBS.index(limb) for limb in character.lost_limbs)
    flags |= _CONSCIOUS * character.conscious | _ALIVE * character.alive
    levels = np.array([character.pain, character.blood, character.fear])
    row = (
        *(VERSION, flags, BEHAVIOURS.index(character.behaviour), _bytes(levels), round(1000 * pose.height)),
        *(
            pose.root_position,
            np.rint(PER_UNIT * pose.root_rotation),
            np.rint(PER_RADIAN * pose.angles.clip(-3.9, 3.9)),
        ),
        _bytes(regions),
    )
    return np.array(row, PACKED).tobytes()


def unpack(packed: bytes) -> Appearance:
    """Read what `Stage.pack` made. It needs no stage and no engine."""
    from lodur.motion.puppet_pose import puppet_pose  # importing `lodur.motion` would slow every start

    if not isinstance(packed, bytes | bytearray | memoryview) or len(packed) != PACKED.itemsize or packed[0] != VERSION:
        raise ValueError(
            f"A packed character is {PACKED.itemsize} bytes, of which the first is its version, {VERSION}."
        )
    row = np.frombuffer(packed, PACKED)[0]
    rotation, flags = row["rotation"] / PER_UNIT, int(row["flags"])
    if not (np.isfinite(row["position"]).all() and abs(np.linalg.norm(rotation) - 1) < 0.01):
        raise ValueError("This packed character is damaged.")
    missing = np.zeros(REGION_COUNT, np.int64)
    for limb, root in enumerate(LIMB_ROOT):
        missing[root : root + LIMB_BODIES] = flags >> limb & 1
    state = np.concatenate([row["position"], rotation / np.linalg.norm(rotation), row["angles"] / PER_RADIAN])
    bruises, cuts, burns, flames, ml_per_s = (
        {region: level for region, level in zip(REGIONS, levels, strict=True) if level}
        for levels in (row["regions"] / 255 * np.array([1, 1, 1, 1, FULL_ML_S])[:, None]).tolist()
    )
    behaviour = BEHAVIOURS[row["behaviour"]] if row["behaviour"] < len(BEHAVIOURS) else "unknown"  # of a later release
    pain, blood, fear = (row["levels"] / 255).tolist()
    pose = puppet_pose(state, int(row["height_mm"]) / 1000, missing)
    state_flags = bool(flags & _CONSCIOUS), bool(flags & _ALIVE)
    return Appearance(pose, behaviour, *state_flags, pain, blood, fear, bruises, cuts, burns, flames, ml_per_s)


def _bytes(levels: np.ndarray) -> np.ndarray:
    return np.rint(255 * levels.clip(0, 1))  # type: ignore[no-any-return]
