"""Motion capture in, clips for the reference rig out. It needs no engine."""

from lodur.motion.clip import FRAME_RATE, Clip, Pose
from lodur.motion.retarget import read_bvh

__all__ = ["FRAME_RATE", "Clip", "Pose", "read_bvh"]
