import shutil

import pytest
from native.conftest import compile_c, library_file  # noqa: F401
from server.conftest import launch, open_tab, serve, world  # noqa: F401

from promises import RELEASED


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LODUR_DATA", str(tmp_path / "data"))


@pytest.fixture
def released(tmp_path):
    """Gives a copy of one of the release's folders, so that no test can change the original."""
    return lambda name: shutil.copytree(RELEASED / name, tmp_path / name)
