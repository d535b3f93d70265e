"""Measures how much of one core the sandbox takes."""

from tempfile import TemporaryDirectory
from time import process_time
from typing import NamedTuple

import msgspec
import numpy as np

import lodur
from lodur.content import ContentStore
from lodur_harness.sandbox.world import FULL_ROOM, Sandbox
from lodur_harness.server.protocol.inspector import Watch
from lodur_harness.server.protocol.tools import Place

SPACING_M = 2.5
WARM_UP_FRAMES = 60
FRAMES_PER_VIEW = 2
FRAMES_PER_BURN = 120


class Cost(NamedTuple):
    """The cost of a frame, in processor time, so that other programs on the machine matter little."""

    puppets: int
    objects: int
    mean_ms: float  # for a frame of 16.7 ms
    worst_ms: float  # the 99th percentile
    core_share: float  # under 1 is real time
    stream_kb_per_s: float


def measure_sandbox(puppets: int = 30, objects: int = 0, seconds: float = 5.0) -> Cost:
    """Times puppets that are all burnt every two seconds, half of them moving, with crates beside them.

    It counts all that the world does for one tab with the inspector open, up to the bytes for the wire.
    """
    if not (0 <= puppets <= FULL_ROOM.puppets and 0 <= objects <= FULL_ROOM.objects):
        raise ValueError(f"The sandbox has room for {FULL_ROOM.puppets} puppets and {FULL_ROOM.objects} objects.")
    with TemporaryDirectory() as folder:
        world = Sandbox(ContentStore(folder), "Open ground")
        world.join(0)
        for index in range(puppets):
            at = (index % 6 * SPACING_M, index // 6 * SPACING_M, 0.0)
            world.handle(0, Place("puppet", "Ordinary", at, posture="supine" if index % 2 else "stand"))
        for index in range(objects):
            world.handle(0, Place("object", "Crate", (-3.0 - index % 10, index // 10, 0.0)))
        crowd = list(world.simulation.crowd)
        for character in crowd[2::4] + crowd[3::4]:
            character.want(lodur.GoTo((100.0, 0.0, 0.0), crawling=not character.upright))
        world.handle(0, Watch(crowd[0].name if crowd else None))

        times = []
        sent = 0
        for frame in range(WARM_UP_FRAMES + max(round(seconds / world.frame_s), 1)):
            began = process_time()
            for character in crowd[frame % FRAMES_PER_BURN :: FRAMES_PER_BURN]:
                character.feel(lodur.Heat(("hand_l", "chest")[frame // FRAMES_PER_BURN % 2], 70.0), seconds=1.0)
            world.step()
            posts = world.news() + (world.view() if frame % FRAMES_PER_VIEW == 0 else [])
            size = sum(len(msgspec.json.encode(post.message)) for post in posts)
            if frame >= WARM_UP_FRAMES:
                times.append(process_time() - began)
                sent += size
    mean_s = float(np.mean(times))
    worst_s = float(np.percentile(times, 99))
    kb_per_s = sent / 1e3 / (len(times) * world.frame_s)
    return Cost(puppets, objects, 1e3 * mean_s, 1e3 * worst_s, mean_s / world.frame_s, kb_per_s)
