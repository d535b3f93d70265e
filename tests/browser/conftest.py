"""One server and one tab serve every test, since each takes seconds to start. Every test begins on bare ground."""

from dataclasses import dataclass, field
from itertools import count

import pytest
from playing import lacking
from playwright.sync_api import sync_playwright

from browser.being_player import BeingServer, plain_chromium, visit
from browser.player import Player
from browser.serving import BROWSER_FLAGS, HOW_TO_GET_ONE, Server, find_chromium

BARE_LEVEL = "Open ground"
BIRTHS = count(1)


@dataclass
class Log:
    errors: list[str] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)


@pytest.fixture(scope="package")
def chromium():
    if (path := find_chromium()) is None:
        lacking(HOW_TO_GET_ONE)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=BROWSER_FLAGS) as app:
        yield app


@pytest.fixture(scope="package")
def server(chromium, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), BARE_LEVEL) as running:
        yield running


@pytest.fixture(scope="package")
def log():
    return Log()


@pytest.fixture(scope="package")
def tab(chromium, server, log):
    page = chromium.new_page(viewport={"width": 1280, "height": 720})
    page.add_init_script("localStorage.setItem('lodur.quality', 'fastest')")
    page.on("console", lambda message: message.type == "error" and log.errors.append(message.text))
    page.on("pageerror", lambda error: log.errors.append(str(error)))
    page.on("request", lambda request: log.addresses.append(request.url))
    page.on("websocket", lambda socket: log.addresses.append(socket.url))
    player = Player(page)
    page.goto(server.url)
    player.button(f"Levels and scenarios. Now: {BARE_LEVEL}").wait_for()
    return player


@pytest.fixture
def player(tab, server, log):
    """Whatever a test does, the page may log no error and ask nothing of any other server."""
    tab.press("Escape", "Escape", "Escape")
    tab.open_level(BARE_LEVEL)
    yield tab
    errors, log.errors[:] = log.errors[:], []
    assert errors == []
    ours = (server.url, server.url.replace("http", "ws", 1), "data:")
    assert [address for address in log.addresses if not address.startswith(ours)] == []


@pytest.fixture(scope="module")
def flat_chromium(chromium):
    with plain_chromium(chromium) as app:
        yield app


@pytest.fixture(scope="module")
def home(chromium, tmp_path_factory):
    with BeingServer(tmp_path_factory.mktemp("being")) as running:
        yield running


@pytest.fixture(scope="module")
def visitor(flat_chromium, home):
    with visit(flat_chromium, home) as being_player:
        yield being_player


@pytest.fixture
def being_player(visitor):
    """In the pixel world, every test begins with a new being."""
    visitor.begin(f"Being {next(BIRTHS)}")
    return visitor
