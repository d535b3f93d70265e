"""Lives a month at 1000× with no pauses, and prints what it costs: `python tests/being/measure_month.py [DAYS]`."""

import resource
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from lodur_harness.being.world import PixelWorld
from lodur_harness.server.protocol.being import SetAutonomy
from lodur_harness.server.protocol.shared import SetSpeed

if __name__ == "__main__":
    with TemporaryDirectory() as folder, closing(PixelWorld(Path(folder))) as world:
        world.handle(1, SetAutonomy(on=True))
        world.handle(1, SetSpeed(1000))
        life, began = world.playback.life, time.process_time()
        for day in range(1, int(sys.argv[1]) + 1 if sys.argv[1:] else 32):
            while life.character.alive and life.time < day * 86_400:
                world.step()
                world.news()
            memory_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            save_kb = Path(folder, "being.cc").stat().st_size / 1024
            cost_s = time.process_time() - began
            print(f"day {day}: {life.status.state}, {memory_mb:.1f} MB, save {save_kb:.0f} KB, {cost_s:.0f} s of CPU")
