"""Runs the being, and keeps its history for scrubbing and for what-if branches."""

from typing import NamedTuple

from lodur_harness.being.playback.history import LifeHistory
from lodur_harness.being.simulation import loop
from lodur_harness.being.simulation.life import Life
from lodur_harness.server.protocol import Message
from lodur_harness.server.protocol.chat import ChatLine
from lodur_harness.server.protocol.shared import Notice, Timeline
from lodur_harness.voice import Chat


class SavedBranch(NamedTuple):
    """The saved life during a scrub or a what-if. The last snapshot of its history is its present."""

    history: LifeHistory
    conversation: list[ChatLine]


class Playback:
    def __init__(self, life: Life, history: LifeHistory, chat: Chat) -> None:
        self.life = life
        self.history = history
        self._chat = chat
        self.outbox: list[Message] = []
        self.paused = False
        self.what_if: float | None = None  # the time at which the what-if branched from the saved life
        self._saved_branch: SavedBranch | None = None
        self._is_rewound = False
        self._record()

    @property
    def is_on_saved_life(self) -> bool:
        """Whether the life on show is the present of the saved life."""
        return self._saved_branch is None

    def advance(self, ticks: int) -> None:
        if ticks and not loop.is_over(self.life):
            self._branch_if_rewound()
            loop.run(self.life, ticks, self.history.take_readings)
            self._record()

    def changed(self) -> None:
        """Records a change that the player has made. After a scrub, this starts a what-if."""
        self._branch_if_rewound()
        self.land_changed()

    def land_changed(self) -> None:
        """Records a change to the land. The land is not in a snapshot, so this starts no what-if."""
        if self._is_rewound:
            self.life.log_entries.clear()
        else:
            loop.poll_now(self.life)
            self._record()

    def scrub(self, time: float) -> None:
        if not self._is_rewound:
            self.history.add_snapshot(self.life.time, self.life.save())
        self._saved_branch = self._saved_branch or SavedBranch(self.history, self._chat.lines(self.life.character.name))
        snapshot = self.history.nearest(time)
        self.life.restore(snapshot)
        self._chat.rewind(self.life.time)
        self.paused = True
        self._is_rewound = snapshot is not self.history.snapshots[-1][1]
        if not self._is_rewound and self.what_if is None:
            self._saved_branch = None

    def keep_what_if(self) -> None:
        self._branch_if_rewound()
        self.what_if = self._saved_branch = None

    def return_to_saved_life(self) -> None:
        if self._saved_branch:
            self.history = self._saved_branch.history
            self.life.restore(self.history.snapshots[-1][1])
            self._chat.restore(self.life.character.name, self._saved_branch.conversation)
            self.outbox.append(self.timeline())
            self.what_if = None
            self._saved_branch = None
            self._is_rewound = False
            self.paused = True

    def timeline(self) -> Timeline:
        return Timeline(list(self.history.log_entries), replaces=True)

    def _branch_if_rewound(self) -> None:
        """After a scrub, branches a what-if from the snapshot on show."""
        if not self._is_rewound:
            return
        time = self.life.time
        if self.what_if is None:
            self.outbox.append(Notice("info", "This is a what-if. The saved life is untouched unless you keep it."))
        self.what_if = time if self.what_if is None else min(self.what_if, time)
        self.history = self.history.until(time)
        self._is_rewound = False
        self._chat.forget_future()
        self.outbox.append(self.timeline())

    def _record(self) -> None:
        life = self.life
        if fresh := self.history.add_log_entries(life.log_entries):
            self.outbox.append(Timeline(fresh))
        life.log_entries.clear()
        for remark in life.remarks:
            self._chat.tell(life.character.name, remark)
        life.remarks.clear()
        if self.history.is_snapshot_due(life.time):
            self.history.add_snapshot(life.time, life.save())
