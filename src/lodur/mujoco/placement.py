"""Put a new puppet on the ground, clear of whatever is already there."""

import mujoco
import numpy as np

from lodur.core.maths.vectors import Vector
from lodur.host.placement import ALLOWED_OVERLAP_M, LYING_RAD, PITCH_RAD, lowest_point, offsets
from lodur.mujoco.cast import Cast


def place(cast: Cast, slot: int, at: Vector, posture: str, facing: float, standing_rad: np.ndarray) -> bool:
    """Pose a dressed puppet at the nearest free spot. False if there is none in reach."""
    model, data = cast.model, cast.data
    root = data.qpos[cast.puppets[slot].span.qpos][:7]
    data.qpos[cast.at.qpos[slot]] = standing_rad if posture == "stand" else LYING_RAD
    root[:3] = at
    mujoco.mju_euler2Quat(root[3:], [facing, PITCH_RAD[posture], 0.0], "zyx")
    mujoco.mj_kinematics(model, data)
    root[2] += at[2] - lowest_point(model, data, cast.at.geom[slot, cast.missing[slot] == 0])

    start = root[:3].copy()
    cast.attachments.attach(slot)
    for offset in offsets(facing):
        root[:3] = start + offset
        if _is_clear(cast, slot, cast.attachments.bring_along(slot, is_spawning=True)):
            cast.attachments.measure(slot)
            return True
    return False


def _is_clear(cast: Cast, slot: int, held: list[int]) -> bool:
    mujoco.mj_kinematics(cast.model, cast.data)
    mujoco.mj_collision(cast.model, cast.data)
    contacts = cast.data.contact
    if not cast.data.ncon:
        return True
    is_mine = (cast.geom_slot[contacts.geom] == slot) & (contacts.geom >= 0)
    is_held = np.isin(cast.model.body_rootid[cast.model.geom_bodyid[contacts.geom]], held).any(axis=1)
    return not (contacts.dist[(is_mine.sum(axis=1) == 1) & ~is_held] < -ALLOWED_OVERLAP_M).any()
