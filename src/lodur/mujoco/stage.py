"""The stage: a crowd whose characters have bodies in the game's own MuJoCo world."""

from collections.abc import Callable
from os import PathLike
from typing import Any

import mujoco
import numpy as np

from lodur.body import JointDrives, Rig, Tracker
from lodur.core import checks
from lodur.core.anatomy import REGIONS
from lodur.core.character import Character
from lodur.core.clock import whole_steps
from lodur.core.crowd import Crowd, checked_frame
from lodur.core.doors import HOTTEST_CELSIUS
from lodur.core.envelope import layout_of, refusing_damage, seal, unseal
from lodur.core.maths import Vector
from lodur.core.perception.heat import ZERO_CELSIUS_K
from lodur.mujoco.cast import Cast
from lodur.mujoco.changes import Changes
from lodur.mujoco.containment import BlowUp, Containment
from lodur.mujoco.containment import BlowUpError as BlowUpError
from lodur.mujoco.level import Level, carry_over
from lodur.mujoco.motors import Motors
from lodur.mujoco.placement import PITCH_RAD, SEARCH_RADIUS_M, place
from lodur.mujoco.rest import Rest
from lodur.mujoco.sensing.joints import Joints
from lodur.mujoco.sensing.senses import Senses
from lodur.mujoco.sensing.views import GEOM
from lodur.mujoco.snapshot_checks import check_snapshot
from lodur.mujoco.trees import READY_TO_SLEEP

LARGEST_CAPACITY = 1024
UNRESERVED_CAPACITY = 256
FARTHEST_SPAWN_M = 1e5
_WHOLE_STATE = mujoco.mjtState.mjSTATE_INTEGRATION


def _no_lap(part: str) -> None:
    pass


