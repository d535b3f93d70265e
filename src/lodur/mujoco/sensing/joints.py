"""Each puppet's joint state, for its own body. No layer above sees it."""

import numpy as np

from lodur.body import Tracker
from lodur.mujoco.cast import Cast


class Joints:
    def __init__(self, cast: Cast, tracker: Tracker) -> None:
        self._qpos, self._qvel = cast.data.qpos, cast.data.qvel
        self._poses, self._speeds = tracker.poses[: cast.slots], tracker.speeds[: cast.slots]
        self._pose_at = np.array([np.r_[puppet.span.qpos] for puppet in cast.puppets])
        self._speed_at = np.array([np.r_[puppet.span.dof] for puppet in cast.puppets])

    def read(self) -> None:
        self._qpos.take(self._pose_at, None, self._poses, "clip")  # any other mode copies twice
        self._qvel.take(self._speed_at, None, self._speeds, "clip")
