"""What it costs to map a puppet's pose to a skinned character, beside that puppet's physics."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import thread_time

import numpy as np

from lodur.motion import Clip, read_avatar, write_gltf
from lodur_harness.bench.figure import Figure
from lodur_harness.bench.scenes import empty_stage, fill
from lodur_harness.bench.timing import time_frames

CROWD = 10
POSES = 50
REPEATS = 200


def cost() -> list[Figure]:
    stage = fill(empty_stage(CROWD), "walking", CROWD)
    physics_s = float(time_frames(stage, frames=30, plays=3).bare.mean()) / CROWD
    poses = [stage.pose_of(each) for each in stage.crowd] * (POSES // CROWD)
    crowd = Clip(*map(np.array, zip(*poses, strict=True)))
    with TemporaryDirectory() as folder:
        # The exported mannequin, read as any character is, so that its hands and feet are fitted too.
        write_gltf(crowd, file := Path(folder) / "mannequin.glb")
        avatar = read_avatar(file)
    each_s = _least_s(lambda: avatar.transforms(crowd)) / POSES
    call_s = _least_s(lambda: avatar.transforms(stage.pose_of("puppet 0")))
    return [
        Figure("mapping_us", f"Mapping a pose to an avatar, among {POSES} in one call", each_s * 1e6, "µs"),
        Figure("mapping_ratio", "That, over a walking puppet's bare physics", each_s / physics_s, "×", at_most=0.05),
        Figure("mapping_call_ratio", "One pose_of and transforms from Python, over the same", call_s / physics_s, "×"),
    ]


def _least_s(call: Callable[[], object]) -> float:
    def seconds() -> float:
        start = thread_time()
        call()
        return thread_time() - start

    return min(seconds() for _ in range(REPEATS))
