"""Follows an order that the being has taken in the chat, so that it can say when it gives the order up."""

import lodur
from lodur_harness.being.simulation import autonomy
from lodur_harness.being.simulation.life import Life, Order

FETCHING = "you asked it to find fruit"
# By `Status.goal_reason`
_MOTIVES = {
    "a wall is in the way": "A wall is in the way.",
    "it needs air": "I need air.",
    "it is hungry, and has seen fruit": "I am hungry, and have seen fruit.",
    "it is tired": "I am tired.",
    "the pain has eased": "Pain brought me down.",
}


def follow(life: Life) -> None:
    """Finishes the order or gives it up, if the time has come. Call it after each poll of the core."""
    status = life.status
    order = status.order
    if order is None:
        return
    if not life.character.conscious:
        status.order = None
        if order.verb not in ("sit", "stop") and life.character.alive:
            life.remarks.append(f"{life.character.name} has passed out, and has stopped doing as you asked.")
    elif order.verb == "hold_breath":
        if status.trial != "hold_breath":
            _end(life, "I have stopped holding my breath.")
    elif order.goal_x is None:
        _follow_posture(life, order)
    elif status.body.goal_x != order.goal_x:
        _follow_journey(life, order)


def _follow_posture(life: Life, order: Order) -> None:
    status = life.status
    if status.body.goal_x is not None:
        _end(life, f"I am on the move again. {_motive(life)}")
    elif order.verb == "stand" and status.state == "sitting":
        _end(life, f"I have sat down again. {_motive(life)}")


def _follow_journey(life: Life, order: Order) -> None:
    status = life.status
    if status.body.x != order.goal_x or status.body.goal_x is not None:
        _end(life, f"I have given up on the way. {_motive(life)}")
    elif order.verb != "forage":
        status.order = None
    elif (nearest := autonomy.nearest_fruit(life)) is None:
        _end(life, "I have given up. The fruit has gone, and there is no other that I can get to.")
    elif nearest[0] != status.body.x:
        life.go(nearest[0], "walking", FETCHING)
        status.order = order._replace(goal_x=nearest[0])
    else:
        try:
            life.eat_fruit(nearest[1], FETCHING)
            status.order = None
        except lodur.StomachFullError:
            _end(life, "I have found the fruit, but I am too full to eat it.")


def _motive(life: Life) -> str:
    """Returns why the being is doing something other than it was asked to, in its own words."""
    status = life.status
    if status.forced_state:
        return "It hurts too much to stand."
    if status.body.is_stuck:
        return "Soil holds me fast."
    if status.trial == "sprint":
        return "You have set me sprinting."
    return _MOTIVES.get(status.goal_reason, "I have something else to do.")


def _end(life: Life, remark: str) -> None:
    life.status.order = None
    life.remarks.append(remark)
