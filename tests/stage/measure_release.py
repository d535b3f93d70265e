"""Prints the first start and a walking puppet's frame beside another release's, for docs/reference/speed.md.

Run it as `python tests/stage/measure_release.py OTHER_CHECKOUT`, on an idle machine. The two take turns.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

START = "import mujoco, lodur.mujoco; s = lodur.mujoco.Stage(mujoco.MjSpec()); s.spawn('joe'); s.tick(1 / 60)"
FRAMES = """
from lodur_harness.bench.frames import timed
print(*(timed("walking", count).whole.mean() / count * 1e6 for count in (1, 10, 50)))
"""
TURNS = 5


def run(script, checkout, cache):
    environment = os.environ | {"PYTHONPATH": str(checkout / "src"), "LODUR_CACHE_DIR": cache}
    return subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True).stdout


def main(other):
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs:
        sides, starts = ((Path(__file__).parents[2], ours), (other, theirs)), []
        for side in sides:
            began = perf_counter()
            run(START, *side)
            starts.append(perf_counter() - began)
        print(f"First start: {starts[0]:.1f} s over {starts[1]:.1f} s, {starts[0] / starts[1]:.2f}")
        turns = [[[float(each) for each in run(FRAMES, *side).split()] for side in sides] for _ in range(TURNS)]
    for index, count in enumerate((1, 10, 50)):
        own, old = (min(turn[side][index] for turn in turns) for side in (0, 1))
        print(f"A walking puppet among {count}: {own:.1f} µs over {old:.1f} µs, {own / old:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
