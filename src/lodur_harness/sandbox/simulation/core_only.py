"""A scenario with no physics. Its characters are shown as still figures, so that they can be picked and watched."""

from typing import Any

import numpy as np

import lodur
from lodur.content import LevelDocument
from lodur_harness.inspector.history import happening
from lodur_harness.sandbox.physics.spawning import REFERENCE, role_of
from lodur_harness.sandbox.physics.state import Role
from lodur_harness.sandbox.simulation.scenario import Script, sort_of
from lodur_harness.sandbox.view.frame import puppet_state
from lodur_harness.sandbox.view.scene import scene_of
from lodur_harness.sandbox.view.shapes import floor
from lodur_harness.server.protocol.scene import Effect, Frame, Scene
from lodur_harness.server.protocol.shared import Happening

SPACING_M = 1.2
LYING_HEIGHT_M = 0.11


class Bodiless:
    """Has the calls of `Play`. One frame of the scenario, however long, passes in each frame of the page."""

    def __init__(self, level: LevelDocument, script: Script) -> None:
        self.level, self.script = level, script
        self.crowd = script.run.crowd
        self.frame_s = script.run.frame_s
        self._roles = {who.name: role_of(who, sort_of(who)) for who in self.crowd}
        self._events: list[lodur.Event] = []

    def advance(self, dt: float) -> None:
        if self.script.ending:
            self.crowd.run(dt)
            self._events += self.crowd.events()
        else:
            self._events += self.script.step(dt)

    def settle(self) -> None:
        """With no bodies, a change shows at once."""

    def role(self, name: str) -> Role:
        who = self.crowd[name]
        return self._roles.get(name) or role_of(who, sort_of(who))

    def happenings(self) -> list[Happening]:
        events, self._events = self._events, []
        return [happening(event, event.source) for event in events]

    def effects(self) -> list[Effect]:
        return []

    def scene(self, serial: int) -> Scene:
        return scene_of(serial, self.level, True, [floor(self.level.ground)], [], [])

    def has_new_looks(self) -> bool:
        return False

    def frame(self, serial: int, undo: str | None) -> Frame:
        puppets = [
            puppet_state(who, self.role(who.name), _figure(who, place), self.crowd.missing[who.slot].tolist(), False)
            for place, who in enumerate(self.crowd)
        ]
        return Frame(serial, self.crowd.time, puppets, [], [], b"", [], undo)

    def save(self) -> Any:
        return self.crowd.snapshot(), self.script.save()

    def restore(self, moment: Any) -> None:
        self.crowd.restore(moment[0])
        self.script.restore(moment[1])
        self._events = []


def _figure(who: lodur.Character, place: int) -> bytes:
    """The rest pose: on its feet while it is awake, and otherwise on its back."""
    segments = {each.region: each for each in REFERENCE.segments}
    poses = np.zeros((len(segments), 7), "<f4")
    for pose, region in zip(poses, segments, strict=True):
        above: str | None = region
        while above:
            pose[:3] += segments[above].joint_in_parent
            above = segments[above].parent
    poses[:, :3] *= who.height / REFERENCE.height
    poses[:, 3] = 1
    if not who.conscious:
        poses[:, 0], poses[:, 2] = who.height / 2 - poses[:, 2], poses[:, 0] + LYING_HEIGHT_M
        poses[:, 3:] = 0.5**0.5, 0, -(0.5**0.5), 0
    poses[:, 1] += place * SPACING_M
    return poses.tobytes()
