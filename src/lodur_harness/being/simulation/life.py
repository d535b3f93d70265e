"""One being in its land: its character in the core, its body, and the fruit around it."""

from copy import deepcopy
from typing import Literal, NamedTuple

from msgspec import Struct

import lodur
from lodur_harness.being.land import Cell
from lodur_harness.being.simulation import orchard
from lodur_harness.being.simulation.body import (
    EFFORTS,
    RESTING_EFFORT,
    TICKS_PER_SECOND,
    Body,
    Gait,
    feel_landing,
    report_effort,
)
from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.being.sprites import MOUTH_HEIGHT
from lodur_harness.server.protocol.being import State, TrialName
from lodur_harness.server.protocol.shared import LogEntry
from lodur_harness.trace.captions import cause_in_words, declared

MEAL_TICKS = 150
MIN_PACE = 0.4
JUMPS_AT = ("startle", "withdrawal")
SUFFERING = {name for name, each in declared().behaviours.items() if each.suffering and each.grounded}
LOW_STATES = ("sitting", "unconscious", "dead")  # in these states the mouth is at half its standing height
_STOPS = {"arrived": "it has arrived", "blocked": "a wall is in the way"}
_VERBS = {
    "standing": "stands",
    "sitting": "sits",
    "walking": "walks",
    "running": "runs",
    "eating": "eats",
    "falling": "is in the air",
    "unconscious": "lies unconscious",
    "dead": "lies dead",
}


class Order(NamedTuple):
    """A request that the being has agreed to in the chat."""

    verb: str
    goal_x: int | None = None


class Status(Struct):
    """A life's state outside the core. With a snapshot of the crowd, it makes a `Snapshot`."""

    body: Body
    fruit: list[orchard.Fruit]
    tick: int = 0
    died_tick: int | None = None
    state: State = "standing"
    state_tick: int = 0
    reason: str = "it has just been born"  # why the being is in this state
    goal_reason: str = "it has just been born"  # why it stands, sits or walks when nothing overrides that
    forced_state: tuple[State, str] | None = None  # a state that the core imposes, and why
    rest: Literal["asked", "tired"] | None = None
    meal: tuple[int, str] = (0, "")  # the tick at which the meal ends, and why it began
    airborne_reason: str = "there is no ground under it"
    airway: Literal["clear", "water", "soil", "held"] = "clear"
    effort: float | None = None  # as last reported to the core
    was_hungry: bool = False
    autonomy: bool = False
    trial: TrialName | None = None
    trial_tick: int = 0
    order: Order | None = None
    fast_poll_until: int = 0  # until this tick the core's events are polled more often


class Snapshot(NamedTuple):
    core: bytes
    status: Status


