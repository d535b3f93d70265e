"""The stage: a crowd whose characters have bodies in the game's own PhysX scene."""

from os import PathLike
from typing import Any

import numpy as np

from lodur.api.character import Character
from lodur.api.crowd import Crowd
from lodur.api.snapshot import label_count
from lodur.body import JointDrives, Rig, Tracker
from lodur.common import checks
from lodur.common.envelope import layout_of, refusing_damage, seal, unseal
from lodur.core.maths.vectors import Vector
from lodur.core.model.anatomy import REGIONS
from lodur.host.blow_ups import BlowUp
from lodur.host.placement import checked_spot, no_room
from lodur.host.sensing.views import GEOM
from lodur.host.settings import TIMESTEP_S
from lodur.host.snapshot_checks import check_clock
from lodur.host.stage import BaseStage, checked_celsius, checked_room, no_body
from lodur.physx import snapshot
from lodur.physx.cast import Cast
from lodur.physx.containment import Containment
from lodur.physx.engine import Entity, physx, sapien
from lodur.physx.mannequin import Link
from lodur.physx.placement import place
from lodur.physx.scene import checked_system
from lodur.physx.senses import Senses

HOW_TO_STEP = "After each tick, call scene.step() and then stage.sense(), stage.substeps times."
_LAYOUT = layout_of(GEOM.descr, "physx", physx.version())


class Stage(BaseStage):
    """Puppets in `scene`. The game steps it, and calls `sense` after each step.

    `capacity` is the most puppets at once. `policies` is a folder from `lodur train`, in place of the shipped ones.
    """

    def __init__(
        self,
        scene: sapien.Scene,
        seed: int = 0,
        capacity: int | None = None,
        policies: str | PathLike[str] | None = None,
    ) -> None:
        room = checked_room(capacity)
        self.scene, self._system = scene, checked_system(scene)
        super().__init__(Crowd(room, seed), Tracker(room, policies), HOW_TO_STEP)
        self._system.timestep = min(self._system.timestep, TIMESTEP_S)
        self._cast = Cast(scene, room)
        self._senses = Senses(self._system, self._cast, self.crowd)
        self._stepped_s = 0.0
        self._containment = Containment(self.crowd, self._cast, self._senses, self._settle)

    def spawn(
        self, name: str, at: Vector = (0.0, 0.0, 0.0), posture: str = "stand", facing: float = 0.0, **traits: Any
    ) -> Character:
        """Add a character with the traits of `Crowd.spawn`, on the ground point `at` or the nearest free spot."""
        at, facing = checked_spot(at, posture, facing)
        self._catch_up()
        character = self.crowd.spawn(name, **traits)
        slot, rig = character.slot, Rig(character.height, character.weight)
        puppet = self._cast.dress(slot, int(self.crowd.serials[slot]), rig, self.crowd.missing[slot])
        self._senses.keep_up()
        if not place(self._senses.shapes, puppet, slot, at, posture, facing, character.targets):
            self.crowd.remove(character)
            self._cast.undress(slot)
            raise no_room(name, at)
        self._body.fit(slot, rig)
        self._senses.report_poses(np.array([slot]))
        self._drive_motors(self._follow_targets())
        self._containment.check()
        return character

    def heat(self, thing: str | Entity | physx.PhysxCollisionShape, celsius: float | None) -> None:
        """Set the temperature of a shape, an entity, or every entity of a name. None makes it ordinary again."""
        celsius = checked_celsius(celsius)
        self._catch_up()
        self._senses.heat(thing, celsius)

    def sense(self) -> None:
        """Call this straight after each `scene.step()`. A PhysX contact lasts for one step, and would be missed."""
        self._senses.gather()
        self._stepped_s += self._system.timestep

    def blow_ups(self) -> list[BlowUp]:
        """Drain the blow-ups that were contained. Called straight after the steps, it mends one before it is drawn."""
        self._notice_leavers()
        self._containment.check(was_asked=True)
        return self._containment.reports.drain()

    def body(self, character: Character | str, region: str) -> Link:
        """SAPIEN's own link for a region: `.entity_pose`, `.linear_velocity`, `.articulation` and the rest."""
        character = self.crowd[character]
        puppet = self._cast.puppets.get(character.slot)
        if puppet is None or puppet.serial != self.crowd.serials[character.slot]:
            raise no_body(character)
        return puppet.regions[checks.index_of("region", region, REGIONS)]

    def loose_limbs(self) -> list[dict[str, Link]]:
        """Each severed limb, oldest first, as its three links by region."""
        return [dict(each.links) for each in self._cast.limbs if each.is_in_scene()]

    def clear_loose_limbs(self) -> None:
        """Take the severed limbs out of the scene."""
        self._catch_up()
        self._cast.clear_limbs()

    def snapshot(self) -> bytes:
        """The crowd, the tracker, lost limbs, heat, and the pose and speed of all that moves in the scene."""
        self._catch_up()
        facts, scene = snapshot.save(self._cast, self._senses)
        facts |= {"carry_s": self._carry_s, "substeps": self.substeps}
        return seal("stage", _LAYOUT, facts, [self.crowd.snapshot(), *scene, self._body.snapshot()])

    def restore(self, state: bytes) -> None:
        """Rewind to a snapshot of this scene. PhysX keeps its contacts to itself, so the run is close, not the same."""
        facts, blocks = unseal("stage", _LAYOUT, state)
        with refusing_damage():
            crowd, physics, geoms, tracker = blocks
            check_clock(facts, self._step_s())
        self._notice_leavers()
        labels = label_count(crowd)
        saved = snapshot.checked(facts, physics, geoms, labels, self._cast, self._senses, self.crowd.capacity)
        self._restore_minds(crowd, tracker)
        snapshot.load(saved, self._cast, self._senses)
        self._carry_s, self.substeps = facts["carry_s"], facts["substeps"]
        self._drive_motors(self._follow_targets())
        self._containment.check()
        self._containment.reports.drain()

    def _settle(self, slot: int) -> None:
        """What the tracker remembers of a body that blew up would throw it again."""
        self._body.fit(slot, self._cast.puppets[slot].rig)

    def _notice_leavers(self) -> None:
        cast, crowd = self._cast, self.crowd
        for slot in [slot for slot, puppet in cast.puppets.items() if puppet.serial != crowd.serials[slot]]:
            cast.undress(slot)
        self._senses.keep_up()

    def _catch_up(self) -> None:
        cast, crowd = self._cast, self.crowd
        self._notice_leavers()
        self._containment.check()
        self._senses.read()
        for slot, puppet in sorted(cast.puppets.items()):
            if puppet.missing.tobytes() != crowd.missing[slot].tobytes():
                cast.match_limbs(slot, crowd.missing[slot])
                self._senses.keep_up()
                self._containment.check()

    def _step_s(self) -> float:
        # PhysX holds it in 32 bits, which would leave a frame of 1/60 s a hair short of three steps.
        return 1 / round(1 / float(self._system.timestep), 3)

    def _take_stepped_s(self) -> float:
        stepped_s, self._stepped_s = self._stepped_s, 0.0
        return stepped_s

    def _read_joints(self) -> None:
        for slot, puppet in self._cast.puppets.items():
            puppet.read_joints(self._body.poses[slot], self._body.speeds[slot])

    def _drive_motors(self, drives: JointDrives, dt: float = 0.0) -> None:
        for slot, puppet in self._cast.puppets.items():
            puppet.drive(np.array([each[slot] for each in drives]), dt)
