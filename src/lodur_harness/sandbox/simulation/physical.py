"""A level or a scenario in progress, frame by frame."""

from typing import Any, NamedTuple

import mujoco
import numpy as np

import lodur
from lodur.content import LevelDocument
from lodur.content.values import FARTHEST_M
from lodur.mujoco import BlowUp
from lodur_harness.inspector.history import happening
from lodur_harness.sandbox import objects
from lodur_harness.sandbox.physics.forces import apply_pushes, spend_pushes
from lodur_harness.sandbox.physics.props import PREFIX
from lodur_harness.sandbox.physics.severed_limbs import follow_limbs
from lodur_harness.sandbox.physics.spawning import role_of
from lodur_harness.sandbox.physics.state import Role
from lodur_harness.sandbox.physics.world import Arena, Saved
from lodur_harness.sandbox.simulation.scenario import Script, sort_of
from lodur_harness.sandbox.view.frame import Drawing
from lodur_harness.sandbox.view.scene import Scenery
from lodur_harness.server.protocol.scene import Effect, Frame, Scene
from lodur_harness.server.protocol.shared import Happening

FRAME_S = 1 / 60
BLEW_UP = "blew_up"
EDGE_M = 0.9 * FARTHEST_M


class Moment(NamedTuple):
    arena: Saved
    script: Any
    colours: np.ndarray


class Play:
    """For a scenario, `level` holds only its name, its words and its camera."""

    frame_s = FRAME_S

    def __init__(self, arena: Arena, level: LevelDocument, script: Script | None = None) -> None:
        self.arena, self.crowd, self.level, self.script = arena, arena.crowd, level, script
        self._scenery = Scenery(arena, level, script is not None)
        self._drawing = Drawing(arena)
        self._heard: list[Happening] = []
        self._missing = b""
        self._sources = {f"{PREFIX}prop{prop}": prop for prop in range(arena.room.objects)}
        self.settle()

    def advance(self, dt: float) -> None:
        arena, data = self.arena, self.arena.data
        cvel, began = data.cvel.copy(), data.time
        arena.props.quieten()
        arena.hands.pull()
        apply_pushes(data, arena.state.pushes, max(dt, arena.model.opt.timestep))
        if self.script and not self.script.ending:
            self._hear(self.script.step(dt))
        else:
            arena.stage.tick(dt)
            mujoco.mj_step(arena.model, data, arena.stage.substeps)
            self._hear(self.crowd.events())
        # The stage would see to them on its next tick, but by then the reset world would have been drawn.
        for blow_up in arena.stage.blow_ups():
            self._set_free(blow_up)
        arena.state.pushes = spend_pushes(data, arena.state.pushes, data.time - began)
        self._catch_up()
        if data.time > began:
            objects.act(arena, cvel)
            self._catch_up()
        if int(data.time) != int(began):
            self._clear_strays()

    def settle(self) -> None:
        """After a change from outside, so that it shows while paused."""
        self.arena.refresh()
        self._drawing.forget()
        self._catch_up()
        if not self.script or self.script.ending:  # a script has to hear them for itself
            self._hear(self.crowd.events())

    def calm(self) -> None:
        """Take the energy out of a world that is about to blow up."""
        arena = self.arena
        arena.data.qvel[:] = arena.data.qacc_warmstart[:] = arena.data.xfrc_applied[:] = arena.data.qfrc_applied[:] = 0
        arena.state.pushes.clear()

    def role(self, name: str) -> Role:
        return self.arena.role(name)

    def happenings(self) -> list[Happening]:
        found, self._heard, self.arena.notes = self._heard + self.arena.notes, [], []
        return found

    def effects(self) -> list[Effect]:
        found, self.arena.effects = self.arena.effects, []
        return found

    def scene(self, serial: int) -> Scene:
        return self._scenery.scene(serial)

    def has_new_looks(self) -> bool:
        return self._scenery.has_changed()

    def frame(self, serial: int, undo: str | None) -> Frame:
        return self._drawing.frame(serial, undo)

    def save(self) -> Moment:
        return Moment(self.arena.save(), self.script and self.script.save(), self._scenery.colours.copy())

    def restore(self, moment: Moment) -> None:
        self.arena.restore(moment.arena)
        self._drawing.forget()
        self._scenery.colours[:] = moment.colours
        if self.script:
            self.script.restore(moment.script)
        self._heard, self._missing = [], self.crowd.missing.tobytes()

    def _set_free(self, blow_up: BlowUp) -> None:
        """The stage has stopped it. Whatever held it would only do the same again."""
        arena, who = self.arena, blow_up.who
        limbs = [body for limb in arena.loose_limbs().values() for body in limb.values()]
        arena.let_go_of(arena.bodies(self.crowd[who]).tolist() if who else limbs)
        arena.note(who or "A severed limb", BLEW_UP, "blew up in the physics, and was stopped and set free")

    def _hear(self, events: list[lodur.Event]) -> None:
        for event in events:
            source = event.source
            if source in self._sources:
                things = self.arena.state.things.values()
                source = next((each.name for each in things if each.prop == self._sources[source]), None)
            self._heard.append(happening(event, source and source.removeprefix("prop/")))

    def _catch_up(self) -> None:
        """Take in puppets that a script has spawned, and limbs that have come off."""
        arena, roles = self.arena, self.arena.state.roles
        if self.script:
            for who in self.crowd:
                if who.name not in roles:
                    roles[who.name] = role_of(who, sort_of(who))
                    arena.bodies(who)
        if (missing := self.crowd.missing.tobytes()) != self._missing:
            self._missing = missing
            arena.refresh()
            follow_limbs(arena)
            self._drawing.forget()

    def _clear_strays(self) -> None:
        """What falls off an imported level would otherwise fall for ever."""
        arena = self.arena
        is_lost = np.abs(arena.data.xpos).max(axis=1) > EDGE_M
        for thing in [each for each in arena.state.things.values() if is_lost[arena.body(each)]]:
            arena.note(thing.name, "lost", "falls out of the world")
            arena.remove_thing(thing)
        for who in [each for each in self.crowd if is_lost[arena.bodies(each)].any()]:
            arena.note(who.name, "lost", "falls out of the world")
            arena.remove_puppet(who)
        if any(is_lost[top] for top in arena.state.limbs):
            arena.clear_loose_limbs()
