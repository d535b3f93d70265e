"""The commands that change what is in the world, or save it."""

from collections.abc import Callable

import numpy as np

import lodur
from lodur.content import ContentStore
from lodur_harness.inspector import commands as inspector_commands
from lodur_harness.sandbox.physics.levels import as_level, as_sort
from lodur_harness.sandbox.physics.world import Arena
from lodur_harness.sandbox.player import tools
from lodur_harness.sandbox.player.strikes import strike
from lodur_harness.sandbox.simulation.core_only import Bodiless
from lodur_harness.sandbox.simulation.physical import Play
from lodur_harness.sandbox.simulation.playback import Reel
from lodur_harness.server.protocol import Command, Message
from lodur_harness.server.protocol import tools as wire
from lodur_harness.server.protocol.inspector import Inject, SetVariable, Treat, Tune
from lodur_harness.server.protocol.scene import Placed
from lodur_harness.server.protocol.shared import Notice

MOVED_ASIDE_M = 0.3  # from which the player is told


def obey(reel: Reel, tab: int, command: Command, reply: Callable[[Message], None]) -> None:
    play = reel.play
    if isinstance(command, Inject | SetVariable | Treat | Tune):
        reel.change(lambda: inspector_commands.obey(play.crowd, command))
    elif isinstance(command, wire.Want | wire.SetPull):
        reel.change(lambda: _want(play.crowd[command.who], command))
    elif isinstance(play, Bodiless):
        if not isinstance(command, wire.Drag | wire.Release):
            raise ValueError("This scenario has no physics. Use the inspector, or load a level.")
    elif isinstance(command, wire.Drag):
        play.arena.hands.drag(tab, np.array(command.to))
    elif isinstance(command, wire.Release):
        tools.release(play.arena, tab, command.velocity)
    elif play.script and isinstance(command, wire.Place) and command.what == "puppet":
        raise ValueError("A scenario has its own cast. Load a level to place puppets.")
    else:
        reel.change(lambda: _use_tool(play.arena, tab, command, reply))


def save(play: Play | Bodiless, store: ContentStore, command: wire.SaveLevel | wire.SaveSort) -> str:
    """Returns what to tell the player."""
    name = command.name
    if isinstance(command, wire.SaveSort):
        who = play.crowd[command.who]
        with store.locked():
            if store.has("species", name) and not store.has("puppet", name):
                raise ValueError(f"{name!r} is the name of a species that other sorts may use. Choose another.")
            store.put(*as_sort(who, play.role(who.name).sort, name))
        return f"Saved the sort {name}."
    if isinstance(play, Bodiless) or play.script:
        raise ValueError("A scenario cannot be saved as a level.")
    with store.locked():
        # A level that is saved over itself keeps what was changed in the store since it was loaded.
        base = store.get("level", name) if store.has("level", name) else None
        if base is None or base.name != play.level.name:
            base = play.level
        else:
            name = base.name
        level = as_level(play.arena, base, name, command.camera)
        store.put(level)
    left_out = len(play.arena.state.ties) - len(level.links)
    caveat = f" Pins and ropes on loose limbs or imported parts are not kept: {left_out}." if left_out else ""
    return f"Saved the level {name}.{caveat}"


def _want(who: lodur.Character, command: wire.Want | wire.SetPull) -> str:
    if isinstance(command, wire.Want):
        objective = command.objective
        who.want(objective.wanted(), objective.pull) if objective else who.want(None)
        return f"Give {who.name} an objective" if objective else f"Clear {who.name}'s objective"
    if who.objective is None:
        raise ValueError(f"{who.name} has no objective to be pulled by.")
    who.want(who.objective, command.pull)
    return f"Set {who.name}'s pull"


def _use_tool(arena: Arena, tab: int, command: Command, reply: Callable[[Message], None]) -> str:
    match command:
        case wire.Place():
            name, moved_m = tools.place(arena, command)
            reply(Placed(command.what, name))
            if moved_m > MOVED_ASIDE_M:
                reply(Notice("info", f"Something was in the way, so {name} was put {moved_m:.1f} m aside."))
            return f"Place {name}"
        case wire.Grab():
            return tools.grab(arena, tab, command.spot)
        case wire.Pin():
            return tools.pin(arena, command.spot)
        case wire.Rope():
            return tools.rope(arena, command.start, command.end)
        case wire.Delete():
            return tools.delete(arena, command.name)
        case wire.Use():
            return tools.use(arena, command.name)
        case wire.Strike():
            return strike(arena, command)
    raise ValueError(f"The sandbox does not take {type(command).__name__}.")
