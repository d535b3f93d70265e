"""Tells a game, once, that it does not step its physics as the stage asks."""

import logging

WINDOW_S = 0.15  # of ticks; two in a row must be off, so that a hitch or a game's own carry-over is not
MOST_ERROR = 0.15


class StepCount:
    def __init__(self, how_to_step: str) -> None:
        self._how_to_step, self._has_warned = how_to_step, False
        self.start_afresh()

    def start_afresh(self) -> None:
        self._asked = self._taken = self._frames = self._last_error = 0

    def count(self, asked: int, taken: int, step_s: float) -> None:
        """The steps that one frame asked for, and those that were taken before the next."""
        self._asked, self._taken, self._frames = self._asked + asked, self._taken + taken, self._frames + 1
        if self._asked * step_s < WINDOW_S or self._has_warned:
            return
        error = self._taken - self._asked if abs(self._taken - self._asked) > MOST_ERROR * self._asked else 0
        if error * self._last_error > 0:
            self.warn(self._diagnosis())
        self.start_afresh()
        self._last_error = error

    def warn(self, fault: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            logging.getLogger("lodur").warning("%s %s", fault, self._how_to_step)

    def _diagnosis(self) -> str:
        if not self._taken:
            return "The stage is ticked, but sees no step of its physics, so no puppet feels anything."
        if self._taken == 2 * self._asked:
            return "The physics is stepped twice for each tick, so puppets move twice as fast as they think."
        if self._taken == self._frames:
            return "The physics takes one step for each tick, and not stage.substeps, so puppets fall out of time."
        return f"The physics took {self._taken} steps where the ticks asked for {self._asked}."
