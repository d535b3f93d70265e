"""Each puppet's joint state, for its own body. No layer above sees it."""

import numpy as np

from lodur.body import Tracker
from lodur.jit import bind, entry
from lodur.jit.signatures import Floats1, Floats2, Ints2
from lodur.mujoco.cast import Cast


class Joints:
    def __init__(self, cast: Cast, tracker: Tracker) -> None:
        starts = np.array([(puppet.span.qpos.start, puppet.span.dof.start) for puppet in cast.puppets], np.int64)
        arguments = (starts, cast.data.qpos, cast.data.qvel, tracker.poses, tracker.speeds)
        self.read = bind(_read, *arguments)


@entry
def _read(starts: Ints2, qpos: Floats1, qvel: Floats1, poses: Floats2, speeds: Floats2) -> None:
    for slot in range(len(starts)):
        pose, speed = qpos[starts[slot, 0] :], qvel[starts[slot, 1] :]
        for index in range(poses.shape[1]):
            poses[slot, index] = pose[index]
        for index in range(speeds.shape[1]):
            speeds[slot, index] = speed[index]
