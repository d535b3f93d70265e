"""Prints the figures in docs/guides/world-folder.md: the first run, and the time from a save to a new reading."""

import tempfile
import time
from pathlib import Path

import numpy as np
from png_writer import RGBA, write_png

from lodur_harness.being.land import HEIGHT, WIDTH
from lodur_harness.being.land.folder import WorldFolder, create_world
from lodur_harness.being.land.png import decode_png, encode_png


def slowest_save(world, versions):
    waits = []
    for data in versions:
        (world.folder / "foreground.png").write_bytes(data)
        saved = time.monotonic()
        while not world.poll():
            time.sleep(0.005)
        waits.append(time.monotonic() - saved)
    return max(waits)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        started = time.process_time()
        create_world(Path(name))
        print(f"First run: {time.process_time() - started:.1f} s of CPU")
        ours = decode_png(Path(name, "foreground.png").read_bytes())
        noises = np.random.default_rng(0).integers(65536, size=(5, HEIGHT, WIDTH, 4), dtype=np.uint16)
        with WorldFolder(Path(name)) as world:
            print(
                f"Our foreground: {slowest_save(world, [encode_png(np.roll(ours, x, 1)) for x in range(1, 6)]):.2f} s"
            )
            print(f"Noise: {slowest_save(world, [write_png(n, RGBA, 16, interlaced=True) for n in noises]):.2f} s")
