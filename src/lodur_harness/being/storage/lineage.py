"""The beings of one world folder: loads and saves the current one, replaces it, and lists its ancestors."""

from datetime import UTC, datetime
from typing import NamedTuple

from msgspec.structs import replace

from lodur.content.being import BeingDocument, BeingFile, EarlierLife
from lodur_harness.being.playback.history import LifeHistory
from lodur_harness.being.playback.playback import Playback
from lodur_harness.being.simulation.life import Life
from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.being.storage import document
from lodur_harness.being.storage.autosave import Autosave
from lodur_harness.server.protocol.chat import ChatLine
from lodur_harness.trace.captions import cause_in_words
from lodur_harness.voice import Chat

NAMES = ("Ask", "Embla", "Lif", "Sindri", "Eir", "Nari", "Saga", "Ull", "Idun", "Vali", "Sif", "Bragi")


class EarlierRecord(NamedTuple):
    time: float  # of its last save, which is a few seconds after a death
    history: LifeHistory
    conversation: list[ChatLine]


class Lineage:
    def __init__(self, file: BeingFile, terrain: Terrain, chat: Chat) -> None:
        self.autosave = Autosave(file)
        self._file = file
        self._chat = chat
        saved = file.read()
        if saved is None:
            self._create_being(None, terrain, after=None)
            return
        try:
            life, history, lines = document.from_document(saved, terrain)
        except ValueError as error:
            raise ValueError(f"The being saved in {file.folder} cannot be opened: {error}") from None
        self._identity = BeingDocument(saved.name, born=saved.born, ancestors=saved.ancestors)
        self.playback = Playback(life, history, chat)
        self.playback.paused = saved.paused
        chat.restore(saved.name, lines)

    @property
    def ancestors(self) -> list[EarlierLife]:
        return self._identity.ancestors

    def earlier_record(self, number: int) -> EarlierRecord:
        """Reads the record of an ancestor. They are counted from 1, oldest first."""
        if not 1 <= number <= len(self.ancestors):
            raise ValueError(f"There is no earlier life {number}. This world has had {len(self.ancestors)}.")
        saved = self._file.read_earlier(self.ancestors[number - 1], number)
        return EarlierRecord(saved.time_s, *document.read_past(saved))

    def pause(self, paused: bool = True) -> None:
        """Pauses or plays, and saves that at once, so that a restart cannot starve a being that was left paused."""
        if self.playback.paused != paused:
            self.playback.paused = paused
            self.autosave.is_dirty = True
            self.queue_save(at_once=True)

    def queue_save(self, at_once: bool = False) -> None:
        """Queues an autosave of the saved life. A scrubbed-back snapshot or a what-if is never saved."""
        if self.playback.is_on_saved_life:
            self.autosave.queue(self._document, at_once)

    def end_what_if(self, keep: bool) -> None:
        if self.playback.what_if is None:
            raise ValueError("This is the saved life, and not a what-if.")
        if keep:
            self.autosave.save_now(self._document())
            self.playback.keep_what_if()
        else:
            self.playback.return_to_saved_life()

    def replace_being(self, name: str | None) -> None:
        if self.playback.what_if is not None:
            raise ValueError("Keep or discard the what-if before starting a new being.")
        self.playback.return_to_saved_life()
        self._create_being(name, self.playback.life.terrain, after=self._document())

    def close(self) -> None:
        self.queue_save(at_once=True)
        self._chat.abandon()
        self.autosave.close()

    def _create_being(self, name: str | None, terrain: Terrain, after: BeingDocument | None) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        ancestors = [*after.ancestors, _as_ancestor(after, now)] if after else []
        identity = BeingDocument(name or NAMES[len(ancestors) % len(NAMES)], born=now, ancestors=ancestors)
        life = Life(identity.name, terrain)
        life.log("born", "is born")
        life.set_terrain(terrain)
        playback = Playback(life, LifeHistory(), self._chat)
        self.autosave.save_now(document.as_document(identity, life, playback.history, []), after)
        self._chat.abandon()
        playback.outbox.clear()  # a greeting or a whole timeline follows
        self._identity = identity
        self.playback = playback

    def _document(self) -> BeingDocument:
        """Returns the document of the life as it is now shown."""
        life = self.playback.life
        history = self.playback.history
        history = history if self.playback.is_on_saved_life else history.until(life.time)
        saved = document.as_document(self._identity, life, history, self._chat.lines(life.character.name))
        return replace(saved, paused=self.playback.paused)


def _as_ancestor(being: BeingDocument, now: str) -> EarlierLife:
    cause = being.body.cause_of_death
    fate = f"died of {cause_in_words(cause)}" if cause else "was replaced while alive"
    return EarlierLife(being.name, being.died_s or being.time_s, fate, being.born, now)
