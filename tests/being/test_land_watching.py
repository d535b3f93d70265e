"""A running world follows its folder, and keeps the last good one while a file is wrong."""

import threading
import time

import numpy as np
import pytest

from lodur_harness.being.land import HEIGHT, WIDTH, WorldError
from lodur_harness.being.land import folder as folder_module
from lodur_harness.being.land.folder import WorldFolder, create_world
from lodur_harness.being.land.png import encode_png

PATIENCE_S = 60
ERASED = encode_png(np.zeros((HEIGHT, WIDTH, 4), np.uint8))


@pytest.fixture
def world(tmp_path):
    create_world(tmp_path)
    with WorldFolder(tmp_path) as world:
        yield world


def wait_for(world, wanted):
    give_up = time.monotonic() + PATIENCE_S
    while not ((reading := world.poll()) and wanted(reading)):
        assert time.monotonic() < give_up, world.now.problems
        time.sleep(0.02)
    return reading


def test_a_layer_saved_by_renaming_replaces_the_land_and_leaves_the_sprites(world):
    before = world.now
    (world.folder / "draft").write_bytes(ERASED)
    (world.folder / "draft").replace(world.folder / "foreground.png")

    after = wait_for(world, lambda reading: not reading.land.solid.any())

    assert after is world.now
    assert after.sprites is before.sprites
    assert after.land.digest != before.land.digest
    assert world.poll() is None


def test_a_half_written_layer_keeps_the_last_good_land_until_it_is_whole(world):
    good = world.now.land
    (world.folder / "foreground.png").write_bytes(ERASED[:-40])
    half = wait_for(world, lambda reading: reading.problems)
    assert half.land is good
    assert half.problems[0].startswith("foreground.png")
    assert "half written" in half.problems[0]

    (world.folder / "foreground.png").write_bytes(ERASED)
    assert not wait_for(world, lambda reading: not reading.problems).land.solid.any()


def test_wrong_sprites_keep_the_last_good_ones_and_do_not_hold_up_the_land(world):
    good = world.now.sprites
    (world.folder / "sprites.json").unlink()
    (world.folder / "foreground.png").write_bytes(ERASED)
    reading = wait_for(world, lambda reading: not reading.land.solid.any())
    assert reading.sprites is good
    assert reading.problems == ("sprites.json: it is missing.",)


def test_polling_does_not_wait_for_a_file_that_is_being_read(world, monkeypatch):
    reading, release, read_land = threading.Event(), threading.Event(), folder_module.read_land

    def slowly(folder):
        reading.set()
        release.wait(PATIENCE_S)
        return read_land(folder)

    monkeypatch.setattr(folder_module, "read_land", slowly)
    (world.folder / "foreground.png").write_bytes(ERASED)
    assert reading.wait(PATIENCE_S)
    assert world.poll() is None
    release.set()
    wait_for(world, lambda reading: not reading.land.solid.any())


def test_a_folder_that_is_wrong_from_the_start_is_refused(tmp_path):
    create_world(tmp_path)
    (tmp_path / "far.png").write_bytes(b"")
    with pytest.raises(WorldError, match=r"far\.png"):
        WorldFolder(tmp_path)
