"""The sticks with which tabs steer puppets."""

from dataclasses import dataclass
from math import hypot

import lodur
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.server.protocol.tools import Steer

LAPSE_FRAMES = 120  # a tab that has hung, or lost its network, does not close its socket


@dataclass
class Stick:
    who: str
    move: lodur.Move
    frames_left: int = LAPSE_FRAMES


class Sticks:
    """A stick is in a player's hand and not in the world, so it is no edit and no part of a snapshot.

    It acts only as a frame begins. So it leaves a paused or scrubbed-back world as it is, and a world that resumes
    from the past obeys the stick as it is held now.
    """

    def __init__(self, physics: PhysicsWorld) -> None:
        self._physics = physics
        self.by_tab: dict[int, Stick] = {}

    def hold(self, tab: int, command: Steer) -> str | None:
        """Sets a tab's stick. If that takes control of a puppet that cannot obey, returns why it cannot."""
        before = self.by_tab.pop(tab, None)
        if command.who is None:
            return None
        puppet = self._physics.crowd[command.who]
        self.by_tab[tab] = Stick(puppet.name, lodur.Move(command.velocity, command.facing, command.crouch))
        if (before and before.who == puppet.name) or puppet.conscious:
            return None
        return f"{puppet.name} is {'unconscious' if puppet.alive else 'dead'}, and will not move."

    def release(self, tab: int) -> None:
        self.by_tab.pop(tab, None)

    def is_steered(self, name: str) -> bool:
        return any(stick.who == name for stick in self.by_tab.values())

    def apply(self) -> None:
        """Gives each steered puppet its objective for a frame, and stops those that are no longer steered."""
        crowd = self._physics.crowd
        state = self._physics.state
        self.by_tab = {tab: stick for tab, stick in self.by_tab.items() if stick.who in crowd}
        for stick in self.by_tab.values():
            if stick.frames_left == 0:
                stick.move = lodur.Move((0, 0), stick.move.facing, stick.move.crouch)
            stick.frames_left -= 1
        # Of two sticks on one puppet, the one that is pushed farther comes last, and wins.
        sticks = sorted(self.by_tab.values(), key=lambda stick: (hypot(*stick.move.velocity), stick.move.crouch))
        moves = {stick.who: stick.move for stick in sticks}
        for name in sorted(state.steered.difference(moves)):
            if name in crowd and isinstance(crowd[name].objective, lodur.Move):
                crowd[name].want(None)
        for name, move in moves.items():
            crowd[name].want(move)
        state.steered = set(moves)
