"""Put a new puppet on the ground, clear of whatever is already there."""

import numpy as np

from lodur.core.kernel import prepare
from lodur.core.maths import Vector
from lodur.hosting.placement import ALLOWED_OVERLAP_M, LYING_RAD, PITCH_RAD, lowest_point, offsets
from lodur.hosting.sensing.clearance import overlap_m
from lodur.hosting.sensing.views import MESH
from lodur.physx.engine import Pose, physx
from lodur.physx.motion import JOINTS, POSITION, ROTATION, at_rest, set_state, state_of
from lodur.physx.puppet import Puppet
from lodur.physx.shapes import Shapes, is_solid

WAITING_M = 8.0  # over the spot, out of the way of the rays that look for room there


def prepare_to_place(shapes: Shapes) -> None:
    rows = np.zeros(0, np.int64)
    prepare(overlap_m, shapes.model, shapes.data, rows, rows, np.zeros(3), np.zeros((1, 2, 3)))


def place(
    system: physx.PhysxCpuSystem, shapes: Shapes, puppet: Puppet, slot: int, at: Vector, posture: str, facing: float,
    standing_rad: np.ndarray,
) -> bool:  # fmt: skip
    """Pose a puppet at the nearest free spot. False if there is none in reach."""
    model, data, state = shapes.model, shapes.data, at_rest(state_of(puppet.articulation))
    turned = Pose()
    turned.rpy = (0.0, PITCH_RAD[posture], facing)
    state[POSITION], state[ROTATION] = np.add(at, (0.0, 0.0, WAITING_M)), turned.q
    state[JOINTS + puppet.dofs] = standing_rad if posture == "stand" else LYING_RAD
    set_state(puppet.articulation, state)
    shapes.refresh(range(len(shapes.all)))

    own = model.puppet_geoms[slot, puppet.missing == 0]
    is_other = (model.geom_contype != 0) & (model.geom_slot != slot)
    others = np.flatnonzero(is_other & (model.geom_type != MESH))
    has_meshes = bool((is_other & (model.geom_type == MESH)).any())
    down, rods = np.array([0.0, 0.0, at[2] - lowest_point(model, data, own)]), np.zeros((len(own), 2, 3))
    for offset in offsets(facing):
        is_clear = overlap_m(model, data, own, others, down + offset, rods) <= ALLOWED_OVERLAP_M
        if is_clear and not (has_meshes and _meets_a_mesh(system, rods, model.geom_size[own])):
            state[POSITION] += down + offset
            set_state(puppet.articulation, state)
            return True
    return False


def _meets_a_mesh(system: physx.PhysxCpuSystem, rods: np.ndarray, sizes: np.ndarray) -> bool:
    """A mesh may be a whole room, so its bounds tell nothing. Rays go along each bone, and across it at its ends."""
    for (a, b), size in zip(rods, sizes, strict=True):
        reach = (size.min() or size[0]) - ALLOWED_OVERLAP_M  # a box's least half size, or a capsule's radius
        across = [(end + step, end - step) for end in (a, b) for step in reach * np.eye(3)]
        for start, end in [(a, b), (b, a), *across, *(pair[::-1] for pair in across)]:
            length = float(np.linalg.norm(end - start))
            hit = length and system.raycast(start, (end - start) / length, length)
            if hit and is_solid(hit.shape):
                return True
    return False
