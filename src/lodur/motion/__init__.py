"""Clips for the reference rig and skinned characters, in and out. It needs no engine."""

from lodur.motion.avatars.avatar import Avatar, Transforms, read_avatar
from lodur.motion.clip import FRAME_RATE, Clip, Pose
from lodur.motion.gltf.animation import read_gltf
from lodur.motion.gltf.export import write_avatar, write_gltf
from lodur.motion.loose_limbs import limb_pose
from lodur.motion.puppet_pose import PuppetPose
from lodur.motion.recorder import Recorder
from lodur.motion.retarget import read_bvh
from lodur.motion.rig_bvh import write_bvh

__all__ = [
    "FRAME_RATE",
    "Avatar",
    "Clip",
    "Pose",
    "PuppetPose",
    "Recorder",
    "Transforms",
    "limb_pose",
    "read_avatar",
    "read_bvh",
    "read_gltf",
    "write_avatar",
    "write_bvh",
    "write_gltf",
]
