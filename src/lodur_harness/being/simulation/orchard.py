"""Food in the world: fruit buds on the tree's leaf points, ripens, falls and rots."""

import random

from msgspec import Struct

from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.being.sprites import BODY_HEIGHT

BUD_EVERY_S = 60
RIPE_AFTER_S = 120
ROTTEN_AFTER_S = 420
FALL_PER_TICK = 3  # pixels
REACH = 14  # pixels, to either side
LONGEST_LIFE_S = 10**12


class Fruit(Struct):
    x: int
    y: int
    budded_s: float
    lands_at: int | None = None  # the row that the fruit falls to, once it has left the tree

    def ripeness(self, time: float) -> float:
        return min((time - self.budded_s) / RIPE_AFTER_S, 1.0)

    @property
    def is_falling(self) -> bool:
        return self.lands_at is not None and self.y < self.lands_at

    @property
    def has_landed(self) -> bool:
        return self.y == self.lands_at

    def is_in_reach(self, x: int, y: int) -> bool:
        """Whether a being that stands at (x, y) can pick it up."""
        return self.has_landed and abs(x - self.x) <= REACH and -REACH <= y - self.y <= BODY_HEIGHT


def first_fruit(terrain: Terrain, seed: int) -> list[Fruit]:
    """Returns the fruit that a new world starts with, as if the tree had been growing already."""
    return [fruit for second in range(-RIPE_AFTER_S, 1, BUD_EVERY_S) for fruit in _bud(terrain, second, seed)]


def grow(orchard: list[Fruit], terrain: Terrain, second: int, seed: int) -> None:
    """Buds, drops and rots fruit. Call it once in each simulated second."""
    if orchard and second - orchard[0].budded_s >= ROTTEN_AFTER_S:
        del orchard[0]
    if second % BUD_EVERY_S == 0:
        orchard += _bud(terrain, second, seed)
    for fruit in orchard:
        if fruit.lands_at is None and second - fruit.budded_s >= RIPE_AFTER_S:
            fruit.lands_at = terrain.surface_under(fruit.x, fruit.y)


def drop(orchard: list[Fruit], ticks: int) -> None:
    for fruit in orchard:
        if fruit.lands_at is not None and fruit.y < fruit.lands_at:
            fruit.y = min(fruit.y + FALL_PER_TICK * ticks, fruit.lands_at)


def settle(orchard: list[Fruit], terrain: Terrain, time: float) -> None:
    """Fits the fruit to changed terrain. Unripe fruit is lost with its leaf point."""
    orchard[:] = [each for each in orchard if each.ripeness(time) == 1 or terrain.is_leaf_point(each.x, each.y)]
    for fruit in orchard:
        if fruit.ripeness(time) == 1:
            fruit.lands_at = terrain.surface_under(fruit.x, fruit.y)


def _bud(terrain: Terrain, second: int, seed: int) -> list[Fruit]:
    # Seeded by the time, so that a what-if grows the same fruit.
    points = terrain.leaf_points
    return [Fruit(*random.Random(str(seed * LONGEST_LIFE_S + second)).choice(points), second)] if points else []
