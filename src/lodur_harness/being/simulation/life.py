"""One being in its land: a character of the core, the sprite that is its body, and the fruit around it."""

from copy import deepcopy
from typing import Literal, NamedTuple

import lodur
from lodur_harness.being.land import Cell
from lodur_harness.being.simulation import orchard
from lodur_harness.being.simulation.body import (
    EFFORTS,
    RESTING_EFFORT,
    TICKS_A_SECOND,
    Body,
    Gait,
    feel_landing,
    report_effort,
)
from lodur_harness.being.simulation.status import Status
from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.being.sprites import MOUTH_HEIGHT
from lodur_harness.server.protocol.being import State
from lodur_harness.server.protocol.shared import Happening

MEAL_TICKS = 150
SLOWEST_PACE = 0.4
JUMPS_AT = ("startle", "withdrawal")
SUFFERING = ("writhe", "curl_up")
LOW_STATES = ("sitting", "unconscious", "dead")  # its mouth is at half the height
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


class Moment(NamedTuple):
    core: bytes
    status: Status


class Life:
    def __init__(self, name: str, terrain: Terrain) -> None:
        self.crowd, self.terrain = lodur.Crowd(capacity=1), terrain
        self.who = self.crowd.spawn(name, species="being")
        self.status = Status(Body(*terrain.birthplace()), orchard.first_fruit(terrain))
        self.happenings: list[Happening] = []  # for the log to take

    @property
    def time(self) -> float:
        return self.status.tick / TICKS_A_SECOND

    @property
    def age_s(self) -> float:
        return self.time if self.status.died_tick is None else self.status.died_tick / TICKS_A_SECOND

    def save(self) -> Moment:
        return Moment(self.crowd.snapshot(), deepcopy(self.status))

    def restore(self, moment: Moment) -> None:
        """Into today's land, which is not wound back."""
        self.crowd.restore(moment.core)
        self.status = deepcopy(moment.status)
        self.take_in(self.terrain)
        self.happenings.clear()

    def take_in(self, terrain: Terrain) -> None:
        self.terrain, body = terrain, self.status.body
        was_stuck, was_airborne = body.is_stuck, body.is_airborne
        body.settle(terrain)
        orchard.settle(self.status.fruit, terrain, self.time)
        if body.is_airborne and not was_airborne:
            self.status.leap = "the ground under it has gone"
        if body.is_stuck != was_stuck:
            self.note("world", "is held fast by soil" if body.is_stuck else "is free of the soil")
        self._choose_state()

    def advance(self, ticks: int) -> None:
        """The body and the core each run on what `sense` last told them of the other."""
        status, end = self.status, self.status.tick + ticks
        while status.tick < end and (status.body.is_airborne or status.state in ("walking", "running")):
            status.tick += 1
            self._move()
        status.tick = end
        orchard.drop(status.fruit, ticks)
        self.crowd.tick(ticks / TICKS_A_SECOND)

    def sense(self, events: list[lodur.Event]) -> None:
        """Let the body follow the core, and tell the core what the body is doing."""
        status, body, who = self.status, self.status.body, self.who
        self._follow_core(events)
        if status.meal[0] and status.tick >= status.meal[0]:
            status.meal = (0, "")
            status.motive = "it has finished eating" if body.goal_x is None and not status.rest else status.motive
        self._choose_state()
        if body.goal_x is not None:
            body.pace = SLOWEST_PACE + (1 - SLOWEST_PACE) * who.vigour
        if (effort := EFFORTS.get(status.state, RESTING_EFFORT)) != status.effort:
            status.effort = effort
            report_effort(self.crowd, who, effort)
        if body.hard_landing:
            feel_landing(who, body.hard_landing)
            body.hard_landing = 0.0
        if status.died_tick is None:
            self._mind_airway()
            if who.hungry != status.was_hungry:
                status.was_hungry = not status.was_hungry
                self.note("hunger", "is hungry: its glucose is low" if status.was_hungry else "is no longer hungry")

    def go(self, x: int, gait: Gait, why: str) -> None:
        self.require_awake()
        if self.status.body.is_stuck:
            raise ValueError(f"{self.who.name} is held fast by soil. Erase it to set {self.who.name} free.")
        self.status.body.goal_x, self.status.body.gait, self.status.rest, self.status.motive = x, gait, None, why
        self._choose_state()

    def stop(self, why: str, rest: Literal["asked", "tired"] | None = None) -> None:
        """Stand still, or with `rest`, sit."""
        self.status.body.goal_x, self.status.rest, self.status.motive = None, rest, why
        self._choose_state()

    def eat(self, why: str, amount: float = 1.0) -> None:
        self.require_awake()
        try:
            self.who.feed(amount)
        except ValueError:
            raise ValueError(f"{self.who.name} is too full for another helping.") from None
        self.status.meal = (self.status.tick + MEAL_TICKS, why)
        self._choose_state()

    def require_alive(self) -> None:
        if not self.who.alive:
            raise ValueError(f"{self.who.name} is dead, and death lasts. Scrub back, or start a new being.")

    def require_awake(self) -> None:
        self.require_alive()
        if not self.who.conscious:
            raise ValueError(f"{self.who.name} is unconscious.")

    def note(self, kind: str, words: str, cause: str | None = None, notable: bool = True) -> None:
        name = self.who.name
        self.happenings.append(Happening(self.time, name, kind, None, cause, None, f"{name} {words}", notable))

    def _move(self) -> None:
        status, body = self.status, self.status.body
        outcome = body.fall(self.terrain) if body.is_airborne else body.walk(self.terrain)
        if outcome in _STOPS:
            self.stop("soil holds it fast" if body.is_stuck else _STOPS[outcome])
        elif outcome:
            if outcome == "slipped":
                status.leap = "it has stepped off an edge"
            elif body.goal_x is None and not status.rest:
                status.motive = "it has landed"
            self._choose_state()

    def _follow_core(self, events: list[lodur.Event]) -> None:
        status, who, before = self.status, self.who, self.status.laid_low
        for event in events:
            cause = (event.cause or "").replace("_", " ")
            if event.kind == "died":
                status.died_tick, status.laid_low = status.tick, ("dead", f"it died of {cause}")
            elif event.kind == "passed_out":
                status.laid_low = ("unconscious", f"it passed out from {cause}")
            elif event.kind == "woke":
                status.laid_low = None
            elif event.kind in JUMPS_AT and status.laid_low is None and not status.body.is_airborne:
                status.leap = "a startle made it jump" if event.kind == "startle" else "pain made it jump"
                status.body.jump()
        if events and who.conscious:
            status.laid_low = ("sitting", "it hurts too much to stand") if who.behaviour in SUFFERING else None
        if status.laid_low != before:
            status.meal = (0, "")
            self.stop("it has come round" if before and before[0] == "unconscious" else "the pain has eased")

    def _mind_airway(self) -> None:
        status, body = self.status, self.status.body
        cell = self.terrain.cell(body.x, body.y - MOUTH_HEIGHT // (2 if status.state in LOW_STATES else 1))
        before = status.airway
        if cell != Cell.NONE:
            status.airway = "water" if cell == Cell.WATER else "soil"
        else:
            status.airway = "held" if status.trial == "hold_breath" else "clear"
        if self.who.airway_blocked != (status.airway != "clear"):
            self.who.block_airway(status.airway != "clear")
        if status.airway != before:
            words = {"clear": "breathes again", "held": "holds its breath"}
            self.note("breath", words.get(status.airway, f"cannot breathe: its mouth is under {status.airway}"))

    def _choose_state(self) -> None:
        status, body = self.status, self.status.body
        state: State
        if status.laid_low:
            state, reason = status.laid_low
        elif body.is_airborne:
            state, reason = "falling", status.leap
        elif status.meal[0]:
            state, reason = "eating", status.meal[1]
        else:
            state = body.gait if body.goal_x is not None else "sitting" if status.rest else "standing"
            reason = status.motive
        if (state, reason) != (status.state, status.reason):
            if state != status.state:
                status.state, status.state_tick = state, status.tick
            status.reason = reason
            self.note("state", f"{_VERBS[state]}: {reason}", state, notable=state in ("eating", "sitting", "running"))
