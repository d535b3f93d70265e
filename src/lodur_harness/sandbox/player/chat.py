"""The sandbox's `voice.Host`: describes a puppet to the chat, and turns requests into objectives."""

from collections.abc import Callable

import numpy as np

import lodur
from lodur_harness.inspector.layers import words_for
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.sandbox.recording.inputs import Asked
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.sandbox.simulation.playback import Playback
from lodur_harness.trace.captions import declared
from lodur_harness.voice import Request, Situation, Verb

WALK_REQUEST_M = 2.0
OVERHEAD = 0.35  # of the puppet's height, above the shoulder


class SandboxChatHost:
    verbs: tuple[Verb, ...] = ("walk", "raise_hand", "stop", "hold_breath", "breathe")

    def __init__(self, playback: Callable[[], Playback], record_input: Callable[[Asked], None]) -> None:
        self._playback = playback  # a function, since each level has its own playback
        self._record_input = record_input

    def character(self, who: str) -> lodur.Character:
        return self._playback().simulation.crowd[who]

    def situation(self, who: str) -> Situation:
        playback = self._playback()
        puppet = self.character(who)
        doing = declared().behaviours[puppet.behaviour].doing
        if goal := words_for(puppet.objective):
            doing += f", and wanting to {goal}"
        return Situation(
            playback.time,
            doing,
            f'in a place called "{playback.simulation.level.name}"',
            None,
            playback.history.log_entries,
        )

    def carry_out(self, who: str, request: Request) -> None:
        try:
            self._playback().change(lambda: self._apply(self.character(who), request))
        finally:
            self._record_input(Asked(who, *request))

    def _apply(self, puppet: lodur.Character, request: Request) -> str:
        simulation = self._playback().simulation
        if puppet.frozen:
            raise ValueError("My drive is frozen, so only my reflexes work.")
        if request.verb in ("hold_breath", "breathe"):
            puppet.block_airway(request.verb == "hold_breath")
        elif request.verb == "stop":
            puppet.want(None)
        elif isinstance(simulation, PhysicsSimulation):
            puppet.want(
                (_walk_goal if request.verb == "walk" else _raised_hand)(simulation.physics, puppet, request), pull=1.0
            )
        else:
            raise ValueError("I have no body to move in this scenario.")
        return f"Make a request of {puppet.name}"


def _walk_goal(physics: PhysicsWorld, puppet: lodur.Character, request: Request) -> lodur.GoTo:
    """Returns a goal ahead of the puppet, or to its own left or right."""
    body = physics.stage.body(puppet, "pelvis")
    pelvis = body.xpos
    axes = body.xmat.reshape(3, 3)
    leftward = np.arctan2(axes[1, 1], axes[0, 1])
    heading = leftward - {"left": 0, None: np.pi / 2, "right": np.pi}[request.side]
    return lodur.GoTo((pelvis[0] + WALK_REQUEST_M * np.cos(heading), pelvis[1] + WALK_REQUEST_M * np.sin(heading), 0.0))


def _raised_hand(physics: PhysicsWorld, puppet: lodur.Character, request: Request) -> lodur.Reach:
    regions = physics.regions(puppet)
    sides = [side for side in ([request.side[0]] if request.side else "rl") if f"hand_{side}" in regions]
    if not sides:
        raise ValueError("I have lost that arm.")
    x, y, z = physics.data.xpos[regions[f"upper_arm_{sides[0]}"]]
    return lodur.Reach(f"hand_{sides[0]}", (x, y, z + OVERHEAD * puppet.height))
