"""The poses in which a puppet is spawned, and the spots that are tried for it."""

from collections.abc import Iterator
from math import cos, pi, radians, sin

import numpy as np

from lodur.common import checks
from lodur.common.errors import NoRoomError
from lodur.core.maths.vectors import Vector
from lodur.core.model.anatomy import MUSCLES
from lodur.host.sensing.views import BOX, DataView, ModelView

FARTHEST_SPAWN_M = 1e5
PITCH_RAD = {"stand": 0.0, "supine": -pi / 2, "prone": pi / 2}
SEARCH_RADIUS_M = 4.0
SEARCH_STEP_M = 0.25
HIGHEST_STEP_M = 0.3  # a spawn point this far inside the ground is lifted out, not moved aside
ALLOWED_OVERLAP_M = 0.002

# Flat, so that no hand or toe props the trunk up for it to drop.
LYING_RAD = np.array(
    [radians({"shoulder_out": 16, "hip_out": 5, "ankle_flex": -50}.get(muscle[:-2], 0)) for muscle in MUSCLES]
)


def checked_spot(at: Vector, posture: str, facing: float) -> tuple[Vector, float]:
    x, y, z = (checks.number("at", each, -FARTHEST_SPAWN_M, FARTHEST_SPAWN_M) for each in checks.vector("at", at))
    checks.index_of("posture", posture, PITCH_RAD)
    return (x, y, z), checks.number("facing", facing)


def no_room(name: str, at: Vector) -> NoRoomError:
    x, y, z = at
    return NoRoomError(f"There is no room for {name!r} within {SEARCH_RADIUS_M:g} m of ({x:g}, {y:g}, {z:g}).")


def offsets(facing: float) -> Iterator[Vector]:
    """From where it was asked for, the nearest first."""
    for lift in np.arange(0, HIGHEST_STEP_M, 0.02):
        yield 0.0, 0.0, lift
    for ring in range(1, round(SEARCH_RADIUS_M / SEARCH_STEP_M) + 1):
        for eighth in (2, 6, 4, 3, 5, 1, 7, 0):  # beside it first, and in front last
            angle, radius = facing + eighth * pi / 4, ring * SEARCH_STEP_M
            yield radius * cos(angle), radius * sin(angle), 0.0


def lowest_point(model: ModelView, data: DataView, geoms: np.ndarray) -> float:
    size, rise = model.geom_size[geoms], np.abs(data.geom_xmat[geoms, 6:])
    depth = np.where(model.geom_type[geoms] == BOX, (size * rise).sum(axis=1), size[:, 0] + size[:, 1] * rise[:, 2])
    return float((data.geom_xpos[geoms, 2] - depth).min())
