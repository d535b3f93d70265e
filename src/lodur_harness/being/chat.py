"""The pixel world's `voice.Host`: describes the being to the chat, and carries out requests."""

from collections.abc import Callable, Sequence
from itertools import islice

import lodur
from lodur_harness.being import commands
from lodur_harness.being.land import Cell
from lodur_harness.being.playback.playback import Playback
from lodur_harness.being.simulation import autonomy, orders, trials
from lodur_harness.being.simulation.body import Gait
from lodur_harness.being.simulation.life import Life, Order
from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.being.sprites import BODY_WIDTH, MOUTH_HEIGHT
from lodur_harness.voice import Request, Situation, Verb

ASKED = "you asked it to"
REQUEST_DISTANCES = {"walking": 120, "running": 300}  # pixels, for a request that gives only a direction
CHAT_LOG_ENTRIES = 40  # log entries that the chat is given


class BeingChatHost:
    verbs: Sequence[Verb] = ("eat", "forage", "walk", "run", "sit", "stand", "stop", "hold_breath", "breathe")

    def __init__(self, playback: Callable[[], Playback]) -> None:
        self._playback = playback

    def character(self, who: str) -> lodur.Character:
        return self._playback().life.crowd[who]

    def situation(self, who: str) -> Situation:
        life = self._playback().life
        log = self._playback().history.log_entries
        state = life.status.state
        body = life.status.body
        doing = f"{state} to the {'right' if body.facing == 1 else 'left'}" if state in REQUEST_DISTANCES else state
        recent = islice((each for each in reversed(log) if each.time <= life.time), CHAT_LOG_ENTRIES)
        return Situation(life.time, doing, _place(life), life.age_s, list(recent)[::-1])

    def carry_out(self, who: str, request: Request) -> str | None:
        life = self._playback().life
        match request.verb:
            case "eat":
                try:
                    commands.feed(life, 1.0)
                except ValueError:
                    raise ValueError("I am too full for another helping.") from None
            case "forage":
                _forage(life)
            case "walk" | "run":
                return _go(life, request)
            case "sit" | "stand" | "stop":
                _keep_still(life, request.verb)
            case "hold_breath":
                trials.start(life, "hold_breath")
                life.status.order = Order("hold_breath")
                return "I can keep it up for a minute at most."
            case "breathe":
                if life.status.airway in ("water", "soil"):
                    raise ValueError(f"My mouth is under {life.status.airway}.")
                if life.status.trial == "hold_breath":
                    trials.end(life, ASKED)
                if life.status.order == Order("hold_breath"):
                    life.status.order = None
        return None


def _require_mobile(life: Life) -> None:
    if life.status.forced_state:
        raise ValueError("It hurts too much to stand.")
    if life.status.body.is_stuck:
        raise ValueError("Soil holds me fast.")


def _forage(life: Life) -> None:
    _require_mobile(life)
    if (nearest := autonomy.nearest_fruit(life)) is None:
        raise ValueError("There is no fallen fruit that I can get to.")
    if life.status.trial == "starve":
        trials.end(life, orders.FETCHING)
    commands.send(life, nearest[0], "walking", orders.FETCHING)
    life.status.order = Order("forage", nearest[0])


def _go(life: Life, request: Request) -> str | None:
    """Sets off, to a place where the being can breathe. Returns what will stop it short, if anything will."""
    _require_mobile(life)
    body = life.status.body
    if body.is_airborne:
        raise ValueError("I am in the air.")
    gait: Gait = "running" if request.verb == "run" else "walking"
    way = {"left": -1, "right": 1, None: body.facing}[request.side]
    goal, obstacle = _safe_goal(life, way, REQUEST_DISTANCES[gait])
    if goal is None:
        raise ValueError(f"There is {obstacle} that way.")
    commands.send(life, goal, gait, ASKED)
    life.status.order = Order(request.verb, goal)
    return obstacle and f"There is {obstacle} that way, so I will stop short of it."


def _safe_goal(life: Life, way: int, distance: int) -> tuple[int | None, str | None]:
    """Returns the farthest safe column within `distance`, and what lies beyond it. From deep water, any distance."""
    terrain = life.terrain
    start = x = life.status.body.x
    y = life.status.body.y
    is_wading_out = not _can_sit(terrain, x, y)
    safe: list[int] = []
    obstacle = None
    while obstacle is None and (not safe or abs(x - start) < distance + BODY_WIDTH):
        x += way
        row = terrain.step_row(x, y)
        if row is None:
            obstacle = "a wall"
        elif terrain.fits(x, row + 1):
            obstacle = "a drop"
            del safe[-BODY_WIDTH:]  # the body can hang over an edge by its trunk
        elif _can_sit(terrain, x, y := row):
            safe.append(x)
        elif safe or not is_wading_out:
            obstacle = "deep water"
    if not safe:
        return None, "no dry ground" if is_wading_out else obstacle
    goal = min(safe, key=lambda column: abs(abs(column - start) - distance))
    return goal, obstacle if abs(goal - start) < distance else None


def _can_sit(terrain: Terrain, x: int, y: int) -> bool:
    """Whether the being could breathe here even if it sat or fainted."""
    return terrain.cell(x, y - MOUTH_HEIGHT // 2) == Cell.NONE


def _keep_still(life: Life, verb: Verb) -> None:
    status = life.status
    body = status.body
    if verb == "stand" and status.forced_state:
        raise ValueError("It hurts too much to stand.")
    if verb == "sit" and not _can_sit(life.terrain, body.x, body.y):
        raise ValueError("I could not breathe if I sat here.")
    if body.goal_x is not None and status.airway == "water":
        raise ValueError("I would drown if I stopped here.")
    if verb == "stop":
        trials.end(life, ASKED)
        status.meal = (0, "")
    was_sitting = verb == "stop" and status.rest is not None
    commands.halt(life, ASKED)
    if verb == "sit" or was_sitting:
        life.stop(ASKED, rest="asked")
    status.order = Order(verb)


def _place(life: Life) -> str:
    status = life.status
    if status.body.is_stuck:
        return "buried in soil" if status.airway == "soil" else "stuck in soil"
    if status.body.is_wading(life.terrain):
        return "under water" if status.airway == "water" else "in shallow water"
    return "in the air" if status.body.is_airborne else "on dry ground"
