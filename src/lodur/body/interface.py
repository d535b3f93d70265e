"""The one interface between the core and a host's physics."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lodur.body.rig import Rig


class JointDrives(NamedTuple):
    """What a host writes to its joint motors, each as a (capacity, muscles) array.

    torque = clamp(stiffness * (target - angle) - damping * speed, least_nm, most_nm)

    Every number lies within a million of 0, in empty slots too. Only `target_rad` and `least_nm` can be negative, and
    `least_nm` is never positive. With both limits at 0 a joint is slack.
    """

    target_rad: NDArray[np.float64]
    stiffness: NDArray[np.float64]  # N m per radian
    damping: NDArray[np.float64]  # N m s per radian
    least_nm: NDArray[np.float64]
    most_nm: NDArray[np.float64]


class Body(Protocol):
    """Takes only targets from the layers above, and gives only joint drives.

    Only `fit` and `follow` must be written. A stage also calls each of these, if the body has it:

    - `sense(poses, speeds, time)`, before each `follow`, with the puppets' states and the crowd's time. See
      `Tracker.sense`.
    - `track(targets)`, in place of `follow`, with all the named `Targets`.
    - `snapshot()`, which returns `bytes`, and `restore(state)`. A stage takes no snapshot of a body that has `sense`
      and lacks these. After a restore, a body that has saved nothing, or `b""`, is fitted again.

    A body that wraps a `Tracker` passes on all six.
    """

    def fit(self, slot: int, rig: Rig) -> None:
        """A character of this build has taken the slot."""

    def follow(self, targets: NDArray[np.float64], strengths: NDArray[np.float64]) -> JointDrives:
        """The drives for this frame. The arrays are reused by the next call."""
