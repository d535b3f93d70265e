"""What a being finds near it, measured along the ground that it would walk."""

from typing import NamedTuple

from lodur_harness.being.simulation.life import Life
from lodur_harness.being.simulation.orchard import REACH, Fruit
from lodur_harness.being.simulation.terrain import Terrain


class Side(NamedTuple):
    """How many pixels the being would walk this way to come to each thing. None if a wall or a drop comes first."""

    fruit: int | None  # the first place from which it can eat a fallen fruit
    deep_water: int | None  # the first place where water covers its mouth as it stands
    shore: int | None  # the first place beyond that water where it can breathe
    wall: int | None  # the last place before a wall or the edge of the world
    drop: int | None  # the last place before a fall


class Surroundings(NamedTuple):
    """What is to the being's left and right on the screen."""

    left: Side
    right: Side
    has_fruit_in_reach: bool


class Path(NamedTuple):
    """A walk in one direction, up to a wall or a drop. A step is one column."""

    rows: tuple[int, ...]  # after each number of steps, from none
    has_air: bytes  # likewise
    ends_in_drop: bool


class Paths:
    """The walks through one terrain. Each is traced once, since a trace costs more than a simulated second."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._known: dict[tuple[int, int, int], tuple[Path, int]] = {}

    def through(self, x: int, y: int, way: int) -> tuple[Path, int]:
        """Returns a walk that passes through a position, and its step at which it does."""
        if (x, y, way) not in self._known:
            path = self._trace(x, y, way)
            for step, row in enumerate(path.rows):
                if self._known.setdefault((x + way * step, row, way), (path, step))[0] is not path:
                    break  # it has joined a known walk
        return self._known[x, y, way]

    def _trace(self, x: int, y: int, way: int) -> Path:
        terrain = self._terrain
        rows: list[int] = []
        has_air: list[bool] = []
        while (x, y, way) not in self._known:
            rows.append(y)
            has_air.append(terrain.can_breathe(x, y))
            row = terrain.step_row(x + way, y) if terrain.fits(x, y) else None
            if row is None or terrain.fits(x + way, row + 1):
                return Path(tuple(rows), bytes(has_air), ends_in_drop=row is not None)
            x, y = x + way, row
        rest, step = self._known[x, y, way]
        return Path((*rows, *rest.rows[step:]), bytes(has_air) + rest.has_air[step:], rest.ends_in_drop)


def surroundings(life: Life, paths: Paths) -> Surroundings:
    left, right = (_side(life, paths, way) for way in (-1, 1))
    return Surroundings(left, right, fruit_in_reach(life) is not None)


def fruit_in_reach(life: Life) -> Fruit | None:
    """The oldest, which would be the first to rot."""
    body = life.status.body
    return next((each for each in life.status.fruit if each.is_in_reach(body.x, body.y)), None)


def _side(life: Life, paths: Paths, way: int) -> Side:
    body = life.status.body
    path, here = paths.through(body.x, body.y, way)
    length = len(path.rows) - 1 - here
    to_fruit = None
    for fruit in life.status.fruit:
        if fruit.has_landed:
            ahead = (fruit.x - body.x) * way
            steps = range(max(ahead - REACH, 0), min(ahead + REACH, length if to_fruit is None else to_fruit) + 1)
            in_reach = (step for step in steps if fruit.is_in_reach(body.x + way * step, path.rows[here + step]))
            to_fruit = next(in_reach, to_fruit)
    water = path.has_air.find(0, here)
    shore = -1 if water < 0 else path.has_air.find(1, water)
    return Side(
        fruit=to_fruit,
        deep_water=None if water < 0 else water - here,
        shore=None if shore < 0 else shore - here,
        wall=None if path.ends_in_drop else length,
        drop=length if path.ends_in_drop else None,
    )
