"""The pixel world's scenarios, which the wire protocol calls trials. Each sets conditions for a limited time."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import lodur.debug
from lodur_harness.being.simulation.body import TICKS_PER_SECOND
from lodur_harness.being.simulation.life import Life
from lodur_harness.server.protocol.being import TrialName

TOKENS_PER_SECOND = 40
OFFER_EVERY_S = 3
MIN_SPRINT_LENGTH = 40  # pixels


class Trial(NamedTuple):
    title: str
    description: str
    seconds: float
    each_second: Callable[[Life, int], None] = lambda life, second: None


def _offer_food(life: Life, second: int) -> None:
    if second % OFFER_EVERY_S == 0:
        try:
            life.eat("it is being overfed")
        except ValueError:
            life.log("trial", "refuses a helping: it is too full")


def _run_a_length(life: Life, second: int) -> None:
    body = life.status.body
    if body.goal_x is None and life.status.forced_state is None:
        with suppress(ValueError):  # the land may be edited in mid-sprint
            life.go(_far_end(life), "running", "it is sprinting")


def _far_end(life: Life) -> int:
    body = life.status.body
    end = max(life.terrain.reachable(body.x, body.y, 0), key=lambda x: abs(x - body.x), default=body.x)
    if abs(end - body.x) < MIN_SPRINT_LENGTH:
        raise ValueError(f"{life.character.name} has no room to sprint here.")
    return end


def _think(life: Life, second: int) -> None:
    life.character.think(TOKENS_PER_SECOND)


TRIALS: dict[TrialName, Trial] = {
    "starve": Trial("Starve", "Empties its gut and stops it foraging, until you feed it.", float("inf")),
    "overfeed": Trial("Overfeed", f"Offers a helping every {OFFER_EVERY_S} seconds for a minute.", 60, _offer_food),
    "sprint": Trial("Sprint", "Runs to and fro on dry land for a minute.", 60, _run_a_length),
    "hold_breath": Trial("Hold breath", "Holds its breath for a minute, or until it passes out.", 60),
    "think_hard": Trial("Think hard", f"Pays for {TOKENS_PER_SECOND} tokens a second for half a minute.", 30, _think),
}


def start(life: Life, name: TrialName) -> None:
    life.require_awake()
    if name == "sprint":
        _far_end(life)
    end(life, "another takes its place")
    life.status.trial = name
    life.status.trial_tick = life.status.tick
    life.log("trial", f"starts the scenario “{TRIALS[name].title}”", name)
    if name == "starve":
        for variable in (
            "food_waiting",
            *(f"track.{slot}" for slot in range(len(life.character.organs.stomach.track))),
        ):
            lodur.debug.set_variable(life.character, variable, 0.0)
    elif name == "sprint":
        life.go(_far_end(life), "running", "it is sprinting")


def step_one_second(life: Life) -> None:
    status = life.status
    if status.trial is None:
        return
    trial = TRIALS[status.trial]
    second = (status.tick - status.trial_tick - 1) // TICKS_PER_SECOND
    if not life.character.conscious and not (status.trial == "starve" and life.character.alive):
        end(life, "it has passed out" if life.character.alive else "it is dead")
    elif second >= trial.seconds:
        end(life, "its time is up")
    else:
        trial.each_second(life, second)


def end(life: Life, why: str) -> None:
    name = life.status.trial
    life.status.trial = None
    if name:
        life.log("trial", f"ends the scenario “{TRIALS[name].title}”: {why}", name)
    if name == "sprint":
        life.stop("the sprint is over")
