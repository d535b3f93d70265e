"""Steps a level, or a scenario with physics, frame by frame."""

from typing import Any, NamedTuple

import mujoco
import numpy as np

import lodur
from lodur.content import LevelDocument
from lodur.content.values import FARTHEST_M
from lodur.mujoco import BlowUp
from lodur_harness.inspector.commands import limb_of
from lodur_harness.inspector.history import log_entry
from lodur_harness.sandbox import objects
from lodur_harness.sandbox.objects import lifts
from lodur_harness.sandbox.physics.forces import age_pushes, apply_pushes
from lodur_harness.sandbox.physics.props import PREFIX
from lodur_harness.sandbox.physics.severed_limbs import track_loose_limbs
from lodur_harness.sandbox.physics.spawning import info_of
from lodur_harness.sandbox.physics.state import PuppetInfo
from lodur_harness.sandbox.physics.world import PhysicsSnapshot, PhysicsWorld
from lodur_harness.sandbox.simulation import medics
from lodur_harness.sandbox.simulation.orders import Orders
from lodur_harness.sandbox.simulation.scenario import ScenarioRunner, sort_of
from lodur_harness.sandbox.simulation.sticks import Sticks
from lodur_harness.sandbox.view.frame import FrameBuilder
from lodur_harness.sandbox.view.scene import SceneBuilder
from lodur_harness.server.protocol.scene import Effect, Frame, Scene
from lodur_harness.server.protocol.shared import LogEntry

FRAME_S = 1 / 60
BLEW_UP = "blew_up"
EDGE_M = 0.9 * FARTHEST_M


class Snapshot(NamedTuple):
    physics: PhysicsSnapshot
    runner: Any
    colours: np.ndarray
    orders: Orders


