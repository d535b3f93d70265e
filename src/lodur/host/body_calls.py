"""Finds which of the `Body` protocol's methods a body has, and checks what they return."""

from collections.abc import Callable
from os import PathLike
from typing import Any

import numpy as np

from lodur.api.crowd import Crowd
from lodur.body import Body, JointDrives, PdRagdoll, Targets, Tracker
from lodur.common.checks import LARGEST
from lodur.core.model.anatomy import MUSCLE_COUNT, MUSCLES

# The least and the most that each field of `JointDrives` may be.
_DRIVE_RANGES = ((-LARGEST, LARGEST), (0, LARGEST), (0, LARGEST), (-LARGEST, 0), (0, LARGEST))


class BodyCalls:
    def __init__(self, body: Body, crowd: Crowd, owners: np.ndarray | None = None) -> None:
        """`owners` has the slot of each of the body's rows, if those are not the slots."""
        self._name, self._crowd = type(body).__name__, crowd
        self._owners = np.arange(crowd.capacity) if owners is None else owners
        self.track = _tracking_call(body)
        self.sense: Callable[[np.ndarray, np.ndarray, float], None] | None = _method(body, "sense")
        self._snapshot: Callable[[], bytes] | None = _method(body, "snapshot")
        self.restore: Callable[[bytes], None] | None = _method(body, "restore")
        if (self._snapshot is None) != (self.restore is None):
            raise ValueError(f"{self._name} must have both snapshot and restore, or neither.")
        self._is_shipped = type(body) in (Tracker, PdRagdoll) or type(body).__module__.startswith("lodur.host.")
        self.known_good = object()
        """A shipped body's drives, which need checking only once."""

    def snapshot(self) -> bytes:
        if self._snapshot is None:
            if self.sense:
                raise NotImplementedError(
                    f'{self._name} has sense, so it needs snapshot and restore too. With nothing to save, return b"".'
                )
            return b""
        if not isinstance(state := self._snapshot(), bytes):
            raise ValueError(f"{self._name}.snapshot must return bytes, not {type(state).__name__}.")
        return state

    def check(self, drives: JointDrives) -> None:
        """Kernels read drives with no check of their own, and one bad number makes MuJoCo drop every puppet's."""
        shape = (len(self._owners), MUSCLE_COUNT)
        if not (isinstance(drives, JointDrives) and all(_is_table(each, shape) for each in drives)):
            raise ValueError(f"The body must return JointDrives of 64-bit floats, of shape {shape}.")
        for field, values, (low, high) in zip(drives._fields, drives, _DRIVE_RANGES, strict=True):
            if not (low <= values.min() and values.max() <= high):
                slot, muscle = np.argwhere(~((low <= values) & (values <= high)))[0].tolist()
                owner = next(
                    (repr(each.name) for each in self._crowd if each.slot == self._owners[slot]),
                    f"the empty slot {slot}",
                )
                raise ValueError(
                    f"{self._name} gave {field} = {values[slot, muscle]:g} for {MUSCLES[muscle]} of {owner}. "
                    f"It must be between {low:g} and {high:g}."
                )
        if self._is_shipped:
            self.known_good = drives


def checked_body(body: Body | None, policies: str | PathLike[str] | None, capacity: int) -> Body:
    if body is None:
        return Tracker(capacity, policies)
    if policies is not None:
        raise ValueError("policies is for the default body. With a body of your own, give it to that Tracker instead.")
    if isinstance(body, type) or not all(callable(getattr(body, name, None)) for name in ("fit", "follow")):
        raise ValueError(f"body must be an object with fit and follow, such as PdRagdoll({capacity}), not {body!r}.")
    return body


def _method(body: Body, name: str) -> Callable[..., Any] | None:
    if (found := getattr(body, name, None)) is not None and not callable(found):
        raise ValueError(f"{type(body).__name__}.{name} must be a method, not {type(found).__name__}.")
    return found


def _tracking_call(body: Body) -> Callable[[Targets], JointDrives]:
    """The body's `track`, unless it has none, or a subclass or a wrapper has overridden only `follow`."""
    namespaces = (getattr(each, "__dict__", {}) for each in (body, *type(body).__mro__))
    nearest = next((each for each in namespaces if "track" in each or "follow" in each), {"track": None})
    if "track" in nearest and (track := _method(body, "track")):
        return track
    return lambda targets: body.follow(targets.angles, targets.strengths)


def _is_table(value: object, shape: tuple[int, int]) -> bool:
    return isinstance(value, np.ndarray) and value.shape == shape and value.dtype == np.float64
