"""The pixel world's implementation of the server's `World`."""

from contextlib import ExitStack, closing
from pathlib import Path

import msgspec

import lodur.debug
from lodur.content.being import BeingFile
from lodur_harness.being import commands, view
from lodur_harness.being.chat import BeingChatHost
from lodur_harness.being.land.folder import WorldFolder, create_world
from lodur_harness.being.playback.playback import Playback
from lodur_harness.being.simulation.body import TICKS_PER_SECOND
from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.being.storage import document
from lodur_harness.being.storage.lineage import Lineage
from lodur_harness.inspector.inspection import vocabulary
from lodur_harness.inspector.subscriptions import Origin, Subscriptions
from lodur_harness.server.protocol import Command, Message, Post, checked
from lodur_harness.server.protocol import being as wire
from lodur_harness.server.protocol.chat import Hush, Say
from lodur_harness.server.protocol.inspector import Inspection, Watch
from lodur_harness.server.protocol.shared import Clock, Notice, Pause, Scrub, SetSpeed, Step
from lodur_harness.voice import Chat, Endpoint

TICKS_PER_FRAME = 2
MIN_SPEED = 0.05
VIEWS_PER_HISTORY = 15
ORIGIN = Origin("being", document.SPECIES, 0.5)
KEPT = "The what-if is now the saved life."
DISCARDED = "Back in the saved life, paused."


