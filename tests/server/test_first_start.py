"""The page is served while the kernels compile."""

import mimetypes
import os
import signal

import httpx
import pytest
from filelock import FileLock
from playing import cache_lacking

from lodur.jit.cache import cache_folder


@pytest.fixture
def other_compiler(tmp_path, monkeypatch):
    """A cache with a kernel missing, and the lock on it, held as another process would."""
    monkeypatch.setenv("LODUR_CACHE_DIR", cache_lacking(tmp_path, "lodur.core.entries.care.feed-*")["LODUR_CACHE_DIR"])
    with FileLock(cache_folder() / "compiling.lock") as lock:
        yield lock


def test_the_page_and_its_progress_come_first_and_then_the_world(other_compiler, launch, open_tab):
    address = launch("sandbox", "--no-browser")[1]
    assert "page.js" in httpx.get(f"http://{address}/", trust_env=False).text
    tab = open_tab(address)
    assert 0 <= tab.next("Compiling")["share"] < 1
    other_compiler.release()
    assert tab.next("Frame")["puppets"]


@pytest.mark.skipif(os.name != "posix", reason="uses signals")
def test_ctrl_c_does_not_wait_for_the_compiling(other_compiler, launch, open_tab):
    server, address = launch("being", "--no-browser")
    open_tab(address).next("Compiling")
    server.send_signal(signal.SIGINT)
    _, err = server.communicate(timeout=60)
    assert server.returncode == 0
    assert "Traceback" not in err


def test_the_page_s_types_do_not_come_from_the_machine(serve, tmp_path, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
        (tmp_path / "page" / f"part{suffix}").touch()
    with httpx.Client(base_url=f"http://{serve()}", trust_env=False) as client:
        types = [client.get(f"/part.{each}").headers["content-type"].partition(";")[0] for each in ("js", "css", "svg")]
    assert types == ["text/javascript", "text/css", "image/svg+xml"]
