"""Initial states for the get-up task: fallen bodies at rest, and key poses that people rise through."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodur.body import PdRagdoll, Rig
from lodur.body.tracking.record import ANGLES, ROTATION, SPEEDS
from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD, MIRROR_OF, MIRROR_SIGN, MUSCLE_COUNT
from lodur.core.model.parameters import pose
from lodur.host.settings import TIMESTEP_S
from lodur.training.engines.simd_engine import SimdEngine
from lodur.training.engines.state import WORLD
from lodur.training.envs.env import STAND_RAD

STATES_PER_POSE = 256
_PALMS_DOWN = {"wrist_twist": 70, "wrist_flex": -60}
# The pelvis's height in metres and its forward pitch in degrees, then the joints.
_KEY_POSES: list[tuple[float, float, dict[str, float]]] = [
    (0.2, 80, {"waist_bend": -12, "chest_bend": -10, "shoulder_out": 35, "elbow": 110, "ankle_flex": -30}),
    (0.3, 78, {"shoulder_flex": 55, "shoulder_out": 15, "elbow": 75, "hip_flex": 22, "knee": 45, **_PALMS_DOWN}),
    (0.43, 92, {"shoulder_flex": 75, "shoulder_out": 10, "elbow": 80, "hip_flex": 65, "knee": 70, **_PALMS_DOWN}),
    (0.48, 84, {"shoulder_flex": 68, "shoulder_out": 15, "elbow": 45, "hip_flex": 90, "knee": 108, "ankle_flex": -10}),
    (0.52, 80, {"shoulder_flex": 80, "elbow": 10, "hip_flex": 85, "knee": 90, "ankle_flex": 10, **_PALMS_DOWN}),
    (0.51, 50, {"waist_bend": 25, "chest_bend": 15, "shoulder_flex": 85, "shoulder_out": 15, "hip_flex_l": 120,
                "hip_out_l": 20, "knee_l": 105, "ankle_flex": 18, "hip_flex_r": 45, "knee_r": 105}),
    (0.51, 15, {"waist_bend": 10, "shoulder_flex": 25, "elbow": 30, "hip_flex_l": 100, "knee_l": 100, "ankle_flex": 15,
                "hip_flex_r": 5, "knee_r": 100}),
    (0.72, 75, {"waist_bend": 30, "chest_bend": 15, "shoulder_flex": 120, "hip_flex": 115, "hip_out": 10, "knee": 75,
                "ankle_flex": 20, **_PALMS_DOWN}),
    (0.62, 42, {"waist_bend": 20, "chest_bend": 12, "shoulder_flex": 80, "hip_flex": 115, "hip_out": 10, "knee": 93,
                "ankle_flex": 20}),
    (0.8, 28, {"waist_bend": 10, "shoulder_flex": 40, "hip_flex": 68, "hip_out": 6, "knee": 56, "ankle_flex": 16}),
    (0.92, 8, {"shoulder_out": 8, "hip_flex": 20, "hip_out": 4, "knee": 20, "ankle_flex": 8}),
]  # fmt: skip


@cache
def reset_states() -> NDArray[Any]:
    random = np.random.default_rng(0)
    states = [_near_key_pose(random, *stage) for stage in _KEY_POSES]
    return np.concatenate([*states, _toppled(random, 12 * STATES_PER_POSE)], dtype=WORLD)


def _near_key_pose(
    random: np.random.Generator, height_m: float, pitch: float, degrees: dict[str, float]
) -> NDArray[Any]:
    angles = np.array(pose("", "", **degrees).default) + random.normal(0.0, 0.06, (STATES_PER_POSE, MUSCLE_COUNT))
    angles[::2] = angles[::2, MIRROR_OF] * MIRROR_SIGN
    worlds = _worlds(
        angles, np.ones(STATES_PER_POSE), height_m + 0.02, np.radians(pitch) + random.normal(0.0, 0.04, STATES_PER_POSE)
    )
    return _settled(worlds, 0.25)


def _toppled(random: np.random.Generator, count: int) -> NDArray[Any]:
    """Half fall from their feet, and half are laid down in any pose and on any side."""
    angles = STAND_RAD + random.uniform(LOWEST_RAD, HIGHEST_RAD, (count, MUSCLE_COUNT)) * random.random((count, 1))
    worlds = _worlds(angles, random.choice([0.0, 0.03, 0.15], count), 0.6, np.full(count, np.pi / 2))
    roll = random.uniform(-np.pi, np.pi, count) / 2
    worlds["pose"][:, ROTATION:ANGLES] = np.c_[np.cos(roll), np.sin(roll), np.cos(roll), np.sin(roll)] * 0.5**0.5
    worlds["pose"][::2] = [0.0, 0.0, 0.93, 1.0, 0.0, 0.0, 0.0, *STAND_RAD]
    worlds["speed"][::2, :SPEEDS] = random.normal(0.0, 1.2, (count // 2, SPEEDS)) * (1, 1, 0, 1, 1, 1)
    return _settled(worlds, 1.8)


def _worlds(angles: NDArray[Any], strengths: NDArray[Any], height_m: float, pitch: NDArray[Any]) -> NDArray[Any]:
    count, angles = len(angles), angles.clip(LOWEST_RAD, HIGHEST_RAD)
    worlds, ragdoll, rig = np.zeros(count, WORLD), PdRagdoll(count), Rig()
    for slot in range(count):
        ragdoll.fit(slot, rig)
    worlds["size"] = worlds["mass_scale"] = worlds["present"] = worlds["friction"] = 1.0
    worlds["timestep_s"] = TIMESTEP_S
    worlds["drives"] = np.stack(ragdoll.follow(angles, np.outer(strengths, np.ones(MUSCLE_COUNT))), axis=1)
    worlds["pose"][:, 2], worlds["pose"][:, ANGLES:] = height_m, angles
    worlds["pose"][:, ROTATION], worlds["pose"][:, ROTATION + 2] = np.cos(pitch / 2), np.sin(pitch / 2)
    return worlds


def _settled(worlds: NDArray[Any], seconds: float) -> NDArray[Any]:
    SimdEngine(worlds, soles_only=False).step(round(seconds / TIMESTEP_S))
    return worlds[np.abs(worlds["speed"]).max(axis=1) < 15.0]  # type: ignore[no-any-return]
