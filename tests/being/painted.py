"""Worlds that are painted from a seed, and a policy that reads only its observations."""

import numpy as np
from being.player import GROUND, MIDDLE, paint
from PIL import Image

from lodur_harness.being.land import HEIGHT, WIDTH, Cell
from lodur_harness.gym import ACTIONS


def paint_world(folder, seed):
    """Hills, with a pond between the birthplace and a tree. Beyond the tree is a wall or a pit."""
    random = np.random.default_rng(seed)
    columns, rows = np.arange(WIDTH), np.arange(HEIGHT)[:, None]
    way = random.choice([-1, 1])
    pond, tree, end = (MIDDLE + way * random.integers(low, low + 30) for low in (110, 290, 400))
    hills = sum(random.uniform(3, 8) * np.sin(columns / random.uniform(40, 90) + random.uniform(0, 6)) for _ in "ab")
    surface = GROUND + hills + np.clip(80 - abs(columns - pond), 0, 60)
    cells = np.where(rows >= surface, Cell.SOIL, Cell.NONE).astype(np.uint8)
    cells[(cells == Cell.NONE) & (rows > GROUND + 16) & (abs(columns - pond) < 80)] = Cell.WATER
    cells[100:, end - 20 : end + 20] = Cell.SOIL if seed % 2 else Cell.NONE
    leaves = np.zeros_like(cells)
    leaves[random.integers(120, 200, 12), tree + random.integers(-60, 60, 12)] = Cell.LEAF_POINT
    folder.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (WIDTH, HEIGHT), (120, 170, 220)).save(folder / "far.png")
    paint(folder, "background", leaves)
    paint(folder, "foreground", cells)
    return folder


def forage(seen):
    left, right = seen["fruit"]
    if seen["airway_blocked"] and min(left, right) == 1:
        left, right = seen["shore"]
    elif not seen["airway_blocked"] and (seen["food"][0] > 0.3 or not seen["hungry"] or min(left, right) == 1):
        return ACTIONS.index("sit" if min(seen["deep_water"]) > 0.05 else "stand")
    elif seen["has_fruit_in_reach"]:
        return ACTIONS.index("eat")
    return ACTIONS.index("walk_left" if left < right else "walk_right")
