"""The being's autonomy: when it has no goal, it seeks air, forages or rests, by the state of its drive."""

from lodur_harness.being.simulation.life import Life
from lodur_harness.being.simulation.orchard import Fruit
from lodur_harness.being.sprites import BODY_HEIGHT

TIRED_ABOVE = 0.3  # fatigue
RESTED_BELOW = 0.15  # fatigue
ENOUGH_IN_THE_GUT = 0.3  # food that will soon be glucose
REACH = 14  # pixels, to either side
MAX_DIVE = 200  # pixels: about ten seconds without air
ANY_DIVE = 1024
NO_FOOD = "it is hungry, and finds no food that it can get to"


def act(life: Life) -> None:
    status = life.status
    character = life.character
    if status.body.goal_x is not None or status.state not in ("standing", "sitting") or status.forced_state:
        return
    if status.airway == "water":
        _seek_air(life)
    elif status.was_hungry and _needs_food(life) and _forage(life):
        return
    elif status.rest is None and character.fatigue > TIRED_ABOVE and not status.body.is_wading(life.terrain):
        life.stop("it is tired", rest="tired")
    elif status.rest == "tired" and character.fatigue < RESTED_BELOW:
        life.stop("it is rested")


def _needs_food(life: Life) -> bool:
    stomach = life.character.organs.stomach
    return sum(stomach.track) + stomach.waiting < ENOUGH_IN_THE_GUT


def _seek_air(life: Life) -> None:
    body = life.status.body
    if places := life.terrain.reachable(body.x, body.y, ANY_DIVE):
        life.go(min(places, key=lambda x: abs(x - body.x)), "walking", "it needs air")


def _forage(life: Life) -> bool:
    """Eats the nearest fallen fruit, or walks toward it. Returns False if no fruit can be reached."""
    status = life.status
    body = status.body
    places = life.terrain.reachable(body.x, body.y, MAX_DIVE)
    choices = [(x, fruit) for fruit in status.fruit for x in _places_to_eat(fruit, places)]
    if not choices:
        if status.state == "standing":
            life.stop(NO_FOOD)
        return False
    x, fruit = min(choices, key=lambda choice: abs(choice[0] - body.x))
    if x != body.x and not body.is_stuck:
        life.go(x, "walking", "it is hungry, and has seen fruit")
        return True
    try:
        life.eat("it is hungry, and has found fruit")
    except ValueError:  # the stomach has been tuned to hold less than one fruit
        return False
    status.fruit.remove(fruit)
    body.facing = 1 if fruit.x >= x else -1
    return True


def _places_to_eat(fruit: Fruit, places: dict[int, int]) -> list[int]:
    beside = range(fruit.x - REACH, fruit.x + REACH + 1) if fruit.has_landed else ()
    return [x for x in beside if x in places and -REACH <= places[x] - fruit.y <= BODY_HEIGHT]
