import shutil

import pytest
from being.player import BeingPlayer, lay_meadow

from lodur_harness.being.land.folder import create_world


@pytest.fixture(scope="session")
def meadow_files(tmp_path_factory):
    folder = lay_meadow(tmp_path_factory.mktemp("meadow"))
    create_world(folder)
    return folder


@pytest.fixture
def meadow_folder(meadow_files, tmp_path):
    return shutil.copytree(meadow_files, tmp_path / "world")


@pytest.fixture
def player(meadow_folder):
    player = BeingPlayer(meadow_folder)
    yield player
    player.world.close()