class Life:
    def __init__(self, name: str, terrain: Terrain, seed: int = 0) -> None:
        self.crowd = lodur.Crowd(capacity=1, seed=seed)
        self.seed = int(seed)
        self.terrain = terrain
        self.character = self.crowd.spawn(name, species="being")
        self.status = Status(Body(*terrain.spawn_point()), orchard.first_fruit(terrain, self.seed))
        self.log_entries: list[LogEntry] = []  # the playback drains these into the history
        self.remarks: list[str] = []  # and these into the chat

    @property
    def time(self) -> float:
        return self.status.tick / TICKS_PER_SECOND

    @property
    def age_s(self) -> float:
        return self.time if self.status.died_tick is None else self.status.died_tick / TICKS_PER_SECOND

    def save(self) -> Snapshot:
        return Snapshot(self.crowd.snapshot(), deepcopy(self.status))

    def restore(self, snapshot: Snapshot) -> None:
        """Restores a snapshot into the current terrain, since the land is not part of a snapshot."""
        self.crowd.restore(snapshot.core)
        self.status = deepcopy(snapshot.status)
        self.set_terrain(self.terrain)
        self.log_entries.clear()

    def set_terrain(self, terrain: Terrain) -> None:
        """Replaces the terrain, and fits the body and the fruit to it."""
        self.terrain = terrain
        body = self.status.body
        was_stuck = body.is_stuck
        was_airborne = body.is_airborne
        body.settle(terrain)
        orchard.settle(self.status.fruit, terrain, self.time)
        if body.is_airborne and not was_airborne:
            self.status.airborne_reason = "the ground under it has gone"
        if body.is_stuck != was_stuck:
            self.log("world", "is held fast by soil" if body.is_stuck else "is free of the soil")
        self._choose_state()

    def advance(self, ticks: int) -> None:
        """Steps the body and the core, each with what `sync_with_core` last told it of the other."""
        status = self.status
        end = status.tick + ticks
        while status.tick < end and (status.body.is_airborne or status.state in ("walking", "running")):
            status.tick += 1
            self._move()
        status.tick = end
        orchard.drop(status.fruit, ticks)
        self.crowd.tick(ticks / TICKS_PER_SECOND)

    def sync_with_core(self, events: list[lodur.Event]) -> None:
        """Applies the core's events to the body, and reports the body's effort, landing and airway to the core."""
        status = self.status
        body = status.body
        character = self.character
        self._apply_events(events)
        if status.meal[0] and status.tick >= status.meal[0]:
            status.meal = (0, "")
            status.goal_reason = (
                "it has finished eating" if body.goal_x is None and not status.rest else status.goal_reason
            )
        self._choose_state()
        if body.goal_x is not None:
            body.pace = MIN_PACE + (1 - MIN_PACE) * character.vigour
        if (effort := EFFORTS.get(status.state, RESTING_EFFORT)) != status.effort:
            status.effort = effort
            report_effort(self.crowd, character, effort)
        if body.hard_landing:
            feel_landing(character, body.hard_landing)
            body.hard_landing = 0.0
        if status.died_tick is None:
            self._update_airway()
            if character.hungry != status.was_hungry:
                status.was_hungry = not status.was_hungry
                self.log("hunger", "is hungry: its glucose is low" if status.was_hungry else "is no longer hungry")

    def go(self, x: int, gait: Gait, why: str) -> None:
        self.require_awake()
        if self.status.body.is_stuck:
            raise ValueError(f"{self.character.name} is held fast by soil. Erase the soil in foreground.png.")
        self.status.body.goal_x = x
        self.status.body.gait = gait
        self.status.rest = None
        self.status.goal_reason = why
        self._choose_state()

    def stop(self, why: str, rest: Literal["asked", "tired"] | None = None) -> None:
        """Clears the goal. The being stands still, or sits if `rest` is given."""
        self.status.body.goal_x = None
        self.status.rest = rest
        self.status.goal_reason = why
        self._choose_state()

    def eat(self, why: str, amount: float = 1.0) -> None:
        self.require_awake()
        try:
            self.character.feed(amount)
        except lodur.StomachFullError:
            raise lodur.StomachFullError(f"{self.character.name} is too full for another helping.") from None
        self.status.meal = (self.status.tick + MEAL_TICKS, why)
        self._choose_state()

    def eat_fruit(self, fruit: orchard.Fruit, why: str) -> None:
        self.eat(why)
        self.status.fruit.remove(fruit)
        self.status.body.facing = 1 if fruit.x >= self.status.body.x else -1

    def require_alive(self) -> None:
        if not self.character.alive:
            raise ValueError(f"{self.character.name} is dead, and death lasts.")

    def require_awake(self) -> None:
        self.require_alive()
        if not self.character.conscious:
            raise ValueError(f"{self.character.name} is unconscious.")

    def log(self, kind: str, words: str, cause: str | None = None, notable: bool = True) -> None:
        name = self.character.name
        self.log_entries.append(LogEntry(self.time, name, kind, None, cause, None, f"{name} {words}", notable))

    def _move(self) -> None:
        status = self.status
        body = status.body
        outcome = body.fall(self.terrain) if body.is_airborne else body.walk(self.terrain)
        if outcome in _STOPS:
            self.stop("soil holds it fast" if body.is_stuck else _STOPS[outcome])
        elif outcome:
            if outcome == "slipped":
                status.airborne_reason = "it has stepped off an edge"
            elif body.goal_x is None and not status.rest:
                status.goal_reason = "it has landed"
            self._choose_state()

    def _apply_events(self, events: list[lodur.Event]) -> None:
        status = self.status
        character = self.character
        before = status.forced_state
        for event in events:
            cause = cause_in_words(event.cause or "")
            if event.kind == "died":
                status.died_tick = status.tick
                status.forced_state = ("dead", f"it died of {cause}")
            elif event.kind == "passed_out":
                status.forced_state = ("unconscious", f"it passed out from {cause}")
            elif event.kind == "woke":
                status.forced_state = None
            elif event.kind in JUMPS_AT and status.forced_state is None and not status.body.is_airborne:
                status.airborne_reason = "a startle made it jump" if event.kind == "startle" else "pain made it jump"
                status.body.jump()
        if events and character.conscious:
            status.forced_state = (
                ("sitting", "it hurts too much to stand") if character.behaviour in SUFFERING else None
            )
        if status.forced_state != before:
            status.meal = (0, "")
            self.stop("it has come round" if before and before[0] == "unconscious" else "the pain has eased")

    def _update_airway(self) -> None:
        status = self.status
        body = status.body
        cell = self.terrain.cell(body.x, body.y - MOUTH_HEIGHT // (2 if status.state in LOW_STATES else 1))
        before = status.airway
        if cell != Cell.NONE:
            status.airway = "water" if cell == Cell.WATER else "soil"
        else:
            status.airway = "held" if status.trial == "hold_breath" else "clear"
        if self.character.airway_blocked != (status.airway != "clear"):
            self.character.block_airway(status.airway != "clear")
        if status.airway != before:
            words = {"clear": "breathes again", "held": "holds its breath"}
            self.log("breath", words.get(status.airway, f"cannot breathe: its mouth is under {status.airway}"))

    def _choose_state(self) -> None:
        status = self.status
        body = status.body
        state: State
        if status.forced_state:
            state, reason = status.forced_state
        elif body.is_airborne:
            state = "falling"
            reason = status.airborne_reason
        elif status.meal[0]:
            state = "eating"
            reason = status.meal[1]
        else:
            state = body.gait if body.goal_x is not None else "sitting" if status.rest else "standing"
            reason = status.goal_reason
        if (state, reason) != (status.state, status.reason):
            if state != status.state:
                status.state = state
                status.state_tick = status.tick
            status.reason = reason
            self.log("state", f"{_VERBS[state]}: {reason}", state, notable=state in ("eating", "sitting", "running"))
