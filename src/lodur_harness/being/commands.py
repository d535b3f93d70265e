"""Applies the player's commands and chat requests to the being."""

from collections.abc import Callable, Sequence
from itertools import islice

import lodur
from lodur_harness.being.land import WIDTH
from lodur_harness.being.playback.playback import Playback
from lodur_harness.being.simulation import trials
from lodur_harness.being.simulation.body import Gait
from lodur_harness.being.simulation.life import Life
from lodur_harness.inspector import commands as inspector_commands
from lodur_harness.server.protocol import Command
from lodur_harness.server.protocol.being import Feed, SendTo, SetAutonomy, StartTrial
from lodur_harness.server.protocol.inspector import Inject, SetVariable, Treat, Tune
from lodur_harness.voice import Request, Situation, Verb

ASKED = "you asked it to"
REQUEST_DISTANCES = {"walking": 120, "running": 300}  # pixels, for a request that gives only a direction
CHAT_LOG_ENTRIES = 40  # log entries that the chat is given


def apply(life: Life, command: Command) -> None:
    if isinstance(command, Feed | SendTo | SetAutonomy | StartTrial | Inject | SetVariable | Treat | Tune):
        life.require_alive()
    match command:
        case Feed():
            _feed(life, 1.0)
        case Treat(treatment="food"):
            _feed(life, command.amount)
        case SendTo(x=None):
            _halt(life, "you stopped it")
        case SendTo(x=int(x)):
            _send(life, x, "running" if command.run else "walking", f"you sent it to {x}")
        case SetAutonomy():
            life.status.autonomy = command.on
            life.log("player", "now looks after itself" if command.on else "no longer looks after itself")
        case StartTrial() if command.name:
            trials.start(life, command.name)
        case StartTrial():
            trials.end(life, "you ended it")
        case SetVariable() | Tune():
            inspector_commands.apply(life.crowd, command)
            name = command.variable if isinstance(command, SetVariable) else command.parameter
            life.log(
                "player", f"has its {name} set", notable=False
            )  # without the value, so that a slider's drag logs once
        case Treat():
            life.log(
                "player",
                inspector_commands.treat(life.crowd[command.who], command.treatment, command.amount, command.region),
            )
        case Inject():
            inspector_commands.apply(life.crowd, command)
            life.log("player", f"is given a stimulus: {command.stimulus}", notable=False)
        case _:
            raise ValueError(f"The pixel world does not take {type(command).__name__}.")


class BeingChatHost:
    """The pixel world's `voice.Host`: describes the being to the chat, and carries out requests."""

    verbs: Sequence[Verb] = ("eat", "walk", "run", "sit", "stand", "stop", "hold_breath", "breathe")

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

    def carry_out(self, who: str, request: Request) -> None:
        life = self._playback().life
        body = life.status.body
        match request.verb:
            case "eat":
                _feed(life, 1.0)
            case "walk" | "run":
                gait: Gait = "running" if request.verb == "run" else "walking"
                way = {"left": -1, "right": 1, None: body.facing}[request.side]
                if not body.is_stuck and life.terrain.step_row(body.x + way, body.y) is None:
                    raise ValueError("A wall is in the way.")
                _send(life, min(max(body.x + way * REQUEST_DISTANCES[gait], 0), WIDTH - 1), gait, ASKED)
            case "sit":
                _halt(life, ASKED)
                life.stop(ASKED, rest="asked")
            case "stand" | "stop":
                if request.verb == "stand" and life.status.forced_state:
                    raise ValueError("It hurts too much to stand.")
                _halt(life, ASKED)
            case "hold_breath":
                trials.start(life, "hold_breath")
            case "breathe":
                if life.status.airway in ("water", "soil"):
                    raise ValueError(f"My mouth is under {life.status.airway}.")
                if life.status.trial == "hold_breath":
                    trials.end(life, ASKED)


def _feed(life: Life, amount: float) -> None:
    life.eat("you fed it", amount)
    life.log("player", "is given food", notable=False)
    if life.status.trial == "starve":
        trials.end(life, "you fed it")


def _send(life: Life, x: int, gait: Gait, why: str) -> None:
    life.require_awake()
    if life.status.forced_state:
        raise ValueError(f"{life.character.name} is in too much pain to stand.")
    if life.status.trial == "sprint":
        trials.end(life, why)
    life.go(x, gait, why)
    life.log("player", "is sent on an errand", notable=False)


def _halt(life: Life, why: str) -> None:
    if life.status.trial == "sprint":
        trials.end(life, why)
    life.stop(why)


def _place(life: Life) -> str:
    status = life.status
    if status.body.is_stuck:
        return "buried in soil" if status.airway == "soil" else "stuck in soil"
    if status.body.is_wading(life.terrain):
        return "under water" if status.airway == "water" else "in shallow water"
    return "in the air" if status.body.is_airborne else "on dry ground"
