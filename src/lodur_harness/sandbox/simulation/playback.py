"""Runs the sandbox, and keeps its history for scrubbing, undo and recovery from a blow-up."""

from collections import deque
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import mujoco

from lodur.mujoco import BlowUpError
from lodur_harness.inspector.history import History
from lodur_harness.sandbox.simulation import orders
from lodur_harness.sandbox.simulation.core_only import CoreOnlySimulation
from lodur_harness.sandbox.simulation.performance import Keyframe, Performance
from lodur_harness.sandbox.simulation.physical import BLEW_UP, PhysicsSimulation
from lodur_harness.server.protocol import Message
from lodur_harness.server.protocol.chat import ChatCommand, Say
from lodur_harness.server.protocol.shared import LogEntry, Notice, Timeline
from lodur_harness.voice import Chat

MAX_UNDOS = 50
MAX_EFFECTS = 40  # in one frame; more could not be told apart
REPEATED_BLOW_UP_S = 1.0
ADJUSTMENT_GAP_S = 1.0  # a program's adjustments of one value are undone as one while they come this close


class UndoStep(NamedTuple):
    label: str
    time: float
    before: Any
    last_log_entry: LogEntry | None
    revision: int  # before the edit


class RedoStep(NamedTuple):
    """A present that was left by going back in time."""

    label: str
    back_to: float  # the history after this time is of another course of events
    snapshot: Any
    undos: tuple[UndoStep, ...]
    log_entries: tuple[LogEntry, ...]
    revision: int
    keyframes: tuple[Keyframe, ...]


class Adjustment(NamedTuple):
    """The last edit, if it was a step of a slider."""

    label: str
    gesture: int
    time: float


class Playback:
    def __init__(self, simulation: PhysicsSimulation | CoreOnlySimulation, chat: Chat) -> None:
        self._chat = chat
        self.simulation = simulation
        self.history = History[Any](simulation.frame_s)
        self.performance = Performance(simulation.physics) if isinstance(simulation, PhysicsSimulation) else None
        self.outbox: list[Message] = []
        self.paused = simulation.level.paused
        self.revision = 0  # identifies the edits that are in effect
        self.edit_count = 0  # including those that were undone
        self._undos: deque[UndoStep] = deque(maxlen=MAX_UNDOS)
        self._redos: deque[RedoStep] = deque(maxlen=MAX_UNDOS)
        self._adjustment: Adjustment | None = None
        self._before_scrub: RedoStep | None = None
        self._is_rewound = False
        self._blew_up_at = -REPEATED_BLOW_UP_S
        self._record()

    @property
    def time(self) -> float:
        return self.simulation.crowd.time

    @property
    def next_undo(self) -> str | None:
        return next((each.label for each in reversed(self._undos) if each.time <= self.time), None)

    @property
    def has_undos(self) -> bool:
        return bool(self._undos)

    @property
    def shows_every_edit(self) -> bool:
        return all(each.time <= self.time for each in self._undos)

    @property
    def next_redo(self) -> str | None:
        return self._redos[-1].label if self._redos else None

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

    def change(self, act: Callable[[], str], gesture: int | None = None) -> None:
        """Applies an edit that can be undone. `act` makes the edit, and returns its label for the undo button.

        A slider's edits have a `gesture`, and those of one drag are undone as one.
        """
        before = self.simulation.save()
        label = act()
        self._redos.clear()
        self._truncate_history()
        if not self._continues_adjustment(label, gesture):
            last_log_entry = next(reversed(self.history.log_entries), None)
            self._undos.append(UndoStep(label, self.time, before, last_log_entry, self.revision))
        self._adjustment = None if gesture is None else Adjustment(label, gesture, self.time)
        self._start_revision()
        self.simulation.refresh()
        if self.history.has_snapshot(self.time):
            self.history.add_snapshot(self.time, self.simulation.save())
        self._record()

    def amend(self, act: Callable[[], None]) -> None:
        """Continues the last edit, so that one undo takes back both."""
        act()
        self._start_revision()
        self.simulation.refresh()
        if self.history.has_snapshot(self.time):
            self.history.add_snapshot(self.time, self.simulation.save())

    def undo(self) -> None:
        if self.next_undo is None:
            raise ValueError("There is nothing to undo.")
        self._truncate_history()
        self._redos.append(self._present(self._undos[-1].label, self._undos[-1].time))
        change = self._undos.pop()
        self.revision = change.revision
        self.history.truncate_log(change.last_log_entry)
        self._restore(change.before)

    def redo(self) -> None:
        if not self._redos:
            raise ValueError("There is nothing to redo.")
        step = self._redos.pop()
        self.history.log_entries.clear()
        self.history.truncate(step.back_to)
        self.history.log_entries += step.log_entries
        self._undos = deque(step.undos, maxlen=MAX_UNDOS)
        self.revision = step.revision
        if self.performance:
            self.performance.keyframes = deque(step.keyframes)
        self._restore(step.snapshot)

    def scrub(self, time: float) -> None:
        if not self._is_rewound:
            self._before_scrub = self._present("", self.time)
            self.history.add_snapshot(self.time, self._before_scrub.snapshot)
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

    def _start_revision(self) -> None:
        self.edit_count += 1
        self.revision = self.edit_count

    def _continues_adjustment(self, label: str, gesture: int | None) -> bool:
        last = self._adjustment
        if last is None or (last.label, last.gesture) != (label, gesture):
            return False
        return bool(gesture) or self.time - last.time <= ADJUSTMENT_GAP_S

    def _present(self, label: str, back_to: float) -> RedoStep:
        log_entries = tuple(self.history.log_entries)
        keyframes = tuple(self.performance.keyframes if self.performance else ())
        snapshot = self.simulation.save()
        return RedoStep(label, back_to, snapshot, tuple(self._undos), log_entries, self.revision, keyframes)

    def _restore(self, snapshot: Any) -> None:
        self._before_scrub = None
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
            self._drop_later_edits()
            self.outbox.append(Timeline(list(self.history.log_entries), replaces=True))

    def _follow_orders(self) -> None:
        simulation = self.simulation
        physics = simulation.physics if isinstance(simulation, PhysicsSimulation) else None
        for who, remark in orders.follow(simulation.orders, simulation.crowd, physics):
            self._chat.tell(who, remark)

    def _drop_later_edits(self) -> None:
        present = self._before_scrub
        self._before_scrub = self._adjustment = None
        dropped = []
        while self._undos and self._undos[-1].time > self.time:
            dropped.append(self._undos.pop())
            self.revision = dropped[-1].revision
        if dropped and present:
            label = f"{len(dropped)} changes" if dropped[1:] else dropped[0].label
            self._redos.append(present._replace(label=label, back_to=self.time))
            self._notify(
                "info", f"Going on from {self.time:.1f} s took back what came later. Redo brings back: {label}."
            )

    def _record(self) -> None:
        if self.history.is_snapshot_due(self.time):
            self.history.add_snapshot(self.time, self.simulation.save())
        self.history.sample(self.simulation.crowd)
        if self.performance:
            self.performance.record()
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
        remedy = "undo, or delete what is stuck" if self.next_undo else "delete what is stuck, or start again"
        advice = f"It has happened twice, so it is paused: {remedy}." if is_repeat else ""
        self._notify("error", f"The physics blew up, so the world went back to {self.time:.1f} s. {advice}".strip())

    def _notify(self, level: Literal["info", "error"], text: str) -> None:
        self.outbox.append(Notice(level, text))
