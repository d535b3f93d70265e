"""Severing with no recompile: the limb fades out of its puppet, and a spare takes its place."""

import mujoco
import numpy as np

from lodur.core.model.anatomy import LIMB_ROOT, REGIONS
from lodur.host.limbs import GHOST_SHARE, LIMB_BODIES, cut_short
from lodur.mujoco.trees import Span, Tree, numbers_of

STUMP_RGBA = (0.55, 0.1, 0.1, 1.0)
LOOSE_FRICTION = 0.18  # with more, a body that falls on its own leg stays stuck on it


def limb_spans(model: mujoco.MjModel, prefix: str) -> list[Span]:
    return [Span.of(model, model.body(prefix + REGIONS[root]).id, LIMB_BODIES) for root in LIMB_ROOT]


def remove_limb(puppet: Tree, limb: Span) -> None:
    model, top = puppet.model, limb.geom.start
    lost_kg = model.body_mass[limb.body].sum() * (1 - GHOST_SHARE)
    for table in (model.body_mass, model.body_inertia, model.body_subtreemass):
        table[limb.body] *= GHOST_SHARE
    above = limb.body.start
    while above:
        above = model.body_parentid[above]
        model.body_subtreemass[above] -= lost_kg

    puppet.hide(limb)
    radius = model.geom_size[top, 0]
    model.geom_rgba[top], model.geom_group[top] = STUMP_RGBA, 0
    model.geom_size[top, 1] = 0.3 * radius
    model.geom_pos[top, 2] = -0.3 * radius


def shape_spare(spare: Tree, pattern: mujoco.MjModel, found: Span) -> None:
    """Make a spare like the limb that is `found` in the pattern."""
    model, span = spare.model, spare.span
    # The top bone hangs free; below it the two chains have the same three hinges.
    spare.copy_numbers(numbers_of(pattern, _lower_joints(found)), numbers_of(model, _lower_joints(span)))
    top = span.geom.start
    radius, half_length = model.geom_size[top, :2]
    model.geom_size[top, 1], model.geom_pos[top, 2] = cut_short(radius, half_length, model.geom_pos[top, 2])
    model.geom_priority[span.geom], model.geom_friction[span.geom, 0] = 1, LOOSE_FRICTION
    # Contacts are softened by these. A loose bone gives way more easily than one on a body.
    masses = model.body_mass[span.body]
    model.body_invweight0[span.body, 0] = np.maximum(model.body_invweight0[span.body, 0], 1 / masses.sum())


def launch_spare(spare: Tree, limb: Span) -> None:
    """Give a spare the pose and the speed of the limb. Kinematics and velocities must be current."""
    model, data, span, top = spare.model, spare.data, spare.span, limb.body.start
    twist = np.empty(6)
    mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_XBODY, top, twist, False)
    angular_in_bone = data.xmat[top].reshape(3, 3).T @ twist[:3]
    data.qpos[span.qpos] = np.concatenate([data.xpos[top], data.xquat[top], data.qpos[limb.qpos][-3:]])
    data.qvel[span.dof] = np.concatenate([twist[3:], angular_in_bone, data.qvel[limb.dof][-3:]])
    spare.wake()


def _lower_joints(span: Span) -> Span:
    return span._replace(jnt=slice(span.jnt.stop - 3, span.jnt.stop), dof=slice(span.dof.stop - 3, span.dof.stop))
