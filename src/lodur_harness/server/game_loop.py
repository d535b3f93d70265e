"""Runs a world at its fixed rate on its own thread, with commands from the tabs' queues and messages to them."""

import logging
import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

import msgspec

from lodur_harness.server.pace import Pacer
from lodur_harness.server.protocol import Post, World
from lodur_harness.server.protocol.shared import Notice, Pace
from lodur_harness.server.tab import Tab

VIEW_S = 1 / 30
COMMAND_BUDGET_S = 0.008  # of a frame, after each tab has had one turn
LOADING_S = 0.25  # a command that takes longer is a pause, not a slow machine
REPEAT_FAULT_S = 10.0

log = logging.getLogger(__name__)
encode = msgspec.json.Encoder(enc_hook=lambda numpy_value: numpy_value.tolist()).encode


class GameLoop:
    """The only caller of its world. An exception from the world is reported, and the next frame still runs."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._new_tabs: deque[Tab] = deque()
        self._tabs: dict[int, Tab] = {}
        self._pacer = Pacer(world.frame_s, time.monotonic())
        self._told_share = 1.0
        self._view_due = -math.inf
        self._fault_times: dict[str, float] = {}
        self._stopping = Event()

    def add_tab(self, tab: Tab) -> None:
        """Adds a tab, from any thread. The tab leaves when it is closed and its last command is done."""
        self._new_tabs.append(tab)

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = Thread(target=self._run, name="simulation", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()  # a save in progress is finished

    def frame(self) -> float:
        """Adds tabs, applies commands, steps the world and posts the results. Returns how long to sleep."""
        started = time.monotonic()
        self._greet_new_tabs()
        self._apply_commands(until=started + COMMAND_BUDGET_S)
        if (now := time.monotonic()) - started > LOADING_S:
            self._pacer.restart(now)
        with self._reporting_faults("the simulation"):
            self._world.step()
        self._post_news()
        # Half a frame early, or jitter would put every other view a whole frame late.
        if self._tabs and now >= self._view_due:
            self._view_due = now + VIEW_S - self._world.frame_s / 2
            self._post_views()
        return self._pacer.finish_frame(time.monotonic())

    def _run(self) -> None:
        self._pacer.restart(time.monotonic())
        while not self._stopping.wait(self.frame()):
            pass

    def _greet_new_tabs(self) -> None:
        while self._new_tabs:
            tab = self._new_tabs.popleft()
            self._post_news()  # the greeting covers this news, so the new tab must not get it as well
            self._tabs[tab.number] = tab
            with self._reporting_faults("greeting a tab", tab.number):
                for message in [*self._world.join(tab.number), Pace(self._told_share)]:
                    tab.queue_news(encode(message))

    def _apply_commands(self, until: float) -> None:
        """Takes one command from each tab in turn, so that a busy tab starves neither others nor the clock."""
        waiting = list(self._tabs.values())
        while waiting:
            waiting = [tab for tab in waiting if self._apply_one(tab)]
            if time.monotonic() > until:
                return

    def _apply_one(self, tab: Tab) -> bool:
        was_closed = tab.is_closed
        command = tab.next_command()
        if command is None:
            if was_closed:
                del self._tabs[tab.number]
                with self._reporting_faults("closing a tab"):
                    self._world.leave(tab.number)
            return False
        with self._reporting_faults(type(command).__name__, tab.number):
            try:
                self._world.handle(tab.number, command)
            except ValueError as mistake:
                tab.queue_news(encode(Notice("warning", str(mistake))))
        return True

    def _post_news(self) -> None:
        with self._reporting_faults("the news"):
            for post in self._world.news():
                self._send_news(post)
        if self._pacer.share != self._told_share:
            self._told_share = self._pacer.share
            self._send_view(Post(Pace(self._told_share)))

    def _post_views(self) -> None:
        with self._reporting_faults("the view"):
            for post in self._world.view():
                self._send_view(post)

    def _send_news(self, post: Post) -> None:
        news = encode(post.message)
        for tab in self._recipients(post):
            tab.queue_news(news)

    def _send_view(self, post: Post) -> None:
        view = encode(post.message)
        for tab in self._recipients(post):
            tab.queue_view(type(post.message), view)

    def _recipients(self, post: Post) -> list[Tab]:
        return [tab for number, tab in self._tabs.items() if post.tab in (None, number)]

    @contextmanager
    def _reporting_faults(self, doing: str, tab: int | None = None) -> Iterator[None]:
        try:
            yield
        except Exception as fault:
            # A fault in every frame would otherwise bury the terminal and the page.
            now = time.monotonic()
            is_fresh = now - self._fault_times.get(doing, -math.inf) > REPEAT_FAULT_S
            if is_fresh:
                self._fault_times[doing] = now
                log.exception("Something went wrong in %s", doing)
            if is_fresh or tab is not None:
                text = f"Something went wrong in {doing}: {fault!r:.300}. The server's terminal has the details."
                self._send_news(Post(Notice("error", text), tab))