class PhysicsSimulation:
    """For a scenario, `level` holds only its name, description, hint and camera."""

    frame_s = FRAME_S

    def __init__(self, physics: PhysicsWorld, level: LevelDocument, runner: ScenarioRunner | None = None) -> None:
        self.physics = physics
        self.crowd = physics.crowd
        self.level = level
        self.runner = runner
        self.orders = Orders({}, set())
        self.sticks = Sticks(physics)
        self._scene = SceneBuilder(physics, level, runner is not None)
        self._frames = FrameBuilder(physics)
        self._pending_log: list[LogEntry] = []
        self._missing = b""
        self._sources = {f"{PREFIX}prop{prop}": prop for prop in range(physics.room.objects)}
        self.refresh()

    def advance(self, dt: float) -> None:
        physics = self.physics
        data = physics.data
        cvel = data.cvel.copy()
        began = data.time
        self.sticks.apply()
        physics.props.damp_slow_bounces()
        physics.mouse_joints.pull(self._is_led)
        apply_pushes(data, physics.state.pushes, max(dt, physics.model.opt.timestep))
        with lifts.driving(physics):
            if self.runner and not self.runner.ending:
                self._log_events(self.runner.step(dt))
            else:
                physics.stage.tick(dt)
                mujoco.mj_step(physics.model, data, physics.stage.substeps)
                self._log_events(self.crowd.events())
        # The stage would contain blow-ups on its next tick, but by then the reset world would have been drawn.
        for blow_up in physics.stage.blow_ups():
            self._detach_blown_up(blow_up)
        physics.state.pushes = age_pushes(data, physics.state.pushes, data.time - began)
        self._sync_with_stage()
        if data.time > began:
            if physics.time >= physics.state.next_slow_step - 1e-9:
                medics.act(physics)
            objects.act(physics, cvel)
            self._sync_with_stage()
        if int(data.time) != int(began):
            self._remove_fallen()

    def refresh(self) -> None:
        """Brings the simulation up to date after an edit, so that the edit shows while paused."""
        self.physics.refresh()
        self._frames.invalidate()
        self._sync_with_stage()
        if not self.runner or self.runner.ending:  # a running scenario must drain the events itself
            self._log_events(self.crowd.events())

    def zero_velocities(self) -> None:
        """Zeroes every velocity and applied force, so that a restored world does not blow up again."""
        data = self.physics.data
        data.qvel[:] = data.qacc_warmstart[:] = data.xfrc_applied[:] = data.qfrc_applied[:] = 0
        self.physics.state.pushes.clear()

    def info(self, name: str) -> PuppetInfo:
        return self.physics.info(name)

    def log_entries(self) -> list[LogEntry]:
        found = self._pending_log + self.physics.pending_log
        self._pending_log = []
        self.physics.pending_log = []
        return found

    def effects(self) -> list[Effect]:
        found = self.physics.effects
        self.physics.effects = []
        return found

    def scene(self, serial: int) -> Scene:
        return self._scene.scene(serial, self.level)

    def has_scene_changed(self) -> bool:
        return self._scene.has_changed()

    def frame(self, serial: int, undo: str | None) -> Frame:
        return self._frames.frame(serial, undo)

    def save(self) -> Snapshot:
        return Snapshot(
            self.physics.save(), self.runner and self.runner.save(), self._scene.colours.copy(), self.orders.copy()
        )

    def restore(self, snapshot: Snapshot) -> None:
        self.physics.restore(snapshot.physics)
        self._frames.invalidate()
        self._scene.colours[:] = snapshot.colours
        self.orders = snapshot.orders.copy()
        if self.runner:
            self.runner.restore(snapshot.runner)
        self._pending_log = []
        self._missing = self.crowd.missing.tobytes()

    def _detach_blown_up(self, blow_up: BlowUp) -> None:
        """Detaches a body that the stage stopped after a blow-up, since its links would cause another."""
        physics = self.physics
        who = blow_up.who
        limbs = [body for limb in physics.loose_limbs().values() for body in limb.values()]
        physics.detach(physics.bodies(self.crowd[who]).tolist() if who else limbs)
        physics.log(who or "A severed limb", BLEW_UP, "blew up in the physics, and was stopped and set free")

    def _is_led(self, body: int) -> bool:
        puppet, region = self.physics.puppet_at(body) or (None, "")
        is_arm = (limb_of(region) or "").startswith("arm")
        return bool(puppet and is_arm and puppet.upright and puppet.behaviour not in ("struggle", "fall"))

    def _wrench_free(self, event: lodur.Event) -> None:
        """A withdrawal pulls its limb out of an ordinary grab."""
        joints, limb = self.physics.mouse_joints, limb_of(event.region or "")
        for tab, joint in list(joints.by_tab.items()):
            puppet, region = self.physics.puppet_at(joint.end.body) or (None, "")
            if limb and puppet and not joint.is_firm and (puppet.name, limb_of(region)) == (event.who, limb):
                joints.release(tab)

    def _log_events(self, events: list[lodur.Event]) -> None:
        for event in events:
            if event.kind == "withdrawal":
                self._wrench_free(event)
            if event.kind in ("arrived", "gave_up") and event.who in self.crowd:
                objective = self.crowd[event.who].objective
                if isinstance(objective, lodur.GoTo | lodur.Take | lodur.Drag):
                    self.physics.state.finished[event.who] = objective
            source = event.source
            if source in self._sources:
                placed = self.physics.state.objects.values()
                source = next((each.name for each in placed if each.prop == self._sources[source]), None)
            self._pending_log.append(log_entry(event, source and source.removeprefix("prop/")))

    def _sync_with_stage(self) -> None:
        """Registers puppets that a scenario has spawned, and limbs that have been severed."""
        physics = self.physics
        puppet_info = physics.state.puppet_info
        if self.runner:
            for character in self.crowd:
                if character.name not in puppet_info:
                    puppet_info[character.name] = info_of(character, sort_of(character))
                    physics.bodies(character)
        if (missing := self.crowd.missing.tobytes()) != self._missing:
            self._missing = missing
            physics.refresh()
            track_loose_limbs(physics)
            self._frames.invalidate()

    def _remove_fallen(self) -> None:
        """Removes what has fallen off an imported level, which would otherwise fall for ever."""
        physics = self.physics
        is_lost = np.abs(physics.data.xpos).max(axis=1) > EDGE_M
        for obj in [each for each in physics.state.objects.values() if is_lost[physics.body(each)]]:
            physics.log(obj.name, "lost", "falls out of the world")
            physics.remove_object(obj)
        for character in [each for each in self.crowd if is_lost[physics.bodies(each)].any()]:
            physics.log(character.name, "lost", "falls out of the world")
            physics.remove_puppet(character)
        for name, limb in physics.loose_limbs().items():
            if is_lost[min(limb.values())]:
                physics.remove_loose_limb(name)
