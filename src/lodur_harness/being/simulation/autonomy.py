"""The being's autonomy: tells the core what the land offers, and carries out the behaviour that the core chooses."""

from contextlib import suppress

import lodur
from lodur_harness.being.simulation.life import Life
from lodur_harness.being.simulation.orchard import REACH, Fruit

MAX_DIVE = 200  # pixels: about ten seconds without air
ANY_DIVE = 1024
NO_FOOD = "it is hungry, and finds no food that it can get to"


def offer(life: Life, seconds: float) -> None:
    """Lets the being sense, for this long, fruit that it can get to and dry ground to sit on."""
    status = life.status
    if status.body.goal_x is None and not status.body.is_wading(life.terrain):
        life.character.feel(lodur.Seat(), seconds)
    if not status.was_hungry:
        return
    if nearest_fruit(life):
        life.character.feel(lodur.Food(), seconds)
    elif status.state == "standing" and status.body.goal_x is None:
        life.stop(NO_FOOD)


def act(life: Life) -> None:
    status = life.status
    if status.body.goal_x is not None or status.state not in ("standing", "sitting") or status.forced_state:
        return
    behaviour = life.character.behaviour
    if status.airway == "water":
        _seek_air(life)
    elif behaviour == "eat" and life.character.conscious:
        _eat_or_approach(life)
    elif behaviour == "sit" and status.rest is None:
        life.stop("it is tired", rest="tired")
    elif behaviour == "stand" and status.rest == "tired":
        life.stop("it is rested")


def _seek_air(life: Life) -> None:
    body = life.status.body
    if places := life.terrain.reachable(body.x, body.y, ANY_DIVE):
        life.go(min(places, key=lambda x: abs(x - body.x)), "walking", "it needs air")


def nearest_fruit(life: Life) -> tuple[int, Fruit] | None:
    """The nearest fallen fruit that the being can get to, with the column to eat it from."""
    body = life.status.body
    places = life.terrain.reachable(body.x, body.y, MAX_DIVE)
    choices = [(x, fruit) for fruit in life.status.fruit for x in _places_to_eat(fruit, places)]
    return min(choices, key=lambda choice: abs(choice[0] - body.x), default=None)


def _eat_or_approach(life: Life) -> None:
    if not (nearest := nearest_fruit(life)):
        return
    x, fruit = nearest
    body = life.status.body
    if x != body.x and not body.is_stuck:
        life.go(x, "walking", "it is hungry, and has seen fruit")
        return
    with suppress(lodur.StomachFullError):  # the stomach has been tuned to hold less than one fruit
        life.eat_fruit(fruit, "it is hungry, and has found fruit")


def _places_to_eat(fruit: Fruit, places: dict[int, int]) -> list[int]:
    beside = range(fruit.x - REACH, fruit.x + REACH + 1) if fruit.has_landed else ()
    return [x for x in beside if x in places and fruit.is_in_reach(x, places[x])]
