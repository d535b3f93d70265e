"""Builds the `Scene` message: the geometry that stays the same from frame to frame."""

from typing import Literal

import numpy as np
from msgspec.structs import replace

from lodur.content import LevelDocument
from lodur_harness.sandbox.physics.model import own_body_count
from lodur_harness.sandbox.physics.props import PREFIX
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.sandbox.view.shapes import Geoms, floor, rig, shape_of
from lodur_harness.server.protocol.scene import Mesh, Mover, Scene, Shape

UNSET_COLOUR = "#808080"  # MuJoCo's default
USUAL_GROUND = LevelDocument("blank").ground


def scene_of(
    serial: int, level: LevelDocument, is_scenario: bool, scenery: list[Shape], movers: list[Mover], meshes: list[Mesh]
) -> Scene:
    kind: Literal["level", "scenario"] = "scenario" if is_scenario else "level"
    words = level.description, level.hint
    return Scene(
        serial, level.name, kind, *words, level.camera, level.sky, level.ground, scenery, movers, meshes, rig()
    )


class SceneBuilder:
    """Describes a level's geometry. It also registers the level's own movable bodies with the physics world."""

    def __init__(self, physics: PhysicsWorld, level: LevelDocument, is_scenario: bool) -> None:
        self._physics = physics
        self._is_scenario = is_scenario
        model = physics.model
        first_added = own_body_count(model)
        own = np.flatnonzero(model.geom_bodyid < first_added) if level.mjcf or is_scenario else np.zeros(0, int)
        self.colours = model.geom_rgba[: len(own)]  # live: a scenario may change them
        self._shown: bytes = self.colours.tobytes()
        bodies = model.geom_bodyid[own]
        can_move = (model.body_treeid[bodies] >= 0) | (model.body_mocapid[model.body_rootid[bodies]] >= 0)
        self._fixed = [geom for geom in own[~can_move].tolist() if not model.geom(geom).name.startswith(PREFIX)]
        for body in np.unique(bodies[can_move]).tolist():
            physics.movers[physics.fresh_name(_readable(model.body(body).name))] = body

    def has_changed(self) -> bool:
        shown = self._shown
        self._shown = self.colours.tobytes()
        return shown != self._shown

    def scene(self, serial: int, level: LevelDocument) -> Scene:
        model = self._physics.model
        geoms = Geoms(model, self._physics.data)
        fixed = geoms.shapes(self._fixed, 0) if len(self.colours) or level.mjcf else [floor(level.ground)]
        if level.mjcf:
            fixed = [_with_ground_colour(shape, level) for shape in fixed]
        movers = [
            Mover(name, geoms.shapes(np.flatnonzero(model.geom_bodyid == body).tolist(), body))
            for name, body in self._physics.movers.items()
        ]
        return scene_of(serial, level, self._is_scenario, [*fixed, *map(shape_of, level.scenery)], movers, geoms.meshes)


def _with_ground_colour(shape: Shape, level: LevelDocument) -> Shape:
    """An imported floor keeps its own colour, unless it has none or the level has been given one."""
    is_overridden = shape.colour == UNSET_COLOUR or level.ground != USUAL_GROUND
    return replace(shape, colour=level.ground) if shape.shape == "plane" and is_overridden else shape


def _readable(name: str) -> str:
    name = name.removeprefix("prop/").strip()
    return name if name and name.isprintable() else "part"
