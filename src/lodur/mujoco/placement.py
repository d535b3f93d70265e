"""Put a new puppet on the ground, clear of whatever is already there."""

from collections.abc import Iterator
from math import cos, pi, radians, sin

import mujoco
import numpy as np

from lodur.core.anatomy import MUSCLES
from lodur.core.maths import Vector
from lodur.mujoco.cast import Cast

PITCH_RAD = {"stand": 0.0, "supine": -pi / 2, "prone": pi / 2}
SEARCH_RADIUS_M = 4.0
SEARCH_STEP_M = 0.25
HIGHEST_STEP_M = 0.3  # a spawn point this far inside the ground is lifted out, not moved aside
ALLOWED_OVERLAP_M = 0.002

# Flat, so that no hand or toe props the trunk up for it to drop.
_LYING_RAD = np.array(
    [radians({"shoulder_out": 16, "hip_out": 5, "ankle_flex": -50}.get(muscle[:-2], 0)) for muscle in MUSCLES]
)


def place(cast: Cast, slot: int, at: Vector, posture: str, facing: float, standing_rad: np.ndarray) -> bool:
    """Pose a dressed puppet at the nearest free spot. False if there is none in reach."""
    model, data = cast.model, cast.data
    root = data.qpos[cast.puppets[slot].span.qpos][:7]
    data.qpos[cast.at.qpos[slot]] = standing_rad if posture == "stand" else _LYING_RAD
    root[:3] = at
    mujoco.mju_euler2Quat(root[3:], [facing, PITCH_RAD[posture], 0.0], "zyx")
    mujoco.mj_kinematics(model, data)
    root[2] += at[2] - _lowest_point(model, data, cast.at.geom[slot, cast.missing[slot] == 0])

    start = root[:3].copy()
    for offset in _offsets(facing):
        root[:3] = start + offset
        if _is_clear(cast, slot):
            return True
    return False


def _offsets(facing: float) -> Iterator[Vector]:
    for lift in np.arange(0, HIGHEST_STEP_M, 0.02):
        yield 0.0, 0.0, lift
    for ring in range(1, round(SEARCH_RADIUS_M / SEARCH_STEP_M) + 1):
        for eighth in (2, 6, 4, 3, 5, 1, 7, 0):  # beside it first, and in front last
            angle, radius = facing + eighth * pi / 4, ring * SEARCH_STEP_M
            yield radius * cos(angle), radius * sin(angle), 0.0


def _is_clear(cast: Cast, slot: int) -> bool:
    mujoco.mj_kinematics(cast.model, cast.data)
    mujoco.mj_collision(cast.model, cast.data)
    contacts = cast.data.contact
    if not cast.data.ncon:
        return True
    is_mine = (cast.geom_slot[contacts.geom] == slot) & (contacts.geom >= 0)
    return not (contacts.dist[is_mine.sum(axis=1) == 1] < -ALLOWED_OVERLAP_M).any()


def _lowest_point(model: mujoco.MjModel, data: mujoco.MjData, geoms: np.ndarray) -> float:
    size, rise = model.geom_size[geoms], np.abs(data.geom_xmat[geoms, 6:])
    is_box = model.geom_type[geoms] == mujoco.mjtGeom.mjGEOM_BOX
    depth = np.where(is_box, (size * rise).sum(axis=1), size[:, 0] + size[:, 1] * rise[:, 2])
    return float((data.geom_xpos[geoms, 2] - depth).min())
