"""The one interface between the core and a host's physics."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lodur.body.rig import Rig


class JointDrives(NamedTuple):
    """What a host writes to its joint motors, each as a (capacity, muscles) array.

    torque = clamp(stiffness * (target - angle) - damping * speed, least_nm, most_nm)
    """

    target_rad: NDArray[np.float64]
    stiffness: NDArray[np.float64]  # N m per radian
    damping: NDArray[np.float64]  # N m s per radian
    least_nm: NDArray[np.float64]
    most_nm: NDArray[np.float64]


class Body(Protocol):
    """Takes only targets from the layers above, and gives only joint drives.

    A body that wants all the named `Targets` also has `track(targets)`, which a stage calls in place of `follow`.
    """

    def fit(self, slot: int, rig: Rig) -> None:
        """A character of this build has taken the slot."""

    def follow(self, targets: NDArray[np.float64], strengths: NDArray[np.float64]) -> JointDrives:
        """The drives for this frame. The arrays are reused by the next call."""
