"""A play with a past: running it, scrubbing it, undoing changes to it and bringing it back from a blow-up."""

from collections import deque
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import mujoco

from lodur.mujoco import BlowUpError
from lodur_harness.inspector.history import Past
from lodur_harness.sandbox.simulation.core_only import Bodiless
from lodur_harness.sandbox.simulation.physical import BLEW_UP, Play
from lodur_harness.server.protocol import Message
from lodur_harness.server.protocol.chat import ChatCommand, Say
from lodur_harness.server.protocol.shared import Happening, Notice, Timeline
from lodur_harness.voice import Chat

MOST_UNDOS = 50
MOST_EFFECTS = 40  # in a frame; more could not be told apart
REPEATED_BLOW_UP_S = 1.0
ADJUSTMENTS = ("Tune ", "Set ")  # a slider sends many, and they are undone as one


class Change(NamedTuple):
    words: str
    time: float
    before: Any
    last_happening: Happening | None


class Reel:
    def __init__(self, play: Play | Bodiless, chat: Chat) -> None:
        self._chat = chat
        self.play, self.past = play, Past[Any](play.frame_s)
        self.news: list[Message] = []
        self.paused = False
        self._undos: deque[Change] = deque(maxlen=MOST_UNDOS)
        self._is_rewound = False
        self._blew_up_at = -REPEATED_BLOW_UP_S
        self._record()

    @property
    def time(self) -> float:
        return self.play.crowd.time

    @property
    def next_undo(self) -> str | None:
        return next((each.words for each in reversed(self._undos) if each.time <= self.time), None)

    def advance(self, share: float) -> None:
        """By this share of a frame."""
        self._forget_future()
        script = self.play.script
        was_over = script is None or script.ending
        try:
            self.play.advance(share * self.play.frame_s)
            self._record()
        except (BlowUpError, mujoco.FatalError):
            self._recover()
        if script and script.ending and not was_over:
            self._tell("info", script.ending)

    def change(self, act: Callable[[], str]) -> None:
        """Do something that can be undone. `act` returns the words for it."""
        before = self.play.save()
        words = act()
        self._forget_future()
        if not (words.startswith(ADJUSTMENTS) and words == self.next_undo):
            self._undos.append(Change(words, self.time, before, next(reversed(self.past.happenings), None)))
        self.play.settle()
        if self.past.has_moment(self.time):
            self.past.keep(self.time, self.play.save())
        self._record()

    def undo(self) -> None:
        if self.next_undo is None:
            raise ValueError("There is nothing to undo.")
        self._forget_future()
        change = self._undos.pop()
        self.past.forget_since(change.last_happening)
        self._go_back(change.before)

    def scrub(self, time: float) -> None:
        if not self._is_rewound:
            self.past.keep(self.time, self.play.save())
        self.play.restore(self.past.nearest(time))
        self.paused = self._is_rewound = True
        self._chat.rewind(self.time)

    def converse(self, command: ChatCommand) -> None:
        self._chat.handle(command)
        if isinstance(command, Say):
            self.play_on()

    def play_on(self) -> None:
        """Make a scrubbed-back moment the present."""
        self._forget_future()

    def _go_back(self, moment: Any) -> None:
        self.play.restore(moment)
        self._chat.rewind(self.time)
        self._is_rewound = True
        self._forget_future()
        self.past.keep(self.time, moment)

    def _forget_future(self) -> None:
        if self._is_rewound:
            self._is_rewound = False
            self.past.forget_after(self.time)
            self._chat.forget_future()
            while self._undos and self._undos[-1].time > self.time:
                self._undos.pop()
            self.news.append(Timeline(list(self.past.happenings), replaces=True))

    def _record(self) -> None:
        if self.past.wants_moment(self.time):
            self.past.keep(self.time, self.play.save())
        self.past.sample(self.play.crowd)
        if fresh := self.past.record(self.play.happenings()):
            self.news.append(Timeline(fresh))
            self.news += [Notice("error", f"{each.caption}.") for each in fresh if each.cause == BLEW_UP]
        self.news += self.play.effects()[:MOST_EFFECTS]

    def _recover(self) -> None:
        is_repeat = abs(self.time - self._blew_up_at) < REPEATED_BLOW_UP_S
        self._blew_up_at = self.time
        # The last moment may already have been on its way.
        self._go_back(self.past.moments[-min(2, len(self.past.moments))][1])
        if isinstance(self.play, Play):
            self.play.calm()
        self.paused |= is_repeat
        advice = "It has happened twice, so it is paused: undo, or delete what is stuck." if is_repeat else ""
        self._tell("error", f"The physics blew up, so the world went back to {self.time:.1f} s. {advice}".strip())

    def _tell(self, level: Literal["info", "error"], text: str) -> None:
        self.news.append(Notice(level, text))
