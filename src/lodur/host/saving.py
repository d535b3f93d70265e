"""Turns a stage into a saved game, and back. A stage imports this only when it saves or loads."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lodur import debug
from lodur.api.character import Character
from lodur.api.crowd import Crowd
from lodur.api.species import Species
from lodur.body import Rig
from lodur.content.documents import differences
from lodur.content.game_file import NAME, read_game, write_game
from lodur.content.saved_game import GameDocument, SavedCharacter, SavedGrip, SavedLimb, SavedMotion, SavedObjective
from lodur.core.model.anatomy import HANDS, HINGE, LIMB_MUSCLE, LIMBS, MUSCLES, REGIONS
from lodur.core.model.clock import STEPS_PER_SECOND
from lodur.core.model.objectives import OBJECTIVE_TABLE, Drag, GoTo, Objective, Take
from lodur.host.engine import NOBODY, Engine
from lodur.host.kinematic.handover import Handover
from lodur.host.kinematic.needs import FALLING_SPEED
from lodur.host.kinematic.records import NO_NEED, URGENT_NEED
from lodur.host.limbs import LOOSE_HINGES
from lodur.host.pool import LooseLimb, PuppetPool
from lodur.host.sensing.sensors import Sensors
from lodur.jit import Array

BURIED_M = 0.05  # a puppet that is deeper in the level than this is moved out
_OBJECTIVES = {each.name: each for each in OBJECTIVE_TABLE}


class Saving:
    def __init__(self, engine: Engine, crowd: Crowd, pool: PuppetPool, sensors: Sensors, handover: Handover) -> None:
        self._engine, self._crowd, self._pool, self._sensors, self._handover = engine, crowd, pool, sensors, handover

    def save(self, path: Path) -> None:
        characters = [each for each in self._crowd if self._handover.knows(each.slot)]
        names = {each._serial: each.name for each in characters}
        limbs = (
            SavedLimb(
                LIMBS[limb],
                names.get(owner),
                rig.height,
                rig.weight,
                _motion(self._engine.get_state(key), _hinges(limb)),
            )
            for key, (owner, rig, limb) in self._pool.loose_limbs.items()
        )
        saved = tuple(map(self._saved, characters))
        write_game(path, GameDocument(NAME, "", self._crowd.time, saved, tuple(limbs), self._engine.get_things()))

    def _saved(self, character: Character) -> SavedCharacter:
        slot, me = character.slot, character._me
        figure, is_kinematic = self._handover.figures[slot], self._handover.is_kinematic(slot)
        state = (self._handover.pose(slot), figure["speed"]) if is_kinematic else self._engine.get_state(slot)
        return SavedCharacter(
            character.name,
            _motion(state, MUSCLES),
            character.species.name,
            differences(character.species, Species.named("human")),
            character.resolve,
            character.frozen,
            character.height,
            character.weight,
            character.lost_limbs,
            character.tourniquets,
            debug.condition(character),
            character.cause_of_death,
            character.airway_blocked,
            {region: level for region, level in character.flames.items() if level},
            _plain(me["fear_world"]),
            _saved_objective(character),
            tuple(self._saved_grips(character)),
            _plain(me["look_world"]) if me["has_look"] else None,
            {hand: _plain(me["aim_world"][arm]) for arm, hand in enumerate(HANDS) if me["aiming_mask"] >> arm & 1},
            not is_kinematic,
            bool(figure["is_posed"]),
            bool(figure["is_following"]),
            float(me["stoop"]),
            _motion((figure["given"], np.zeros_like(state[1])), MUSCLES) if figure["fade_left_s"] else None,
            is_kinematic and bool(figure["need"] == URGENT_NEED),
        )

    def _saved_grips(self, character: Character) -> Iterator[SavedGrip]:
        hands, world = self._sensors.hands, self._sensors.survey()
        for hand, name in character.holding.items():
            arm = HANDS.index(hand)
            grip, hold = hands.grips[2 * character.slot + arm], hands.holds[2 * character.slot + arm]
            row = int(grip["row"])
            region = REGIONS[world.shape_region[row]] if world.shape_slot[row] != NOBODY else None
            rows = [] if region else self._rows_of(name)
            yield SavedGrip(
                hand,
                name,
                region,
                rows.index(row) if row in rows else 0,
                float(hold["kilograms"]),
                _plain(grip["anchor_in_hand"]),
                _plain(grip["anchor_in_shape"]),
                _plain(grip["shape_in_hand"]),
                bool(hold["is_seated"]),
                bool(character._me["grasping_mask"] >> arm & 1),
                None if region or row in rows else _plain(world.shape_position[row]),
            )

    def _rows_of(self, name: str) -> list[int]:
        try:
            return self._sensors.name_thing(name) if self._engine.can_grip else []
        except ValueError:
            return []

    def load(self, path: Path) -> list[str]:
        game = read_game(path)
        if len(game.characters) > self._crowd.capacity:
            raise ValueError(
                f"{path} has {len(game.characters)} characters, and there is room for {self._crowd.capacity}."
            )
        try:  # so that a game which is refused changes nothing
            trial = Crowd(max(len(game.characters), 1))
            objectives = [_revive(trial, each)[1] for each in game.characters]
            rigs = [Rig(each.height, each.weight) for each in game.limbs]
        except (ValueError, TypeError) as error:
            raise ValueError(f"{path} cannot be loaded: {error}") from None

        handles = {each.name: each for each in self._crowd if self._handover.knows(each.slot)}
        if len(game.characters) + len(self._crowd) - len(handles) > self._crowd.capacity or any(
            each.name in self._crowd and each.name not in handles for each in game.characters
        ):
            raise ValueError(f"{path} cannot be loaded beside the characters that were spawned in the crowd alone.")
        for character in handles.values():
            self._crowd.remove(character)
        self._pool.remove_unbound()
        self._pool.clear_loose_limbs()
        self._crowd._tables.steps = round(game.time_s * STEPS_PER_SECOND)
        notes = list(self._load_things(game.things))
        for saved in game.characters:
            self._crowd._adopt(handles.get(saved.name), character := _revive(self._crowd, saved)[0])
            notes += self._load_body(character, saved)
        for limb, rig in zip(game.limbs, rigs, strict=True):
            serial = self._crowd[limb.owner]._serial if limb.owner in self._crowd else self._crowd._tables.next_serial()  # type: ignore[index]
            key = self._pool.add_loose_limb(LooseLimb(serial, rig, index := LIMBS.index(limb.limb)))
            self._engine.set_state(key, *_state(limb.motion, _hinges(index)))
        for saved, objective in zip(game.characters, objectives, strict=True):
            notes += self._load_wishes(self._crowd[saved.name], saved, objective)
        self._crowd.events()
        return notes

    def _load_things(self, saved: dict[str, list[float]]) -> Iterator[str]:
        present, fitting = self._engine.get_things(), {}
        for name, numbers in saved.items():
            if name not in present:
                yield f"The level no longer has {name!r}."
            elif len(numbers) != len(present[name]):
                yield f"{name!r} has other joints than it had, and is left as it is."
            else:
                fitting[name] = numbers
        self._engine.set_things(fitting)

    def _load_body(self, character: Character, saved: SavedCharacter) -> Iterator[str]:
        slot, handover = character.slot, self._handover
        pose, speed = _state(saved.motion, MUSCLES)
        handover.enrol(character)
        handover.put(slot, pose)
        figure = handover.figures[slot]
        figure["given"], figure["speed"], figure["is_posed"] = pose, speed, saved.is_posed
        figure["is_following"] = saved.is_following and saved.is_posed
        if saved.fades_to:
            figure["given"], figure["is_following"] = _state(saved.fades_to, MUSCLES)[0], 0
            handover.resume(slot)
        figure["need"] = URGENT_NEED if saved.awaits_body else NO_NEED
        if not (saved.is_simulated or not (saved.is_posed or handover.is_shared)):
            return
        if not handover.has_room():
            figure["steady_s"], figure["need"] = 0.0, URGENT_NEED if abs(speed[2]) > FALLING_SPEED else NO_NEED
            yield f"No simulated body is free for {saved.name!r}, which keeps its pose until one is."
            return
        # What moves was saved as it stood, so only fixed shapes can be new in its way.
        moved_m, left_m = handover.move_clear(slot, self._sensors.fixed_level(), BURIED_M)
        if moved_m or left_m:
            figure["speed"] = 0.0
            if left_m:
                yield f"{saved.name!r} is inside the level, and there is no room near by."
            else:
                yield f"{saved.name!r} was inside the level, and has been moved {moved_m:.1f} m."
        handover.simulate(slot, may_move=False)

    def _load_wishes(self, character: Character, saved: SavedCharacter, objective: Objective | None) -> Iterator[str]:
        for grip in saved.grips:
            if (row := self._row_for(grip)) is None or self._handover.is_kinematic(character.slot):
                yield f"{saved.name!r} no longer holds {grip.name!r}."
            else:
                self._sensors.hands.regrip(
                    character.slot,
                    HANDS.index(grip.hand),
                    row,
                    self._crowd.source_id(grip.name) if grip.name else 0,
                    grip,
                )
        if not (objective and saved.objective) or (
            saved.objective.is_done and isinstance(objective, GoTo | Take | Drag)
        ):
            return
        try:
            character.want(objective, saved.objective.pull)
            if saved.objective.waypoints is not None:
                character.follow_waypoints(saved.objective.waypoints)
        except ValueError as error:
            yield f"{saved.name!r} has lost its objective. {error}"

    def _row_for(self, grip: SavedGrip) -> int | None:
        if grip.shape_at:
            level = self._sensors.level_rows
            is_there = np.abs(self._sensors.survey().shape_position[level] - grip.shape_at).max(axis=1) < 1e-3
            return int(level[is_there][0]) if is_there.any() and self._engine.can_grip else None
        if grip.region is None:
            rows = self._rows_of(grip.name)
            return rows[grip.shape] if grip.shape < len(rows) else None
        if grip.name not in self._crowd or not self._pool.is_bound(slot := self._crowd[grip.name].slot):
            return None
        return (
            int(self._sensors.survey().puppet_shapes[slot, REGIONS.index(grip.region)])
            if self._engine.can_grip
            else None
        )


def _revive(crowd: Crowd, saved: SavedCharacter) -> tuple[Character, Objective | None]:
    """Spawns it with all that needs no body, and makes its objective."""
    species = Species(saved.species, saved.parameters)
    build = {"height": saved.height, "weight": saved.weight}
    character = crowd.spawn(saved.name, species, saved.resolve, frozen=saved.frozen, without=saved.lost_limbs, **build)  # type: ignore[arg-type]
    for limb in saved.tourniquets:
        character.tourniquet(limb)
    if saved.airway_blocked:
        character.block_airway()
    debug.set_condition(character, saved.condition or debug.condition(character), saved.cause_of_death)
    me = character._me
    me["fear_world"], me["stoop"], me["lifting"] = saved.feared, saved.stoop, saved.stoop > 0
    for region, level in saved.flames.items():
        me["flames"][REGIONS.index(region)] = level
        me["flame_mask"] |= (level > 0) << REGIONS.index(region)
    character.look_at(saved.looks_at)
    for hand, point in saved.aims.items():
        character.aim(hand, point)
    if saved.objective is None:
        return character, None
    if saved.objective.kind not in _OBJECTIVES:
        raise ValueError(f"{saved.name!r} has the unknown objective {saved.objective.kind!r}.")
    return character, _OBJECTIVES[saved.objective.kind].python_class(**saved.objective.fields)


def _saved_objective(character: Character) -> SavedObjective | None:
    if (objective := character.objective) is None:
        return None
    fields = {name: list(each) if isinstance(each, tuple) else each for name, each in vars(objective).items()}
    me = character._me
    is_own = isinstance(objective, GoTo) and me["route_objective_serial"] == me["objective_serial"]
    assert objective._kind
    return SavedObjective(
        objective._kind.name, fields, character.pull, bool(me["arrived"]), list(character.route) if is_own else None
    )


def _hinges(limb: int) -> Sequence[str]:
    return MUSCLES[LIMB_MUSCLE[limb] + HINGE :][:LOOSE_HINGES]


def _motion(state: tuple[Array, Array], muscles: Sequence[str]) -> SavedMotion:
    pose, speed = state
    joints = (dict(zip(muscles, each.tolist(), strict=True)) for each in (pose[7:], speed[6:]))
    return SavedMotion(_plain(pose[:3]), _plain(pose[3:7]), _plain(speed[:3]), _plain(speed[3:6]), *joints)


def _state(motion: SavedMotion, muscles: Sequence[str]) -> tuple[Array, Array]:
    rotation = np.array(motion.rotation) / np.linalg.norm(motion.rotation)
    pose = np.array([*motion.position, *rotation, *(motion.angles.get(each, 0.0) for each in muscles)])
    return pose, np.array(
        [*motion.velocity, *motion.angular_velocity, *(motion.speeds.get(each, 0.0) for each in muscles)]
    )


def _plain(values: Array) -> Any:
    return tuple(values.tolist())
