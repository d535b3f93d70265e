"""The learned tracker's cost: its observations, its policy and its actions."""

import tracemalloc

import lodur
from lodur.body import Rig, Tracker
from lodur_harness.bench.core import FRAME_S
from lodur_harness.bench.figure import Figure
from lodur_harness.bench.frames import timed

CROWD = 50


def cost() -> list[Figure]:
    # Between real steps of physics, which leave it cold caches.
    each_us = timed("walking", CROWD).mean("policy") / CROWD * 1e6
    return [
        Figure("policy_us", f"Policy, a character a frame, among {CROWD} that walk", each_us, "µs", at_most=6),
        Figure("policy_bytes", "Memory that the policy keeps for each frame", bytes_gained_a_frame(), "B", at_most=0),
    ]


def bytes_gained_a_frame(frames: int = 2000) -> float:
    """Memory growth as Python and NumPy count it. Kernels cannot allocate, and ONNX Runtime writes in place."""
    crowd, tracker = lodur.Crowd(CROWD), Tracker(CROWD)
    for index in range(CROWD):
        tracker.fit(crowd.spawn(f"puppet {index}").slot, Rig())
    tracker.poses[:, 2:4] = 1.0  # upright, at about the height of its hips
    tracker.poses[:, 7:] = crowd.targets

    def follow(frames: int) -> None:
        for _ in range(frames):
            tracker.time += FRAME_S
            tracker.track(crowd.body_targets)

    follow(10)
    tracemalloc.start()
    follow(frames)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    if tracker.skill(0) is None:
        raise RuntimeError("No policy ran, so there was nothing to measure.")
    return kept // frames
