"""Dragging in a paused world, where no force can act: the held thing is moved outright."""

import mujoco
import numpy as np

from lodur_harness.sandbox.physics.forces import clamp_length
from lodur_harness.sandbox.physics.links import world_point
from lodur_harness.sandbox.physics.spawning import is_clear, nearby_offsets
from lodur_harness.sandbox.physics.state import Attachment, Floats, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld

ROPE_SLACK_M = 0.01
ROPE_PASSES = 20  # of pulling the move back within each rope in turn


def move_held(physics: PhysicsWorld, end: Attachment, to: Floats) -> None:
    """Moves a held point as near to `to` as solids and ropes allow, and leaves its thing at rest. Its pins go along."""
    model = physics.model
    data = physics.data
    root = int(model.body_rootid[end.body])
    joint = model.body_jntadr[root]
    if joint < 0 or model.jnt_type[joint] != mujoco.mjtJoint.mjJNT_FREE:
        raise ValueError("That is jointed to the level, so it can be dragged only while time runs.")
    physics.sleep.wake(root)
    mujoco.mj_kinematics(model, data)
    position = data.qpos[model.jnt_qposadr[joint] :][:3]
    start = position.copy()
    tethers = _tethers(physics, root)
    wanted = _within(tethers, to - world_point(data, end))
    for offset in nearby_offsets():
        shift = _within(tethers, wanted + offset)
        position[:] = start + shift
        if all(np.linalg.norm(span + shift) < length + ROPE_SLACK_M for span, length in tethers) and is_clear(
            physics, root
        ):
            data.qvel[model.body_rootid[model.dof_bodyid] == root] = 0
            mujoco.mj_kinematics(model, data)
            _carry_links(physics, root, shift)
            break
    else:
        position[:] = start
    mujoco.mj_forward(model, data)


def _tethers(physics: PhysicsWorld, root: int) -> list[tuple[Floats, float]]:
    """Returns each rope from something else to this thing: the vector along it, and how long that may get."""
    found = []
    for link in physics.state.links.values():
        for mine, other in ((link.start, link.end), (link.end, link.start)):
            roots = physics.model.body_rootid[[mine.body, other.body]]
            if link.kind == "rope" and roots[0] == root != roots[1]:
                span = world_point(physics.data, mine) - world_point(physics.data, other)
                found.append((span, link.length))
    return found


def _within(tethers: list[tuple[Floats, float]], shift: Floats) -> Floats:
    for span, length in tethers * ROPE_PASSES:
        shift = clamp_length(span + shift, length) - span
    return shift


def _carry_links(physics: PhysicsWorld, root: int, shift: Floats) -> None:
    links = physics.state.links
    for name, link in links.items():
        if root in physics.model.body_rootid[[link.start.body, link.end.body]]:
            if link.kind == "pin":
                links[name] = link._replace(end=Attachment(0, vector(link.end.point + shift)))
            physics.link_pool.add_link(links[name])