class PixelWorld:
    """Locks its folder until `close`. The being is simulated whether or not a tab is open."""

    frame_s = TICKS_PER_FRAME / TICKS_PER_SECOND

    def __init__(self, folder: Path, endpoint: Endpoint | None = None) -> None:
        self._posts: list[Post] = []
        self._speed = 1.0
        self._tick_remainder = 0.0
        self._views = 0
        self._spans: dict[int, float] = {}  # seconds of history that each tab plots
        self._subscriptions = Subscriptions(lambda _: ORIGIN)
        self._chat = Chat(BeingChatHost(lambda: self.playback), endpoint)
        with ExitStack() as resources:
            file = resources.enter_context(closing(BeingFile(folder.expanduser().absolute())))
            create_world(file.folder)
            self._folder = resources.enter_context(WorldFolder(file.folder))
            self._lineage = resources.enter_context(closing(Lineage(file, Terrain(self._folder.now.land), self._chat)))
            self.repair = file.repair
            self._autosave = self._lineage.autosave
            self._resources = resources.pop_all()

    @property
    def playback(self) -> Playback:
        return self._lineage.playback

    def close(self) -> None:
        self._resources.close()

    def step(self) -> None:
        self._poll_folder()
        if not self.playback.paused:
            ticks, self._tick_remainder = divmod(self._tick_remainder + self._speed * TICKS_PER_FRAME, 1.0)
            self._advance(int(ticks))
        problem = self._autosave.problem
        self._lineage.queue_save()
        self._autosave.poll()
        if self._autosave.problem != problem:
            text = self._autosave.problem
            self._post(Notice("error", text) if text else Notice("info", "The being is being saved again."))

    def handle(self, tab: int, command: Command) -> None:
        try:
            self._apply(tab, checked(command))
        except (ValueError, msgspec.ValidationError) as error:
            self._post(Notice("warning", str(error)), tab)

    def join(self, tab: int) -> list[Message]:
        now = self._folder.now
        scene = (
            view.landscape(now.land),
            view.sprite_sheet(now.sprites),
            view.folder_problems(now),
        )
        warnings = [Notice("warning", text) for text in (self.repair, self._autosave.problem) if text]
        history = (self.playback.timeline(), self._ancestors(), *self._chat.greeting())
        return [vocabulary(), view.habitat(self._folder.folder), *scene, *history, *warnings]

    def leave(self, tab: int) -> None:
        self._subscriptions.watch(tab, None)
        self._spans.pop(tab, None)

    def news(self) -> list[Post]:
        self._drain_playback()
        said = self._chat.poll()
        self._autosave.is_dirty |= bool(said)
        posts = self._posts
        self._posts = []
        return [*posts, *map(Post, said), *self._subscriptions.news(self.playback.life.crowd)]

    def view(self) -> list[Post]:
        playback = self.playback
        life = self.playback.life
        history = playback.history
        history.now = life.time
        clock = Clock(
            life.time, history.snapshots[0][0], max(history.snapshots[-1][0], life.time), playback.paused, self._speed
        )
        posts = [Post(clock), Post(view.being(life, self._folder.now.sprites, playback.what_if))]
        for message, tab in self._subscriptions.view(life.crowd, history):
            posts.append(Post(view.with_state(message, life) if isinstance(message, Inspection) else message, tab))
        if self._views % VIEWS_PER_HISTORY == 0:
            for tab, span in self._spans.items():
                posts.append(Post(wire.History(span, *history.time_series.window(span, life.time)), tab))
        self._views += 1
        return posts

    def _apply(self, tab: int, command: Command) -> None:
        playback = self.playback
        life = playback.life
        match command:
            case Pause():
                self._lineage.pause(command.paused)
            case Step():
                self._lineage.pause()
                self._advance(TICKS_PER_FRAME)
            case wire.StepBeat():
                self._lineage.pause()
                self._post(view.beat_stages(life.time, lodur.debug.step_beat(life.character)))
                self._changed()
            case SetSpeed():
                if command.speed < MIN_SPEED:
                    raise ValueError(f"The speed must be from {MIN_SPEED:g} to 1000, not {command.speed:g}.")
                self._speed = command.speed
            case Scrub():
                self._lineage.pause()
                self._lineage.queue_save(at_once=True)
                playback.scrub(command.time)
            case wire.EndWhatIf():
                self._lineage.end_what_if(command.keep)
                self._post(Notice("info", KEPT if command.keep else DISCARDED))
            case wire.NewBeing():
                self._lineage.replace_being(command.name)
                self._speed = 1.0  # or the new being could starve before it was seen
                self._posts += [Post(self.playback.timeline()), Post(self._ancestors())]
            case Watch():
                self._subscriptions.watch(tab, command.who)
            case wire.WatchHistory(seconds=None):
                self._spans.pop(tab, None)
            case wire.WatchHistory(seconds=float(seconds)):
                self._spans[tab] = seconds
                self._views = 0
            case wire.OpenLife():
                self._post(view.life_record(command, self._lineage), tab)
            case wire.ExportHistory(life=int(number)):
                record = self._lineage.earlier_record(number)
                table = record.history.time_series.as_csv(command.seconds, record.time)
                self._post(wire.HistoryFile(f"being-life-{number}.csv", table), tab)
            case wire.ExportHistory():
                name = f"being-{'what-if' if playback.what_if is not None else 'history'}-{life.time:.0f}s.csv"
                self._post(wire.HistoryFile(name, playback.history.time_series.as_csv(command.seconds, life.time)), tab)
            case Hush():
                self._chat.handle(command)
            case Say():
                self._chat.handle(command)
                self._changed()
            case _:
                if not life.character.alive:
                    raise ValueError(f"{life.character.name} is dead, and death lasts. {self._advice_after_death()}")
                commands.apply(life, command)
                self._changed()

    def _advice_after_death(self) -> str:
        playback = self.playback
        advice = "start a new being" if playback.what_if is None else "discard the what-if"
        if playback.history.snapshots[0][0] < playback.life.age_s:  # a restart forgets every earlier snapshot
            return f"Scrub back, or {advice}."
        return f"{advice.capitalize()}."

    def _advance(self, ticks: int) -> None:
        before = self.playback.life.time
        self.playback.advance(ticks)
        self._autosave.is_dirty |= self.playback.life.time != before

    def _changed(self) -> None:
        self.playback.changed()
        self._autosave.is_dirty = True

    def _poll_folder(self) -> None:
        before = self._folder.now
        now = self._folder.poll()
        if now is None:
            return
        if now.land is not before.land:
            self.playback.life.set_terrain(Terrain(now.land))
            self.playback.land_changed()
            self._post(view.landscape(now.land))
        if now.sprites is not before.sprites:
            self._post(view.sprite_sheet(now.sprites))
        if view.folder_problems(now) != view.folder_problems(before):
            self._post(view.folder_problems(now))

    def _ancestors(self) -> wire.Ancestors:
        return wire.Ancestors(msgspec.convert(self._lineage.ancestors, list[wire.Ancestor], from_attributes=True))

    def _post(self, message: Message, tab: int | None = None) -> None:
        self._drain_playback()
        self._posts.append(Post(message, tab))

    def _drain_playback(self) -> None:
        self._posts += map(Post, self.playback.outbox)
        self.playback.outbox.clear()
