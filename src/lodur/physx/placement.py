"""Put a new puppet on the ground, clear of whatever is already there."""

import numpy as np

from lodur.core.maths.vectors import Vector
from lodur.host.placement import ALLOWED_OVERLAP_M, LYING_RAD, PITCH_RAD, lowest_point, offsets
from lodur.host.sensing.clearance import overlap_m
from lodur.host.sensing.views import BOX, MESH
from lodur.physx.engine import Pose
from lodur.physx.meshes import Mesh, wires
from lodur.physx.motion import JOINTS, POSITION, ROTATION, at_rest, set_state, state_of
from lodur.physx.puppet import Puppet
from lodur.physx.shapes import Shapes


def place(
    shapes: Shapes, puppet: Puppet, slot: int, at: Vector, posture: str, facing: float, standing_rad: np.ndarray
) -> bool:
    """Pose a puppet at the nearest free spot. False if there is none in reach."""
    model, data, state = shapes.model, shapes.data, at_rest(state_of(puppet.articulation))
    turned = Pose()
    turned.rpy = (0.0, PITCH_RAD[posture], facing)
    state[POSITION], state[ROTATION] = at, turned.q
    state[JOINTS + puppet.dofs] = standing_rad if posture == "stand" else LYING_RAD
    set_state(puppet.articulation, state)
    shapes.refresh(range(len(shapes.all)))

    own = model.puppet_geoms[slot, puppet.missing == 0]
    is_other = (model.geom_contype != 0) & (model.geom_slot != slot)
    others = np.flatnonzero(is_other & (model.geom_type != MESH))
    meshes = [Mesh(shapes, row) for row in np.flatnonzero(is_other & (model.geom_type == MESH)).tolist()]
    radii = np.where(model.geom_type[own] == BOX, model.geom_size[own].min(axis=1), model.geom_size[own, 0])
    down, rods = np.array([0.0, 0.0, at[2] - lowest_point(model, data, own)]), np.zeros((len(own), 2, 3))
    for offset in offsets(facing):
        is_clear = overlap_m(model, data, own, others, down + offset, rods) <= ALLOWED_OVERLAP_M
        if is_clear and not any(mesh.meets(wires(rods, radii - ALLOWED_OVERLAP_M)) for mesh in meshes):
            state[POSITION] += down + offset
            set_state(puppet.articulation, state)
            return True
    return False
