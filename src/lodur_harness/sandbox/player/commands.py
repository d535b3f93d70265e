"""Dispatches the commands that edit the sandbox."""

from collections.abc import Callable

import numpy as np

import lodur
from lodur_harness.inspector import commands as inspector_commands
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.sandbox.player import tools
from lodur_harness.sandbox.player.moving import move_held
from lodur_harness.sandbox.player.strikes import strike
from lodur_harness.sandbox.simulation.core_only import CoreOnlySimulation
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.sandbox.simulation.playback import Playback
from lodur_harness.server.protocol import Command, Message
from lodur_harness.server.protocol import tools as wire
from lodur_harness.server.protocol.inspector import Inject, SetVariable, Treat, Tune
from lodur_harness.server.protocol.scene import Placed
from lodur_harness.server.protocol.shared import Notice

MOVED_ASIDE_M = 0.3  # from which the player is told


def apply(playback: Playback, tab: int, command: Command, reply: Callable[[Message], None]) -> None:
    simulation = playback.simulation
    gesture = command.gesture if isinstance(command, SetVariable | Tune | wire.SetPull) else None
    if isinstance(command, Inject | SetVariable | Treat | Tune):
        playback.change(lambda: inspector_commands.apply(simulation.crowd, command), gesture)
    elif isinstance(command, wire.Want | wire.SetPull):
        if isinstance(simulation, PhysicsSimulation) and simulation.sticks.is_steered(command.who):
            raise ValueError(f"{command.who} is being steered, and can have no other goal.")
        playback.change(lambda: _want(simulation.crowd[command.who], command), gesture)
        if isinstance(command, wire.Want):
            simulation.orders.moves.pop(command.who, None)
    elif isinstance(simulation, CoreOnlySimulation):
        if not isinstance(command, wire.Drag | wire.Release) and command != wire.Steer(None):
            raise ValueError("This scenario has no physics. Use the inspector, or load a level.")
    elif isinstance(command, wire.Steer):
        if caveat := simulation.sticks.hold(tab, command):
            reply(Notice("info", caveat))
    elif isinstance(command, wire.Drag):
        simulation.physics.mouse_joints.drag(tab, np.array(command.to))
        if playback.paused and (joint := simulation.physics.mouse_joints.by_tab.get(tab)):
            playback.amend(lambda: move_held(simulation.physics, joint.end, joint.target))
    elif isinstance(command, wire.Release):
        tools.release(simulation.physics, tab, None if playback.paused else command.velocity)
    elif isinstance(command, wire.Fetch) and simulation.sticks.is_steered(command.who):
        raise ValueError(f"{command.who} is being steered, and can have no other goal.")
    elif simulation.runner and isinstance(command, wire.Place) and command.what == "puppet":
        raise ValueError("A scenario has its own puppets. Load a level to place more.")
    else:
        playback.change(lambda: _use_tool(simulation.physics, tab, command, reply))


def _want(character: lodur.Character, command: wire.Want | wire.SetPull) -> str:
    if isinstance(command, wire.Want):
        objective = command.objective
        character.want(objective.wanted(), objective.pull) if objective else character.want(None)
        return f"Give {character.name} an objective" if objective else f"Clear {character.name}'s objective"
    if character.objective is None:
        raise ValueError(f"{character.name} has no objective to be pulled by.")
    character.want(character.objective, command.pull)
    return f"Set {character.name}'s pull"


def _use_tool(physics: PhysicsWorld, tab: int, command: Command, reply: Callable[[Message], None]) -> str:
    match command:
        case wire.Place():
            if label := tools.treat_directly(physics, command):
                return label
            name, moved_m = tools.place(physics, command)
            reply(Placed(command.what, name))
            if moved_m > MOVED_ASIDE_M:
                reply(Notice("info", f"Something was in the way, so {name} was put {moved_m:.1f} m aside."))
            return f"Place {name}"
        case wire.Grab():
            return tools.grab(physics, tab, command.spot, command.firm)
        case wire.Pin():
            return tools.pin(physics, command.spot)
        case wire.Rope():
            return tools.rope(physics, command.start, command.end)
        case wire.Delete():
            return tools.delete(physics, command.name)
        case wire.Use():
            return tools.use(physics, command.name)
        case wire.Fetch():
            return tools.fetch(physics, command)
        case wire.Strike():
            return strike(physics, command)
    raise ValueError(f"The sandbox does not take {type(command).__name__}.")
