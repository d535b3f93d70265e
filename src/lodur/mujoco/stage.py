"""The stage: a crowd whose characters have bodies in the game's own MuJoCo world."""

from os import PathLike
from typing import Any

import mujoco
import numpy as np

from lodur.api.character import Character
from lodur.api.crowd import Crowd
from lodur.body import JointDrives, Rig, Tracker
from lodur.common import checks
from lodur.common.envelope import layout_of, refusing_damage, seal, unseal
from lodur.core.maths.vectors import Vector
from lodur.core.model.anatomy import REGIONS
from lodur.host.blow_ups import BlowUp
from lodur.host.blow_ups import BlowUpError as BlowUpError
from lodur.host.placement import checked_spot, no_room
from lodur.host.sensing.views import GEOM
from lodur.host.stage import BaseStage, checked_celsius, checked_room, no_body
from lodur.mujoco.cast import Cast
from lodur.mujoco.changes import Changes
from lodur.mujoco.containment import Containment
from lodur.mujoco.level import Level, carry_over
from lodur.mujoco.level_edits import LevelEdits
from lodur.mujoco.motors import Motors
from lodur.mujoco.placement import place
from lodur.mujoco.rest import Rest
from lodur.mujoco.sensing.joints import Joints
from lodur.mujoco.sensing.landings import LANDING
from lodur.mujoco.sensing.senses import Senses
from lodur.mujoco.snapshot_checks import check_snapshot
from lodur.mujoco.speed_limits import SpeedLimits
from lodur.mujoco.trees import READY_TO_SLEEP

_WHOLE_STATE = mujoco.mjtState.mjSTATE_INTEGRATION
HOW_TO_STEP = "After each tick, call mujoco.mj_step(stage.model, stage.data, stage.substeps) once."
REPLACED = (
    "A spawn needed more room, so stage.model and stage.data were replaced, and the game still steps an old one. "
    "Reserve room with Stage(capacity=N), or keep neither in a variable."
)
# Only a reset of the data zeroes a warning's detail, so one that is set shows that there has been none.
_RESET_MARK = int(mujoco.mjtWarning.mjWARN_CNSTRFULL)


