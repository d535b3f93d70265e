"""A motion of the reference rig."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.motion.filters import FRAME_RATE
from lodur.motion.kinematics import forward_kinematics
from lodur.motion.rotations import Floats, length, rotations_of, unit

__all__ = ["FRAME_RATE", "Clip", "Pose"]


class Pose(NamedTuple):
    """One moment of a clip."""

    angles: Floats
    root_position: Floats
    root_rotation: Floats


@dataclass(frozen=True, eq=False)
class Clip:
    """A row for each frame, at 60 frames a second. It keeps read-only copies of the arrays."""

    angles: Floats  # (n, 32) radians, in the order of `lodur.MUSCLES`
    root_position: Floats  # (n, 3) metres, of the point midway between the hips; z is up and the floor is at 0
    root_rotation: Floats  # (n, 4) of the pelvis, as wxyz

    def __post_init__(self) -> None:
        for name, width in (("angles", MUSCLE_COUNT), ("root_position", 3), ("root_rotation", 4)):
            rows = np.array(getattr(self, name), float)
            if rows.ndim != 2 or rows.shape != (len(self.angles), width) or not len(rows):
                raise ValueError(f"A clip's {name} needs a row of {width} for each frame, not the shape {rows.shape}.")
            if not np.isfinite(rows).all():
                raise ValueError(f"A clip's {name} must be finite.")
            rows.flags.writeable = False
            object.__setattr__(self, name, rows)
        if np.abs(length(self.root_rotation) - 1).max() > 1e-3:
            raise ValueError("A clip's root_rotation must be quaternions of length 1.")

    @property
    def seconds(self) -> float:
        """From the first frame to the last."""
        return (len(self.angles) - 1) / FRAME_RATE

    def pose_at(self, seconds: float) -> Pose:
        """Interpolated between frames. The first pose holds before the start, and the last after the end."""
        if not math.isfinite(seconds):
            raise ValueError(f"seconds must be finite, not {seconds}.")
        frame = min(max(seconds, 0.0), self.seconds) * FRAME_RATE
        before, share = int(frame), frame % 1
        after = min(before + 1, len(self.angles) - 1)
        start, end = self.root_rotation[before], self.root_rotation[after]
        return Pose(
            self.angles[before] + share * (self.angles[after] - self.angles[before]),
            self.root_position[before] + share * (self.root_position[after] - self.root_position[before]),
            unit((1 - share) * start + math.copysign(share, start @ end) * end),
        )

    def joint_positions(self) -> Floats:
        """(n, 16, 3): where each of `lodur.REGIONS` hangs on its parent, in the world."""
        return forward_kinematics(self.angles, self.root_position, rotations_of(self.root_rotation))[0]
