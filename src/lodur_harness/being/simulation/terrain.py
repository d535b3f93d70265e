"""Collision for the being: where its body fits in the land, and where it can walk."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lodur_harness.being.land import HEIGHT, WIDTH, Cell, Land
from lodur_harness.being.sprites import BODY_HEIGHT, BODY_WIDTH, MOUTH_HEIGHT

STEP_HEIGHT = 12  # pixels: the highest ledge that the being climbs, and the length of its legs
FEET_WIDTH = 8  # narrower than the trunk, or the body would hover over every slope


class Terrain:
    """A position is the column between the feet and the row just under them. The world's edges are walls."""

    def __init__(self, land: Land) -> None:
        sums = np.pad(land.solid.cumsum(0, np.int32).cumsum(1, np.int32), ((1, 0), (1, 0)))
        trunk = _soil_within(sums, BODY_WIDTH, BODY_HEIGHT, STEP_HEIGHT)
        legs = _soil_within(sums, FEET_WIDTH, STEP_HEIGHT, 0)
        fits = np.pad(~(trunk | legs), ((0, 1), (0, 0)))  # with a row under the floor, where nothing fits
        fits[:BODY_HEIGHT] = fits[:, : BODY_WIDTH // 2] = fits[:, WIDTH - BODY_WIDTH // 2 + 1 :] = False
        # Bytes, since one is read many times faster than an array's element, and it matters at 1000×.
        self._fits = fits.tobytes()
        self._footing = _soil_within(sums, FEET_WIDTH, 0, -1).tobytes()
        self._cells = land.foreground.tobytes()
        self._filled_columns = (land.foreground.T != Cell.NONE).tobytes()
        self.leaf_points = [(x, y) for y, x in np.argwhere(land.background == Cell.LEAF_POINT).tolist()]
        self._background = land.background
        self.reachable = lru_cache(maxsize=8)(self._reachable)

    def fits(self, x: int, y: int) -> bool:
        return 0 <= x < WIDTH and 0 <= y <= HEIGHT and self._fits[y * WIDTH + x] == 1

    def cell(self, x: int, y: int) -> int:
        return self._cells[y * WIDTH + x] if 0 <= y < HEIGHT else Cell.NONE

    def is_leaf_point(self, x: int, y: int) -> bool:
        return bool(y < HEIGHT and self._background[y, x] == Cell.LEAF_POINT)

    def surface_under(self, x: int, y: int) -> int:
        """Returns the first row of soil or water from (x, y) down, or the floor."""
        found = self._filled_columns.find(1, x * HEIGHT + y, (x + 1) * HEIGHT)
        return HEIGHT if found < 0 else found - x * HEIGHT

    def step_row(self, to_x: int, y: int) -> int | None:
        """Returns the row after a step from row `y` to column `to_x`: None at a wall, and `y` over a drop."""
        if self.fits(to_x, y):
            return next((row for row in range(y, y + STEP_HEIGHT + 1) if not self.fits(to_x, row + 1)), y)
        # Only what the feet can stand on is climbed, so a rough wall is still a wall.
        for row in range(y - 1, y - STEP_HEIGHT - 1, -1):
            if self.fits(to_x, row):
                return row if self._footing[row * WIDTH + to_x] else None
        return None

    def free_position_near(self, x: int, y: int) -> tuple[int, int] | None:
        """Returns the nearest position where the body fits, within a step up or aside."""
        places = (
            (x + aside * far, y - up * far) for far in range(STEP_HEIGHT + 1) for aside, up in ((0, 1), (-1, 0), (1, 0))
        )
        return next((place for place in places if self.fits(*place)), None)

    def spawn_point(self) -> tuple[int, int]:
        """Returns the top of the dry ground that is nearest to the middle of the world."""
        for x in sorted(range(WIDTH), key=lambda x: abs(x - WIDTH // 2)):
            rows = (y for y in range(HEIGHT + 1) if self.fits(x, y) and not self.fits(x, y + 1))
            if (y := next(rows, None)) is not None and self.cell(x, y - 1) != Cell.WATER:
                return x, y
        return WIDTH // 2, HEIGHT

    def can_breathe(self, x: int, y: int) -> bool:
        return self.cell(x, y - MOUTH_HEIGHT) == Cell.NONE

    def _reachable(self, x: int, y: int, max_dive: int) -> dict[int, int]:
        """Maps each reachable column with air to its row. The walk stops at a drop or too long a dive."""
        found = {x: y} if self.can_breathe(x, y) else {}
        for way in (-1, 1):
            at_x = x
            at_y = y
            dive = 0
            while dive <= max_dive and self.fits(at_x, at_y):
                row = self.step_row(at_x + way, at_y)
                if row is None or self.fits(at_x + way, row + 1):
                    break
                at_x, at_y = at_x + way, row
                dive = 0 if self.can_breathe(at_x, at_y) else dive + 1
                if dive == 0:
                    found[at_x] = at_y
        return found


def _soil_within(sums: NDArray[np.int32], width: int, top: int, bottom: int) -> NDArray[np.bool_]:
    """Returns, for every position, whether soil lies in the box from `top` to `bottom` rows above it."""
    rows, columns = np.arange(HEIGHT + 1), np.arange(WIDTH)
    band = sums[np.clip(rows - bottom, 0, HEIGHT)] - sums[np.clip(rows - top, 0, HEIGHT)]
    left, right = (np.clip(columns + edge, 0, WIDTH) for edge in (-width // 2, width // 2))
    return np.asarray(band[:, right] > band[:, left])