class Stage(BaseStage):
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
        room = checked_room(capacity)
        self._level = Level(spec)
        self._is_reserved = capacity is not None
        super().__init__(Crowd(room, seed), Tracker(room, policies), HOW_TO_STEP)
        self._replaced: list[tuple[mujoco.MjData, float]] = []  # with their times, until the new data is stepped
        self._containment = Containment(self.crowd, self._set_physics, self._settle)
        self._use(Cast(self._level, capacity or 1))
        alone = self._level.alone
        sizes = (alone.nq, alone.nv, alone.nu, alone.ngeom)
        self._layout = layout_of(GEOM.descr, LANDING.descr, mujoco.__version__, alone.names, *sizes)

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
        at, facing = checked_spot(at, posture, facing)
        self._catch_up()
        character = self.crowd.spawn(name, **traits)
        slot, rig = character.slot, Rig(character.height, character.weight)
        if slot >= self._cast.slots:
            self._replaced.append((self.data, self.data.time))
            self._resize(min(max(2 * self._cast.slots, slot + 1), self.crowd.capacity))
        self._cast.dress(slot, int(self.crowd.serials[slot]), rig, self.crowd.missing[slot])
        before = self.data.qpos.copy(), self.data.qvel.copy()
        try:
            if not place(self._cast, slot, at, posture, facing, character.targets):
                raise no_room(name, at)
        except ValueError:
            self.crowd.remove(character)
            self.data.qpos[:], self.data.qvel[:] = before
            self._cast.undress(slot)
            raise
        finally:
            mujoco.mj_forward(self.model, self.data)
        self._cast.set_home(slot, self.data.qpos[self._cast.puppets[slot].span.qpos])
        self._edits.follow(wakes=False)
        self._body.fit(slot, rig)
        self._senses.fit(character, rig)
        self._senses.landings.rows[slot] = 0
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
        celsius = checked_celsius(celsius)
        self._catch_up()
        self._senses.heat(geom, celsius)

    def blow_ups(self) -> list[BlowUp]:
        """Drain the blow-ups that were contained. Called straight after `mj_step`, it mends one before it is drawn."""
        return self._containment.drain(self.substeps)

    def body(self, character: Character | str, region: str) -> Any:
        """MuJoCo's own view of a region's data: `.xpos`, `.xquat`, `.id` and the rest."""
        slot = self.crowd[character].slot
        if slot >= self._cast.slots or self._cast.serials[slot] != self.crowd.serials[slot]:
            raise no_body(self.crowd[character])
        return self.data.body(self._cast.at.body[slot, checks.index_of("region", region, REGIONS)])

    def loose_limbs(self) -> list[dict[str, Any]]:
        """Each severed limb, oldest first, as MuJoCo's view of its three bodies by region."""
        if not self._marks[_RESET_MARK]:
            self._catch_up()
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
        facts |= {"is_sweeping": int(self._speed_limits.is_sweeping), "is_supported": self._rest.is_supported.tolist()}
        senses = [self._senses.geoms.tobytes(), self._senses.landings.rows.tobytes()]
        parts = [self.crowd.snapshot(), state.tobytes(), *senses, self._body.snapshot()]
        return seal("stage", self._layout, facts, parts)

    def restore(self, state: bytes) -> None:
        """Rewind to a snapshot of this level. The run then goes on bit for bit."""
        facts, blocks = unseal("stage", self._layout, state)
        with refusing_damage():
            crowd, physics, geoms, landings, tracker = blocks
        room = (self._cast.slots,) if self._is_reserved else range(1, self.crowd.capacity + 1)
        slots = check_snapshot(facts, crowd, physics, geoms, landings, self._cast, self._level, room)
        self._restore_minds(crowd, tracker)
        self._replaced.clear()
        if slots != self._cast.slots:
            self._cast.become(self._cast.describe() | {"puppets": [None] * self._cast.slots, "homes": [], "spares": []})
            self._resize(slots)
        self._cast.become(facts["cast"])
        self._fit_all()
        self._rest.limp_s[:] = facts["limp_s"]
        self._drive_motors(self._follow_targets())
        self._speed_limits.sweep(bool(facts["is_sweeping"]))
        self._edits.follow(wakes=False)
        self._set_physics(np.frombuffer(physics), facts["asleep"])
        self._rest.is_supported[:] = facts["is_supported"]
        self._rest.update(0.0)
        self._edits.follow(wakes=False)
        self._step_count.start_afresh()
        self._containment.start_afresh()
        self._senses.remember(np.frombuffer(geoms, GEOM), np.frombuffer(landings, LANDING), self.data.time)
        self._carry_s, self.substeps = facts["carry_s"], facts["substeps"]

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
        self._marks[_RESET_MARK] = 1

    def _catch_up(self) -> None:
        self._containment.check(self.substeps)
        if not self._marks[_RESET_MARK]:
            self._follow_reset()
        if self._replaced:
            self._check_replaced()
        if self._changes.are_waiting():
            self._match_crowd()
        elif self._senses.read():
            self._rest.observe()
        self._edits.follow()

    def _follow_reset(self) -> None:
        """The game has reset its data. Characters keep their wounds and their objectives."""
        cast = self._cast
        self._marks[_RESET_MARK] = 1
        cast.send_home()
        mujoco.mj_forward(self.model, self.data)
        self._senses.forget_motion()
        self._rest.limp_s[:] = 0
        slots = cast.worn[self.crowd.serials[cast.worn] == cast.serials[cast.worn]]
        for slot in slots.tolist():
            self.crowd._restart_body(slot)
        self._senses.report_poses(slots)
        self._step_count.start_afresh()
        self._settle(slots.tolist())

    def _check_replaced(self) -> None:
        data = self.data
        # A smaller model steps the new data with no complaint, and leaves its last puppet as it is.
        newest = self._cast.puppets[self._cast.worn[-1]].span.dof if len(self._cast.worn) else slice(0)
        is_stepped = data.time > self._senses.read_at
        is_left_out = is_stepped and data.qacc_warmstart[newest].size and not data.qacc_warmstart[newest].any()
        if is_left_out or any(old.time != time for old, time in self._replaced):
            self._step_count.warn(REPLACED)
            self._replaced.clear()
        elif is_stepped:
            self._replaced.clear()

    def _match_crowd(self) -> None:
        cast, crowd = self._cast, self.crowd
        serials, missing = crowd.serials[: cast.slots], crowd.missing[: cast.slots]
        if serials.tobytes() != cast.serials.tobytes():
            for slot in cast.worn[serials[cast.worn] != cast.serials[cast.worn]].tolist():
                cast.undress(slot)
        if self._senses.read():
            self._rest.observe()
        if missing.tobytes() != cast.missing.tobytes():
            for slot in cast.worn[(missing != cast.missing).any(axis=1)[cast.worn]].tolist():
                cast.match_limbs(slot, missing[slot])
            self._containment.keep()
        if cast.can_sleep and len(cast.parked) and cast.data.tree_asleep[cast.parked].min() < READY_TO_SLEEP:
            cast.repark()

    def _step_s(self) -> float:
        return self._options.timestep  # type: ignore[no-any-return]

    def _take_stepped_s(self) -> float:
        stepped_s, self._senses.stepped_s = self._senses.stepped_s, 0.0
        return stepped_s

    def _read_joints(self) -> None:
        self._joints.read()

    def _drive_motors(self, drives: JointDrives, dt: float = 0.0) -> None:
        self._rest.update(dt)
        self._motors.write(*drives)
        if not self._cast.can_sleep:
            self._cast.hold_parked()
        if dt:
            self._speed_limits.apply(dt)
        self._containment.keep()

    def _use(self, cast: Cast) -> None:
        mujoco.mj_forward(cast.model, cast.data)
        self._cast, self._options = cast, cast.model.opt
        self._rest, self._changes = Rest(cast, self.crowd.strengths), Changes(cast, self.crowd)
        self._containment.watch(cast)
        self._senses, self._motors = Senses(cast, self.crowd, self._level.alone.ngeom), Motors(cast)
        self._speed_limits = SpeedLimits(cast, self._level.alone)
        self._edits = LevelEdits(cast, self._level.alone)
        self._marks = cast.data.warning.lastinfo
        self._marks[_RESET_MARK] = 1
        self._joints = Joints(cast, self._body)

    def _resize(self, slots: int) -> None:
        old, senses, cast = self._cast, self._senses, Cast(self._level, slots)
        cast.become(old.describe())
        carry_over(old.model, old.data, cast.model, cast.data)
        limp_s = self._rest.limp_s[:slots]
        self._use(cast)
        self._rest.limp_s[: len(limp_s)] = limp_s
        self._senses.remember(senses.geoms[: cast.model.ngeom], senses.landings.rows[:slots], senses.read_at)
        self._fit_all()

    def _fit_all(self) -> None:
        for character in self.crowd:
            if character.slot < self._cast.slots and (rig := self._cast.rigs[character.slot]):
                self._senses.fit(character, rig)
