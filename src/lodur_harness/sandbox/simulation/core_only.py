"""Plays a scenario that has no physics. Its characters are drawn as still figures, so that they can be inspected."""

from typing import Any

import numpy as np
from msgspec.structs import replace

import lodur
from lodur.content import LevelDocument
from lodur_harness.inspector.history import log_entry
from lodur_harness.sandbox.physics.spawning import REFERENCE, info_of
from lodur_harness.sandbox.physics.state import PuppetInfo
from lodur_harness.sandbox.simulation.orders import Orders
from lodur_harness.sandbox.simulation.scenario import ScenarioRunner, sort_of
from lodur_harness.sandbox.view.frame import puppet_state
from lodur_harness.sandbox.view.scene import scene_of
from lodur_harness.sandbox.view.shapes import floor
from lodur_harness.server.protocol.scene import Effect, Frame, Scene
from lodur_harness.server.protocol.shared import LogEntry

SPACING_M = 1.2
LYING_HEIGHT_M = 0.11


class CoreOnlySimulation:
    """Has the same methods as `PhysicsSimulation`. Each frame of the page is one frame of the scenario."""

    def __init__(self, level: LevelDocument, runner: ScenarioRunner) -> None:
        self.level = level
        self.runner = runner
        self.orders = Orders({}, set())
        self.crowd = runner.run.crowd
        self.frame_s = runner.run.frame_s
        self._puppet_info = {character.name: info_of(character, sort_of(character)) for character in self.crowd}
        self._events: list[lodur.Event] = []

    def advance(self, dt: float) -> None:
        if self.runner.ending:
            self.crowd.run(dt)
            self._events += self.crowd.events()
        else:
            self._events += self.runner.step(dt)

    def refresh(self) -> None:
        """Does nothing, since with no physics an edit shows at once."""

    def info(self, name: str) -> PuppetInfo:
        character = self.crowd[name]
        return self._puppet_info.get(name) or info_of(character, sort_of(character))

    def log_entries(self) -> list[LogEntry]:
        events = self._events
        self._events = []
        return [log_entry(event, event.source) for event in events]

    def effects(self) -> list[Effect]:
        return []

    def scene(self, serial: int) -> Scene:
        return replace(scene_of(serial, self.level, True, [floor(self.level.ground)], [], []), has_physics=False)

    def has_scene_changed(self) -> bool:
        return False

    def frame(self, serial: int, undo: str | None) -> Frame:
        puppets = [
            puppet_state(
                character,
                self.info(character.name),
                _figure(character, place),
                self.crowd.missing[character.slot].tolist(),
                False,
            )
            for place, character in enumerate(self.crowd)
        ]
        return Frame(serial, self.crowd.time, puppets, [], [], b"", [], undo)

    def save(self) -> Any:
        return self.crowd.snapshot(), self.runner.save(), self.orders.copy()

    def restore(self, snapshot: Any) -> None:
        self.crowd.restore(snapshot[0])
        self.runner.restore(snapshot[1])
        self.orders = snapshot[2].copy()
        self._events = []


def _figure(character: lodur.Character, place: int) -> bytes:
    """Returns a character's rest pose: standing while it is conscious, and otherwise on its back."""
    segments = {each.region: each for each in REFERENCE.segments}
    poses = np.zeros((len(segments), 7), "<f4")
    for pose, region in zip(poses, segments, strict=True):
        above: str | None = region
        while above:
            pose[:3] += segments[above].joint_in_parent
            above = segments[above].parent
    poses[:, :3] *= character.height / REFERENCE.height
    poses[:, 3] = 1
    if not character.conscious:
        poses[:, 0], poses[:, 2] = character.height / 2 - poses[:, 2], poses[:, 0] + LYING_HEIGHT_M
        poses[:, 3:] = 0.5**0.5, 0, -(0.5**0.5), 0
    poses[:, 1] += place * SPACING_M
    return poses.tobytes()
