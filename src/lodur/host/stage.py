"""The stage: a crowd whose characters have bodies in an engine's world."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Unpack

import numpy as np
from numpy.typing import ArrayLike

from lodur.api.character import Character
from lodur.api.crowd import Crowd, Traits, checked_frame
from lodur.api.snapshot import label_count
from lodur.body import Body, JointDrives
from lodur.common import checks
from lodur.common.envelope import layout_of, refusing_damage, seal, unseal
from lodur.common.errors import NoRoomError
from lodur.core.maths.vectors import Vector
from lodur.core.model.anatomy import HANDS, LIMBS, MUSCLE_COUNT, REGIONS
from lodur.core.model.clock import LONGEST_FRAME_S, whole_steps
from lodur.core.model.stimuli import HOTTEST_CELSIUS, ZERO_CELSIUS_K
from lodur.host.body_calls import BodyCalls, checked_body
from lodur.host.combat import Combat, RayHit
from lodur.host.containment import BlowUp, BlowUpError, BlowUpLog
from lodur.host.engine import NOBODY, Engine
from lodur.host.engine_checks import check_engine, checked_step_s
from lodur.host.hands.records import GRIP, HOLD
from lodur.host.kinematic.handover import Handover, rig_of
from lodur.host.kinematic.records import FIGURE
from lodur.host.kinematic.sharing import SharedBody, SharedEngine
from lodur.host.limbs import limb_regions
from lodur.host.packing import pack
from lodur.host.placement import checked_spot, place, resting_pose
from lodur.host.pool import PuppetPool
from lodur.host.sensing.landings import LANDING
from lodur.host.sensing.records import SHAPE
from lodur.host.sensing.sensors import Sensors
from lodur.host.settings import MOST_CHARACTERS
from lodur.host.sleep import update_sleep
from lodur.host.step_count import StepCount
from lodur.jit import bind

if TYPE_CHECKING:
    from lodur.host.saving import Saving
    from lodur.motion import Pose
    from lodur.motion.puppet_pose import PuppetPose

_GOOD_POSE = (
    f"only finite numbers: angles in radians, a position within {checks.LARGEST:,.0f} m, and a rotation of length 1"
)


def _checked_path(path: object) -> Path:
    if not (isinstance(path, str | PathLike) and Path(path).name):
        raise ValueError(f"path must name a file, not {path!r}.")
    return Path(path)


def _checked_ray(origin: Vector, direction: Vector) -> tuple[np.ndarray, np.ndarray]:
    start, way = np.array(checks.vector("origin", origin)), np.array(checks.vector("direction", direction))
    if not way.any():
        raise ValueError("direction must not be zero.")
    way /= np.abs(way).max()
    return start, way / np.linalg.norm(way)


def _no_lap(part: str) -> None:
    pass


class Stage:
    """Puppets in the world of an `Engine`. The game calls `tick`, and then steps its physics `substeps` times.

    `body` is any `lodur.body.Body` with room for the engine's capacity. By default it is the tracker, with the shipped
    policies, or those in the folder `policies` from `lodur train`.

    With a `capacity` over the engine's, the characters share its puppets, and the rest of them are kinematic.
    """

    def __init__(
        self, engine: Engine, seed: int = 0, policies: str | PathLike[str] | None = None, body: Body | None = None,
        capacity: int | None = None,
    ) -> None:  # fmt: skip
        check_engine(engine)
        puppets = engine.capacity
        if capacity is not None and checks.whole_number("capacity", capacity, puppets, MOST_CHARACTERS) > puppets:
            engine = SharedEngine(engine, capacity)
        self._engine = engine
        self.crowd = Crowd(engine.capacity, seed)
        self.substeps = 0
        """How many physics steps cover the frame just ticked."""
        self._carry_s = self._stepped_s = 0.0
        self._step_count, self._blow_ups = StepCount(engine.how_to_step), BlowUpLog()
        self._pool = PuppetPool(engine, self.crowd)
        self._sensors = Sensors(engine, self.crowd, self._pool)
        self._hands = self._sensors.hands
        self._pool.before_removal, self.crowd._tables.name_thing = self._hands.forget_puppet, self._name_thing
        self._may_sleep = np.zeros(engine.capacity, np.int64)
        self._update_sleep = bind(update_sleep, self._pool.limp_s, self._may_sleep)
        self._layout = layout_of(
            SHAPE.descr,
            LANDING.descr,
            GRIP.descr,
            HOLD.descr,
            FIGURE.descr,
            type(engine).__name__,
            engine.snapshot_layout(),
        )

        self._body = checked_body(body, policies, puppets)
        if isinstance(engine, SharedEngine):
            self._body = SharedBody(self._body, engine, self.crowd)
        self._handover = Handover(engine, self.crowd, self._pool, self._sensors, self._body, puppets)
        self._combat = Combat(engine, self.crowd, self._sensors, self._handover)
        self._body_calls = BodyCalls(self._body, self.crowd)
        self._poses, self._speeds = (np.zeros((engine.capacity, root + MUSCLE_COUNT)) for root in (7, 6))
        self._follow_targets()  # so that a body of the wrong size is refused now

    def __reduce__(self) -> NoReturn:
        raise TypeError("A stage cannot be copied or pickled. Make another of the same level, and restore a snapshot.")

    def tick(self, dt: float, lap: Callable[[str], object] = _no_lap) -> None:
        """Sense the world, advance the crowd by one frame, and write the muscles' targets.

        For a profiler, `lap` is called as each part ends, with "sense", "core", "policy" and "targets".
        """
        dt = checked_frame(dt)
        self._catch_up()
        step_s = self._engine.step_s() if self._engine.is_trusted else checked_step_s(self._engine)
        self._step_count.count(self.substeps, round(self._stepped_s / step_s), step_s)
        self._stepped_s = 0.0
        if has_figures := self._handover.is_busy and dt > 0:
            self._handover.sense()
        lap("sense")
        self.crowd.tick(dt)
        if has_figures:
            self._handover.hand_over(dt)
        lap("core")
        drives = self._follow_targets()
        lap("policy")
        if self._hands.is_busy:
            self._hands.drive(self._pool.active_slots, dt)
        self._drive(drives, dt)
        self.substeps, self._carry_s = whole_steps(self._carry_s + dt, step_s)
        lap("targets")

    def spawn(
        self,
        name: str,
        at: Vector = (0.0, 0.0, 0.0),
        posture: str = "stand",
        facing: float = 0.0,
        **traits: Unpack[Traits],
    ) -> Character:
        """Add a character with the traits of `Crowd.spawn`, on the ground point `at` or the nearest free spot.

        Raises `CrowdFullError` if every slot is taken, and `NoRoomError` if there is no free spot within 4 m.
        If every simulated body is in use it starts out kinematic, on that very point.
        """
        at, facing = checked_spot(at, posture, facing)
        self._catch_up()
        character = self.crowd.spawn(name, **traits)
        slot, rig = character.slot, rig_of(character.height, character.weight)
        self._handover.enrol(character)
        if not self._handover.has_room():
            self._handover.put(slot, resting_pose(at, posture, facing, character.targets), at[2])
            return character
        try:
            self._pool.bind(slot, int(self.crowd.serials[slot]), rig, self.crowd.missing[slot])
            self._sensors.add_puppet(character)
            place(self._engine, name, slot, at, posture, facing, character.targets)
            self._body.fit(slot, rig)
            self._sensors.report_poses(np.array([slot]))
            self._drive(self._follow_targets())
            self._contain()
        except BaseException:
            self.crowd.remove(character)
            self._pool.remove_unbound()
            raise
        return character

    def place(
        self, character: Character | str, at: Vector = (0.0, 0.0, 0.0), posture: str = "stand", facing: float = 0.0
    ) -> None:
        """Put a character somewhere else, at rest, as `spawn` would. It keeps its wounds and its objective.

        What it carries in one hand comes along. On `NoRoomError` it stays where it was.
        """
        at, facing = checked_spot(at, posture, facing)
        slot, character = self._figure_of(character), self.crowd[character]
        self._catch_up()
        standing_rad = np.array(character.species.values["stand_rad"])
        if self._handover.is_kinematic(slot):
            self._handover.put(slot, resting_pose(at, posture, facing, standing_rad), at[2])
            return
        names = list(character.holding.values())
        carried = [
            (hand, name)
            for hand, name in character.holding.items()
            if names.count(name) == 1 and name not in self.crowd and character._me["held_kg"][HANDS.index(hand)]
        ]
        before, rig = self._engine.get_state(slot), self._pool.rigs[slot]
        self._hands.forget_puppet(slot)
        try:
            place(self._engine, character.name, slot, at, posture, facing, standing_rad)
        except NoRoomError:
            self._pool.remove(slot)
            self._pool.bind(slot, int(self.crowd.serials[slot]), rig, self.crowd.missing[slot])
            self._engine.set_state(slot, *before)
            raise
        finally:
            self._pool.limp_s[slot] = 0
            self.crowd._restart_body(slot)
            self._sensors.add_puppet(character)
            self._sensors.report_poses(np.array([slot]))
            self._refit([slot])
            for hand, name in carried:
                self.attach(character, hand, name)

    def set_pose(self, character: Character | str, pose: "Pose") -> None:
        """Give it the game's own pose in the world for this frame. From the first call it is kinematic.

        While it is simulated, this is the animation that it tries to follow.
        """
        slot = self._figure_of(character)
        try:
            angles, position, rotation = pose
        except (TypeError, ValueError):
            raise ValueError(f"pose must be a lodur.motion.Pose, not {type(pose).__name__}.") from None
        rows = (
            checks.array("angles", angles, (MUSCLE_COUNT,))[None],
            checks.array("root_position", position, (3,))[None],
        )
        if not self._handover.is_posed(slot):
            self._catch_up()
        if self._handover.set_poses(np.array([slot]), *rows, checks.array("root_rotation", rotation, (4,))[None]) >= 0:
            raise ValueError(f"A pose needs {_GOOD_POSE}.")

    def set_poses(self, slots: ArrayLike, angles: ArrayLike, positions: ArrayLike, rotations: ArrayLike) -> None:
        """`set_pose` for many at once, with a row for each slot. One bad row refuses the whole call."""
        rows = checks.array("slots", slots, (-1,), np.int64)
        tables = ("angles", angles, MUSCLE_COUNT), ("positions", positions, 3), ("rotations", rotations, 4)
        columns = [checks.array(name, table, (len(rows), width)) for name, table, width in tables]
        self._catch_up()
        if (bad := self._handover.set_poses(rows, *columns)) >= 0:
            raise ValueError(f"Row {bad} needs the slot of a character of the stage, and {_GOOD_POSE}.")

    def simulate(self, character: Character | str) -> None:
        """Let the physics take over now, with the pose and the speed that it has. Another may have to give way."""
        slot = self._figure_of(character)
        self._catch_up()
        with self._driving_new_puppets():
            self._handover.simulate(slot)

    def resume(self, character: Character | str) -> None:
        """Give up its simulated body, and fade back to the game's poses."""
        slot = self._figure_of(character)
        if not self._handover.is_posed(slot):
            raise ValueError(f"{self.crowd[character].name!r} has been given no pose to go back to. Call set_pose.")
        self._catch_up()
        self._handover.resume(slot)

    def is_simulated(self, character: Character | str) -> bool:
        """Whether the physics moves it, and not the game."""
        return not self._handover.is_kinematic(self._figure_of(character))

    def pack(self, character: Character | str) -> bytes:
        """Its pose and its visible state in under 200 bytes, which `lodur.host.unpack` reads."""
        return pack(self.crowd[character], self.pose_of(character))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a saved game, which later releases can load. The file is replaced only once the new one is whole."""
        self._catch_up()
        self._saving().save(_checked_path(path))

    def load(self, path: str | PathLike[str]) -> list[str]:
        """Replace the characters with those of a saved game, and put the level's moving things as they were.

        The level may have changed. Returns a sentence for each thing that could not be put back.
        """
        self._catch_up()
        notes = self._saving().load(_checked_path(path))
        self._sensors.forget_motion()
        self._sensors.report_poses(self._pool.active_slots)
        self._hands.drive(self._pool.active_slots, 0.0)
        self._step_count.start_afresh()
        self._refit(self._pool.articulations)
        return notes

    def heat(self, thing: Any, celsius: float | None) -> None:
        """Set the temperature of the level's shapes of this name. None makes them ordinary again."""
        celsius = None if celsius is None else checks.number("celsius", celsius, -ZERO_CELSIUS_K, HOTTEST_CELSIUS)
        self._catch_up()
        self._sensors.heat(self._engine.find_shapes(thing), celsius)

    def attach(self, character: Character | str, hand: str, thing: str) -> None:
        """Put a loose thing of the level in a hand now, with its origin in the palm and its +x along the fingers.

        It is then held by an ordinary grip. What the hand held is dropped, and any other hand lets go of the thing.
        """
        slot, arm = self._slot_of(character), checks.index_of("hand", hand, HANDS)
        rows, geometry = self._name_thing(checks.name("thing", thing)), self._sensors.survey()
        self._engine.update_geometry(np.array(rows))
        self._sensors.report_poses(np.array([slot]))
        body = geometry.shape_body[rows[0]]
        if self.crowd.missing[slot, REGIONS.index(hand)]:
            raise ValueError(f"{self.crowd[character].name!r} has lost its {hand}, so that can hold nothing.")
        if geometry.body_tree[body] < 0 or geometry.body_dofs[body] != 6 or geometry.body_root[body] != body:
            raise ValueError(f"{thing!r} is fixed or jointed. Only a free body can be put in a hand.")
        solid = [row for row in rows if geometry.shape_body[row] == body and geometry.is_solid()[row]]
        if not solid:
            raise ValueError(f"{thing!r} has no solid shape to hold it by.")
        self._hands.attach(slot, arm, self._sensors.nearest_to_origin(solid))
        self._hands.drive(self._pool.active_slots, 0.0)

    def ray(self, origin: Vector, direction: Vector, reach: float | None = None) -> RayHit | None:
        """The first solid thing that a ray enters, within `reach` metres. A shape that it starts inside is ignored."""
        start, way = _checked_ray(origin, direction)
        reach_m = np.inf if reach is None else checks.number("reach", reach, 0)
        self._catch_up()
        return self._combat.ray(start, way, reach_m)[0]

    def shoot(
        self, origin: Vector, direction: Vector, severity: float = 0.7, *, by: Character | str | None = None,
        source: str | None = None,
    ) -> RayHit | None:  # fmt: skip
        """A shot along a ray: it wounds and pushes what it hits, and is heard within 20 m. Returns the hit.

        It passes through the character that it is fired `by` and what that holds, and does not startle that one.
        """
        start, way = _checked_ray(origin, direction)
        severity, shooter = checks.number("severity", severity, 0, 1), None if by is None else self.crowd[by]
        source = checks.name("source", source) if source is not None else shooter.name if shooter else None
        self._catch_up()
        with self._driving_new_puppets():
            return self._combat.shoot(start, way, severity, shooter.slot if shooter else NOBODY, source)

    def blast(
        self, point: Vector, newton_seconds: float = 300.0, radius: float = 4.0, *, source: str | None = None
    ) -> None:
        """An explosion, which throws and wounds what is within `radius` and not behind a wall, and is heard farther.

        `newton_seconds` is the impulse on a whole body at the centre, and falls evenly to 0 at the radius.
        """
        centre, source = np.array(checks.vector("point", point)), source and checks.name("source", source)
        strength = checks.number("newton_seconds", newton_seconds, 0, 1e5), checks.number("radius", radius, 0.01, 1000)
        self._catch_up()
        with self._driving_new_puppets():
            self._combat.blast(centre, *strength, source or None)

    def ground_height(self, point: Vector) -> float | None:
        """The height of the level's first solid surface straight below a point. Puppets and limbs do not count."""
        start = np.array(checks.vector("point", point))
        self._catch_up()
        self._sensors.survey()
        height = self._engine.ground_height(start, self._sensors.level_rows)
        return None if height is None else checks.number("Engine.ground_height()", height, -np.inf, np.inf)

    def body(self, character: Character | str, region: str) -> Any:
        """The engine's own object for one of a character's regions."""
        slot = self._slot_of(character)
        checks.index_of("region", region, REGIONS)
        return self._engine.body(slot, region)

    def pose_of(self, character: Character | str) -> "PuppetPose":
        """A character's `lodur.motion.Pose` in the world, which also has its height and its missing regions."""
        from lodur.motion.puppet_pose import puppet_pose  # importing `lodur.motion` would slow every start

        slot = self._figure_of(character)
        state = self._handover.pose(slot) if self._handover.is_kinematic(slot) else self._engine.get_state(slot)[0]
        return puppet_pose(state, self.crowd[character].height, self.crowd.missing[slot])

    def loose_limb_poses(self, character: Character | str) -> dict[str, "PuppetPose"]:
        """For each of a character's limbs that lies about, the pose of a puppet that has nothing but that limb."""
        from lodur.motion.puppet_pose import loose_limb_pose

        serial, removed = self.crowd.serials[self._figure_of(character)], set(self._engine.removed())
        return {
            LIMBS[limb]: loose_limb_pose(self._engine.get_state(limb_id)[0], rig.height, limb)
            for limb_id, (owner, rig, limb) in self._pool.loose_limbs.items()
            if owner == serial and limb_id not in removed
        }

    def loose_limbs(self) -> list[dict[str, Any]]:
        """Each severed limb, oldest first, as the engine's objects for its three regions."""
        if self._engine.take_reset():
            self._follow_reset()
        removed = set(self._engine.removed())
        return [
            {region: self._engine.body(limb_id, region) for region in limb_regions(loose.limb)}
            for limb_id, loose in self._pool.loose_limbs.items()
            if limb_id not in removed
        ]

    def clear_loose_limbs(self) -> None:
        """Take the severed limbs out of the world."""
        self._catch_up()
        self._pool.clear_loose_limbs()

    def remove_loose_limb(self, index: int) -> None:
        """Take one severed limb out of the world, by its place in `loose_limbs()`."""
        self._catch_up()
        limb_ids = list(self._pool.loose_limbs)
        if not limb_ids:
            raise ValueError("There is no loose limb.")
        self._pool.remove(limb_ids[checks.whole_number("index", index, 0, len(limb_ids) - 1)])

    def blow_ups(self) -> list[BlowUp]:
        """Drain the blow-ups that were contained. Called straight after the steps, it mends one before it is drawn."""
        self._contain(was_asked=True)
        return self._blow_ups.drain()

    def snapshot(self) -> bytes:
        """The crowd, the body, loose limbs, heat, and the engine's state of all that moves."""
        self._catch_up()
        physics = self._engine.snapshot()
        blobs = {name: value for name, value in physics.items() if isinstance(value, bytes)}
        facts = self._pool.snapshot() | {"carry_s": self._carry_s, "substeps": self.substeps}
        facts |= {"engine": {name: value for name, value in physics.items() if name not in blobs}}
        facts |= {"blobs": list(blobs), "level": self._sensors.level_digest()}
        facts |= {"body_saves": bool(self._body_calls.restore)}
        facts["planner"], outlines = self._sensors.planner.snapshot()
        facts["grips"], grips = self._hands.snapshot()
        blocks = [self.crowd.snapshot(), self._body_calls.snapshot(), *self._sensors.snapshot(), outlines, grips]
        facts["figures"], figures = self._handover.snapshot()
        blocks += [figures, *blobs.values()]
        return seal("stage", self._layout, facts, blocks)

    def restore(self, state: bytes) -> None:
        """Rewind to a snapshot of this level. One that is refused changes nothing."""
        facts, blocks = unseal("stage", self._layout, state)
        with refusing_damage():
            crowd, body, shapes, landings, outlines, grips, figures, *blobs = blocks
            level, body_saves = facts["level"], facts["body_saves"]
            physics = facts["engine"] | dict(zip(facts["blobs"], blobs, strict=True))
            carry_s = checks.number("carry_s", facts["carry_s"], 0, LONGEST_FRAME_S)
            most_steps = int(2 * LONGEST_FRAME_S / self._engine.step_s())
            substeps = checks.whole_number("substeps", facts["substeps"], 0, most_steps)
        self._forget_removed()
        if level != self._sensors.level_digest():
            raise ValueError(
                "This snapshot is of a level with other bodies. Put back those that it had, in their order."
            )
        if body_saves != bool(self._body_calls.restore):
            raise ValueError(f"This snapshot is of a stage with another kind of body than {type(self._body).__name__}.")
        labels = label_count(crowd)
        with refusing_damage():
            pool = self._pool.checked(facts)
            sensed = self._sensors.checked(shapes, landings, labels, len(pool.puppets))
            searches = self._sensors.planner.checked(facts["planner"], outlines)
            held = self._hands.checked(facts["grips"], grips, labels, sorted(pool.puppets))
            posed = self._handover.checked(facts["figures"], figures, sorted(pool.puppets))
        self._engine.check_snapshot(physics, [*sorted(pool.puppets), *pool.loose_limbs])

        self._restore_crowd_and_body(crowd, body)
        self._hands.clear()
        for slot in self._engine.keep_for(physics) if isinstance(self._engine, SharedEngine) else ():
            self._pool.remove(slot)
        self._pool.restore(pool)
        self._handover.restore(*posed)
        self._engine.restore(physics)
        self._sensors.restore(*sensed)
        self._sensors.planner.restore(searches)
        self._hands.restore(*held)
        if not body:
            for slot, rig in self._pool.rigs.items():
                self._body.fit(slot, rig)
        self._carry_s, self.substeps, self._stepped_s = carry_s, substeps, 0.0
        self._step_count.start_afresh()
        self._drive(self._follow_targets())
        self._contain(was_asked=True)
        self._blow_ups.drain()

    def _slot_of(self, character: Character | str) -> int:
        """Of a character that is simulated."""
        if self._handover.is_kinematic(slot := self._figure_of(character)):
            raise ValueError(f"{self.crowd[character].name!r} is kinematic, so it has no body. Call simulate first.")
        return slot

    def _figure_of(self, character: Character | str) -> int:
        character = self.crowd[character]
        if not self._handover.knows(character._slot):
            raise ValueError(f"{character.name!r} has no body: it was spawned in the crowd, not the stage.")
        return character._slot

    def _saving(self) -> "Saving":
        from lodur.host.saving import Saving  # importing the content store would slow every start

        return Saving(self._engine, self.crowd, self._pool, self._sensors, self._handover)

    def _name_thing(self, name: str) -> list[int]:
        if not self._engine.can_grip:
            raise ValueError(f"{type(self._engine).__name__} has no grips, so no hand can hold {name!r}.")
        self._catch_up()
        return self._sensors.name_thing(name)

    def _catch_up(self) -> None:
        """Take in all that the game has done since the last call. Calling it twice changes nothing."""
        engine, pool = self._engine, self._pool
        self._contain()
        if engine.take_reset():
            self._follow_reset()
        if has_changed := pool.differs(pool.active_slots):
            pool.remove_unbound()
        stepped_s = engine.take_stepped_s()
        if not engine.is_trusted:
            stepped_s = checks.number("Engine.take_stepped_s()", stepped_s, 0)
        if stepped_s > 0:
            self._stepped_s += stepped_s
            self._sensors.read(stepped_s)
        if has_changed:
            pool.match_limbs()
            self._contain()
        engine.follow_edits()

    def _follow_targets(self) -> JointDrives:
        body = self._body_calls
        if sense := body.sense:
            self._engine.read_states(self._pool.active_slots, self._poses, self._speeds)
            sense(self._poses, self._speeds, self.crowd.time)
        drives = body.track(self.crowd.body_targets)
        if drives is not body.known_good:
            body.check(drives)
        return drives

    def _drive(self, drives: JointDrives, dt: float = 0.0) -> None:
        self._update_sleep(self._pool.active_slots, drives.least_nm, drives.most_nm, dt)
        self._engine.drive(drives, self._may_sleep, dt)

    @contextmanager
    def _driving_new_puppets(self) -> Iterator[None]:
        """After a hand-over between ticks, the next step must not find the motors as their last owner left them."""
        slots = self._pool.active_slots
        yield
        if self._pool.active_slots is not slots:
            self._drive(self._follow_targets())

    def _contain(self, was_asked: bool = False) -> None:
        if self._engine.removed():
            self._forget_removed()
        try:
            stopped = self._engine.contain(self._pool.articulations, self.substeps, self._refit)
        except BlowUpError as error:
            raise BlowUpError(f"{error} The crowd's time is {self.crowd.time:.2f} s.") from None
        if stopped:
            names = {each.slot: each.name for each in self.crowd}
            owners: list[str | None] = [names[each] for each in stopped if self._pool.is_bound(each)]
            has_limb = any(each in self._pool.loose_limbs for each in stopped)
            self._blow_ups.add(self.crowd.time, owners + [None] * has_limb, was_asked)

    def _forget_removed(self) -> None:
        """The game may destroy a loose limb, but a puppet only along with its character."""
        for articulation in list(self._engine.removed()):
            if self._pool.is_bound(articulation):
                name = next(each.name for each in self.crowd if each.slot == articulation)
                raise ValueError(f"The puppet of {name!r} has left the world. Remove its character from the crowd too.")
            self._pool.remove(articulation)

    def _refit(self, articulations: list[int]) -> None:
        """Fit puppets afresh after a teleport, since the body's memory of their motion would throw them again."""
        for slot in articulations:
            if rig := self._pool.rigs.get(slot):
                self._body.fit(slot, rig)
        self._drive(self._follow_targets())

    def _follow_reset(self) -> None:
        """The game has reset its world. Characters keep their wounds and their objectives."""
        pool = self._pool
        pool.clear_loose_limbs()
        pool.remove_unbound()
        pool.limp_s[:] = 0
        self._hands.drop_all()
        self._sensors.forget_motion()
        for slot in pool.active_slots.tolist():
            self.crowd._restart_body(slot)
        self._sensors.report_poses(pool.active_slots)
        self._step_count.start_afresh()
        self._refit(pool.articulations)

    def _restore_crowd_and_body(self, crowd: bytes, body: bytes) -> None:
        """If either refuses its state, neither is changed."""
        if not (restore_body := self._body_calls.restore):
            return self.crowd.restore(crowd)
        before = self._body_calls.snapshot()
        restore_body(body)
        try:
            self.crowd.restore(crowd)
        except ValueError:
            restore_body(before)
            raise
