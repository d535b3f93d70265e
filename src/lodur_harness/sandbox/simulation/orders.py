"""Follows the orders that puppets have taken in the chat, so that each can say when it gives one up, and why."""

from math import dist
from typing import NamedTuple

import lodur
from lodur_harness.inspector.layers import words_for
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.trace.captions import declared
from lodur_harness.voice import Request, facts
from lodur_harness.voice.requests import action

HEADWAY_M = 0.1
# A walker may have to get up, or turn round.
STALLED_S = {"walk": 12.0, "run": 12.0, "raise_hand": 4.0, "withdraw_hand": 4.0}
OVERCOME_S = 2.0  # longer than a wave of pain lets up for
ARRIVED_M = 0.45
HAND_IN_PLACE_M = 0.2


class Order(NamedTuple):
    request: Request
    objective: lodur.GoTo | lodur.Reach | None  # None is an order to keep still
    nearest_m: float  # to the objective, when the puppet last made headway
    headway_at: float
    coped_at: float  # when the puppet was last not overcome by pain or shock


class Orders(NamedTuple):
    """By puppet. This is a part of a snapshot, so that scrubbing and undo take it back."""

    moves: dict[str, Order]
    held_breaths: set[str]

    def copy(self) -> "Orders":
        return Orders(dict(self.moves), set(self.held_breaths))


def follow(orders: Orders, crowd: lodur.Crowd, physics: PhysicsWorld | None) -> list[tuple[str, str]]:
    """Ends the orders that are done or have failed. Returns each puppet that has something to say, with its words."""
    remarks = []
    for name in sorted(orders.held_breaths):
        if name not in crowd or not crowd[name].airway_blocked:
            orders.held_breaths.remove(name)
        elif not crowd[name].conscious:
            orders.held_breaths.remove(name)
            crowd[name].block_airway(False)
            remarks += [(name, f"{name} has passed out, and breathes again.")] if crowd[name].alive else []
    for name, order in list(orders.moves.items()):
        after = _follow_move(order, crowd[name], crowd.time, physics) if name in crowd else None
        if isinstance(after, Order):
            orders.moves[name] = after
        else:
            del orders.moves[name]
            remarks += [(name, after)] if after else []
    return remarks


def suffering(puppet: lodur.Character) -> str | None:
    """Returns why pain or shock rules the puppet, in its own words, if either does."""
    if not declared().behaviours[puppet.behaviour].suffering:
        return None
    if puppet.shock > puppet.pain:
        return "I am too deep in shock."
    hurt = facts.pain(puppet) if puppet.pain > facts.NOTICEABLE else "I have to hold my wound."
    return f"{facts.losses(puppet)} {hurt}" if puppet.lost_limbs else hurt


def _follow_move(
    order: Order, puppet: lodur.Character, time: float, physics: PhysicsWorld | None
) -> Order | str | None:
    """Returns the order if it goes on. Otherwise returns what the puppet says of its end, if anything."""
    if order.objective is None or physics is None:
        wish = puppet.conscious and words_for(puppet.objective)
        return f"I cannot keep still any longer. I want to {wish}." if wish else order
    if not puppet.conscious:
        if puppet.objective == order.objective:
            puppet.want(None)
        return f"{puppet.name} has passed out, and has stopped doing as you asked." if puppet.alive else None
    given_up = f"I have given up trying to {action(order.request)}."
    if puppet.objective != order.objective:
        if wish := words_for(puppet.objective):
            return f"{given_up} I now want to {wish}."
        return f"{given_up} {facts.pain(puppet)}" if puppet.pain > facts.NOTICEABLE else given_up
    metres = _metres_left(order.objective, puppet, physics)
    if metres is None:
        puppet.want(None)
        return f"{given_up} I have lost that arm."
    if metres <= 0:
        if order.request.verb != "withdraw_hand":
            return None
        puppet.want(None)
        return order._replace(objective=None)
    if metres < order.nearest_m - HEADWAY_M:
        order = order._replace(nearest_m=metres, headway_at=time)
    if not (cause := suffering(puppet)):
        order = order._replace(coped_at=time)
    if time - order.coped_at < OVERCOME_S and time - order.headway_at < STALLED_S[order.request.verb]:
        return order
    puppet.want(None)  # or it would take the order up again, after saying that it would not
    return f"{given_up} {cause or _hindrance(puppet, physics)}"


def _metres_left(objective: lodur.GoTo | lodur.Reach, puppet: lodur.Character, physics: PhysicsWorld) -> float | None:
    """Returns how much nearer the puppet has to get, or None if it has lost the hand that it needs."""
    bodies = physics.regions(puppet)
    places = physics.data.xipos
    if isinstance(objective, lodur.GoTo):
        chest, pelvis = (dist(places[bodies[region]][:2], objective.point[:2]) for region in ("chest", "pelvis"))
        # The core's arrival is by either region, but a chest that only leans makes no headway.
        return 0.0 if min(chest, pelvis) < ARRIVED_M else pelvis
    hand = bodies.get(objective.region)
    return None if hand is None else dist(places[hand], objective.point) - HAND_IN_PLACE_M


def _hindrance(puppet: lodur.Character, physics: PhysicsWorld) -> str:
    bodies = set(physics.regions(puppet).values())
    if any({link.start.body, link.end.body} & bodies for link in physics.state.links.values()):
        return "I am tied fast."
    if puppet.vigour < facts.STRONG:
        return "I am too weak."
    if puppet.lost_limbs:
        return f"{facts.losses(puppet)} I am getting nowhere."
    return "I am getting no nearer, so something must be in my way."
