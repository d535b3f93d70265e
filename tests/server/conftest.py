"""A real server on loopback, with a world simple enough to see through."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

import pytest
from websockets.sync.client import connect

import lodur
from lodur_harness.server.app import application
from lodur_harness.server.listener import Listener
from lodur_harness.server.protocol import Post
from lodur_harness.server.protocol.shared import Clock, Notice, Pause
from lodur_harness.server.protocol.tools import Delete, Use

PATIENCE_S = 30  # for a busy machine; no test waits this long unless it is failing


class CountingWorld:
    """Its clock counts frames. `Use` is announced to everyone; `Delete` is a bug, and `Pause` a refusal."""

    frame_s = 1 / 60

    def __init__(self):
        self.frames, self.tabs, self.commands, self.posts, self.extra_views = 0, set(), [], [], []

    def step(self):
        self.frames += 1

    def handle(self, tab, command):
        self.commands.append(command)
        if isinstance(command, Use):
            self.posts.append(Post(Notice("info", f"used {command.name}")))
        if isinstance(command, Delete):
            raise KeyError(command.name)
        if isinstance(command, Pause):
            raise ValueError("This world never pauses.")

    def join(self, tab):
        self.tabs.add(tab)
        return [Notice("info", "welcome")]

    def leave(self, tab):
        self.tabs.remove(tab)

    def news(self):
        posts, self.posts = self.posts, []
        return posts

    def view(self):
        return [Post(Clock(self.frames, 0, self.frames, False, 1)), *self.extra_views]


class Browser:
    """One tab's end of the socket."""

    def __init__(self, socket):
        self.socket = socket

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def next(self, kind):
        while (message := json.loads(self.socket.recv(PATIENCE_S)))["type"] != kind:
            pass
        return message


@pytest.fixture
def world():
    return CountingWorld()


@pytest.fixture
def serve(world, tmp_path):
    """Starts the server, and gives its host and port."""
    page = tmp_path / "page"
    page.mkdir()
    (page / "index.html").write_text("<title>The page</title>")

    def start(token=None):
        listener = stack.enter_context(Listener("127.0.0.1", 0, token))
        thread = Thread(target=listener.serve, args=[application(world, token, page)], daemon=True)
        thread.start()
        stack.callback(thread.join, PATIENCE_S)
        stack.callback(listener.stop)
        # Uvicorn makes loggers as it starts, and pytest walks the table of them between a fixture and its test.
        deadline = time.monotonic() + PATIENCE_S
        while not (listener._server and listener._server.started):
            assert thread.is_alive() and time.monotonic() < deadline, "The server did not start."
            time.sleep(0.005)
        return listener.url.split("/")[2]

    with ExitStack() as stack:
        yield start


@pytest.fixture
def open_tab(serve):
    def open_one(address, path="/ws", **options):
        socket = connect(f"ws://{address}{path}", proxy=None, max_size=None, close_timeout=0.1, **options)
        return Browser(stack.enter_context(socket))

    with ExitStack() as stack:
        yield open_one


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Starts `lodur` in an empty folder, and gives the process and its address."""
    (tmp_path / "here").mkdir()
    monkeypatch.setenv("LODUR_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("PYTHONPATH", str(Path(lodur.__file__).parents[1]))

    def start(*arguments):
        # A test runner started in the background would otherwise pass on its deafness to Ctrl-C.
        script = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        script += "from lodur_harness.cli import main; sys.exit(main())"
        command = [sys.executable, "-c", script, *map(str, arguments), "--port", "0"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        server = stack.enter_context(subprocess.Popen(command, cwd=tmp_path / "here", **pipes))
        stack.callback(server.kill)
        url = server.stdout.readline()
        assert url.startswith("http://127.0.0.1:"), server.stderr.read()
        return server, url.split("/")[2]

    with ExitStack() as stack:
        yield start
