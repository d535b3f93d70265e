"""Runs a world at its fixed rate, on a thread of its own, between the tabs' queues."""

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


class Simulation:
    """The only caller of its world. Whatever the world raises is reported, and the next frame still comes."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._arrivals: deque[Tab] = deque()
        self._tabs: dict[int, Tab] = {}
        self._pacer = Pacer(world.frame_s, time.monotonic())
        self._told_share = 1.0
        self._view_due = -math.inf
        self._fault_times: dict[str, float] = {}
        self._stopping = Event()

    def admit(self, tab: Tab) -> None:
        """Safe from any thread. The tab leaves when it is closed and its last command is done."""
        self._arrivals.append(tab)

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
        """Take in tabs and commands, step, and post the results. Returns how long to rest."""
        started = time.monotonic()
        self._greet_arrivals()
        self._obey_commands(until=started + COMMAND_BUDGET_S)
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

    def _greet_arrivals(self) -> None:
        while self._arrivals:
            tab = self._arrivals.popleft()
            self._post_news()  # the greeting covers it, so the newcomer must not hear it as well
            self._tabs[tab.number] = tab
            with self._reporting_faults("greeting a tab", tab.number):
                for message in [*self._world.join(tab.number), Pace(self._told_share)]:
                    tab.tell(encode(message))

    def _obey_commands(self, until: float) -> None:
        """Tabs take turns, so that a busy one cannot starve the others or the clock."""
        waiting = list(self._tabs.values())
        while waiting:
            waiting = [tab for tab in waiting if self._obey_one(tab)]
            if time.monotonic() > until:
                return

    def _obey_one(self, tab: Tab) -> bool:
        was_closed, command = tab.is_closed, tab.next_command()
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
                tab.tell(encode(Notice("warning", str(mistake))))
        return True

    def _post_news(self) -> None:
        with self._reporting_faults("the news"):
            for post in self._world.news():
                self._tell(post)
        if self._pacer.share != self._told_share:
            self._told_share = self._pacer.share
            self._show(Post(Pace(self._told_share)))

    def _post_views(self) -> None:
        with self._reporting_faults("the view"):
            for post in self._world.view():
                self._show(post)

    def _tell(self, post: Post) -> None:
        news = encode(post.message)
        for tab in self._readers(post):
            tab.tell(news)

    def _show(self, post: Post) -> None:
        view = encode(post.message)
        for tab in self._readers(post):
            tab.show(type(post.message), view)

    def _readers(self, post: Post) -> list[Tab]:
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
                self._tell(Post(Notice("error", text), tab))
