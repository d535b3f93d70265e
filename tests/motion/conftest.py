import pytest

from lodur.motion import read_bvh


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Saves text or bytes as a file, and reads it."""
    path = tmp_path_factory.mktemp("motion") / "clip.bvh"

    def read(content, **arguments):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_bvh(path, **arguments)

    return read
