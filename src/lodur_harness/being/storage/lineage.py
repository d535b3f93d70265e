"""A folder's succession of beings: the one that is saved now, how it is replaced, and those before it."""

from datetime import UTC, datetime

from lodur.content.being import BeingDocument, EarlierLife
from lodur.content.being_file import BeingFile
from lodur_harness.being.playback.history import Record
from lodur_harness.being.playback.playback import Reel
from lodur_harness.being.simulation.life import Life
from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.being.storage import document
from lodur_harness.being.storage.autosave import Keeper
from lodur_harness.voice import Chat

NAMES = ("Ask", "Embla", "Lif", "Sindri", "Eir", "Nari", "Saga", "Ull", "Idun", "Vali", "Sif", "Bragi")


class Lives:
    def __init__(self, file: BeingFile, terrain: Terrain, chat: Chat) -> None:
        self.keeper, self._chat = Keeper(file), chat
        saved = file.read()
        if saved is None:
            self._be_born(None, terrain, after=None)
            return
        try:
            life, record, lines = document.from_document(saved, terrain)
        except ValueError as error:
            raise ValueError(f"The being saved in {file.folder} cannot be opened: {error}") from None
        self._identity = BeingDocument(saved.name, born=saved.born, ancestors=saved.ancestors)
        self.reel = Reel(life, record, chat)
        chat.restore(saved.name, lines)

    @property
    def ancestors(self) -> list[EarlierLife]:
        return self._identity.ancestors

    def take_down(self, at_once: bool = False) -> None:
        """For the next save. Neither a moment that is only being looked at nor a what-if is ever taken."""
        if self.reel.is_on_saved_life:
            self.keeper.take(self._document, at_once)

    def end_what_if(self, keep: bool) -> None:
        if self.reel.what_if is None:
            raise ValueError("This is the saved life, and not a what-if.")
        if keep:
            self.keeper.save_now(self._document())
            self.reel.keep_what_if()
        else:
            self.reel.return_to_saved_life()

    def start_another(self, name: str | None) -> None:
        if self.reel.what_if is not None:
            raise ValueError("Keep or drop the what-if before starting a new being.")
        self.reel.return_to_saved_life()
        self._be_born(name, self.reel.life.terrain, after=self._document())

    def close(self) -> None:
        self.take_down(at_once=True)
        self._chat.abandon()
        self.keeper.close()

    def _be_born(self, name: str | None, terrain: Terrain, after: BeingDocument | None) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        ancestors = [*after.ancestors, _epitaph(after, now)] if after else []
        identity = BeingDocument(name or NAMES[len(ancestors) % len(NAMES)], born=now, ancestors=ancestors)
        life = Life(identity.name, terrain)
        life.note("born", "is born")
        life.take_in(terrain)
        reel = Reel(life, Record(), self._chat)
        self.keeper.save_now(document.as_document(identity, life, reel.record, []), after)
        self._chat.abandon()
        reel.news.clear()  # a greeting or a whole timeline follows
        self._identity, self.reel = identity, reel

    def _document(self) -> BeingDocument:
        """Of the moment on show."""
        life, record = self.reel.life, self.reel.record
        record = record if self.reel.is_on_saved_life else record.until(life.time)
        return document.as_document(self._identity, life, record, self._chat.lines(life.who.name))


def _epitaph(being: BeingDocument, now: str) -> EarlierLife:
    cause = being.body.cause_of_death
    fate = f"died of {cause.replace('_', ' ')}" if cause else "was replaced while alive"
    return EarlierLife(being.name, being.died_s or being.time_s, fate, being.born, now)
