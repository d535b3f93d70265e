"""All that a life holds outside the core. A copy of it and a snapshot of the crowd make a moment."""

from typing import Literal

from msgspec import Struct

from lodur_harness.being.simulation.body import Body
from lodur_harness.being.simulation.orchard import Fruit
from lodur_harness.server.protocol.being import State, TrialName


class Status(Struct):
    body: Body
    fruit: list[Fruit]
    tick: int = 0
    died_tick: int | None = None
    state: State = "standing"
    state_tick: int = 0
    reason: str = "it has just been born"  # for the state
    motive: str = "it has just been born"  # for standing, sitting or going, once nothing prevents that
    laid_low: tuple[State, str] | None = None  # by the core: the state, and why
    rest: Literal["asked", "tired"] | None = None
    meal: tuple[int, str] = (0, "")  # the tick at which it ends, and why it began
    leap: str = "there is no ground under it"
    airway: Literal["clear", "water", "soil", "held"] = "clear"
    effort: float | None = None  # as last reported
    was_hungry: bool = False
    autonomy: bool = False
    trial: TrialName | None = None
    trial_tick: int = 0
    alert_until: int = 0  # a tick; till then it is looked at more often