class Stage:
    """Puppets in a copy of `spec`. The game steps `model` and `data` itself.

    With a `capacity`, that many puppets are compiled in now, no more can be spawned, and `model`
    and `data` never change. With none, a spawn that needs room recompiles and replaces them.
    `policies` is a folder from `lodur train`, to use in place of the shipped ones.
    """

    def __init__(
        self,
        spec: mujoco.MjSpec,
        seed: int = 0,
        capacity: int | None = None,
        policies: str | PathLike[str] | None = None,
    ) -> None:
        if capacity is not None:
            checks.whole_number("capacity", capacity, 1, LARGEST_CAPACITY)
        self._level = Level(spec)
        self._is_reserved = capacity is not None
        self.crowd = Crowd(capacity or UNRESERVED_CAPACITY, seed)
        self.substeps = 0
        """How many physics steps cover the frame just ticked."""
        self._carry_s = 0.0
        self._body = Tracker(self.crowd.capacity, policies)
        self._containment = Containment(self.crowd, self._set_physics, self._settle)
        self._use(Cast(self._level, capacity or 1))
        alone = self._level.alone
        self._layout = layout_of(GEOM.descr, mujoco.__version__, alone.names, alone.nq, alone.nv, alone.nu, alone.ngeom)

    @property
    def model(self) -> mujoco.MjModel:
        return self._cast.model

    @property
    def data(self) -> mujoco.MjData:
        return self._cast.data

    def spawn(
        self, name: str, at: Vector = (0.0, 0.0, 0.0), posture: str = "stand", facing: float = 0.0, **traits: Any
    ) -> Character:
        """Add a character with the traits of `Crowd.spawn`, on the ground point `at` or the nearest free spot."""
        x, y, z = (checks.number("at", each, -FARTHEST_SPAWN_M, FARTHEST_SPAWN_M) for each in checks.vector("at", at))
        checks.index_of("posture", posture, PITCH_RAD)
        facing = checks.number("facing", facing)
        self._catch_up()
        character = self.crowd.spawn(name, **traits)
        slot, rig = character.slot, Rig(character.height, character.weight)
        if slot >= self._cast.slots:
            self._resize(min(max(2 * self._cast.slots, slot + 1), self.crowd.capacity))
        self._cast.dress(slot, int(self.crowd.serials[slot]), rig, self.crowd.missing[slot])
        is_placed = place(self._cast, slot, (x, y, z), posture, facing, character.targets)
        if not is_placed:
            self.crowd.remove(character)
            self._cast.undress(slot)
        mujoco.mj_forward(self.model, self.data)
        if not is_placed:
            raise ValueError(f"There is no room for {name!r} within {SEARCH_RADIUS_M:g} m of ({x:g}, {y:g}, {z:g}).")
        self._body.fit(slot, rig)
        self._senses.fit(character, rig)
        self._senses.report_poses(np.array([slot]))
        self._drive_motors(self._follow_targets())
        return character

    def heat(self, geom: str | int, celsius: float | None) -> None:
        """Set the temperature of one of the level's geoms, by name or id. None makes it ordinary again."""
        alone = self._level.alone
        if isinstance(geom, str):
            if not geom or mujoco.mj_name2id(alone, mujoco.mjtObj.mjOBJ_GEOM, geom) < 0:
                checks.index_of("geom", geom, filter(None, (alone.geom(each).name for each in range(alone.ngeom))))
            geom = alone.geom(geom).id
        geom = checks.whole_number("A geom's id", geom, 0, alone.ngeom - 1)
        if celsius is not None:
            celsius = checks.number("celsius", celsius, -ZERO_CELSIUS_K, HOTTEST_CELSIUS)
        self._catch_up()
        self._senses.heat(geom, celsius)

    def tick(self, dt: float, lap: Callable[[str], object] = _no_lap) -> None:
        """Sense the world, advance the crowd by one frame, and write the muscles' targets.

        For a profiler, `lap` is called as each part ends, with "sense", "core", "policy" and "targets".
        """
        dt = checked_frame(dt)
        self._catch_up()
        lap("sense")
        self.crowd.tick(dt)
        lap("core")
        drives = self._follow_targets()
        lap("policy")
        self._drive_motors(drives, dt)
        self.substeps, self._carry_s = whole_steps(self._carry_s + dt, self._options.timestep)
        lap("targets")

    def blow_ups(self) -> list[BlowUp]:
        """Drain the blow-ups that were contained. Called straight after `mj_step`, it mends one before it is drawn."""
        return self._containment.drain(self.substeps)

    def body(self, character: Character | str, region: str) -> Any:
        """MuJoCo's own view of a region's data: `.xpos`, `.xquat`, `.id` and the rest."""
        slot = self.crowd[character].slot
        if slot >= self._cast.slots or self._cast.serials[slot] != self.crowd.serials[slot]:
            raise ValueError(f"{self.crowd[character].name!r} has no body: it was spawned in the crowd, not the stage.")
        return self.data.body(self._cast.at.body[slot, checks.index_of("region", region, REGIONS)])

    def loose_limbs(self) -> list[dict[str, Any]]:
        """Each severed limb, oldest first, as MuJoCo's view of its three bodies by region."""
        return self._cast.loose_limbs()

    def clear_loose_limbs(self) -> None:
        """Take the severed limbs out of the world."""
        self._catch_up()
        self._cast.clear_lost_limbs()

    def snapshot(self) -> bytes:
        """The crowd, the physics with its warm start, the tracker and lost limbs. Edits to `model` are not in it."""
        self._catch_up()
        state = np.empty(mujoco.mj_stateSize(self.model, _WHOLE_STATE))
        mujoco.mj_getState(self.model, self.data, state, _WHOLE_STATE)
        facts = {"cast": self._cast.describe(), "carry_s": self._carry_s, "substeps": self.substeps}
        facts |= {"limp_s": self._rest.limp_s.tolist(), "asleep": self._rest.describe()}
        parts = [self.crowd.snapshot(), state.tobytes(), self._senses.geoms.tobytes(), self._body.snapshot()]
        return seal("stage", self._layout, facts, parts)

    def restore(self, state: bytes) -> None:
        """Rewind to a snapshot of this level. The run then goes on bit for bit."""
        facts, blocks = unseal("stage", self._layout, state)
        with refusing_damage():
            crowd, physics, geoms, tracker = blocks
        room = (self._cast.slots,) if self._is_reserved else range(1, self.crowd.capacity + 1)
        slots = check_snapshot(facts, crowd, physics, geoms, self._cast, self._level, room)
        self._restore_minds(crowd, tracker)
        if slots != self._cast.slots:
            self._cast.become({"puppets": [None] * self._cast.slots, "spares": []})
            self._resize(slots)
        self._cast.become(facts["cast"])
        self._fit_all()
        self._rest.limp_s[:] = facts["limp_s"]
        self._drive_motors(self._follow_targets())
        self._set_physics(np.frombuffer(physics), facts["asleep"])
        self._containment.start_afresh()
        self._senses.remember(np.frombuffer(geoms, GEOM), self.data.time)
        self._carry_s, self.substeps = facts["carry_s"], facts["substeps"]

    def _restore_minds(self, crowd: bytes, tracker: bytes) -> None:
        """Both, or neither."""
        before = self._body.snapshot()
        self._body.restore(tracker)
        try:
            self.crowd.restore(crowd)
        except ValueError:
            self._body.restore(before)
            raise

    def _settle(self, slots: list[int]) -> None:
        """What the tracker remembers of a body that blew up would throw it again."""
        for slot in slots:
            if rig := self._cast.rigs[slot]:
                self._body.fit(slot, rig)
        self._drive_motors(self._follow_targets())

    def _set_physics(self, state: np.ndarray, asleep: list[int]) -> None:
        model, data = self.model, self.data
        self._rest.wake_all()
        mujoco.mj_setState(model, data, state, _WHOLE_STATE)
        mujoco.mj_kinematics(model, data)
        self._cast.repark()
        self._rest.resume(asleep)
        # The forward pass gives the game positions to draw, and must leave no mark on the state.
        mujoco.mj_setState(model, data, state, _WHOLE_STATE)
        mujoco.mj_forward(model, data)
        mujoco.mj_setState(model, data, state, _WHOLE_STATE)

    def _catch_up(self) -> None:
        """Take in all that the game has done since the last call. Calling it twice changes nothing."""
        self._containment.check(self.substeps)
        if not self._changes.are_waiting():
            self._senses.read()
            return
        cast, crowd = self._cast, self.crowd
        serials, missing = crowd.serials[: cast.slots], crowd.missing[: cast.slots]
        if serials.tobytes() != cast.serials.tobytes():
            for slot in cast.worn[serials[cast.worn] != cast.serials[cast.worn]].tolist():
                cast.undress(slot)
        self._senses.read()
        if missing.tobytes() != cast.missing.tobytes():
            for slot in cast.worn[(missing != cast.missing).any(axis=1)[cast.worn]].tolist():
                cast.match_limbs(slot, missing[slot])
            self._containment.keep()
        if len(cast.parked) and cast.data.tree_asleep[cast.parked].min() < READY_TO_SLEEP:
            cast.repark()

    def _follow_targets(self) -> JointDrives:
        self._joints.read()
        self._body.time = self.crowd.time
        return self._body.follow(self.crowd.targets, self.crowd.strengths)

    def _drive_motors(self, drives: JointDrives, dt: float = 0.0) -> None:
        self._rest.update(dt)
        self._motors.write(*drives)
        self._containment.keep()

    def _use(self, cast: Cast) -> None:
        mujoco.mj_forward(cast.model, cast.data)
        self._cast, self._options = cast, cast.model.opt
        self._rest, self._changes = Rest(cast, self.crowd.strengths), Changes(cast, self.crowd)
        self._containment.watch(cast)
        self._senses, self._motors = Senses(cast, self.crowd, self._level.alone.ngeom), Motors(cast)
        self._joints = Joints(cast, self._body)

    def _resize(self, slots: int) -> None:
        old, senses, cast = self._cast, self._senses, Cast(self._level, slots)
        cast.become(old.describe())
        carry_over(old.model, old.data, cast.model, cast.data)
        limp_s = self._rest.limp_s[:slots]
        self._use(cast)
        self._rest.limp_s[: len(limp_s)] = limp_s
        self._senses.remember(senses.geoms[: cast.model.ngeom], senses.read_at)
        self._fit_all()

    def _fit_all(self) -> None:
        for character in self.crowd:
            if character.slot < self._cast.slots and (rig := self._cast.rigs[character.slot]):
                self._senses.fit(character, rig)
