"""Runs the sandbox, and keeps its history for scrubbing, undo and recovery from a blow-up."""

from collections import deque
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import mujoco

from lodur.mujoco import BlowUpError
from lodur_harness.inspector.history import History
from lodur_harness.sandbox.simulation import orders
from lodur_harness.sandbox.simulation.core_only import CoreOnlySimulation
from lodur_harness.sandbox.simulation.physical import BLEW_UP, PhysicsSimulation
from lodur_harness.server.protocol import Message
from lodur_harness.server.protocol.chat import ChatCommand, Say
from lodur_harness.server.protocol.shared import LogEntry, Notice, Timeline
from lodur_harness.voice import Chat

MAX_UNDOS = 50
MAX_EFFECTS = 40  # in one frame; more could not be told apart
REPEATED_BLOW_UP_S = 1.0
ADJUSTMENTS = ("Tune ", "Set ")  # a slider sends many of these changes, and they are undone as one


class UndoStep(NamedTuple):
    label: str
    time: float
    before: Any
    last_log_entry: LogEntry | None


class Playback:
    def __init__(self, simulation: PhysicsSimulation | CoreOnlySimulation, chat: Chat) -> None:
        self._chat = chat
        self.simulation = simulation
        self.history = History[Any](simulation.frame_s)
        self.outbox: list[Message] = []
        self.paused = False
        self._undos: deque[UndoStep] = deque(maxlen=MAX_UNDOS)
        self._is_rewound = False
        self._blew_up_at = -REPEATED_BLOW_UP_S
        self._record()

    @property
    def time(self) -> float:
        return self.simulation.crowd.time

    @property
    def next_undo(self) -> str | None:
        return next((each.label for each in reversed(self._undos) if each.time <= self.time), None)

    def advance(self, share: float) -> None:
        """Advances the simulation by this share of a frame."""
        self._truncate_history()
        runner = self.simulation.runner
        was_over = runner is None or runner.ending
        try:
            self.simulation.advance(share * self.simulation.frame_s)
            self._follow_orders()
            self._record()
        except (BlowUpError, mujoco.FatalError):
            self._recover()
        if runner and runner.ending and not was_over:
            self._notify("info", runner.ending)

    def change(self, act: Callable[[], str]) -> None:
        """Applies an edit that can be undone. `act` makes the edit, and returns its label for the undo button."""
        before = self.simulation.save()
        label = act()
        self._truncate_history()
        if not (label.startswith(ADJUSTMENTS) and label == self.next_undo):
            self._undos.append(UndoStep(label, self.time, before, next(reversed(self.history.log_entries), None)))
        self.simulation.refresh()
        if self.history.has_snapshot(self.time):
            self.history.add_snapshot(self.time, self.simulation.save())
        self._record()

    def amend(self, act: Callable[[], None]) -> None:
        """Continues the last edit, so that one undo takes back both."""
        act()
        self.simulation.refresh()
        if self.history.has_snapshot(self.time):
            self.history.add_snapshot(self.time, self.simulation.save())

    def undo(self) -> None:
        if self.next_undo is None:
            raise ValueError("There is nothing to undo.")
        self._truncate_history()
        change = self._undos.pop()
        self.history.truncate_log(change.last_log_entry)
        self._restore(change.before)

    def scrub(self, time: float) -> None:
        if not self._is_rewound:
            self.history.add_snapshot(self.time, self.simulation.save())
        self.simulation.restore(self.history.nearest(time))
        self.paused = self._is_rewound = True
        self._chat.rewind(self.time)

    def handle_chat(self, command: ChatCommand) -> None:
        self._chat.handle(command)
        if isinstance(command, Say):
            self.resume_here()

    def resume_here(self) -> None:
        """Makes a scrubbed-back snapshot the present, dropping the history after it."""
        self._truncate_history()

    def _restore(self, snapshot: Any) -> None:
        self.simulation.restore(snapshot)
        self._chat.rewind(self.time)
        self._is_rewound = True
        self._truncate_history()
        self.history.add_snapshot(self.time, snapshot)

    def _truncate_history(self) -> None:
        if self._is_rewound:
            self._is_rewound = False
            self.history.truncate(self.time)
            self._chat.forget_future()
            while self._undos and self._undos[-1].time > self.time:
                self._undos.pop()
            self.outbox.append(Timeline(list(self.history.log_entries), replaces=True))

    def _follow_orders(self) -> None:
        simulation = self.simulation
        physics = simulation.physics if isinstance(simulation, PhysicsSimulation) else None
        for who, remark in orders.follow(simulation.orders, simulation.crowd, physics):
            self._chat.tell(who, remark)

    def _record(self) -> None:
        if self.history.is_snapshot_due(self.time):
            self.history.add_snapshot(self.time, self.simulation.save())
        self.history.sample(self.simulation.crowd)
        if fresh := self.history.add_log_entries(self.simulation.log_entries()):
            self.outbox.append(Timeline(fresh))
            self.outbox += [Notice("error", f"{each.caption}.") for each in fresh if each.cause == BLEW_UP]
        self.outbox += self.simulation.effects()[:MAX_EFFECTS]

    def _recover(self) -> None:
        is_repeat = abs(self.time - self._blew_up_at) < REPEATED_BLOW_UP_S
        self._blew_up_at = self.time
        # The last snapshot may already be diverging, so go back two.
        self._restore(self.history.snapshots[-min(2, len(self.history.snapshots))][1])
        if isinstance(self.simulation, PhysicsSimulation):
            self.simulation.zero_velocities()
        self.paused |= is_repeat
        advice = "It has happened twice, so it is paused: undo, or delete what is stuck." if is_repeat else ""
        self._notify("error", f"The physics blew up, so the world went back to {self.time:.1f} s. {advice}".strip())

    def _notify(self, level: Literal["info", "error"], text: str) -> None:
        self.outbox.append(Notice(level, text))
