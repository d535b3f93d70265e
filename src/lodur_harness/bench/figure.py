"""One line of the bench's table."""

from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    meaning: str
    value: float
    unit: str
    at_most: float | None = None
    cell: tuple[str, str] | None = None  # a row and a column, if it is printed in the table of frames

    @property
    def is_met(self) -> bool:
        return self.at_most is None or self.value <= self.at_most
