"""Traces the pixels of a view."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from lodur_harness.film.raytracer.kernel import cached_kernel, kernel
from lodur_harness.film.raytracer.light import HORIZON, SKIN_M, ZENITH, shade
from lodur_harness.film.raytracer.shapes import MISS, hit_geom
from lodur_harness.film.raytracer.vectors import mixed, out_of_geom, plus, scaled, unit, vector
from lodur_harness.film.raytracer.view import TILE_PIXELS, Vector, View

MAX_LAYERS = 6  # of see-through geoms in front of one another
EDGE_CONTRAST = 14  # between neighbouring pixels, out of 255
EDGE_SAMPLES = ((0.125, 0.375), (0.375, 0.875), (0.625, 0.125), (0.875, 0.625))


@kernel
def colour_at(view: View, x: float, y: float) -> Vector:
    """Returns the colour at a point of the picture, as red, green and blue out of 255."""
    ray = unit(plus(plus(view.top_left, view.pixel_right, x), view.pixel_down, y))
    grid = view.screen
    cell = int(y) // TILE_PIXELS * grid.columns + int(x) // TILE_PIXELS
    colour = (0.0, 0.0, 0.0)
    unfilled = 1.0
    passed = 0.0
    for _ in range(MAX_LAYERS):
        nearest = MISS
        nearest_slot = -1
        for slot in range(grid.starts[cell], grid.starts[cell + 1]):
            hit = hit_geom(view.nodes, view.triangles, view.geoms[grid.members[slot]], view.eye, ray)
            # The margin lets the first of two coincident surfaces win everywhere, instead of speckling.
            if passed < hit[0] < nearest[0] - SKIN_M:
                nearest = hit
                nearest_slot = slot
        if nearest_slot < 0:
            break
        geom = view.geoms[grid.members[nearest_slot]]
        distance = nearest[0]
        normal = unit(out_of_geom(geom, nearest[1]))
        surface = shade(view, geom, plus(view.eye, ray, distance), normal, ray, distance)
        colour = plus(colour, surface, unfilled * geom.rgba[3])
        unfilled *= 1.0 - geom.rgba[3]
        passed = distance
        if unfilled < 0.01:
            break
    colour = plus(colour, mixed(HORIZON, ZENITH, min(max(1.8 * ray[2], 0.0), 1.0)), unfilled)
    return scaled((sqrt(min(colour[0], 1.0)), sqrt(min(colour[1], 1.0)), sqrt(min(colour[2], 1.0))), 255.0)


@kernel
def is_edge(pixels: NDArray[np.uint8], row: int, column: int) -> bool:
    above, below = max(row - 1, 0), min(row + 1, pixels.shape[0] - 1)
    left, right = max(column - 1, 0), min(column + 1, pixels.shape[1] - 1)
    for channel in range(3):
        around = (
            pixels[row, column, channel],
            pixels[above, column, channel],
            pixels[below, column, channel],
            pixels[row, left, channel],
            pixels[row, right, channel],
        )
        if max(around) - min(around) > EDGE_CONTRAST:
            return True
    return False


@cached_kernel
def trace(view: View, draft: NDArray[np.uint8], pixels: NDArray[np.uint8]) -> None:
    """Fill `pixels`: one ray for each into `draft`, then four more wherever that shows an edge."""
    for row in range(draft.shape[0]):
        for column in range(draft.shape[1]):
            colour = colour_at(view, column + 0.5, row + 0.5)
            for channel in range(3):
                draft[row, column, channel] = int(colour[channel] + 0.5)
    for row in range(draft.shape[0]):
        for column in range(draft.shape[1]):
            total = vector(draft[row, column])
            samples = 1
            if is_edge(draft, row, column):
                for right, down in EDGE_SAMPLES:
                    total = plus(total, colour_at(view, column + right, row + down), 1.0)
                    samples += 1
            for channel in range(3):
                pixels[row, column, channel] = int(total[channel] / samples + 0.5)
