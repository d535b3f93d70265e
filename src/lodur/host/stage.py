"""The frame of a stage, whichever engine it is on."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NoReturn

from lodur.api.character import Character
from lodur.api.crowd import Crowd, checked_frame
from lodur.body import JointDrives, Tracker
from lodur.common import checks
from lodur.core.entries.reports import HOTTEST_CELSIUS
from lodur.core.model.clock import whole_steps
from lodur.core.perception.heat import ZERO_CELSIUS_K
from lodur.host.step_count import StepCount

LARGEST_CAPACITY = 1024
UNRESERVED_CAPACITY = 256


def checked_room(capacity: int | None) -> int:
    return UNRESERVED_CAPACITY if capacity is None else checks.whole_number("capacity", capacity, 1, LARGEST_CAPACITY)


def checked_celsius(celsius: float | None) -> float | None:
    return None if celsius is None else checks.number("celsius", celsius, -ZERO_CELSIUS_K, HOTTEST_CELSIUS)


def no_body(character: Character) -> ValueError:
    return ValueError(f"{character.name!r} has no body: it was spawned in the crowd, not the stage.")


def _no_lap(part: str) -> None:
    pass


class BaseStage(ABC):
    def __init__(self, crowd: Crowd, body: Tracker, how_to_step: str) -> None:
        self.crowd, self._body = crowd, body
        self.substeps = 0
        """How many physics steps cover the frame just ticked."""
        self._carry_s = 0.0
        self._step_count = StepCount(how_to_step)

    def __reduce__(self) -> NoReturn:
        raise TypeError("A stage cannot be copied or pickled. Make another of the same level, and restore a snapshot.")

    def tick(self, dt: float, lap: Callable[[str], object] = _no_lap) -> None:
        """Sense the world, advance the crowd by one frame, and write the muscles' targets.

        For a profiler, `lap` is called as each part ends, with "sense", "core", "policy" and "targets".
        """
        dt = checked_frame(dt)
        self._catch_up()
        step_s = self._step_s()
        self._step_count.count(self.substeps, round(self._take_stepped_s() / step_s), step_s)
        lap("sense")
        self.crowd.tick(dt)
        lap("core")
        drives = self._follow_targets()
        lap("policy")
        self._drive_motors(drives, dt)
        self.substeps, self._carry_s = whole_steps(self._carry_s + dt, step_s)
        lap("targets")

    @abstractmethod
    def _catch_up(self) -> None:
        """Take in all that the game has done since the last call. Calling it twice changes nothing."""

    @abstractmethod
    def _take_stepped_s(self) -> float:
        """How far the game has stepped the physics since this was last asked."""

    @abstractmethod
    def _read_joints(self) -> None:
        """Fill in the tracker's poses and speeds."""

    @abstractmethod
    def _drive_motors(self, drives: JointDrives, dt: float = 0.0) -> None:
        """Write the drives for a frame of this length."""

    @abstractmethod
    def _step_s(self) -> float:
        """The length of one step of the physics."""

    def _follow_targets(self) -> JointDrives:
        self._read_joints()
        self._body.time = self.crowd.time
        return self._body.follow(self.crowd.targets, self.crowd.strengths)

    def _restore_minds(self, crowd: bytes, tracker: bytes) -> None:
        """Both, or neither."""
        before = self._body.snapshot()
        self._body.restore(tracker)
        try:
            self.crowd.restore(crowd)
        except ValueError:
            self._body.restore(before)
            raise
