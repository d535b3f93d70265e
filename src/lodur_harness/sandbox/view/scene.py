"""The part of what the page draws that stays the same from frame to frame."""

from typing import Literal

import numpy as np

from lodur.content import LevelDocument
from lodur_harness.sandbox.physics.props import PREFIX
from lodur_harness.sandbox.physics.world import Arena
from lodur_harness.sandbox.view.shapes import Geoms, floor, rig, shape_of
from lodur_harness.server.protocol.scene import Mesh, Mover, Scene, Shape


def scene_of(
    serial: int, level: LevelDocument, is_scenario: bool, scenery: list[Shape], movers: list[Mover], meshes: list[Mesh]
) -> Scene:
    kind: Literal["level", "scenario"] = "scenario" if is_scenario else "level"
    words = level.description, level.hint
    return Scene(
        serial, level.name, kind, *words, level.camera, level.sky, level.ground, scenery, movers, meshes, rig()
    )


class Scenery:
    """Also names, for the arena, the bodies of the level's own that can move."""

    def __init__(self, arena: Arena, level: LevelDocument, is_scenario: bool) -> None:
        self._arena, self._level, self._is_scenario = arena, level, is_scenario
        model = arena.model
        # All that the sandbox and the stage add comes after the level's own bodies.
        first_added = next(body for body in range(model.nbody) if model.body(body).name.startswith(PREFIX))
        own = np.flatnonzero(model.geom_bodyid < first_added) if level.mjcf or is_scenario else np.zeros(0, int)
        self.colours = model.geom_rgba[: len(own)]  # live: a scenario may change them
        self._shown: bytes = self.colours.tobytes()
        bodies = model.geom_bodyid[own]
        can_move = (model.body_treeid[bodies] >= 0) | (model.body_mocapid[model.body_rootid[bodies]] >= 0)
        self._fixed = [geom for geom in own[~can_move].tolist() if not model.geom(geom).name.startswith(PREFIX)]
        for body in np.unique(bodies[can_move]).tolist():
            arena.movers[arena.fresh_name(_readable(model.body(body).name))] = body

    def has_changed(self) -> bool:
        shown, self._shown = self._shown, self.colours.tobytes()
        return shown != self._shown

    def scene(self, serial: int) -> Scene:
        level, model = self._level, self._arena.model
        geoms = Geoms(model, self._arena.data)
        fixed = geoms.shapes(self._fixed, 0) if len(self.colours) or level.mjcf else [floor(level.ground)]
        movers = [
            Mover(name, geoms.shapes(np.flatnonzero(model.geom_bodyid == body).tolist(), body))
            for name, body in self._arena.movers.items()
        ]
        return scene_of(serial, level, self._is_scenario, [*fixed, *map(shape_of, level.scenery)], movers, geoms.meshes)


def _readable(name: str) -> str:
    name = name.removeprefix("prop/").strip()
    return name if name and name.isprintable() else "part"
