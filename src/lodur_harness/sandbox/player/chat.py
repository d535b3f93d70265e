"""The sandbox's `voice.Host`: describes a puppet to the chat, and turns requests into objectives."""

from collections.abc import Callable
from math import cos, dist, inf, sin

import numpy as np

import lodur
from lodur.content.behaviours import Burns, Cuts, Explodes, Shocks
from lodur_harness.inspector.layers import words_for
from lodur_harness.sandbox.objects.queries import objects_near
from lodur_harness.sandbox.physics.state import SandboxObject
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.sandbox.recording.inputs import Asked
from lodur_harness.sandbox.simulation.orders import Order, Orders, suffering
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.sandbox.simulation.playback import Playback
from lodur_harness.trace.captions import declared
from lodur_harness.voice import Request, Situation, Verb

WALK_REQUEST_M, RUN_REQUEST_M, RUN_REQUEST_SPEED = 2.0, 6.0, 3.2
STEP_DOWN_M = 0.6  # anything deeper is a drop
EDGE_MARGIN_M = 0.6
SCALDING_CELSIUS = 70.0
PROBE_EVERY_M = 0.15
WITHDRAWN_SHARE = 0.1  # of the hand's distance in front of the shoulder
OVERHEAD = 0.35  # of the puppet's height, above the shoulder


class SandboxChatHost:
    verbs: tuple[Verb, ...] = ("walk", "run", "raise_hand", "withdraw_hand", "stop", "hold_breath", "breathe")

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

    def carry_out(self, who: str, request: Request) -> str | None:
        caveat = None

        def change() -> str:
            nonlocal caveat
            caveat = self._apply(self.character(who), request)
            return f"Make a request of {who}"

        try:
            self._playback().change(change)
        finally:
            self._record_input(Asked(who, *request))
        return caveat

    def _apply(self, puppet: lodur.Character, request: Request) -> str | None:
        simulation = self._playback().simulation
        orders = simulation.orders
        if puppet.frozen:
            raise ValueError("My drive is frozen, so only my reflexes work.")
        if request.verb == "hold_breath":
            _hold_breath(orders, puppet)
            return "I can keep it up until I pass out."
        if request.verb == "breathe":
            _release_breath(orders, puppet)
            if puppet.airway_blocked:
                raise ValueError("My airway is blocked.")
            return None
        caveat = None
        objective: lodur.GoTo | lodur.Reach | None = None
        if request.verb == "stop":
            _release_breath(orders, puppet)
        elif not isinstance(simulation, PhysicsSimulation):
            raise ValueError("I have no body to move in this scenario.")
        elif request.verb in ("walk", "run"):
            objective, caveat = _walk_goal(simulation.physics, puppet, request)
        else:
            objective = (_raised_hand if request.verb == "raise_hand" else _withdrawn_hand)(
                simulation.physics, puppet, request
            )
        puppet.want(objective, pull=1.0)
        time = simulation.crowd.time
        orders.moves[puppet.name] = Order(request, objective, inf, time, time)
        if cause := suffering(puppet):
            return f"But I may not manage {'it' if objective else 'to keep still'}. {cause}"
        return caveat


def _hold_breath(orders: Orders, puppet: lodur.Character) -> None:
    if puppet.airway_blocked and puppet.name not in orders.held_breaths:
        raise ValueError("My airway is already blocked.")
    puppet.block_airway()
    orders.held_breaths.add(puppet.name)


def _release_breath(orders: Orders, puppet: lodur.Character) -> None:
    if puppet.name in orders.held_breaths:
        orders.held_breaths.remove(puppet.name)
        puppet.block_airway(False)


