from filelock import FileLock
from playing import cache_lacking
from playwright.sync_api import expect

from browser.serving import Server
from lodur.jit.cache import cache_folder


def test_the_page_shows_the_compiling_and_then_opens_the_world_by_itself(chromium, tmp_path, monkeypatch):
    monkeypatch.setenv("LODUR_CACHE_DIR", cache_lacking(tmp_path, "lodur.core.entries.care.feed-*")["LODUR_CACHE_DIR"])
    lock = FileLock(cache_folder() / "compiling.lock")
    with lock, Server(tmp_path / "data", "Open ground") as server, chromium.new_page() as page:
        page.add_init_script("localStorage.setItem('lodur.quality', 'fastest')")
        page.goto(server.url)
        progress = page.get_by_role("progressbar", name="Compiled so far")
        expect(progress).to_be_visible(timeout=30_000)
        lock.release()
        page.get_by_role("button", name="Levels and scenarios. Now: Open ground").wait_for()
        expect(progress).to_be_hidden()
