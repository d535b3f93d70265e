"""The sandbox as a host for conversations: where a puppet is, and the requests that become objectives."""

from collections.abc import Callable

import numpy as np

import lodur
from lodur_harness.inspector.layers import words_for
from lodur_harness.sandbox.physics.world import Arena
from lodur_harness.sandbox.recording.inputs import Asked
from lodur_harness.sandbox.simulation.physical import Play
from lodur_harness.sandbox.simulation.playback import Reel
from lodur_harness.voice import Request, Situation, Verb

ERRAND_M = 2.0
OVERHEAD = 0.35  # of its height, above the shoulder
DOING = {
    "stand": "standing",
    "lie": "lying still",
    "look": "turning to look",
    "hold": "holding still",
    "reach": "reaching out",
    "writhe": "writhing",
    "clutch": "clutching a wound",
    "curl_up": "curled up",
    "roll_over": "rolling over",
    "crawl": "crawling",
    "fall": "falling",
    "get_up": "getting up",
    "walk": "walking",
    "limp": "limping",
    "hop": "hopping on one leg",
    "stagger": "staggering",
    "step_off": "hurrying off a hot floor",
    "back_away": "backing away",
    "sag": "about to collapse",
    "animate": "going about my business",
}


class Stagehand:
    verbs: tuple[Verb, ...] = ("walk", "raise_hand", "stop", "hold_breath", "breathe")

    def __init__(self, reel: Callable[[], Reel], note: Callable[[Asked], None]) -> None:
        self._reel = reel  # each level has its own
        self._note = note

    def character(self, who: str) -> lodur.Character:
        return self._reel().play.crowd[who]

    def situation(self, who: str) -> Situation:
        reel, puppet = self._reel(), self.character(who)
        doing = DOING.get(puppet.behaviour, f"trying to {puppet.behaviour.replace('_', ' ')}")
        if goal := words_for(puppet.objective):
            doing += f", and wanting to {goal}"
        return Situation(reel.time, doing, f'in a place called "{reel.play.level.name}"', None, reel.past.happenings)

    def carry_out(self, who: str, request: Request) -> None:
        try:
            self._reel().change(lambda: self._obey(self.character(who), request))
        finally:
            self._note(Asked(who, *request))

    def _obey(self, puppet: lodur.Character, request: Request) -> str:
        play = self._reel().play
        if puppet.frozen:
            raise ValueError("My drive is frozen, so only my reflexes work.")
        if request.verb in ("hold_breath", "breathe"):
            puppet.block_airway(request.verb == "hold_breath")
        elif request.verb == "stop":
            puppet.want(None)
        elif isinstance(play, Play):
            puppet.want((_errand if request.verb == "walk" else _raised_hand)(play.arena, puppet, request), pull=1.0)
        else:
            raise ValueError("I have no body to move in this scenario.")
        return f"Make a request of {puppet.name}"


def _errand(arena: Arena, puppet: lodur.Character, request: Request) -> lodur.GoTo:
    """Left and right are the puppet's own."""
    body = arena.stage.body(puppet, "pelvis")
    pelvis, axes = body.xpos, body.xmat.reshape(3, 3)
    leftward = np.arctan2(axes[1, 1], axes[0, 1])
    heading = leftward - {"left": 0, None: np.pi / 2, "right": np.pi}[request.side]
    return lodur.GoTo((pelvis[0] + ERRAND_M * np.cos(heading), pelvis[1] + ERRAND_M * np.sin(heading), 0.0))


def _raised_hand(arena: Arena, puppet: lodur.Character, request: Request) -> lodur.Reach:
    regions = arena.regions(puppet)
    sides = [side for side in ([request.side[0]] if request.side else "rl") if f"hand_{side}" in regions]
    if not sides:
        raise ValueError("I have lost that arm.")
    x, y, z = arena.data.xpos[regions[f"upper_arm_{sides[0]}"]]
    return lodur.Reach(f"hand_{sides[0]}", (x, y, z + OVERHEAD * puppet.height))
