"""Builds a level's MuJoCo model, with capacity reserved for all that a player can add."""

import warnings
from typing import NamedTuple

import mujoco

from lodur.content import check_self_contained
from lodur.content.documents import MOST_LINKS, MOST_OBJECTS, MOST_PUPPETS, LevelDocument
from lodur.mujoco import TIMESTEP_S
from lodur_harness.sandbox.physics.forces import reserved_mouse_joints
from lodur_harness.sandbox.physics.links import reserved_links
from lodur_harness.sandbox.physics.props import PREFIX, add_part, reserved_props

FLOOR = f"""<mujoco><option timestep="{TIMESTEP_S}"/>
<worldbody><geom name="floor" type="plane" size="0 0 .1" friction="0.8"/></worldbody></mujoco>"""


class Room(NamedTuple):
    """The sandbox's capacity: how many puppets, objects and links can exist at once."""

    puppets: int = MOST_PUPPETS
    objects: int = MOST_OBJECTS
    links: int = MOST_LINKS


def level_spec(level: LevelDocument) -> mujoco.MjSpec:
    spec = _imported(level) if level.mjcf else mujoco.MjSpec.from_string(FLOOR)
    scenery = mujoco.MjSpec()
    for part in level.scenery:
        if part.solid:
            add_part(scenery.worldbody, part).friction[0] = 0.8
    _attach(spec, scenery, f"{PREFIX}scenery/")
    return spec


def reserve(spec: mujoco.MjSpec, room: Room) -> None:
    bodies, sections = zip(reserved_links(room.links), reserved_mouse_joints(), strict=True)
    # A separate model keeps the level's defaults off the reserved bodies.
    text = f"<mujoco><worldbody>{reserved_props(room.objects)}{''.join(bodies)}</worldbody>{''.join(sections)}</mujoco>"
    _attach(spec, mujoco.MjSpec.from_string(text), PREFIX)


def own_body_count(model: mujoco.MjModel) -> int:
    """Returns how many bodies are the level's own, with the world. All that is added comes after them."""
    return next(body for body in range(model.nbody) if model.body(body).name.startswith(PREFIX))


def _attach(spec: mujoco.MjSpec, child: mujoco.MjSpec, prefix: str) -> None:
    spec.compiler.discardvisual = spec.compiler.fusestatic = False
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # MuJoCo warns that the level's options override the child's
        spec.attach(child, prefix=prefix, frame=spec.worldbody.add_frame())


def _imported(level: LevelDocument) -> mujoco.MjSpec:
    check_self_contained(level)
    try:
        spec = mujoco.MjSpec.from_string(level.mjcf, assets=level.assets)
        spec.assets = level.assets
    except (ValueError, mujoco.FatalError) as error:
        raise ValueError(f"The level {level.name!r} cannot be used: {' '.join(str(error).split())}") from None
    return spec
