"""A player of the pixel world, who uses it as a tab does, in a land simple enough to reason about."""

import time

import msgspec
import numpy as np
from PIL import Image

from lodur_harness.being.land import HEIGHT, WIDTH, Cell
from lodur_harness.being.world import PixelWorld
from lodur_harness.server.protocol import Command
from lodur_harness.server.protocol.shared import Notice, SetSpeed, Timeline

GROUND, MIDDLE, TREE = 300, 512, 300  # a row and two columns
TAB = 1
PATIENCE_S = 30


def meadow():
    cells = np.zeros((HEIGHT, WIDTH), np.uint8)
    cells[GROUND:] = Cell.SOIL
    return cells


def paint(folder, layer, cells):
    """Save a layer's picture and its map, as an editor does."""
    picture = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    picture[cells != Cell.NONE] = 255
    Image.fromarray(picture).save(folder / f"{layer}.png", compress_level=1)
    Image.fromarray(cells).save(folder / f"{layer}-cells.png", compress_level=1)


def lay_meadow(folder):
    """Level ground, under one leaf point."""
    folder.mkdir(parents=True, exist_ok=True)
    tree = np.zeros((HEIGHT, WIDTH), np.uint8)
    tree[GROUND - 150, TREE] = Cell.LEAF_POINT
    Image.new("RGB", (WIDTH, HEIGHT)).save(folder / "far.png")
    paint(folder, "background", tree)
    paint(folder, "foreground", meadow())
    return folder


class BeingPlayer:
    def __init__(self, folder, endpoint=None):
        self.folder, self._endpoint = folder, endpoint
        self.start()

    def start(self):
        self.world = PixelWorld(self.folder, self._endpoint)
        self.heard = self.world.join(TAB)

    def restart(self):
        self.world.close()
        self.start()

    @property
    def who(self):
        return self.world.playback.life.character

    @property
    def being(self):
        return self.view("Being")

    @property
    def log(self):
        captions = []
        for each in self.news(Timeline):
            captions = ([] if each.replaces else captions) + [log_entry.caption for log_entry in each.happenings]
        return captions

    def news(self, kind):
        self.heard += [post.message for post in self.world.news()]
        return [each for each in self.heard if isinstance(each, kind)]

    def view(self, kind):
        views = (post.message for _ in range(30) for post in self.world.view())
        return next(each for each in views if type(each).__name__ == kind)

    def send(self, kind, **fields):
        assert not self.refusal(kind, **fields)

    def refusal(self, kind, **fields):
        before = len(self.news(Notice))
        self.world.handle(TAB, msgspec.convert({"type": kind, **fields}, Command))
        return " ".join(each.text for each in self.news(Notice)[before:] if each.level != "info")

    def wait(self, seconds, speed=None):
        """Simulated seconds, in frames of one second unless a speed is given."""
        speed = speed or min(30, 30 * seconds)
        self.world.handle(TAB, SetSpeed(speed))
        for _ in range(round(seconds / speed / self.world.frame_s)):
            self.world.step()

    def wait_until(self, is_so, most_s=1200):
        for _ in range(most_s):
            if is_so():
                return
            self.wait(1)
        raise AssertionError(f"It never happened. The log ends: {self.log[-5:]}")

    def wait_by_the_wall(self, is_so):
        """For what another thread does."""
        deadline = time.monotonic() + PATIENCE_S
        while not is_so():
            assert time.monotonic() < deadline
            self.world.step()
            time.sleep(0.01)

    def repaint(self, cells, layer="foreground"):
        """Pauses until the world has taken it in."""
        self.send("Pause", paused=True)
        paint(self.folder, layer, cells)
        wanted = cells.tobytes()
        self.wait_by_the_wall(lambda: any(getattr(each, f"{layer}_cells", b"") == wanted for each in self._latest()))
        self.send("Pause", paused=False)

    def _latest(self):
        known = len(self.heard)
        return self.news(object)[known:]
