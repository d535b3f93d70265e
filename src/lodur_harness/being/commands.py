"""Applies the player's commands to the being."""

from lodur_harness.being.simulation import trials
from lodur_harness.being.simulation.body import Gait
from lodur_harness.being.simulation.life import Life
from lodur_harness.inspector import commands as inspector_commands
from lodur_harness.server.protocol import Command
from lodur_harness.server.protocol.being import Feed, SendTo, SetAutonomy, StartTrial
from lodur_harness.server.protocol.inspector import Inject, SetVariable, Treat, Tune


def apply(life: Life, command: Command) -> None:
    if isinstance(command, Feed | SendTo | SetAutonomy | StartTrial | Inject | SetVariable | Treat | Tune):
        life.require_alive()
    match command:
        case Feed():
            feed(life, 1.0)
        case Treat(treatment="food"):
            feed(life, command.amount)
        case SendTo(x=None):
            halt(life, "you stopped it")
        case SendTo(x=int(x)):
            send(life, x, "running" if command.run else "walking", f"you sent it to {x}")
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


def feed(life: Life, amount: float) -> None:
    life.eat("you fed it", amount)
    life.log("player", "is given food", notable=False)
    if life.status.trial == "starve":
        trials.end(life, "you fed it")


def send(life: Life, x: int, gait: Gait, why: str) -> None:
    life.require_awake()
    if life.status.forced_state:
        raise ValueError(f"{life.character.name} is in too much pain to stand.")
    if life.status.trial == "sprint":
        trials.end(life, why)
    life.go(x, gait, why)
    life.status.order = None
    life.log("player", "is sent on an errand", notable=False)


def halt(life: Life, why: str) -> None:
    if life.status.trial == "sprint":
        trials.end(life, why)
    life.stop(why)
    life.status.order = None
