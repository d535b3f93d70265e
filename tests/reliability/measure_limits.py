"""Prints what each reader costs at a usual size, at ten times that, and past its limit: the table in the docs.

Run it as `PYTHONPATH=tests python -m reliability.measure_limits`.
On Linux the whole run has 1 GB to spare, and no more.
"""

import json
import sys
import time
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import mujoco
import numpy as np
import psutil
from motion.mannequin import clip_of
from motion.writer import NAMINGS, bvh_text

import lodur
from lodur.content import ContentStore, LevelDocument, read_documents
from lodur.content.documents import PlacedObject
from lodur.motion import read_bvh
from lodur.mujoco import Stage, load_level
from lodur_harness.being.land.png import encode_png
from lodur_harness.being.sprites import read_sprites
from lodur_harness.sandbox.recording import file
from lodur_harness.sandbox.recording.inputs import Commanded, Defined
from lodur_harness.server.connection import CommandReader
from lodur_harness.server.protocol.tools import Drag, LoadLevel
from lodur_harness.server.tab import Tab

HUGE_BYTES = 4 * 2**30


def swollen(path, read):
    with path.open("r+b") as opened:
        opened.truncate(HUGE_BYTES)  # sparse, so it takes no room
    return read


def level(folder, scale):
    geoms = "".join(f'<geom size=".1" pos="{index} 0 0"/>' for index in range(200 * scale))
    (path := folder / "level.xml").write_text(f"<mujoco><worldbody>{geoms}</worldbody></mujoco>")
    return path, lambda: load_level(path)


def clip(folder, scale):
    *head, frame = bvh_text(clip_of(1), NAMINGS["biovision"]).splitlines()
    text = "\n".join([*head, *[frame] * 300 * scale]).replace("Frames: 1", f"Frames: {300 * scale}")
    (path := folder / "clip.bvh").write_text(text)
    return path, lambda: read_bvh(path)


def store(folder, scale):
    objects = tuple(PlacedObject(f"Crate {index}", "Crate") for index in range(50))
    ContentStore(folder).put(*(LevelDocument(f"Level {index}", objects=objects) for index in range(10 * scale)))
    return folder / "content.cc", lambda: read_documents(folder / "content.cc")


def sprites(folder, scale):
    count = 100 * scale
    (folder / "sprites.png").write_bytes(encode_png(np.full((32 * count // 20, 640, 4), 200, np.uint8)))
    frames = [{"frame": {"x": index % 20 * 32, "y": index // 20 * 32, "w": 32, "h": 32}} for index in range(count)]
    meta = {"frameTags": [{"name": "idle", "from": 0, "to": count - 1}]}
    (folder / "sprites.json").write_text(json.dumps({"frames": frames, "meta": meta}))
    return folder / "sprites.json", lambda: read_sprites(folder)


def recording(folder, scale):
    frames = 5 * 3600 * scale
    inputs = [(frame, Commanded(1, Drag((frame / 1e4, 0.0, 1.0)))) for frame in range(0, frames, 10)]
    checksums = np.random.default_rng(1).bytes(4 * (1 + frames + len(inputs)))
    start = file.Start(LoadLevel("Open ground"), Defined([]), 1.0, 1, 1, 1)
    (path := folder / "run.replay").write_bytes(file.pack(file.Recording(start, frames, inputs, checksums, False)))
    return path, lambda: file.read_recording(path)


def crowd_snapshot(_, scale):
    crowd = lodur.Crowd(capacity=100 * scale)
    for index in range(crowd.capacity):
        crowd.spawn(f"No. {index}")
    state = crowd.snapshot()
    return None, lambda: crowd.restore(state)


def stage_snapshot(_, scale):
    stage = Stage(mujoco.MjSpec(), capacity=2 * scale)
    for index in range(2 * scale):
        stage.spawn(f"No. {index}", at=(2 * index, 0, 0))
    state = stage.snapshot()
    return None, lambda: stage.restore(state)


def message(_, scale):
    text = json.dumps({"type": "Say", "who": "Joe", "text": "a" * 50 * scale}).encode()
    return None, lambda: CommandReader(Tab()).take(text, 0.0)


def cost(read, is_refused=False):
    """The least CPU time of three readings, and the most that Python and NumPy held."""

    def once():
        began = time.process_time()
        try:
            read()
        except ValueError:
            assert is_refused
        else:
            assert not is_refused
        return time.process_time() - began

    seconds = min(once() for _ in range(3))
    tracemalloc.start()
    once()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds * 1000:.2f} ms, {peak / 2**20:.2f} MB"


if __name__ == "__main__":
    Stage(mujoco.MjSpec())
    if sys.platform == "linux":
        psutil.Process().rlimit(psutil.RLIMIT_AS, (psutil.Process().memory_info().vms + 2**30,) * 2)
    for make in (level, clip, store, sprites, recording, crowd_snapshot, stage_snapshot, message):
        cells = []
        with TemporaryDirectory() as scratch:
            for scale in (1, 10):
                path, read = make(Path(scratch), scale)
                cells.append(cost(read))
            cells.append(cost(swollen(path, read), is_refused=True) if path else "")
        print(f"| {make.__name__} | {' | '.join(cells)} |")
