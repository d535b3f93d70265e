"""Reusable buffers for a frame's reports."""

from typing import NamedTuple

import numpy as np

from lodur.core.maths.vectors import Vector, store
from lodur.jit import Array, kernel
from lodur.jit.signatures import Floats3, Ints1, Ints3

ROW_SLOT, ROW_REGION, ROW_SOURCE = range(3)
CONTACT_ROWS, HEAT_ROWS, MOVER_ROWS = range(3)


class Reports(NamedTuple):
    """Three tables, stored by column so that each column can be reported with no copy."""

    counts: Ints1
    indices: Ints3
    numbers: Floats3
    vectors: Floats3  # one for each table, and a second for movers

    @staticmethod
    def with_room(rows: int) -> "Reports":
        counts, indices = np.zeros(3, np.int64), np.zeros((3, 3, rows), np.int64)
        return Reports(counts, indices, np.zeros((3, 2, rows)), np.zeros((4, rows, 3)))

    def columns(self) -> tuple[tuple[Array, ...], ...]:
        """For each table, the arguments of its report to a crowd."""
        contacts, heats, movers = self.indices
        (speeds, _), (celsius, views), (radii, _) = self.numbers
        impulses, directions, positions, velocities = self.vectors
        return (
            (contacts[ROW_SLOT], contacts[ROW_REGION], impulses, speeds, contacts[ROW_SOURCE]),
            (heats[ROW_SLOT], heats[ROW_REGION], celsius, views, directions, heats[ROW_SOURCE]),
            (positions, velocities, radii, movers[ROW_SOURCE]),
        )


@kernel
def add_contact(reports: Reports, slot: int, region: int, source: int, speed: float, impulse: Vector) -> None:
    row = _add_row(reports, CONTACT_ROWS, slot, region, source, impulse)
    reports.numbers[CONTACT_ROWS, 0, row] = speed


@kernel
def add_heat(
    reports: Reports, slot: int, region: int, source: int, celsius: float, view: float, toward: Vector
) -> None:
    row = _add_row(reports, HEAT_ROWS, slot, region, source, toward)
    reports.numbers[HEAT_ROWS, 0, row], reports.numbers[HEAT_ROWS, 1, row] = celsius, view


@kernel
def add_mover(reports: Reports, position: Vector, velocity: Vector, radius: float, source: int) -> None:
    row = _add_row(reports, MOVER_ROWS, 0, 0, source, position)
    reports.numbers[MOVER_ROWS, 0, row] = radius
    store(reports.vectors[MOVER_ROWS + 1, row], velocity)


@kernel
def _add_row(reports: Reports, table: int, slot: int, region: int, source: int, vector: Vector) -> int:
    row: int = reports.counts[table]
    reports.counts[table] += 1
    reports.indices[table, ROW_SLOT, row], reports.indices[table, ROW_REGION, row] = slot, region
    reports.indices[table, ROW_SOURCE, row] = source
    store(reports.vectors[table, row], vector)
    return row
