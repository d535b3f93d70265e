"""Poses a new puppet on the ground, at the nearest free spot."""

from collections.abc import Iterator
from math import cos, pi, radians, sin

import numpy as np

from lodur.common import checks
from lodur.common.errors import NoRoomError
from lodur.core.maths.vectors import Vector
from lodur.core.model.anatomy import MUSCLES
from lodur.host.engine import NOBODY, Engine
from lodur.host.shapes import lowest_point

FARTHEST_SPAWN_M = 1e5
PITCH_RAD = {"stand": 0.0, "supine": -pi / 2, "prone": pi / 2}
SEARCH_RADIUS_M = 4.0
SEARCH_STEP_M = 0.25
TRUNK_M = 0.3  # another puppet's part that is this near to a pelvis overlaps the trunk
HIGHEST_STEP_M = 0.3  # a spawn point this far inside the ground is lifted out, not moved aside

# Flat, so that no hand or toe props the trunk up for it to drop.
LYING_RAD = np.array(
    [radians({"shoulder_out": 16, "hip_out": 5, "ankle_flex": -50}.get(muscle[:-2], 0)) for muscle in MUSCLES]
)


def checked_spot(at: Vector, posture: str, facing: float) -> tuple[Vector, float]:
    x, y, z = (checks.number("at", each, -FARTHEST_SPAWN_M, FARTHEST_SPAWN_M) for each in checks.vector("at", at))
    checks.index_of("posture", posture, PITCH_RAD)
    return (x, y, z), checks.number("facing", facing)


def resting_pose(at: Vector, posture: str, facing: float, standing_rad: np.ndarray) -> np.ndarray:
    """With its pelvis at the point."""
    yaw, pitch = facing / 2, PITCH_RAD[posture] / 2
    rotation = cos(yaw) * cos(pitch), -sin(yaw) * sin(pitch), cos(yaw) * sin(pitch), sin(yaw) * cos(pitch)
    return np.concatenate([at, rotation, standing_rad if posture == "stand" else LYING_RAD])


def place(
    engine: Engine, name: str, slot: int, at: Vector, posture: str, facing: float, standing_rad: np.ndarray
) -> None:
    pose = resting_pose(at, posture, facing, standing_rad)
    engine.set_state(slot, pose.copy(), np.zeros(len(pose) - 1))

    geometry = engine.geometry()
    engine.update_geometry(own := geometry.puppet_shapes[slot])
    frames = geometry.shape_position, geometry.shape_axes
    pose[2] += at[2] - lowest_point(geometry.shape_kind, geometry.shape_size, *frames, own[geometry.is_solid()[own]])
    if not np.isfinite(pose[2]):
        raise ValueError(f"{type(engine).__name__}'s geometry has no solid shape for the puppet in slot {slot}.")
    engine.set_state(slot, pose, np.zeros(len(pose) - 1))
    offsets = _offsets(facing)
    if posture != "stand" and _is_on_another(engine, slot, pose[:3]):  # lifted on top, it would roll off
        offsets = iter(sorted(offsets, key=lambda offset: offset[2] > 0))
    if not engine.move_clear(slot, offsets):
        x, y, z = at
        raise NoRoomError(f"There is no room for {name!r} within {SEARCH_RADIUS_M:g} m of ({x:g}, {y:g}, {z:g}).")


def _is_on_another(engine: Engine, slot: int, pelvis: np.ndarray) -> bool:
    geometry = engine.geometry()
    engine.update_geometry(others := np.flatnonzero((geometry.shape_slot != NOBODY) & (geometry.shape_slot != slot)))
    return bool((np.linalg.norm(geometry.shape_position[others] - pelvis, axis=1) < TRUNK_M).any())


def _offsets(facing: float) -> Iterator[Vector]:
    """From the point that was asked for, the nearest first."""
    for lift in np.arange(0, HIGHEST_STEP_M, 0.02):
        yield 0.0, 0.0, lift
    for ring in range(1, round(SEARCH_RADIUS_M / SEARCH_STEP_M) + 1):
        for eighth in (2, 6, 4, 3, 5, 1, 7, 0):  # beside it first, and in front last
            angle, radius = facing + eighth * pi / 4, ring * SEARCH_STEP_M
            yield radius * cos(angle), radius * sin(angle), 0.0
