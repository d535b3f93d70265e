"""A life with a past: running it, scrubbing it, and the what-ifs that branch from it."""

from typing import NamedTuple

from lodur_harness.being.playback.history import Record
from lodur_harness.being.simulation import loop
from lodur_harness.being.simulation.life import Life
from lodur_harness.server.protocol import Message
from lodur_harness.server.protocol.chat import ChatLine
from lodur_harness.server.protocol.shared import Notice, Timeline
from lodur_harness.voice import Chat


class SetAside(NamedTuple):
    """The saved life, while the player is elsewhere. Its last moment is where it had got to."""

    record: Record
    conversation: list[ChatLine]


class Reel:
    def __init__(self, life: Life, record: Record, chat: Chat) -> None:
        self.life, self.record, self._chat = life, record, chat
        self.news: list[Message] = []
        self.paused = False
        self.what_if: float | None = None  # the time at which it left the saved life
        self._set_aside: SetAside | None = None
        self._is_rewound = False
        self._write_down()

    @property
    def is_on_saved_life(self) -> bool:
        """Whether what is on show is the present of the life that is kept."""
        return self._set_aside is None

    def advance(self, ticks: int) -> None:
        if ticks and not loop.is_over(self.life):
            self._play_on()
            loop.live(self.life, ticks, self.record.take_readings)
            self._write_down()

    def changed(self) -> None:
        """The player has just done something to the life."""
        self._play_on()
        self.land_changed()

    def land_changed(self) -> None:
        """The land is no part of any one moment, so changing it starts no what-if."""
        if self._is_rewound:
            self.life.happenings.clear()
        else:
            loop.rouse(self.life)
            self._write_down()

    def scrub(self, time: float) -> None:
        if not self._is_rewound:
            self.record.keep(self.life.time, self.life.save())
        self._set_aside = self._set_aside or SetAside(self.record, self._chat.lines(self.life.who.name))
        moment = self.record.nearest(time)
        self.life.restore(moment)
        self._chat.rewind(self.life.time)
        self.paused, self._is_rewound = True, moment is not self.record.moments[-1][1]
        if not self._is_rewound and self.what_if is None:
            self._set_aside = None

    def keep_what_if(self) -> None:
        self._play_on()
        self.what_if = self._set_aside = None

    def return_to_saved_life(self) -> None:
        if self._set_aside:
            self.record = self._set_aside.record
            self.life.restore(self.record.moments[-1][1])
            self._chat.restore(self.life.who.name, self._set_aside.conversation)
            self.news.append(self.timeline())
            self.what_if, self._set_aside, self._is_rewound, self.paused = None, None, False, True

    def timeline(self) -> Timeline:
        return Timeline(list(self.record.happenings), replaces=True)

    def _play_on(self) -> None:
        if not self._is_rewound:
            return
        time = self.life.time
        if self.what_if is None:
            self.news.append(Notice("info", "This is a what-if. The saved life is untouched unless you keep it."))
        self.what_if = time if self.what_if is None else min(self.what_if, time)
        self.record, self._is_rewound = self.record.until(time), False
        self._chat.forget_future()
        self.news.append(self.timeline())

    def _write_down(self) -> None:
        life = self.life
        if fresh := self.record.record(life.happenings):
            self.news.append(Timeline(fresh))
        life.happenings.clear()
        if self.record.wants_moment(life.time):
            self.record.keep(life.time, life.save())