def _walk_goal(physics: PhysicsWorld, puppet: lodur.Character, request: Request) -> tuple[lodur.GoTo, str | None]:
    """Returns a goal ahead of the puppet or to its own left or right, and a caveat if danger cuts the walk short."""
    length_m, speed = (RUN_REQUEST_M, RUN_REQUEST_SPEED) if request.verb == "run" else (WALK_REQUEST_M, None)
    body = physics.stage.body(puppet, "pelvis")
    x, y, z = body.xpos.tolist()
    axes = body.xmat.reshape(3, 3)
    leftward = np.arctan2(axes[1, 1], axes[0, 1])
    heading = leftward - {"left": 0, None: np.pi / 2, "right": np.pi}[request.side]

    def ahead(metres: float) -> tuple[float, float, float]:
        return x + metres * cos(heading), y + metres * sin(heading), z + STEP_DOWN_M

    # A puppet may walk out of a hazard that it is already in.
    hazards = [
        each
        for each in objects_near(physics, body.xpos, length_m + 2 * EDGE_MARGIN_M)
        if _is_dangerous(each) and dist(physics.centre(each)[:2], (x, y)) > _reach(physics, each)
    ]
    floor = physics.stage.ground_height((x, y, z))
    for metres in np.arange(0.0, length_m + EDGE_MARGIN_M, PROBE_EVERY_M).tolist():
        ground = physics.stage.ground_height(ahead(metres))
        is_drop = floor is not None and (ground is None or ground < floor - STEP_DOWN_M)
        met = [each for each in hazards if dist(physics.centre(each)[:2], ahead(metres)[:2]) < _reach(physics, each)]
        if is_drop or met:
            obstacle = f"The {met[0].kind.name.lower()} is in my way" if met else "There is a drop that way"
            if metres < 2 * EDGE_MARGIN_M:
                raise ValueError(f"{obstacle}.")
            goal = lodur.GoTo((*ahead(metres - EDGE_MARGIN_M)[:2], floor or 0.0), speed=speed)
            return goal, f"{obstacle}, so I will stop short of it."
        # A crate that is probed from above is no floor, so only a descent moves the floor.
        floor = floor if floor is None or ground is None else min(floor, ground)
    return lodur.GoTo((*ahead(length_m)[:2], floor or 0.0), speed=speed), None


def _is_dangerous(obj: SandboxObject) -> bool:
    is_hot = any(celsius is not None and celsius > SCALDING_CELSIUS for celsius in obj.celsius)
    return is_hot or bool(obj.does(Cuts) or (obj.on and (obj.does(Shocks) or obj.does(Explodes))))


def _reach(physics: PhysicsWorld, hazard: SandboxObject) -> float:
    burns = hazard.does(Burns)
    return physics.radius(hazard) + (burns.reach if burns and hazard.fire else 0.0)


def _raised_hand(physics: PhysicsWorld, puppet: lodur.Character, request: Request) -> lodur.Reach:
    regions = physics.regions(puppet)
    sides = [side for side in ([request.side[0]] if request.side else "rl") if f"hand_{side}" in regions]
    if not sides:
        raise ValueError("I have lost that arm." if request.side else "I have lost both arms.")
    x, y, z = physics.data.xpos[regions[f"upper_arm_{sides[0]}"]]
    return lodur.Reach(f"hand_{sides[0]}", (x, y, z + OVERHEAD * puppet.height))


def _withdrawn_hand(physics: PhysicsWorld, puppet: lodur.Character, request: Request) -> lodur.Reach:
    """Draws the hand that is held out straight back toward its shoulder, so that it clears the mouth of a box."""
    regions = physics.regions(puppet)
    hand = getattr(puppet.objective, "region", "")
    if not hand.startswith("hand") or hand not in regions or (request.side and hand[-1] != request.side[0]):
        raise ValueError(f"I am not holding {f'my {request.side}' if request.side else 'a'} hand out.")
    place = physics.data.xipos[regions[hand]]
    shoulder = physics.data.xpos[regions[f"upper_arm{hand[-2:]}"]]
    x, y, _ = shoulder + WITHDRAWN_SHARE * (place - shoulder)
    return lodur.Reach(hand, (x, y, min(place[2], shoulder[2])))
